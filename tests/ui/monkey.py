"""Random clicks, drags and keys all over the window."""

import random

from PySide6.QtCore import QEvent, QPoint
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
)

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
NOT_PRESSED = ("Quit", "Print", "Print…", "Manual")


class Monkey:
    """It never waits for long, so its actions land in the middle of jobs."""

    def __init__(self, user, seed, tables, folder):
        self.user, self.random, self.tables, self.folder = user, random.Random(seed), tables, folder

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
        if isinstance(dialog, QFileDialog):
            if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
                path = self.folder / f"out{self.random.getrandbits(40)}.{dialog.defaultSuffix()}"
            else:
                saved = sorted(self.folder.glob("out*.cart"))[:3]
                path = self.random.choice([*self.tables, *saved])
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()
        for _ in range(5):
            if dialog.isVisible():
                self.act(dialog)
        if dialog.isVisible():
            dialog.reject()

    def act(self, window):
        choose = self.random.choice
        if window is self.user.window and self.random.random() < 0.2:
            menus = window.menuBar().actions()
            self.use_menu(choose([action.menu() for action in menus[1:-1] * 2 + menus]))
        else:
            kinds = choose(
                [
                    QAbstractButton,
                    QAbstractItemView,
                    QComboBox,
                    QLineEdit,
                    QSlider,
                    QTabBar,
                    QGraphicsView,
                    QGraphicsView,
                ]
            )
            found = [
                w
                for w in window.findChildren(kinds)
                if w.isVisible() and w.isEnabled() and w.window() is window
            ]
            if found:
                self.use(choose(found))
        if isinstance(popup := QApplication.activePopupWidget(), QMenu):
            popup.close()
            self.use_menu(popup)
        elif popup is not None:
            popup.close()
        pump()

    def use_menu(self, menu):
        menu.aboutToShow.emit()
        actions = [
            a
            for a in menu.actions()
            if a.isEnabled() and a.text() and plain(a.text()) not in NOT_PRESSED
        ]
        if actions and menu.isEnabled():
            action = self.random.choice(actions)
            self.use_menu(action.menu()) if action.menu() else action.trigger()

    def use(self, widget):
        choose = self.random.choice
        if isinstance(widget, QAbstractButton):
            if getattr(widget, "menu", lambda: None)():
                self.use_menu(widget.menu())
            elif plain(widget.text()) not in NOT_PRESSED:
                QTest.mouseClick(widget, LEFT)
        elif isinstance(widget, QComboBox):
            if widget.count():
                widget.setCurrentIndex(at := self.random.randrange(widget.count()))
                widget.activated.emit(at)
        elif isinstance(widget, QLineEdit):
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
        if widget.objectName() == "tree_view" and self.random.random() < 0.7:
            here = self.user.at_node(int(choose(widget.shown.nodes)))
        gesture = choose(["click", "click", "click", "twice", "drag", "wheel", "hover", "key"])
        if gesture == "click":
            QTest.mouseClick(surface, LEFT, pos=here)
        elif gesture == "twice":
            QTest.mouseDClick(surface, LEFT, pos=here)
        elif gesture == "wheel":
            self.user.wheel(surface, here, choose([-9, -2, 2, 9]))
        elif gesture == "hover":
            self.user.move(surface, here)
        elif gesture == "key":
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
