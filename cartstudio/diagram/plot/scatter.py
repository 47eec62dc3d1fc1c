"""The rows as points in the plane of two columns."""

from copy import copy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from cartstudio.data.drawing import is_drawn
from cartstudio.diagram.looks.base import Look
from cartstudio.diagram.plot.axis import Axis
from cartstudio.diagram.plot.jitter import Jitter, crowded_axes
from cartstudio.diagram.plot.marks import MOST_DOTS, cloud, dots, rare_dots
from cartstudio.diagram.shapes import Shape
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.bands import Bands
from cartstudio.wording.values import class_names

MOST_ROWS = 1_000_000  # More would only cover one another.
_LATEST: "WeakKeyDictionary[Dataset, _Rows]" = WeakKeyDictionary()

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
        """Work out how far one pixel reaches in the plane, across and up."""
        return float(np.ptp(self.across) / self.width), float(np.ptp(self.up) / self.height)

    def x(self, places: Places) -> Places:
        left, right = self.across
        return (places - left) * (self.width / (right - left))

    def y(self, places: Places) -> Places:
        bottom, top = self.up
        return (top - places) * (self.height / (top - bottom))

    def clipped(self, boxes: Floats) -> tuple[Floats, Flags]:
        """Return the boxes in sight as (left, right, top, bottom) in pixels, and which they are."""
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
    columns: tuple[int, ...]  # There are one or two. With one, the target goes up the side.
    across: Axis
    up: Axis
    rows: Ints  # These are in drawing order.
    outcomes: NDArray[Any]  # See `Outcome.shown`.
    x: Floats
    y: Floats
    left_out: int  # So many points have no place, as they are blank on an axis that has no band.
    _last_seen: dict[Frame, tuple[Ints, NDArray[Any], Floats, Floats]] = field(default_factory=dict)

    @classmethod
    def of(
        cls, tree: Tree, data: Dataset | None, columns: tuple[int, ...], drawn: Tree
    ) -> "Scatter":
        """`drawn` has the boundaries that are shown, which decide the bands.

        The latest of each data set is remembered, so a worker can make it ahead of time."""
        if data is None:
            return _Rows(tree, data, columns).placed(tree, drawn)
        known = _LATEST.get(data)
        is_other = known is not None and known.target != tree.schema.target
        if known is None or known.columns != columns or (is_other and len(columns) == 1):
            known = _LATEST[data] = _Rows(tree, data, columns)
        elif is_other:
            known = _LATEST[data] = known.recoloured(tree, data)
        return known.placed(tree, drawn)

    @property
    def axes(self) -> tuple[Axis, ...]:
        """There is one axis for each plotted column."""
        return (self.across, self.up)[: len(self.columns)]

    def without_points(self) -> "Scatter":
        none = slice(0)
        points = (self.rows[none], self.outcomes[none])
        across = self.across.rounded()
        return Scatter(
            self.columns, across, self.up.rounded(), *points, self.x[none], self.y[none], 0
        )

    def count_beyond_opening(self) -> int:
        opening = Frame(self.across.opening, self.up.opening, 1, 1)
        return len(self.rows) - self.left_out - int(self.within(opening).sum())

    def is_sparse_in(self, frame: Frame) -> bool:
        """Return whether the points in sight are few enough for dots, which a sample can rule
        out.
        """
        some = self.within(frame, 2 * MOST_DOTS)
        share = some.sum() / max(len(some), 1)
        return share * len(self.x) < 2 * MOST_DOTS and len(self.in_sight(frame)[0]) <= MOST_DOTS

    def within(self, frame: Frame, first: int | None = None) -> Flags:
        (left, right), (bottom, top) = frame.across, frame.up
        x, y = self.x[:first], self.y[:first]
        return (x >= left) & (x <= right) & (y >= bottom) & (y <= top)

    def in_sight(self, frame: Frame) -> tuple[Ints, NDArray[Any], Floats, Floats]:
        """Return the points, their outcomes and their pixels.

        These are kept while the tree changes.
        """
        if (known := self._last_seen.get(frame)) is None:
            seen = np.flatnonzero(self.within(frame))
            known = seen, self.outcomes[seen], frame.x(self.x[seen]), frame.y(self.y[seen])
            self._last_seen.clear()
            self._last_seen[frame] = known
        return known

    def shapes(
        self, frame: Frame, look: Look, states: NDArray[np.int8] | None, is_ringed: Flags | None
    ) -> list[Shape]:
        """`states` says how each point is drawn, unless all are solid."""
        seen, outcomes, x, y = self.in_sight(frame)
        classes = look.colour_numbers(outcomes)
        style = classes * 3 if states is None else classes * 3 + states.take(seen)
        rings = np.zeros(0, np.int64) if is_ringed is None else np.flatnonzero(is_ringed[seen])
        if len(seen) > MOST_DOTS:
            rare = rare_dots(look, x, y, classes, style)
            return [cloud(look, x, y, style, rings, (frame.width, frame.height)), *rare]
        return dots(look, x, y, style, rings, frame.width * frame.height)


class _Rows:
    """What a scatter takes from the rows, and so keeps while the tree changes."""

    def __init__(self, tree: Tree, data: Dataset | None, columns: tuple[int, ...]) -> None:
        target = tree.schema.target
        strips = tree.outcome.as_column(class_names(target))
        shown = [*(tree.schema.columns[at] for at in columns), strips][:2]
        self.columns = columns
        self.target = target
        self._latest: tuple[object, Scatter] | None = None
        self._outcomes: NDArray[Any] = np.zeros(0, np.int64)
        if data is None:
            self._rows = np.zeros(0, np.int64)
            self._values = self._chances = list(np.zeros((2, 0)))
            stand_ins = [_around(_thresholds(tree, at)) for at in columns]
            stand_ins.append(tree.node_value.quantiles.ravel())
            axes = map(Axis.of, shown, stand_ins)
            self._axes = [replace(axis, is_whole=False, is_yes_no=False) for axis in axes]
        else:
            order, chances = _shuffle(len(data.labelled))
            self._chances = list(chances)
            self._rows = order if data.is_whole else data.labelled[order]
            self._outcomes = tree.outcome.shown(data, self._rows)
            self._values = [data.values[at].take(self._rows) for at in columns]
            if len(columns) == 1:
                self._values.append(self._outcomes.astype(float, copy=False))
            self._axes = list(map(Axis.of, shown, self._values))
        self._counts = list(map(_rows_by_category, shown, self._values))
        self._jitters = [
            Jitter.of(values, float(np.ptp(axis.opening)), axis.is_whole)
            if is_crowded and not (axis.column.has_categories or is_drawn(axis.column.reading))
            else None
            for axis, values, is_crowded in zip(
                self._axes, self._values, crowded_axes(self._values), strict=True
            )
        ]

    def recoloured(self, tree: Tree, data: Dataset) -> "_Rows":
        """The points of two columns stay where they are when the target's horizon moves."""
        rows = copy(self)
        rows.target = tree.schema.target
        rows._outcomes = tree.outcome.shown(data, self._rows)
        if (latest := self._latest) is not None:
            rows._latest = latest[0], replace(latest[1], outcomes=rows._outcomes, _last_seen={})
        return rows

    def placed(self, tree: Tree, drawn: Tree) -> Scatter:
        axes = list(self._axes)
        limits = [np.zeros(0), np.zeros(0)]
        for side, at in enumerate(self.columns):
            axis = axes[side]
            axes[side] = axis.in_bands(Bands.of(drawn, at, self._counts[side], side == 1))
            if jitter := self._jitters[side]:
                limits[side] = jitter.limits(axis.edges(_thresholds(tree, at)[:, None])[:, 0])
        if len(self.columns) == 1 and (jitter := self._jitters[1]):  # Nothing cuts the target.
            limits[1] = jitter.limits(np.zeros(0))
        key = axes, [each.tobytes() for each in limits]
        if (latest := self._latest) is None or latest[0] != key:
            x, y = (self._places(side, axes[side], limits[side]) for side in (0, 1))
            left_out = int(np.count_nonzero(np.isnan(x + y)))
            across, up = axes
            scatter = Scatter(self.columns, across, up, self._rows, self._outcomes, x, y, left_out)
            latest = self._latest = key, scatter
        return latest[1]

    def _places(self, side: int, axis: Axis, limits: Floats) -> Floats:
        places = axis.places(self._values[side], self._chances[side])
        if jitter := self._jitters[side]:
            places += jitter.shifts(limits, self._chances[side])
        return places


def _rows_by_category(column: Column, values: Floats) -> Ints:
    codes = values[np.isfinite(values)] if column.has_categories else values[:0]
    return np.bincount(codes.astype(np.int64), minlength=len(column.categories))


def _thresholds(tree: Tree, column: int) -> Floats:
    live = tree.live_tests
    thresholds = tree.tests["threshold"][live[tree.tests["column"][live] == column]]
    return np.asarray(thresholds[np.isfinite(thresholds)])


@lru_cache(maxsize=1)
def _shuffle(count: int) -> tuple[Ints, Floats]:
    """Return a steady drawing order that mixes the classes, and steady jitter for each axis."""
    random = np.random.default_rng(0)
    order = random.choice(count, min(count, MOST_ROWS), replace=False)
    return order, random.uniform(-1, 1, (2, len(order)))


def _around(cuts: Floats) -> Floats:
    """Stand-ins for the rows that a tree-only project lacks."""
    margin = (np.ptp(cuts) or abs(cuts[0]) / 2 or 1.0) / 2 if len(cuts) else 0.0
    return np.concatenate([cuts - margin, cuts + margin])
