"""Beside the segments: the cut-off, what acting on it brings, and the gains curve."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.explain.cut_off import Flagging
from cartstudio.tree.explain.profit import ProfitCurve
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.pages.review_chart import ReviewChart
from cartstudio.ui.pages.segments.cut_off_fields import CutOffFields
from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.controls import Line, Sentences, button, label, tip
from cartstudio.ui.widgets.layouts import Grow, row, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.charts import Chart, Scale
from cartstudio.wording.figures import review_chart
from cartstudio.wording.names import row_words
from cartstudio.wording.numbers import whole
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.profit import profit_chart, stop_sentence


class _Figure(QWidget):
    """A large figure over its caption. Its size is fixed, so that a drag moves nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.figure = Line(role="huge")
        self.caption = Sentences("small")
        self.caption.setFixedHeight(32)
        self.setLayout(stack(self.figure, self.caption, gap=0))

    def say(self, figure: str, caption: str, term: str) -> None:
        self.figure.setText(figure)
        self.figure.setToolTip(tip(term))
        self.caption.say([caption])


class Acting(QWidget):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self._runner = state.runner(self)
        self._drawn: object = None
        self.fields = CutOffFields(state.document)
        self.reached = _Figure()
        self.found = _Figure()
        self.right = _Figure()
        self.remarks = Sentences("small")
        self.remarks.setFixedHeight(62)
        self.curve = ReviewChart(_("Gains curve, on unseen rows"), state.document)
        self.curve.setMinimumHeight(130)
        self.curve.told.connect(self._tell)
        self._readout = Line(role="small")
        self._readout.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self._money = button("", self.fields.ask_prices, "link")
        self.profit = label(role="small", wraps=True)
        figures = row(Grow(self.reached, 6), Grow(self.found, 5), Grow(self.right, 5))
        parts = self.fields, 8, figures, self.remarks, Grow(self.curve), self._readout
        self.setLayout(stack(*parts, 6, self._money, self.profit, gap=1))
        Follower(state, self, self._refresh, Aspect.PROJECT | Aspect.LOOK)

    def _refresh(self, changed: Aspect) -> None:
        project = self._state.project
        if (top := project.assessment.top_segments) is None:
            return
        self.fields.show_project(project)
        about = _("The rows that are flagged in this table")
        # The noun takes the form that follows this number.
        noun = row_words(project).counted(top.rows).replace(whole(top.rows), "").strip()
        self.reached.say(whole(top.rows), noun, about)
        has_prices = top.cut_off.cost is not None
        self._money.setText(_("Change the amounts…") if has_prices else _("Count money instead…"))
        acting = words_for(project.tree).acting(project, top)
        for place, figure in zip((self.found, self.right), acting.figures(), strict=True):
            place.say(*figure)
        self.remarks.say(acting.remarks(), acting.remarks_hint())
        chart = acting.chart()
        if chart is None and project.assessment.value_column:
            self._show_profit(project, top)
            return
        self.curve.setAccessibleName(_("Gains curve, on unseen rows"))
        self.profit.setText(acting.profit() or acting.prices_hint())
        if chart is None:
            self._show_curve(project)
            return
        self._runner.cancel()
        self._drawn = None
        self.curve.show_review(None, replace(chart, caption=""))

    def _show_profit(self, project: Project, top: Flagging) -> None:
        """The profit curve ranks single rows, so it stays as it is when the line moves."""
        drawn = project.tree, project.source, top.cut_off.placed("profit", 0)
        if drawn == self._drawn:
            return

        def show(curve: ProfitCurve | None) -> None:
            self._drawn = drawn
            self.profit.setText(stop_sentence(curve))
            self.curve.show_review(None, profit_chart(curve) if curve else None)

        self._drawn = None
        self.curve.setAccessibleName(_("Profit curve, on unseen rows"))
        self.curve.show_review(None, None)
        self.profit.clear()
        self._runner.start(lambda _job: project.assessment.profit_curve, show)

    def _show_curve(self, project: Project) -> None:
        """A new cut-off only moves the ring, so that it keeps up with a drag."""
        has_curve = project.assessment.gains is not None and project.assessment.score is not None
        drawn = project.tree, project.source
        earlier = self.curve.review

        def work(job: Job) -> tuple[Review, Chart | None]:
            review = Review.of(project, earlier=earlier)
            return review, review_chart(review, "gains")

        def show(done: tuple[Review | None, Chart | None]) -> None:
            review, chart = done
            self._drawn = drawn
            top = project.assessment.top_segments
            if chart and top and top.catch:
                mark = top.catch.flagged, top.catch.recall
                chart = replace(chart, caption="", up=Scale(_("Share found")), mark=mark)
            self.curve.show_review(review, chart)

        if not has_curve:
            self._runner.cancel()
            show((None, None))
        elif drawn == self._drawn:
            show((earlier, self.curve.chart))
        else:
            self._drawn = None
            self.curve.show_review(None, None)
            self._readout.clear()
            self._runner.start(work, show)

    def _tell(self, readout: str) -> None:
        self._readout.setText(readout or self.curve.hint)
