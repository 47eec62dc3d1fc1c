"""All that was guessed, merged, set aside or decided, each with its remedy."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from cartstudio.ui.state.document import Document
from cartstudio.ui.widgets.controls import button, label
from cartstudio.ui.widgets.layouts import Part, Scroller, framed, stack

_MOST_SHOWN = 60
_MOST_ALIKE = 2  # of more, the first stands for the rest until they are asked for
# Places to break a long word, as the cards are narrow.
_BREAKS = re.compile(r"(?<=\S{8})_|[^\s_]{20}(?=\S{3})")


@dataclass(frozen=True)
class Note:
    text: str
    remedy_label: str = ""
    remedy: Callable[[], object] | None = None
    likeness: str = ""  # shared by notes that say the same of different columns


class CheckUp(Scroller):
    def __init__(self, document: Document, import_options: Callable[[], None]) -> None:
        super().__init__()
        self._document = document
        self._import_options = import_options
        self.notes: list[Note] = []
        self.cards: list[list[Note]] = []  # each shows its first
        self._shown: object = None
        self._most = _MOST_SHOWN
        document.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if self._shown is not (growth := self._document.project.growth):
            self._shown = growth
            self._most = _MOST_SHOWN
            self.notes = sorted(self._gather(), key=lambda note: note.remedy is None)
            self.cards = _alike_together(self.notes)
            self._lay_out()

    def _gather(self) -> list[Note]:
        document = self._document
        growth = self._document.project.growth
        if growth is None:
            return []
        notes = []
        used = {column.name for column in growth.model.data.columns}
        for remark in document.project.source.remarks:
            change = (
                partial(document.change_settings, remark.remedy_text, remark.remedy)
                if remark.remedy
                else None
            )
            notes.append(Note(remark.text, remark.remedy_text, change))
        roles = document.project.source.roles
        apart = "Treat as unrelated", {"groups": None}
        remedies: dict[str | None, tuple[str, dict[str, Any]]] = {
            "": apart,  # copies are no one column's
            roles.groups: apart,
            roles.counts: ("Count each line once", {"counts": None}),
            roles.weights: ("Do not weight", {"weights": None}),
        }
        remedies |= {
            name: ("Use as weights", {"weights": name})
            for name, role in roles.columns.items()
            if role.reason == "checkup.likely_weights"
        }
        for finding in sorted(growth.findings, key=lambda each: each.column not in roles.leaks):
            is_used = finding.column in used
            text = finding.text + (" You chose to use it." if is_used and finding.set_aside else "")
            if finding.column in remedies:
                action, changes = remedies[finding.column]
                settings = replace(growth.recipe.settings, **changes)
                notes.append(
                    Note(text, action, partial(document.change_settings, action, settings))
                )
                continue
            action = "Leave it out" if is_used else "Use it anyway"
            tick = partial(document.tick, action, {finding.column: not is_used})
            notes.append(
                Note(text, action, tick, "" if finding.column in roles.leaks else finding.likeness)
            )
        for notice in growth.recipe.table.notices:
            reread = (
                partial(document.regrow, notice.remedy_text, options=notice.remedy)
                if notice.remedy
                else None
            )
            notes.append(Note(notice.text, notice.remedy_text, reread, notice.likeness))
        if growth.test is not None:
            notes += [Note(f"In the test file: {notice}") for notice in growth.test.notices]
        return notes

    def _lay_out(self) -> None:
        parts: list[Part] = list(map(self._card, self.cards[: self._most]))
        if len(self.cards) > self._most:
            parts.append(button(f"Show more of the {len(self.cards):,}", self._show_more, "link"))
        if not self.notes:
            parts.append(label("Nothing was guessed, merged or left out.", "small", wraps=True))
        parts.append(button("Import options…", self._import_options, "link"))
        self.fill(stack(*parts, None, margins=(8, 2, 8, 2), gap=5))

    def _show_more(self) -> None:
        self._most += _MOST_SHOWN
        self._lay_out()

    def _spread(self, alike: list[Note]) -> None:
        at = self.cards.index(alike)
        self.cards[at : at + 1] = [[note] for note in alike]
        place = self.verticalScrollBar().value()
        self._lay_out()
        self.verticalScrollBar().setValue(place)

    def _card(self, alike: list[Note]) -> QFrame:
        note = alike[0]
        text = label(_BREAKS.sub("\\g<0>\u200b", note.text), "note", wraps=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        parts: list[Part] = [text]
        if note.remedy is not None:
            remedy = button(note.remedy_label, note.remedy, "link", note.remedy_label)
            remedy.setMinimumWidth(40)
            parts.append(remedy)
        if len(alike) > 1:
            more = f"{len(alike) - 1:,} more like this"
            parts.append(button(more, partial(self._spread, alike), "link"))
        return framed(stack(*parts, margins=(9, 7, 7, 6), gap=2), "card")


def _alike_together(notes: list[Note]) -> list[list[Note]]:
    counts = Counter(note.likeness for note in notes if note.likeness)
    cards: dict[object, list[Note]] = {}
    for at, note in enumerate(notes):
        key = note.likeness if counts[note.likeness] > _MOST_ALIKE else at
        cards.setdefault(key, []).append(note)
    return list(cards.values())
