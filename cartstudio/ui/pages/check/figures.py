"""The figures from unseen rows with their ranges, beside one large chart."""

from itertools import count

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QHelpEvent
from PySide6.QtWidgets import QHeaderView, QToolTip, QWidget

from cartstudio.diagram.text import font, width_of
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.base.style import theme
from cartstudio.ui.commands.output import Output
from cartstudio.ui.pages.check.charts import ChartPane
from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.controls import Choice, label, tip
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Scroller, framed, row, stack
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.catalogue import _
from cartstudio.wording.charts import Chart
from cartstudio.wording.figures import figure_cells, figures_basis, review_chart, why_few_are_found
from cartstudio.wording.values import sought_names
from cartstudio.wording.verdict import score_notes

_NAME, _TERM, _VALUE, _RANGE = range(4)
_LINE = 46
_LARGE = 20
_SIDE = 470


class FigureSheet(Sheet):
    """A figure's technical name is in its tooltip, and in a copy of it."""

    def __init__(self) -> None:
        super().__init__(_("Figures on unseen rows, with 95% intervals"))
        self.setWordWrap(True)
        self.horizontalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_LINE)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.cells.extra = self._style

    def show_figures(self, lines: list[list[str]]) -> None:
        headings = _("Figure"), _("Technical name"), _("Value"), _("95% interval")
        self.cells.show(len(lines), headings, lambda line, at: lines[line][at], [_VALUE, _RANGE])
        self.setColumnHidden(_TERM, True)
        self.horizontalHeader().setSectionResizeMode(_NAME, QHeaderView.ResizeMode.Stretch)
        for at, size in ((_VALUE, _LARGE), (_RANGE, 13)):
            widest = max((width_of(line[at], size, True) for line in lines), default=0)
            self.setColumnWidth(at, round(widest + 26))
        if lines:
            self.setFixedHeight(len(lines) * _LINE + 2)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (line := self.rowAt(event.y())) >= 0:
            QToolTip.showText(event.globalPos(), tip(self.cells.text(line, _TERM)), self)
            return True
        return super().viewportEvent(event)

    def _style(self, line: int, column: int, role: int) -> object:
        if role == Qt.ItemDataRole.FontRole and column == _VALUE:
            return font(_LARGE, bold=True)
        if role == Qt.ItemDataRole.ForegroundRole and column == _RANGE:
            return QColor(theme().muted)
        return None


class Figures(QWidget):
    def __init__(self, state: ViewState, output: Output) -> None:
        super().__init__()
        self._document = state.document
        self._runner = state.runner(self)
        self._classes: object = None
        self.review: Review | None = None
        self.basis = label(role="muted", wraps=True)
        self.wanted = Choice(_("Class for the figures and the chart"), least=18)
        self._for_class = framed(row(label(_("For the class"), "muted"), self.wanted, STRETCH))
        self.sheet = FigureSheet()
        self.advice = label(wraps=True)
        self.advice.hide()
        self.notes = label(role="muted", wraps=True)
        self.charts = ChartPane(state.document, output)
        self.wanted.activated.connect(self._work_out)
        self.charts.kind.activated.connect(self._work_out)
        parts = self._for_class, self.basis, self.sheet, 8, self.advice, 4, self.notes
        side = Scroller(stack(*parts, STRETCH))
        side.setFixedWidth(_SIDE)
        self.setLayout(row(side, Grow(self.charts), margins=(20, 18, 16, 12), gap=32))
        Follower(state, self, self._refresh, Aspect.PROJECT | Aspect.LOOK)

    def _refresh(self, changed: Aspect) -> None:
        project = self._document.project
        if not project.has_rows or project.assessment.score is None:
            return
        self._offer_classes(project)
        self.charts.follow(project)
        self.notes.setText("\n\n".join(score_notes(project)))
        if self.review is not None and self.review.project.tree is not project.tree:
            self._show(None, None)
        self._work_out()

    def _offer_classes(self, project: Project) -> None:
        """The user's choice is kept while the classes stay the same."""
        target = project.tree.schema.target
        wanted = project.segments.wanted
        if (target.name, target.classes, wanted) != self._classes:
            self._classes = target.name, target.classes, wanted
            self.wanted.offer(zip(sought_names(target), count()))
            if self.wanted.count():
                self.wanted.choose(
                    project.tree.class_value.first_checked if wanted is None else wanted
                )
        self._for_class.setVisible(wanted is None and self.wanted.count() > 0)

    def _work_out(self) -> None:
        project = self._document.project
        earlier = self.review
        wanted = self.wanted.chosen
        kind = self.charts.kind.chosen

        def work(job: Job) -> tuple[Review, Chart | None]:
            review = Review.of(project, wanted, earlier)
            return review.prepared(), review_chart(review, kind)

        self._runner.start(work, lambda done: self._show(*done))

    def _show(self, review: Review | None, chart: Chart | None) -> None:
        self.review = review
        if review is not None:
            self.basis.setText(figures_basis(review))
        self.advice.setText(why_few_are_found(review) if review else "")
        self.advice.setVisible(bool(self.advice.text()))
        self.sheet.show_figures(list(figure_cells(review).values()) if review else [])
        self.charts.show_chart(review, chart)
