"""The offline manual and the About box."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, qVersion
from PySide6.QtGui import QColor, QImage, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from cartstudio import __version__
from cartstudio.ui.base.style import theme
from cartstudio.ui.dialogs.dialog import Dialog
from cartstudio.ui.widgets.controls import label, named
from cartstudio.ui.widgets.layouts import STRETCH, Grow, resize_to_fit, row, stack

MANUAL = Path(str(files("cartstudio.docs")))
PAGES = (
    "tour", "opening-files", "preparing", "reading-a-tree", "segments", "numbers",
    "editing", "other-methods",
    "exports", "classifying-and-logic", "checking", "method", "batch-and-python", "project-format",
    "performance",
)  # fmt: skip
_PICTURE_WIDTH = 680


class Manual(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "CART Studio manual")
        self.contents = named(QListWidget(), "Pages")
        self.contents.setSpacing(3)
        self.contents.setWordWrap(True)
        self.contents.setFixedWidth(220)
        self.contents.addItems([_source(page).partition("\n")[0].lstrip("# ") for page in PAGES])
        self.text = named(QTextBrowser(openLinks=False, searchPaths=[str(MANUAL)]), "Manual")
        self.text.document().setDocumentMargin(20)
        self.text.anchorClicked.connect(self._follow)
        self.contents.currentRowChanged.connect(self._show)
        self.contents.setCurrentRow(0)
        self.hold(row(self.contents, self.text, gap=12), {}, leave="Close")
        resize_to_fit(self, 1020, 660)

    def _show(self, at: int) -> None:
        self.text.setMarkdown(_source(PAGES[at]))
        document = self.text.document()
        for path in (MANUAL / "pictures").glob("*.png"):
            if path.name in _source(PAGES[at]):
                ratio = self.devicePixelRatio()
                image = QImage(path)
                width = round(min(image.width(), _PICTURE_WIDTH) * ratio)
                image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
                image.setDevicePixelRatio(ratio)
                document.addResource(
                    QTextDocument.ResourceType.ImageResource, QUrl(f"pictures/{path.name}"), image
                )
        for block in map(document.findBlockByNumber, range(1, document.blockCount())):
            if (spacing := block.blockFormat()).headingLevel():
                spacing.setTopMargin(16)
                QTextCursor(block).setBlockFormat(spacing)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                look = frame.format()
                look.setCellPadding(5)
                look.setBorderBrush(QColor(theme().line))
                frame.setFormat(look)

    def _follow(self, link: QUrl) -> None:
        """Only to the manual's own pages: the program opens no connection."""
        if (page := Path(link.path()).stem) in PAGES:
            self.contents.setCurrentRow(PAGES.index(page))


def _source(page: str) -> str:
    return (MANUAL / f"{page}.md").read_text(encoding="utf-8")


def show_manual(parent: QWidget) -> None:
    manual = parent.findChild(Manual) or Manual(parent)
    manual.show()
    manual.raise_()


def show_about(parent: QWidget) -> None:
    dialog = Dialog(parent, "About CART Studio")
    logo = label()
    logo.setPixmap(parent.windowIcon().pixmap(72))
    lines = (
        "Classification trees you can read, trust, question and put on a slide. Your data stays on "
        "this computer: the program makes no network connection.",
        f"It is built on Qt {qVersion()} and PySide6 (LGPL), numba, NumPy, pandas, Apache "
        "Arrow and "
        "pyqtgraph, among others. The typeface is Inter and the icons are Phosphor.",
        "The samples: penguins by Kristen Gorman and Palmer Station LTER, prepared by Horst, Hill "
        "and Gorman; iris by Edgar Anderson and R. A. Fisher; weather after J. R. Quinlan.",
    )
    text = stack(
        label(f"CART Studio {__version__}", "title"),
        *(label(line, wraps=True) for line in lines),
        gap=10,
    )
    layout = row(stack(logo, STRETCH), Grow(text), gap=18)
    dialog.hold(layout, {}, leave="Close")
    dialog.resize(580, dialog.heightForWidth(580))
    dialog.ask()
