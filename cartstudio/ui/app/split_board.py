"""The replay's latest split beside its rival, worked out in type that a room can read."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame

from cartstudio import words
from cartstudio.project.rivals import with_rival
from cartstudio.ui.base.jobs import Job, Runner
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import Line, label
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Scroller, divider, row, stack
from cartstudio.wording.branches import step_text
from cartstudio.wording.nodes import rival_verdict
from cartstudio.wording.outcomes import words_for

_KEYS = "Page Down shows the next split, Page Up goes back, and Esc leaves."


class SplitBoard(QFrame):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self.setObjectName("board")
        self._state = state
        self._finder = Runner(self)
        self._shown: tuple[object, ...] = ()
        self.title = Line(role="strong")
        self.rival_title = Line(role="strong")
        self.working = label(wraps=True)
        self.rival_working = label(wraps=True)
        self.counts = Line(role="muted")
        self.verdict = label(role="muted", wraps=True)
        own = stack(self.title, self.counts, self.working, STRETCH)
        rival = stack(self.rival_title, self.verdict, self.rival_working, STRETCH)
        both = row(Grow(own), divider(), Grow(rival), margins=(28, 14, 28, 8), gap=24)
        self.setLayout(stack(Scroller(both)))
        for key, by in ((Qt.Key.Key_PageDown, 1), (Qt.Key.Key_PageUp, -1)):
            QShortcut(QKeySequence(key), self, lambda by=by: self._step(by))
        state.changed.connect(self._refresh)
        self.hide()

    def suit(self, width: int, height: int) -> None:
        """Take a steady share of a screen of this size, so that the tree keeps still."""
        pixels = max(min(height // 38, width // 76), 14)
        self.setStyleSheet(f"QLabel {{ font-size: {pixels}px; }}")
        self.setFixedHeight(11 * pixels + 16)

    def _step(self, by: int) -> None:
        done = (self._state.replayed or 0) + by
        if 0 <= done <= len(self._state.replay_order()):
            self._state.replay(done)

    def _refresh(self) -> None:
        project = self._state.document.project
        done = None if self.isHidden() else self._state.replayed
        if self._shown == (project, done):
            return
        self._shown = project, done
        self._finder.cancel()
        for part in (self.rival_title, self.verdict, self.rival_working):
            part.clear()
        tree = project.tree
        if not done:
            self.title.setText("Before any split")
            self.counts.setText(words_for(tree).make_up(0))
            self.working.setText(_KEYS)
            return
        order = self._state.replay_order()
        node = int(order[done - 1])
        settings = project.settings
        self.title.setText(f"Split {done:,} of {len(order):,}: {step_text(tree, node + 1)}")
        self.counts.setText(words_for(tree).make_up(node))
        self.working.setText("\n".join(words_for(tree).arithmetic(node, settings)))
        if project.growth is None:
            self.verdict.setText("No rival can be shown, as this tree was saved without its rows.")
            return
        self.verdict.setText("Looking for its best rival…")

        def work(job: Job) -> tuple[str, str, str]:
            rival = with_rival(project, node, job)
            if rival is None:
                rows = words.count(int(tree.rows[node]), "row")
                return "No rival", f"No other column can divide these {rows}.", ""
            return (
                f"Its best rival: {step_text(rival, node + 1)}",
                rival_verdict(tree, rival, node, settings),
                "\n".join(words_for(rival).arithmetic(node, settings)),
            )

        def show(texts: tuple[str, str, str]) -> None:
            parts = self.rival_title, self.verdict, self.rival_working
            for part, text in zip(parts, texts, strict=True):
                part.setText(text)

        self._finder.start(work, show, lambda error: self.verdict.setText(str(error)))
