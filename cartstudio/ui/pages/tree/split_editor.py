"""Editing a box: split it on any column by typing, dragging or choosing values, or prune it."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from cartstudio.errors import CartStudioError
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.fans import cuts_of
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.edits import Editor
from cartstudio.tree.growing.splits import Split
from cartstudio.tree.ranking import Ranking
from cartstudio.ui.commands.tree_commands import TreeCommands
from cartstudio.ui.dialogs.values import ValuesDialog
from cartstudio.ui.pages.tree.split_chart import Histogram, SplitChart
from cartstudio.ui.state.document import Drag
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import Choice, button, label, named
from cartstudio.ui.widgets.layouts import STRETCH, Grow, row, stack
from cartstudio.wording.boxes import is_in_use
from cartstudio.wording.catalogue import _
from cartstudio.wording.names import column_name
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.typed import (
    cuts_as_typed,
    list_as_typed,
    read_cuts,
)

_CHART_HEIGHT = 100


class SplitEditor(QWidget):
    chosen = Signal(int)  # The user looks at the column in this place of the ranking.

    def __init__(self, state: ViewState, edits: TreeCommands) -> None:
        super().__init__()
        self._state = state
        self._runner = state.runner(self)
        self._node = Node(state.project.tree)
        self._best: Split | None = None  # This is the best split of the column in sight.
        self._look = state.look
        self._typed = ""
        # A drag's edits all start from the node and the cuts that were there when it began.
        self._grabbed: tuple[Node, Split, list[float], Drag] | None = None
        self.histogram: Histogram | None = None
        self.column = Choice(_("Column to split on"))
        self.column.activated.connect(self.chosen)
        self._at = label(_("cut at"), "muted")
        self.cuts = named(QLineEdit(), _("Cut points"))
        self.cuts.returnPressed.connect(self._type)
        self.values = button(_("Choose values…"), self._choose_values, "compact")
        self.use = button(_("Use its best split"), self._use_best, "link")
        self.chart = SplitChart()
        self.chart.setFixedHeight(_CHART_HEIGHT)
        self.chart.drag_started.connect(self._begin_drag)
        self.chart.dragged_to.connect(self._drag_to)
        self.hint = label(role="small", wraps=True)
        self._split_best = edits.split
        self.prune, self.grow_on = map(_button_for, (edits.prune, edits.grow_on))
        self.split = _button_for(edits.split, self._split_as_shown)
        controls = row(Grow(self.column, 3), self._at, Grow(self.cuts, 2), self.values, gap=6)
        commands = row(self.prune, self.split, self.grow_on, STRETCH, self.use, gap=6)
        self.setLayout(stack(controls, self.chart, self.hint, commands, gap=4))

    def show_box(self, node: Node, ranking: Ranking | None, place: int) -> None:
        """Show the column in this place of the ranking, within the ranking's rows."""
        tree = node.tree
        schema = tree.schema
        splits = ranking.splits if ranking else []
        best = splits[place] if splits else None
        self._node = node
        if best is not self._best:
            self._best = best
            self._grabbed = self.histogram = None
            self._typed = ""
            self.cuts.clear()
            self._runner.cancel()
            self.chart.empty()
        self.column.offer(
            (column_name(tree, schema.columns[each.column].name), each.column) for each in splits
        )
        self.column.setCurrentIndex(place if splits else -1)
        self.prune.setVisible(not tree.is_leaf[node.number])
        self.split.setVisible(bool(tree.is_leaf[node.number]))
        for part in (self.column, self.cuts, self.values, self.use):
            part.setEnabled(best is not None)
        self.values.setVisible(bool(best and best.branches))
        for field in (self._at, self.cuts):
            field.setVisible(not (best and best.branches))
        if ranking is None or best is None:
            is_ranked = ranking is not None
            self.hint.setText(
                _("No split divides these rows.") if is_ranked else _("Ranking the columns…")
            )
            return
        self.use.setEnabled(not is_in_use(tree, node.number, best))
        self._show_cuts(best)
        self._explain_chart(best)
        if self.histogram is None:
            model = self._state.project.grown.model
            self._runner.start(
                lambda _job: Histogram.of(model, node.tree, ranking.rows, best.column), self._draw
            )
        elif self._look != self._state.look:
            self._draw(self.histogram)
        else:
            self.chart.show_split(*self._shown(best))

    def _show_cuts(self, best: Split) -> None:
        typed = cuts_as_typed(self._column(best), [] if best.branches else self._shown(best)[1])
        if typed != self._typed or not self.cuts.hasFocus():  # Otherwise the user may be typing.
            self._typed = typed
            self.cuts.setText(typed)

    def _explain_chart(self, best: Split) -> None:
        words = words_for(self._node.tree)
        if best.branches:
            hints = [_("Each bar is one value."), words.bars_hint()]
        else:
            hints = [
                _(
                    "Drag a cut, or type several, such as {example}.",
                    example=list_as_typed(["150", "250"]),
                ),
                _("The line is the gain."),
            ]
            hints.append(words.bars_hint())
            misses_peak = self.histogram and self.histogram.peaks_away_from(best.threshold)
            if misses_peak and self._state.project.is_sized_by_evidence:
                hints.append(words.why_gains_lose())
        self.hint.setText(" ".join(filter(None, hints)))

    def _draw(self, histogram: Histogram) -> None:
        self.histogram = histogram
        self._look = self._state.look
        self.chart.show_histogram(histogram, self._look)
        if self._best is not None:
            self.chart.show_split(*self._shown(self._best))
            self._explain_chart(self._best)

    def _column(self, split: Split) -> Column:
        return self._node.tree.schema.columns[split.column]

    def _shown(self, best: Split) -> tuple[Split, list[float]]:
        """Return the node's own split and cuts if they are on this column, or else the column's
        best.
        """
        tree = self._node.tree
        at = self._node.number
        if tree.column_at[at] == best.column:
            return Split.at(tree, at), cuts_of(tree, at)
        return best, [best.threshold]

    def _use_best(self) -> None:
        if self._best is not None:
            use_split(self._state, self._node, self._best)

    def _split_as_shown(self) -> None:
        """Split a segment on the column and at the cuts that are in sight."""
        if self._best is None:
            self._split_best.trigger()
        elif self._best.branches or self.cuts.text() == self._typed:
            use_split(self._state, self._node, self._best, title=_("Split once"))
        else:
            self._type()

    def _begin_drag(self) -> None:
        if self._best is not None and not self._best.branches:
            drag = Drag(self._state.document.project)
            self._grabbed = self._node, *self._shown(self._best), drag

    def _drag_to(self, start: float, threshold: float) -> None:
        if self._grabbed is not None:
            node, split, cuts, drag = self._grabbed
            others = sorted(cuts, key=lambda cut: abs(cut - start))[1:]
            use_split(self._state, node, split, [*others, threshold], _("Move a cut"), drag)

    def _type(self) -> None:
        if self._best is None:
            return
        split, present = self._shown(self._best)
        try:
            cuts = read_cuts(self._column(split), self.cuts.text(), present)
        except CartStudioError as error:
            self._state.document.refused.emit(str(error))
        else:
            self._typed = ""  # The field then shows the cuts as they were read.
            use_split(self._state, self._node, split, cuts, _("Set the cuts"))

    def _choose_values(self) -> None:
        if self._best is None or self.histogram is None:
            return
        split = self._shown(self._best)[0]
        node = self._node  # Another tree may arrive while the dialog is open.
        dialog = ValuesDialog(self, self._column(split), self.histogram.present, split.branches)
        if dialog.ask():
            chosen = Split(split.column, branches=dialog.branches)
            use_split(self._state, node, chosen, title=_("Choose the values"))


def use_split(
    state: ViewState,
    node: Node,
    split: Split,
    cuts: Sequence[float] = (),
    title: str = "",
    drag: Drag | None = None,
) -> None:
    """Make the edit, with any `cuts` in place of the split's own threshold."""

    def change(editor: Editor, at: int) -> Tree:
        if split.branches:
            return editor.use_split(at, split)
        return editor.use_cuts(at, split, cuts or [split.threshold])

    if state.replayed is None:
        state.document.edit(title or _("Use another split"), node, change, drag)


def _button_for(action: QAction, act: Callable[[], None] | None = None) -> QPushButton:
    result = button(action.iconText(), act or action.trigger, "compact")
    result.setEnabled(action.isEnabled())
    action.enabledChanged.connect(result.setEnabled)
    return result
