"""The search for better small trees than greedy growing finds.

Trees of each size come from CART, from simulated annealing on the mistakes (`annealer`) and, for
chances and numbers, from imitating a boosted model (`distilling`). The best of each size is kept,
and one of them is recommended only if it beats the ordinary tree (`contest`).
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from cartstudio.threads import in_parallel
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import ROWS_TO_CHECK, Schema, Tree
from cartstudio.tree.growing.evidence import EvidenceRule
from cartstudio.tree.growing.grower import OnProgress, grow_tree
from cartstudio.tree.growing.pruning_path import SMALL_LEAVES, PruningPath, TreeList, index_within
from cartstudio.tree.growing.sizing import grow_by_evidence
from cartstudio.tree.growing.sorting import SortedRows, threads_for
from cartstudio.tree.search.boosting import boosted, part_of
from cartstudio.tree.search.contest import Contest
from cartstudio.tree.search.distilling import distilled
from cartstudio.tree.search.searched_rows import searched_rows

_MOST_LEAVES = 256
_SIZE_RATIO = 1.25  # Beyond the small sizes, each tree is this much larger.
_SAME_LOSS = 1e-11  # This is a share of the root's loss.
_EFFORT_FOR_CHANCES = 0.25  # Annealing then only has to find what boosting cannot see.
_CART_DONE = 0.05  # This is a share of the progress bar.


def search(
    rows: SortedRows, schema: Schema, settings: Settings, report: OnProgress, threads: int
) -> TreeList:
    """Return the best tree found for each size, the same for the same rows in any order.

    This uses up `rows`.
    """
    early = part_of(report, 0, _CART_DONE)
    if settings.sizes_by_evidence:
        greedy = grow_by_evidence(rows, schema, settings, early, threads)
    else:
        greedy = PruningPath(grow_tree(rows, schema, settings, early, threads))
    if greedy.grown.size == 1:
        return TreeList((greedy.grown,), recommended=greedy.recommended)
    is_tiny = len(rows.rows) < ROWS_TO_CHECK
    rows = searched_rows(rows, greedy, settings, part_of(report, _CART_DONE, _CART_DONE))
    has_rule = settings.sizes_by_evidence and not is_tiny
    rule = EvidenceRule.of(rows.data, rows.used) if has_rule else None
    listed, found, pupils = _improved(greedy, rows, rule, settings, report, threads)
    if greedy.recommended is None:
        return listed
    if rule is None:
        return replace(listed, recommended=len(listed.trees) - 1)
    ordinary = greedy.tree(greedy.recommended)
    contest = Contest(ordinary, rule, rows.data, settings, part_of(report, 1, 1))
    if listed.boosted is None:
        winner = contest.by_mistakes(found)
    else:
        winner = contest.by_answers(found, pupils, listed.boosted)
    if settings.leaves is not None:  # The size that was asked for keeps its own best tree.
        return replace(listed, recommended=index_within(listed, winner.leaf_count))
    smaller = [tree for tree in listed.trees if tree.leaf_count < winner.leaf_count]
    larger = [tree for tree in listed.trees if tree.leaf_count > winner.leaf_count]
    return TreeList((*smaller, winner, *larger), listed.boosted, len(smaller), winner is ordinary)


def _improved(
    greedy: PruningPath,
    rows: SortedRows,
    rule: EvidenceRule | None,
    settings: Settings,
    report: OnProgress,
    threads: int,
) -> tuple[TreeList, list[Tree], list[Tree]]:
    """Return the best tree of each size, then all the annealed trees, then all the pupils."""
    grown = greedy.grown
    schema = grown.schema
    if rule is not None:
        settings = replace(settings, min_leaf=max(settings.min_leaf, rule.least_leaf))
    most_leaves = min(max(int(settings.leaves or 0), SMALL_LEAVES), _MOST_LEAVES)
    sizes = [*range(1, most_leaves + 1)]
    while sizes[-1] < grown.leaf_count:
        sizes.append(int(sizes[-1] * _SIZE_RATIO))
    # This is smaller than the tree as grown, if its last splits gain nothing.
    useful = int(np.count_nonzero(greedy.alphas >= 0)) - 1
    indices = {min(index_within(greedy, size), useful) for size in (*sizes, settings.leaves or 1)}

    def anneal(effort: float, report: OnProgress) -> list[Tree]:
        loss = rows.data.engine.search_loss
        skeletons = loss.annealed(rows, greedy, settings, most_leaves, effort, report)
        return in_parallel(
            lambda skeleton: skeleton.grown(rows, schema, settings, part_of(report, 1, 1)),
            skeletons,
            threads_for(*rows.keys.shape) or threads,
        )

    classes = schema.target.class_count
    if classes > 2 or (classes == 2 and not settings.sizes_by_evidence):
        found = anneal(1, part_of(report, _CART_DONE, 1))
        trees = _best_of([], found, greedy, indices, _risk, lambda *_: 0, report)
        return TreeList(trees), found, []
    clipped = replace(rows, data=rule.data) if rule else rows
    answers, found = _run_concurrently(
        [
            partial(boosted, clipped, settings, threads=threads),
            partial(anneal, _EFFORT_FOR_CHANCES),
        ],
        part_of(report, _CART_DONE, 1),
        threads,
    )
    imitating = part_of(report, 1, 1)
    sizes = [size for size in sizes if size <= _MOST_LEAVES]
    pupils = distilled(rows, answers, schema, settings, sizes, imitating, threads, rule)
    luck = _luck_of_a_split(rows, schema)
    trees = _best_of(pupils, found, greedy, indices, _deviance, luck, report)
    return TreeList(trees, answers), found, pupils


def _run_concurrently(
    jobs: list[Callable[[OnProgress], Any]], report: OnProgress, threads: int
) -> list[Any]:
    """Run jobs that each keep only one core busy, and give their results. Progress is averaged."""
    shares = [0.0] * len(jobs)

    def note(job: int, done: float) -> None:
        shares[job] = done
        report(sum(shares) / len(jobs))

    return in_parallel(lambda job: jobs[job](partial(note, job)), range(len(jobs)), threads)


def _risk(tree: Tree) -> Floats:
    return tree.node_value.risk[:, None]


def _deviance(tree: Tree) -> Floats:
    return tree.node_value.deviance[:, None]


def _luck_of_a_split(rows: SortedRows, schema: Schema) -> Callable[[float], float]:
    """Give what the best of all tests takes off a tree's deviance by luck: the log of their
    number.
    """
    used = rows.used
    weights = schema.loss.split_weights[rows.data.classes[used]]
    weights = weights if rows.data.weights is None else weights * rows.data.weights[used]
    nats = math.log(rows.keys.size) * (weights**2).sum() / weights.sum()
    return lambda deviance: nats * rows.data.engine.search_loss.nat(deviance, weights.sum())


def _best_of(
    pupils: list[Tree],
    found: list[Tree],
    greedy: PruningPath,
    indices: set[int],
    loss_of: Callable[[Tree], Floats],
    luck: Callable[[float], float],
    report: OnProgress,
) -> tuple[Tree, ...]:
    """Return each tree that loses less than all that are no larger.

    A tree that was fitted to the rows themselves must beat the pupils by more than its luck.
    """
    losses = greedy.totals(loss_of)[:, 0]
    margin = _SAME_LOSS * losses[0]
    contested = max((tree.leaf_count for tree in pupils), default=0)
    rivals: list[tuple[int, float, Tree | int]] = [
        *((tree.leaf_count, loss_of(tree)[tree.leaves].sum(), tree) for tree in found),
        # CART's tree loses a tie.
        *((greedy.leaves[index], losses[index] + margin / 2, index) for index in indices),
    ]
    entries = [
        (leaves, loss + (leaves - 1) * luck(loss) * (leaves <= contested), entry)
        for leaves, loss, entry in rivals
    ]
    entries += [(tree.leaf_count, loss_of(tree)[tree.leaves].sum(), tree) for tree in pupils]
    trees = [greedy.tree(0)]
    least = losses[0]
    for leaves, loss, entry in sorted(entries, key=lambda entry: entry[:2]):
        report(1)
        # With a rare class, CART's splits may sharpen the chances and put no row right.
        is_greedy = greedy.prices is not None and not isinstance(entry, Tree)
        is_sharper = is_greedy and loss <= least + margin
        if leaves > trees[-1].leaf_count and (loss < least - margin or is_sharper):
            trees.append(entry if isinstance(entry, Tree) else greedy.tree(entry))
            least = min(least, loss)
    # If no split puts a row right, there are still CART's to look at.
    return tuple(trees) if len(trees) > 1 else (trees[0], greedy.grown)
