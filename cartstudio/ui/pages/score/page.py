"""The Score page: the tree's answers for the rows of a file."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from cartstudio.data.table import ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.project.classifying import MissingColumns
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.pages.page import Commands, Page
from cartstudio.ui.pages.score.invitation import Invitation
from cartstudio.ui.pages.score.matching import Matching
from cartstudio.ui.pages.score.results import Results
from cartstudio.ui.pages.score.scored import Request, Scored
from cartstudio.ui.state.view_state import Aspect, ViewState
from cartstudio.ui.widgets.controls import button
from cartstudio.ui.widgets.headline import Headline
from cartstudio.ui.widgets.layouts import Grow, stack
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.lists import shorten
from cartstudio.wording.own_words import table_title


class ScorePage(Page):
    """It keeps the request, and scores it again for each tree. No answer outlasts its tree."""

    def __init__(self, state: ViewState, commands: Commands) -> None:
        super().__init__(state, commands)
        self.request: Request | None = None
        self._runner = state.runner(self)
        self._checker = state.runner(self)
        self._other = button(_("Open another file…"), self.browse, "link")
        self._close = button(_("Close it"), self.begin, "link")
        self.headline = Headline(self._other, self._close)
        self.invitation = Invitation(self.browse, partial(self.score, Request(None)))
        self.matching = Matching(self._match)
        self.results = Results(state, commands.exports, self._read_again)
        self._waiting = QWidget()
        self._panes = QStackedWidget()
        for pane in (self.invitation, self._waiting, self.matching, self.results):
            self._panes.addWidget(pane)
        self.setLayout(stack(self.headline, Grow(self._panes), gap=0))
        self.setAcceptDrops(True)
        commands.shell.status.watch(self._runner)
        self._runner.busy_changed.connect(self._notice_cancel)
        commands.exports.file_wanted.connect(self.browse)
        commands.exports.call_list_wanted.connect(self._ready_call_list)

    def begin(self) -> None:
        self.results.keep.want(call_list=False)
        self.score(None)

    def begin_search(self) -> None:
        self.results.show_grid()
        self.results.search.setFocus()
        self.results.search.selectAll()

    def browse(self) -> None:
        if path := prompts.file_to_open(self, _("Score a file")):
            self.score(Request(path))

    def score(self, request: Request | None) -> None:
        self.request = request
        self.state.failed = None
        self.results.empty()
        self.results.search.clear()
        self.refresh(Aspect.PROJECT)

    def refresh(self, changed: Aspect) -> None:
        self._runner.cancel()
        self._checker.cancel()
        self.results.empty()
        project = self.state.project
        request = self.request
        if request is None or not (request.path or project.has_rows):
            self._invite()
            return
        self._runner.start(partial(Scored.of, project, request), self._show, self._refuse)
        self._turn_to(self._waiting, _("Scoring the rows…"), self._file_name())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(_dropped_table(event.mimeData()) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_table(event.mimeData()):
            event.acceptProposedAction()
            QTimer.singleShot(0, self, lambda: self.score(Request(path)))

    def _turn_to(self, pane: QWidget, title: str, detail: str) -> None:
        self.headline.say(title, detail)
        for link in (self._other, self._close):
            link.setVisible(pane is not self.invitation)
        self._panes.setCurrentWidget(pane)

    def _file_name(self) -> str:
        path = self.request.path if self.request else None
        return shorten(path.name if path else table_title(self.state.project.source.name), 80)

    def _invite(self) -> None:
        self.invitation.invite(self.state.project)
        self._turn_to(
            self.invitation,
            _("Which rows should the tree score?"),
            _("Each gets its answer and the reason. You can then save them all, or a call list."),
        )

    def _notice_cancel(self) -> None:
        if self._runner.job is None and self._panes.currentWidget() is self._waiting:
            self._invite()

    def _show(self, scored: Scored) -> None:
        self.results.show_scored(scored)
        self._turn_to(self.results, scored.headline, _("From {file}.", file=self._file_name()))
        if scored.file is not None:
            self._checker.start(scored.with_check, self._show_checked, self._tell)

    def _show_checked(self, scored: Scored) -> None:
        fails = scored.checked is not None and scored.checked.drift.status == "fails"
        self.state.failed = (scored.project.tree, self._file_name()) if fails else None
        self.results.show_checked(scored)

    def _tell(self, error: CartStudioError) -> None:
        self.commands.shell.problem.tell(str(error))

    def _refuse(self, error: CartStudioError) -> None:
        name = self._file_name()
        if isinstance(error, MissingColumns):
            self.matching.ask(error, self.state.project)
            title = ngettext(
                "{file} lacks {count} column that the tree needs",
                "{file} lacks {count} columns that the tree needs",
                len(error.missing),
                file=name,
            )
            self._turn_to(self.matching, title, _("Choose what the file calls each one."))
        else:
            self.invitation.invite(self.state.project, str(error))
            title = _("{file} could not be scored", file=name)
            self._turn_to(self.invitation, title, _("The tree is as it was."))

    def _match(self, renames: Mapping[str, str]) -> None:
        assert self.request is not None
        self.score(replace(self.request, renames={**self.request.renames, **renames}))

    def _read_again(self, options: ImportOptions) -> None:
        assert self.request is not None
        self.score(replace(self.request, options=options))

    def _ready_call_list(self) -> None:
        self.results.keep.want(call_list=True)
        self.results.search.clear()
        if (scored := self.results.scored) is not None:
            self.results.show_grid()
            self.results.show_scored(scored)
        elif self._panes.currentWidget() is self.invitation:
            self.invitation.browse.setFocus()
            self.headline.title.setText(_("Which rows should the call list be made from?"))


def _dropped_table(data: QMimeData) -> Path | None:
    """A project is left to the window, which opens it."""
    path = prompts.dropped_file(data)
    return None if path is None or path.suffix.lower() == ".cart" else path
