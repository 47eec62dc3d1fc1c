"""The right of the window: the plot, with its choice of columns and its caption."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton, QWidget

from cartstudio.tree.explain.regions import telling_pair
from cartstudio.ui.plot_view.gestures import PlotGestures
from cartstudio.ui.plot_view.region_plot import RegionPlot
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import Choice, button, icon_button, label, tip
from cartstudio.ui.widgets.layouts import Grow, row, stack


class PlotPane(QWidget):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self.plot = RegionPlot(state)
        self.gestures = PlotGestures(self.plot, state)
        self.across = Choice("Column across", least=4)
        self.up = Choice("Column up", least=4)
        for choice in (self.across, self.up):
            choice.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            choice.activated.connect(self._choose)
        hint = "Plot the two columns that do most in this tree"
        self.best = button("Best pair", self._choose_best, "compact", hint)
        self.menu = QMenu(self)
        more = icon_button("dots-three", "More for the plot", lambda: None)
        more.setMenu(self.menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.caption = label(role="small", wraps=True)
        self.caption.setFixedHeight(32)  # so that the plot keeps still as the words change
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.show_all = button("Show all", self.plot.show_all, "compact")
        self.show_all.setParent(self.plot)
        self.show_all.hide()
        columns = label("Across", "muted"), self.across, label("Up", "muted"), self.up
        choices = row(*columns, self.best, more, margins=(12, 8, 12, 4), gap=6)
        foot = row(self.caption, margins=(12, 0, 12, 2))
        self.setLayout(stack(choices, Grow(self.plot), foot, gap=2))
        self.plot.box.sigRangeChanged.connect(self._offer_show_all)
        self.plot.box.sigResized.connect(self._offer_show_all)
        state.changed.connect(self._refresh)

    def _refresh(self) -> None:
        names = [column.name for column in self._state.project.tree.schema.columns]
        plotted = self._state.plotted
        self.across.offer_names(names, names[plotted[0]])
        self.up.offer([*((name, name) for name in names), ("(the classes)", None)])
        self.up.choose(names[plotted[1]] if len(plotted) > 1 else None)
        if self.caption.text() != self.plot.caption:
            self.caption.setText(self.plot.caption)
            self.caption.setToolTip(tip(self.plot.caption))

    def _choose(self) -> None:
        """Choosing the other side's column swaps the two."""
        columns = self._state.project.tree.schema.columns
        before = tuple(columns[at].name for at in self._state.plotted)
        across, up = self.across.chosen, self.up.chosen
        self._state.set(axes=before[::-1] if across == up else (across, up or across))

    def _choose_best(self) -> None:
        project = self._state.project
        larger = project.growth.model.sequence.tree(-1) if project.growth else None
        pair = telling_pair(project.tree, larger=larger)
        self._state.set(axes=tuple(project.tree.schema.columns[at].name for at in pair))
        self.plot.show_bulk()

    def _offer_show_all(self) -> None:
        self.show_all.setVisible(self.plot.is_zoomed)
        self.show_all.adjustSize()
        self.show_all.move(self.plot.width() - self.show_all.width() - 20, 8)
