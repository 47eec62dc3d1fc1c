"""Sending the rows of another file down the tree, and judging the tree by them."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from cartstudio.data.matching import MatchedFile
from cartstudio.data.preparing.replaying import raw_readings
from cartstudio.data.table import ImportOptions, Reading, Table
from cartstudio.errors import CartStudioError
from cartstudio.messages import message, some
from cartstudio.notices import Notice
from cartstudio.progress import Progress
from cartstudio.project.new_row_filter import FilteredRows, NewRowFilter
from cartstudio.project.newer_rows import drift_in
from cartstudio.project.overlap import UnseenRows
from cartstudio.project.row_values import values_in
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.evidence import has_placeholder
from cartstudio.tree.drift.report import Drift
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.evaluation.scores import EvaluationSet, Score


class MissingColumns(CartStudioError):
    def __init__(self, file: str, missing: Sequence[str], present: Sequence[str]) -> None:
        super().__init__(message("scoring.missing_columns", file=file, columns=some(missing, 8)))
        self.missing = tuple(missing)
        self.present = tuple(present)


@dataclass(frozen=True, eq=False)
class Judgement:
    """What a file's rows show about the tree."""

    score: Score | None  # There is one if the file holds the true answers.
    notices: tuple[Notice[ImportOptions], ...]
    drift: Drift | None  # It is None if the rows cannot be compared with training.


@dataclass(frozen=True, eq=False)
class RoutedFile:
    """A file that was read as training was, with the leaf that each of its rows reaches."""

    project: Project
    file: MatchedFile
    filtered: FilteredRows
    values: list[Floats]  # These are as the tree encodes them.
    leaves: Ints

    @classmethod
    def open(
        cls,
        project: Project,
        path: str | os.PathLike[str],
        renames: Mapping[str, str] | None,
        options: ImportOptions | None,
        progress: Progress,
    ) -> "RoutedFile":
        """`renames` leads from a column's name in the tree to its heading in this file."""
        tree = project.tree
        readings = {name: project.source.readings[name] for name in _needed(tree)}
        raw = raw_readings(readings, project.source.scope)
        file = MatchedFile.open(path, raw, renames, options, progress)
        table = file.table(readings, project.source.scope, progress)
        filtered = NewRowFilter.of(project).applied_to(table)
        if missing := project.lacking_in(table):
            raise MissingColumns(table.name, missing, list(file.cells.columns))
        progress.report(message("scoring.classifying"))
        values = tree.encode(table.frame)
        return cls(project, file, filtered, values, tree.route(values))

    def row_values(self, progress: Progress) -> Floats | None:
        """Return each row's own value, if the project counts money by a column and the file has
        it.
        """
        if (name := self.project.assessment.value_column) is None:
            return None
        table = self.filtered.table
        if name not in table.frame:
            reading = self.project.source.readings.get(name, Reading("number"))
            with suppress(CartStudioError):  # Rows without values can still be classified.
                table = self.file.widened(table, {name: reading}, progress)
        return values_in(table, name)

    def judged(self, progress: Progress) -> Judgement:
        project = self.project
        tree = project.tree
        table = self.filtered.table
        has_truth = all(name in table.frame for name in tree.schema.target.names)
        if has_truth or project.source.roles.counts or project.source.roles.groups:
            table = self._read_in_full(progress)
        table = self.filtered.compared(table)
        is_compared = self.filtered.is_compared
        rows = slice(None) if is_compared.all() else is_compared
        leaves = self.leaves[rows]
        unseen, notices = _rows_to_score(project, table) if has_truth else (None, [])
        score = None
        if unseen and (scored := unseen.evaluation_set):
            if has_placeholder(tree, Sample(scored.data, scored.rows), leaves):
                facts = {"target": tree.schema.target.name}
                notices.append(Notice("scoring.no_score_on_placeholder", facts=facts))
            else:
                score = tree.outcome.score_type.of_set(tree, scored)
        drift = None
        if len(leaves):
            values = [each[rows] for each in self.values]
            with suppress(CartStudioError):  # Rows that cannot be checked can still be classified.
                drift = drift_in(project, table, values, leaves, unseen)[0]
        return Judgement(score, tuple(notices), drift)

    def _read_in_full(self, progress: Progress) -> Table:
        """Counts, weights and telling training rows from new ones need the other columns too."""
        project = self.project
        roles = project.source.roles
        own = [column.name for column in project.tree.schema.columns] if project.has_rows else []
        names = [*own, *filter(None, (roles.counts, roles.weights, roles.groups))]
        unread = project.source.readings.keys() - _needed(project.tree)
        more = {name: project.source.readings[name] for name in names if name in unread}
        table = self.filtered.table
        return self.file.widened(table, more, progress) if more else table


def _needed(tree: Tree) -> list[str]:
    """Return the columns that the tree asks about, and its target."""
    return [*(tree.schema.columns[at].name for at in tree.used_columns), *tree.schema.target.names]


def _rows_to_score(
    project: Project, table: Table
) -> tuple[UnseenRows | None, list[Notice[ImportOptions]]]:
    tree = project.tree
    name = tree.schema.target.name
    if not table.frame[name].notna().any():
        return None, []
    try:
        if (tree.schema.target.encode(table.frame[name]) == NO_CLASS).all():
            return None, [Notice("scoring.no_known_class", name)]
        whole = EvaluationSet.of_frame(table.frame, tree, roles=project.source.roles)
    except CartStudioError as error:
        return None, [Notice("scoring.no_score", name, cells={"reason": error.message})]
    unseen = UnseenRows(whole)
    if growth := project.growth:
        unseen = UnseenRows.of(whole, table, growth.model, growth.recipe.table)
    notices = list(unseen.notices)
    if unseen.evaluation_set is not None and whole.unknown_class_rows:
        facts = {"count": whole.unknown_class_rows}
        notices.append(Notice("scoring.unknown_count_as_wrong", name, facts))
    return unseen, notices
