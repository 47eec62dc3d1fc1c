"""How steady a split or a whole tree is, judged by growing it again on bootstrap resamples."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from cartstudio.messages import message
from cartstudio.progress import Progress
from cartstudio.threads import CORES
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.fitting import grow_sequence
from cartstudio.tree.growing.sorting import SortedRows
from cartstudio.tree.growing.splits import Split, are_tied, best_of_column, best_stump

RESAMPLES = 50
_ROWS_FOLLOWED = 2000  # These tell which branch of another tree stands for one of ours.


def resamples(model: Model, rows: Ints) -> Iterator[Ints]:
    """Yield the rows, drawn with replacement.

    A group is drawn whole, as its rows are not independent.
    """
    random = np.random.default_rng([model.settings.seed, 2])
    units = np.arange(len(rows))
    if model.data.groups is not None:
        units = np.unique(model.data.groups[rows], return_inverse=True)[1]
    count = units.max() + 1
    for _ in range(RESAMPLES):
        times_drawn = np.bincount(random.integers(count, size=count), minlength=count)
        yield np.repeat(rows, times_drawn[units])


@dataclass(frozen=True)
class SplitStability:
    """How often one column gives the best split of a node's resampled rows."""

    column: int
    wins: Counter[int]  # These are by column. The column asked about wins its ties.
    ties: int
    thresholds: list[float]  # There is one for each of its wins. It is infinite for categories.

    @classmethod
    def of(
        cls, model: Model, schema: Schema, rows: Ints, column: int, progress: Progress
    ) -> "SplitStability":
        settings = model.settings
        rule = model.split_rule
        splits = []
        ties = 0
        for done, resample in enumerate(resamples(model, rows)):
            progress.report(message("growing.resampling"), done / RESAMPLES)
            stump = best_stump(model.data, resample, schema, settings, progress, rule)
            if stump.size == 1:
                continue
            best = Split.at(stump, 0)
            if best.column != column:
                own = best_of_column(model.data, resample, column, schema, settings, progress, rule)
                if own and are_tied(own, best):
                    best = own
                    ties += 1
            splits.append(best)
        won = [split.threshold for split in splits if split.column == column]
        return cls(column, Counter(split.column for split in splits), ties, won)


@dataclass(frozen=True)
class Recurrence:
    """How often a tree's columns and top splits come back in trees grown on the resamples."""

    columns: Counter[int]  # This counts the trees that use each column.
    # For the root and each split just under it, the threshold in every tree that splits on the
    # same column there; infinite for categories.
    splits: dict[int, list[float]]

    @classmethod
    def of(cls, model: Model, tree: Tree, progress: Progress) -> "Recurrence":
        """Each tree is pruned to the size nearest to this one's."""
        random = np.random.default_rng([model.settings.seed, 3])
        top = [node for node in (0, *tree.children(0)) if not tree.is_leaf[node]]
        found = cls(Counter(), {node: [] for node in top})
        followed = random.permutation(model.training)[:_ROWS_FOLLOWED]
        own_leaves = tree.route(model.data.values, followed)
        for done, resample in enumerate(resamples(model, model.training)):
            report = partial(_report, progress, done)
            report(0)
            rows = SortedRows.of(model.data, resample, progress, model.settings)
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
    progress.report(message("growing.growing_resamples"), (done + share) / RESAMPLES)


def usual_range(thresholds: list[float]) -> tuple[float, float] | None:
    """Return the middle 90% of the thresholds, or None for splits on categories."""
    if not (cuts := [each for each in thresholds if np.isfinite(each)]):
        return None
    low, high = np.quantile(cuts, [0.05, 0.95], method="nearest").tolist()
    return low, high
