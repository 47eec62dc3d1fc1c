"""Classified rows as a call list: the likeliest first, cut short, and summed up."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cartstudio import words
from cartstudio.errors import CartStudioError
from cartstudio.project.classifying import Classified
from cartstudio.project.review import cut_off_text
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Flags, Ints
from cartstudio.tree.explain.cut_off import CutOff

FLAGGED = "flagged"
_MOST_SEGMENTS = 100
_MOST_VALUES = 20


@dataclass(frozen=True, eq=False)
class CallList:
    project: Project
    classified: Classified
    rows: Ints | None  # those kept, in their new order; None for all, as they came

    @classmethod
    def of(
        cls, project: Project, classified: Classified, sorts: bool = False, top: str = ""
    ) -> "CallList":
        """`top` is a share, a number of rows or FLAGGED, and implies sorting."""
        if not (sorts or top):
            return cls(project, classified, None)
        check_call_list(project, top)
        ranks = project.segments.ranks[classified.leaves]
        # The tree knows nothing of rows outside its filter, so they must not head the list.
        is_inside = _is_inside(classified)
        rows = np.lexsort((ranks, ~is_inside))
        if top:
            rows = rows[is_inside[rows]]
        if (size := _size(top)) is not None:
            rows = rows[: max(round(size.amount * (len(rows) if size.by == "share" else 1)), 1)]
        elif top and project.flagging:
            rows = rows[project.flagging.is_flagged[classified.leaves[rows]]]
        if top and not len(rows):
            raise CartStudioError(
                f"The call list would be empty: the cut-off flags no row of "
                f"{classified.inputs[0].name}. Keep a share or a number of rows instead."
            )
        return cls(project, classified, rows)

    @property
    def frame(self) -> pd.DataFrame:
        frame = self.classified.frame
        return frame if self.rows is None else frame.take(self.rows).reset_index(drop=True)

    @property
    def account(self) -> str:
        """What was kept, and where that splits a segment."""
        if self.rows is None:
            return ""
        segments = self.project.segments
        in_file, kept = self._counts()
        subject = segments.subject
        first = f"highest {subject} first" if segments.is_number else f"likeliest {subject} first"
        rows = len(self.classified.leaves)
        text = f"Kept {len(self.rows):,} of {words.count(rows, 'row')}, {first}."
        if in_file.sum() < rows:
            fate = "come last" if len(self.rows) == rows else "are left out"
            text += f" Rows outside the tree's filter {fate}."
        for at in np.flatnonzero((kept > 0) & (kept < in_file)).tolist():
            text += (
                f" The {in_file[at]:,} rows of segment {at + 1:,} tie, so the first "
                f"{kept[at]:,} in the file were taken."
            )
        return text

    @property
    def summary(self) -> list[list[str | int]]:
        """The lines of a workbook's second sheet: sentences, then the segments."""
        project = self.project
        segments = project.segments
        classified = self.classified
        flagging = project.flagging
        sentences = [
            f"{classified.inputs[0].name}, by a tree for {project.tree.schema.target.name}",
            classified.summary,
            self.account,
            classified.warning,
            f"The tree: {project.summary}",
            f"The cut-off where the tree was grown, {flagging.cut_off}: {cut_off_text(project)}"
            if flagging
            else "",
        ]
        in_file, kept = self._counts()
        place, who, _, value, spread, *_ = segments.headings
        lines: list[list[str | int]] = [[text] for text in sentences if text]
        lines += [[], [place, who, "Rows in the file", "Rows kept", f"{value} in training", spread]]
        reached = np.flatnonzero(in_file).tolist()
        for at in reached[:_MOST_SEGMENTS]:
            cells = segments.cells(at, _MOST_VALUES)
            lines.append([at + 1, cells[1], int(in_file[at]), int(kept[at]), *cells[3:5]])
        if left_out := reached[_MOST_SEGMENTS:]:
            lines.append([f"And {words.count(len(left_out), 'more segment')}."])
        return lines

    def _counts(self) -> tuple[Ints, Ints]:
        """By segment: the file's rows inside the filter, and those kept."""
        segments = self.project.segments
        places = segments.ranks[self.classified.leaves] - 1
        is_inside = _is_inside(self.classified)
        in_file = np.bincount(places[is_inside], minlength=len(segments))
        if self.rows is None:
            return in_file, in_file
        kept = self.rows[is_inside[self.rows]]
        return in_file, np.bincount(places[kept], minlength=len(segments))


def _is_inside(classified: Classified) -> Flags:
    is_inside = classified.is_inside
    return np.ones(len(classified.leaves), bool) if is_inside is None else is_inside


def check_call_list(project: Project, top: str) -> None:
    """Refuses what cannot be done, before any file is read."""
    if not project.segments.is_ranked:
        target = project.tree.schema.target.name
        raise CartStudioError(
            f"Sorting by chance needs a class to look for: choose one of {target}."
        )
    if _size(top) is None and top and project.flagging is None:
        raise CartStudioError("No rows are flagged, as the tree has no cut-off.")


def _size(top: str) -> CutOff | None:
    if not top or top.lower().startswith(FLAGGED):
        return None
    try:
        size = CutOff.parse(top)
    except CartStudioError:
        size = None
    if size is None or size.by not in ("share", "rows"):
        raise CartStudioError(
            f"{words.quoted(top)} is not a number of rows to keep: write a share such as 15%, "
            f"a number such as 500, or {FLAGGED}."
        )
    return size
