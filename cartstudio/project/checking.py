"""Checking whether a project's tree still holds on a newer file."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from cartstudio import words
from cartstudio.data.matching import read_like
from cartstudio.data.table import ImportOptions
from cartstudio.progress import Progress
from cartstudio.project.classifying import MissingColumns
from cartstudio.project.new_row_filter import NewRowFilter
from cartstudio.project.newer_rows import drift_in
from cartstudio.project.state import Project
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.tree.drift.checking import dataset_like
from cartstudio.tree.drift.report import Drift
from cartstudio.tree.drift.shares import share_text

_MOST_SEGMENTS_TOLD = 200
_WITHOUT_ROWS = (
    "This tree was saved without its rows, so columns cannot be compared. If the file holds only "
    "some of the training rows, they cannot be found, and flatter the tree."
)


@dataclass(frozen=True, eq=False)
class Checked:
    drift: Drift
    notes: tuple[str, ...]
    inputs: tuple[Path, ...]  # the files that writing `frame` may not replace

    @property
    def frame(self) -> pd.DataFrame:
        verdict = pd.DataFrame({"part": ["verdict"], "rows": [self.drift.verdict]})
        return pd.concat([verdict, self.drift.table], ignore_index=True)

    def lines(self) -> list[str]:
        """The verdict comes first. Of a large tree, only segments that changed are told."""
        drift = self.drift
        lines = [drift.verdict, *self.notes, "", "Segments, then and now:"]
        leaves = drift.leaves.tolist()
        if len(leaves) > _MOST_SEGMENTS_TOLD:
            leaves = [at for at in leaves if drift.size_change(at) or drift.outcome_change(at)]
            lines[-1] = f"Of {drift.tree.leaf_count:,} segments, {len(leaves):,} changed:"
        for leaf in leaves:
            sizes = drift.sizes
            figures = [_moved("rows", sizes.then[leaf], sizes.now[leaf], drift.size_change(leaf))]
            if outcomes := drift.outcomes:
                pair = outcomes.then[leaf], outcomes.now[leaf]
                change = drift.outcome_change(leaf)
                figures.append(_moved(outcomes.names[leaf], *pair, change, outcomes.text))
            lines += [f"  {drift.name(leaf)}: {drift.rule(leaf)}", f"      {'; '.join(figures)}"]
        if drift.columns is not None:
            lines += ["", "Columns, then and now:" if drift.columns else "No column has shifted."]
        for shift in drift.columns or ():
            name = shift.name if shift.is_used else f"{shift.name} (not used by the tree)"
            lines.append(f"  {name}: {_moved(shift.values, shift.then, shift.now, shift.change)}")
        return lines


def check_file(
    project: Project,
    path: str | os.PathLike[str],
    *,
    renames: Mapping[str, str] | None = None,
    options: ImportOptions | None = None,
    progress: Progress | None = None,
) -> Checked:
    """`renames` leads from a column's name in the tree to its heading in this file."""
    tree = project.tree
    progress = progress or Progress()
    table, cells = read_like(
        path,
        project.readings,
        scope=project.scope,
        renames=renames,
        options=options,
        progress=progress,
    )
    needed = [tree.schema.columns[at].name for at in tree.used_columns]
    if missing := project.lacking_in(table):
        raise MissingColumns(table.name, missing, list(cells.columns))
    filtered = NewRowFilter.of(project).applied_to(table)
    table = filtered.compared(table)
    progress.report("Comparing the rows with training")
    values = tree.encode(table.frame)
    drift, notes = drift_in(project, table, values, tree.route(values))

    target = tree.schema.target.name
    notes += [str(notice) for notice in table.notices if notice.column in ("", target, *needed)]
    if target in table.frame and not drift.is_mean:
        is_unknown = dataset_like(tree, table.frame, values=values).classes == NO_CLASS
        if unknown := int((is_unknown & table.frame[target].notna()).sum()):
            rows = words.count(unknown, "row has", "rows have")
            notes.insert(0, f"{rows} a {words.named(target)} that the tree has never seen.")
    if (weights := project.roles.weights) and weights not in table.frame:
        notes.insert(0, f"The file has no {words.named(weights)}, so rows are simply counted.")
    notes[:0] = filtered.notes
    if outside := filtered.outside:
        rows = words.count(outside, "other row is", "other rows are")
        notes.insert(0, f"The tree is for {filtered.text}, so {rows} left out.")
    if not project.has_rows:
        notes.insert(0, _WITHOUT_ROWS)
    return Checked(drift, tuple(notes), (Path(path).absolute(), *project.inputs))


def _moved(
    what: str, then: float, now: float, change: str, text: Callable[[float], str] = share_text
) -> str:
    return f"{what} {text(then)} -> {text(now)}{f' ({change})' * bool(change)}"
