"""The strips that come and go around the tree: search, breadcrumb and advice."""

import numpy as np
from PySide6.QtWidgets import QFrame, QLineEdit

from cartstudio.data.values.spelling import spelling_key
from cartstudio.messages import message
from cartstudio.notices import Notice
from cartstudio.project.drawing import can_be_drawn_on
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import Line, button, icon_button, label, literal, named
from cartstudio.ui.widgets.layouts import STRETCH, row
from cartstudio.wording.branches import step_text
from cartstudio.wording.catalogue import _
from cartstudio.wording.names import column_name

_MARGINS = (14, 4, 8, 4)


class SearchBar(QFrame):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self.field = named(
            QLineEdit(placeholderText=_("A column or a class")), _("Find in the tree")
        )
        self.field.textEdited.connect(lambda: self._go(0))
        self.field.returnPressed.connect(lambda: self._go(1))
        self.found = label(role="small")
        back = icon_button("caret-left", _("Previous match"), lambda: self._go(-1), "bare")
        on = icon_button("caret-right", _("Next match"), lambda: self._go(1), "bare")
        close = icon_button("x", _("Close search"), self.hide, "bare")
        self.setLayout(row(self.field, self.found, back, on, close, margins=_MARGINS, gap=4))
        self.hide()

    def begin(self) -> None:
        self.show()
        self.field.setFocus()
        self.field.selectAll()

    def _matches(self) -> Ints:
        """The nodes that match are listed with those nearest the root first."""
        tree = self._state.project.tree
        sought = spelling_key(self.field.text())
        spellings = ((each.name, column_name(tree, each.name)) for each in tree.schema.columns)
        columns = np.array([any(sought in spelling_key(n) for n in both) for both in spellings])
        is_match = columns[tree.column_at] & ~tree.is_leaf
        for number, name in enumerate(tree.outcome.classes):
            if sought in spelling_key(name):
                is_match |= (tree.node_value.prediction == number) & tree.is_leaf
        nodes = np.flatnonzero(is_match & bool(sought))
        return nodes[np.argsort(tree.depth[nodes], kind="stable")]

    def _go(self, step: int) -> None:
        matches = self._matches()
        self.found.setText(_("Not in this tree") if self.field.text().strip() else "")
        if len(matches):
            now = np.flatnonzero(matches == self._state.view.selected)
            place = int(now[0] + step) % len(matches) if step and len(now) else 0
            self.found.setText(_("{number} of {count}", number=place + 1, count=len(matches)))
            self._state.select(Node(self._state.project.tree, int(matches[place])))


class Breadcrumb(QFrame):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self.whole = button(
            _("Whole tree"), lambda: state.focus_on(Node(state.project.tree)), "link"
        )
        self.up = button("", self._go_up, "link")
        self._arrow = label("›", "muted")
        self.here = Line(role="strong")
        crumbs = self.whole, label("›", "muted"), self.up, self._arrow, self.here
        self.setLayout(row(*crumbs, STRETCH, margins=_MARGINS, gap=4))
        self.hide()

    def refresh(self) -> None:
        tree = self._state.project.tree
        top = self._state.view.top
        self.setVisible(top > 0)
        if top:
            above = int(tree.parent[top])
            self.here.setText(step_text(tree, top))
            for part in (self.up, self._arrow):
                part.setVisible(above > 0)
            if above:
                self.up.setText(
                    ("… " if tree.parent[above] else "") + literal(step_text(tree, above), 36)
                )

    def _go_up(self) -> None:
        tree = self._state.project.tree
        self._state.focus_on(Node(tree, int(tree.parent[self._state.view.top])))


class AdviceBar(QFrame):
    """Says why the tree is as it is, or why an edit was refused, with the remedy at hand."""

    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self.setObjectName("band")
        self._document = state.document
        self._remark: Notice[Settings] | None = None
        self.text = label(wraps=True)
        self.remedy = button("", self._apply)
        layout = row(self.text, self.remedy, margins=(14, 6, 8, 6))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._document.pending_changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        project = self._document.project
        self._remark = project.assessment.why_only_a_root
        if project.growth is not None and project.growth.model.validation is None:
            self._remark = Notice("projects.being_checked")
            if not self._document.is_checking:
                self._remark = Notice(
                    "projects.unchecked", remedy_label=message("projects.check_now")
                )
        if can_be_drawn_on(project):  # The headline says as much, and the tree must keep still.
            self._remark = None
        self.setVisible(self._remark is not None)
        if self._remark is not None:
            self.text.setText(self._remark.text)
            self.remedy.setText(literal(self._remark.remedy_text))
            self.remedy.setVisible(bool(self._remark.remedy_label))

    def _apply(self) -> None:
        if self._remark is not None and self._remark.remedy is not None:
            self._document.change_settings(self._remark.remedy_text, self._remark.remedy)
        else:
            self._document.check_again()
            self._refresh()
