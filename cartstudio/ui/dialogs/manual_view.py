"""One page of the manual, with the words that were searched for."""

from os.path import relpath
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from cartstudio.diagram.theme import blend
from cartstudio.ui.base.style import theme
from cartstudio.ui.dialogs.manual_pages import (
    FOLDER,
    Passage,
    Query,
    blocks,
    file_of,
    passages,
    source,
)
from cartstudio.wording.catalogue import _

_PICTURE_WIDTH = 660
_CODE = QTextFormat.Property.BlockCodeLanguage


class PageView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False, searchPaths=[str(FOLDER)])
        self.setAccessibleName(_("Manual"))
        self.document().setDocumentMargin(20)

    def show_page(self, page: str) -> None:
        self.setExtraSelections([])
        markdown = source(page)
        self.setMarkdown(markdown)
        document = self.document()
        for path in (FOLDER / "pictures").glob("*.png"):
            if path.name in markdown:
                kind = QTextDocument.ResourceType.ImageResource
                link = Path(relpath(path, file_of(page).parent)).as_posix()
                document.addResource(kind, QUrl(link), self._scaled(path))
        for block in blocks(document)[1:]:
            cursor = QTextCursor(block)
            spacing = block.blockFormat()
            if spacing.headingLevel():
                spacing.setTopMargin(20)
            elif not (cursor.currentTable() or spacing.hasProperty(_CODE)):
                spacing.setTopMargin(4 if block.textList() else 9)
            cursor.setBlockFormat(spacing)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                look = frame.format()
                look.setCellPadding(5)
                look.setBorderBrush(QColor(theme().line))
                look.setTopMargin(9)
                frame.setFormat(look)
        document.markContentsDirty(0, document.characterCount())  # The pictures' sizes changed.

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
        document.size()  # This finishes the layout, so that the scroll bar has its whole range.
        area = document.documentLayout().blockBoundingRect(document.findBlock(passage.position))
        self.verticalScrollBar().setValue(round(area.top()) - room_above)

    def _scaled(self, path: Path) -> QImage:
        ratio = self.devicePixelRatio()
        image = QImage(path)
        width = round(min(image.width(), _PICTURE_WIDTH) * ratio)
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image
