"""One record's card, for someone who does not have the program: as text, or as a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from cartstudio.diagram.looks import look_of
from cartstudio.diagram.moves import Move, move_shapes, moves_along, shown_number
from cartstudio.diagram.shapes import Box, Label, Picture, Shape
from cartstudio.diagram.text import SMALL, elide, one_line, wrap_whole
from cartstudio.diagram.theme import LIGHT
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.project.what_if import changes_that_matter
from cartstudio.tree.explain.counterfactuals import Counterfactual
from cartstudio.tree.explain.trace import Trace
from cartstudio.wording.catalogue import _
from cartstudio.wording.names import row_words
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.records import (
    card_footnote,
    no_change_sentence,
    record_answer,
    record_facts,
    what_if,
)
from cartstudio.wording.traces import trace_step

_MOST_CHANGES = 3
_WIDTH = 680
_MARGIN = 28
_REASON_WIDTH = 350
_TYPE = 14
_LEADING = 1.4


@dataclass(frozen=True)
class SentCard:
    title: str
    facts: str
    measure: str  # This says what the figures of the moves are.
    reasons: list[str]  # The first stands for all rows, before any question.
    moves: list[Move]  # There is one for each reason.
    changes: list[str]
    footnote: str

    @classmethod
    def of(
        cls,
        project: Project,
        view: View,
        trace: Trace,
        title: str = "",
        changes: Sequence[Counterfactual] | None = None,
    ) -> "SentCard":
        """`title` is the record's identifier. The `changes` are worked out unless given."""
        tree = trace.tree
        row = view.traced_row
        look = look_of(tree, LIGHT, view.colours, project.looking_for)
        if changes is None:
            changes = changes_that_matter(project, trace.entries, view.locked)
        # Questions in a row that the same value answers, as in "Class is 1st", are one reason.
        asked = groupby(range(len(trace.path) - 1), partial(trace_step, trace))
        steps = [(reason, trace.path[max(places) + 1]) for reason, places in asked]
        measure = words_for(tree).measure_name(shown_number(look, tree, trace.leaf))
        return cls(
            record_answer(project, trace.leaf, row, title),
            " ".join(record_facts(project, trace.leaf, row)),
            _("The {measure} after each step", measure=measure),
            [row_words(project).all, *(reason for reason, _node in steps)],
            moves_along(look, tree, [0, *(node for _reason, node in steps)]),
            [what_if(project, change) for change in changes[:_MOST_CHANGES]]
            or [no_change_sentence(bool(view.locked))],
            card_footnote(project),
        )

    def text(self) -> str:
        figures = [move.figure for move in self.moves]
        steps = [
            f"{at}. {self.reasons[at]}: {figures[at - 1]} → {figures[at]}"
            for at in range(1, len(figures))
        ]
        reasons = [f"{self.measure}:", f"{self.reasons[0]}: {figures[0]}", *steps]
        lines = [self.title, self.facts, "", *reasons, "", *self.changes, "", self.footnote]
        return "\n".join(map(one_line, lines))

    def picture(self) -> Picture:
        sheet = _Sheet()
        sheet.write(self.title, 21, bold=True)
        sheet.write(self.facts, colour=LIGHT.muted, gap=4)
        sheet.write(_("Why"), 16, bold=True, gap=18)
        right = _WIDTH - _MARGIN
        measure = elide(self.measure, _WIDTH * 0.7, SMALL)
        sheet.shapes.append(Label(right, sheet.y - 10, measure, SMALL, LIGHT.muted, anchor="end"))
        sheet.rule(gap=4)
        middles = [sheet.write(reason, gap=10, width=_REASON_WIDTH) for reason in self.reasons]
        span = _MARGIN + _REASON_WIDTH + 14, right
        sheet.shapes += move_shapes(self.moves, middles, span, _TYPE, LIGHT.ink)
        sheet.write(_("What would change it"), 16, bold=True, gap=20)
        for change in self.changes:
            sheet.write(change, gap=4)
        sheet.rule(gap=18)
        sheet.write(self.footnote, SMALL, LIGHT.muted, gap=10)
        height = sheet.y + _MARGIN
        paper = Box(0, 0, _WIDTH, height, LIGHT.paper, LIGHT.line)
        return Picture(_WIDTH, height, [paper, *sheet.shapes])


class _Sheet:
    """Paragraphs that are written one under another."""

    def __init__(self) -> None:
        self.shapes: list[Shape] = []
        self.y: float = _MARGIN

    def write(
        self,
        text: str,
        size: int = _TYPE,
        colour: str = LIGHT.ink,
        *,
        bold: bool = False,
        gap: float = 0,
        width: float = _WIDTH - 2 * _MARGIN,
    ) -> float:
        """Returns the height of the paragraph's middle."""
        self.y += gap
        top = self.y
        for line in wrap_whole(text, width, size, bold):
            middle = self.y + size * _LEADING / 2
            self.shapes.append(
                Label(_MARGIN, middle, line, size, colour, bold=bold, anchor="start")
            )
            self.y += size * _LEADING
        return (top + self.y) / 2

    def rule(self, gap: float) -> None:
        self.y += gap
        self.shapes.append(Box(_MARGIN, self.y, _WIDTH - 2 * _MARGIN, 1, LIGHT.line))
