"""Classified rows as a call list: the likeliest first, cut short, and summed up."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cartstudio import words
from cartstudio.errors import CartStudioError
from cartstudio.project.classifying import Classified
from cartstudio.project.review import cut_off_text
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Ints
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
        kept = len(ranks)
        if (size := _size(top)) is not None:
            kept = max(round(size.amount * (kept if size.by == "share" else 1)), 1)
        elif top and project.flagging:
            kept = int(project.flagging.is_flagged[classified.leaves].sum())
        return cls(project, classified, np.argsort(ranks, kind="stable")[:kept])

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
        text = f"Kept {len(self.rows):,} of {words.count(int(in_file.sum()), 'row')}, {first}."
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
        """By segment: the file's rows, and those kept."""
        segments = self.project.segments
        places = segments.ranks[self.classified.leaves] - 1
        kept = places if self.rows is None else places[self.rows]
        return np.bincount(places, minlength=len(segments)), np.bincount(
            kept, minlength=len(segments)
        )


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
