"""How often a tree's splits and columns come back on resampled rows, as lines of a table."""

import numpy as np

from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.split_stability import RESAMPLES
from cartstudio.tree.recurrence import Recurrence
from cartstudio.wording.branches import branch_label
from cartstudio.wording.catalogue import _
from cartstudio.wording.values import range_text, value_text


def recurrence_lines(recurrence: Recurrence, tree: Tree) -> list[list[str]]:
    """Each line is what recurs, how often, and a remark.

    A column that most resamples use gets a line, even if this tree does not use it."""
    columns = tree.schema.columns
    lines = []
    for node, thresholds in recurrence.splits.items():
        column = columns[tree.column_at[node]]
        what = _("First split on {column}", column=column.name)
        if node:
            what = _(
                "Then on {column}, where {first} {branch}",
                column=column.name,
                first=columns[tree.column_at[0]].name,
                branch=branch_label(tree, node, 2),
            )
        span = ""
        if cuts := [each for each in thresholds if np.isfinite(each)]:
            ends = np.quantile(cuts, [0.05, 0.95], method="nearest").tolist()
            span = _("mostly at {range}", range=range_text(*(value_text(column, e) for e in ends)))
        lines.append([what, _how_often(len(thresholds)), span])
    counts = recurrence.columns
    used = set(tree.column_at[~tree.is_leaf].tolist())
    told = used | {at for at, count in counts.items() if 2 * count >= RESAMPLES}
    for at in sorted(told, key=lambda at: (-counts[at], at)):
        remark = "" if at in used else _("not in this tree")
        lines.append([_("Uses {column}", column=columns[at].name), _how_often(counts[at]), remark])
    return lines


def _how_often(count: int) -> str:
    return _("{count} of {resamples}", count=count, resamples=RESAMPLES)
