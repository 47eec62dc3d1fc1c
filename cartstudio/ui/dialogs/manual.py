"""The window of the offline manual."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QKeySequence,
    QShortcut,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QListWidget,
    QTextBrowser,
    QTextEdit,
    QToolButton,
    QWidget,
)

from cartstudio import words
from cartstudio.diagram.theme import blend
from cartstudio.ui.base.style import theme
from cartstudio.ui.dialogs.dialog import Dialog
from cartstudio.ui.dialogs.manual_pages import (
    FOLDER,
    PAGES,
    Passage,
    Query,
    blocks,
    passages,
    source,
    title,
)
from cartstudio.ui.widgets.controls import label, named
from cartstudio.ui.widgets.layouts import Grow, framed, resize_to_fit, row, stack

_PICTURE_WIDTH = 660
_ROOM_ABOVE_A_MATCH = 80
_EXCERPT_LEAD, _EXCERPT_LENGTH = 20, 70  # in characters


class Manual(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "CART Studio manual")
        self._query = Query("")
        self._found: list[Passage] = []
        self.search = named(QLineEdit(placeholderText="Search the manual"), "Search the manual")
        self.search.setClearButtonEnabled(True)
        for clear in self.search.findChildren(QToolButton):
            clear.setAccessibleName("Clear the search")
            clear.setProperty("role", "inset")
        self.search.textChanged.connect(self._find)
        self.search.installEventFilter(self)
        QShortcut(QKeySequence.StandardKey.Find, self, self.begin_search)
        self.outcome = label(role="muted", wraps=True)
        self.results = _list("Search results")
        self.results.currentRowChanged.connect(self._show_result)
        self.results.clicked.connect(lambda index: self._show_result(index.row()))
        self.contents = _list("Pages")
        self.contents.addItems([title(page) for page in PAGES])
        self.text = PageView()
        self.text.anchorClicked.connect(self._follow)
        self.contents.currentRowChanged.connect(lambda at: self.text.show_page(PAGES[at]))
        self.contents.setCurrentRow(0)
        side = framed(stack(self.search, self.outcome, self.results, self.contents))
        side.setFixedWidth(260)
        self.hold(row(side, Grow(self.text), gap=12), {}, leave="Close")
        self._find("")
        resize_to_fit(self, 1040, 660)

    def begin_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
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

    def _find(self, text: str) -> None:
        self._query = Query(text)
        self.results.clear()
        self._found = self._query.search()
        self.results.addItems([self._describe(passage) for passage in self._found])
        self.results.setVisible(bool(self._found))
        self.contents.setVisible(not self._found)
        self.outcome.setVisible(bool(text.strip()))
        if self._found:
            self.outcome.setText(f"Found in {words.count(len(self._found), 'place')}")
            self.results.setCurrentRow(0)
        else:
            self.outcome.setText("Nothing found. Try fewer or other words.")
            self.text.setExtraSelections([])

    def _describe(self, passage: Passage) -> str:
        place = " › ".join(dict.fromkeys([title(passage.page), passage.heading]))
        if passage.text == passage.heading:
            return place
        first, _ = self._query.spans(passage.text)[0]
        start = passage.text.rfind(" ", 0, max(first - _EXCERPT_LEAD, 0)) + 1
        excerpt = words.shorten(passage.text[start:], _EXCERPT_LENGTH)
        return f"{place}\n“{'…' if start else ''}{excerpt}”"

    def _show_result(self, at: int) -> None:
        if at >= 0:
            passage = self._found[at]
            self.contents.setCurrentRow(PAGES.index(passage.page))
            self.text.highlight(self._query, passage)
            self.text.scroll_to(passage, _ROOM_ABOVE_A_MATCH)

    def _follow(self, link: QUrl) -> None:
        """Only to the manual's own pages: the program opens no connection."""
        page = Path(link.path()).stem or PAGES[self.contents.currentRow()]
        if page in PAGES:
            self.contents.setCurrentRow(PAGES.index(page))
            section = (each for each in passages(page) if each.anchor == link.fragment())
            self.text.scroll_to(next(section, passages(page)[0]))


class PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False, searchPaths=[str(FOLDER)])
        self.setAccessibleName("Manual")
        self.document().setDocumentMargin(20)

    def show_page(self, page: str) -> None:
        self.setExtraSelections([])
        markdown = source(page)
        self.setMarkdown(markdown)
        document = self.document()
        for path in (FOLDER / "pictures").glob("*.png"):
            if path.name in markdown:
                kind = QTextDocument.ResourceType.ImageResource
                document.addResource(kind, QUrl(f"pictures/{path.name}"), self._scaled(path))
        for block in blocks(document)[1:]:
            if (spacing := block.blockFormat()).headingLevel():
                spacing.setTopMargin(16)
                QTextCursor(block).setBlockFormat(spacing)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                look = frame.format()
                look.setCellPadding(5)
                look.setBorderBrush(QColor(theme().line))
                frame.setFormat(look)

    def highlight(self, query: Query, current: Passage) -> None:
        """Strongly in the current passage, and faintly in the rest of its page."""
        selections = []
        colours = theme()
        faint = blend(colours.paper, colours.accent, 0.22)
        for passage in passages(current.page):
            for start, end in query.spans(passage.text):
                cursor = QTextCursor(self.document())
                cursor.setPosition(passage.position + start)
                cursor.setPosition(passage.position + end, QTextCursor.MoveMode.KeepAnchor)
                look = QTextCharFormat()
                look.setBackground(QColor(colours.accent if passage == current else faint))
                look.setForeground(QColor(colours.on_accent if passage == current else colours.ink))
                selection = QTextEdit.ExtraSelection()
                selection.cursor = cursor
                selection.format = look
                selections.append(selection)
        self.setExtraSelections(selections)

    def scroll_to(self, passage: Passage, room_above: int = 20) -> None:
        document = self.document()
        document.size()  # finishes the layout, so that the scroll bar has its whole range
        area = document.documentLayout().blockBoundingRect(document.findBlock(passage.position))
        self.verticalScrollBar().setValue(round(area.top()) - room_above)

    def _scaled(self, path: Path) -> QImage:
        ratio = self.devicePixelRatio()
        image = QImage(path)
        width = round(min(image.width(), _PICTURE_WIDTH) * ratio)
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image


def _list(name: str) -> QListWidget:
    result = named(QListWidget(), name)
    result.setSpacing(3)
    result.setWordWrap(True)
    result.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return result
