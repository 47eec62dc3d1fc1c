"""Reads every word that the window shows, and notices those that do not fit."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QTabBar,
    QTableView,
    QWidget,
)

from cartstudio.diagram import shapes
from cartstudio.ui.pages.tree.size_control import Summary
from cartstudio.ui.widgets.controls import Line
from tests.ui.user import plain

_ROWS_READ = 12
_TAB_MARGIN = 12  # pixels after the last word


class Reader:
    def __init__(self, user, monkeypatch):
        self._user = user
        self.texts = set()
        self.cut = set()
        make = shapes.Label.__init__

        def note(label, *fields, **named):
            make(label, *fields, **named)
            self.texts.add(label.text)

        monkeypatch.setattr(shapes.Label, "__init__", note)  # All drawn text is in these.

    def look(self, window=None):
        window = window or self._user.window
        QApplication.processEvents()
        self.texts.add(window.windowTitle())
        if window.width() > 1366 or window.height() > 768:
            self.cut.add(f"The window {window.windowTitle()} is larger than the screen")
        for action in filter(QAction.associatedObjects, window.findChildren(QAction)):
            self.texts |= {plain(action.text()), _without_markup(action.toolTip())}
        for widget in window.findChildren(QWidget):
            if widget.isVisible():
                texts = _texts_of(widget)
                self.texts |= {*texts, _without_markup(widget.toolTip()), widget.accessibleName()}
                self.cut |= {f"{type(widget).__name__}: {text}" for text in _cut_in(widget, texts)}

    def look_and_leave(self, dialog):
        self.look(dialog)
        dialog.reject()

    def words(self):
        return {word for text in self.texts for word in re.findall(r"[^\W\d_]{2,}", text)}


def _without_markup(text):
    return re.sub(r"<[^>]*>|&\w+;", " ", text)


def _texts_of(widget):
    match widget:
        case QLabel() | QAbstractButton():
            return [plain(widget.text())]
        case QLineEdit():
            return [widget.text(), widget.placeholderText()]
        case QComboBox():
            return [widget.itemText(at) for at in range(widget.count())]
        case QTabBar():
            return [widget.tabText(at) for at in range(widget.count())]
        case QHeaderView():
            model = widget.model()
            return [str(model.headerData(at, widget.orientation())) for at in range(widget.count())]
        case QTableView():
            model = widget.model()
            return [
                str(model.index(row, at).data() or "")
                for row in range(min(model.rowCount(), _ROWS_READ))
                for at in range(model.columnCount())
            ]
    return []


def _cut_in(widget, texts):
    if not any(texts):
        return []
    if isinstance(widget, QHeaderView):
        is_across = widget.orientation() == Qt.Orientation.Horizontal
        return [
            text
            for at, text in enumerate(texts)
            if is_across and 0 < widget.sectionSize(at) < _widest_line(widget, text)
        ]
    if isinstance(widget, QComboBox):
        text = widget.currentText()
        return [text] if _widest_line(widget, text) > widget.width() - 30 else []
    if isinstance(widget, QLineEdit):
        text = widget.placeholderText()
        return [text] if _widest_line(widget, text) > widget.width() else []
    if isinstance(widget, QAbstractItemView):
        return []
    if isinstance(widget, Line):  # It ends in an ellipsis, and has the rest in its tooltip.
        is_cut = widget.width() < widget.sizeHint().width() / 2
    elif isinstance(widget, Summary):  # It drops all but its count, by design.
        is_cut = widget.width() < widget.minimumSizeHint().width()
    elif isinstance(widget, QTabBar):
        is_cut = widget.tabRect(widget.count() - 1).right() - _TAB_MARGIN > widget.width()
    elif isinstance(widget, QLabel) and widget.wordWrap():
        is_cut = widget.heightForWidth(widget.width()) > widget.height()
    else:
        is_cut = widget.sizeHint().width() > widget.width() + 1
    return texts[:1] if is_cut or _sticks_out(widget) else []


def _widest_line(widget, text):
    return max(map(widget.fontMetrics().horizontalAdvance, text.split("\n")))


def _sticks_out(widget):
    """Whether it passes the side of a widget that holds it. Only scrolling down is expected."""
    holder = widget
    while not holder.isWindow() and not isinstance(holder, QAbstractScrollArea):
        holder = holder.parentWidget()
        if widget.mapTo(holder, widget.rect().topRight()).x() > holder.width():
            return True
    return False
