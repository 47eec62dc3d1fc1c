"""A pyqtgraph widget in the window's style."""

import pyqtgraph as pg
from PySide6.QtGui import QColor

from cartstudio.diagram.plot.axis import TICK
from cartstudio.diagram.text import font
from cartstudio.ui.base.style import theme


class BarePlot(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self, name: str) -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.setAntialiasing(True)
        self.setMinimumSize(160, 90)
        self.box = self.getPlotItem().getViewBox()
        self.getPlotItem().hideButtons()
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        for side in ("left", "bottom"):
            axis = self.getPlotItem().getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(
                tickFont=font(TICK), tickLength=0, tickTextOffset=6, hideOverlappingLabels=False
            )

    def take_theme(self) -> None:
        self.setBackground(QColor(theme().paper))
        for side in ("bottom", "left"):
            axis = self.getPlotItem().getAxis(side)
            axis.setPen(theme().line)
            axis.setTextPen(theme().muted)

    def set_ticks(self, side: str, ticks: list[tuple[float, str]]) -> None:
        self.getPlotItem().getAxis(side).setTicks([ticks])
