"""The pinned tree beside the current one. It follows the main window while it is open."""

from PySide6.QtCore import QModelIndex, QRectF
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QWidget

from cartstudio import words
from cartstudio.diagram.look import Look
from cartstudio.diagram.tree.fitting import READABLE, Fitter
from cartstudio.diagram.tree.tree_diagram import TreeDiagram
from cartstudio.diagram.tree.wording import Wording
from cartstudio.project.comparing import Comparison
from cartstudio.project.state import Project
from cartstudio.ui.base.style import theme
from cartstudio.ui.dialogs.dialog import Dialog
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.tree_view.item import TreeItem
from cartstudio.ui.tree_view.legend import Legend
from cartstudio.ui.widgets.canvas import Canvas
from cartstudio.ui.widgets.controls import Line, label
from cartstudio.ui.widgets.frames import show_rows
from cartstudio.ui.widgets.layouts import Grow, divider, framed, resize_to_fit, row, stack
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.comparing import comparison_verdict
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.scores import readability_note, score_phrases
from cartstudio.wording.settings import choice_words
from cartstudio.wording.values import class_name

_ROOM = 640, 420  # a little more than there is, as each side can be zoomed


class _Side(QWidget):
    def __init__(self, name: str, project: Project, state: ViewState) -> None:
        super().__init__()
        self._name = name
        self._state = state
        self._item = TreeItem(self._diagram(project))
        self.canvas = Canvas(self._item)
        self.canvas.setAccessibleName(f"{name} tree")
        self.title = Line(role="strong")
        self.score = Line(role="muted")
        self.legend = Legend(self._item.diagram.look)
        self.setLayout(stack(self.title, self.score, self.legend, self.canvas, gap=2))

    def show_project(self, project: Project) -> None:
        diagram = self._diagram(project)
        self._item.show_diagram(diagram)
        self.legend.show_look(diagram.look, diagram.notes())
        method = choice_words("method")[project.settings.method] + (
            ", edited" if project.is_edited else ""
        )
        self.title.setText(f"{self._name}: {method}, {words.leaves(project.tree.leaf_count)}")
        # The verdict compares the trees themselves, whose cut-offs may differ.
        self.score.setText(words.sentence(score_phrases(project.with_cut_off(None))[0]))
        self.canvas.setBackgroundBrush(QColor(theme().paper))
        self.canvas.extent = QRectF(0, 0, *diagram.layout.size)
        self.canvas.fit()

    def _diagram(self, project: Project) -> TreeDiagram:
        view = self._state.view
        wording = Wording(project.tree, project.looking_for)
        layout = Fitter(wording, _ROOM, READABLE, view.sideways).opening(0)
        return TreeDiagram(layout, Look.of(project.tree, theme(), view.colours, wording.focus))


class CompareWindow(Dialog):
    def __init__(self, parent: QWidget, state: ViewState) -> None:
        super().__init__(parent, "Compare trees")
        self._state = state
        self._document = state.document
        self.pinned = state.document.project
        self.comparison: Comparison | None = None
        self.sides = _Side("Pinned", self.pinned, state), _Side("Current", self.pinned, state)
        self.verdict = label(wraps=True)
        self.count = label(role="strong")
        self.sheet = Sheet("Rows on which the trees disagree")
        self.sheet.setMaximumHeight(150)
        self.sheet.clicked.connect(self._trace)
        trees = row(Grow(self.sides[0]), divider(), Grow(self.sides[1]), gap=14)
        verdict = framed(row(self.verdict, margins=(12, 8, 12, 8)), "band")
        layout = stack(verdict, Grow(trees), self.count, self.sheet, gap=8)
        self.hold(layout, {}, leave="Close")
        resize_to_fit(self, 1180, 680)
        self._document.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        self._runner.cancel()
        if self.isVisible():
            pinned = self.pinned
            current = self._document.project
            for side, project in zip(self.sides, (pinned, current), strict=True):
                side.show_project(project)
            self.comparison = None
            self._runner.start(lambda _: Comparison.of(pinned, current), self._show)

    def _show(self, comparison: Comparison) -> None:
        self.comparison = comparison
        project = self._document.project
        verdict = comparison_verdict(comparison, project.tree)
        self.verdict.setText(f"{verdict} {readability_note(project)}".rstrip())
        rows = comparison.disagreeing
        answers = comparison.predictions
        self.sheet.setVisible(rows is not None and len(rows) > 0)
        if rows is None or answers is None:
            self.count.clear()
            return
        table = project.grown.recipe.table
        target = project.tree.schema.target
        frame = table.frame[sorted(table.frame.columns, key=lambda name: name != target.name)]
        extent = (
            f"disagree on {words.count(len(rows), 'row')}" if len(rows) else "agree on every row"
        )
        order = ", the widest gaps first" if target.is_number and len(rows) else ""
        self.count.setText(f"They {extent} of the table{order}.")

        def answer(side: int, at: int) -> str:
            if target.is_number:
                return words_for(project.tree).measure(answers[side][at])
            return class_name(target, int(answers[side][at]))

        leading = {
            "Row": lambda at: table.row_numbers[at],
            "Pinned says": lambda at: answer(0, at),
            "Current says": lambda at: answer(1, at),
        }
        show_rows(self.sheet, frame, rows, leading)
        self.sheet.fit_columns(is_sortable=False)

    def _trace(self, index: QModelIndex) -> None:
        if self.comparison is not None and self.comparison.disagreeing is not None:
            self._state.trace_row(int(self.comparison.disagreeing[index.row()]))
