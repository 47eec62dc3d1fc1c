"""Undo, and the commands that change the tree or act on one of its boxes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QWidget

from cartstudio.tree.core.tree import Tree
from cartstudio.tree.edits import Editor
from cartstudio.ui.commands.compare_commands import CompareCommands
from cartstudio.ui.commands.menus import Keys, add_groups, command
from cartstudio.ui.commands.shell import Shell
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import literal
from cartstudio.wording.catalogue import _


class TreeCommands(QObject):
    def __init__(self, parent: QWidget, shell: Shell, state: ViewState) -> None:
        super().__init__(parent)
        self._state = state
        self._document = state.document
        self.comparing = CompareCommands(self, shell, state)
        self.undo = command(
            self, _("&Undo"), self._document.undo, Keys.Undo, "arrow-counter-clockwise"
        )
        self.redo = command(self, _("&Redo"), self._document.redo, Keys.Redo, "arrow-clockwise")
        add_groups(shell.menus.edit, [self.undo, self.redo], before=shell.menus.paste)

        prune = partial(self._edit, _("Prune"), Editor.prune)
        split = partial(self._edit, _("Split once"), Editor.split_once)
        grow_on = partial(self._edit, _("Grow on"), self._grow_on)
        self.prune = command(self, _("&Prune here"), prune, "Ctrl+Backspace", "scissors")
        self.split = command(self, _("&Split once"), split, picture="git-fork")
        self.grow_on = command(self, _("&Grow on from here"), grow_on, picture="tree-structure")
        self.restart = command(self, _("Start from the &root alone"), self._restart)
        self.fold = command(self, _("&Fold or unfold"), lambda: state.fold_or_unfold(self._node))
        self.narrow = command(self, _("Focus on this &branch"), lambda: state.focus_on(self._node))
        self.zoom = command(
            self, _("&Zoom the plot to this box"), lambda: state.zoom_to(self._node)
        )
        self.steps = command(self, _("Ste&p by step"), partial(state.replay, 0), picture="play")
        self.search = command(
            self, _("Find a b&etter tree"), self._search, picture="magnifying-glass"
        )
        for_node = [self.prune, self.split, self.grow_on], [self.fold, self.narrow, self.zoom]
        shell.menus.tree.addActions([self.search, self.restart, self.steps])
        add_groups(shell.menus.tree, [self.comparing.pin, self.comparing.compare])
        self.node_menu = QMenu(parent)
        add_groups(self.node_menu, *for_node)
        state.changed.connect(self._refresh)
        self._document.pending_changed.connect(self._refresh)
        self._document.history.indexChanged.connect(self._refresh)

    @property
    def _node(self) -> Node:
        return self._state.selected or Node(self._state.project.tree)

    def _edit(self, title: str, change: Callable[[Editor, int], Tree]) -> None:
        self._document.edit(title, self._node, change)

    def _grow_on(self, editor: Editor, node: int) -> Tree:
        return editor.grow_on(node, self._document.project.size_index)

    def _restart(self) -> None:
        self._state.select(Node(self._state.project.tree))
        self._edit(_("Start from the root"), Editor.prune)

    def _search(self) -> None:
        """The present tree is pinned, as the point of searching is to compare."""
        recipe = self._document.recipe
        self.comparing.pin_unless_pinned()
        self._document.change_settings(
            _("Find a better tree"), replace(recipe.settings, method="search")
        )

    def _refresh(self) -> None:
        state = self._state
        history = self._document.history
        tree = self._state.project.tree
        is_waiting = self._document.is_waiting
        is_replaying = state.replayed is not None
        self.undo.setEnabled(history.canUndo() or is_waiting)
        undone = "" if is_waiting else literal(history.undoText())
        self.undo.setText(_("&Undo {change}", change=undone) if undone else _("&Undo"))
        self.redo.setEnabled(history.canRedo())
        redone = literal(history.redoText())
        self.redo.setText(_("&Redo {change}", change=redone) if redone else _("&Redo"))
        has_rows = state.project.has_rows
        has_node = state.view.selected is not None
        may_edit = has_rows and not is_waiting and not is_replaying
        is_split = has_node and not tree.is_leaf[self._node.number]
        for action, is_possible in (
            (self.prune, may_edit and is_split),
            (self.split, may_edit and has_node and not is_split),
            (self.grow_on, may_edit and has_node),
            (self.restart, may_edit and tree.size > 1),
            (self.fold, is_split),
            (self.narrow, is_split and self._node.number != state.view.top),
            (self.zoom, has_node),
            (self.steps, not is_replaying and tree.size > 1),
            (self.search, has_rows and state.project.settings.method != "search"),
        ):
            action.setEnabled(bool(is_possible))
