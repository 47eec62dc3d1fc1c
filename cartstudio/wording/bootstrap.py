"""How often a tree's splits and columns come back on resampled rows."""

import numpy as np

from cartstudio.tree.bootstrap import RESAMPLES, Recurrence, SplitStability, usual_range
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.wording.branches import branch_label
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import listing
from cartstudio.wording.names import column_name
from cartstudio.wording.values import quantity_text, range_text


def stability_text(stability: SplitStability, schema: Schema) -> str:
    column = schema.columns[stability.column]
    won = {
        "column": column_name(schema, column.name),
        "often": _how_often(stability.wins[stability.column]),
    }
    if stability.ties:
        sentences = [_("{column} won or tied in {often} resamples.", **won)]
    else:
        sentences = [_("{column} won in {often} resamples.", **won)]
    if cuts := _range_of(column, stability.thresholds):
        sentences.append(_("Its cut was mostly at {range}.", range=cuts))
    rivals = [
        # Translators: a column, and the number of resamples that it won.
        _("{column} in {count}", column=column_name(schema, schema.columns[at].name), count=count)
        for at, count in stability.wins.most_common(3)
        if at != stability.column
    ]
    if rivals:
        sentences.append(_("Other winners: {rivals}.", rivals=listing(rivals[:2])))
    return " ".join(sentences)


def recurrence_lines(recurrence: Recurrence, tree: Tree) -> list[list[str]]:
    """Each line is what recurs, how often, and a remark.

    A column that most resamples use gets a line, even if this tree does not use it."""
    columns = tree.schema.columns
    names = [column_name(tree, column.name) for column in columns]
    lines = []
    for node, thresholds in recurrence.splits.items():
        column = columns[tree.column_at[node]]
        what = _("First split on {column}", column=names[tree.column_at[node]])
        if node:
            what = _(
                "Then on {column}, where {first} {branch}",
                column=names[tree.column_at[node]],
                first=names[tree.column_at[0]],
                branch=branch_label(tree, node, 2),
            )
        cuts = _range_of(column, thresholds)
        remark = _("mostly at {range}", range=cuts) if cuts else ""
        lines.append([what, _how_often(len(thresholds)), remark])
    counts = recurrence.columns
    used = set(tree.column_at[~tree.is_leaf].tolist())
    told = used | {at for at, count in counts.items() if 2 * count >= RESAMPLES}
    for at in sorted(told, key=lambda at: (-counts[at], at)):
        remark = "" if at in used else _("not in this tree")
        lines.append([_("Uses {column}", column=names[at]), _how_often(counts[at]), remark])
    return lines


def _how_often(count: int) -> str:
    return _("{count} of {resamples}", count=count, resamples=RESAMPLES)


def _range_of(column: Column, thresholds: list[float]) -> str:
    if column.is_whole:  # The tree writes a cut between 3 and 4 as "≤ 3".
        thresholds = np.floor(thresholds).tolist()
    ends = usual_range(thresholds)
    return range_text(*(quantity_text(column, end) for end in ends)) if ends else ""
