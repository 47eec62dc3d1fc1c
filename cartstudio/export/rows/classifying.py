"""The rows of another file, or of one node, with the tree's answers beside them."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.matching import match_columns
from cartstudio.data.table import ImportOptions
from cartstudio.export.rows.added_columns import (
    added_columns,
    expected_gains,
    free_names,
    with_outside,
)
from cartstudio.notices import Notice
from cartstudio.progress import Progress
from cartstudio.project.classifying import RoutedFile
from cartstudio.project.csv_style import UNTYPED, csv_style
from cartstudio.project.row_values import values_in
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.evaluation.scores import Score
from cartstudio.wording.drift import DriftReport
from cartstudio.wording.new_rows import classifying_summary
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.own_words import table_title
from cartstudio.wording.steps import filter_text

EXPECTED_GAIN = "expected gain"  # Not translated: scripts read the column by this heading.
_ROWS_TO_TELL_APART = 2000


@dataclass(frozen=True, eq=False)
class Classified:
    frame: pd.DataFrame  # This has the file's own cells, then the added columns.
    score: Score | None  # There is one if the file holds the true classes.
    notices: tuple[Notice[ImportOptions], ...]
    summary: str
    own_columns: int  # So many of the frame's columns are the file's.
    inputs: tuple[Path, ...]  # These are the files that writing `frame` may not replace.
    leaves: Ints  # This gives each row's leaf.
    name: str  # This is the name of the file or table.
    row_numbers: NDArray[np.int32]  # These follow the file's own numbering.
    identifier: int | None  # This is the place of the column that names each row.
    warning: str = ""  # There is one if the rows are far from training.
    # This marks the rows that pass the tree's filter, if it has one.
    is_inside: Flags | None = None
    # Rows have gains if they have values of their own. A blank gives NaN.
    gains: Floats | None = None

    @property
    def cells(self) -> pd.DataFrame:
        """These are the file's own columns."""
        return self.frame.iloc[:, : self.own_columns]

    def added(self, heading: str) -> "pd.Series[Any]":
        """Give an added column, which has a number after its heading if the file had that one
        too.
        """
        return self.frame[free_names([heading], self.frame.columns[: self.own_columns])[0]]


def classify_file(
    project: Project,
    path: str | os.PathLike[str],
    *,
    renames: Mapping[str, str] | None = None,
    options: ImportOptions | None = None,
    progress: Progress | None = None,
) -> Classified:
    """`renames` leads from a column's name in the tree to its heading in this file."""
    progress = progress or Progress()
    return classify_routed(RoutedFile.open(project, path, renames, options, progress), progress)


def classify_routed(routed: RoutedFile, progress: Progress) -> Classified:
    project = routed.project
    table = routed.filtered.table
    cells = routed.file.cells
    with ThreadPoolExecutor(1) as pool:  # The answers are worded while the rows are checked.
        adding = pool.submit(added_columns, project, table, routed.values, routed.leaves, progress)
        judged = routed.judged(progress)
    added = adding.result()
    steered = int(added["note"].notna().sum())
    if table.is_inside is not None:
        added["note"] = with_outside(added["note"], table.is_inside)
        if "flagged" in added:
            added["flagged"] *= table.is_inside
    notices = [*table.notices, *judged.notices]
    gains = expected_gains(project, routed.leaves, routed.row_values(progress))
    if gains is not None:
        added[EXPECTED_GAIN] = gains.round(2)
    elif column := project.assessment.value_column:
        notices.append(Notice("scoring.no_values", column, {"file": routed.file.path.name}))
    # Rows that have their own values are picked one by one, so a count by segments would mislead.
    flagged = int(added["flagged"].sum()) if "flagged" in added and gains is None else None
    frame = _side_by_side(cells, added)
    frame.attrs[UNTYPED] = table.found.separator is not None
    frame.attrs.update(csv_style(table, cells))
    return Classified(
        frame=frame,
        score=judged.score,
        notices=tuple(notices),
        summary=classifying_summary(project, routed.filtered, judged.score, steered, flagged),
        own_columns=cells.shape[1],
        inputs=(routed.file.path, *project.source.inputs),
        leaves=routed.leaves,
        name=routed.file.path.name,
        row_numbers=table.row_numbers,
        identifier=_identifier(project, cells),
        warning=DriftReport.of(judged.drift).warning if judged.drift else "",
        is_inside=table.is_inside,
        gains=gains,
    )


def classify_own_rows(project: Project, progress: Progress) -> Classified:
    """Return the open table's rows. They get no score, as the tree has seen them."""
    table = project.grown.recipe.table
    return Classified(
        frame=rows_with_answers(project, np.arange(len(table.frame)), progress),
        score=None,
        notices=(),
        summary=words_for(project.tree).answered(len(table.frame)),
        own_columns=table.frame.shape[1],
        inputs=project.source.inputs,
        leaves=project.assessment.leaf_of_row,
        name=table_title(project.source.name),
        row_numbers=table.row_numbers,
        identifier=_identifier(project, table.frame),
        gains=_own_gains(project),
    )


def _own_gains(project: Project) -> Floats | None:
    values = values_in(project.source.table, project.assessment.value_column)
    return expected_gains(project, project.assessment.leaf_of_row, values)


def _identifier(project: Project, cells: pd.DataFrame) -> int | None:
    """Training's identifier, or else the first column new to the tree that tells the rows apart.

    A tree that was saved without its rows does not know its identifier.
    """
    headings = list(cells.columns)
    roles = project.source.roles
    for name in filter(None, [roles.having("identifier"), roles.having("group")]):
        if found := match_columns([name], headings):
            return headings.index(found[name])
    names = {*project.source.readings, *filter(None, [project.assessment.value_column])}
    known = match_columns(list(names), headings).values()
    for at, heading in enumerate(headings):
        if heading not in known:
            first = cells[heading].head(_ROWS_TO_TELL_APART).astype("str")
            if first.notna().all() and first.is_unique:
                return at
    return None


def rows_with_answers(
    project: Project, rows: Ints, progress: Progress | None = None
) -> pd.DataFrame:
    """Return some of the table's own rows, with their numbers in the file."""
    assert project.growth is not None
    tree = project.tree
    table = project.growth.recipe.table
    leaves = project.assessment.leaf_of_row
    table = replace(
        table,
        frame=table.frame.take(rows).reset_index(drop=True),
        originals=table.originals.reindex(rows).reset_index(drop=True),
    )
    values = tree.encode(table.frame)
    added = added_columns(project, table, values, leaves[rows], progress or Progress())
    if (gains := _own_gains(project)) is not None:
        added[EXPECTED_GAIN] = gains[rows].round(2)
    if kept := filter_text(project.source.stated_filter):
        added["filter"] = pd.Categorical([kept]).repeat(len(rows))
    # Not translated: scripts read the added columns by their headings.
    frame = _side_by_side(table.frame, {"row in file": table.row_numbers[rows], **added})
    frame.attrs.update(csv_style(table, table.frame))
    return frame


def _side_by_side(cells: pd.DataFrame, added: Mapping[str, Any]) -> pd.DataFrame:
    names = free_names(list(added), cells.columns)
    columns = dict(zip(names, added.values(), strict=True))
    return pd.concat([cells, pd.DataFrame(columns, index=cells.index, copy=False)], axis="columns")
