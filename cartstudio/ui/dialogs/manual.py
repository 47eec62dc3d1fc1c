"""The window of the offline manual."""

from pathlib import Path

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, QSize, Qt, QUrl
from PySide6.QtGui import QColor, QFont, QKeyEvent, QKeySequence, QPainter, QShortcut
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolButton,
    QWidget,
)

from cartstudio.ui.base.style import theme, wash
from cartstudio.ui.dialogs.dialog import Dialog
from cartstudio.ui.dialogs.manual_pages import (
    PAGES,
    Passage,
    Query,
    is_only_in_english,
    passages,
    title,
)
from cartstudio.ui.dialogs.manual_view import PageView
from cartstudio.ui.widgets.controls import label, named
from cartstudio.ui.widgets.layouts import Grow, framed, resize_to_fit, row, stack
from cartstudio.wording.catalogue import _, ngettext

Index = QModelIndex | QPersistentModelIndex
_ROOM_ABOVE_A_MATCH = 80
_EXCERPT_LEAD = 8  # An excerpt shows so many characters before a match.


class Manual(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, _("CART Studio manual"))
        self._query = Query("")
        self._found: list[Passage] = []
        self.search = named(
            QLineEdit(placeholderText=_("Search the manual")), _("Search the manual")
        )
        self.search.setClearButtonEnabled(True)
        for clear in self.search.findChildren(QToolButton):
            clear.setAccessibleName(_("Clear the search"))
            clear.setProperty("role", "inset")
        self.search.textChanged.connect(self._find)
        self.search.installEventFilter(self)
        QShortcut(QKeySequence.StandardKey.Find, self, self.begin_search)
        self.outcome = label(role="muted", wraps=True)
        self.results = _list(_("Search results"))
        self.results.setItemDelegate(_ResultDelegate(self.results))
        self.results.currentRowChanged.connect(self._show_result)
        self.results.clicked.connect(lambda index: self._show_result(index.row()))
        self.contents = _list(_("Pages"))
        self.contents.addItems([title(page) for page in PAGES])
        self.text = PageView()
        self.english = label(_("This page of the manual is in English only."), "muted")
        self.text.anchorClicked.connect(self._follow)
        self.contents.currentRowChanged.connect(self._show_page)
        side = framed(stack(self.search, self.outcome, self.results, self.contents))
        side.setFixedWidth(260)
        self.hold(
            row(side, Grow(framed(stack(self.english, Grow(self.text)))), gap=12),
            {},
            leave=_("Close"),
        )
        self.contents.setCurrentRow(0)
        self._find("")
        resize_to_fit(self, 1040, 660)

    def begin_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        """From the search box, the keys that it has no use for work the list and the page."""
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            QApplication.sendEvent(self.results if self._found else self.contents, event)
        elif event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            QApplication.sendEvent(self.text, event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._found:
            step = -1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            self.results.setCurrentRow((self.results.currentRow() + step) % len(self._found))
        else:
            return False
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.search.text():
            self.search.clear()
            self.search.setFocus()
        else:
            super().keyPressEvent(event)

    def _show_page(self, at: int) -> None:
        self.english.setVisible(is_only_in_english(PAGES[at]))
        self.text.show_page(PAGES[at])

    def _find(self, text: str) -> None:
        self._query = Query(text)
        self.results.clear()
        self._found = self._query.search()
        self.results.addItems([self._describe(passage) for passage in self._found])
        self.results.setVisible(bool(self._found))
        self.contents.setVisible(not self._found)
        self.outcome.setVisible(bool(text.strip()))
        if self._found:
            self.outcome.setText(
                ngettext("Found in {count} place", "Found in {count} places", len(self._found))
            )
            self.results.setCurrentRow(0)
        else:
            self.outcome.setText(_("Nothing found. Try fewer or other words."))
            self.text.setExtraSelections([])

    def _describe(self, passage: Passage) -> str:
        lines = list(dict.fromkeys([passage.heading, title(passage.page)]))
        if passage.text != passage.heading:
            first = self._query.spans(passage.text)[0][0]
            start = passage.text.rfind(" ", 0, max(first - _EXCERPT_LEAD, 0)) + 1
            lines.append(("…" if start else "") + passage.text[start:].replace("\t", " · "))
        return "\n".join(lines)

    def _show_result(self, at: int) -> None:
        if at >= 0:
            passage = self._found[at]
            self.contents.setCurrentRow(PAGES.index(passage.page))
            self.text.highlight(self._query, passage)
            self.text.scroll_to(passage, _ROOM_ABOVE_A_MATCH)

    def _follow(self, link: QUrl) -> None:
        """Follow links only to the manual's own pages, as the program opens no connection."""
        page = Path(link.path()).stem or PAGES[self.contents.currentRow()]
        if page in PAGES:
            self.contents.setCurrentRow(PAGES.index(page))
            section = (each for each in passages(page) if each.anchor == link.fragment())
            self.text.scroll_to(next(section, passages(page)[0]))


class _ResultDelegate(QStyledItemDelegate):
    """A result's section in bold, over its page and an excerpt, each cut to one line."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, len(index.data().splitlines()) * option.fontMetrics.height() + 8)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, QColor(wash()))
        area = option.rect.adjusted(4, 4, -4, 0)
        font = QFont(option.font)
        for at, line in enumerate(index.data().splitlines()):
            font.setBold(at == 0)
            painter.setFont(font)
            painter.setPen(QColor(theme().muted if at == 1 else theme().ink))
            metrics = painter.fontMetrics()
            painter.drawText(
                area, metrics.elidedText(line, Qt.TextElideMode.ElideRight, area.width())
            )
            area.translate(0, option.fontMetrics.height())
        painter.restore()


def _list(name: str) -> QListWidget:
    result = named(QListWidget(), name)
    result.setSpacing(3)
    result.setWordWrap(True)
    result.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return result
