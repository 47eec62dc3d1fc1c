"""The segments in the order that they are listed, with the words and the bar of each line."""

from functools import cache

import numpy as np

from cartstudio.diagram.looks.base import Look
from cartstudio.diagram.theme import blend
from cartstudio.project.state import Project
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import quoted
from cartstudio.wording.names import row_words
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.segments import (
    segment_cells,
    segment_chips,
    segment_figures,
    segment_headings,
    segment_subject,
)

# These are the first columns of `segment_headings`. What follows them depends on the tree.
RANK, WHO, ROWS, MEASURE, RANGE, AFTER_RANGE = range(6)
MOST_VALUES = 40
_MOST_VALUES_IN_A_CHIP = 6


class SegmentLines:
    """A line is worded only when it is asked for, as there may be thousands."""

    def __init__(self, project: Project, column: int, descends: bool) -> None:
        segments = self.segments = project.segments
        keys = _sort_keys(segments, column)
        order = self.order = np.argsort(-keys if descends else keys, kind="stable")
        self.is_by_rank = (column, descends) == (RANK, False)
        self.leaves = segments.leaves[order]
        self.headings = list(segment_headings(segments, row_words(project)))
        if segments.wanted is not None:
            answer = quoted(segment_subject(segments), 20)
            self.headings[MEASURE] = _("Share of {answer}", answer=answer)
            if segments.has_total:
                self.headings[-1] = _("Found so far")
        # The first column after the range may be an answer too, which is then always shown.
        self.has_answer = not segments.is_ranked or bool(words_for(segments.tree).further_cells(0))
        self.figures = cache(lambda line: segment_figures(segments, int(order[line])))
        self.chips = cache(
            lambda line: segment_chips(segments, int(order[line]), _MOST_VALUES_IN_A_CHIP)
        )
        self._cells = cache(lambda line: segment_cells(segments, int(order[line]), MOST_VALUES))
        ends = np.array([segments.values, *segments.ranges])[:, segments.rows > 0]
        ends = ends[np.isfinite(ends)]
        self._low = ends.min(initial=0)
        self._span = ends.max(initial=0) - self._low or 1
        if segments.tree.node_value.mix(0):  # Each bar then holds all the rows of its segment.
            self._span = 1.0

    def __len__(self) -> int:
        return len(self.order)

    def cell(self, line: int, column: int) -> str:
        """Return the full words, for a tooltip, a screen reader or the clipboard."""
        return (self._cells if column == WHO else self.figures)(line)[column]

    def name(self, line: int) -> str:
        return self.segments.names.get(int(self.order[line]), "")

    def along(self, value: float) -> float:
        """Find where a value lies on the bars' scale, from 0 to 1. The scale takes in zero."""
        return float((value - self._low) / self._span)

    def colour(self, line: int, look: Look) -> str:
        """The colours are the tree's: one above the overall figure and one below, or the
        answer's.
        """
        segments = self.segments
        if segments.wanted is None:
            colour = look.colours[look.colour_number(segments.tree, int(self.leaves[line]))]
            return blend(look.theme.paper, colour, 0.6)  # The thin line must show on it.
        if segments.values[self.order[line]] > segments.overall:
            return look.colours[segments.wanted]
        return blend(look.theme.paper, look.colours[0 if segments.wanted else 1], 0.45)


def _sort_keys(segments: Segments, column: int) -> np.ndarray:
    keys = [
        np.arange(len(segments)),
        segments.tree.depth[segments.leaves],
        segments.rows,
        segments.values,
        (segments.spreads or segments.ranges)[0],
    ]
    keys += [-segments.values for _heading in words_for(segments.tree).further_cells(0)]
    if not segments.is_ranked:
        keys.append(segments.tree.node_value.prediction[segments.leaves])
    elif segments.has_total:
        keys.append(segments.lifts)
        if segments.spreads is not None:  # An amount also has each segment's share of the total.
            keys.append(segments.values * segments.weights)
    return keys[column] if column < len(keys) else keys[RANK]
