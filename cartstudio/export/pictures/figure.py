"""The tree as a figure for a journal: of a set width, with class counts, and with no footnote."""

from cartstudio.diagram.legend import legend
from cartstudio.diagram.looks.base import Look
from cartstudio.diagram.shapes import Box, Group, Label, Picture, Shape
from cartstudio.diagram.text import SMALL, wrap_whole
from cartstudio.diagram.tree.fitting import Fitter
from cartstudio.diagram.tree.tree_diagram import TreeDiagram
from cartstudio.diagram.tree.wording import Line, Room, Run, WholeWording, line_width
from cartstudio.errors import CartStudioError
from cartstudio.export.pictures.page import POINTS_A_PIXEL
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.cut_off import Flagging
from cartstudio.wording.catalogue import _
from cartstudio.wording.numbers import whole, with_decimal_mark
from cartstudio.wording.values import class_names

PIXELS_A_MILLIMETRE = 72 / 25.4 / POINTS_A_PIXEL
# This is a journal's page, in millimetres. A wider figure may be as much taller.
_PAGE = (170, 230)
_LEAST_POINTS = 5  # This is the smallest type that journals take.
_GOOD_ZOOM = 8 / 9
_MOST_NODES = 200
_EDGE = 2.0
_TITLE_SIZE = 15
_TITLE_LINE = 20
_NOTE_LINE = 17
_LEAST_FOR_COUNTS = 130.0


class _CountedWording(WholeWording):
    def condition(self, node: int, room: Room) -> list[Line]:
        """Return the condition, followed by the rows of each class that has any."""
        lines = list[str]()
        for name, count in zip(
            class_names(self.tree.schema.target), self.tree.counts[node], strict=False
        ):
            if count or len(self.tree.counts[node]) == 2:
                text = f"{name}: {whole(int(count))}"
                if lines and line_width((Run(f"{lines[-1]}; {text}"),)) <= room.width:
                    lines[-1] += f"; {text}"
                else:
                    lines += wrap_whole(text, max(room.width, _LEAST_FOR_COUNTS), SMALL)
        return [*super().condition(node, room), *((Run(line),) for line in lines)]


def journal_figure(
    tree: Tree,
    nodes: Ints,
    look: Look,
    sideways: bool | None,
    title: str,
    millimetres: float,
    notes: list[str],
    flagging: Flagging | None,
) -> Picture:
    """`notes` stand under the legend. The leaves that a cut-off flags are marked."""
    width = millimetres * PIXELS_A_MILLIMETRE
    inner = width - 2 * _EDGE
    if len(nodes) > _MOST_NODES:
        raise _too_small(millimetres)
    flagged = flagging.segments.leaves[: flagging.count].tolist() if flagging else []
    wording = _CountedWording(tree, look.focus, with_ranks=bool(flagged))
    tallest = _PAGE[1] * max(millimetres / _PAGE[0], 1) * PIXELS_A_MILLIMETRE
    fitter = Fitter(wording, (inner, tallest), _GOOD_ZOOM, sideways)
    diagram = TreeDiagram(fitter.compact(nodes.tolist()), look, flagged, flagged=len(flagged))
    zoom = min(fitter.zoom(diagram.layout), 1)
    if zoom * SMALL * POINTS_A_PIXEL < _LEAST_POINTS:
        raise _too_small(millimetres)
    lines = wrap_whole(title, inner / zoom, _TITLE_SIZE, True) if title else []
    shapes: list[Shape] = [
        Label(
            0,
            (at + 0.5) * _TITLE_LINE,
            line,
            _TITLE_SIZE,
            look.theme.ink,
            bold=True,
            anchor="start",
        )
        for at, line in enumerate(lines)
    ]
    key = legend(
        look, inner / zoom, most_lines=_MOST_NODES, with_markers=False, longest_name=inner / zoom
    )
    shapes.append(Group(key.shapes, y=len(lines) * _TITLE_LINE))
    top = len(lines) * _TITLE_LINE + key.height
    for note in [*notes, *diagram.notes()]:
        for line in wrap_whole(note, inner / zoom, SMALL):
            y = top + _NOTE_LINE / 2
            shapes.append(Label(0, y, line, SMALL, look.theme.muted, anchor="start"))
            top += _NOTE_LINE
    top += 6
    body = diagram.picture()
    shapes.append(Group(body.shapes, (inner / zoom - body.width) / 2, top))
    height = (top + body.height) * zoom + 2 * _EDGE
    paper = Box(0, 0, width, height, look.theme.paper, name="page")
    return Picture(width, height, [paper, Group(shapes, _EDGE, _EDGE, scale=zoom)])


def _too_small(millimetres: float) -> CartStudioError:
    return CartStudioError(
        _(
            "At {width} mm this tree's type would be under {size} points; "
            "choose a wider figure, a smaller tree or one branch.",
            width=with_decimal_mark(f"{millimetres:g}"),
            size=_LEAST_POINTS,
        )
    )
