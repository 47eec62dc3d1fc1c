"""Classifying the rows of another file, or taking away the rows of one node."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from cartstudio import words
from cartstudio.data.matching import read_like
from cartstudio.data.table import ImportOptions, Table
from cartstudio.errors import CartStudioError
from cartstudio.notices import Notice
from cartstudio.progress import Progress
from cartstudio.project.added_columns import added_columns, free_names
from cartstudio.project.csv_style import csv_style
from cartstudio.project.newer_rows import drift_warning
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.scores import EvaluationSet, Score

# Set in a frame's `attrs` if its columns of plain text are so only because its file was text.
UNTYPED = "untyped"


class MissingColumns(CartStudioError):
    def __init__(self, file: str, missing: Sequence[str], present: Sequence[str]) -> None:
        names = words.listing(missing, "or", 8)
        super().__init__(f"{file} has no column called {names}, which the tree needs.")
        self.missing = tuple(missing)
        self.present = tuple(present)


@dataclass(frozen=True, eq=False)
class Classified:
    frame: pd.DataFrame  # the file's own cells, then the added columns
    score: Score | None  # if the file holds the true classes
    notices: tuple[Notice[ImportOptions], ...]
    summary: str
    own_columns: int  # how many of the frame's are the file's
    inputs: tuple[Path, ...]  # the files that writing `frame` may not replace
    warning: str = ""  # if the rows are far from training


def classify_file(
    project: Project,
    path: str | os.PathLike[str],
    *,
    renames: Mapping[str, str] | None = None,
    options: ImportOptions | None = None,
    progress: Progress | None = None,
) -> Classified:
    """`renames` leads from a column's name in the tree to its heading in this file."""
    tree = project.tree
    progress = progress or Progress()
    needed = [tree.schema.columns[at].name for at in tree.used_columns]
    readings = {name: project.readings[name] for name in (*needed, tree.schema.target.name)}
    table, cells = read_like(path, readings, renames=renames, options=options, progress=progress)
    if missing := [name for name in needed if name not in table.frame]:
        raise MissingColumns(table.name, missing, list(cells.columns))

    progress.report("Classifying the rows")
    values = tree.encode(table.frame)
    leaves = tree.route(values)
    added = added_columns(tree, table, values, leaves, progress)
    frame = _side_by_side(cells, added)
    frame.attrs[UNTYPED] = table.found.separator is not None
    frame.attrs.update(csv_style(table, cells))
    score, notices = _score(tree, table)
    if table.path in project.inputs[:1] and score is not None:
        notices.append(Notice("The tree was grown on this file, so this score flatters it."))
    summary = _summary(len(frame), int(added["note"].notna().sum()), score, tree)
    inputs = (Path(path).absolute(), *project.inputs)
    warning = drift_warning(project, table, values, leaves)
    return Classified(
        frame, score, (*table.notices, *notices), summary, cells.shape[1], inputs, warning
    )


def rows_with_answers(
    project: Project, rows: Ints, progress: Progress | None = None
) -> pd.DataFrame:
    """Some of the table's own rows, with their numbers in the file."""
    assert project.growth is not None
    tree = project.tree
    table = project.growth.recipe.table
    leaves = project.leaf_of_row
    table = replace(
        table,
        frame=table.frame.take(rows).reset_index(drop=True),
        originals=table.originals.reindex(rows).reset_index(drop=True),
    )
    values = tree.encode(table.frame)
    added = added_columns(tree, table, values, leaves[rows], progress or Progress())
    frame = _side_by_side(table.frame, {"row in file": table.row_numbers[rows], **added})
    frame.attrs.update(csv_style(table, table.frame))
    return frame


def _side_by_side(cells: pd.DataFrame, added: Mapping[str, Any]) -> pd.DataFrame:
    names = free_names(list(added), cells.columns)
    columns = dict(zip(names, added.values(), strict=True))
    return pd.concat([cells, pd.DataFrame(columns, index=cells.index, copy=False)], axis="columns")


def _score(tree: Tree, table: Table) -> tuple[Score | None, list[Notice[ImportOptions]]]:
    name = tree.schema.target.name
    if name not in table.frame or not table.frame[name].notna().any():
        return None, []
    try:
        classes = tree.schema.target.encode(table.frame[name])
    except CartStudioError as error:
        return None, [Notice("There is no score: {reason}", name, cells={"reason": str(error)})]
    if (classes == NO_CLASS).all():
        template = "There is no score: no row has a {target} that the tree knows."
        return None, [Notice(template, name, {"target": name})]
    evaluation_set = EvaluationSet.of_frame(table.frame, tree)
    score = Score.of_set(tree, evaluation_set)
    if not evaluation_set.unknown_class_rows:
        return score, []
    template = "The score counts as wrong {rows} whose {target} the tree has never seen."
    rows = words.count(evaluation_set.unknown_class_rows, "row")
    return score, [Notice(template, name, {"rows": rows, "target": name})]


def _summary(rows: int, steered: int, score: Score | None, tree: Tree) -> str:
    text = f"Classified {words.count(rows, 'row')}"
    if steered:
        text += f", {steered:,} of them steered by a blank or unseen value"
    if score is not None:
        basis = "by your class shares, " if tree.schema.loss.has_priors else ""
        text += (
            f"; {basis}{words.percent(score.right)} right on the {score.rows:,} with a true class, "
            f"where always answering {score.commonest} would get {words.percent(score.baseline)}"
        )
    return f"{text}."
