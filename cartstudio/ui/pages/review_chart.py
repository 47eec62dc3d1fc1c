"""A review's chart, on which a click chooses the tree's size or a drag moves the cut-off."""

import numpy as np
from PySide6.QtCore import Qt

from cartstudio.project.review import Review
from cartstudio.ui.state.document import Document, Drag
from cartstudio.ui.widgets.chart_view import ChartView
from cartstudio.wording.catalogue import _
from cartstudio.wording.charts import Chart


class ReviewChart(ChartView):
    def __init__(self, name: str, document: Document) -> None:
        super().__init__(name)
        self._document = document
        self._drag: Drag | None = None
        self.review: Review | None = None
        self.chart: Chart | None = None
        self.hint = ""  # This says what the mouse can do here.
        self.chose.connect(self._choose)
        self.dragged.connect(self._move_cut_off)

    def show_review(self, review: Review | None, chart: Chart | None) -> None:
        self.review = review
        self.chart = chart
        self.hint = ""
        if chart and chart.across.is_log:
            self.hint = _("Click a size to take it.")
        elif self._sets_cut_off:
            self.hint = _("Click or drag on the curve to move the cut-off.")
        shape = Qt.CursorShape.PointingHandCursor if self.hint else Qt.CursorShape.ArrowCursor
        self.setCursor(shape)
        self.show_chart(chart)

    @property
    def _sets_cut_off(self) -> bool:
        if self.chart is None or self.chart.flagged is None:
            return False
        return self.review is None or self.review.wanted == self._document.project.segments.wanted

    def _choose(self, at: int) -> None:
        project = self._document.project
        is_current = self.review is not None and self.review.project.growth is project.growth
        if is_current and self.chart and self.chart.across.is_log:
            self._document.resize(at)
        else:
            self._drag = Drag(project)
            self._move_cut_off(at)

    def _move_cut_off(self, at: int) -> None:
        project = self._document.project
        if not self._sets_cut_off:
            return
        assert self.chart is not None and self.chart.flagged is not None
        share = self.chart.flagged[at]
        if (gains := project.assessment.gains) is not None:
            # A segment holds a little more or less of the unseen rows than of the training rows.
            unseen = np.add(*gains.at_cuts(project.segments))
            nearest = np.abs(unseen / unseen[-1] - share).argmin()
            share = np.append(0, project.segments.rows_so_far)[nearest]
        self._document.flag_share(float(share), self._drag)
