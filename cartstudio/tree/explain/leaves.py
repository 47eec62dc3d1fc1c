"""A leaf's number, and whether it has enough rows to be believed."""

import numpy as np

from cartstudio.tree.core.kernels.records import Flags
from cartstudio.tree.core.tree import Tree

FEW_ROWS = 5  # A leaf with fewer rows is marked, as its share says little.


def leaf_number(tree: Tree, leaf: int) -> int:
    """Users count the leaves from 1, from left to right."""
    return int(np.searchsorted(tree.leaves, leaf)) + 1


def rests_on_few_rows(tree: Tree) -> Flags:
    return tree.is_leaf & (tree.rows < FEW_ROWS)
