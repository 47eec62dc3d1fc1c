"""Checking whether a project's tree still holds on a newer file."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from cartstudio.data.matching import MatchedFile
from cartstudio.data.preparing.replaying import raw_readings
from cartstudio.data.table import ImportOptions, Table
from cartstudio.errors import CartStudioError
from cartstudio.messages import Message, message
from cartstudio.notices import Notice
from cartstudio.progress import Progress
from cartstudio.project.classifying import MissingColumns
from cartstudio.project.new_row_filter import FilteredRows, NewRowFilter
from cartstudio.project.newer_rows import drift_in
from cartstudio.project.state import Project
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.drift.checking import dataset_like, with_new_categories
from cartstudio.tree.drift.movement import Movement, SharedColumn, movement_of
from cartstudio.tree.drift.report import Drift

# The check-up's reasons to think that a column's values point to single rows or people.
_NAMING_ROWS = (
    "checkup.names_rows",
    "checkup.numbers_rows",
    "checkup.repeated_identifier",
    "checkup.may_number_rows",
    "checkup.needed_numbers",
    "checkup.groups",
    "checkup.free_text",
)


@dataclass(frozen=True, eq=False)
class Checked:
    drift: Drift
    filtered: FilteredRows
    notes: tuple[Message | Notice[Any], ...]  # These are about anything but the filter.
    inputs: tuple[Path, ...]  # These are the files that writing the figures may not replace.
    # It is None without true answers that compare with those of training.
    movement: Movement | None


def check_file(
    project: Project,
    path: str | os.PathLike[str],
    *,
    renames: Mapping[str, str] | None = None,
    options: ImportOptions | None = None,
    progress: Progress | None = None,
) -> Checked:
    """`renames` leads from a column's name in the tree to its heading in this file."""
    progress = progress or Progress()
    sought = raw_readings(project.source.readings, project.source.scope)
    return check_opened(
        project, MatchedFile.open(path, sought, renames, options, progress), progress
    )


def check_opened(project: Project, file: MatchedFile, progress: Progress) -> Checked:
    tree = project.tree
    table = file.table(project.source.readings, project.source.scope, progress)
    needed = [tree.schema.columns[at].name for at in tree.used_columns]
    if missing := project.lacking_in(table):
        raise MissingColumns(table.name, missing, list(file.cells.columns))
    filtered = NewRowFilter.of(project).applied_to(table)
    table = filtered.compared(table)
    progress.report(message("scoring.comparing"))
    values = tree.encode(table.frame)
    drift, seen = drift_in(project, table, values, tree.route(values))
    about = ("", *tree.schema.target.names, *needed)
    reading = [notice for notice in table.notices if notice.column in about]
    notes: list[Message | Notice[Any]] = [*_limits(project, table, values), *seen]
    notes += [*drift.notes, *reading]
    movement = movement_of(drift, _shared_columns(project, table))
    return Checked(drift, filtered, tuple(notes), (file.path, *project.source.inputs), movement)


def _shared_columns(project: Project, table: Table) -> Iterator[SharedColumn]:
    """Give each column of both files that describes rows, whether or not the tree was offered
    it.
    """
    earlier = project.source.table
    if earlier is None:
        return
    schema = project.tree.schema
    offered = {column.name: column for column in schema.columns}
    for name in earlier.frame.columns:
        role = project.source.roles.of(name)
        is_wanted = name in offered or role.describes_rows or role.reason == "checkup.rare_values"
        is_naming = role.role == "identifier" or role.reason in _NAMING_ROWS
        if not is_wanted or is_naming or name in schema.target.names or name not in table.frame:
            continue
        own = earlier.frame[name]
        column = offered.get(name) or replace(Column.of(name, own), reading=earlier.readings[name])
        with suppress(CartStudioError):  # A column in another unit cannot be compared.
            newer = table.frame[name]
            values = with_new_categories(column, newer, column.encode(newer))
            yield SharedColumn(column, column.encode_own(own), values)


def _limits(project: Project, table: Table, values: list[Floats]) -> Iterator[Message]:
    """Say what makes the check less than a full comparison of like with like."""
    target = project.tree.schema.target
    if not project.has_rows:
        yield message("scoring.checked_without_rows")
    if (weights := project.source.roles.weights) and weights not in table.frame:
        yield message("scoring.no_weights", column=weights)
    if target.name in table.frame:
        classes = dataset_like(project.tree, table.frame, values=values).classes
        if unknown := int(target.outcome.is_unknown(table.frame[target.name], classes).sum()):
            yield message("scoring.unknown_classes", column=target.name, count=unknown)
