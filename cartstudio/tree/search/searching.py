"""The search for better small trees than greedy growing finds, by simulated annealing.

1. Take a subsample of a large table (`subsample`), and enlarge a small one (`synthetic_rows`).
2. Lay those rows out as sets of bits (`bitset_data`).
3. Anneal, keeping the best tree of each size (`annealer`, `kernels/annealing`).
4. Grow those trees again on all the rows (`skeleton`), and keep each that beats CART's.
"""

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
from cartstudio.tree.search.skeleton import Skeleton, copy_of
from cartstudio.tree.search.subsample import Subsample
from cartstudio.tree.search.synthetic_rows import SyntheticRows

_MOST_LEAVES = 256
_SIZE_RATIO = 1.25  # beyond the sizes searched, each of CART's trees is this much larger
_SAME_RISK = 1e-11  # of the root's
# Effort counts work, about one word read a unit, so that a seed gives one tree on any machine.
_EFFORT_A_ROW = 5_000_000
_MOST_EFFORT = 4_000_000_000
_EFFORT_A_ROW_AND_START = 1_000_000  # many short starts come closest to the fewest mistakes
_MOST_STARTS = 20
_CART_DONE = 0.05  # of the progress bar
_ANNEALING_DONE = 0.95
_SYNTHETIC_SHARE = 0.15  # of the bar between those two


def search(
    rows: SortedRows, schema: Schema, settings: Settings, report: OnProgress, threads: int
) -> TreeList:
    """The best tree found for each size. None is worse than CART's of its size."""
    early = _part(report, 0, _CART_DONE)
    every_column = range(len(rows.keys))
    grown = grow_tree(copy_of(rows, every_column, early), schema, settings, early, threads)
    if grown.size == 1:
        return TreeList((grown,))
    greedy = PruningPath(grown, settings.sizes_by_brier)
    most_leaves = min(max(int(settings.leaves or 0), SMALL_LEAVES), _MOST_LEAVES)
    sample = Subsample.of(rows, schema, grown.importance, settings.seed, lambda _: early(1))
    annealing = _part(report, _CART_DONE, _ANNEALING_DONE)
    found = in_parallel(
        lambda skeleton: skeleton.grown(rows, schema, settings, lambda _: annealing(1)),
        _skeletons(sample, settings, most_leaves, annealing),
        threads_for(rows.keys) or threads,
    )
    size_indices = _indices_to_list(greedy, most_leaves, settings.leaves)
    return TreeList(_best_of(found, greedy, size_indices, report))


def _skeletons(
    sample: Subsample, settings: Settings, most_leaves: int, report: OnProgress
) -> list[Skeleton]:
    rows = len(sample.classes)
    random = np.random.default_rng(settings.seed)
    is_shallow = settings.max_depth is not None and settings.max_depth <= math.log2(most_leaves)
    wants_fewest_mistakes = is_shallow and settings.prune == "none"
    synthetic = SyntheticRows.none(sample)
    if not wants_fewest_mistakes:
        synthetic = SyntheticRows.of(sample, random, _part(report, 0, _SYNTHETIC_SHARE))
    bitsets = bitset_data(sample, synthetic, settings, random, lambda _: report(_SYNTHETIC_SHARE))
    a_row = _EFFORT_A_ROW_AND_START if wants_fewest_mistakes else _EFFORT_A_ROW
    effort = min(a_row * rows, _MOST_EFFORT)
    starts = min(_MOST_STARTS, _MOST_EFFORT // effort) if wants_fewest_mistakes else 1
    target_leaves = min(int(settings.leaves or 0), most_leaves)
    skeletons = []
    exploring = _part(report, _SYNTHETIC_SHARE, 1)
    for start in range(starts):
        annealer = Annealer(sample, bitsets, settings, most_leaves)
        share = _part(exploring, start / starts, (start + 1) / starts)
        seed = int(random.integers(1 << 62))
        annealer.run(
            effort * most_leaves // SMALL_LEAVES,
            target_leaves=target_leaves,
            seed=seed,
            report=share,
        )
        skeletons += annealer.skeletons()
    return skeletons


def _part(report: OnProgress, start: float, stop: float) -> OnProgress:
    return lambda done: report(start + done * (stop - start))


def _indices_to_list(greedy: PruningPath, most_searched: int, asked: int | None) -> set[int]:
    """Places on CART's pruning path: every small size, then ever fewer of the large ones."""
    sizes = [*range(1, most_searched + 1), asked or 1]
    size = float(most_searched)
    while size < greedy.leaves[-1]:
        size *= _SIZE_RATIO
        sizes.append(int(size))
    # Not the tree as grown, if its last splits put no more rows right.
    useful = np.count_nonzero(greedy.alphas >= 0) - 1
    return {min(index_within(greedy, size), int(useful)) for size in sizes}


def _best_of(
    found: list[Tree], greedy: PruningPath, size_indices: set[int], report: OnProgress
) -> tuple[Tree, ...]:
    """Each tree that has less risk than all that are no larger."""
    risks = greedy.totals(lambda tree: tree.value.risk[:, None])[:, 0]
    margin = _SAME_RISK * risks[0]
    entries: list[tuple[int, float, Tree | int]] = [
        *((tree.leaf_count, tree.value.risk[tree.leaves].sum(), tree) for tree in found),
        # CART's tree loses a tie.
        *((greedy.leaves[index], risks[index] + margin / 2, index) for index in size_indices),
    ]
    trees = [greedy.tree(0)]
    least = risks[0]
    for leaves, risk, entry in sorted(entries, key=lambda entry: entry[:2]):
        report(1)
        # With a rare class, CART's splits may sharpen the chances and put no row right.
        is_sharper = greedy.by_deviance and not isinstance(entry, Tree) and risk <= least + margin
        if risk < least - margin or (is_sharper and leaves > trees[-1].leaf_count):
            trees.append(entry if isinstance(entry, Tree) else greedy.tree(entry))
            least = min(least, risk)
    # If no split puts a row right, there are still CART's to look at.
    return tuple(trees) if len(trees) > 1 else (trees[0], greedy.grown)
