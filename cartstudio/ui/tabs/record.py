"""The "Try a record" tab: the form, the path, the answer and what would change it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, Qt

from cartstudio import words
from cartstudio.diagram.shapes import Box, Label, Shape
from cartstudio.diagram.text import elide, width_of, wrap
from cartstudio.tree.explain.trace import Trace
from cartstudio.ui.base.style import theme
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.tabs.panel import MARGINS, Panel
from cartstudio.ui.tabs.record_form import RecordForm
from cartstudio.ui.widgets.controls import button, label
from cartstudio.ui.widgets.layouts import STRETCH, Grow, divider, framed, row, stack
from cartstudio.ui.widgets.lists import ShapeList, bar_row
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.outcomes.number import NumberWords
from cartstudio.wording.traces import counterfactual_text, trace_answer, trace_step


class RecordPanel(Panel):
    def __init__(self, state: ViewState) -> None:
        super().__init__(state)
        self.form = RecordForm(state)
        self.path = ShapeList("Path", 32, self._draw_step)
        self.probabilities = ShapeList("Chances", 26, self._draw_chance)
        self.changes = ShapeList("What would change this answer", 48, self._draw_change)
        self.figures = ShapeList("Value", 26, self._draw_figure)
        for each in (self.path, self.probabilities, self.figures, self.changes):
            each.setSelectionMode(each.SelectionMode.NoSelection)
        self.changes.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.changes.clicked.connect(self._apply)
        self.changes.activated.connect(self._apply)
        self.chances_title = label("Chances", "strong")
        self.no_change = label(role="muted", wraps=True)
        self._order: list[int] = []
        path = stack(label("Path", "strong"), self.path, gap=4)
        chances = stack(self.chances_title, self.probabilities, self.figures, gap=4)
        changes = stack(
            label("What would change it", "strong"), self.no_change, self.changes, gap=4
        )
        results = row(
            Grow(path, 7), divider(), Grow(chances, 5), divider(), Grow(changes, 5), gap=14
        )
        self.results = framed(results)
        invitation = label(
            "Click in the plot, or change a value here, to follow a record to its leaf.",
            "muted",
            wraps=True,
        )
        invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.typical = button("Follow this record", partial(state.place, {}))
        self.invitation = framed(
            stack(STRETCH, invitation, row(STRETCH, self.typical, STRETCH), STRETCH, gap=10)
        )
        parts = Grow(self.form, 8), divider(), Grow(self.results, 17), Grow(self.invitation, 17)
        layout = row(*parts, margins=MARGINS, gap=12)
        self.hold(layout)

    def refresh(self, changed: Aspect) -> None:
        self.form.refresh(changed)
        trace = self.state.trace
        changes = self.state.changes
        self.results.setVisible(trace is not None)
        self.invitation.setVisible(trace is None)
        if trace is None:
            return
        self._trace = trace
        self._changes = changes or []
        self._change_texts = [counterfactual_text(trace.tree, each) for each in self._changes]
        is_number = trace.tree.schema.target.is_number
        self.probabilities.setVisible(not is_number)
        self.figures.setVisible(is_number)
        if is_number:
            self._show_value(trace)
        else:
            self._show_chances(trace)
        self.path.show_rows(len(trace.path), partial(trace_step, trace))
        texts = self._change_texts
        self.changes.show_rows(len(texts), lambda at: f"{texts[at]}. Click to apply it.")
        self.no_change.setText(
            "Working it out…"
            if changes is None
            else "No change to the unlocked columns gives another answer."
        )
        self.no_change.setVisible(not changes)

    def _show_value(self, trace: Trace) -> None:
        value = trace.tree.mean_value
        self.chances_title.setText(words.shorten(trace.tree.schema.target.name, 30))
        self._figures = figures = [
            ("Predicted", trace_answer(trace)),
            ("Typically", NumberWords(trace.tree).typical_range(trace.leaf)),
            ("Similar rows", f"{value.rows[trace.leaf]:,}"),
            ("Average of all", words_for(trace.tree).answer(0)),
        ]
        self.figures.show_rows(len(figures), lambda at: ": ".join(figures[at]))
        for at, change in enumerate(self._changes):
            is_higher = value.prediction[change.node] > value.prediction[trace.leaf]
            self._change_texts[at] = (
                f"{'Rises' if is_higher else 'Falls'} to {self._change_texts[at]}"
            )

    def _show_chances(self, trace: Trace) -> None:
        self._chances = trace.tree.class_value.probabilities(trace.leaf)
        classes = self.state.look.names
        loss = trace.tree.schema.loss
        few = len(classes) <= 5
        self._order = (
            list(range(len(classes))) if few else np.argsort(-self._chances, kind="stable").tolist()
        )
        is_weighed = not loss.balanced and (loss.weights != 1).any()
        self.chances_title.setText("Chances, by your class shares" if is_weighed else "Chances")
        texts = [f"{classes[k]}: {words.percent(self._chances[k])}" for k in self._order]
        self.probabilities.show_rows(len(texts), lambda at: texts[at])

    def _apply(self, index: QModelIndex) -> None:
        if index.row() < len(self._changes):
            self.state.place(self._changes[index.row()].entries)

    def _draw_step(self, at: int, width: float) -> list[Shape]:
        text = trace_step(self._trace, at)
        size = 13
        if width_of(text, size) > width - 32:
            size = 12
        return [
            Box(0, 6, 20, 20, theme().accent, radius=10),
            Label(10, 16, str(at + 1), 12 if at < 99 else 8, theme().on_accent, bold=True),
            *_lines(wrap(text, width - 32, size), 29, 16, size),
        ]

    def _draw_chance(self, at: int, width: float) -> list[Shape]:
        look = self.state.look
        number = self._order[at]
        names = min(max(width_of(name[:40], 13) for name in look.names) + 2, width * 0.4)
        chance = float(self._chances[number])
        return bar_row(
            look.names[number], chance, words.percent(chance), look.colours[number], width, names
        )

    def _draw_figure(self, at: int, width: float) -> list[Shape]:
        name, figure = self._figures[at]
        name = elide(name, max(width - width_of(figure, 13, True) - 12, 20), 13)
        return [
            Label(2, 13, name, 13, theme().muted, anchor="start"),
            Label(width - 4, 13, figure, 13, theme().ink, bold=at == 0, anchor="end"),
        ]

    def _draw_change(self, at: int, width: float) -> list[Shape]:
        lines = wrap(self._change_texts[at], width - 52, 12, most_lines=3)
        return [
            *_lines(lines, 0, 23, 12),
            Label(width - 4, 23, "Apply", 13, theme().accent, anchor="end"),
        ]


def _lines(lines: list[str], x: float, middle: float, size: int) -> list[Shape]:
    top = middle - (len(lines) - 1) * 7
    return [
        Label(x, top + 14 * at, line, size, theme().ink, anchor="start")
        for at, line in enumerate(lines)
    ]
