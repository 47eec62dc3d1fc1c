"""Themes, colours, the keyboard, users' own text, help, and starting up."""

import os
import subprocess
import sys

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QTextDocument
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QGraphicsView,
    QLabel,
    QLineEdit,
    QSlider,
    QSpinBox,
    QWidget,
)

from cartstudio.diagram.theme import DARK
from cartstudio.ui.base.preferences import preferences
from cartstudio.ui.base.style import theme
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.widgets.controls import tip
from tests.ui.user import CONTROL, Key, plain

CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QSlider,
    QSpinBox,
)


def test_the_theme_is_remembered(birds):
    birds.menu("View", "Theme", "Dark")
    assert birds.tree_view.grab().toImage().pixelColor(3, 3).name() == DARK.paper
    birds.leave()
    birds.__init__()
    birds.press("Iris")
    assert birds.state.look.theme is DARK


@pytest.mark.parametrize(("saved", "key"), [("Dark", "dark"), ("Same as the system", "system")])
def test_a_theme_that_version_2_saved_by_its_words_still_applies(user, saved, key):
    preferences().setValue("theme", saved)
    user.leave()
    user.__init__()
    ticked = [each for each in user.window.menus.themes.menu().actions() if each.isChecked()]
    assert [each.text() for each in ticked] == [saved]
    assert (theme() is DARK) == (key == "dark")
    user.menu("View", "Theme", saved)
    assert preferences().value("theme") == key


def test_a_class_can_be_given_another_colour(birds):
    def choose_red(dialog):
        dialog.setCurrentColor(QColor("#cc0000"))
        birds.press("OK", within=dialog)

    birds.menu("View", "Class colours", "Gentoo", answers=[choose_red])
    assert birds.state.look.colours[2] == "#cc0000"
    assert birds.window.isWindowModified()


def test_every_control_has_a_name_takes_the_keyboard_and_fits_a_small_screen(birds):
    birds.click_node(0)
    birds.click_place(177, 52)
    birds.options()
    for name in PageName:
        birds.key(Key(Key.Key_1.value + name), CONTROL, on=birds.window)
        assert birds.space.pages.current is birds.space.pages.made[name]
        size = birds.window.minimumSizeHint()
        assert size.width() <= 1280
        assert size.height() <= 680
        for control in birds.space.findChildren(QWidget):
            is_own = isinstance(control, CONTROLS) and not isinstance(control.parent(), CONTROLS)
            if is_own and control.isVisible():
                assert control.accessibleName() or control.text(), control
                assert control.focusPolicy() & Qt.FocusPolicy.TabFocus, control


def test_users_text_is_never_markup_or_a_shortcut(user, tmp_path):
    classes, name = ["<15", "<b>x</b>", "R&D", "=1+1"], "<i>a\"b'c & d</i>"
    user.open_frame(
        pd.DataFrame({name: [1.5, 2.5, 3.5, 4.5] * 9, "<u>y</u>": classes * 9}),
        tmp_path,
        "<u>y</u>",
    )
    user.click_node(0)
    user.click_place(2.4, 0.5)
    assert user.prediction == "This record is “<b>x</b>”"
    for page in PageName:
        user.page(page.name)
    user.page("Tree")
    for label in user.window.findChildren(QLabel):
        assert label.textFormat() == Qt.TextFormat.PlainText or "<" not in label.text()
    assert [label.text for label in user.plot.axes if not label.upright][-1] == name
    user.menu("View", "Class colours", "The usual colours")
    listed = {plain(action.text()) for action in user.space.views.colours.actions()}
    assert listed >= {f"{name}…" for name in classes}
    shown = QTextDocument()
    shown.setHtml(tip(name))
    assert shown.toPlainText() == name


def test_the_about_box_says_that_nothing_leaves_the_computer(user):
    def read(dialog):
        assert "no network connection" in user.texts(dialog)
        dialog.reject()

    user.menu("Help", "About", answers=[read])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("display", [{}, {"DISPLAY": ":999"}])
def test_without_a_display_it_points_to_the_batch_command(display):
    kept = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "QT_QPA_PLATFORM"}
    done = subprocess.run(
        [sys.executable, "-m", "cartstudio"],
        env=kept | display,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode == 1
    assert "cartstudio-batch" in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_the_program_does_the_main_job_with_no_usable_home_folder(tmp_path):
    (tmp_path / "file").touch()
    home = {
        name: str(tmp_path / "file" / "home")
        for name in ("HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME")
    }
    command = [sys.executable, "-m", "cartstudio", "--self-test", tmp_path / "out"]
    done = subprocess.run(
        command, env=os.environ | home, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr
    assert "This record is" in done.stdout or "classified as" in done.stdout


def test_the_window_paints_before_the_heavy_libraries_load():
    code = "import sys, cartstudio.ui.app.window\n"
    code += "print(*{'numpy', 'pandas', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
