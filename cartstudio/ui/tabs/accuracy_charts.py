"""The Accuracy tab's chart: mistakes by tree size, ROC, gains or lift."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from cartstudio import words
from cartstudio.diagram.plot.axis import number_ticks
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.evaluation.model import Model
from cartstudio.ui.base.style import theme
from cartstudio.ui.widgets.chart import Chart

_SHARES = [(share, words.percent(share)) for share in (0, 0.25, 0.5, 0.75, 1)]


class AccuracyChart(Chart):
    chose_size = Signal(int)

    def __init__(self) -> None:
        super().__init__("Accuracy chart")
        self.getPlotItem().layout.setContentsMargins(0, 6, 14, 0)
        self.getPlotItem().getAxis("left").setWidth(42)
        self._places = np.zeros(0)  # of the sizes, while they are what is shown

    def show_sizes(self, model: Model, size_index: int, is_scored_apart: bool) -> str:
        """Each of these returns the chart's caption."""
        assert model.validation is not None
        self._begin("")
        self._places = places = np.log(model.sequence.leaves)
        weight = model.validation.root.totals[0].sum()
        unseen = model.validation.errors / weight
        seen = model.training_errors / weight
        self._line(places, seen, theme().muted, is_dashed=True)
        self._line(places, unseen, theme().accent)
        if len(places) < 40:
            self._dots(places, unseen, 6, theme().accent)
        if (best := model.recommended) is not None:
            x = [places[best]]
            self.addItem(
                pg.ScatterPlotItem(x, [0], symbol="t1", size=9, brush=theme().muted, pen=None)
            )
        self._dots(places[[size_index]], unseen[[size_index]], 12, theme().paper)
        most = int(model.sequence.leaves[-1])
        top = max(unseen.max(), seen.max(), 0.01) * 1.08
        factors = (1, 2, 5) if most < 300 else (1,)
        counts = [f * 10**p for p in range(8) for f in factors if f * 10**p <= most]
        self.set_ticks(
            "bottom",
            [(float(np.log(count)), f"{count:,}" if count > 1 else "1 leaf") for count in counts],
        )
        self.set_ticks("left", [(at, words.percent(at)) for at, _ in number_ticks(0, top, top / 5)])
        self.box.setRange(xRange=(0, max(places[-1], 0.7)), yRange=(0, top), padding=0.05)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        if is_scored_apart:
            return "Solid: the check that chose the size, not the headline's."
        return "Solid: unseen rows. Dashed: training rows. Click a size."

    def show_roc(self, hits: Floats, misses: Floats, name: str) -> str:
        self._begin("↑ Found,  → Other rows taken by mistake")
        x, y = misses / misses[-1], hits / hits[-1]
        self._against_chance(x, y)
        return f"Area under the curve {np.trapezoid(y, x):.2f}; guessing gets 0.50."

    def show_gains(self, hits: Floats, misses: Floats, name: str) -> str:
        self._begin("↑ Found,  → Rows taken, likeliest first")
        x, y = (hits + misses) / (hits[-1] + misses[-1]), hits / hits[-1]
        self._against_chance(x, y)
        return (
            f"The likeliest 20% of rows hold {words.percent(float(np.interp(0.2, x, y)))} "
            f"of {name}."
        )

    def show_lift(self, hits: Floats, misses: Floats, name: str) -> str:
        self._begin("↑ Lift,  → Rows taken, likeliest first")
        x = np.linspace(0.01, 1, 100)
        lift = np.interp(x, (hits + misses) / (hits[-1] + misses[-1]), hits / hits[-1]) / x
        self._line(np.array([0.0, 1.0]), np.ones(2), theme().muted, is_dashed=True)
        self._line(x, lift, theme().accent)
        self.set_ticks("bottom", _SHARES)
        self.set_ticks(
            "left", [(at, f"{text}×") for at, text in number_ticks(0, lift.max(), lift.max() / 4)]
        )
        self.box.setRange(xRange=(0, 1), yRange=(0, lift.max()), padding=0.06)
        return f"In the likeliest 20% of rows, {name} is {lift[19]:.1f} times as common."

    def show_nothing(self) -> None:
        self._begin("")
        for side in ("left", "bottom"):
            self.set_ticks(side, [])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if len(self._places):
            x = self.box.mapSceneToView(self.mapToScene(event.position().toPoint())).x()
            self.chose_size.emit(int(np.abs(self._places - x).argmin()))

    def _begin(self, names: str) -> None:
        self.getPlotItem().clear()
        self.dress(names)
        self.viewport().unsetCursor()
        self._places = np.zeros(0)

    def _against_chance(self, x: Floats, y: Floats) -> None:
        self._line(np.array([0.0, 1.0]), np.array([0.0, 1.0]), theme().muted, is_dashed=True)
        self._line(x, y, theme().accent)
        self.set_ticks("bottom", _SHARES)
        self.set_ticks("left", _SHARES[::2])
        self.box.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.06)

    def _line(self, x: Floats, y: Floats, colour: str, is_dashed: bool = False) -> None:
        kept = (
            np.unique(np.linspace(0, len(x) - 1, 300).round().astype(int))
            if len(x) > 600
            else slice(None)
        )
        pen = pg.mkPen(colour, width=1.2 if is_dashed else 2, dash=[4, 3] if is_dashed else None)
        self.addItem(pg.PlotCurveItem(x[kept], y[kept], pen=pen, antialias=True))

    def _dots(self, x: Floats, y: Floats, size: int, fill: str) -> None:
        pen = pg.mkPen(theme().accent, width=size / 5)
        self.addItem(pg.ScatterPlotItem(x, y, size=size, brush=fill, pen=pen))
