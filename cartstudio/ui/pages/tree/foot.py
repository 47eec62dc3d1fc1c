"""The one row of controls under the tree."""

from PySide6.QtGui import QAction, QIcon, QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from cartstudio.diagram.tree.fitting import is_small
from cartstudio.ui.base.style import icon
from cartstudio.ui.pages.page import Commands
from cartstudio.ui.pages.tree.size_control import SizeControl
from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.tree_view.view import TreeView
from cartstudio.ui.widgets.controls import button, icon_button
from cartstudio.ui.widgets.layouts import Grow, row
from cartstudio.wording.catalogue import _

_LEAST_WIDTH = 360
_ROOMY = 670  # In less than this, the buttons that have a key or a menu entry make way.
_TIGHT = 630


class Foot(QWidget):
    """A small tree needs no zoom, and has Step by step in its place."""

    def __init__(self, commands: Commands, view: TreeView, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self._view = view
        self.sizes = SizeControl(state.document)
        self.step_by_step: QAction = commands.edits.steps
        hint = _("Watch the tree grow, one question at a time")
        self._steps = button("", self._begin_steps, "compact", hint)
        self._steps.setAccessibleName(_("Step by step"))
        self._zooms = [
            icon_button("minus", _("Zoom out"), view.zoom_out),
            icon_button("plus", _("Zoom in"), view.zoom_in),
        ]
        self._fit = button(_("Fit"), view.fit, "compact", _("Show all of the tree"))
        exports = commands.exports
        copy = icon_button("copy", _("Copy the tree"), exports.copy_tree.trigger, "bare")
        self._save = icon_button(
            "floppy-disk", _("Save the tree as a picture"), exports.save_tree.trigger, "bare"
        )
        self.options = QPushButton(_("Options"))
        self.options.setProperty("role", "menu")
        self.options.setMenu(commands.shell.menus.tree)
        viewing = self._steps, *self._zooms, self._fit, self.options
        self.setLayout(
            row(Grow(self.sizes), copy, self._save, 4, *viewing, margins=(20, 2, 14, 8), gap=4)
        )
        # The width of the tree's side is the splitter's to decide.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(_LEAST_WIDTH)
        view.moved.connect(self._show_what_is_needed)
        Follower(state, self, self._refresh, Aspect.PROJECT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_what_is_needed()

    def _refresh(self, changed: Aspect) -> None:
        self._show_what_is_needed()

    def _show_what_is_needed(self) -> None:
        tree = self._state.document.project.tree
        needs_zoom = not (is_small(tree) and self._view.stays_fitted)
        is_roomy = self.width() >= _ROOMY
        is_tight = self.width() < _TIGHT
        self._steps.setText(_("Step by step") if is_roomy else "")
        self._steps.setIcon(QIcon() if is_roomy else icon("play"))
        self._steps.setVisible(not needs_zoom and tree.leaf_count > 1 and not is_tight)
        self._fit.setVisible(needs_zoom and not is_tight)
        for control in self._zooms:
            control.setVisible(needs_zoom and is_roomy)
        self._save.setVisible(not is_tight)

    def _begin_steps(self) -> None:
        self.step_by_step.trigger()
