"""Beside the segments: the gains curve, and a cut-off with what it flags, finds and misses."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from cartstudio.errors import CartStudioError
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.explain.cut_off import CutOff, Flagging
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.dialogs.segments import ProfitDialog
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.tabs.review_chart import ReviewChart
from cartstudio.ui.widgets.controls import Line, Sentences, TypedChoice, button, label
from cartstudio.ui.widgets.layouts import Grow, row, stack
from cartstudio.wording.charts import Chart
from cartstudio.wording.cut_off import cut_off_label, flagging_headline, flagging_sentences
from cartstudio.wording.figures import review_chart
from cartstudio.wording.segments import segment_subject

_NONE = "no cut-off"
_PROFIT = "most profitable…"
_OFFERED = (_NONE, "10% of rows", "20% of rows", "500 rows", "find at least 90%", _PROFIT)
_HINT = "Whom to act on? Drag the cut-off, or type 15%, 500 rows or “find 90%”."
_TERMS = (
    "The share found is the sensitivity; that of the flagged rows is the positive predictive "
    "value; that left alone is the specificity. Brackets hold 95% Wilson intervals."
)


class CutOffBox(QWidget):
    def __init__(self, state: ViewState, call_list: Callable[[], None]) -> None:
        super().__init__()
        self._document = state.document
        self._runner = state.runner(self)
        self.setFixedWidth(292)
        self.field = TypedChoice("Cut-off", _OFFERED, _NONE)
        self.field.entered.connect(self._enter)
        self.complaint = label(role="warning", wraps=True)
        self.headline = Line(role="strong")
        self.curve = ReviewChart("Gains curve, on unseen rows", state.document)
        self.curve.setMinimumHeight(60)
        self.curve.told.connect(self._tell)
        self.figures = Sentences("small")
        self.figures.setMinimumHeight(32)
        hint = "Classify a file, likeliest rows first, and keep the top"
        top = row(
            label("Flag", "muted"),
            Grow(self.field),
            button("Call list…", call_list, "compact", hint),
            gap=6,
        )
        # Only the tab's height sizes the curve, or new words would move it during a drag.
        parts = top, self.headline, Grow(self.curve, 5), Grow(self.figures, 2), self.complaint
        self.setLayout(stack(*parts, margins=(0, 2, 0, 0), gap=2))

    def show_project(self, project: Project) -> None:
        flagging = project.assessment.flagging
        earlier = self.curve.review
        self.complaint.hide()
        self.figures.show()
        self.field.show_text(cut_off_label(flagging.cut_off) if flagging else "")
        has_curve = project.assessment.gains is not None and project.assessment.score is not None
        self.curve.setVisible(has_curve)
        if not has_curve:
            self._show(None, None, flagging)
            return

        def work(_: Job) -> tuple[Review, Chart | None, Flagging | None]:
            review = Review.of(project, earlier=earlier)
            return review, review_chart(review, "gains"), flagging

        self._runner.start(work, lambda done: self._show(*done))

    def _show(self, review: Review | None, chart: Chart | None, flagging: Flagging | None) -> None:
        self.curve.show_review(review, chart)
        if flagging:
            self.figures.say(flagging_sentences(flagging, review), _TERMS)
        else:
            self.figures.say([_HINT])

    def _tell(self, readout: str) -> None:
        flagging = self._document.project.assessment.flagging
        self.headline.setText(flagging_headline(flagging) if flagging else readout)

    def _enter(self, text: str) -> None:
        document = self._document
        old = document.project.cut_off
        prices = (old.value, old.cost) if old else (None, None)
        try:
            if text in ("", _NONE):
                document.set_cut_off(None)
            elif "profit" in text.lower():
                dialog = ProfitDialog(self, segment_subject(document.project.segments), *prices)
                if dialog.ask():
                    document.set_cut_off(dialog.cut_off)
            elif old is None or text != cut_off_label(old):  # which is rounded
                document.set_cut_off(CutOff.parse(text, *prices))
        except CartStudioError as error:
            self.complaint.setText(str(error))
            self.complaint.show()
            self.figures.hide()
        else:
            self.show_project(document.project)
