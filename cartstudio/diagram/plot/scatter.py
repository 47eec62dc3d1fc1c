"""The rows as points in the plane of two columns."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from cartstudio.diagram.look import Look
from cartstudio.diagram.plot.axis import Axis
from cartstudio.diagram.shapes import Dots, DotStyle, Raster, Shape
from cartstudio.diagram.theme import blend
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.tree import Tree

MOST_ROWS = 1_000_000  # more would only cover one another
MOST_DOTS = 6_000  # more are drawn as pixels
SOLID, HOLLOW, FAINT = range(3)
_RASTER_CELL = 2.0
_LATEST: "WeakKeyDictionary[Dataset, Scatter]" = WeakKeyDictionary()

Places = TypeVar("Places", float, Floats)


@dataclass(frozen=True)
class Frame:
    """Which part of the plane is drawn, into a rectangle that starts at (0, 0)."""

    across: tuple[float, float]
    up: tuple[float, float]
    width: float
    height: float

    @property
    def pixel(self) -> tuple[float, float]:
        """How far one pixel reaches in the plane, across and up."""
        return float(np.ptp(self.across) / self.width), float(np.ptp(self.up) / self.height)

    def x(self, places: Places) -> Places:
        left, right = self.across
        return (places - left) * (self.width / (right - left))

    def y(self, places: Places) -> Places:
        bottom, top = self.up
        return (top - places) * (self.height / (top - bottom))

    def clipped(self, boxes: Floats) -> tuple[Floats, Flags]:
        """The boxes in sight as (left, right, top, bottom) in pixels, and which they are."""
        x0, x1, y0, y1 = boxes.T
        seen = (
            (x0 <= self.across[1])
            & (x1 >= self.across[0])
            & (y0 <= self.up[1])
            & (y1 >= self.up[0])
        )
        across, up = np.clip(boxes[seen, :2], *self.across), np.clip(boxes[seen, :1:-1], *self.up)
        return np.hstack([self.x(across), self.y(up)]), seen


@dataclass(frozen=True, eq=False)
class Scatter:
    columns: tuple[int, ...]  # one or two; with one, the rows lie in a strip for each class
    across: Axis
    up: Axis
    rows: Ints  # in drawing order
    classes: Ints
    x: Floats
    y: Floats
    left_out: int  # points without a place, as they are blank on an axis that has no band
    _last_seen: dict[Frame, tuple[Ints, Ints, Floats, Floats]] = field(default_factory=dict)

    @classmethod
    def of(cls, tree: Tree, data: Dataset | None, columns: tuple[int, ...]) -> "Scatter":
        """The latest of each data set is remembered, so a worker can make it ahead of time."""
        if data is None:
            return cls._made(tree, data, columns)
        if (known := _LATEST.get(data)) is None or known.columns != columns:
            known = _LATEST[data] = cls._made(tree, data, columns)
        return known

    @classmethod
    def _made(cls, tree: Tree, data: Dataset | None, columns: tuple[int, ...]) -> "Scatter":
        schema = tree.schema
        strips = Column(schema.target.name, "category", schema.target.classes)
        shown = [*(schema.columns[at] for at in columns), strips][:2]
        if data is None:
            tests = tree.tests[tree.live_tests]
            none = np.zeros(0, np.int64)
            cuts = [_around(tests["threshold"][tests["column"] == at]) for at in (*columns, -1)]
            across, up = map(Axis.of, shown, cuts)
            return cls(columns, across, up, none, none, np.zeros(0), np.zeros(0), 0)
        order, jitters = _shuffle(len(data.labelled))
        rows = order if len(data.labelled) == len(data.classes) else data.labelled[order]
        classes = data.classes.take(rows)
        values = [data.values[at].take(rows) for at in columns]
        values = values if len(values) == 2 else [values[0], classes.astype(np.float64)]
        across, up = map(Axis.of, shown, values)
        x, y = across.places(values[0], jitters[0]), up.places(values[1], jitters[1])
        left_out = int(np.count_nonzero(np.isnan(x + y)))
        return cls(columns, across, up, rows, classes, x, y, left_out)

    def count_beyond_opening(self) -> int:
        opening = Frame(self.across.opening, self.up.opening, 1, 1)
        return len(self.rows) - self.left_out - int(self.within(opening).sum())

    def within(self, frame: Frame) -> Flags:
        (left, right), (bottom, top) = frame.across, frame.up
        return (self.x >= left) & (self.x <= right) & (self.y >= bottom) & (self.y <= top)

    def _in_sight(self, frame: Frame) -> tuple[Ints, Ints, Floats, Floats]:
        """(points, classes, x, y in pixels). Kept, as the tree changes more often than the view."""
        if (known := self._last_seen.get(frame)) is None:
            seen = np.flatnonzero(self.within(frame))
            known = seen, self.classes[seen], frame.x(self.x[seen]), frame.y(self.y[seen])
            self._last_seen.clear()
            self._last_seen[frame] = known
        return known

    def shapes(
        self, frame: Frame, look: Look, states: NDArray[np.int8], is_ringed: Flags | None
    ) -> list[Shape]:
        """`states` says how each point is drawn."""
        seen, classes, x, y = self._in_sight(frame)
        states = states.take(seen)
        style = classes * 3 + states
        rings = np.zeros(0, np.int64) if is_ringed is None else np.flatnonzero(is_ringed[seen])
        if len(seen) > MOST_DOTS:
            return [_raster(frame, look, x, y, style, np.flatnonzero(states == SOLID), rings)]
        crowding = len(seen) / (frame.width * frame.height)
        radius = float(np.interp(crowding, [0.0003, 0.002, 0.01], [4.6, 3.4, 2.4]))
        order = np.argsort(-states, kind="stable")
        ring = DotStyle("circle", None, look.theme.warning, radius + 3)
        return [
            Dots(x[order], y[order], style[order], _styles(look, radius)),
            Dots(x[rings], y[rings], np.zeros(len(rings), np.int64), [ring]),
        ]


def _styles(look: Look, radius: float) -> list[DotStyle]:
    paper = look.theme.paper
    styles = []
    for at in range(len(look.colours)):
        marker = look.marker(at)
        colour = look.marker_colour(at)
        faint = blend(paper, colour, 0.3)
        styles += [
            DotStyle(marker, colour, paper, radius + 0.3),
            DotStyle(marker, None, blend(paper, colour, 0.8), radius - 0.4),
            DotStyle(marker, faint, faint, radius - 0.8),
        ]
    return styles


def _raster(
    frame: Frame, look: Look, x: Floats, y: Floats, style: Ints, solid: Ints, marked: Ints
) -> Raster:
    columns, rows = (max(int(side / _RASTER_CELL), 1) for side in (frame.width, frame.height))
    cells = np.minimum((y * (rows / frame.height)).astype(np.int32), rows - 1) * columns
    cells += np.minimum((x * (columns / frame.width)).astype(np.int32), columns - 1)
    inks = [alpha << 24 | int(c[1:], 16) for c in look.colours for alpha in (235, 70, 40)]
    colours = np.array(inks, np.uint32).take(style)
    pixels = np.zeros(rows * columns, np.uint32)
    pixels[cells] = colours
    pixels[cells[solid]] = colours[solid]
    pixels[cells[marked]] = 255 << 24 | int(look.theme.warning[1:], 16)
    return Raster(0, 0, frame.width, frame.height, pixels.reshape(rows, columns))


@lru_cache(maxsize=1)
def _shuffle(count: int) -> tuple[Ints, Floats]:
    """A steady drawing order that mixes the classes, and steady jitter for each axis."""
    random = np.random.default_rng(0)
    order = random.choice(count, min(count, MOST_ROWS), replace=False)
    return order, random.uniform(-1, 1, (2, len(order)))


def _around(thresholds: Floats) -> Floats:
    """Stand-ins for the rows that a tree-only project lacks."""
    cuts = thresholds[np.isfinite(thresholds)]
    margin = (np.ptp(cuts) or abs(cuts[0]) / 2 or 1.0) / 2 if len(cuts) else 0.0
    return np.concatenate([cuts - margin, cuts + margin])
