"""What is added to classified rows: the answer, chances or range, leaf, rule and a note.

The headings are the same in every language, as scripts read the columns by them.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from cartstudio.data.table import Table
from cartstudio.data.values.spelling import heading_key
from cartstudio.progress import Progress
from cartstudio.project.state import Project
from cartstudio.tree.core.arrays import index_ranges
from cartstudio.tree.core.columns import texts_at
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.conditions import conditions_of_leaves
from cartstudio.wording.catalogue import _
from cartstudio.wording.row_notes import (
    blank_note,
    never_seen_note,
    not_seen_here_note,
    outside_note,
    read_as_blank_note,
)
from cartstudio.wording.rules import condition_text

_MOST_VALUES_IN_A_RULE = 20
_NOTES = (blank_note, read_as_blank_note, never_seen_note, not_seen_here_note)
_BLANK, _READ_AS_BLANK, _NEVER_SEEN, _NOT_SEEN_HERE = range(len(_NOTES))


def free_names(wanted: Sequence[str], present: Iterable[str]) -> list[str]:
    """Return the wanted names, numbered where one is taken in any spelling."""
    taken = set(map(heading_key, present))
    names = []
    for first in wanted:
        name = first
        number = 1
        while heading_key(name) in taken:
            number += 1
            name = f"{first} {number}"
        taken.add(heading_key(name))
        names.append(name)
    return names


def added_columns(
    project: Project, table: Table, values: Sequence[Floats], leaves: Ints, progress: Progress
) -> dict[str, Any]:
    """Return the columns to add, by heading, to a table whose rows have these values and leaves."""
    tree = project.tree
    places = (np.cumsum(tree.is_leaf) - 1)[leaves]
    added = {}
    for heading, column in tree.outcome.scored_columns(tree, leaves):
        progress.check()
        added[heading] = column
    added["leaf"] = places + 1
    added["rule"] = texts_at(_rules(tree, leaves, progress), places)
    added["note"] = _notes(tree, table, values, leaves, progress)
    segments = project.segments
    if segments.is_ranked:  # The rank is the number on the tree's box, which `leaf` is not.
        added["segment"] = segments.ranks[leaves]
    if segments.names:
        names = map(segments.names.get, range(len(segments)))
        added["segment name"] = texts_at(names, segments.ranks[leaves] - 1)  # Not translated
    if project.assessment.flagging:
        added["flagged"] = project.assessment.flagging.is_flagged[leaves].astype(np.int64)
    return added


def expected_gains(project: Project, leaves: Ints, values: Floats | None) -> Floats | None:
    """Return the gain to expect from contacting each row, if the rows have values of their own."""
    if project.cut_off is None or values is None:
        return None
    segments = project.segments
    return project.cut_off.gains(segments.chances[segments.ranks[leaves] - 1], values)


def with_outside(notes: "pd.Categorical[str]", is_inside: Flags) -> "pd.Categorical[str]":
    texts = ["", *notes.categories]
    marked = [f"{text}; {outside_note()}".removeprefix("; ") for text in texts]
    places = notes.codes.astype(np.int64) + 1
    return texts_at(texts + marked, np.where(is_inside, places, places + len(texts)))


def _rules(tree: Tree, leaves: Ints, progress: Progress) -> list[str]:
    """Give each leaf's rule. It is left empty for a leaf that no row reaches."""
    is_reached = np.bincount(leaves, minlength=tree.size) > 0
    stage = _("Writing the rules")
    rules = list[str]()
    for leaf, conditions in conditions_of_leaves(tree):
        progress.report(stage, len(rules) / tree.leaf_count)
        if is_reached[leaf]:
            rules.append(
                condition_text(tree, conditions, _MOST_VALUES_IN_A_RULE, "real") or _("always")
            )
        else:
            rules.append("")
    return rules


def _notes(
    tree: Tree, table: Table, values: Sequence[Floats], leaves: Ints, progress: Progress
) -> "pd.Categorical[str]":
    """Names each column that a split on the row's way asked about and could not use."""
    notes = [""]
    note_of_row = np.zeros(len(leaves), np.int64)
    for at in np.unique(tree.column_at[~tree.is_leaf]).tolist():
        progress.report(_("Noting blank and unseen values"))
        rows, reasons = _reasons(tree, at, table, values[at], leaves)
        name = tree.schema.columns[at].name
        places, pairs = pd.factorize(note_of_row[rows] * len(_NOTES) + reasons)
        note_of_row[rows] = len(notes) + places
        for before, reason in (divmod(pair, len(_NOTES)) for pair in pairs.tolist()):
            notes.append(f"{notes[before]}; {_NOTES[reason](name)}".removeprefix("; "))
    return texts_at(notes, note_of_row)


def _reasons(tree: Tree, at: int, table: Table, values: Floats, leaves: Ints) -> tuple[Ints, Ints]:
    """Return the rows that get a note about this column, and each one's reason."""
    column = tree.schema.columns[at]
    is_asked = tree.hidden_by(tree.column_at == at)
    is_known = np.isfinite(values)
    rows = np.flatnonzero(~is_known)
    rows = rows[is_asked[leaves[rows]]]
    reasons = np.full(len(rows), _BLANK)
    if column.name in table.originals:
        typed = table.originals[column.name].take(rows).str.strip()
        reasons[(typed.notna() & (typed != "")).to_numpy()] = _READ_AS_BLANK
    if not column.has_categories:
        return rows, reasons
    reasons[table.frame[column.name].take(rows).notna().to_numpy()] = _NEVER_SEEN
    asked = np.flatnonzero(is_asked[leaves] & is_known)
    unlisted = asked[_met_unlisted(tree, at, leaves[asked], values[asked])]
    return np.append(rows, unlisted), np.append(reasons, np.full(len(unlisted), _NOT_SEEN_HERE))


def _met_unlisted(tree: Tree, at: int, leaves: Ints, codes: Floats) -> Flags:
    """Return whether some split above each leaf does not list the row's category."""
    width = len(tree.schema.columns[at].categories)
    splits = np.flatnonzero(tree.column_at == at)
    tests = tree.tests[tree.nodes["first_test"][splits]]
    listed = tree.listed["code"][index_ranges(tests["first_value"], tests["value_count"])]
    known = pd.Index(np.repeat(splits, tests["value_count"]) * width + listed)
    split_above = np.full(tree.size, -1)
    for split in splits[tests["value_count"] > 0].tolist():
        split_above[split + 1 : tree.end[split]] = split
    pair_of_row, pairs = pd.factorize(leaves * width + codes.astype(np.int64))
    met = np.zeros(len(pairs), bool)
    climbing = np.arange(len(pairs))
    nodes = pairs // width
    while len(climbing):
        nodes = split_above[nodes]
        climbing = climbing[nodes >= 0]
        nodes = nodes[nodes >= 0]
        met[climbing] |= known.get_indexer(pd.Index(nodes * width + pairs[climbing] % width)) < 0
    return met[pair_of_row]
