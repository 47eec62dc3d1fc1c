"""The View menu, the Tree page's Options, and the plot's own menu."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtCore import QObject
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QMenu, QWidget

from cartstudio.diagram.looks import look_of
from cartstudio.diagram.theme import LIGHT
from cartstudio.ui.commands.menus import Keys, add_groups, command, toggle
from cartstudio.ui.commands.shell import Shell
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.plot_view.pane import PlotPane
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.tree_view.pane import TreePane
from cartstudio.ui.widgets.controls import literal
from cartstudio.wording.catalogue import _
from cartstudio.wording.values import class_label


class Sheet(Protocol):
    """Something that the Tree page lays over itself."""

    def begin(self) -> None: ...
    def hide(self) -> None: ...
    def isVisible(self) -> bool: ...


class ViewCommands(QObject):
    def __init__(
        self,
        parent: QWidget,
        shell: Shell,
        state: ViewState,
        tree: TreePane,
        plot: PlotPane,
        leave_mode: Callable[[], bool],
        find: Callable[[], None],
        growing: Sheet,
    ) -> None:
        super().__init__(parent)
        self._parent = parent
        self._shell = shell
        self._state = state
        self._tree = tree
        self._plot = plot
        self._leave_mode = leave_mode
        self._growing = growing
        self.escape = command(self, _("Clear the &selection"), self._escape, Keys.Cancel)
        self.find = command(self, _("Fi&nd"), find, Keys.Find, "magnifying-glass")
        self.sideways = toggle(self, _("&Left to right"), lambda on: state.set(sideways=on or None))
        self.top_down = toggle(
            self, _("Top to &bottom"), lambda on: state.set(sideways=False if on else None)
        )
        self.wrong = toggle(
            self, _("Mark &wrongly classified rows"), lambda on: state.set(marks_wrong_rows=on)
        )
        self.lasso = toggle(
            self, _("Lass&o rows (or Shift and drag)"), partial(setattr, plot.gestures, "lassoes")
        )
        self.on_pair = command(
            self, _("&Grow a tree on the plotted columns alone"), self._grow_on_pair
        )
        self.colours = QMenu(_("Class colou&rs"), parent)
        self.colours.aboutToShow.connect(self._list_colours)
        add_groups(plot.menu, [self.wrong, self.lasso], [self.on_pair])
        self.growing = command(
            self, _("&Growing options…"), growing.begin, "", "sliders-horizontal"
        )
        directions = [self.sideways, self.top_down]
        folding = [
            command(self, _("Unfold &all"), partial(self._fold, state.unfold_all)),
            command(self, _("Fol&d to a readable top"), partial(self._fold, state.fold_to_fit)),
        ]
        add_groups(
            shell.menus.view,
            [
                command(self, _("Zoom &in"), tree.view.zoom_in, "Ctrl++ Ctrl+=", "plus"),
                command(self, _("Zoom o&ut"), tree.view.zoom_out, Keys.ZoomOut, "minus"),
                command(self, _("&Fit"), self._fit, "Ctrl+0", "corners-out"),
                self.find,
            ],
            [*folding, *directions],
            [self.wrong, self.lasso, self.escape],
            [self.colours.menuAction()],
            before=shell.menus.themes,
        )
        options = shell.menus.tree
        options.insertAction(options.actions()[0], self.growing)
        find_column = command(self, _("Fi&nd a column"), tree.search.begin, "", "magnifying-glass")
        add_groups(options, [*directions, *folding], [self.colours.menuAction(), find_column])
        state.changed.connect(self._refresh)

    def _refresh(self) -> None:
        self.sideways.setChecked(self._state.view.sideways is True)
        self.top_down.setChecked(self._state.view.sideways is False)
        self.wrong.setChecked(self._state.view.marks_wrong_rows)
        self.growing.setEnabled(self._state.project.has_rows)
        for action in (self.wrong, self.colours.menuAction()):
            action.setEnabled(bool(self._state.look.classes))

    def _fit(self) -> None:
        self._tree.view.fit()
        self._plot.plot.show_all()

    def _fold(self, fold: Callable[[], None]) -> None:
        self._tree.view.fit()
        fold()

    def _escape(self) -> None:
        """Leave one thing at a time, the latest kind first."""
        state = self._state
        if self._growing.isVisible():
            self._growing.hide()
        elif self._tree.search.isVisible():
            self._tree.search.hide()
        elif self._leave_mode():
            return
        else:
            state.dismiss()

    def _grow_on_pair(self) -> None:
        state = self._state
        recipe = self._state.document.recipe
        pair = tuple(state.project.tree.schema.columns[at].name for at in state.plotted)
        state.set(axes=pair)
        ticks = {name: name in pair for name in recipe.table.frame.columns if name != recipe.target}
        state.document.tick(_("Grow on the plotted columns"), ticks)

    def _list_colours(self) -> None:
        self.colours.clear()
        project = self._state.project
        look = look_of(project.tree, LIGHT, self._state.view.colours, project.looking_for)
        for at, (name, colour) in enumerate(zip(look.classes, look.colours, strict=False)):
            title = literal(class_label(project.tree.schema.target, at))
            action = command(self.colours, f"{title}…", partial(self._choose_colour, name, colour))
            swatch = QPixmap(14, 14)
            swatch.fill(QColor(colour))
            action.setIcon(swatch)
            self.colours.addAction(action)
        add_groups(
            self.colours,
            [command(self.colours, _("The usual colours"), partial(self._state.set, colours={}))],
        )

    def _choose_colour(self, name: str, colour: str) -> None:
        if chosen := prompts.colour(self._parent, colour):
            self._state.set(colours={**self._state.view.colours, name: chosen})
