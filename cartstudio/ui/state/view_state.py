"""What the user is looking at: the selection, the record, the folds. All of it is outside undo."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, Flag, auto
from functools import partial
from typing import Any, TypedDict, Unpack

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from cartstudio.diagram.looks import look_of
from cartstudio.diagram.tree.fitting import READABLE, Fitter
from cartstudio.diagram.tree.folding import Folds, unfolded
from cartstudio.diagram.tree.layout import Style
from cartstudio.diagram.tree.wording import Wording
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.project.what_if import changes_that_matter
from cartstudio.tree.core.fans import head_of
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.counterfactuals import Counterfactual, Counterfactuals
from cartstudio.tree.explain.regions import Regions, telling_pair
from cartstudio.tree.explain.trace import Entries, Trace, carried_over, entries_of_row, values_of
from cartstudio.ui.base.jobs import Runner
from cartstudio.ui.base.style import theme
from cartstudio.ui.state.document import Document
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.page_name import PageName

_QUICK_NODES = 150  # What-ifs in a larger tree wait until the record rests.
_ROOM_STEP = 4  # A change of room by fewer pixels leaves the folds as they are.


class Aspect(Flag):
    """What `ViewState.changed` says has changed, so that a view can skip costly work."""

    PROJECT = auto()
    SELECTION = auto()  # This is the selected node or the picked rows.
    RECORD = auto()  # This covers its values, locks, trace or counterfactuals.
    # These are the record's values that the tree asks about and the plot does not show.
    SLICE = auto()
    PLOT = auto()  # This covers its columns, view and marks.
    LOOK = auto()
    ALL = PROJECT | SELECTION | RECORD | SLICE | PLOT | LOOK


class Subject(Enum):
    """What the card under the plot is about."""

    RECORD = auto()
    BOX = auto()
    ROWS = auto()  # These are the rows that are picked.


@dataclass(frozen=True, eq=False)
class Picked:
    """Rows that the user singled out."""

    rows: Ints
    about: str  # This describes the rows, as in "inside the lasso".
    in_test_file: bool = False
    follows_tree: bool = False  # Another size or an edit would make it untrue.


class _Choices(TypedDict, total=False):
    """The fields of a `View` that name no node, and so suit any tree."""

    sideways: bool | None
    is_traced: bool
    locked: frozenset[str]
    axes: tuple[str, ...] | None
    marks_wrong_rows: bool
    colours: Mapping[str, str]


class ViewState(QObject):
    """The views read this, and tell it or the document what the user did; never one another."""

    # It carries an Aspect, which is empty if only the folds or the layout changed.
    changed = Signal(object)
    hover_changed = Signal()
    page_changed = Signal()
    _leaving = Signal()  # The project is about to give way to another.
    wants_zoom = Signal(int)  # The plot should close in on this node.

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self.project = document.project  # Step by step gives it only the first splits.
        self.view = View()
        self.page = PageName.TREE
        self.picked: Picked | None = None
        self._is_record_last = False  # It was touched later than the selection.
        self.hovered: int | None = None
        self.replayed: int | None = None  # This is how many splits are shown.
        # It is None while they are being worked out.
        self.changes: list[Counterfactual] | None = None
        # This is the change that the user is pointing at.
        self.previewed: Counterfactual | None = None
        self.record_title = ""  # This is what another page calls the record, until it is changed.
        # This is a tree that failed its check on the Score page, and the name of the file.
        self.failed: tuple[Tree, str] | None = None
        self._finder = Runner(self)
        self._rest = QTimer(self, singleShot=True, interval=120)
        self._rest.timeout.connect(self._find_changes)
        self._question: tuple[object, ...] = ()
        self.wording = Wording(self.project.tree)
        # This is the room for the tree in pixels, which decides its style and its folds.
        self.room = (1.0, 1.0)
        self._opening: tuple[object, Style, Folds] = (None, Style(), frozenset())
        self._derive()
        self._aspects = self._read_aspects()
        document.changed.connect(self._follow_document)

    @property
    def selected(self) -> Node | None:
        return None if self.view.selected is None else Node(self.project.tree, self.view.selected)

    @property
    def subject(self) -> Subject | None:
        """The subject is the record or the selection, whichever the user touched last."""
        has_selection = self.view.selected is not None or self.picked is not None
        if self.replayed is not None:  # The board explains the split in hand, so it needs no card.
            has_selection = self.picked is not None
        if self.view.is_traced and (self._is_record_last or not has_selection):
            return Subject.RECORD
        if self.picked is not None:
            return Subject.ROWS
        return Subject.BOX if has_selection else None

    @property
    def fails_on(self) -> str:
        """Name the file on which the document's tree no longer holds, if there is one."""
        return (
            self.failed[1] if self.failed and self.failed[0] is self.document.project.tree else ""
        )

    def show_record(self) -> None:
        """Make the record the subject again, just as it is."""
        self._set(is_traced=True)

    def dismiss(self) -> None:
        """Let go of the subject."""
        if self.subject is Subject.RECORD:
            self.set(is_traced=False)
        else:
            self.pick(None)

    def begin(self, view: View) -> None:
        self.view = view
        self.picked = None
        self.record_title = ""
        self.refresh()

    def open_page(self, page: PageName) -> None:
        if page != self.page:
            self.page = page
            self.page_changed.emit()

    def refresh(self) -> None:
        self._derive()
        before = self._aspects
        self._aspects = self._read_aspects()
        changed = Aspect(0)
        for aspect, values in self._aspects.items():
            if values != before[aspect]:
                changed |= aspect
        self.changed.emit(changed)

    def runner(self, parent: QObject) -> Runner:
        """Make a runner whose job is dropped when the project in sight gives way to another."""
        runner = Runner(parent)
        self._leaving.connect(runner.cancel)
        return runner

    def set(self, **choices: Unpack[_Choices]) -> None:
        self._set(**choices)

    def _set(self, **fields: Any) -> None:
        if "selected" in fields or fields.get("is_traced"):
            self._is_record_last = "selected" not in fields
        self.view = replace(self.view, **fields)
        self.refresh()

    def select(self, node: Node | None) -> None:
        """If the node's region is not in the plot's slice, the slice moves to it."""
        if node is None:
            self.pick(None)
        elif (at := self._number_of(node)) is not None:
            at = head_of(node.tree, at)  # A later cut of a fan has no box of its own.
            self.picked = None
            top = self.view.top if self.view.top <= at < node.tree.end[self.view.top] else 0
            self._set(selected=at, top=top, **self._slice_through(at, self.plotted))

    def focus_on(self, node: Node) -> None:
        """Show this node's branch alone."""
        if (at := self._number_of(node)) is not None:
            self._set(top=at, folded=None)

    def fold_or_unfold(self, node: Node) -> None:
        if (at := self._number_of(node)) is None:
            return
        if at in self.folds:
            self._set(folded=unfolded(node.tree, self.folds, [at]), selected=at)
        elif not node.tree.is_leaf[at]:
            is_traced = self.trace is not None and at not in self.trace.path
            self._set(folded=self.folds | {at}, selected=at, is_traced=is_traced)

    def unfold_all(self) -> None:
        self._set(folded=frozenset())

    def fold_to_fit(self) -> None:
        self._set(folded=None)

    @property
    def style(self) -> Style:
        """How the tree is drawn in `room`. It is worked out only when a view asks."""
        return self._open()[0]

    @property
    def folds(self) -> Folds:
        """Return the user's folds or else those that suit `room`, with the way open to the
        traced leaf and to the selection.
        """
        tree = self.project.tree
        view = self.view
        folds = self._open()[1] if view.folded is None else view.folded
        folds = unfolded(tree, folds, self.trace.path if self.trace else [])
        if view.selected is not None:
            folds = unfolded(tree, folds, tree.path(view.selected)[: None if self.replayed else -1])
        return folds

    def zoom_to(self, node: Node) -> None:
        if (at := self._number_of(node)) is not None:
            pair = telling_pair(node.tree, at)
            axes = tuple(node.tree.schema.columns[column].name for column in pair)
            self._set(selected=at, axes=axes, **self._slice_through(at, pair))
            self.wants_zoom.emit(at)

    def show_slice(self, is_sliced: bool) -> None:
        self.view = replace(self.view, is_sliced=is_sliced)
        node = None if self.view.is_traced else self.view.selected
        self._set(**({} if node is None else self._slice_through(node, self.plotted)))

    def pick(self, picked: Picked | None) -> None:
        self.picked = picked
        self._set(selected=None)

    def hover(self, node: Node | None) -> None:
        if (at := self._number_of(node)) != self.hovered:
            self.hovered = at
            self.hover_changed.emit()

    def preview(self, change: Counterfactual | None) -> None:
        """Point out where a change to the record would lead."""
        self.previewed = change
        self.hovered = None if change is None else change.node
        self.hover_changed.emit()

    def place(self, entries: Entries, title: str = "") -> None:
        """Change some of the record's values, and trace it. Its card calls it by the title."""
        self.record_title = title
        self._set(entries={**self.view.entries, **entries}, is_traced=True, traced_row=None)

    def trace_row(self, row: int, title: str = "") -> None:
        self.record_title = title
        entries = entries_of_row(self.project.grown.model.data, row)
        self._set(entries=entries, is_traced=True, traced_row=row)

    def replay(self, splits: int | None) -> None:
        """Show just the first splits, level by level; None shows the tree as it is."""
        project = self.document.project
        self.replayed = splits
        if splits == 0:
            self.view = replace(self.view, top=0, folded=None, is_traced=False)
        if splits is not None:
            closed = np.ones(project.tree.size, dtype=bool)
            closed[self.replay_order()[:splits]] = False
            project = project.with_tree(project.tree.collapsed(closed))
        self._move_to(project)
        latest = None
        if splits:
            at = int(self.replay_order()[splits - 1])
            latest = Node(project.tree, project.tree.counterpart(self.document.project.tree, at))
        self.select(latest)

    def settled_view(self) -> View:
        """Return the view of the document's own tree, for saving or exporting; this ends Step by
        step.
        """
        if self.replayed is not None:
            self.replay(None)
        return self.view

    def replay_order(self) -> Ints:
        tree = self.document.project.tree
        inner = np.flatnonzero(~tree.is_leaf)
        return inner[np.argsort(tree.depth[inner], kind="stable")]

    def _number_of(self, node: Node | None) -> int | None:
        """Give the node's number, or None for a node of another tree. Every node comes in here."""
        return int(node.number) if node and node.tree is self.project.tree else None

    def _follow_document(self) -> None:
        self.replayed = None
        self._move_to(self.document.project)

    def _move_to(self, project: Project) -> None:
        old = self.project
        view = self.view
        if project is not old:
            self._leaving.emit()
        if project.tree is not old.tree:
            self.hovered = None
            if project.tree.schema is not old.tree.schema:
                view = replace(view, selected=None, top=0, folded=None)
            else:
                find = project.tree.counterpart
                selected = None if view.selected is None else find(old.tree, view.selected)
                selected = selected and head_of(project.tree, selected)
                is_same_shape = np.array_equal(project.tree.parent, old.tree.parent)
                folded = view.folded if is_same_shape else None
                view = replace(view, selected=selected, top=find(old.tree, view.top), folded=folded)
        if project.source.table is None or project.source.table is not old.source.table:
            view = replace(view, traced_row=None)
        if project.tree.schema.columns is not old.tree.schema.columns:
            view = replace(view, entries=carried_over(view.entries, old.tree, project.tree))
            if view.traced_row is not None:
                entries = entries_of_row(project.grown.model.data, view.traced_row)
                view = replace(view, entries=entries)
        if project.growth is not old.growth or (self.picked and self.picked.follows_tree):
            self.picked = None
        # These change together, or an error above would leave old numbers beside the new tree.
        self.project = project
        self.view = view
        self.refresh()

    def _slice_through(self, node: int, plotted: tuple[int, ...]) -> dict[str, Any]:
        tree = self.project.tree
        if not self.view.shows_slice(self.project):
            return {}
        leaves = Regions.of(tree, values_of(tree, self.record), plotted).leaves
        if tree.holds(node, leaves).any():
            return {}
        moved = Counterfactuals(tree, self.project.assessment.profiles, self.record).way_into(node)
        self.record_title = ""
        return {"entries": {**self.view.entries, **moved}, "traced_row": None}

    def _derive(self) -> None:
        project = self.project
        view = self.view
        self.look = look_of(project.tree, theme(), view.colours, project.looking_for)
        self.record = view.record(project)
        self.plotted = view.plotted(project)
        self.trace = Trace.of(project.tree, self.record) if view.is_traced else None
        wording = Wording.of(project, with_ranks=project.cut_off is not None)
        if wording != self.wording:  # An equal one has its texts worked out already.
            self.wording = wording
        question = (project, self.record, view.locked, view.is_traced)
        if question != self._question:
            self._question = question
            self.changes = None
            if self.previewed is not None:
                self.previewed = self.hovered = None
            self._finder.cancel()
            if view.is_traced and project.tree.size <= _QUICK_NODES:
                self.changes = changes_that_matter(project, self.record, view.locked)
            elif view.is_traced:
                self._rest.start()

    def _read_aspects(self) -> dict[Aspect, object]:
        view = self.view
        tree = self.project.tree
        is_sliced = view.shows_slice(self.project)
        held = (tree.schema.columns[at] for at in tree.used_columns if at not in self.plotted)
        return {
            Aspect.PROJECT: self.project,
            Aspect.SELECTION: (view.selected, self.picked),
            Aspect.RECORD: (self._question[1:], view.traced_row, self.record_title),
            Aspect.SLICE: [self.record[column.name] for column in held if is_sliced],
            Aspect.PLOT: (self.plotted, is_sliced, view.marks_wrong_rows),
            Aspect.LOOK: self.look,
        }

    def _open(self) -> tuple[Style, Folds]:
        """Return the style, which folding and Step by step leave alone, and the folds that suit
        it.
        """
        view = self.view
        width, height = (max(side - side % _ROOM_STEP, 1.0) for side in self.room)
        key = (self.wording, view.top, view.sideways, width, height)
        if key != self._opening[0]:
            tree = self.project.tree
            whole = self.document.project.tree if self.replayed is not None else tree
            wording = self.wording if whole is tree else replace(self.wording, tree=whole)
            top = view.top if whole is tree else whole.counterpart(tree, view.top)
            layout = Fitter(wording, (width, height), READABLE, view.sideways).opening(top)
            folds = layout.nodes[layout.is_folded].tolist()
            if whole is not tree:
                folds = [tree.counterpart(whole, node) for node in folds]
            splits = frozenset(node for node in folds if not tree.is_leaf[node])
            self._opening = key, layout.style, splits
        return self._opening[1:]

    def _find_changes(self) -> None:
        def found(changes: list[Counterfactual]) -> None:
            self.changes = changes
            self.changed.emit(Aspect.RECORD)

        if self.view.is_traced and self.changes is None:
            search = partial(changes_that_matter, self.project, self.record, self.view.locked)
            self._finder.start(lambda job: search(job.check), found)
