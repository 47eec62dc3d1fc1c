"""The plot, under one line that chooses its columns and holds its key and its menu."""

from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from cartstudio.diagram.text import width_of
from cartstudio.tree.explain.projection import best_pair
from cartstudio.tree.explain.regions import is_whole_in
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.plot_view.gestures import PlotGestures
from cartstudio.ui.plot_view.key import Key
from cartstudio.ui.plot_view.pen import Pen
from cartstudio.ui.plot_view.region_plot import RegionPlot
from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.controls import Choice, Line, button, icon_button, label, tip
from cartstudio.ui.widgets.layouts import STRETCH, Grow, row, stack
from cartstudio.wording.catalogue import _, pgettext
from cartstudio.wording.names import column_name

_MARGIN = 14
_CHOICE_FRAME = 34  # A choice is this many pixels wider than its text.
_WIDEST_CHOICE = 320
_FIXED_PARTS = 110  # This is the width of the word "by", the menu, the margins and the gaps.


class PlotPane(QWidget):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self._runner = state.runner(self)
        self.plot = RegionPlot(state)
        self.gestures = PlotGestures(self.plot, state)
        self.pen = Pen(self.plot, state)
        self.up = Choice(_("Column up"), least=1)
        self.across = Choice(_("Column across"), least=1)
        for choice in (self.up, self.across):
            choice.activated.connect(self._choose)
        self.key = Key()
        self.tools = row(
            self.pen.controls, gap=6
        )  # A page may add controls of its own here, before the menu.
        self.menu = QMenu(self, toolTipsVisible=True)
        self._fill_menu()
        more = self._more = icon_button("dots-three", _("More for the plot"), lambda: None)
        more.setMenu(self.menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.remarks = Line(role="small")
        self.show_all = button(_("Show all"), self.plot.show_all, "link")
        self.show_all.hide()
        # Translators: this stands between two columns, as in "Price by Area".
        by = label(pgettext("between the plot's columns", "by"), "muted")
        columns = Grow(self.up, 100), by, Grow(self.across, 100)
        self._beside = row()
        self._below = row(STRETCH, margins=(_MARGIN, 0, _MARGIN, 0))
        parts = *columns, STRETCH, self.show_all, self._beside, 2, self.tools, more
        self._header = row(*parts, margins=(_MARGIN, 9, _MARGIN, 3), gap=6)
        foot = row(Grow(self.remarks), margins=(_MARGIN, 0, _MARGIN, 4))
        self.setLayout(stack(self._header, self._below, Grow(self.plot), foot, gap=0))
        self.plot.box.sigRangeChanged.connect(self._offer_show_all)
        self.plot.box.sigResized.connect(self._offer_show_all)
        self.plot.redrawn.connect(self._show_remarks)
        Follower(state, self, self._refresh, Aspect.PROJECT | Aspect.PLOT | Aspect.LOOK)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._place_key()

    def magnify(self, factor: float) -> None:
        self.plot.magnify(factor)
        self._place_key()

    def _fill_menu(self) -> None:
        state = self._state
        self.best = self._entry(_("&Best pair"), _("Plot the two columns that show the most"))
        self.best.triggered.connect(self._choose_best)
        hint = _("Shade by the tree's answer, with the other columns held at the record's values")
        self.this_record = self._entry(_("&This record's regions"), hint, is_switch=True)
        self.this_record.triggered.connect(state.show_slice)
        hint = _("Point from the record to the nearest places with another answer")
        self.arrows = self._entry(_("&Arrows to what would change it"), hint, is_switch=True)
        self.arrows.triggered.connect(self.plot.show_arrows)
        typical = self._entry(_("Try a &record"), _("Open a record's card, to type its values"))
        typical.triggered.connect(lambda: state.place({}))

    def _entry(self, text: str, hint: str, is_switch: bool = False) -> QAction:
        action = self.menu.addAction(text)
        action.setToolTip(tip(hint))
        action.setCheckable(is_switch)
        return action

    def _refresh(self, _changed: Aspect) -> None:
        state = self._state
        tree = state.project.tree
        columns = [(column_name(tree, each.name), each.name) for each in tree.schema.columns]
        self.across.offer(columns)
        self.up.offer([*columns, (f"({column_name(tree, tree.schema.target.name)})", None)])
        self.across.choose(columns[state.plotted[0]][1])
        self.up.choose(columns[state.plotted[1]][1] if len(state.plotted) > 1 else None)
        for choice in (self.up, self.across):  # The longer name gets more of the room.
            width = min(int(width_of(choice.currentText(), 13)) + _CHOICE_FRAME, _WIDEST_CHOICE)
            choice.setMaximumWidth(width)
            choice.setToolTip(tip(f"{choice.accessibleName()}: {choice.currentText()}"))
            self._header.setStretchFactor(choice, 10 * width)
        has_rows = state.project.has_rows
        self._more.setEnabled(not state.project.source.is_empty_drawing)
        self.this_record.setEnabled(has_rows and not is_whole_in(tree, state.plotted))
        self.this_record.setChecked(state.view.shows_slice(state.project))
        self._place_key()

    def _place_key(self) -> None:
        """The key shares the line of controls, unless it would squeeze the columns' names."""
        room = max(self.width() - 2 * _MARGIN - 2, 100)
        self.key.show_look(self._state.look, room, self.plot.magnification)
        taken = self.up.maximumWidth() + self.across.maximumWidth() + self.tools.sizeHint().width()
        is_beside = self.key.width() <= self.width() - taken - _FIXED_PARTS
        home, other = (self._beside, self._below) if is_beside else (self._below, self._beside)
        if home.indexOf(self.key) < 0:
            other.removeWidget(self.key)
            home.addWidget(self.key)

    def _show_remarks(self) -> None:
        diagram = self.plot.diagram
        self.remarks.setText(diagram.remarks())
        self.remarks.setVisible(bool(self.remarks.text()))
        self.key.setToolTip(tip(diagram.shade_note()))

    def _choose(self) -> None:
        """Choosing the other side's column swaps the two."""
        columns = self._state.project.tree.schema.columns
        before = tuple(columns[at].name for at in self._state.plotted)
        across, up = self.across.chosen, self.up.chosen
        self._state.set(axes=before[::-1] if across == up else (across, up or across))

    def _choose_best(self) -> None:
        project = self._state.project

        def work(_job: Job) -> tuple[int, ...]:
            larger = project.growth.model.sequence.tree(-1) if project.growth else None
            return best_pair(project.tree, project.source.data, larger)

        def show(pair: tuple[int, ...]) -> None:
            self._state.set(axes=tuple(project.tree.schema.columns[at].name for at in pair))
            self.plot.show_bulk()

        self._runner.start(work, show)

    def _offer_show_all(self) -> None:
        self.show_all.setVisible(self.plot.is_zoomed)
