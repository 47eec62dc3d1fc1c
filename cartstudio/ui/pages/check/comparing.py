"""The pinned tree beside the current one, with the verdict and the rows on which they disagree."""

from PySide6.QtCore import QModelIndex, QRectF
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QWidget

from cartstudio.diagram.looks import look_of
from cartstudio.diagram.tree.fitting import READABLE, Fitter
from cartstudio.diagram.tree.tree_diagram import TreeDiagram
from cartstudio.diagram.tree.wording import Wording
from cartstudio.project.comparing import Comparison
from cartstudio.project.state import Project
from cartstudio.ui.base.style import theme
from cartstudio.ui.commands.compare_commands import CompareCommands
from cartstudio.ui.pages.tree.size_control import SizeControl
from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.tree_view.item import TreeItem
from cartstudio.ui.tree_view.legend import Legend
from cartstudio.ui.widgets.canvas import Canvas
from cartstudio.ui.widgets.controls import Line, button, label
from cartstudio.ui.widgets.frames import show_rows
from cartstudio.ui.widgets.layouts import STRETCH, Grow, divider, framed, row, stack
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.comparing import comparison_verdict
from cartstudio.wording.finding import score_line
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.scores import readability_note
from cartstudio.wording.settings import method_name

_ROOM = 640, 420  # This is a little more than there is, as each side can be zoomed.


class _Side(QWidget):
    def __init__(self, name: str, project: Project, state: ViewState) -> None:
        super().__init__()
        self._name = name
        self._state = state
        self._drawn: object = None
        self._item = TreeItem(self._diagram(project))
        self.canvas = Canvas(self._item)
        self.canvas.setAccessibleName(name)
        self.title = Line(role="strong")
        self.score = label(role="muted", wraps=True)
        self.legend = Legend(self._item.diagram.look)
        self.setLayout(stack(self.title, self.score, Grow(self.canvas), self.legend, gap=2))

    def show_project(self, project: Project) -> None:
        if (project, theme()) == self._drawn:
            return
        self._drawn = project, theme()
        diagram = self._diagram(project)
        self._item.show_diagram(diagram)
        self.legend.explain(diagram)
        size = ngettext("{count} segment", "{count} segments", project.tree.leaf_count)
        if project.is_edited:
            size = _("{segments}, edited", segments=size)
        method = words_for(project.tree).method_title(method_name(project.settings.method))
        self.title.setText(_("{tree}: {method}, {size}", tree=self._name, method=method, size=size))
        self.score.setText(score_line(project))
        self.canvas.setBackgroundBrush(QColor(theme().paper))
        self.canvas.extent = QRectF(0, 0, *diagram.layout.size)
        self.canvas.fit()

    def _diagram(self, project: Project) -> TreeDiagram:
        view = self._state.view
        wording = Wording.of(project)
        layout = Fitter(wording, _ROOM, READABLE, view.sideways).opening(0)
        return TreeDiagram(layout, look_of(project.tree, theme(), view.colours, wording.focus))


class Comparing(QWidget):
    def __init__(self, state: ViewState, commands: CompareCommands) -> None:
        super().__init__()
        self._state = state
        self._commands = commands
        self._runner = state.runner(self)
        self._comparison: Comparison | None = None
        self._is_behind = False  # Another tree was pinned while this was out of sight.
        self.sides: list[_Side] = []  # These are made when a tree is first pinned.
        self.verdict = label(role="card_title", wraps=True)
        how = _(
            "Pin it, and then change its size, its columns or its method. You will see both trees "
            "on the same unseen rows, and whether the difference is more than luck."
        )
        self._pin = button(_("Pin this tree"), commands.pin.trigger, "primary")
        self._invitation = framed(
            stack(label(how, "muted", wraps=True), 8, row(self._pin, STRETCH), STRETCH)
        )
        self.sizes = SizeControl(state.document)
        self.sizes.summary.setObjectName("")  # The Tree page's is the one that is known by name.
        self.disagreement = button("", self._list_or_hide, "link")
        self.sheet = Sheet(_("Rows on which the trees disagree"))
        self.sheet.setFixedHeight(170)
        self.sheet.hide()
        self.sheet.clicked.connect(self._trace)
        self.sheet.activated.connect(self._trace)
        self._trees = row(gap=14)
        again = button(_("Pin the current tree instead"), commands.pin.trigger, "link")
        unpin = button(_("Unpin"), commands.unpin, "link")
        foot = row(Grow(row(self.disagreement, STRETCH, again, unpin)), Grow(self.sizes), gap=28)
        self._both = framed(stack(Grow(self._trees), self.sheet, foot, margins=(0, 8, 0, 0)))
        parts = self.verdict, Grow(self._invitation), Grow(self._both)
        self.setLayout(stack(*parts, margins=(20, 18, 16, 8), gap=2))
        Follower(state, self, lambda changed: self._refresh(), Aspect.PROJECT | Aspect.LOOK)
        commands.pinned_changed.connect(self._follow_pin)

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_behind:
            self._refresh()

    def _follow_pin(self) -> None:
        self._is_behind = True
        if self.isVisible():
            self._refresh()

    def _refresh(self) -> None:
        self._is_behind = False
        self._runner.cancel()
        self._comparison = None
        self.sheet.cells.show(0, [], lambda line, at: "")
        pinned = self._commands.pinned
        current = self._state.document.project
        self._pin.setEnabled(self._commands.pin.isEnabled())
        self._invitation.setVisible(pinned is None)
        self._both.setVisible(pinned is not None)
        if pinned is None:
            self.verdict.setText(_("Would another tree do better than this one?"))
            return
        if not self.sides:
            self._make_sides(pinned)
        pinned = pinned.with_horizon_of(current)
        for side, project in zip(self.sides, (pinned, current), strict=True):
            side.show_project(project)
        self._runner.start(lambda job: Comparison.of(pinned, current), self._show)

    def _make_sides(self, project: Project) -> None:
        self.sides = [_Side(name, project, self._state) for name in (_("Pinned"), _("Current"))]
        self._trees.addWidget(self.sides[0], 1)
        self._trees.addWidget(divider())
        self._trees.addWidget(self.sides[1], 1)

    def _show(self, comparison: Comparison) -> None:
        pinned = self._commands.pinned
        current = self._state.document.project
        if pinned is None:
            return
        self._comparison = comparison
        sentences = [comparison_verdict(comparison, current.tree), readability_note(current)]
        if pinned.tree is current.tree:
            sentences = [_("This tree is pinned. Now change its size below, or anything else.")]
        self.verdict.setText(" ".join(filter(None, sentences)))
        rows = comparison.disagreeing
        count = 0 if rows is None else len(rows)
        self.disagreement.setVisible(rows is not None)
        self.disagreement.setEnabled(count > 0)
        self.disagreement.setText(
            ngettext("They disagree on {count} row", "They disagree on {count} rows", count)
            if count
            else _("They agree on every row")
        )
        if not count:
            self.sheet.hide()
        elif self.sheet.isVisibleTo(self):
            self._list_rows()

    def _list_or_hide(self) -> None:
        self.sheet.setVisible(not self.sheet.isVisible())
        self._list_rows()

    def _list_rows(self) -> None:
        pinned = self._commands.pinned
        current = self._state.document.project
        rows = self._comparison.disagreeing if self._comparison else None
        if pinned is None or rows is None:
            return
        earlier = pinned.with_horizon_of(current)
        table = current.grown.recipe.table
        target = current.tree.schema.target.name
        leading = {
            _("Row"): lambda at: table.row_numbers[at],
            _("Pinned says"): lambda at: _answer(earlier, at),
            _("Current says"): lambda at: _answer(current, at),
        }
        show_rows(self.sheet, table, target, rows, leading)
        self.sheet.fit_columns(is_sortable=False)

    def _trace(self, index: QModelIndex) -> None:
        if self._comparison is not None and self._comparison.disagreeing is not None:
            self._state.trace_row(int(self._comparison.disagreeing[index.row()]))
            self._state.open_page(PageName.TREE)


def _answer(project: Project, row: int) -> str:
    return words_for(project.tree).answer(int(project.assessment.leaf_of_row[row]))
