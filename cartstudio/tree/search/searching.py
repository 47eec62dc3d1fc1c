"""The search for better small trees than greedy growing finds."""

import math

import numpy as np

from cartstudio.threads import in_parallel
from cartstudio.tree.growing import Report, grow_tree
from cartstudio.tree.search.board import board_of
from cartstudio.tree.search.lookalikes import LookAlikes
from cartstudio.tree.search.plans import Plan, copy_of
from cartstudio.tree.search.sample import Sample
from cartstudio.tree.search.workbench import Workbench
from cartstudio.tree.settings import Settings
from cartstudio.tree.sizes import SMALL_LEAVES, ListedSizes, PrunedSizes, step_within
from cartstudio.tree.sorting import SortedRows, threads_for
from cartstudio.tree.tree import Schema, Tree

_MOST_LEAVES = 256
_LARGE_STEP = 1.25  # beyond the sizes searched, each of CART's trees is this much larger
_SAME_RISK = 1e-11  # of the root's
_EFFORT_A_ROW = 5_000_000
_MOST_EFFORT = 4_000_000_000
_EFFORT_A_ROW_AND_START = 1_000_000  # many short starts come closest to the fewest mistakes
_MOST_STARTS = 20


def search(
    rows: SortedRows, schema: Schema, settings: Settings, report: Report, threads: int
) -> ListedSizes:
    """The best tree found for each size. None is worse than CART's of its size."""
    early, every_column = _part(report, 0, 0.05), range(len(rows.keys))
    grown = grow_tree(copy_of(rows, every_column, early), schema, settings, early, threads)
    if grown.size == 1:
        return ListedSizes((grown,))
    greedy = PrunedSizes(grown)
    most = min(max(int(settings.leaves or 0), SMALL_LEAVES), _MOST_LEAVES)
    sample = Sample.of(rows, schema, grown.importance, settings.seed, _part(report, 0.05, 0.05))
    found = in_parallel(
        lambda plan: plan.grown(rows, schema, settings, _part(report, 0.95, 0.95)),
        _plans(sample, settings, most, _part(report, 0.05, 0.95)),
        threads_for(rows.keys) or threads,
    )
    steps = _steps_worth_listing(greedy, most, settings.leaves)
    return ListedSizes(_best_of(found, greedy, steps, report))


def _plans(sample: Sample, settings: Settings, most: int, report: Report) -> list[Plan]:
    rows, random = len(sample.classes), np.random.default_rng(settings.seed)
    is_shallow = settings.max_depth is not None and settings.max_depth <= math.log2(most)
    wants_fewest_mistakes = is_shallow and settings.prune == "none"
    others = LookAlikes.none(sample)
    if not wants_fewest_mistakes:
        others = LookAlikes.of(sample, random, _part(report, 0, 0.15))
    board = board_of(sample, others, settings, random, _part(report, 0.15, 0.15))
    a_row = _EFFORT_A_ROW_AND_START if wants_fewest_mistakes else _EFFORT_A_ROW
    effort = min(a_row * rows, _MOST_EFFORT)
    starts = min(_MOST_STARTS, _MOST_EFFORT // effort) if wants_fewest_mistakes else 1
    wanted = min(int(settings.leaves or 0), most)
    plans, exploring = [], _part(report, 0.15, 1)
    for start in range(starts):
        bench = Workbench(sample, board, settings, most)
        share = _part(exploring, start / starts, (start + 1) / starts)
        bench.explore(effort * most // SMALL_LEAVES, wanted, int(random.integers(1 << 62)), share)
        plans += bench.plans()
    return plans


def _part(report: Report, start: float, stop: float) -> Report:
    return lambda done: report(start + done * (stop - start))


def _steps_worth_listing(greedy: PrunedSizes, most_searched: int, asked: int | None) -> set[int]:
    sizes = [*range(1, most_searched + 1), asked or 1]
    size = float(most_searched)
    while size < greedy.leaves[-1]:
        size *= _LARGE_STEP
        sizes.append(int(size))
    # Not the tree as grown, if its last splits put no more rows right.
    useful = np.count_nonzero(greedy.prices >= 0) - 1
    return {min(step_within(greedy, size), int(useful)) for size in sizes}


def _best_of(
    found: list[Tree], greedy: PrunedSizes, steps: set[int], report: Report
) -> tuple[Tree, ...]:
    """Each tree that has less risk than all that are no larger."""
    risks = greedy.totals(lambda tree: tree.risk[:, None])[:, 0]
    margin = _SAME_RISK * risks[0]
    entries: list[tuple[int, float, Tree | int]] = [
        *((tree.leaf_count, tree.risk[tree.leaves].sum(), tree) for tree in found),
        *((greedy.leaves[step], risks[step] + margin / 2, step) for step in steps),  # loses a tie
    ]
    trees, least = [greedy.tree(0)], risks[0]
    for _, risk, entry in sorted(entries, key=lambda entry: entry[:2]):
        report(1)
        if risk < least - margin:
            trees.append(entry if isinstance(entry, Tree) else greedy.tree(entry))
            least = risk
    # If no split puts a row right, there are still CART's to look at.
    return tuple(trees) if len(trees) > 1 else (trees[0], greedy.grown)
