"""Works the real window with real clicks and keys, as a user would."""

import time
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, QVariantAnimation
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLabel,
    QLineEdit,
)
from shiboken6 import isValid

from cartstudio.ui.app.window import MainWindow
from cartstudio.ui.base.jobs import Runner
from cartstudio.ui.state.page_name import PageName
from cartstudio.wording.catalogue import _

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
NO_KEYS = Qt.KeyboardModifier.NoModifier
CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier
Key = Qt.Key


def pump():
    QApplication.processEvents()
    time.sleep(0.001)  # lets the workers have the interpreter


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        pump()


def plain(text):
    return text.replace("&&", "\0").replace("&", "").replace("\0", "&").strip()


class User:
    def __init__(self, size=(1366, 768)):
        self.window = MainWindow()
        self.window.resize(*size)
        self.window.show()
        self.answers = []  # for the dialogs that are expected next, in order
        self.failures = []
        self._answered = []
        self._watch = QTimer(interval=2)
        self._watch.timeout.connect(self._look_for_dialog)
        self._watch.start()
        self.activate()

    def leave(self):
        self.answers[:] = [_("Don't save")]
        self.window.close()
        self._watch.stop()
        QApplication.clipboard().clear()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert not self.failures, self.failures

    # What there is to see

    @property
    def space(self):
        return self.window.workspace

    @property
    def state(self):
        return self.space.state

    @property
    def project(self):
        return self.space.document.project

    @property
    def tree(self):
        return self.state.project.tree

    @property
    def tree_view(self):
        return self.space.pages.tree.tree_pane.view

    @property
    def plot_side(self):
        return self.space.pages.tree.plot_side

    @property
    def plot(self):
        return self.plot_side.plot_pane.plot

    @property
    def record_card(self):
        return self.plot_side.record_card

    @property
    def summary(self):
        return self.window.findChild(QLabel, "summary").text()

    @property
    def prediction(self):
        return self.window.findChild(QLabel, "prediction").text()

    @property
    def problem(self):
        return self.window.problem.text.text() if self.window.problem.isVisible() else ""

    def texts(self, within=None):
        labels = (within or self.window).findChildren(QLabel)
        return "\n".join(label.text() for label in labels if label.isVisible())

    # Waiting

    def activate(self):
        """A desktop does this when a list or a dialog closes. Without it, nothing has the focus."""
        self.window.activateWindow()
        wait_until(self.window.isActiveWindow)

    def settle(self, within=None):
        runners = (within or self.window).findChildren
        for _turn in range(3):
            wait_until(lambda: not any(runner.job for runner in runners(Runner)))
            QApplication.processEvents()
            for glide in runners(QVariantAnimation):
                if isValid(glide) and glide.state() == glide.State.Running:
                    glide.setCurrentTime(glide.duration())
                    QApplication.processEvents()
        if within is None:
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert not self.failures, self.failures

    def _look_for_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog is not None and not any(dialog is seen for seen in self._answered):
            self._answered.append(dialog)
            QTimer.singleShot(0, dialog, lambda: self._answer(dialog))

    def _answer(self, dialog):
        """An answer is a button's words, a file's path, or a function of the dialog."""
        try:
            assert self.answers, f"Unexpected: {dialog.windowTitle()} {self.texts(dialog)}"
            answer = self.answers.pop(0)
            self.settle(dialog)
            if isinstance(answer, Path):
                assert isinstance(dialog, QFileDialog)
                field = dialog.findChild(QLineEdit, "fileNameEdit")
                field.setFocus()
                field.setText(str(answer))
                QTest.keyClick(field, Key.Key_Return)
            elif isinstance(answer, str):
                QTest.mouseClick(self.button(answer, dialog), LEFT)
            else:
                answer(dialog)
            assert not (isValid(dialog) and dialog.isVisible()), f"Still open: {self.texts(dialog)}"
        except BaseException as failure:  # or the dialog would wait for ever
            self.failures.append(failure)
            dialog.reject()

    # Doing

    def open(self, path, target=None):
        self.window.open(Path(path), target)
        self.settle()
        return self

    def open_frame(self, frame, folder, target="y"):
        frame.to_csv(folder / "table.csv", index=False)
        return self.open(folder / "table.csv", target)

    def button(self, words, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        found = [
            b for b in buttons if b.isVisible() and words in (plain(b.text()), b.accessibleName())
        ]
        assert found, f"No button says {words}."
        return found[0]

    def press(self, words, *answers, within=None):
        self.answers += answers
        button = self.button(words, within)
        QTest.mouseClick(
            button, LEFT, pos=QPoint(min(button.width() // 2, 10), button.height() // 2)
        )
        if within is None or (isValid(within) and within.isVisible()):
            self.settle(within)

    def menu(self, *names, answers=()):
        self.answers += answers
        self.activate()
        bar = self.window.menuBar()
        top = next(action for action in bar.actions() if plain(action.text()) == names[0])
        QTest.mouseClick(bar, LEFT, pos=bar.actionGeometry(top).center())
        self.pick_from_popup(*names[1:])

    def pick_from_popup(self, *names):
        for name in names:
            menu = QApplication.activePopupWidget()
            action = next(a for a in menu.actions() if plain(a.text()).startswith(name))
            assert action.isEnabled(), f"{name} is greyed out."
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
            if name != names[-1]:
                wait_until(lambda menu=menu: QApplication.activePopupWidget() is not menu)
        self.settle()

    def choose(self, choice, words, *answers, within=None, waits=True):
        self.answers += answers
        at = next(at for at in range(choice.count()) if choice.itemText(at).startswith(words))
        self.choose_item(choice, at)
        if waits:
            self.settle(within)

    def choose_item(self, choice, at):
        choice.setFocus()  # as the click that opens its list does
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(at, 0))
        QTest.keyClick(choice.view(), Key.Key_Return)

    def type(self, field, text, enter=False, within=None):
        field.setFocus()
        QTest.keyClick(field, Key.Key_A, CONTROL)
        QTest.keyClick(field, Key.Key_Delete)
        QTest.keyClicks(field, text)
        if enter:
            QTest.keyClick(field, Key.Key_Return)
        self.settle(within)

    def key(self, key, modifier=NO_KEYS, on=None, answers=()):
        self.answers += answers
        self.activate()
        QTest.keyClick(on or self.tree_view, key, modifier)
        self.settle()

    def undo(self):
        self.key(Key.Key_Z, CONTROL)

    def page(self, name):
        """Click a page's name in the top bar, and return the page."""
        self.activate()
        pages = self.space.pages
        at = PageName[name.upper()]
        QTest.mouseClick(pages.tabs, LEFT, pos=pages.tabs.tabRect(at).center())
        self.settle()
        assert pages.current is pages.made[at]
        return pages.current

    def prepare(self, *names, answers=()):
        """Choose from the Prepare menu of the Data page."""
        self.answers += answers
        button = self.page("Data").corner.prepare
        button.menu().popup(button.mapToGlobal(QPoint()))  # A click would wait for it to close.
        self.pick_from_popup(*names)

    def column_menu(self, name, *names, answers=()):
        """Choose from the menu of a column's heading on the Data page."""
        self.answers += answers
        grid = self.page("Data").grid
        at = grid.listing.keys.index(name)
        grid.scrollTo(grid.model().index(0, at))
        self.click(grid.headings.viewport(), grid.headings.caption_at(at))
        self.pick_from_popup(*names)

    def predict(self, name=None, way=None, answers=()):
        """Choose a column, by its real name, or a way such as "As classes", in the top bar."""
        self.answers += answers
        question = self.space.question
        if not question.isVisible():
            self.page("Tree")
        if name is not None:
            self.press("Column to predict")
            self.click_cell(question.targets.list, question.targets.names.index(name))
        if way is not None:
            self.press("Column to predict")
            self.press(way)

    def tick(self, *names, answers=()):
        """Click these columns, by their real names, in the top bar's list of predictors."""
        self.answers += answers
        predictors = self.space.question.predictors
        if not self.space.question.isVisible():
            self.page("Tree")
        self.press("Columns to predict from")
        for name in names:
            self.click_cell(predictors.list, predictors.names.index(name))
        QTest.keyClick(predictors, Key.Key_Escape)

    def options(self):
        growing = self.page("Tree").growing
        if not growing.isVisible():
            self.option("Growing options")
        return growing.fields

    def treat_classes_equally(self):
        def choose_equal(dialog):
            self.choose(dialog.priors, "Treat all", within=dialog)
            self.press("OK", within=dialog)

        self.options()
        self.press("Rare classes and costs…", choose_equal)

    def option(self, *names, answers=()):
        """Choose from the Options menu under the tree."""
        self.answers += answers
        button = self.page("Tree").foot.options
        button.menu().popup(button.mapToGlobal(QPoint()))  # A click would wait for it to close.
        self.pick_from_popup(*names)

    def plot_menu(self, *names):
        """Choose from the menu above the plot."""
        pane = self.page("Tree").plot_side.plot_pane
        pane.menu.popup(pane.mapToGlobal(QPoint()))
        self.pick_from_popup(*names)
        self.activate()

    def click(self, widget, point, button=LEFT, modifier=NO_KEYS, within=None):
        QTest.mouseClick(widget, button, modifier, QPointF(point).toPoint())
        self.settle(within)

    def click_cell(self, view, row, column=0, x=None, within=None):
        index = view.model().index(row, column)
        view.scrollTo(index)
        centre = view.visualRect(index).center()
        self.click(view.viewport(), centre if x is None else QPoint(x, centre.y()), within=within)

    def click_heading(self, sheet, column):
        header = sheet.horizontalHeader()
        self.click(header.viewport(), QPoint(header.sectionViewportPosition(column) + 15, 8))

    def move(self, widget, point, buttons=Qt.MouseButton.NoButton, modifier=NO_KEYS):
        point = QPointF(point)
        event = QMouseEvent(
            QEvent.Type.MouseMove,
            point,
            widget.mapToGlobal(point),
            Qt.MouseButton.NoButton,
            buttons,
            modifier,
        )
        QApplication.sendEvent(widget, event)

    def drag(self, widget, *points, button=LEFT, modifier=NO_KEYS, on_the_way=lambda: None):
        QTest.mousePress(widget, button, modifier, QPointF(points[0]).toPoint())
        for point in points[1:]:
            self.move(widget, point, button, modifier)
            self.settle()
            on_the_way()
        QTest.mouseRelease(widget, button, modifier, QPointF(points[-1]).toPoint())
        self.settle()

    def wheel(self, widget, point, notches):
        point = QPointF(point)
        event = QWheelEvent(
            point,
            widget.mapToGlobal(point),
            QPoint(),
            QPoint(0, 120 * notches),
            Qt.MouseButton.NoButton,
            NO_KEYS,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(widget, event)

    def at_node(self, node):
        return self.tree_view.mapFromScene(self.tree_view.item.rect_of(node).center())

    def box_card(self, side="Why"):
        """Turn the selected box's card to this side, and return the card."""
        card = self.page("Tree").plot_side.box_card
        at = [card.tabs.tabText(at) for at in range(card.tabs.count())].index(side)
        assert card.isVisible() and card.tabs.isTabVisible(at)
        self.click(card.tabs, card.tabs.tabRect(at).center())
        return card

    def click_node(self, node):
        self.click(self.tree_view.viewport(), self.at_node(node))

    def at_place(self, x, y):
        return self.plot.mapFromScene(self.plot.box.mapViewToScene(QPointF(x, y)))

    def click_place(self, x, y):
        self.click(self.plot.viewport(), self.at_place(x, y))


def cells_of(view):
    model = view.model()
    return [
        [model.index(row, at).data() for at in range(model.columnCount())]
        for row in range(model.rowCount())
    ]
