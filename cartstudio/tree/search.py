"""The search for better small trees than greedy growing finds."""

import math
from dataclasses import dataclass
from random import Random

import numpy as np

from cartstudio.threads import in_parallel
from cartstudio.tree.growing import Report, grow_tree
from cartstudio.tree.moves import Explorer
from cartstudio.tree.plans import Plan, copy_of
from cartstudio.tree.sample import Sample
from cartstudio.tree.settings import Settings
from cartstudio.tree.sizes import SMALL_LEAVES, ListedSizes, PrunedSizes, step_within
from cartstudio.tree.sorting import SortedRows, threads_for
from cartstudio.tree.tree import Schema, Tree
from cartstudio.tree.workbench import Workbench

_MOST_LEAVES = 256
_LARGE_STEP = 1.25  # beyond the sizes searched, each of CART's trees is this much larger
_SAME_RISK = 1e-11  # of the root's


@dataclass(frozen=True)
class _Aim:
    impurity_share: float  # what a leaf's impurity counts beside its mistakes
    caution: float  # a change must save this divided by the rows, or `_MOST_MARGIN`
    largest_share: float  # of the steps, spent on the tree that loses least of all
    most_starts: int


# On a small table, a change that saves a row or so is more often luck than not.
_UNSEEN_ROWS = _Aim(impurity_share=0.3, caution=1200, largest_share=0, most_starts=1)
_FEWEST_MISTAKES = _Aim(impurity_share=0.02, caution=0.01, largest_share=0.5, most_starts=8)
_MOST_MARGIN = 1.5  # rows
_EFFORT_A_CELL = 8000
_ROW_AS_CELLS = 10  # what sending a row down a tree costs, beside reading its values
_USUAL_LIMIT = 1_300_000_000  # on the effort of all starts together
_LARGE_CELLS = 400_000  # above this, the limit rises with the sample


def search(
    rows: SortedRows, schema: Schema, settings: Settings, report: Report, threads: int
) -> ListedSizes:
    """The best tree found for each size, and never one that is worse than CART's."""
    early, every_column = _part(report, 0, 0.1), range(len(rows.keys))
    grown = grow_tree(copy_of(rows, every_column, early), schema, settings, early, threads)
    if grown.size == 1:
        return ListedSizes((grown,))
    most = min(max(int(settings.leaves or 0), SMALL_LEAVES), _MOST_LEAVES)
    sample = Sample.of(rows, grown.importance, settings.seed, _part(report, 0.1, 0.1))
    found = in_parallel(
        lambda plan: plan.grown(rows, schema, settings, _part(report, 0.9, 0.9)),
        _plans(sample, schema, settings, most, _part(report, 0.1, 0.9)),
        threads_for(rows.keys) or threads,
    )
    greedy = PrunedSizes(grown)
    steps = _steps_worth_listing(greedy, most, settings.leaves)
    return ListedSizes(_best_of(found, greedy, steps, report))


def _plans(
    sample: Sample, schema: Schema, settings: Settings, most_leaves: int, report: Report
) -> list[Plan]:
    """For each size, the best of all starts, if it loses less than every smaller one."""
    is_shallow = settings.max_depth is not None and settings.max_depth <= math.log2(most_leaves)
    aim = _FEWEST_MISTAKES if is_shallow and settings.prune == "none" else _UNSEEN_ROWS
    columns, rows = sample.keys.shape
    limit = _USUAL_LIMIT * max(sample.keys.size, _LARGE_CELLS) // _LARGE_CELLS
    effort = min(_EFFORT_A_CELL * max(rows, 100) * (columns + _ROW_AS_CELLS), limit)
    starts, margin = min(aim.most_starts, limit // effort), min(aim.caution / rows, _MOST_MARGIN)
    plans = []
    random = Random(int(settings.seed))
    for start in range(starts):
        bench = Workbench(sample, schema, settings, most_leaves, aim.impurity_share, margin)
        share = _part(report, start / starts, (start + 1) / starts)
        explorer = Explorer(bench, effort * most_leaves // SMALL_LEAVES, random, share)
        explorer.explore(aim.largest_share)
        plans += bench.plans()
    kept: list[Plan] = []
    for plan in sorted(plans, key=lambda plan: (plan.leaves, plan.loss)):
        if not kept or plan.loss < kept[-1].loss:
            kept.append(plan)
    return kept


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
