"""One column within one node: its rows by class or value, and the gain at every threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from cartstudio.diagram.looks.base import Look
from cartstudio.diagram.plot.axis import Axis
from cartstudio.diagram.theme import blend
from cartstudio.tree.core.kernels.records import Floats, Ints, Totals
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.explain.cells import value_of_groups
from cartstudio.tree.explain.gain_curve import gain_curve
from cartstudio.tree.growing.kernels.round_cuts import MOST_LOST
from cartstudio.tree.growing.splits import Split
from cartstudio.ui.widgets.chart import BarePlot
from cartstudio.wording.catalogue import _, pgettext
from cartstudio.wording.numbers import whole

_BINS = 32
_MOST_BARS = 60


@dataclass(frozen=True, eq=False)
class Histogram:
    axis: Axis  # For an unordered column, it has just the commonest values in the node.
    codes: Ints  # These are the codes of those values.
    edges: Floats
    counts: Totals  # These are by (bar, class), and are weighted if the rows have weights.
    value: NodeValue | None  # It has a node for each bar, if there are no classes to stack.
    curve: tuple[Floats, Floats] | None
    present: dict[int, int]  # This counts the rows by category code.

    @classmethod
    def of(cls, model: Model, tree: Tree, rows: Ints, at: int) -> "Histogram":
        schema = tree.schema
        column = schema.columns[at]
        values = model.data.values[at][rows]
        shown = rows[np.isfinite(values)]
        values = values[np.isfinite(values)]
        codes = np.zeros(0, np.int64)
        present = {}
        if column.has_categories:
            totals = np.bincount(values.astype(np.int64), minlength=len(column.categories))
            present = {code: int(totals[code]) for code in np.flatnonzero(totals).tolist()}
            codes = np.arange(len(totals))
        if column.kind == "category":
            codes = np.sort(np.argsort(-totals, kind="stable")[: min(len(present), _MOST_BARS)])
            is_shown = np.isin(values, codes)
            shown = shown[is_shown]
            values = np.searchsorted(codes, values[is_shown]).astype(float)
            column = replace(column, categories=tuple(column.categories[code] for code in codes))
        axis = Axis.of(column, values)
        is_whole = (
            len(values) > 0
            and bool((values == np.floor(values)).all())
            and np.abs(values).max() < 1e15
        )
        if axis.bulk:  # The far rows join the end bars.
            ends = np.rint(axis.bulk) if is_whole else axis.bulk
            axis = Axis(column, *axis.bulk)
            values = values.clip(ends[0], ends[1])
        if is_whole:  # Each bar needs equally many whole values, or the histogram would be a comb.
            step = 1 if column.has_categories else np.ptp(values) // _BINS + 1
            edges = values.min() - 0.5 + step * np.arange(np.ptp(values) // step + 2)
        else:
            edges = np.linspace(axis.low, axis.high, _BINS + 1)
        bars = np.clip(np.searchsorted(edges, values) - 1, 0, len(edges) - 2)
        data = model.data
        counts = data.totals_by(shown, bars, len(edges) - 1)[:, : schema.target.class_count]
        value = None
        if counts.shape[1] == 1:
            value = value_of_groups(tree, data, shown, bars, len(counts))
        curve = None if column.kind == "category" else gain_curve(model, schema, rows, at)
        return cls(axis, codes, edges, counts, value, curve, present)

    def peaks_away_from(self, cut: float) -> bool:
        """Return whether some threshold gains more than this cut, by more than rounding it could
        lose.
        """
        if self.curve is None or len(self.curve[0]) == 0:
            return False
        thresholds, gains = self.curve
        at = int(np.searchsorted(thresholds, cut))
        return bool(gains[max(at - 1, 0) : at + 1].max() < (1 - 2 * MOST_LOST) * gains.max())


class SplitChart(BarePlot):
    drag_started = Signal()
    dragged_to = Signal(float, float)  # These are the thresholds at the press and at the pointer.

    def __init__(self) -> None:
        super().__init__(_("The box's rows along one column"))
        self._pressed_at = 0.0
        self.getPlotItem().hideAxis("left")
        self.getPlotItem().layout.setContentsMargins(14, 3, 14, 0)
        self.getPlotItem().getAxis("bottom").setHeight(24)
        self._histogram: Histogram | None = None
        self._marks: list[object] = []
        self.box.sigResized.connect(self._set_ticks)

    def empty(self) -> None:
        self._histogram = None
        self._marks = []
        self.getPlotItem().clear()
        self.take_theme()
        self.set_ticks("bottom", [])

    def show_histogram(self, histogram: Histogram, look: Look) -> None:
        self.empty()
        self._histogram = histogram
        self._look = look
        tops = histogram.counts.cumsum(axis=1) / (histogram.counts.sum(axis=1).max() or 1)
        inset = np.diff(histogram.edges) * (0.14 if histogram.axis.column.has_categories else 0.05)
        lefts, rights = histogram.edges[:-1] + inset, histogram.edges[1:] - inset
        for k in np.flatnonzero(histogram.counts.any(axis=0))[::-1]:
            numbers = np.full(len(tops), k)
            if histogram.value is not None:
                numbers = look.answer_colours(histogram.value, np.arange(len(tops)))
            fills = [blend(look.theme.paper, look.colours[at], 0.75) for at in numbers]
            bars = pg.BarGraphItem(
                x0=lefts, x1=rights, y0=0, y1=tops[:, k], brushes=fills, pen=pg.mkPen(None)
            )
            self.addItem(bars)
        if histogram.curve is not None and len(histogram.curve[0]):
            thresholds, gains = histogram.curve
            stride = len(gains) // 400 + 1
            heights = gains[::stride] / max(gains.max(), 1e-12)
            pen = pg.mkPen(look.theme.ink, width=1.4)
            self.addItem(pg.PlotCurveItem(thresholds[::stride], heights, pen=pen, antialias=True))
        span = (
            min(histogram.axis.low, histogram.edges[0]),
            max(histogram.axis.high, histogram.edges[-1]),
        )
        self.box.setRange(
            xRange=span, yRange=(0, 1.45 if histogram.curve is None else 1.05), padding=0
        )
        self.viewport().setCursor(
            Qt.CursorShape.ArrowCursor if histogram.curve is None else Qt.CursorShape.SplitHCursor
        )
        self._set_ticks()

    def show_split(self, split: Split, cuts: Sequence[float]) -> None:
        """Draw a line at each cut or, over each category's bar, the number of its branch."""
        for mark in self._marks:
            self.removeItem(mark)
        self._marks = []
        histogram = self._histogram
        if histogram is None:
            return
        accent = self._look.theme.accent
        if histogram.curve is None and len(histogram.codes) <= 16:
            for place, code in enumerate(histogram.codes.tolist()):
                branch = split.branches.get(code, 0)
                names = pgettext("a branch", "first"), pgettext("a branch", "second")
                name = names[branch] if split.branch_count == 2 else whole(branch + 1)
                text = pg.TextItem(name, accent, anchor=(0.5, 0.1))
                text.setPos(place, 1.45)
                self._marks.append(text)
        for cut in filter(np.isfinite, () if split.branches else cuts):
            place = histogram.axis.edges(np.array([[cut] * 2]))[0, 0]
            self._marks.append(pg.InfiniteLine(place, pen=pg.mkPen(accent, width=2.5)))
        for mark in self._marks:
            self.addItem(mark)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._has_curve:
            self._pressed_at = self._threshold_at(event)
            self.drag_started.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and self._has_curve:
            self.dragged_to.emit(self._pressed_at, self._threshold_at(event))

    @property
    def _has_curve(self) -> bool:
        return self._histogram is not None and self._histogram.curve is not None

    def _threshold_at(self, event: QMouseEvent) -> float:
        assert self._histogram is not None
        place = self.box.mapSceneToView(self.mapToScene(event.position().toPoint())).x()
        pixel = np.ptp(self.box.viewRange()[0]) / self.box.width()
        return self._histogram.axis.threshold_at(place, float(pixel))

    def _set_ticks(self) -> None:
        if self._histogram is not None:
            span = self.box.viewRange()[0]
            self.set_ticks(
                "bottom", self._histogram.axis.ticks(span, self.box.width(), is_across=True)
            )
