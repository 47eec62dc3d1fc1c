"""What is written in each region of the plot, and where it keeps clear of the dots."""

import math

import numpy as np

from cartstudio.diagram.looks.base import Look
from cartstudio.diagram.plot.marks import MOST_DOTS, dot_radius
from cartstudio.diagram.plot.overlays import RECORD_SIZE
from cartstudio.diagram.plot.plot_diagram import PlotDiagram
from cartstudio.diagram.plot.scatter import Frame, Scatter
from cartstudio.diagram.shapes import Box, Label, Point, Shape
from cartstudio.diagram.text import SMALL, elide, width_of
from cartstudio.tree.core.kernels.records import Flags, Floats
from cartstudio.wording.lists import shorten

Wording = tuple[str, str]  # The first words are bold, and the second are plain.

_HEIGHT = 14.0
_PAD = 2.0
_INSET = 3.0
_STEP = 2  # Places for a label are tried this many pixels apart.
_MOST_OVER_A_LABEL = 3  # Under more dots than this, a label would be misread.
_SQUARE_REACH = RECORD_SIZE / 2 + 2
_LEAST_NAME = 30.0  # A name is not cut to fewer pixels than this.


def region_wordings(plot: PlotDiagram, box: int, with_counts: bool) -> list[Wording]:
    """Return the ways to label a region, with the fullest first."""
    look = plot.look
    if plot.cells is not None and plot.cells.rows[box] >= plot.least_rows:
        return look.cell_wordings(plot.cells, box)[0 if with_counts else 1 :]
    if plot.projection:
        return []
    leaf = int(plot.regions.leaves[box])
    if look.is_shaded:
        is_told = plot.tree.rows[leaf] >= plot.least_rows
        return look.cell_wordings(plot.tree.node_value, leaf)[1:] if is_told else []
    return [(shorten(look.names[look.colour_number(plot.tree, leaf)], 40), "")]


class Clearings:
    """Counts the dots that any rectangle of the frame would touch, from a summed-area table."""

    def __init__(self, scatter: Scatter, frame: Frame, record: Point | None = None) -> None:
        self._record = record and (frame.x(record[0]), frame.y(record[1]))
        self.is_cloud = not scatter.is_sparse_in(frame)
        if self.is_cloud:
            some = np.flatnonzero(scatter.within(frame, MOST_DOTS))
            x, y = frame.x(scatter.x[some]), frame.y(scatter.y[some])
        else:
            x, y = scatter.in_sight(frame)[2:]
        # The points of a triangle reach past its radius.
        self._reach = 1.4 * dot_radius(len(x), frame.width * frame.height)
        rows, columns = (int(side // _STEP) + 2 for side in (frame.height, frame.width))
        slots = (y // _STEP + 1).astype(np.int64) * columns + (x // _STEP + 1).astype(np.int64)
        counts = np.bincount(slots, minlength=rows * columns)[: rows * columns]
        self._sums = counts.reshape(rows, columns).cumsum(axis=0).cumsum(axis=1)

    def best(self, edges: Floats, width: float, height: float) -> tuple[int, float, float] | None:
        """Return the fewest dots that a label touches in a region, and its left and top there.

        Of equal places it takes the nearest to the top left. It is None if the label cannot fit."""
        left, right, top, bottom = edges.tolist()
        if width > right - left or height > bottom - top:
            return None
        lefts, x0, x1 = self._places(left, right, width, self._sums.shape[1])
        tops, y0, y1 = self._places(top, bottom, height, self._sums.shape[0])
        strips = self._sums[y1] - self._sums[y0]
        touched = strips[:, x1] - strips[:, x0]
        costs = touched * 1e6 + 4 * tops[:, None] + lefts
        if self._record:  # A label leaves the record's square unless dots would bury it.
            x, y = self._record
            is_under = np.outer(_spans(tops, height, y), _spans(lefts, width, x))
            is_legible = self.is_cloud | (touched <= _MOST_OVER_A_LABEL)
            if (is_legible & ~is_under).any():
                costs[is_under] = np.inf
        row, column = np.unravel_index(costs.argmin(), costs.shape)
        return int(touched[row, column]), float(lefts[column]), float(tops[row])

    def _places(self, start: float, end: float, size: float, count: int) -> tuple[np.ndarray, ...]:
        inset = min(_INSET, (end - start - size) / 2)
        places = np.arange(start + inset, end - size - inset + 0.5, _STEP)
        first = (places - self._reach) // _STEP
        last = (places + size + self._reach) // _STEP + 1
        return places, *(each.clip(0, count - 1).astype(np.int64) for each in (first, last))


def _spans(starts: Floats, size: float, middle: float) -> Flags:
    """Tell, along one side, which places for a label reach the record's square."""
    return np.abs(starts + size / 2 - middle) < size / 2 + _SQUARE_REACH


def is_under_record(words: list[Shape], frame: Frame, record: Point) -> bool:
    """Whether the record's square covers part of any of these labels."""
    x, y = frame.x(record[0]), frame.y(record[1])
    for label in (each for each in words if isinstance(each, Label)):
        half = width_of(label.text, label.size, label.bold) / 2
        middle = label.x + (half if label.anchor == "start" else 0)
        across, up = (_HEIGHT / 2, half) if label.upright else (half, _HEIGHT / 2)
        if abs(x - middle) < across + _SQUARE_REACH and abs(y - label.y) < up + _SQUARE_REACH:
            return True
    return False


def cell_label(
    wordings: list[Wording], edges: Floats, fill: str, look: Look, clearings: Clearings
) -> list[Shape]:
    """Return the fullest wording that touches no dot, or else the one that touches fewest, if
    few.
    """
    fewest = math.inf
    for wording, is_upright in _trials(wordings, edges, look):
        length = width_of(wording[0], SMALL, True) + width_of(wording[1], SMALL) + 2 * _PAD
        size = (_HEIGHT, length) if is_upright else (length, _HEIGHT)
        if (found := clearings.best(edges, *size)) is not None and found[0] < fewest:
            fewest = found[0]
            chosen = wording, is_upright, Box(*found[1:], *size, fill, radius=4)
            if not fewest or clearings.is_cloud:
                break
    is_buried = fewest > _MOST_OVER_A_LABEL and not clearings.is_cloud
    if math.isinf(fewest) or is_buried:
        return []
    (bold, plain), is_upright, box = chosen
    ink = look.theme.ink
    middle = box.y + box.height / 2
    backing: list[Shape] = [box] if clearings.is_cloud else []
    if is_upright:
        across = box.x + box.width / 2
        return [*backing, Label(across, middle, bold, SMALL, ink, bold=True, upright=True)]
    start = box.x + box.width - _PAD - width_of(plain.strip(), SMALL)
    rest = Label(start, middle, plain.strip(), SMALL, ink, anchor="start")
    tail = rest if plain.startswith(" ") else None
    lead = Label(box.x + _PAD, middle, bold, SMALL, ink, bold=True, anchor="start", tail=tail)
    return [*backing, lead, rest] if plain and not tail else [*backing, lead]


def _trials(wordings: list[Wording], edges: Floats, look: Look) -> list[tuple[Wording, bool]]:
    """Return each wording, and whether it stands upright, as the shortest must in a narrow
    region.
    """
    left, right, top, bottom = edges.tolist()
    shortest = wordings[-1][0]
    if width_of(shortest, SMALL, True) + 2 * _PAD <= right - left:
        return [(wording, False) for wording in wordings]
    is_upright = bottom - top > right - left
    room = max(bottom - top, right - left) - 2 * _PAD
    if not look.is_shaded and room >= _LEAST_NAME:  # A name can be cut, and a figure cannot.
        shortest = elide(shortest, room, SMALL, True)
    return [((shortest, ""), is_upright)]
