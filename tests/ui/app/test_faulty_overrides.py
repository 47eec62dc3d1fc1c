"""An error inside a method that Qt calls. It could kill the process, so that is a new one."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import platformdirs
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from cartstudio.project.file.opening import open_project
from cartstudio.ui.widgets.lists import Sheet
from tests.ui.user import CONTROL, LEFT, Key, User, wait_until


def test_an_error_in_any_override_is_told_plainly_and_the_work_can_be_saved(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "tests.ui.app.test_faulty_overrides", tmp_path],
        cwd=Path(__file__).parents[3],
        env=os.environ | {"QT_QPA_PLATFORM": "offscreen"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    log = (tmp_path / "errors.log").read_text()
    for override in ("paint", "paintEvent", "data", "eventFilter", "closeEvent"):
        assert f", in {override}\n" in log
    assert open_project(tmp_path / "work.cart")[0].is_edited


def fail(*_):
    """An error from C code is the kind that PySide cannot handle."""
    return np.zeros(1)[5]


def break_each_in_turn(folder):
    def told(owner, name, act):
        def read(box):
            assert isinstance(box, QMessageBox)
            texts.append(box.text())
            box.close()

        texts, sound = [], getattr(owner, name)
        setattr(owner, name, fail)
        user.answers[:] = [read]
        act()
        setattr(owner, name, sound)
        wait_until(lambda: texts, 10)
        assert texts[0].startswith("Something unexpected went wrong. Your work is as it was.")
        user.settle()

    platformdirs.user_data_path = lambda *_, **__: folder
    user = User()
    user.window.handle_errors_and_garbage()
    user.press("Penguins")
    user.click_node(1)
    user.key(Key.Key_Backspace, CONTROL)
    sheet = user.page("Segments").listing.sheet
    told(sheet, "_line", user.window.grab)
    user.page("Score")
    user.press("Or score the rows of penguins.csv")
    scored = next(each for each in user.window.findChildren(Sheet) if each.isVisible())
    told(scored.cells, "text", user.window.grab)
    gestures = user.page("Tree").plot_side.plot_pane.gestures
    plot = user.plot.viewport()
    told(user.plot.item, "_marks", user.window.grab)
    told(gestures, "_press", lambda: QTest.mouseClick(plot, LEFT))
    told(user.space.files, "may_let_go", user.window.close)
    assert user.window.isVisible()
    user.key(Key.Key_S, CONTROL, answers=[folder / "work.cart"])
    user.leave()


if __name__ == "__main__":
    app = QApplication([])
    break_each_in_turn(Path(sys.argv[1]))
