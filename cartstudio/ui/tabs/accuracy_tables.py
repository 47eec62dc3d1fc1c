"""The Accuracy tab's tables: figures with intervals, the confusion matrix, and recurrence."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import count

import numpy as np
from PySide6.QtCore import QModelIndex, QSize, Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QWidget

from cartstudio import words
from cartstudio.diagram.text import width_of
from cartstudio.diagram.theme import blend
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.bootstrap import RESAMPLES, Recurrence
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.figures import ScoredRows
from cartstudio.ui.base.jobs import Runner
from cartstudio.ui.base.style import theme
from cartstudio.ui.state.view_state import Picked, ViewState
from cartstudio.ui.widgets.controls import Choice, Line, button, tip
from cartstudio.ui.widgets.layouts import STRETCH, Grow, row, stack
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.bootstrap import recurrence_lines
from cartstudio.wording.figures import confusion_table, figure_cells, figures_basis
from cartstudio.wording.values import class_names

_FIGURES = ("Figures", "figures")
_MATRIX = ("Right and wrong", "matrix")
_RECURRENCE = ("How steady", "recurrence")
_WIDTH = 470


class TablePane(QWidget):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self._review: Review | None = None
        self._classes: object = None
        self._resampled: Tree | None = None
        self._resampling_note = ""
        self._without_review = ""
        self.kind = Choice("Table", least=12)
        self.kind.activated.connect(self._choose)
        self.wanted = Choice("Class for the figures and the chart")
        self.note = Line(role="small")
        self.stop = button("Cancel", self._stop, "link")
        self.figures = _list("Figures on unseen rows, with 95% intervals")
        self.figures.cells.extra = _mute_remarks({1, 3})
        self.recurrence = _list("How often the tree's splits and columns recur in resamples")
        self.recurrence.cells.extra = _mute_remarks({2})
        self.matrix = Sheet("What the rows really are, against what the tree answered")
        self.matrix.setToolTip(
            tip("The confusion matrix. “Found” is recall; “Calls right” is precision.")
        )
        self.matrix.setSelectionBehavior(self.matrix.SelectionBehavior.SelectItems)
        self.matrix.setSelectionMode(self.matrix.SelectionMode.SingleSelection)
        self.matrix.cells.extra = self._shade
        self.matrix.clicked.connect(self._pick)
        self.matrix.activated.connect(self._pick)
        self.resampler = Runner(self)
        self.resampler.busy_changed.connect(self._arrange)
        self._poll = QTimer(self, interval=200)
        self._poll.timeout.connect(self._arrange)
        top = row(self.kind, self.wanted, self.note, self.stop, STRETCH)
        sheets = map(Grow, (self.figures, self.matrix, self.recurrence))
        self.setLayout(stack(top, *sheets, gap=2))
        self.setMaximumWidth(_WIDTH)
        self.setMinimumWidth(300)

    def sizeHint(self) -> QSize:
        return QSize(_WIDTH, 100)

    def follow(self, project: Project) -> None:
        """Offer what suits this tree, and keep the user's choice while the classes stay."""
        target = project.tree.schema.target
        wanted = project.segments.wanted
        self._without_review = (
            "" if project.assessment.score else "No unseen rows have tested this tree."
        )
        if (target.name, target.classes, wanted) != self._classes:
            self._classes = target.name, target.classes, wanted
            self.kind.offer([_FIGURES, *[_MATRIX] * (not target.is_number), _RECURRENCE])
            self.wanted.offer([] if target.is_number else zip(class_names(target), count()))
            if not target.is_number:
                self.kind.choose("matrix" if wanted is None else "figures")
                self.wanted.choose(project.tree.class_value.rarest if wanted is None else wanted)
        self.wanted.setVisible(wanted is None and not target.is_number)
        if project.tree is not self._resampled:
            self.resampler.cancel()
            self._resampled = None
            _fill(self.recurrence, [], ["What", "Resamples", "Remark"])
            self._resample()
        self._arrange()

    def show_review(self, review: Review | None) -> None:
        self._review = review
        lines = list(figure_cells(review).values()) if review else []
        _fill(self.figures, lines, ["Figure", "Technical name", "Value", "95% interval"], [2], 1)
        if review and isinstance(review.unseen, ScoredRows):
            classes = review.project.tree.schema.target.classes
            headings, *cells = confusion_table(review.unseen.outcomes, classes)
            self.matrix.cells.show(
                len(cells), headings, lambda line, at: cells[line][at], range(1, len(headings))
            )
            self.matrix.fit_columns(is_sortable=False)
        else:
            self.matrix.cells.show(0, [], lambda *_: "")
        self._arrange()

    def _choose(self) -> None:
        self._resample()
        self._arrange()

    def _arrange(self) -> None:
        kind = self.kind.chosen
        job = self.resampler.job
        self.figures.setVisible(kind == "figures")
        self.matrix.setVisible(kind == "matrix")
        self.recurrence.setVisible(kind == "recurrence")
        self.stop.setVisible(job is not None)
        if job is None:
            self._poll.stop()
        if kind == "recurrence":
            busy = job and f"Growing on resampled rows… {job.fraction or 0:.0%}"
            self.note.setText(busy or self._resampling_note)
        elif self._review is None:
            self.note.setText(self._without_review)
        elif kind == "figures":
            self.note.setText(figures_basis(self._review))
        else:
            about = ", by the tree's answers" * (
                self._review.project.assessment.flagging is not None
            )
            self.note.setText(f"Unseen rows{about}. Click a count to pick them.")

    # Recurrence

    def _resample(self) -> None:
        project = self._state.document.project
        tree = project.tree
        if self.kind.chosen != "recurrence" or tree is self._resampled:
            return
        self._resampled = tree
        if tree.size == 1:
            self._resampling_note = "This tree has no split."
            return
        self._resampling_note = f"In {RESAMPLES} trees of this size, grown on resampled rows"
        work = partial(Recurrence.of, project.grown.model, tree)
        self.resampler.start(
            lambda job: recurrence_lines(work(job), tree),
            lambda lines: _fill(self.recurrence, lines, self.recurrence.cells.headings, [1]),
            lambda error: self._stop(str(error)),
        )
        self._poll.start()

    def _stop(self, why: str = "Cancelled. Choose it again to start over.") -> None:
        self._resampled = None
        self._resampling_note = why
        self.resampler.cancel()

    # The confusion matrix

    def _shade(self, line: int, column: int, role: int) -> QColor | None:
        confusion = self._review.confusion if self._review else None
        if role != Qt.ItemDataRole.BackgroundRole or confusion is None:
            return None
        classes = len(confusion)
        if not (line < classes and 0 < column <= classes and confusion[line, column - 1]):
            return None
        share = confusion[line, column - 1] / confusion[line].sum()
        colour = theme().accent if line == column - 1 else theme().warning
        return QColor(blend(theme().paper, colour, 0.08 + 0.2 * share))

    def _pick(self, index: QModelIndex) -> None:
        review = self._review
        project = self._state.document.project
        if review is None or review.project is not project or project.assessment.score is None:
            return
        truth = index.row()
        answer = index.column() - 1
        classes = project.tree.schema.target.classes
        if truth < len(classes) and 0 <= answer < len(classes):
            assert isinstance(review.unseen, ScoredRows)
            outcomes = review.unseen.outcomes
            rows = outcomes.rows[(outcomes.truth == truth) & (outcomes.predictions == answer)]
            about = f"of {classes[truth]} that were called {classes[answer]} while unseen"
            is_test_file = project.assessment.score.basis == "test file"
            self._state.pick(Picked(np.unique(rows), about, is_test_file, follows_tree=True))
            self.note.setText(
                f"{words.count(len(rows), 'row')} picked: see the plot and the Rows tab."
            )


def _list(name: str) -> Sheet:
    """A table whose lines explain themselves."""
    sheet = Sheet(name)
    sheet.horizontalHeader().hide()
    sheet.verticalHeader().setDefaultSectionSize(22)
    return sheet


def _fill(
    sheet: Sheet,
    lines: list[list[str]],
    headings: Sequence[str],
    numeric: Collection[int] = (),
    stretched: int = 0,
) -> None:
    """The `stretched` column is the one that is shortened if there is too little room."""
    sheet.cells.show(len(lines), headings, lambda line, at: lines[line][at], numeric)
    for at, texts in enumerate(zip(*lines, strict=True)):
        widest = max(width_of(text[:60], 13) for text in texts)
        sheet.setColumnWidth(at, round(min(widest + 14 + 7 * (at in numeric), 220)))
    sheet.horizontalHeader().setSectionResizeMode(stretched, QHeaderView.ResizeMode.Stretch)


def _mute_remarks(columns: Collection[int]) -> Callable[[int, int, int], object]:
    def colour(_: int, column: int, role: int) -> QColor | None:
        is_muted = role == Qt.ItemDataRole.ForegroundRole and column in columns
        return QColor(theme().muted) if is_muted else None

    return colour
