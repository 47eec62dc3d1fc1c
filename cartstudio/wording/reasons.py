"""Why a segment stands where it does, in few enough words for a line of a call list."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from cartstudio.tree.explain.conditions import conditions_at
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording.catalogue import _
from cartstudio.wording.rules import clause_for

_MOST_CONDITIONS = 3
_MOST_VALUES = 3


def short_reason(segments: Segments, at: int) -> str:
    """Return the conditions that did most to set this segment apart from all rows, strongest
    first.
    """
    tree = segments.tree
    leaf = int(segments.leaves[at])
    path = tree.path(leaf)
    measures = tree.node_value.measure(np.array(path), segments.wanted).tolist()
    direction = 1 if measures[-1] >= measures[0] else -1
    moves = defaultdict[int, float](float)
    for split, (before, after) in zip(path, pairwise(measures), strict=False):
        moves[int(tree.column_at[split])] += direction * (after - before)
    conditions = conditions_at(tree, leaf)
    strongest = sorted(conditions, key=lambda column: -moves[column])[:_MOST_CONDITIONS]
    # A condition that pulled the other way is no reason.
    telling = [column for column in strongest if moves[column] > 0] or strongest
    clauses = (clause_for(tree, column, conditions[column], _MOST_VALUES) for column in telling)
    return "; ".join(clause.text for clause in clauses) or _("All rows")
