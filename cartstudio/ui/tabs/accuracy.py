"""The "Accuracy" tab: the honest score, the confusion matrix and the charts."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QMenu

from cartstudio import words
from cartstudio.diagram.theme import blend
from cartstudio.project.state import Project, Recipe
from cartstudio.tree.evaluation.scores import (
    BEFORE_EDITS,
    Outcomes,
    confusion_table,
    training_share,
)
from cartstudio.tree.explain.setting_words import how_rows_count
from cartstudio.ui.base.jobs import Runner
from cartstudio.ui.base.style import theme
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.state.view_state import Aspect, Picked, ViewState
from cartstudio.ui.tabs.accuracy_charts import AccuracyChart
from cartstudio.ui.tabs.panel import Panel
from cartstudio.ui.widgets.controls import Choice, Line, button, label, literal, tip
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Scroller, divider, framed, row, stack
from cartstudio.ui.widgets.lists import Sheet

_TEST_FILE = "file"
_LATEST = "latest"
_TESTED = "tested"
_USUAL_HOLDOUT = 0.2
_MOST_COLUMNS_OFFERED = 200
_HOLDOUTS = (0.1, 0.2, 0.25, 0.3, 0.5)
_CHARTS = [
    ("Mistakes by tree size", "sizes"),
    ("ROC curve", "roc"),
    ("Gains", "gains"),
    ("Lift", "lift"),
]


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

    def __init__(self, state: ViewState) -> None:
        super().__init__(state)
        self._document = state.document
        self._runner = Runner(self)
        self.outcomes: Outcomes | None = None
        self.headline = label(role="title", wraps=True)
        self.details = label(role="muted", wraps=True)
        self.leak = label(role="warning", wraps=True)
        self.leave_out = button("", self._leave_out_leaks, "link")
        self.latest = QMenu(self)
        self.check = Choice("How the tree is checked")
        self.check.setToolTip(tip("Stratified cross-validation, a hold-out sample, or a test set"))
        self.check.activated.connect(self._choose_check)
        self.matrix = Sheet("What the rows really are, against what the tree answered")
        self.matrix.setSelectionBehavior(self.matrix.SelectionBehavior.SelectItems)
        self.matrix.setSelectionMode(self.matrix.SelectionMode.SingleSelection)
        self.matrix.cells.extra = self._shade
        self.matrix.clicked.connect(self._pick)
        self.matrix.activated.connect(self._pick)
        self.matrix_note = Line("Click a count to pick its rows.", "small")
        self.matrix_note.setToolTip(
            tip("The confusion matrix. “Found” is recall; “Calls right” is precision.")
        )
        self.kind = Choice("Chart", _CHARTS, least=14)
        self.wanted = Choice("Class for the chart")
        for choice in (self.kind, self.wanted):
            choice.activated.connect(self._draw_chart)
        self.chart = AccuracyChart()
        self.caption = Line(role="small")
        self.chart.chose_size.connect(self._document.resize)
        story = Scroller(stack(self.headline, self.leak, self.leave_out, self.details, STRETCH))
        score = framed(stack(story, self.check, margins=(0, 0, 0, 4)))
        score.setFixedWidth(264)
        charts = stack(row(self.kind, self.wanted, STRETCH), self.chart, self.caption, gap=2)
        matrix = stack(self.matrix, self.matrix_note, gap=2)
        parts = score, divider(), Grow(matrix), divider(), Grow(charts)
        layout = row(*parts, margins=(16, 6, 12, 4), gap=12)
        self.hold(layout)
        self._document.recipe_changed.connect(self._show_check)

    def without_rows(self) -> str:
        return f"{self._document.project.summary}\n{super().without_rows()}"

    def refresh(self, changed: Aspect) -> None:
        project = self._document.project
        score = project.score
        if score is None:
            self.explain("The tree has not been checked on unseen rows yet.")
            return
        headline, *rest = project.score_phrases
        if score.before_edits:
            rest.insert(0, f"before that, {headline}")
            headline = BEFORE_EDITS
        self.headline.setText(words.sentence(headline))
        training = (
            f"{words.percent(training_share(project.tree))} right on its own training rows, "
            "which flatters it"
        )
        advice = []
        if score.before_edits:
            advice.append("A test file scores an edited tree, as do rows held out before editing")
        if project.score_follows_priors:
            advice.append("All percentages and charts here follow your shares; counts do not")
        elif score.is_weighted:
            advice.append("All percentages and charts here go by weight; counts do not")
        told = [f"{words.sentence(part)}." for part in (*rest, training, *advice)]
        told += map(str, project.grown.test_rows.notices)
        told += how_rows_count(replace(project.roles, weights=None))
        self.details.setText(" ".join(told))
        self.leak.setText(f"{project.leak_warning}.")
        self.leave_out.setText(f"Leave {'it' if len(project.roles.leaks) == 1 else 'them'} out")
        for part in (self.leak, self.leave_out):
            part.setVisible(bool(project.roles.leaks))
        self._show_check(self._document.recipe)
        self.outcomes = None
        self._runner.start(lambda _: project.outcomes(), partial(self._show_outcomes, project))

    def _leave_out_leaks(self) -> None:
        leaks = self._document.project.roles.leaks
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

    def _show_outcomes(self, project: Project, outcomes: Outcomes | None) -> None:
        if outcomes is None or project is not self._document.project:  # changed while hidden
            return
        self.outcomes = outcomes
        self._confusion = outcomes.confusion()
        classes = project.tree.schema.target.classes
        headings, *lines = confusion_table(outcomes, classes)
        self.matrix.cells.show(
            len(lines), headings, lambda line, at: lines[line][at], range(1, len(headings))
        )
        self.matrix.fit_columns(is_sortable=False)
        rarest = classes[project.tree.value.rarest]
        self.wanted.offer_names(
            classes, self.wanted.chosen if self.wanted.chosen in classes else rarest
        )
        is_stale = project.score is not None and project.score.before_edits
        self.matrix_note.setText(
            f"Unseen rows{', before your edits' * is_stale}. Click a count to pick them."
        )
        self._draw_chart()

    def _draw_chart(self) -> None:
        project = self._document.project
        kind = self.kind.chosen
        self.wanted.setVisible(kind != "sizes")
        if self.outcomes is None:
            return
        hits, misses = (
            self.outcomes.tally.ranking(self.wanted.currentIndex())
            if kind != "sizes"
            else (None, None)
        )
        growth = project.grown
        if kind == "sizes" and not project.is_unchecked:
            is_scored_apart = growth.evaluation_set is not None
            caption = self.chart.show_sizes(growth.model, project.size_index, is_scored_apart)
            self.caption.setText(caption)
        elif hits is not None and misses is not None and hits[-1] and misses[-1]:
            show = {
                "roc": self.chart.show_roc,
                "gains": self.chart.show_gains,
                "lift": self.chart.show_lift,
            }[kind]
            self.caption.setText(show(hits, misses, self.wanted.chosen))
        else:
            self.chart.show_nothing()
            self.caption.setText("There are no unseen rows to draw this from.")

    def _shade(self, line: int, column: int, role: int) -> QColor | None:
        count = len(self._confusion)
        is_count = line < count and 0 < column <= count and self._confusion[line, column - 1]
        if role != Qt.ItemDataRole.BackgroundRole or not is_count:
            return None
        share = self._confusion[line, column - 1] / self._confusion[line].sum()
        colour = theme().accent if line == column - 1 else theme().warning
        return QColor(blend(theme().paper, colour, 0.08 + 0.2 * share))

    def _pick(self, index: QModelIndex) -> None:
        outcomes = self.outcomes
        project = self._document.project
        truth = index.row()
        answer = index.column() - 1
        classes = project.tree.schema.target.classes
        if (
            outcomes is not None
            and project.score
            and truth < len(classes)
            and 0 <= answer < len(classes)
        ):
            rows = outcomes.rows[(outcomes.truth == truth) & (outcomes.predictions == answer)]
            about = f"of {classes[truth]} that were called {classes[answer]} while unseen"
            self.state.pick(
                Picked(
                    np.unique(rows), about, project.score.basis == "test file", follows_tree=True
                )
            )
            self.matrix_note.setText(
                f"{words.count(len(rows), 'row')} picked: see the plot and the Rows tab."
            )
