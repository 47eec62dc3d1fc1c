"""How much less rows prove when they are weighted, or come in groups."""

from collections.abc import Iterable

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import design_effect
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.growing.group_effects import outcome_effect


def design_effect_of(data: Dataset, rows: Ints) -> float:
    """Estimate the design effect from the weights and from how alike a group's outcomes are.

    It takes no account of the tree, and so errs on the safe side.
    """
    return design_effect(data.weights_of(rows)) * outcome_effect(data, rows)


def design_effect_on(data: Dataset, rows: Ints, parts: Iterable[tuple[Tree, Ints]]) -> float:
    """Return the effect on a score.

    Each part is a tree and those of the rows that it is scored on.
    """
    if data.groups is None:
        return design_effect_of(data, rows)
    return design_effect(data.weights_of(rows)) * data.engine.group_effect(data, rows, parts)
