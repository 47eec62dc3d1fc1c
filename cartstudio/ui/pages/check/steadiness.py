"""How often the tree's splits and columns come back when it is grown on resampled rows."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from cartstudio.diagram.text import font, width_of
from cartstudio.tree.bootstrap import RESAMPLES, Recurrence
from cartstudio.tree.core.tree import Tree
from cartstudio.ui.base.jobs import Runner
from cartstudio.ui.base.style import theme
from cartstudio.ui.state.follower import Follower
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.controls import button, label, tip
from cartstudio.ui.widgets.layouts import STRETCH, Grow, row, stack
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.bootstrap import recurrence_lines
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.numbers import percent

_WIDEST = 640


class Steadiness(QWidget):
    """The trees are grown only while this is in sight."""

    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._document = state.document
        self._resampled: Tree | None = None
        self._runner = Runner(self)
        self._poll = QTimer(self, interval=200)
        self._poll.timeout.connect(self._show_progress)
        self.title = label(role="card_title")
        self.stop = button(_("Cancel"), lambda: self._give_up(_("Cancelled")), "link")
        self._again = button(_("Start again"), self._resample, "link")
        about = ngettext(
            "The tree is grown again {count} time, on rows drawn at random from the table. A split "
            "that seldom comes back has rivals that do as well, or is luck.",
            "The tree is grown again {count} times, on rows drawn at random from the table. A "
            "split that seldom comes back has rivals that do as well, or is luck.",
            RESAMPLES,
        )
        explanation = label(about, "muted", wraps=True)
        explanation.setToolTip(tip(_("Bootstrap resampling")))
        self.sheet = Sheet(_("How often the tree's splits and columns recur in resamples"))
        self.sheet.setWordWrap(True)
        self.sheet.horizontalHeader().setStretchLastSection(True)
        self.sheet.verticalHeader().setDefaultSectionSize(36)
        self.sheet.cells.extra = self._style
        top = row(self.title, self.stop, self._again, STRETCH)
        parts = top, explanation, 12, Grow(self.sheet)
        self.setLayout(stack(*parts, margins=(20, 18, 16, 12), gap=2))
        Follower(state, self, lambda changed: self._resample(), Aspect.PROJECT)

    def showEvent(self, event: QShowEvent) -> None:
        self._resample()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._runner.job is not None and not event.spontaneous():
            self._give_up("")

    def _resample(self) -> None:
        project = self._document.project
        tree = project.tree
        if tree is self._resampled or not project.has_rows:
            return
        self._resampled = tree
        self._runner.cancel()
        self._fill([])
        if tree.size == 1:
            self._tell(_("This tree has no split"))
            return
        model = project.grown.model
        self._runner.start(
            lambda job: recurrence_lines(Recurrence.of(model, tree, job), tree),
            self._show,
            lambda error: self._give_up(str(error)),
        )
        self._poll.start()
        self._show_progress()

    def _show_progress(self) -> None:
        if job := self._runner.job:
            self._tell(_("Growing the trees… {share}", share=percent(job.fraction or 0, 0)))

    def _show(self, lines: list[list[str]]) -> None:
        self._fill(lines)
        self._tell(_("The first split came back in {often} trees", often=lines[0][1]))

    def _give_up(self, why: str) -> None:
        self._resampled = None
        self._runner.cancel()
        self._tell(why)

    def _tell(self, title: str) -> None:
        self.title.setText(title)
        self.stop.setVisible(self._runner.job is not None)
        self._again.setVisible(self._resampled is None)
        if self._runner.job is None:
            self._poll.stop()

    def _fill(self, lines: list[list[str]]) -> None:
        headings = [_("What"), _("Came back in"), ""] if lines else []
        self.sheet.cells.show(len(lines), headings, lambda line, at: lines[line][at], [1])
        if lines:
            widest = max(width_of(line[0][:120], 13) for line in lines)
            self.sheet.setColumnWidth(0, round(min(widest + 24, _WIDEST)))
            self.sheet.setColumnWidth(1, 130)

    def _style(self, line: int, column: int, role: int) -> object:
        if role == Qt.ItemDataRole.FontRole and column == 1:
            return font(13, bold=True)
        is_remark = role == Qt.ItemDataRole.ForegroundRole and column == 2
        return QColor(theme().muted) if is_remark else None
