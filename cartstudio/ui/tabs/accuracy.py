"""The "Accuracy" tab: the honest score and how it is checked, beside its tables and charts."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu

from cartstudio import words
from cartstudio.project.growth import Recipe
from cartstudio.project.review import Review
from cartstudio.tree.evaluation.number_scores import training_explained
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.commands.output import Output
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.tabs.accuracy_charts import ChartPane
from cartstudio.ui.tabs.accuracy_tables import TablePane
from cartstudio.ui.tabs.panel import Panel
from cartstudio.ui.widgets.controls import Choice, button, label, literal, tip
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Scroller, divider, framed, row, stack
from cartstudio.wording.charts import Chart
from cartstudio.wording.figures import review_chart
from cartstudio.wording.scores import leak_warning, readability_note, score_phrases, summary_line
from cartstudio.wording.settings import how_rows_count

_TEST_FILE = "file"
_LATEST = "latest"
_TESTED = "tested"
_USUAL_HOLDOUT = 0.2
_MOST_COLUMNS_OFFERED = 200
_HOLDOUTS = (0.1, 0.2, 0.25, 0.3, 0.5)
_SIDE_BY_SIDE = 930  # the least width with the chart beside the tables


def _holding_out(share: float, latest: str | None = None) -> tuple[str, object]:
    if latest:
        return f"Hold out the latest {words.percent(share)} by {latest}", (share, latest)
    return f"Hold out {words.percent(share)} of the rows", (share, None)


def _time_columns(recipe: Recipe) -> list[str]:
    """Dates first, then numbers."""
    readings = recipe.table.readings
    names = [
        name for kind in ("date", "number") for name in readings if readings[name].kind == kind
    ]
    return [name for name in names if name != recipe.target][:_MOST_COLUMNS_OFFERED]


class AccuracyPanel(Panel):
    follows = Aspect.PROJECT | Aspect.LOOK
    needs_rows = True

    def __init__(self, state: ViewState, output: Output) -> None:
        super().__init__(state)
        self._document = state.document
        self._runner = state.runner(self)
        self.review: Review | None = None
        self.headline = label(role="title", wraps=True)
        self.details = label(role="muted", wraps=True)
        self.leak = label(role="warning", wraps=True)
        self.leave_out = button("", self._leave_out_leaks, "link")
        self.latest = QMenu(self)
        self.check = Choice("How the tree is checked")
        self.check.setToolTip(tip("Stratified cross-validation, a hold-out sample, or a test set"))
        self.check.activated.connect(self._choose_check)
        self.tables = TablePane(state)
        self.charts = ChartPane(state.document, output)
        policy = self.charts.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # so that an edit moves nothing
        self.charts.setSizePolicy(policy)
        self.tables.wanted.activated.connect(self._work_out)
        self.charts.kind.activated.connect(self._work_out)
        story = Scroller(stack(self.headline, self.leak, self.leave_out, self.details, STRETCH))
        score = framed(stack(story, self.check, margins=(0, 0, 0, 4)))
        score.setFixedWidth(240)
        self._figures = row(score, divider(), self.tables, gap=12)
        self._divider = divider()
        parts = self._figures, self._divider, Grow(self.charts)
        self._parts = row(*parts, margins=(16, 6, 12, 4), gap=12)
        self.hold(self._parts)
        self._document.recipe_changed.connect(self._show_check)

    def minimumSizeHint(self) -> QSize:
        margins = self._parts.contentsMargins()
        width = self._figures.minimumSize().grownBy(margins).width()
        return QSize(width, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow window the chart goes under the tables, so that neither is crushed."""
        is_wide = self.width() >= _SIDE_BY_SIDE
        ways = QBoxLayout.Direction
        self._parts.setDirection(ways.LeftToRight if is_wide else ways.TopToBottom)
        self._divider.setVisible(is_wide)
        super().resizeEvent(event)

    def without_rows(self) -> str:
        return f"{summary_line(self._document.project)}\n{super().without_rows()}"

    def refresh(self, changed: Aspect) -> None:
        project = self._document.project
        score = project.assessment.score
        if score is None and not project.is_edited:
            self.explain("The tree has not been checked on unseen rows yet.")
            return
        headline, *rest = score_phrases(project)
        self.headline.setText(words.sentence(headline))
        tree = project.tree
        if tree.schema.target.is_number:
            training = f"it explains {words.percent(training_explained(tree))}"
        else:
            training = f"{words.percent(project.assessment.training_accuracy)} right"
            training += " at your cut-off," * (project.assessment.flagging is not None)
        training += " on its own training rows, which flatters it"
        advice = []
        if score is None:
            advice.append("A test file scores an edited tree, as do rows held out before editing")
        if project.assessment.score_follows_priors:
            advice.append("All percentages and charts here follow your shares; counts do not")
        elif score and score.is_weighted:
            advice.append("All percentages and charts here go by weight; counts do not")
        told = [f"{words.sentence(part)}." for part in (*rest, training, *advice)]
        told = [*filter(None, [readability_note(project)]), *told]
        told += map(str, project.grown.test_rows.notices)
        told += how_rows_count(
            project.source.roles.among([project.source.roles.counts, project.source.roles.groups])
        )
        self.details.setText(" ".join(told))
        self.leak.setText(f"{leak_warning(project)}.")
        self.leave_out.setText(
            f"Leave {'it' if len(project.source.roles.leaks) == 1 else 'them'} out"
        )
        for part in (self.leak, self.leave_out):
            part.setVisible(bool(project.source.roles.leaks))
        self._show_check(self._document.recipe)
        self.tables.follow(project)
        self.charts.follow(project)
        self.charts.setVisible(score is not None)
        self._work_out()

    def _work_out(self) -> None:
        project = self._document.project
        if project.assessment.score is None:
            self._runner.cancel()
            self.review = None
            self.tables.show_review(None)
            self.charts.show_chart(None, None)
            return
        earlier = self.review
        wanted = self.tables.wanted.chosen
        kind = self.charts.kind.chosen

        def work(_: Job) -> tuple[Review, Chart | None]:
            review = Review.of(project, wanted, earlier)
            return review.prepared(), review_chart(review, kind)

        self._runner.start(work, lambda done: self._show(*done))

    def _show(self, review: Review, chart: Chart | None) -> None:
        self.review = review
        self.tables.show_review(review)
        self.charts.show_chart(review, chart)

    def _leave_out_leaks(self) -> None:
        leaks = self._document.project.source.roles.leaks
        self._document.tick("Leave out what gives the answer away", dict.fromkeys(leaks, False))

    def _show_check(self, recipe: Recipe) -> None:
        share = recipe.settings.holdout
        latest = recipe.settings.latest
        shares = sorted({*_HOLDOUTS, share} - {0})
        items: list[tuple[str, object]] = [("Check on all rows, a part at a time", (0, None))]
        items += map(_holding_out, shares)
        items += [_holding_out(each, latest) for each in shares if latest]
        items += [("Hold out the latest rows by…", _LATEST)] * bool(_time_columns(recipe))
        items.append(("Test on another file…", _TEST_FILE))
        if recipe.test:
            items.append((f"Test on {recipe.test.name}", _TESTED))
        self.check.offer(items)
        self.check.choose(_TESTED if recipe.test else (share, latest))

    def _choose_check(self) -> None:
        recipe = self._document.recipe
        chosen = self.check.chosen
        if chosen == _TEST_FILE:
            if path := prompts.file_to_open(self, "Test on another file"):
                self._document.test_on(path)
        elif chosen == _LATEST:
            self.latest.clear()
            share = recipe.settings.holdout or _USUAL_HOLDOUT
            for name in _time_columns(recipe):
                self.latest.addAction(literal(name), partial(self._hold_out, share, name))
            self.latest.popup(self.check.mapToGlobal(self.check.rect().bottomLeft()))
        elif chosen != _TESTED:
            self._hold_out(*chosen)
        self._show_check(self._document.recipe)

    def _hold_out(self, share: float, latest: str | None) -> None:
        recipe = self._document.recipe
        settings = replace(recipe.settings, holdout=float(share), latest=latest)
        if settings != recipe.settings:
            changed = replace(recipe, settings=settings, test=None)
            self._document.regrow("Change how the tree is checked", changed)
        elif recipe.test is not None:
            self._document.test_on(None)
