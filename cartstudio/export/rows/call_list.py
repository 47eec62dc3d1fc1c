"""Classified rows as a call list: the likeliest first, cut short, and summed up."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cartstudio.errors import CartStudioError
from cartstudio.export.rows.added_columns import expected_gains
from cartstudio.export.rows.call_columns import call_columns, percentages
from cartstudio.export.rows.classifying import Classified
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.cut_off import cut_off_label, cut_off_text
from cartstudio.wording.lists import quoted
from cartstudio.wording.new_rows import call_list_account, filter_account
from cartstudio.wording.profit import gain_account, total_sentence
from cartstudio.wording.scores import summary_line
from cartstudio.wording.segments import segment_cells, segment_headings, segment_subject

FLAGGED = "flagged"
PROFITABLE = "profitable"  # These are the rows whose expected gain is above 0.
USUAL_SHARE = "15%"
_MOST_SEGMENTS = 100
_MOST_VALUES = 20
_BORNE_OUT = 0.85  # Unseen rows must show this much of the lift that the training rows do.


@dataclass(frozen=True, eq=False)
class CallList:
    project: Project
    classified: Classified
    rows: Ints | None  # These rows are kept, in this order. None keeps them all as they came.
    top: str = ""  # Without this the rows are only scored, and keep their columns.

    @classmethod
    def of(
        cls, project: Project, classified: Classified, sorts: bool = False, top: str = ""
    ) -> "CallList":
        """`top` is a share, a number of rows, FLAGGED or PROFITABLE, and implies sorting."""
        if not (sorts or top):
            return cls(project, classified, None)
        check_call_list(project, top)
        ranks = project.segments.ranks[classified.leaves]
        # The tree knows nothing of rows outside its filter, so they must not head the list.
        is_inside = _is_inside(classified)
        gains = classified.gains
        if top and gains is None and (column := project.assessment.value_column):
            raise CartStudioError(
                _(
                    "The call list is ranked by expected gain, but {file} has no numbers under "
                    "{column}. Add that column, or count money without it.",
                    file=classified.name,
                    column=quoted(column),
                )
            )
        # A blank value sorts last, and rows that tie go by their segments.
        rows = np.lexsort((ranks, ~is_inside) if gains is None else (ranks, -gains, ~is_inside))
        if top:
            rows = rows[is_inside[rows]]
        if (size := _size(top)) is not None:
            rows = rows[: max(round(size.amount * (len(rows) if size.by == "share" else 1)), 1)]
        elif top.lower() == PROFITABLE and gains is not None:
            if not len(rows := rows[gains[rows] > 0]):
                raise CartStudioError(
                    _(
                        "The call list would be empty: no row of {file} is expected to pay for "
                        "its contact.",
                        file=classified.name,
                    )
                )
        elif top and project.assessment.flagging:
            rows = rows[project.assessment.flagging.is_flagged[classified.leaves[rows]]]
        if top and not len(rows):
            raise CartStudioError(
                _(
                    "The call list would be empty: the cut-off flags no row of {file}. Keep a "
                    "share or a number of rows instead.",
                    file=classified.name,
                )
            )
        if top and gains is None and project.segments.wanted is not None:
            # The ranking chose the rows, but they are listed by the figure that stands beside them.
            shown = percentages(project.segments)[ranks[rows] - 1]
            rows = rows[np.argsort(-shown, kind="stable")]
        return cls(project, classified, rows, top)

    @property
    def frame(self) -> pd.DataFrame:
        frame = self.classified.frame
        if self.rows is None:
            return frame
        if self.top:
            return call_columns(self.project, self.classified, self.rows)
        return frame.take(self.rows).reset_index(drop=True)

    @property
    def account(self) -> str:
        """Give what was kept, where that splits a segment, and what it should earn."""
        if self.rows is None:
            return ""
        rows = len(self.classified.leaves)
        inside, kept = self._counts()
        if (gains := self.classified.gains) is None:
            said = [call_list_account(self.project.segments, rows, len(self.rows), inside, kept)]
            gains = self._gains_at_one_value()
        else:
            column = self.project.assessment.value_column or ""
            outside = filter_account(rows, len(self.rows), int(inside.sum()))
            said = [gain_account(column, gains, gains[self.rows]), outside]
        if self.top and gains is not None and not _is_overfitted(self.project):
            said.append(total_sentence(gains[self.rows]))
        return " ".join(filter(None, said))

    def _gains_at_one_value(self) -> Floats | None:
        """Return each row's expected gain, if money is counted and every hit is worth the same."""
        flagging = self.project.assessment.flagging
        if not (flagging and self.project.tree.outcome.is_right_or_wrong):
            return None
        if (value := flagging.cut_off.value) is None:
            return None
        leaves = self.classified.leaves
        return expected_gains(self.project, leaves, np.full(len(leaves), value))

    @property
    def summary(self) -> list[list[str | int]]:
        """Return the lines of a workbook's second sheet: sentences, then the segments."""
        project = self.project
        segments = project.segments
        classified = self.classified
        flagging = project.assessment.flagging
        sentences = [
            _(
                "{file}, by a tree for {column}",
                file=classified.name,
                column=project.tree.schema.target.name,
            ),
            classified.summary,
            self.account,
            self._key,
            classified.warning,
            _("The tree: {summary}", summary=summary_line(project)),
            _(
                "The cut-off where the tree was grown, {cut_off}: {result}",
                cut_off=cut_off_label(flagging.cut_off),
                result=cut_off_text(project),
            )
            if flagging
            else "",
        ]
        in_file, kept = self._counts()
        place, who, _rows, value, spread = segment_headings(segments)[:5]
        lines: list[list[str | int]] = [[text] for text in sentences if text]
        value = _("{measure} in training", measure=value)
        lines += [[], [place, who, _("Rows in the file"), _("Rows kept"), value, spread]]
        reached = np.flatnonzero(in_file).tolist()
        for at in reached[:_MOST_SEGMENTS]:
            cells = segment_cells(segments, at, _MOST_VALUES, "real")
            lines.append([at + 1, cells[1], int(in_file[at]), int(kept[at]), *cells[3:5]])
        if left_out := reached[_MOST_SEGMENTS:]:
            lines.append(
                [ngettext("And {count} more segment.", "And {count} more segments.", len(left_out))]
            )
        return lines

    @property
    def _key(self) -> str:
        """Says what the list's chance is the chance of, as its heading does not."""
        segments = self.project.segments
        if not self.top or segments.wanted is None:
            return ""
        return _(
            "A row's chance (%) is its segment's share of {answer} in training.",
            answer=segment_subject(segments),
        )

    def _counts(self) -> tuple[Ints, Ints]:
        """For each segment, how many of the file's rows are inside the filter, and are kept."""
        segments = self.project.segments
        places = segments.ranks[self.classified.leaves] - 1
        is_inside = _is_inside(self.classified)
        in_file = np.bincount(places[is_inside], minlength=len(segments))
        if self.rows is None:
            return in_file, in_file
        kept = self.rows[is_inside[self.rows]]
        return in_file, np.bincount(places[kept], minlength=len(segments))


def _is_overfitted(project: Project) -> bool:
    """Return whether unseen rows belie the flagged segments' chances, so that a total would
    flatter.
    """
    flagging = project.assessment.flagging
    if flagging is None or (unseen := flagging.catch) is None:
        return False
    seen = flagging.training_catch
    return unseen.recall * seen.flagged < _BORNE_OUT * seen.recall * unseen.flagged


def _is_inside(classified: Classified) -> Flags:
    is_inside = classified.is_inside
    return np.ones(len(classified.leaves), bool) if is_inside is None else is_inside


def usual_top(project: Project) -> str:
    """Give what a call list keeps at first.

    A share or a number that splits a segment is kept to.
    """
    if (flagging := project.assessment.flagging) is None:
        return USUAL_SHARE
    cut_off = flagging.cut_off
    # A tree without its rows keeps a most profitable cut-off as the share that it flagged.
    if cut_off.value_column and (cut_off.by == "profit" or not project.has_rows):
        return PROFITABLE
    if cut_off.by == "rows" and cut_off.amount != flagging.rows:
        return str(int(cut_off.amount))
    if cut_off.by == "share" and not math.isclose(cut_off.amount, flagging.share):
        return f"{cut_off.amount * 100:g}%"
    return FLAGGED


def check_call_list(project: Project, top: str) -> None:
    """Refuses what cannot be done, before any file is read."""
    if not project.segments.is_ranked:
        target = project.tree.schema.target.name
        raise CartStudioError(
            _("Sorting by chance needs a class to look for: choose one of {column}.", column=target)
        )
    if top.lower() == PROFITABLE and project.assessment.value_column is None:
        raise CartStudioError(_("The rows that pay are not known, as no column gives their value."))
    if _size(top) is None and top and project.assessment.flagging is None:
        raise CartStudioError(_("No rows are flagged, as the tree has no cut-off."))


def _size(top: str) -> CutOff | None:
    if not top or top.lower().startswith(FLAGGED) or top.lower() == PROFITABLE:
        return None
    try:
        size = CutOff.parse(top)
    except CartStudioError:
        size = None
    if size is None or size.by not in ("share", "rows"):
        raise CartStudioError(
            _(
                "{text} is not a number of rows to keep: write a share such as 15%, "
                "a number such as 500, or {flagged}.",
                text=quoted(top),
                flagged=FLAGGED,
            )
        )
    return size
