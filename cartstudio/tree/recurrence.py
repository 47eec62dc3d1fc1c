"""How often a tree's columns and top splits come back when it is grown on bootstrap resamples."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

import numpy as np

from cartstudio.progress import Progress
from cartstudio.threads import CORES
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.split_stability import RESAMPLES
from cartstudio.tree.fitting import grow_sequence
from cartstudio.tree.growing.sorting import SortedRows
from cartstudio.tree.growing.splits import Split

_ROWS_FOLLOWED = 2000  # to tell which branch of another tree stands for one of ours


@dataclass(frozen=True)
class Recurrence:
    """Counts are out of RESAMPLES."""

    columns: Counter[int]  # the trees that use each
    # For the root and each split just under it, the threshold in every tree that splits on the
    # same column there; infinite for categories.
    splits: dict[int, list[float]]

    @classmethod
    def of(cls, model: Model, tree: Tree, progress: Progress) -> "Recurrence":
        """Each tree is pruned to the size nearest to this one's."""
        random = np.random.default_rng([model.settings.seed, 2])
        top = [node for node in (0, *tree.children(0)) if not tree.is_leaf[node]]
        found = cls(Counter(), {node: [] for node in top})
        followed = random.permutation(model.training)[:_ROWS_FOLLOWED]
        own_leaves = tree.route(model.data.values, followed)
        for done in range(RESAMPLES):
            report = partial(_report, progress, done)
            report(0)
            rows = SortedRows.of(model.data, _resample(model, random), progress, model.settings)
            sequence = grow_sequence(tree.schema, model.settings, rows, report, CORES)
            other = sequence.tree(int(np.abs(np.log(sequence.leaves / tree.leaf_count)).argmin()))
            found.columns.update(np.unique(other.column_at[~other.is_leaf]).tolist())
            if other.size == 1 or other.column_at[0] != tree.column_at[0]:
                continue
            leaves = other.route(model.data.values, followed)
            for node in top:
                reached = leaves[tree.holds(node, own_leaves)]
                rivals = other.children(0) if node else [0]
                twin = rivals[np.argmax([other.holds(each, reached).sum() for each in rivals])]
                if not other.is_leaf[twin] and other.column_at[twin] == tree.column_at[node]:
                    found.splits[node].append(Split.at(other, twin).threshold)
        return found


def _report(progress: Progress, done: int, share: float) -> None:
    progress.report("Growing on resampled rows", (done + share) / RESAMPLES)


def _resample(model: Model, random: np.random.Generator) -> Ints:
    """With replacement; a group is drawn whole."""
    rows = model.training
    units = np.arange(len(rows))
    if model.data.groups is not None:
        units = np.unique(model.data.groups[rows], return_inverse=True)[1]
    count = units.max() + 1
    return np.repeat(rows, np.bincount(random.integers(count, size=count), minlength=count)[units])
