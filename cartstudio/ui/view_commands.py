"""The View menu, and the plot's own."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QColor, QPixmap
from PySide6.QtWidgets import QMenu, QWidget

from cartstudio.diagram.look import Look
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.focus import Focus
from cartstudio.ui.menus import Keys, add_groups, command, toggle
from cartstudio.ui.plot_pane import PlotPane
from cartstudio.ui.shell import Shell
from cartstudio.ui.tree_pane import ZOOM_STEP, TreePane
from cartstudio.ui.widgets import literal


class ViewCommands(QObject):
    def __init__(
        self, parent: QWidget, shell: Shell, focus: Focus, tree: TreePane, plot: PlotPane
    ) -> None:
        super().__init__(parent)
        self._parent, self._shell, self._focus, self._tree, self._plot = (
            parent,
            shell,
            focus,
            tree,
            plot,
        )
        self.sideways = toggle(self, "&Left to right", lambda on: focus.set(sideways=on))
        self.wrong = toggle(
            self, "Mark &wrongly classified rows", lambda on: focus.set(marks_wrong_rows=on)
        )
        self.lasso = toggle(
            self, "Lass&o rows (or Shift and drag)", partial(setattr, plot.gestures, "lassoes")
        )
        self.on_pair = command(
            self, "&Grow a tree on the plotted columns alone", self._grow_on_pair
        )
        self.classes, self.colours = (
            QMenu("Focus on one &class", parent),
            QMenu("Class colou&rs", parent),
        )
        self.classes.aboutToShow.connect(self._list_classes)
        self.colours.aboutToShow.connect(self._list_colours)
        add_groups(plot.menu, [self.wrong, self.lasso], [self.on_pair])
        add_groups(
            shell.menus.view,
            [
                command(
                    self, "Zoom &in", partial(tree.view.zoom_by, ZOOM_STEP), "Ctrl++ Ctrl+=", "plus"
                ),
                command(
                    self,
                    "Zoom o&ut",
                    partial(tree.view.zoom_by, 1 / ZOOM_STEP),
                    Keys.ZoomOut,
                    "minus",
                ),
                command(self, "&Fit", self._fit, "Ctrl+0", "corners-out"),
                command(
                    self, "Fi&nd in the tree", tree.search.begin, Keys.Find, "magnifying-glass"
                ),
            ],
            [
                command(self, "Unfold &all", partial(self._fold, frozenset())),
                command(self, "Fol&d to a readable top", partial(self._fold, None)),
                self.sideways,
            ],
            [self.wrong, self.lasso, command(self, "Clear the &selection", self._escape, "Esc")],
            [self.classes.menuAction(), self.colours.menuAction()],
            before=shell.menus.themes,
        )
        focus.changed.connect(self._refresh)

    def _refresh(self) -> None:
        self.sideways.setChecked(self._focus.view.sideways)
        self.wrong.setChecked(self._focus.view.marks_wrong_rows)
        for action in (self.wrong, self.lasso, self.on_pair):
            action.setEnabled(self._focus.project.growth is not None)

    def _fit(self) -> None:
        self._tree.view.fit()
        self._plot.plot.show_all()

    def _fold(self, folds: frozenset[int] | None) -> None:
        self._focus.set(folded=folds)
        self._tree.view.fit()

    def _escape(self) -> None:
        """Leave one thing at a time, the latest kind first."""
        focus = self._focus
        if self._tree.search.isVisible():
            self._tree.search.hide()
        elif focus.replayed is not None:
            focus.replay(None)
        elif focus.view.selected is not None or focus.picked is not None:
            focus.select(None)
        else:
            focus.set(is_traced=False)

    def _grow_on_pair(self) -> None:
        focus, recipe = self._focus, self._focus.document.recipe
        if recipe is not None:
            pair = tuple(focus.project.tree.schema.columns[at].name for at in focus.plotted)
            focus.set(axes=pair)
            ticks = {
                name: name in pair for name in recipe.table.frame.columns if name != recipe.target
            }
            focus.document.tick("Grow on the plotted columns", ticks)

    def _list_classes(self) -> None:
        self.classes.clear()
        look = self._focus.look
        for at, name in [(None, "All classes"), *enumerate(look.classes)]:
            choose = partial(self._focus.set, focus_class=None if at is None else name)
            action = command(self.classes, literal(name), choose)
            action.setCheckable(True)
            action.setChecked(at == look.focus)
            self.classes.addAction(action)

    def _list_colours(self) -> None:
        self.colours.clear()
        look = Look.of(self._focus.project.tree, own_colours=self._focus.view.colours)
        for name, colour in zip(look.classes, look.colours, strict=True):
            action = command(
                self.colours, f"{literal(name)}…", partial(self._choose_colour, name, colour)
            )
            swatch = QPixmap(14, 14)
            swatch.fill(QColor(colour))
            action.setIcon(swatch)
            self.colours.addAction(action)
        add_groups(
            self.colours,
            [command(self.colours, "The usual colours", partial(self._focus.set, colours={}))],
        )

    def _choose_colour(self, name: str, colour: str) -> None:
        if chosen := prompts.colour(self._parent, colour):
            self._focus.set(colours={**self._focus.view.colours, name: chosen})
