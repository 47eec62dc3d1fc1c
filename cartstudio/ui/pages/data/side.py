"""The side of the Data page: the steps that prepare the table, and what was noticed in it."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton

from cartstudio.data.steps import Step
from cartstudio.diagram.text import wrap_whole
from cartstudio.ui.commands.prepare_commands import PrepareCommands
from cartstudio.ui.commands.target_choice import TargetChoice
from cartstudio.ui.pages.data.notes import Note, Notes, alike_together
from cartstudio.ui.state.view_state import Picked, ViewState
from cartstudio.ui.widgets.controls import button, label, tip
from cartstudio.ui.widgets.layouts import STRETCH, Part, Scroller, framed, row, stack
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.lists import shorten
from cartstudio.wording.steps import step_text

_WIDTH = 320
_LINK_WIDTH = 250  # A link that is longer than this wraps.
_MOST_SHOWN = 12
# These are places to break a long word, as the cards are narrow.
_BREAKS = re.compile(r"(?<=\S{8})_|[^\s_]{30}(?=\S{3})")


class Side(QFrame):
    pointed = Signal(str)  # The rows of a note on this column are about to be shown.

    def __init__(self, state: ViewState, preparing: PrepareCommands, targets: TargetChoice) -> None:
        super().__init__()
        self.setFixedWidth(_WIDTH)
        self._state = state
        self._preparing = preparing
        self._targets = targets
        self._gatherer = state.runner(self)
        self._finder = state.runner(self)
        self._scroller = Scroller()
        self.setLayout(stack(self._scroller))
        self.cards: list[list[Note]] = []  # Each shows its first note.
        self._shown: object = None
        self._most = _MOST_SHOWN
        self._steps: tuple[Step, ...] = ()
        state.document.pending_changed.connect(self._follow_steps)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_steps()

    def refresh(self) -> None:
        document = self._state.document
        project = document.project
        asked = document.unasked or project.growth
        if asked is None or asked is self._shown:
            return

        def show(notes: list[Note]) -> None:
            self._shown = asked
            self._most = _MOST_SHOWN
            self.cards = alike_together(notes)
            self._lay_out()

        # The old cards stay in sight meanwhile, but their remedies are for another project.
        self._shown = None
        self._scroller.setEnabled(False)
        notes = Notes(document, project, asked.recipe, self._targets)
        self._gatherer.start(lambda _job: notes.gathered(), show)

    def clear(self) -> None:
        self._shown = None
        self._scroller.fill(stack())

    def _follow_steps(self) -> None:
        """A step that is being removed goes at once, or a second click would remove the next."""
        document = self._state.document
        is_current = self._shown is (document.unasked or document.project.source)
        if is_current and self.isVisible() and self._steps != document.steps:
            self._lay_out()

    def _lay_out(self) -> None:
        parts: list[Part] = []
        table = self._state.document.table
        self._steps = self._state.document.steps
        skipped = table.skipped if table and table.steps == self._steps else {}
        if self._steps:
            parts.append(label(_("Steps"), "section"))
            for at, step in enumerate(self._steps):
                parts.append(self._step_card(at, step, skipped.get(at)))
            parts.append(8)
        parts.append(label(_("What was noticed"), "section"))
        parts += map(self._note_card, self.cards[: self._most])
        if (rest := len(self.cards) - self._most) > 0:
            more = ngettext("{count} more note", "{count} more notes", rest)
            parts.append(button(more, self._show_more, "link"))
        if not self.cards:
            parts.append(label(_("Nothing was guessed, merged or left out."), "muted", wraps=True))
        place = self._scroller.verticalScrollBar().value()
        self._scroller.fill(stack(*parts, STRETCH, margins=(16, 12, 14, 12), gap=9))
        self._scroller.verticalScrollBar().setValue(place)
        self._scroller.setEnabled(True)

    def _show_more(self) -> None:
        self._most += 5 * _MOST_SHOWN
        self._lay_out()

    def _spread(self, alike: list[Note]) -> None:
        at = self.cards.index(alike)
        self.cards[at : at + 1] = [[note] for note in alike]
        self._lay_out()

    def _show_rows(self, find: Callable[[], Picked], column: str) -> None:
        self.pointed.emit(column)
        self._finder.start(lambda _job: find(), self._state.pick)

    def _step_card(self, at: int, step: Step, why_skipped: object) -> QFrame:
        table = self._state.document.table
        made = [name for name, each in table.readings.items() if each.is_made] if table else []
        said = step_text(step, made)
        texts = [_text(shorten(said, 200))]
        texts[0].setToolTip(tip(said))
        if why_skipped:
            texts.append(_text(_("Skipped. {reason}", reason=str(why_skipped)), "warning"))
        change = button(_("Change…"), partial(self._preparing.change, at), "link")
        remove = button(_("Remove"), partial(self._preparing.remove, at), "link")
        return _card(texts, [change, remove])

    def _note_card(self, alike: list[Note]) -> QFrame:
        note = alike[0]
        links = []
        if note.remedy is not None:
            links.append(button(note.remedy_label, note.remedy, "link"))
        if note.rows is not None:
            show = partial(self._show_rows, note.rows, note.column)
            links.append(button(_("Show them"), show, "link"))
        if len(alike) > 1:
            more = ngettext("{count} more like this", "{count} more like this", len(alike) - 1)
            links.append(button(more, partial(self._spread, alike), "link"))
        return _card([_text(note.text, "warning" if note.is_warning else "")], links)


def _text(text: str, role: str = "") -> QLabel:
    result = label(_BREAKS.sub("\\g<0>\u200b", text), role, wraps=True)
    result.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    result.setIndent(4)  # This lines it up with the words of the links.
    return result


def _card(texts: list[QLabel], links: list[QPushButton]) -> QFrame:
    for link in links:
        link.setMinimumWidth(40)
        link.setText("\n".join(wrap_whole(link.text(), _LINK_WIDTH, 13)))
    lines = [row(*links[at : at + 2], STRETCH) for at in range(0, len(links), 2)]
    return framed(stack(*texts, *lines, margins=(10, 10, 10, 8), gap=3), "note")
