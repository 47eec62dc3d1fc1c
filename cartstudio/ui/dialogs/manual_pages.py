"""The manual's pages, and finding words in them."""

import re
from functools import cache
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QTextBlock, QTextCursor, QTextDocument

from cartstudio.wording.language import SOURCE_LANGUAGE, in_use

FOLDER = Path(str(files("cartstudio.docs")))
PAGES = (
    "tour", "preparing", "tree", "plot", "editing", "segments", "checking", "scoring", "presenting",
    "time-to-event", "treatment-effect", "teaching", "opening-files", "exports", "saving", "keys",
    "method", "batch-and-python", "project-format",
)  # fmt: skip


class Passage(NamedTuple):
    """A heading, a paragraph, an item of a list or a row of a table."""

    page: str
    heading: str
    position: int  # This is a position in the page's QTextDocument.
    text: str

    @property
    def anchor(self) -> str:
        """What a link to its section has after the #."""
        return re.sub(r"[^\w -]", "", self.heading.lower()).replace(" ", "-")


def file_of(page: str) -> Path:
    """Find the page in the language in use, if it has been translated."""
    translated = FOLDER / in_use().code / f"{page}.md"
    return translated if translated.exists() else FOLDER / f"{page}.md"


def is_only_in_english(page: str) -> bool:
    return in_use().code != SOURCE_LANGUAGE and file_of(page).parent == FOLDER


def source(page: str) -> str:
    return file_of(page).read_text(encoding="utf-8")


def title(page: str) -> str:
    return source(page).partition("\n")[0].lstrip("# ")


def blocks(document: QTextDocument) -> list[QTextBlock]:
    return [document.findBlockByNumber(at) for at in range(document.blockCount())]


def passages(page: str) -> list[Passage]:
    return _passages(page, file_of(page))


@cache
def _passages(page: str, file: Path) -> list[Passage]:
    document = QTextDocument()
    document.setMarkdown(file.read_text(encoding="utf-8"))
    found = []
    heading = ""
    for _, group in groupby(blocks(document), _line_of):
        cells = list(group)
        # The cells stay one character apart, as in the document.
        text = "\t".join(cell.text() for cell in cells)
        if cells[0].blockFormat().headingLevel():
            heading = text
        found.append(Passage(page, heading, cells[0].position(), text))
    return found


def _line_of(block: QTextBlock) -> int:
    """Find where it starts or, in a table, where its row does."""
    cursor = QTextCursor(block)
    table = cursor.currentTable()
    return (table.rowStart(cursor) if table else cursor).position()


class Query:
    """Words that must all be in one section, in any order. Each may be the start of a word."""

    def __init__(self, text: str) -> None:
        # A hyphen is optional, so that "cutoff", "cut-off" and "cut off" find the same.
        words = ["-?".join(map(re.escape, word)) for word in re.findall(r'[^\s"“”?,-]+', text)]
        self._words = [_at_word_start(word) for word in words]
        self._phrase = _at_word_start(r"\W+".join(words))

    def search(self) -> list[Passage]:
        """Return the best passage of each section that has the words, best first."""
        best = []
        for page in PAGES if self._words else ():
            for _, group in groupby(passages(page), lambda passage: passage.heading):
                section = list(group)
                if self._count("\n".join(each.text for each in section)) == len(self._words):
                    best.append(max(section, key=self._fit))
        return sorted(best, key=self._fit, reverse=True)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Find where the words stand together or, failing that, where each stands."""
        together = self._phrase.search(text) and self._words
        patterns = [self._phrase] if together else self._words
        return sorted(found.span() for pattern in patterns for found in pattern.finditer(text))

    def _count(self, text: str) -> int:
        return sum(bool(word.search(text)) for word in self._words)

    def _fit(self, passage: Passage) -> tuple[int, bool, bool]:
        text = passage.text
        return self._count(text), bool(self._phrase.search(text)), text == passage.heading


def _at_word_start(pattern: str) -> re.Pattern[str]:
    # A sign, as in ".cart" or "%", may follow a letter.
    return re.compile(rf"(?:(?<![^\W_])|(?=\W)){pattern}", re.IGNORECASE)
