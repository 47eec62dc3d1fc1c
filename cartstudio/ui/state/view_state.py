"""What the user is looking at: the selection, the record, the folds. All of it is outside undo."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from cartstudio.diagram.look import Look
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.explain.counterfactuals import Counterfactual, Counterfactuals
from cartstudio.tree.explain.regions import Regions, telling_pair
from cartstudio.tree.explain.trace import Entries, Trace, carried_over, entries_of_row, values_of
from cartstudio.ui.jobs import Runner
from cartstudio.ui.state.document import Document
from cartstudio.ui.style import theme

_QUICK_NODES = 150  # what-ifs in a larger tree wait until the record rests


@dataclass(frozen=True, eq=False)
class Picked:
    """Rows that the user singled out."""

    rows: Ints
    about: str  # "inside the lasso"
    in_test_file: bool = False
    follows_tree: bool = False  # another size or an edit would make it untrue


class ViewState(QObject):
    """The views read this, and tell it or the document what the user did; never one another."""

    changed = Signal()
    hover_changed = Signal()
    wants_zoom = Signal(int)  # the plot should close in on this node

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.project = document.project  # during a replay, with only the first splits
        self.view = View()
        self.picked: Picked | None = None
        self.hovered: int | None = None
        self.replayed: int | None = None  # how many splits are shown
        self.changes: list[Counterfactual] | None = None  # None while they are being worked out
        self._finder = Runner(self)
        self._rest = QTimer(self, singleShot=True, interval=120)
        self._rest.timeout.connect(self._find_changes)
        self._question: tuple[object, ...] = ()
        self._derive()
        document.changed.connect(self._follow_document)

    def begin(self, view: View) -> None:
        self.view = view
        self.picked = None
        self.refresh()

    def refresh(self) -> None:
        self._derive()
        self.changed.emit()

    def set(self, **fields: Any) -> None:
        self.view = replace(self.view, **fields)
        self.refresh()

    def select(self, node: int | None) -> None:
        """If the node's region is not in the plot's slice, the slice moves to it."""
        self.picked = None
        tree = self.project.tree
        if node is None:
            self.set(selected=None)
            return
        top = self.view.top if self.view.top <= node < tree.end[self.view.top] else 0
        self.set(selected=node, top=top, **self._slice_through(node, self.plotted))

    def zoom_to(self, node: int) -> None:
        tree = self.project.tree
        pair = telling_pair(tree, node)
        axes = tuple(tree.schema.columns[at].name for at in pair)
        self.set(selected=node, axes=axes, **self._slice_through(node, pair))
        self.wants_zoom.emit(node)

    def pick(self, picked: Picked | None) -> None:
        self.picked = picked
        self.set(selected=None)

    def hover(self, node: int | None) -> None:
        if node != self.hovered:
            self.hovered = node
            self.hover_changed.emit()

    def place(self, entries: Entries) -> None:
        """Change some of the record's values, and trace it."""
        self.set(entries={**self.view.entries, **entries}, is_traced=True, traced_row=None)

    def trace_row(self, row: int) -> None:
        if self.project.growth is not None:
            entries = entries_of_row(self.project.growth.model.data, row)
            self.set(entries=entries, is_traced=True, traced_row=row)

    def replay(self, splits: int | None) -> None:
        """Show just the first splits, level by level; None shows the tree as it is."""
        project = self.document.project
        self.replayed = splits
        if splits is not None:
            closed = np.ones(project.tree.size, dtype=bool)
            closed[self.replay_order()[:splits]] = False
            project = project.with_tree(project.tree.collapsed(closed))
        self._move_to(project)
        latest = int(self.replay_order()[splits - 1]) if splits else None
        self.select(latest and project.tree.counterpart(self.document.project.tree, latest))

    def settled_view(self) -> View:
        """The view of the document's own tree, for saving or exporting; this ends a replay."""
        if self.replayed is not None:
            self.replay(None)
        return self.view

    def replay_order(self) -> Ints:
        tree = self.document.project.tree
        inner = np.flatnonzero(~tree.is_leaf)
        return inner[np.argsort(tree.depth[inner], kind="stable")]

    def _follow_document(self) -> None:
        self.replayed = None
        self._move_to(self.document.project)

    def _move_to(self, project: Project) -> None:
        old = self.project
        view = self.view
        self.project = project
        if project.tree is not old.tree:
            self.hovered = None
            if project.tree.schema is not old.tree.schema:
                view = replace(view, selected=None, top=0, folded=None)
            else:
                find = project.tree.counterpart
                selected = None if view.selected is None else find(old.tree, view.selected)
                is_same_shape = np.array_equal(project.tree.parent, old.tree.parent)
                folded = view.folded if is_same_shape else None
                view = replace(view, selected=selected, top=find(old.tree, view.top), folded=folded)
        recipes = [each.growth.recipe if each.growth else None for each in (old, project)]
        if not (recipes[0] and recipes[1] and recipes[0].table is recipes[1].table):
            view = replace(view, traced_row=None)
        if project.tree.schema.columns is not old.tree.schema.columns:
            view = replace(view, entries=carried_over(view.entries, old.tree, project.tree))
            if view.traced_row is not None and project.growth is not None:
                entries = entries_of_row(project.growth.model.data, view.traced_row)
                view = replace(view, entries=entries)
        if project.growth is not old.growth or (self.picked and self.picked.follows_tree):
            self.picked = None
        self.view = view
        self.refresh()

    def _slice_through(self, node: int, plotted: tuple[int, ...]) -> dict[str, Any]:
        tree = self.project.tree
        leaves = Regions.of(tree, values_of(tree, self.record), plotted).leaves
        if tree.holds(node, leaves).any():
            return {}
        moved = Counterfactuals(tree, self.project.profiles, self.record).way_into(node)
        return {"entries": {**self.view.entries, **moved}, "traced_row": None}

    def _derive(self) -> None:
        project = self.project
        view = self.view
        self.look = Look.of(project.tree, theme(), view.colours, view.focus_class)
        self.record = view.record(project)
        self.plotted = view.plotted(project)
        self.trace = Trace.of(project.tree, self.record) if view.is_traced else None
        question = (project.tree, self.record, view.locked, view.is_traced)
        if question != self._question:
            self._question = question
            self.changes = None
            self._finder.cancel()
            if view.is_traced and project.tree.size <= _QUICK_NODES:
                self.changes = self._what_if().other_predictions()
            elif view.is_traced:
                self._rest.start()

    def _what_if(self) -> Counterfactuals:
        return Counterfactuals(
            self.project.tree, self.project.profiles, self.record, self.view.locked
        )

    def _find_changes(self) -> None:
        def found(changes: list[Counterfactual]) -> None:
            self.changes = changes
            self.changed.emit()

        if self.view.is_traced and self.changes is None:
            what_if = self._what_if()
            self._finder.start(lambda job: what_if.other_predictions(job.check), found)
