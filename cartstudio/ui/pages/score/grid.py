"""The scored rows as a grid: each row's name, the tree's answer, and then the file's own cells."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from cartstudio.tree.core.kernels.records import Ints
from cartstudio.ui.pages.score.scored import Scored
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.frames import FrameText
from cartstudio.ui.widgets.lists import Role, Sheet
from cartstudio.wording.catalogue import _
from cartstudio.wording.names import readable_names
from cartstudio.wording.numbers import decimal
from cartstudio.wording.outcomes import words_for

_ROW_HEIGHT = 28
_ANSWER = 1  # This column takes the colour of the leaf's box.


class _Column(NamedTuple):
    heading: str
    text: Callable[[int], str]  # This takes a row of the file.
    is_numeric: bool = False


class ScoredGrid(Sheet):
    def __init__(self, state: ViewState) -> None:
        super().__init__(_("The scored rows"))
        self._state = state
        self._scored: Scored | None = None
        self.rows: Ints = np.zeros(0, np.int64)  # These are the file's rows, by line.
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.horizontalHeader().setMinimumHeight(_ROW_HEIGHT + 2)
        self.horizontalHeader().setSectionsClickable(False)
        self.cells.extra = self._tint

    def show_rows(self, scored: Scored, rows: Ints) -> None:
        old = self._scored
        self._scored = scored
        self.rows = rows
        columns = [_name_column(scored), *_answer_columns(scored), *_own_columns(scored)]
        self.cells.show(
            len(rows),
            [column.heading for column in columns],
            lambda line, at: columns[at].text(rows[line]),
            {at for at, column in enumerate(columns) if column.is_numeric},
        )
        if old is None or old.classified is not scored.classified:
            self.fit_columns(is_sortable=False)

    def empty(self) -> None:
        self._scored = None
        self.cells.show(0, (), lambda line, at: "")

    def _tint(self, line: int, at: int, role: int) -> QColor | None:
        if role != Role.BackgroundRole or at != _ANSWER or self._scored is None:
            return None
        look = self._state.look
        leaves = self._scored.classified.leaves[self.rows[line : line + 1]]
        return QColor(look.tints[look.tint_numbers(self._scored.project.tree, leaves)[0]])


def _name_column(scored: Scored) -> _Column:
    if (at := scored.identifier) is None:
        return _Column(_("Row"), lambda row: str(scored.row_numbers[row]))
    cells = scored.classified.cells
    heading = readable_names(tuple(cells.columns))[cells.columns[at]]
    return _Column(heading, partial(FrameText(cells).cell, column=at))


def _answer_columns(scored: Scored) -> list[_Column]:
    project = scored.project
    segments = project.segments
    words = words_for(project.tree)
    classified = scored.classified
    leaves = classified.leaves

    def place(row: int) -> int:
        return int(segments.ranks[leaves[row]]) - 1

    def segment(row: int) -> str:
        return f"{place(row) + 1}  {segments.names.get(place(row), '')}".rstrip()

    heading = words.scored_heading(segments) if segments.is_ranked else _("Share")
    columns = [_Column(heading, lambda row: words.measure_at(leaves[row], segments.wanted), True)]
    if project.tree.outcome.is_right_or_wrong:
        answer = _Column(_("Predicted"), lambda row: words.label(leaves[row]))
        columns.insert(len(columns) if segments.is_ranked else 0, answer)
    columns.append(_Column(_("Segment"), segment))
    if (gains := classified.gains) is not None:
        columns.append(_Column(_("Expected gain"), lambda row: decimal(gains[row], 2), True))
    elif project.assessment.flagging:
        flags = classified.added("flagged").to_numpy()
        columns.append(_Column(_("Flagged"), lambda row: "✓" if flags[row] else ""))
    if len((notes := classified.added("note")).cat.categories):
        columns.append(_Column(_("Note"), partial(FrameText(notes.to_frame()).cell, column=0)))
    return columns


def _own_columns(scored: Scored) -> list[_Column]:
    cells = scored.classified.cells
    # Only the open table has the columns that steps made.
    text = FrameText(cells, None if scored.file else scored.project.source.readings)
    names = readable_names(tuple(cells.columns))
    identifier = scored.identifier
    return [
        _Column(names[heading], partial(text.cell, column=at), at in scored.numeric)
        for at, heading in enumerate(cells.columns)
        if at != identifier
    ]
