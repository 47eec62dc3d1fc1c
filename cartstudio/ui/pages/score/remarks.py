"""What stands beside the scored rows: whether the tree still holds, why it moved, and notices."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from cartstudio.data.table import ImportOptions
from cartstudio.notices import Notice
from cartstudio.tree.drift.report import Status
from cartstudio.ui.commands.export_commands import ExportCommands
from cartstudio.ui.pages.score.scored import Scored
from cartstudio.ui.widgets.controls import button, label
from cartstudio.ui.widgets.layouts import STRETCH, Part, Scroller, framed, row, stack
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.drift import DriftReport
from cartstudio.wording.movement import MovementWords
from cartstudio.wording.names import row_words

_MOST_NOTICES = 20


class Remarks(Scroller):
    def __init__(
        self,
        exports: ExportCommands,
        compare: Callable[[], None],
        read_again: Callable[[ImportOptions], None],
    ) -> None:
        super().__init__()
        self.setMinimumHeight(44)  # The question and its short answer always show.
        self._exports = exports
        self._compare = compare
        self._read_again = read_again

    def show_for(self, scored: Scored) -> None:
        parts = [*self._verdict(scored), *self._movement(scored)]
        if scored.file is not None:
            notices = scored.classified.notices
            parts += [10, label(_("What was noticed"), "strong")]
            parts.append(label(scored.classified.summary, "muted", wraps=True))
            parts += map(self._card, notices[:_MOST_NOTICES])
            if rest := len(notices[_MOST_NOTICES:]):
                more = ngettext("And {count} more notice.", "And {count} more notices.", rest)
                parts.append(label(more, "muted"))
        self.fill(stack(*parts, STRETCH, gap=6))

    def _verdict(self, scored: Scored) -> list[Part]:
        question = label(_("Does it still hold?"), "strong")
        if scored.checked is None:
            why = scored.why_unchecked or _("Checking…")
            if scored.file is None:
                why = _("These are the tree's own rows, so only a newer file can tell.")
            return [question, label(why, "muted", wraps=True)]
        report = DriftReport.of(scored.checked.drift)
        is_alarm = report.status in ("fails", "shifted")
        answer = label(_short_answer(report.status), "title")
        verdict = label(report.verdict, "warning" if is_alarm else "", wraps=True)
        link = button(_("Segments, then and now"), self._compare, "link")
        return [question, answer, verdict, row(link, STRETCH)]

    def _movement(self, scored: Scored) -> list[Part]:
        checked = scored.checked
        if checked is None or (movement := checked.movement) is None:
            return []
        overall, *details = MovementWords(movement, row_words(scored.project)).lines()
        has_moved = movement.is_clear or bool(movement.places)
        question = _("Why did it move?") if has_moved else _("Has the result moved?")
        parts: list[Part] = [10, label(question, "strong"), label(overall, wraps=True)]
        if has_moved:
            parts += [label(line, "muted", wraps=True) for line in details]
        save = partial(self._exports.save_movement_slide, scored.project, checked)
        return [*parts, row(button(_("Save as a slide…"), save, "link"), STRETCH)]

    def _card(self, notice: Notice[ImportOptions]) -> QWidget:
        parts: list[Part] = [label(notice.text, wraps=True)]
        remedy = notice.remedy
        # A column's kind is the tree's to say, so a remedy that changes one is not offered.
        if remedy and not any(choice.kind for choice in remedy.columns.values()):
            parts.append(button(notice.remedy_text, partial(self._read_again, remedy), "link"))
        return framed(stack(*parts, margins=(12, 9, 12, 9), gap=4), "card")


def _short_answer(status: Status) -> str:
    answers = {"holds": _("Yes"), "fails": _("No"), "shifted": _("In doubt")}
    return answers.get(status, _("Can't tell"))
