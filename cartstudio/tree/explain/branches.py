"""The values that take the branch into a node."""

import math
from dataclasses import dataclass, replace

from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.fans import is_joint
from cartstudio.tree.core.kernels.routing import UNDECIDED
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.conditions import conditions_at, narrowed


@dataclass(frozen=True)
class Branch:
    """A column of categories fills `values`, and any other column `threshold` and `is_high`."""

    column: Column
    values: tuple[str, ...] = ()  # The commonest come first, unless the column has its own order.
    takes_blanks: bool = False
    takes_unseen: bool = False  # It takes the values that no training row here had.
    is_run: bool = False  # It takes a run of an ordered column, from the first value to the last.
    # These are its sibling's values, if they are fewer and it takes the rest.
    excluded: tuple[str, ...] = ()
    threshold: float = math.nan
    is_high: bool = False
    floor: float = -math.inf  # A middle branch of a fan takes only the values above this.

    @classmethod
    def to(cls, tree: Tree, node: int) -> "Branch":
        above = int(tree.parent[node])
        branch = tree.branch_to(node)
        own, *surrogates = tree.tests_of(above)
        column = tree.schema.columns[own["column"]]
        takes_rest = branch == tree.nodes["blank_branch"][above] and not surrogates
        takes_blanks = bool(takes_rest and tree.nodes["saw_blank"][above])
        if not column.has_categories:
            threshold = float(own["threshold"])
            # With an infinite threshold, one side is the blanks, so no side has them as well.
            takes_blanks &= math.isfinite(threshold)
            side = cls(column, (), takes_blanks, threshold=threshold, is_high=bool(branch))
            if branch == 0 and is_joint(tree, above):
                return replace(side, floor=float(tree.tests_of(tree.parent[above])[0]["threshold"]))
            return side
        before = conditions_at(tree, above, int(own["column"]))
        values = narrowed(tree, own, before, branch).names(column)
        values = values or narrowed(tree, own, {}, branch).names(column)  # No row can get here.
        has_unseen = narrowed(tree, own, before, UNDECIDED).has_values
        is_run = not own["value_count"]
        excluded = []
        if tree.nodes["branch_count"][above] == 2 and not is_run and (takes_rest or not has_unseen):
            excluded = narrowed(tree, own, before, 1 - branch).names(column)
        if len(values) <= len(excluded):
            excluded = []
        takes_unseen = bool(takes_rest and has_unseen)
        return cls(column, tuple(values), takes_blanks, takes_unseen, is_run, tuple(excluded))
