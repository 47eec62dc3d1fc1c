"""The right of the window: the plot, with its choice of columns and of view, and its caption."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QMenu, QSizePolicy, QToolButton, QWidget

from cartstudio.tree.explain.projection import best_pair
from cartstudio.tree.explain.regions import is_whole_in
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.plot_view.gestures import PlotGestures
from cartstudio.ui.plot_view.key import Key
from cartstudio.ui.plot_view.region_plot import RegionPlot
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import Choice, button, icon_button, label, tip
from cartstudio.ui.widgets.layouts import Grow, framed, row, stack


class PlotPane(QWidget):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self._runner = state.runner(self)
        self.plot = RegionPlot(state)
        self.gestures = PlotGestures(self.plot, state)
        self.across = Choice("Column across", least=4)
        self.up = Choice("Column up", least=4)
        for choice in (self.across, self.up):
            choice.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            choice.activated.connect(self._choose)
        hint = "Plot the two columns that show the most of this tree"
        self.best = button("Best pair", self._choose_best, "compact", hint)
        hint = "Shade each part of the plot by the rows that lie in it"
        self.all_rows = button("All rows", lambda: state.show_slice(False), "segment", hint)
        hint = "Shade by the tree's answer, with the other columns held at the record's values"
        self.this_record = button("This record", lambda: state.show_slice(True), "segment", hint)
        views = QButtonGroup(self)
        for each in (self.all_rows, self.this_record):
            each.setCheckable(True)
            views.addButton(each)
        self.switch = framed(row(self.all_rows, self.this_record, gap=0), "segments")
        self.key = Key(state.look)
        self.menu = QMenu(self)
        more = icon_button("dots-three", "More for the plot", lambda: None)
        more.setMenu(self.menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.caption = label(role="small", wraps=True)
        self.caption.setFixedHeight(32)  # so that the plot keeps still as the words change
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.show_all = button("Show all", self.plot.show_all, "compact")
        self.show_all.hide()
        columns = Grow(self.across), label("by", "muted"), Grow(self.up)
        self._choices = row(*columns, self.best, more, gap=6)
        header = stack(
            self._choices, row(self.switch, Grow(self.key)), margins=(10, 8, 10, 2), gap=5
        )
        foot = row(Grow(self.caption), self.show_all, margins=(12, 0, 12, 2))
        self.setLayout(stack(header, Grow(self.plot), foot, gap=2))
        self.plot.box.sigRangeChanged.connect(self._offer_show_all)
        self.plot.box.sigResized.connect(self._offer_show_all)
        state.changed.connect(self._refresh)

    def _refresh(self) -> None:
        names = [column.name for column in self._state.project.tree.schema.columns]
        plotted = self._state.plotted
        self.across.offer_names(names, names[plotted[0]])
        target = self._state.project.tree.schema.target
        alone = f"({target.name})" if target.is_number else "(the classes)"
        self.up.offer([*((name, name) for name in names), (alone, None)])
        self.up.choose(names[plotted[1]] if len(plotted) > 1 else None)
        for choice in (self.across, self.up):  # the longer name gets more of the room
            self._choices.setStretchFactor(choice, min(len(choice.currentText()), 20) + 5)
        project = self._state.project
        self.switch.setVisible(project.has_rows and not is_whole_in(project.tree, plotted))
        (self.this_record if self._state.view.is_sliced else self.all_rows).setChecked(True)
        self.key.show_look(self._state.look)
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

        def work(_: Job) -> tuple[int, ...]:
            larger = project.growth.model.sequence.tree(-1) if project.growth else None
            return best_pair(project.tree, project.source.data, larger)

        def show(pair: tuple[int, ...]) -> None:
            self._state.set(axes=tuple(project.tree.schema.columns[at].name for at in pair))
            self.plot.show_bulk()

        self._runner.start(work, show)

    def _offer_show_all(self) -> None:
        self.show_all.setVisible(self.plot.is_zoomed)
