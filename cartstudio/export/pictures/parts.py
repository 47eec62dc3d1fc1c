"""A tree that is too large for a page, cut into an overview and its branches."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from cartstudio.diagram.shapes import Group, Label, Picture, Shape
from cartstudio.diagram.text import SMALL, wrap
from cartstudio.diagram.tree.classic import TITLE
from cartstudio.diagram.tree.fitting import Fitter
from cartstudio.diagram.tree.layout import TreeLayout
from cartstudio.diagram.tree.tree_diagram import TreeDiagram
from cartstudio.errors import CartStudioError
from cartstudio.progress import Progress
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.conditions import conditions_at
from cartstudio.wording.branches import step_text
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.rules import condition_text

MOST_PAGES = 200
_CAPTION = 52.0  # This is the height of the words above a part.
_BETWEEN = 36.0  # This is the gap between two parts.


@dataclass(frozen=True)
class _Part:
    """A branch, or as much of its top as fits on a page."""

    number: int  # The overview is number 0.
    layout: TreeLayout
    onward: dict[int, str]  # This is what to write on each fold.


@dataclass(frozen=True)
class Parts:
    whole: TreeLayout
    drawn: Callable[[TreeLayout, dict[int, str]], TreeDiagram]  # It takes the words on the folds.
    width: float  # This is the width of a page's content.
    progress: Progress

    def overview(self, fitter: Fitter) -> TreeLayout:
        return next(self._parts(fitter)).layout

    def bodies(self, fitter: Fitter) -> list[Picture]:
        """Lay out the body of each page."""
        width, height = fitter.room
        fitter = replace(fitter, room=(width, height - _CAPTION), fold_note=_onward(8 * MOST_PAGES))
        pages = list(_rows_by_page(_parts_by_row(self._parts(fitter), width), height))
        if len(pages) > MOST_PAGES:
            raise _too_many_pages()
        return [_one_under_another([*map(self._side_by_side, rows)]) for rows in pages]

    def _parts(self, fitter: Fitter) -> Iterator[_Part]:
        """Yield the overview, and then each branch that was folded on an earlier part."""
        whole = self.whole
        tree = whole.tree
        stops = frozenset(whole.nodes[whole.is_folded].tolist())
        waiting = deque([(0, int(whole.nodes[0]))])
        count = 0
        while waiting:
            number, top = waiting.popleft()
            self.progress.report(_("Laying out the pages"))
            if count > 4 * MOST_PAGES:
                raise _too_many_pages()
            children = tree.children(top)
            while children:  # A split with very many branches runs on over several parts.
                taken = 1
                while taken < len(children) and any(
                    fitter.fits(fitter.laid_out([top, *children[: taken + 1]], style))
                    for style in fitter.large_styles
                ):
                    taken += 1
                layout = fitter.readable_top(top, children[:taken], stops)
                onward = {}
                for node in sorted(set(layout.nodes[layout.is_folded].tolist()) - stops):
                    count += 1
                    onward[node] = _onward(count)
                    waiting.append((count, node))
                yield _Part(number, layout, onward)
                children = children[taken:]

    def _side_by_side(self, parts: Sequence[_Part]) -> Picture:
        shapes = list[Shape]()
        x = 0.0
        for part in parts:
            diagram = self.drawn(part.layout, part.onward)
            theme = diagram.look.theme
            picture = diagram.picture()
            top = int(part.layout.nodes[0])
            across = picture.width / 2 if part.layout.sideways else float(part.layout.centres[0][0])
            middle = x + across
            span = 2 * min(across, picture.width - across) + _BETWEEN / 2
            name = _("Branch {number}", number=str(part.number)) if part.number else _("Overview")
            shapes.append(Label(middle, 10, name, size=TITLE, colour=theme.accent, bold=True))
            room = span if len(parts) > 1 else span + self.width - picture.width
            for at, line in enumerate(self._caption(top, room) if part.number else []):
                shapes.append(Label(middle, 27 + 15 * at, line, size=SMALL, colour=theme.muted))
            shapes.append(Group(picture.shapes, x=x, y=_CAPTION))
            x += picture.width + _BETWEEN
        return Picture(x - _BETWEEN, _height(parts), shapes)

    def _caption(self, node: int, width: float) -> list[str]:
        """Word a branch's conditions or, if they are too long, the last of them."""
        lines = wrap(way_to(self.whole.tree, node), width, SMALL)
        if not lines[-1].endswith("…"):
            return lines
        return wrap(
            _("… and {condition}", condition=step_text(self.whole.tree, node)), width, SMALL
        )


def way_to(tree: Tree, node: int) -> str:
    return condition_text(tree, conditions_at(tree, node), 4)


def _parts_by_row(parts: Iterator[_Part], width: float) -> Iterator[list[_Part]]:
    row: list[_Part] = []
    for part in parts:
        needed = sum(each.layout.size[0] + _BETWEEN for each in row) + part.layout.size[0]
        if row and (needed > width or row[0].number == 0):
            yield row
            row = []
        row.append(part)
    yield row


def _rows_by_page(rows: Iterator[list[_Part]], height: float) -> Iterator[list[list[_Part]]]:
    """Small branches share a page. The overview has its own."""
    page: list[list[_Part]] = []
    for row in rows:
        needed = sum(_height(each) + _BETWEEN for each in page) + _height(row)
        if page and (needed > height or page[0][0].number == 0):
            yield page
            page = []
        page.append(row)
    yield page


def _height(row: Sequence[_Part]) -> float:
    return _CAPTION + max(part.layout.size[1] for part in row)


def _one_under_another(rows: Sequence[Picture]) -> Picture:
    width = max(row.width for row in rows)
    shapes = list[Shape]()
    y = 0.0
    for row in rows:
        shapes.append(Group(row.shapes, x=(width - row.width) / 2, y=y))
        y += row.height + _BETWEEN
    return Picture(width, y - _BETWEEN, shapes)


def _onward(number: int) -> str:
    return _("see branch {number}", number=str(number))


def _too_many_pages() -> CartStudioError:
    return too_large(ngettext("more than {count} page", "more than {count} pages", MOST_PAGES))


def too_large(extent: str) -> CartStudioError:
    return CartStudioError(
        _(
            "This tree would take {extent}; choose a smaller size, what is unfolded, or one "
            "branch.",
            extent=extent,
        )
    )
