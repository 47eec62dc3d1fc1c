"""The Check page: the verdict, and under it one part of the evidence at a time."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from cartstudio.project.state import Project
from cartstudio.ui.pages.check.comparing import Comparing
from cartstudio.ui.pages.check.figures import Figures
from cartstudio.ui.pages.check.matrix import Matrix
from cartstudio.ui.pages.check.method import CheckChoice
from cartstudio.ui.pages.check.steadiness import Steadiness
from cartstudio.ui.pages.page import Commands, Page
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.controls import button, label, named
from cartstudio.ui.widgets.headline import Headline
from cartstudio.ui.widgets.layouts import STRETCH, Grow, framed, row, stack
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.screening import training_sentence
from cartstudio.wording.verdict import verdict


class CheckPage(Page):
    def __init__(self, state: ViewState, commands: Commands) -> None:
        super().__init__(state, commands)
        document = state.document
        self.check = CheckChoice(document)
        self._leave_out = button("", self._leave_out_leaks, "link")
        self._test = button(_("Test on another file…"), self.check.test_on_a_file, "link")
        self._finish = button(_("Check it now"), document.check_again, "link")
        self.headline = Headline(self._leave_out, self._test, self._finish, wraps=True)
        self.figures = Figures(state, commands.exports.output)
        self.matrix = Matrix(state)
        self.steadiness = Steadiness(state)
        self.comparing = Comparing(state, commands.edits.comparing)
        self._parts: dict[QWidget, str] = {
            self.figures: _("Figures and charts"),
            self.matrix: _("Right and wrong"),
            self.steadiness: _("How steady"),
            self.comparing: _("Compare two trees"),
        }
        self.tabs = named(QTabBar(drawBase=False, expanding=False), _("Parts of the check"))
        self._stack = QStackedWidget()
        for part, name in self._parts.items():
            self.tabs.addTab(name)
            self._stack.addWidget(part)
        self._empty = label(role="muted", wraps=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack.addWidget(self._empty)
        self._stack.setCurrentWidget(self._empty)
        how = label(_("How it is checked"), "muted"), self.check
        self._bar = framed(row(self.tabs, STRETCH, *how, margins=(8, 6, 16, 0)))
        self.setLayout(stack(self.headline, self._bar, Grow(self._stack), gap=0))
        self.tabs.currentChanged.connect(self._show_part)
        commands.edits.comparing.comparison_wanted.connect(self._open_comparison)
        document.pending_changed.connect(self._offer_to_finish)
        document.refused.connect(self._refuse)

    def refresh(self, changed: Aspect) -> None:
        project = self.state.document.project
        self.headline.say(*verdict(project))
        leaks = len(project.source.roles.leaks) if project.has_rows else 0
        self._leave_out.setText(ngettext("Leave it out", "Leave them out", leaks))
        self._leave_out.setVisible(leaks > 0)
        has_score = project.assessment.score is not None
        self._test.setVisible(project.has_rows and project.is_edited and not has_score)
        self._offer_to_finish()
        self._bar.setVisible(project.has_rows)
        has_classes = bool(project.tree.schema.target.classes)
        self.tabs.setTabVisible(self._stack.indexOf(self.matrix), has_classes)
        self._show_part()

    def begin(self) -> None:
        self.tabs.setCurrentIndex(0)

    def _show_part(self) -> None:
        part = list(self._parts)[self.tabs.currentIndex()]
        self._empty.setText(self._why_empty(part, self.state.document.project))
        self._stack.setCurrentWidget(self._empty if self._empty.text() else part)

    def _why_empty(self, part: QWidget, project: Project) -> str:
        if not project.has_rows:
            return _("This tree was saved without its rows, so only its score is known.")
        if project.assessment.score is None and part in (self.figures, self.matrix):
            if not project.is_edited:
                return _("There are no figures until unseen rows have tested this tree.")
            fit = words_for(project.tree).training_fit(project.assessment)
            return "\n\n".join(filter(None, [fit, training_sentence(project)]))
        return ""

    def _open_comparison(self) -> None:
        self.tabs.setCurrentIndex(self._stack.indexOf(self.comparing))

    def _refuse(self, why: str) -> None:
        """A file that cannot test the tree is refused here, where it was chosen."""
        if self.isVisible():
            self.commands.shell.problem.tell(why)

    def _offer_to_finish(self) -> None:
        document = self.state.document
        self._finish.setVisible(document.project.source.is_unchecked and not document.is_checking)

    def _leave_out_leaks(self) -> None:
        document = self.state.document
        ticks = dict.fromkeys(document.project.source.roles.leaks, False)
        document.tick(_("Leave out what gives the answer away"), ticks)
