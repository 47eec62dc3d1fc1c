"""Right and wrong: the confusion matrix, in which each count leads to its rows."""

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from cartstudio.diagram.text import font, width_of
from cartstudio.diagram.theme import blend
from cartstudio.project.review import Review
from cartstudio.tree.evaluation.scores import Outcomes
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.base.style import theme
from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.view_state import Aspect, Picked, ViewState
from cartstudio.ui.widgets.controls import label, tip
from cartstudio.ui.widgets.layouts import Grow, stack
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.figures import confusion_table
from cartstudio.wording.lists import answer
from cartstudio.wording.values import class_names

_HEIGHT = 400  # The lines share this many pixels, within the limits below.
_LINE = (28, 84)
_WIDTH = 900
_COLUMN = (76, 170)
_ROOMY = 44


class Matrix(QWidget):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self._runner = state.runner(self)
        self._review: Review | None = None
        self.title = label(role="card_title", wraps=True)
        self.title.setToolTip(
            tip(_("The confusion matrix. “Found” is recall, and “Calls right” is precision."))
        )
        self._about = label(role="muted", wraps=True)
        self.sheet = Sheet(_("What the rows really are, against what the tree answered"))
        self.sheet.setWordWrap(True)
        self.sheet.setSelectionBehavior(self.sheet.SelectionBehavior.SelectItems)
        self.sheet.setSelectionMode(self.sheet.SelectionMode.SingleSelection)
        self.sheet.cells.extra = self._style
        self.sheet.clicked.connect(self._pick)
        self.sheet.activated.connect(self._pick)
        parts = self.title, self._about, 12, Grow(self.sheet)
        self.setLayout(stack(*parts, margins=(20, 18, 16, 12), gap=2))
        Follower(state, self, self._refresh, Aspect.PROJECT)

    def _refresh(self, changed: Aspect) -> None:
        project = self._state.document.project
        earlier = self._review
        self._review = None
        self.title.clear()
        self.sheet.cells.show(0, [], lambda line, at: "")
        target = project.tree.schema.target
        if not (project.has_rows and project.assessment.score and target.outcome.is_right_or_wrong):
            return
        about = [
            _("Each line is what the rows really are, and each column what the tree answered."),
            _("Click a count to list its rows."),
        ]
        if project.assessment.flagging:
            about.append(_("The cut-off has no part in this."))
        self._about.setText(" ".join(about))

        def work(job: Job) -> tuple[Review, list[list[str]]]:
            review = Review.of(project, earlier=earlier).prepared()
            return review, confusion_table(_outcomes(review), class_names(target))

        self._runner.start(work, lambda done: self._show(*done))

    def _show(self, review: Review, table: list[list[str]]) -> None:
        self._review = review
        assert review.confusion is not None
        rows = int(review.confusion.sum())
        self.title.setText(
            ngettext(
                "{wrong} of {count} unseen row got a wrong answer",
                "{wrong} of {count} unseen rows got a wrong answer",
                rows,
                wrong=rows - int(review.confusion.trace()),
            )
        )
        headings, *cells = table
        sheet = self.sheet
        sheet.verticalHeader().setDefaultSectionSize(int(np.clip(_HEIGHT / len(cells), *_LINE)))
        counts = range(1, len(headings))
        sheet.cells.show(len(cells), headings, lambda line, at: cells[line][at], counts)
        least = np.clip(_WIDTH / len(headings), *_COLUMN)
        widths = [width_of(heading[:26], 13) + 22 for heading in headings]
        for at, width in enumerate([max(widths), *widths[1:]]):
            sheet.setColumnWidth(at, round(max(width, least)))

    def _style(self, line: int, column: int, role: int) -> object:
        confusion = self._review.confusion if self._review else None
        if confusion is None or not (line < len(confusion) and 0 < column <= len(confusion)):
            return None
        if role == Qt.ItemDataRole.FontRole and self.sheet.rowHeight(line) >= _ROOMY:
            return font(20, bold=line == column - 1)
        if role != Qt.ItemDataRole.BackgroundRole or not confusion[line, column - 1]:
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
        called = index.column() - 1
        names = class_names(project.tree.schema.target)
        if not (truth < len(names) and 0 <= called < len(names)):
            return
        outcomes = _outcomes(review)
        rows = outcomes.rows[(outcomes.truth == truth) & (outcomes.predictions == called)]
        if len(rows):
            # Translators: this follows a number of rows.
            about = _(
                "of {truth} that were called {answer} while unseen",
                truth=answer(names[truth]),
                answer=answer(names[called]),
            )
            # Not translated: this is a key.
            is_test_file = project.assessment.score.basis == "test file"
            self._state.pick(Picked(np.unique(rows), about, is_test_file, follows_tree=True))
            self._state.open_page(PageName.DATA)


def _outcomes(review: Review) -> Outcomes:
    assert review.unseen.by_class is not None
    return review.unseen.by_class
