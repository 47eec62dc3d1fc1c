"""Random clicks, drags and keys all over the window."""

import random
from collections import Counter

from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QAction, QContextMenuEvent
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QSlider,
    QTabBar,
    QWidget,
)

from cartstudio.ui.dialogs.dialog import Dialog
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.widgets.chart_view import ChartView
from tests.ui.user import LEFT, NO_KEYS, RIGHT, SHIFT, Key, plain, pump

KEYS = [
    Key.Key_Left,
    Key.Key_Right,
    Key.Key_Up,
    Key.Key_Down,
    Key.Key_Space,
    Key.Key_Escape,
    Key.Key_Return,
]
TEXTS = ["", "0", "3", "-1", "200", "45,5", "1e309", "abc", "2024-01-09", "red", "<b>", "9" * 30]
TEXTS += ["15%", "find 90%"]
NOT_PRESSED = ("Quit", "Print", "Print…")
WAYS_OUT = ("Cancel", "Close")
CONTROLS = (
    QAbstractButton
    | QAbstractItemView
    | QComboBox
    | QLineEdit
    | QSlider
    | QGraphicsView
    | ChartView
)


def name_of(widget):
    words = widget.text() if isinstance(widget, QAbstractButton) else ""
    return type(widget), words or widget.accessibleName()


def is_usable(widget):
    return widget.isVisible() and widget.isEnabled()


def commands_in(menu):
    if isinstance(menu, QMenu):
        menu.aboutToShow.emit()
    for action in menu.actions() if menu.isEnabled() else ():
        if action.isEnabled() and action.text() and plain(action.text()) not in NOT_PRESSED:
            yield from commands_in(action.menu()) if action.menu() else [action]


class Monkey:
    """It never waits for long, so its actions land in the middle of jobs.

    The keyboard's focus moves as it does on a desktop, since Qt acts on that by itself.
    """

    def __init__(self, user, seed, tables, folder):
        self.user, self.random, self.tables, self.folder = user, random.Random(seed), tables, folder
        self.reached = Counter()  # dialogs by class; pages, commands and controls by name

    def run(self, actions):
        for _ in range(actions):
            self.user.answers[:] = [self.answer] * 8
            self.act(self.user.window)
            for dialog in self.user.window.findChildren(QDialog):  # those that stay open beside it
                if dialog.isVisible():
                    self.answer(dialog)
            if self.random.random() < 0.4:
                self.user.settle()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            assert not self.user.failures, self.user.failures
        self.user.settle()

    def answer(self, dialog):
        self.reached[type(dialog)] += 1
        if isinstance(dialog, QPrintDialog):  # It is Qt's own, and could reach a real printer.
            dialog.reject()
            return
        if isinstance(dialog, QFileDialog):
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.path_for(dialog)))
            dialog.accept()
        goes_on = list(dialog.buttons.values()) if isinstance(dialog, Dialog) else []
        for turn in range(25 if goes_on else 5):  # until it is filled in well enough to go on
            ready = [each for each in goes_on if is_usable(each)]
            if ready and self.random.random() < turn / 10:
                self.use(self.random.choice(ready))
            elif dialog.isVisible():
                self.act(dialog)
            if dialog.isVisible() and self.random.random() < 0.5:
                self.user.settle(dialog)
        if dialog.isVisible():
            dialog.reject()

    def path_for(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            return self.folder / f"out{self.random.getrandbits(40)}.{dialog.defaultSuffix()}"
        newer = self.folder / "newer.csv"
        if dialog.windowTitle() != "Open" and newer.exists() and self.random.random() < 0.4:
            return newer
        saved = [sorted(self.folder.glob(f"out*.{kind}"))[:2] for kind in ("cart", "pptx", "xlsx")]
        return self.random.choice([*self.tables, *(path for kind in saved for path in kind)])

    def act(self, window):
        window.activateWindow()  # off screen, nothing does so after a list or a dialog has closed
        pump()
        luck = self.random.random() if window is self.user.window else 1
        if luck < 0.03 and self.user.space.isEnabled():
            self.go_deep(self.random.choice(list(PageName)))
        elif luck < 0.07 and self.user.space.isEnabled():
            self.tour_pages()
        elif luck < 0.22:
            self.use_menu(window.menuBar())
        elif luck < 0.4:  # the pages, the tree and the plot bring all else into sight
            found = [*window.findChildren(QTabBar), *window.findChildren(QGraphicsView)]
            if found := [w for w in found if is_usable(w)]:
                self.use(self.random.choice(found))
        else:
            visible = [
                w for w in window.findChildren(QWidget) if is_usable(w) and w.window() is window
            ]
            if window is not self.user.window and self.random.random() < 0.8:
                visible = [w for w in visible if getattr(w, "text", str)() not in WAYS_OUT]
            if found := [w for w in visible if isinstance(w, CONTROLS)]:
                self.use(self.novel(found, name_of))
        self.leave_popup()

    def leave_popup(self):
        if isinstance(popup := QApplication.activePopupWidget(), QMenu):
            popup.close()
            self.use_menu(popup)
        elif popup is not None:
            popup.close()
        pump()

    def tour_pages(self):
        """Change the tree behind the pages' backs, then carry the focus from each into the next."""
        pages = self.user.space.pages
        self.open_page(PageName.TREE)
        if is_usable(slider := pages.tree.findChild(QSlider)):
            QTest.keyClick(slider, self.random.choice([Key.Key_Home, Key.Key_Left, Key.Key_End]))
        self.user.window.activateWindow()
        pump()
        for name in self.random.sample(list(PageName), len(PageName)):
            controls = pages.current.findChildren(QWidget)
            if usable := [w for w in controls if isinstance(w, CONTROLS) and is_usable(w)]:
                self.random.choice(usable).setFocus()
            self.open_page(name)

    def go_deep(self, name):
        """Stay on one page for a while, as some controls lie several right moves deep."""
        self.open_page(name)
        for _ in range(6):
            self.user.answers[:] = [self.answer] * 8
            controls = self.user.space.pages.current.findChildren(QWidget)
            if usable := [w for w in controls if isinstance(w, CONTROLS) and is_usable(w)]:
                self.use(self.novel(usable, name_of))
            self.leave_popup()
            self.user.settle()

    def open_page(self, name):
        """Merely looking must change nothing, though it does end Step by step."""
        state = self.user.state
        is_stepping = state.replayed is not None
        before = state.project, state.view
        tabs = self.user.space.pages.tabs
        if is_usable(tabs) and tabs.isTabEnabled(name):
            tabs.setCurrentIndex(name)  # A click would also let a finished job deliver its tree.
        assert is_stepping or (state.project, state.view) == before

    def novel(self, choices, name):
        """Those tried least are the likeliest, as some are seldom on offer."""
        names = list(map(name, choices))
        chances = [1 / (1 + self.reached[each]) for each in names]
        (at,) = self.random.choices(range(len(names)), chances)
        self.reached[names[at]] += 1
        return choices[at]

    def use_menu(self, menu):
        if actions := list(commands_in(menu)):
            self.novel(actions, QAction.text).trigger()

    def use(self, widget):
        page = self.user.space.pages.current
        self.reached[self.user.state.page] += page.isAncestorOf(widget)
        choose = self.random.choice
        if isinstance(widget, QAbstractButton):
            if getattr(widget, "menu", lambda: None)():
                self.use_menu(widget.menu())
            elif plain(widget.text()) not in NOT_PRESSED:
                QTest.mouseClick(widget, LEFT)
        elif isinstance(widget, QComboBox):
            if widget.count():
                self.user.choose_item(widget, self.novel(range(widget.count()), widget.itemText))
        elif isinstance(widget, QLineEdit):
            widget.setFocus()
            widget.selectAll()
            QTest.keyClicks(widget, choose(TEXTS))
            QTest.keyClick(widget, Key.Key_Return)
        else:
            self.point_at(widget)

    def point_at(self, widget):
        choose, surface = self.random.choice, getattr(widget, "viewport", lambda: widget)()
        here, there = (
            QPoint(
                self.random.randrange(surface.width() + 1),
                self.random.randrange(surface.height() + 1),
            )
            for _ in range(2)
        )
        if isinstance(widget, QTabBar):
            here = widget.tabRect(self.random.randrange(widget.count())).center()
        elif widget.objectName() == "tree_view" and self.random.random() < 0.7:
            here = self.user.at_node(int(choose(widget.shown.nodes)))
        elif isinstance(widget, QAbstractItemView) and self.random.random() < 0.3:
            here.setX(12)  # where the ticks are
        gesture = choose(["click"] * 3 + ["twice", "drag", "wheel", "hover", "key", "menu"])
        if gesture == "click":
            QTest.mouseClick(surface, LEFT, pos=here)
        elif gesture == "twice":
            QTest.mouseDClick(surface, LEFT, pos=here)
        elif gesture == "wheel":
            self.user.wheel(surface, here, choose([-9, -2, 2, 9]))
        elif gesture == "hover":
            self.user.move(surface, here)
        elif gesture == "menu" and widget.actions():  # Qt's own menu of them would block
            self.novel(widget.actions(), QAction.text).trigger()
        elif gesture == "menu":
            reason = QContextMenuEvent.Reason.Mouse
            event = QContextMenuEvent(reason, here, surface.mapToGlobal(here))
            QApplication.sendEvent(surface, event)
        elif gesture == "key":
            widget.setFocus()
            QTest.keyClick(widget, choose(KEYS))
        else:
            button, modifier = choose(
                [(LEFT, NO_KEYS), (LEFT, NO_KEYS), (LEFT, SHIFT), (RIGHT, NO_KEYS)]
            )
            QTest.mousePress(surface, button, modifier, here)
            for point in ((here + there) / 2, there):
                self.user.move(surface, point, button, modifier)
                pump()
            QTest.mouseRelease(surface, button, modifier, there)
