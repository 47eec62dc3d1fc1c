"""The middle of the window: the tree with its title and legend, and the record's answer."""

import math

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from cartstudio import words
from cartstudio.diagram.legend import legend
from cartstudio.diagram.look import Look
from cartstudio.diagram.painting import paint
from cartstudio.tree.explain.trace import Trace
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.tree_view.bars import AdviceBar, Breadcrumb, ReplayBar, SearchBar
from cartstudio.ui.tree_view.header import Header
from cartstudio.ui.tree_view.minimap import Minimap
from cartstudio.ui.tree_view.view import TreeView
from cartstudio.ui.widgets.controls import Line, button, icon_button, label, tip
from cartstudio.ui.widgets.layouts import Grow, framed, row, stack
from cartstudio.wording.nodes import tree_title
from cartstudio.wording.outcomes.number import NumberWords
from cartstudio.wording.traces import trace_answer
from cartstudio.wording.values import class_name, value_text, weighed_share

ZOOM_STEP = 1.3


class Legend(QAbstractButton):
    """Two lines of it; a click shows the rest."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.toggled.connect(self._flow)
        self._shown: tuple[Look, tuple[str, ...]] = look, ()
        self._flow()

    def show_look(self, look: Look, notes: tuple[str, ...]) -> None:
        if (look, notes) != self._shown:
            self._shown = look, notes
            self._flow()

    def _flow(self) -> None:
        look, notes = self._shown
        self._picture = legend(
            look, self.width(), notes, 12 if self.isChecked() else 2, with_markers=False
        )
        self.setFixedHeight(round(self._picture.height))
        about = ", ".join(look.names)
        if scale := look.scale:
            about = (
                f"Shades go by average {scale.name}; the tick is {scale.text(scale.mean)} overall"
            )
        self.setAccessibleName(about if scale else f"Classes: {about}")
        self.setToolTip(tip(about))
        self.update()

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._flow()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint(painter, self._picture.shapes)


class TreePane(QWidget):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self.view = TreeView(state)
        self.minimap = Minimap(self.view)
        self.title = Line(role="title")
        self.legend = Legend(state.look)
        self.search = SearchBar(state)
        self.breadcrumb = Breadcrumb(state)
        self.replay = ReplayBar(state)
        self.advice = AdviceBar(state)
        self.prediction = Line(role="strong", name="prediction")
        self.prediction.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self.evidence = Line(role="small")
        self.evidence.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.clear = icon_button(
            "x", "Remove the record", lambda: state.set(is_traced=False), "bare"
        )
        answer_row = row(self.prediction, Grow(self.evidence), self.clear, margins=(16, 0, 8, 0))
        self.banner = framed(answer_row, "band")
        self.banner.setFixedHeight(28)
        # It floats over the tree, so that a refused drag moves nothing under the pointer.
        self.refusal = label(role="warning", wraps=True)
        self._refusal_frame = framed(row(self.refusal, margins=(14, 8, 14, 8)), "problem")
        self._refusal_frame.setParent(self.view)
        self._refusal_frame.hide()
        self._fade = QTimer(self, singleShot=True, interval=6000)
        self._fade.timeout.connect(self._refusal_frame.hide)

        fit = button("Fit", self.view.fit, "compact", "Show all of the tree")
        buttons: list[QWidget] = [
            icon_button("magnifying-glass", "Find a column or class", self.search.begin),
            icon_button("minus", "Zoom out", lambda: self.view.zoom_by(1 / ZOOM_STEP)),
            icon_button("plus", "Zoom in", lambda: self.view.zoom_by(ZOOM_STEP)),
            fit,
        ]
        self.header = Header(self.title, self.legend, buttons)
        bars = self.search, self.breadcrumb, self.replay, self.advice
        self.setLayout(stack(self.header, *bars, Grow(self.view), self.banner, gap=0))
        state.changed.connect(self._refresh)
        state.document.refused.connect(self._refuse)
        state.document.changed.connect(self._refusal_frame.hide)

    def _refresh(self) -> None:
        state = self._state
        trace = self._state.trace
        self.title.setText(tree_title(state.project.tree))
        self.header.arrange()
        self.legend.show_look(state.look, self.view.item.diagram.notes())
        self.clear.setVisible(trace is not None)
        self.prediction.setVisible(trace is not None)
        if trace is None:
            self.prediction.clear()
            self.evidence.setText("Click anywhere in the plot to try a new record.")
            return
        facts = self._of_value(trace) if state.look.scale else self._of_class(trace)
        if state.changes:
            facts.append(f"It would be {state.changes[0]}.")
        self.evidence.setText("  ".join(facts))

    def _of_value(self, trace: Trace) -> list[str]:
        """Show the answer, and return what bears on it."""
        state = self._state
        value = trace.tree.mean_value
        rows = int(value.rows[trace.leaf])
        usual = NumberWords(trace.tree).typical_range(trace.leaf)
        typical = f"Typically {usual} in {words.count(rows, 'similar row')}."
        facts = [typical if rows else "No training row was like it."]
        self.prediction.setText(f"This record: about {trace_answer(trace)}")
        if (row_at := state.view.traced_row) is not None:
            growth = state.project.grown
            outcomes = growth.model.data.outcomes
            assert outcomes is not None
            number = growth.recipe.table.row_numbers[row_at]
            self.prediction.setText(f"Row {number}: about {trace_answer(trace)}")
            truth = outcomes[row_at]
            known = (
                f"It really is {value_text(value.column, truth)}." if math.isfinite(truth) else ""
            )
            facts.insert(0, known or "Its true value is blank.")
        return facts

    def _of_class(self, trace: Trace) -> list[str]:
        state = self._state
        tree = trace.tree
        row_at = state.view.traced_row
        rows = int(tree.rows[trace.leaf])
        focus = state.look.focus
        shown = int(tree.class_value.prediction[trace.leaf]) if focus is None else focus
        share = words.percent(tree.class_value.shares(trace.leaf)[shown])
        if focus is not None:  # as in its box
            share = f"{state.look.names[focus]}: {share}"
        weighing = tree.class_value.weighing
        share = f"{weighed_share(share, weighing)}, from" if weighing else f"{share} of"
        facts = [
            f"{share} the {words.count(rows, 'similar row')}."
            if rows
            else "No training row was like it."
        ]
        if rows and (focus is not None or not tree.schema.loss.is_plain):
            overall = words.percent(tree.class_value.shares(0)[shown])
            facts = [f"{facts[0][:-1]}, against {overall} of all rows."]
        self.prediction.setText(f"This record is {words.answer(trace_answer(trace))}")
        if row_at is not None:
            growth = state.project.grown
            truth = growth.model.data.classes[row_at]
            number = growth.recipe.table.row_numbers[row_at]
            self.prediction.setText(f"Row {number} is classified as {trace_answer(trace)}")
            known = f"It really is {class_name(tree.schema.target, truth)}."
            facts.insert(0, known if truth >= 0 else "Its true class is blank.")
        return facts

    def _refuse(self, reason: str) -> None:
        self.refusal.setText(reason)
        width = self.view.width()
        self._refusal_frame.setGeometry(0, 0, width, self._refusal_frame.heightForWidth(width))
        self._refusal_frame.show()
        self._fade.start()
