"""The plot as layers of shapes, from the back, and as one picture."""

import numpy as np

from cartstudio.diagram.plot.cell_labels import Clearings, cell_label, region_wordings
from cartstudio.diagram.plot.gutters import BOTTOM_GUTTER, axis_labels, left_gutter
from cartstudio.diagram.plot.marks import FAINT, HOLLOW, MOST_DOTS, SOLID
from cartstudio.diagram.plot.overlays import border, record_marks
from cartstudio.diagram.plot.plot_diagram import PlotDiagram
from cartstudio.diagram.plot.scatter import Frame
from cartstudio.diagram.shapes import Group, Lines, Patches, Picture, Point, Shape
from cartstudio.tree.core.kernels.records import Flags
from cartstudio.tree.explain.trace import Entries
from cartstudio.wording.catalogue import _

_SMALLEST_SEEN = 1.0  # This is in pixels.
_MOST_DASHED = 1500  # More boundaries than this would hide the regions.
_MOST_PATCHES = 6000
_MOST_LABELS = 60


def ground(plot: PlotDiagram, frame: Frame) -> list[Shape]:
    """Draw the tinted regions."""
    edges, seen = frame.clipped(plot.boxes)
    tints = plot.tints[seen]
    if len(edges) > _MOST_PATCHES:  # Most are then too small to cover a pixel.
        edges = np.rint(edges)
        covers = (edges[:, 1] > edges[:, 0]) & (edges[:, 3] > edges[:, 2])
        edges = edges[covers]
        tints = tints[covers]
    fills = [*plot.look.region_tints, plot.look.theme.paper]
    return [Patches(edges[tints == at], fills[at]) for at in np.unique(tints)]


def boundaries(plot: PlotDiagram, frame: Frame) -> list[Shape]:
    cuts, _ = frame.clipped(plot.cuts)
    lengths = np.abs(cuts[:, 1] - cuts[:, 0]) + np.abs(cuts[:, 3] - cuts[:, 2])
    longest = np.argsort(-lengths)[: min(_MOST_DASHED, int((lengths > _SMALLEST_SEEN).sum()))]
    dashes = Lines(cuts[longest], plot.look.theme.muted, width=1.2, dashed=True)
    across = plot.scatter.across
    up = plot.scatter.up
    bands = [(across.low, across.low, *frame.up)] if across.blank_band else []
    bands += [(*frame.across, up.low, up.low)] if up.blank_band else []
    gaps, _ = frame.clipped(np.array(bands).reshape(-1, 4))
    paper = plot.look.theme.paper
    is_dense = len(plot.scatter.rows) > MOST_DOTS  # A cloud would swallow the dashes.
    backing = [Lines(cuts[longest], paper, width=1.2)] if is_dense else []
    return [*backing, dashes, *_means(plot, frame), Lines(gaps, paper, width=3.0)]


def _means(plot: PlotDiagram, frame: Frame) -> list[Shape]:
    """Draw a level line at each box's mean, if the number itself goes up the side."""
    if len(plot.scatter.columns) > 1:
        return []
    if plot.projection and plot.cells:
        means = np.where(plot.cells.rows >= plot.least_rows, plot.look.levels(plot.cells), np.nan)[
            :-1
        ]
    else:
        means = plot.look.levels(plot.tree.node_value)[plot.regions.leaves]
    levels, _ = frame.clipped(np.column_stack([plot.boxes[:, :2], means, means]))
    return [Lines(levels, plot.look.theme.ink, width=2.0)] if len(levels) else []


def points(
    plot: PlotDiagram, frame: Frame, stands_out: Flags | None = None, rings_wrong: bool = False
) -> list[Shape]:
    """`stands_out` has a flag for each point."""
    states = None
    if plot.is_hollow is not None:
        states = np.where(plot.is_hollow, np.int8(HOLLOW), np.int8(SOLID))
    if stands_out is not None:
        states = np.where(stands_out, np.int8(SOLID) if states is None else states, np.int8(FAINT))
    is_wrong = None
    if rings_wrong:
        is_wrong = plot.look.ringed(plot.tree, plot.leaf_of_point, plot.scatter.outcomes)
    return plot.scatter.shapes(frame, plot.look, states, is_wrong)


def labels(
    plot: PlotDiagram, frame: Frame, with_counts: bool = False, record: Point | None = None
) -> list[Shape]:
    """Label each region, in a place where neither a dot nor the `record` lies."""
    edges, seen = frame.clipped(plot.boxes)
    boxes = np.flatnonzero(seen)
    areas = (edges[:, 1] - edges[:, 0]) * (edges[:, 3] - edges[:, 2])
    clearings = Clearings(plot.scatter, frame, record)
    shapes = []
    largest = np.argsort(-areas, kind="stable")[:_MOST_LABELS]
    if plot.cells is None:  # A leaf with several boxes is named in the largest alone.
        largest = largest[np.unique(plot.regions.leaves[boxes[largest]], return_index=True)[1]]
    for at in np.sort(largest).tolist():
        if wordings := region_wordings(plot, boxes[at], with_counts):
            fill = plot.look.region_tints[plot.tints[boxes[at]]]
            shapes += cell_label(wordings, edges[at], fill, plot.look, clearings)
    return shapes


def are_labels_on_top(plot: PlotDiagram, frame: Frame) -> bool:
    """Labels lie under dots, so that they can hide none. A cloud would swallow them, though."""
    return not plot.scatter.is_sparse_in(frame)


def plot_picture(
    plot: PlotDiagram,
    width: float,
    height: float,
    record: tuple[Entries, int] | None,
    rings_wrong: bool,
) -> Picture:
    """Return the plot as it opens, with its axes; `record` is one to mark, with its colour."""
    across = plot.scatter.across.opening
    up = plot.scatter.up.opening
    inner_height = height - BOTTOM_GUTTER - 2
    left = left_gutter(plot.scatter, up, inner_height)
    frame = Frame(across, up, width - left - 16, inner_height)
    rows = [*points(plot, frame, None, rings_wrong), *boundaries(plot, frame)]
    place = plot.place_of(record[0]) if record else None
    words = labels(plot, frame, with_counts=True, record=place)
    shapes = ground(plot, frame)
    shapes += [*rows, *words] if are_labels_on_top(plot, frame) else [*words, *rows]
    shapes.append(border(plot.look, frame))
    if record and place:
        shapes += record_marks(plot.look, frame, place, record[1], _("new record"))
    return Picture(
        width,
        height,
        [Group([*shapes, *axis_labels(plot, frame)], x=left, y=2)],
    )
