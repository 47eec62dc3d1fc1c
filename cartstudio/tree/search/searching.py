"""The search for better small trees than greedy growing finds."""

import math

import numpy as np

from cartstudio.threads import in_parallel
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.tree.growing.grower import OnProgress, grow_tree
from cartstudio.tree.growing.pruning_path import SMALL_LEAVES, PruningPath, TreeList, index_within
from cartstudio.tree.growing.sorting import SortedRows, threads_for
from cartstudio.tree.search.annealer import Annealer
from cartstudio.tree.search.bitset_data import bitset_data
from cartstudio.tree.search.plans import Plan, copy_of
from cartstudio.tree.search.subsample import Subsample
from cartstudio.tree.search.synthetic_rows import SyntheticRows

_MOST_LEAVES = 256
_LARGE_STEP = 1.25  # beyond the sizes searched, each of CART's trees is this much larger
_SAME_RISK = 1e-11  # of the root's
_EFFORT_A_ROW = 5_000_000
_MOST_EFFORT = 4_000_000_000
_EFFORT_A_ROW_AND_START = 1_000_000  # many short starts come closest to the fewest mistakes
_MOST_STARTS = 20


def search(
    rows: SortedRows, schema: Schema, settings: Settings, report: OnProgress, threads: int
) -> TreeList:
    """The best tree found for each size. None is worse than CART's of its size."""
    early = _part(report, 0, 0.05)
    every_column = range(len(rows.keys))
    grown = grow_tree(copy_of(rows, every_column, early), schema, settings, early, threads)
    if grown.size == 1:
        return TreeList((grown,))
    greedy = PruningPath(grown)
    most = min(max(int(settings.leaves or 0), SMALL_LEAVES), _MOST_LEAVES)
    sample = Subsample.of(rows, schema, grown.importance, settings.seed, _part(report, 0.05, 0.05))
    found = in_parallel(
        lambda plan: plan.grown(rows, schema, settings, _part(report, 0.95, 0.95)),
        _plans(sample, settings, most, _part(report, 0.05, 0.95)),
        threads_for(rows.keys) or threads,
    )
    size_indices = _steps_worth_listing(greedy, most, settings.leaves)
    return TreeList(_best_of(found, greedy, size_indices, report))


def _plans(sample: Subsample, settings: Settings, most: int, report: OnProgress) -> list[Plan]:
    rows = len(sample.classes)
    random = np.random.default_rng(settings.seed)
    is_shallow = settings.max_depth is not None and settings.max_depth <= math.log2(most)
    wants_fewest_mistakes = is_shallow and settings.prune == "none"
    others = SyntheticRows.none(sample)
    if not wants_fewest_mistakes:
        others = SyntheticRows.of(sample, random, _part(report, 0, 0.15))
    bitsets = bitset_data(sample, others, settings, random, _part(report, 0.15, 0.15))
    a_row = _EFFORT_A_ROW_AND_START if wants_fewest_mistakes else _EFFORT_A_ROW
    effort = min(a_row * rows, _MOST_EFFORT)
    starts = min(_MOST_STARTS, _MOST_EFFORT // effort) if wants_fewest_mistakes else 1
    wanted = min(int(settings.leaves or 0), most)
    plans = []
    exploring = _part(report, 0.15, 1)
    for start in range(starts):
        current = Annealer(sample, bitsets, settings, most)
        share = _part(exploring, start / starts, (start + 1) / starts)
        current.explore(effort * most // SMALL_LEAVES, wanted, int(random.integers(1 << 62)), share)
        plans += current.plans()
    return plans


def _part(report: OnProgress, start: float, stop: float) -> OnProgress:
    return lambda done: report(start + done * (stop - start))


def _steps_worth_listing(greedy: PruningPath, most_searched: int, asked: int | None) -> set[int]:
    sizes = [*range(1, most_searched + 1), asked or 1]
    size = float(most_searched)
    while size < greedy.leaves[-1]:
        size *= _LARGE_STEP
        sizes.append(int(size))
    # Not the tree as grown, if its last splits put no more rows right.
    useful = np.count_nonzero(greedy.alphas >= 0) - 1
    return {min(index_within(greedy, size), int(useful)) for size in sizes}


def _best_of(
    found: list[Tree], greedy: PruningPath, size_indices: set[int], report: OnProgress
) -> tuple[Tree, ...]:
    """Each tree that has less risk than all that are no larger."""
    risks = greedy.totals(lambda tree: tree.risk[:, None])[:, 0]
    margin = _SAME_RISK * risks[0]
    entries: list[tuple[int, float, Tree | int]] = [
        *((tree.leaf_count, tree.risk[tree.leaves].sum(), tree) for tree in found),
        *(
            (greedy.leaves[size_index], risks[size_index] + margin / 2, size_index)
            for size_index in size_indices
        ),  # loses a tie
    ]
    trees = [greedy.tree(0)]
    least = risks[0]
    for _, risk, entry in sorted(entries, key=lambda entry: entry[:2]):
        report(1)
        if risk < least - margin:
            trees.append(entry if isinstance(entry, Tree) else greedy.tree(entry))
            least = risk
    # If no split puts a row right, there are still CART's to look at.
    return tuple(trees) if len(trees) > 1 else (trees[0], greedy.grown)
