"""Small widgets, made so that users' text is never taken for markup or a shortcut."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QToolButton,
    QToolTip,
    QWidget,
)

from cartstudio.ui.base.style import icon
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import name_title, shorten

Widget = TypeVar("Widget", bound=QWidget)
_AROUND_A_CHOICE = 44  # This is in pixels.
_WIDEST_CHOICE = 330


def tip(text: str) -> str:
    """Return a tooltip that shows just these characters."""
    if not text:
        return ""
    return f"<p style='white-space:pre-wrap'>{html.escape(text[:2000], quote=False)}</p>"


def literal(text: str, most: int = 60) -> str:
    """Escape text for a button or a menu, where `&` would mark a shortcut."""
    return shorten(text, most).replace("&", "&&")


def named(widget: Widget, name: str) -> Widget:
    """Give the widget the name that a screen reader says."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", role: str = "", wraps: bool = False) -> QLabel:
    result = QLabel(text)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setWordWrap(wraps)
    result.setProperty("role", role)
    if wraps:  # Otherwise one long word would widen the window.
        result.setMinimumWidth(60)
    return result


class Line(QLabel):
    """A label that is shortened to fit, and shows the rest in a tooltip."""

    def __init__(self, text: str = "", role: str = "", name: str = "") -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setObjectName(name)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def sizeHint(self) -> QSize:
        return QSize(
            self.fontMetrics().horizontalAdvance(self._line()) + 3, self.fontMetrics().height()
        )

    def paintEvent(self, _: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            self._line(), Qt.TextElideMode.ElideRight, self.width()
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.sizeHint().width() > self.width():
            QToolTip.showText(event.globalPos(), tip(self.text()), self)
            return True
        return super().event(event)

    def _line(self) -> str:
        return self.text().replace("\n", " ")


class Passage(QLabel):
    """A label that takes one line where there is room, and wraps where there is not."""

    def __init__(self, role: str = "") -> None:
        super().__init__(wordWrap=True)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setMinimumWidth(60)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.text()) + 3, metrics.height())


class Sentences(QLabel):
    """Shows as many whole sentences as fit, and all of them in a tooltip."""

    def __init__(self, role: str = "") -> None:
        super().__init__(wordWrap=True)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._sentences: Sequence[str] = ()

    def say(self, sentences: Sequence[str], hint: str = "") -> None:
        self._sentences = sentences
        self.setToolTip(tip("\n\n".join(filter(None, [" ".join(sentences), hint]))))
        self._fit()

    def heightForWidth(self, _: int) -> int:
        return -1

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        whole = self._sentences
        parts = [*whole[0].split(" "), *whole[1:]] if whole else []  # The first may be cut itself.
        self.setText(" ".join(parts))
        while len(parts) > 1 and super().heightForWidth(self.width()) > self.height():
            parts.pop()
            self.setText(" ".join([*parts, "…"]))


def button(text: str, action: Callable[[], object], role: str = "", hint: str = "") -> QPushButton:
    result = QPushButton(literal(text))
    result.setProperty("role", role)
    result.setToolTip(tip(hint))
    result.setAutoDefault(False)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.clicked.connect(lambda: action())
    if role == "link":
        result.setCursor(Qt.CursorShape.PointingHandCursor)
        result.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
    return result


def icon_button(
    picture: str, name: str, action: Callable[[], object], role: str = ""
) -> QToolButton:
    result = QToolButton()
    result.setIcon(icon(picture))
    result.setProperty("role", role)
    result.setAccessibleName(name)
    result.setToolTip(tip(name))
    result.clicked.connect(lambda: action())
    return result


def search_field(name: str) -> QLineEdit:
    result = named(QLineEdit(placeholderText=name, clearButtonEnabled=True), name)
    for clear in result.findChildren(QToolButton):
        clear.setAccessibleName(_("Clear the search"))
        clear.setProperty("role", "inset")
    return result


class Choice(QComboBox):
    """A list to choose from. Connect to `activated`, which only the user causes."""

    def __init__(self, name: str, items: Iterable[tuple[str, object]] = (), least: int = 8) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(least)
        self.setMaxVisibleItems(20)
        self.setItemDelegate(QStyledItemDelegate(self))  # The usual one ignores the style sheet.
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._items: list[tuple[str, object]] = []
        self.offer(items)

    def offer(self, items: Iterable[tuple[str, object]]) -> None:
        if (items := list(items)) != self._items:
            self._items = items
            with QSignalBlocker(self):
                self.clear()
                self.addItems([shorten(text, 120) for text, _ in items])

    def width_for(self, text: str) -> int:
        """Give the width in which this text shows whole."""
        return self.fontMetrics().horizontalAdvance(text) + _AROUND_A_CHOICE

    def widen_to_fit(self) -> None:
        """Make room for the text that is chosen now, which some languages make long."""
        self.setMinimumWidth(min(self.width_for(self.currentText()), _WIDEST_CHOICE))

    def offer_names(self, names: Iterable[str], chosen: object) -> None:
        self.offer((name_title(name), name) for name in names)
        self.choose(chosen)

    @property
    def chosen(self) -> Any:
        return self._items[self.currentIndex()][1] if self.currentIndex() >= 0 else None

    def choose(self, value: object) -> None:
        values = [each for _, each in self._items]
        self.setCurrentIndex(values.index(value) if value in values else -1)

    def paintEvent(self, _: QPaintEvent) -> None:
        """A long text ends in an ellipsis instead of being cut."""
        option = QStyleOptionComboBox()
        style = self.style()
        self.initStyleOption(option)
        box = QStyle.ComplexControl.CC_ComboBox
        field = QStyle.SubControl.SC_ComboBoxEditField
        room = style.subControlRect(box, option, field, self).width() - 2
        option.currentText = self.fontMetrics().elidedText(
            option.currentText if self.currentIndex() >= 0 else self.placeholderText(),
            Qt.TextElideMode.ElideRight,
            room,
        )
        with QPainter(self) as painter:
            style.drawComplexControl(box, option, painter, self)
            style.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def showPopup(self) -> None:
        widest = max((text for text, _ in self._items), key=len, default="")
        self.view().setMinimumWidth(min(self.fontMetrics().horizontalAdvance(widest) + 40, 520))
        self.view().setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past a choice must not change it.
