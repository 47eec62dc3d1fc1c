"""The front of a box's card: who is in it, why it split or stopped, and where that leads."""

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from cartstudio.tree.core.fans import branches_of
from cartstudio.tree.explain.conditions import conditions_at
from cartstudio.tree.explain.segment_keys import segment_key
from cartstudio.tree.ranking import Ranking
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.chart_view import ChartView
from cartstudio.ui.widgets.controls import Line, label, named
from cartstudio.ui.widgets.layouts import Grow, row, stack
from cartstudio.wording.boxes import box_reason, box_rule, box_title
from cartstudio.wording.branches import branch_label
from cartstudio.wording.catalogue import _
from cartstudio.wording.outcomes import words_for

_MOST_BRANCHES = 4  # More are best read in the tree itself.
_MOST_VALUES = 3
_LONGEST_NAME = 80
_CHART_HEIGHT = 150


class BoxStory(QWidget):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self._key = ""  # This is the key of the segment in sight, or empty at a split.
        self.segment_name = ""
        self.rule = label(role="muted", wraps=True)
        self.reason = label(wraps=True)
        self.branches = [label(role="branch", wraps=True) for _each in range(_MOST_BRANCHES)]
        self.name = named(QLineEdit(maxLength=_LONGEST_NAME), _("Name of the segment"))
        self.name.setPlaceholderText(_("Name this segment"))
        self.name.editingFinished.connect(self._rename)
        branches = row(*map(Grow, self.branches), gap=6)
        self.chart = ChartView(_("The box's curve"))
        self.chart.setFixedHeight(_CHART_HEIGHT)
        self.caption = Line(role="muted")
        self.chart.told.connect(self.caption.setText)
        self.setLayout(
            stack(self.rule, self.chart, self.caption, self.reason, branches, self.name, gap=8)
        )

    def show_box(self, node: Node, ranking: Ranking | None) -> None:
        project = self._state.project
        tree = node.tree
        at = node.number
        self.rule.setText(box_rule(project, at))
        self.reason.setText(box_reason(project, at, ranking))
        self._show_branches(node)
        chart = words_for(tree).node_chart(project, at) if tree.rows[at] else None
        self.chart.show_chart(chart)
        for part in (self.chart, self.caption):
            part.setVisible(chart is not None)
        key = segment_key(tree, conditions_at(tree, at)) if tree.is_leaf[at] else ""
        name = project.segment_names.get(key, "")
        if (key, name) != (self._key, self.segment_name):  # Otherwise the user may be typing.
            self.name.setText(name)
        self._key = key
        self.segment_name = name
        self.name.setVisible(bool(key) and self._state.replayed is None)

    def _show_branches(self, node: Node) -> None:
        look = self._state.look
        children = branches_of(node.tree, node.number)
        children = children if len(children) <= _MOST_BRANCHES else []
        for place, chip in enumerate(self.branches):
            chip.setVisible(place < len(children))
        tints = look.tint_numbers(node.tree, np.array(children, np.int64))
        for chip, child, tint in zip(self.branches, children, tints, strict=False):
            values = branch_label(node.tree, child, _MOST_VALUES)
            chip.setText("\n".join([values, box_title(self._state.project, child)]))
            # Not translated: this is a style sheet.
            chip.setStyleSheet(f"QLabel {{ background: {look.tints[tint]}; }}")

    def _rename(self) -> None:
        if self._key and self.name.text() != self.segment_name:
            self._state.document.name_segment(self._key, self.name.text())
