"""Classifying the rows of another file, or taking away the rows of one node."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from cartstudio import words
from cartstudio.data.matching import MatchedFile
from cartstudio.data.preparing.replaying import raw_readings
from cartstudio.data.table import ImportOptions, Table
from cartstudio.errors import CartStudioError
from cartstudio.notices import Notice
from cartstudio.progress import Progress
from cartstudio.project.added_columns import added_columns, free_names, with_outside
from cartstudio.project.csv_style import csv_style
from cartstudio.project.new_row_filter import NewRowFilter
from cartstudio.project.newer_rows import drift_warning
from cartstudio.project.overlap import UnseenRows
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Flags, Ints
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.evidence import placeholder_in
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.evaluation.number_scores import NumberScore, Residuals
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
    score: Score | NumberScore | None  # if the file holds the true classes
    notices: tuple[Notice[ImportOptions], ...]
    summary: str
    own_columns: int  # how many of the frame's are the file's
    inputs: tuple[Path, ...]  # the files that writing `frame` may not replace
    leaves: Ints  # by row
    warning: str = ""  # if the rows are far from training
    is_inside: Flags | None = None  # by row, if the tree has a filter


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
    file = MatchedFile.open(path, raw_readings(readings, project.scope), renames, options, progress)
    filtered = NewRowFilter.of(project).applied_to(file.table(readings, project.scope, progress))
    table = filtered.table
    cells = file.cells
    if missing := project.lacking_in(table):
        raise MissingColumns(table.name, missing, list(cells.columns))

    progress.report("Classifying the rows")
    values = tree.encode(table.frame)
    leaves = tree.route(values)

    def read_in_full() -> Table:
        """Counts, weights and telling training rows from new ones need the other columns too."""
        roles = project.roles
        own = [column.name for column in tree.schema.columns] if project.has_rows else []
        names = [*own, *filter(None, (roles.counts, roles.weights, roles.groups))]
        unread = project.readings.keys() - readings.keys()
        more = {name: project.readings[name] for name in names if name in unread}
        return file.widened(table, more, progress) if more else table

    has_truth = tree.schema.target.name in table.frame
    with ThreadPoolExecutor(1) as pool:  # the answers are worded while the rows are checked
        adding = pool.submit(added_columns, project, table, values, leaves, progress)
        needs_more = has_truth or project.roles.counts or project.roles.groups
        full = read_in_full() if needs_more else table
        full = filtered.compared(full)
        unseen, notices = _rows_to_score(project, full) if has_truth else (None, [])
        rows = slice(None) if filtered.is_compared.all() else filtered.is_compared
        score = None
        if unseen and (scored := unseen.evaluation_set):
            if reason := placeholder_in(tree, Sample(scored.data, scored.rows), leaves[rows]):
                notices.append(Notice("There is no score: {reason}.", cells={"reason": reason}))
            else:
                score = _score(tree, scored)
        warning = ""
        if len(leaves[rows]):
            inside = [each[rows] for each in values]
            warning = drift_warning(project, full, inside, leaves[rows], unseen)
    added = adding.result()
    steered = int(added["note"].notna().sum())
    if table.is_inside is not None:
        added["note"] = with_outside(added["note"], table.is_inside)
        if project.flagging:
            added["flagged"] *= table.is_inside
    frame = _side_by_side(cells, added)
    frame.attrs[UNTYPED] = table.found.separator is not None
    frame.attrs.update(csv_style(table, cells))

    summary = _summary(len(frame), steered, score, tree)
    if outside := filtered.outside:
        summary += (
            f" {words.count(outside, 'row is', 'rows are')} outside the tree's filter "
            f"({filtered.text}), so noted{' and not scored' * bool(score)}."
        )
    summary = " ".join([summary, *filtered.notes])
    if project.flagging:
        flagged = int(added["flagged"].sum())
        share = words.percent(flagged / max(len(frame) - outside, 1))
        summary += f" The cut-off flags {flagged:,} ({share}{' of those inside' * bool(outside)})."
    inputs = (Path(path).absolute(), *project.inputs)
    told = (*table.notices, *notices)
    return Classified(
        frame, score, told, summary, cells.shape[1], inputs, leaves, warning, table.is_inside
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
    added = added_columns(project, table, values, leaves[rows], progress or Progress())
    if project.filter_text:
        added["filter"] = pd.Categorical([project.filter_text]).repeat(len(rows))
    frame = _side_by_side(table.frame, {"row in file": table.row_numbers[rows], **added})
    frame.attrs.update(csv_style(table, table.frame))
    return frame


def _side_by_side(cells: pd.DataFrame, added: Mapping[str, Any]) -> pd.DataFrame:
    names = free_names(list(added), cells.columns)
    columns = dict(zip(names, added.values(), strict=True))
    return pd.concat([cells, pd.DataFrame(columns, index=cells.index, copy=False)], axis="columns")


def _rows_to_score(
    project: Project, table: Table
) -> tuple[UnseenRows | None, list[Notice[ImportOptions]]]:
    tree = project.tree
    name = tree.schema.target.name
    if not table.frame[name].notna().any():
        return None, []
    try:
        if (tree.schema.target.encode(table.frame[name]) == NO_CLASS).all():
            template = "There is no score: no row has a {target} that the tree knows."
            return None, [Notice(template, name, {"target": name})]
        whole = EvaluationSet.of_frame(table.frame, tree, roles=project.roles)
    except CartStudioError as error:
        return None, [Notice("There is no score: {reason}", name, cells={"reason": str(error)})]
    unseen = UnseenRows(whole)
    if growth := project.growth:
        unseen = UnseenRows.of(whole, table, growth.model, growth.recipe.table)
    notices = list(unseen.notices)
    if unseen.evaluation_set is not None and whole.unknown_class_rows:
        template = "The score counts as wrong {rows} whose {target} the tree has never seen."
        rows = words.count(whole.unknown_class_rows, "row")
        notices.append(Notice(template, name, {"rows": rows, "target": name}))
    return unseen, notices


def _score(tree: Tree, rows: EvaluationSet) -> Score | NumberScore:
    if tree.schema.target.is_number:
        return NumberScore.of(tree, Residuals.of_set(tree, rows))
    return Score.of_set(tree, rows)


def _summary(rows: int, steered: int, score: Score | NumberScore | None, tree: Tree) -> str:
    verb = "Predicted" if tree.schema.target.is_number else "Classified"
    text = f"{verb} {words.count(rows, 'row')}"
    if steered:
        text += f", {steered:,} of them steered by a blank or unseen value"
    if isinstance(score, NumberScore):
        text += (
            f"; {'by weight, ' * score.is_weighted}typically {score.miss_text} off on the "
            f"{score.rows:,} with a true value, where always answering the average would be "
            f"{score.baseline_text} off"
        )
    elif score is not None:
        basis = "by weight, " if score.is_weighted else ""
        basis = "by your class shares, " if tree.schema.loss.has_priors else basis
        text += (
            f"; {basis}{words.percent(score.right)} right on the {score.rows:,} with a true class, "
            f"where always answering {words.answer(score.commonest)} would get "
            f"{words.percent(score.baseline)}"
        )
    return f"{text}."
