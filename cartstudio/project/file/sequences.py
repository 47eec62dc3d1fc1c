"""The sizes that a project file's trees stand for."""

from dataclasses import replace

import numpy as np

from cartstudio.project.file.archive import require
from cartstudio.project.file.manifest import SavedSequence
from cartstudio.project.file.trees import SavedTrees
from cartstudio.project.file.version_2_sizes import path_by_deviance
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.growing.pruning_path import PruningPath, TreeList, TreeSequence


def saved_sequence(
    trees: SavedTrees, prices: Floats | None, settings: Settings, saved: SavedSequence
) -> TreeSequence:
    """`prices` are those of all the file's sequences, and None if it has none."""
    require(all(0 < at < len(trees) for at in saved.trees), "the trees' places")
    require(len(set(saved.trees)) == len(saved.trees), "different trees")
    own = tuple(trees[at] for at in saved.trees)
    sequence: TreeSequence
    if saved.kind == "listed":
        sequence = TreeList(own, is_ordinary=saved.is_ordinary)
        require(sequence.leaves[0] == 1 and (np.diff(sequence.leaves) > 0).all(), "growing sizes")
    else:
        (grown,) = own
        if prices is None and settings.sizes_by_evidence:
            return path_by_deviance(grown)
        sequence = PruningPath(grown)
        if prices is not None and saved.first_price is not None:
            sequence = PruningPath(grown, _by_node(grown, prices[saved.first_price :]))
    require((saved.recommended or 0) in range(len(sequence.leaves)), "the recommended size")
    return replace(sequence, recommended=saved.recommended)


def _by_node(tree: Tree, prices: Floats) -> Floats:
    """The tree's splits take the first of the prices."""
    own = prices[: tree.size - tree.leaf_count]
    require(len(own) == tree.size - tree.leaf_count, "a price for each split")
    require((np.isfinite(own) & (own >= 0)).all(), "the prices")
    by_node = np.full(tree.size, -np.inf)
    by_node[~tree.is_leaf] = own
    require((by_node[1:] <= by_node[tree.parent[1:]]).all(), "splits that outlast those below them")
    return by_node
