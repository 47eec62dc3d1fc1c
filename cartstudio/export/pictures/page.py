"""One page: its format, and a title, a legend and a footnote around its body."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cartstudio.diagram.shapes import Box, Group, Label, Picture, Shape
from cartstudio.diagram.text import SMALL, elide, one_line, wrap
from cartstudio.diagram.theme import Theme
from cartstudio.diagram.tree.layout import Frame
from cartstudio.export.pictures.table import PageTable
from cartstudio.wording.catalogue import _
from cartstudio.wording.charts import Chart

_LEAST_POINTS = 9
POINTS_A_PIXEL = _LEAST_POINTS / SMALL
PAGE_POINTS = {"slide": (960.0, 540.0), "a4": (841.9, 595.3), "letter": (792.0, 612.0)}
MARGIN = 36.0
_UNDER_TITLE = 64.0
_TITLE_SIZE = 20
_SLIDE_TITLE_SIZE = 28
_LEAST_TITLE_SIZE = 15
_TITLE_LINE = 1.25  # This is a line's height, in font sizes.
_FOOT_LINE = 17
_NUMBER_WIDTH = 110  # This width is kept free beside the footnote for the page's number.
NO_LEGEND = Picture(0, 0, [])


@dataclass(frozen=True)
class PageFormat:
    width: float
    height: float
    title: Frame
    content: Frame
    title_size: int = _TITLE_SIZE

    @classmethod
    def sized(cls, width: float, height: float, title_size: int = _TITLE_SIZE) -> "PageFormat":
        inner = width - 2 * MARGIN
        content = MARGIN, _UNDER_TITLE, inner, height - _UNDER_TITLE - MARGIN
        return cls(width, height, (MARGIN, 22, inner, 40), content, title_size)

    @classmethod
    def named(cls, name: str) -> "PageFormat":
        width, height = (side / POINTS_A_PIXEL for side in PAGE_POINTS[name])
        return cls.sized(width, height, _SLIDE_TITLE_SIZE if name == "slide" else _TITLE_SIZE)

    @classmethod
    def around(cls, width: float, height: float, key: Picture, foot: str) -> "PageFormat":
        """Make a page just large enough for a body of this size."""
        room = cls.sized(width + 2 * MARGIN, 0).room(key, foot)[3]
        return cls.sized(width + 2 * MARGIN, height - room + 6)

    def with_tall_title(self) -> "PageFormat":
        """Return the same page with room for a title of two lines."""
        left, top, width, height = self.content
        more = _TITLE_LINE * self.title_size + 6
        title = *self.title[:3], self.title[3] + more
        return replace(self, title=title, content=(left, top + more + 8, width, height - more - 8))

    def fitted_title_size(self, title: str, least: int, share: float = 1.0) -> int:
        """Return the largest type in which a title fits its frame, using this share of the
        width.
        """
        width, height = self.title[2:]
        for size in range(self.title_size, least, -1):
            most_lines = max(height // (_TITLE_LINE * size), 1)
            if len(wrap(title, width * share, size, True, 9)) <= most_lines:
                return size
        return min(least, self.title_size)

    def foot_lines(self, foot: str) -> list[str]:
        return wrap(foot, self.content[2] - _NUMBER_WIDTH, SMALL, most_lines=3) if foot else []

    def room(self, key: Picture, foot: str) -> Frame:
        """Give what the legend and the footnote leave for the body."""
        left, top, width, height = self.content
        head = key.height + 14
        return left, top + head, width, height - head - _FOOT_LINE * len(self.foot_lines(foot))


@dataclass(frozen=True)
class TitledPage(Picture):
    """It keeps apart what a slide holds as objects of its own."""

    title: str
    content: Sequence[Shape]  # This is all but the paper, the title and what is native.
    native: tuple[Chart | PageTable, Frame] | None
    theme: Theme
    paper: PageFormat

    @classmethod
    def of(
        cls,
        paper: PageFormat,
        theme: Theme,
        title: str,
        body: Group,
        foot: str,
        key: Picture = NO_LEGEND,
        number: str = "",
        native: Chart | PageTable | None = None,
    ) -> "TitledPage":
        """`native` is what the body is a drawing of."""
        left, top, width = paper.content[:3]
        room = paper.room(key, foot)
        y = room[1] + room[3] + 18
        notes: list[Shape] = [
            Label(left, y + _FOOT_LINE * at, line, SMALL, theme.muted, anchor="start")
            for at, line in enumerate(paper.foot_lines(foot))
        ]
        if number:
            notes.append(Label(left + width, y, number, SMALL, theme.muted, anchor="end"))
        content = [Group(key.shapes, left, top, name=_("Legend")), body, *notes]
        title = one_line(title)
        sheet = Box(0, 0, paper.width, paper.height, theme.paper, name="page")
        shapes = [sheet, *_title(paper, theme, title), *content]
        if native is None:
            return cls(paper.width, paper.height, shapes, title, content, None, theme, paper)
        return cls(paper.width, paper.height, shapes, title, notes, (native, room), theme, paper)


def ends_on_lone_word(lines: Sequence[str]) -> bool:
    """Whether the last line is one short word, and the line before it has a short one to spare."""
    if len(lines) < 2 or " " in lines[-1]:
        return False
    kept, _gap, spare = lines[-2].rpartition(" ")
    return len(spare) + len(lines[-1]) < len(kept)


def _title(paper: PageFormat, theme: Theme, title: str) -> list[Shape]:
    if not title:
        return []
    left, top, width, height = paper.title
    size = paper.fitted_title_size(title, _LEAST_TITLE_SIZE)
    most_lines = max(int(height // (_TITLE_LINE * size)), 2)
    lines = wrap(title, width, size, True, most_lines)
    if ends_on_lone_word(lines):
        lines[-2], _gap, word = lines[-2].rpartition(" ")
        lines[-1] = elide(f"{word} {lines[-1]}", width, size, True)
    step = size + 4
    first = top + (height - (len(lines) - 1) * step) / 2
    return [
        Label(left, first + at * step, line, size, theme.ink, bold=True, anchor="start")
        for at, line in enumerate(lines)
    ]
