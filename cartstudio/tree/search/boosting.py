"""Gradient boosting (Friedman, 2001 and 2002) of the engine's own regression trees."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from cartstudio.tree.core.class_loss import ClassLoss
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Flags, Floats
from cartstudio.tree.core.router import for_each_block
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.tree.growing.grower import CELLS_A_CALL, Grower, OnProgress
from cartstudio.tree.growing.kernels.keys import CLASS_MASK, ROW_SHIFT
from cartstudio.tree.growing.sorting import SortedRows, row_numbers

if TYPE_CHECKING:
    from cartstudio.tree.search.losses import SearchLoss

_TREES = 150
_RATE = 0.13
_MOST_ROWS = 100_000
_ROWS_A_TREE = 0.5
_COLUMNS_A_TREE = 0.5
_RIDGE = 5.0  # This is added to a leaf's curvature, so that a few rows take only a short step.
_LUCK = 4.0  # A leaf takes no step unless it is two standard errors from 0.
_LEAST_LEAF = 3
_DEEPER_FROM = (1_000, 20_000, 100_000)  # Trees are one level deeper from each of these rows.
_NUMBER = Target("", (), column=Column("", "number"))
_LEARNING_DONE = 0.8  # This is a share of the progress bar.

Steps = list[tuple[Tree, Floats]]  # Each tree comes with what its nodes add to a row's score.


def boosted(rows: SortedRows, settings: Settings, report: OnProgress, threads: int) -> Floats:
    """Learn from `rows` alone, and predict every row's value or its chance of class 1."""
    data = rows.data
    used = rows.used
    loss = data.engine.search_loss
    start = loss.score_of(np.average(data.truth[used], weights=data.weights_of(used)))
    depth = loss.least_depth + int(np.searchsorted(_DEEPER_FROM, len(used)))
    limits = Settings(max_depth=depth, min_leaf=_LEAST_LEAF, many_values=settings.many_values)
    random = np.random.default_rng([settings.seed, 2])
    if len(used) > _MOST_ROWS:
        rows = _as_own_table(rows.subset(_drawn(rows, _MOST_ROWS, random), threads))
    steps = _fit_trees(
        rows, loss, start, limits, random, part_of(report, 0, _LEARNING_DONE), threads
    )
    return loss.answers(_scores(steps, start, data, part_of(report, _LEARNING_DONE, 1)))


def _fit_trees(
    pool: SortedRows,
    loss: "SearchLoss",
    start: float,
    limits: Settings,
    random: np.random.Generator,
    report: OnProgress,
    threads: int,
) -> Steps:
    data = pool.data
    truth = data.truth.astype(np.float64, copy=False)
    scores = np.full(len(truth), start)
    residuals = np.zeros(len(truth))
    columns, rows = pool.keys.shape
    threads = threads if pool.cells > CELLS_A_CALL else 1  # Small trees are too brief to share.
    steps = []
    for number in range(_TREES):
        is_drawn = _drawn(pool, math.ceil(_ROWS_A_TREE * rows), random)
        tried = random.permutation(columns)[int((1 - _COLUMNS_A_TREE) * columns) :]
        some = pool.subset(is_drawn, threads, tried)
        drawn = some.used
        fitted = loss.answers(scores[drawn])
        residuals[drawn] = missed = truth[drawn] - fitted
        growing = part_of(report, number / _TREES, (number + 1) / _TREES)
        some, schema = as_regression(some, residuals, data.weights)
        tree = Grower(some, schema, limits, growing, threads).grow()
        leaves = tree.route(data.values)
        reached = leaves[drawn]
        weights = data.weights_or_ones(drawn)
        pulls = weights * missed
        pull, variance, curvature = (
            np.asarray(np.bincount(reached, each, tree.size), np.float64)
            for each in (pulls, pulls**2, weights * loss.curvature(fitted))
        )
        variance = loss.pull_variance(variance, curvature)
        # Newton's step, shrunk as James and Stein do, so that boosting stalls on mere noise.
        kept = 1 - _LUCK * variance / np.maximum(pull**2, _LUCK * variance + 1e-300)
        step = _RATE * (kept * pull / (curvature + _RIDGE))
        scores += step[leaves]
        steps.append((tree, step))
    return steps


def _scores(steps: Steps, start: float, data: Dataset, report: OnProgress) -> Floats:
    """A block of rows goes through all the trees while it is in the processor's cache."""
    scores = np.full(len(data.classes), start)
    # Column 0 keeps the list from being empty.
    used = sorted({0}.union(*(tree.used_columns for tree, _ in steps)))
    routers = [(tree.router_on(used), step) for tree, step in steps if step.any()]

    def add_up(part: slice, block: Floats) -> None:
        for router, step in routers:
            report(part.start / len(scores))
            leaves = np.zeros(block.shape[1], np.int64)
            router.descend(block, leaves)
            scores[part] += step.take(leaves)

    for_each_block(add_up, [data.values[column] for column in used])
    return scores


def _drawn(rows: SortedRows, size: int, random: np.random.Generator) -> Flags:
    is_drawn = np.zeros(len(rows.rows), dtype=bool)
    chosen = random.choice(rows.keys.shape[1], size, replace=False)
    is_drawn[chosen if rows.wanted is None else np.flatnonzero(rows.wanted)[chosen]] = True
    return is_drawn


def _as_own_table(rows: SortedRows) -> SortedRows:
    """Renumber a subset, in place, so that no later step takes as long as the whole table would."""
    assert rows.wanted is not None
    data = rows.data
    used = rows.used
    skipped = np.cumsum(~rows.wanted)
    for keys in rows.keys:
        keys -= skipped[row_numbers(keys)] << ROW_SHIFT
    own = Dataset(
        data.columns,
        _NUMBER,
        tuple(values[used] for values in data.values),
        np.zeros(len(used), np.int64),
        weights=data.weights_of(used),
        outcomes=data.truth[used].astype(np.float64),
    )
    return SortedRows(own, np.arange(len(used)), rows.keys, np.array([len(used)]), rows.layout)


def as_regression(
    rows: SortedRows, outcomes: Floats, weights: Floats | None
) -> tuple[SortedRows, Schema]:
    """Give the rows other outcomes and weights, by row of the data. This uses up `rows`."""
    data = replace(rows.data, target=_NUMBER, outcomes=outcomes, weights=weights)
    rows.keys[:] &= ~CLASS_MASK
    relabelled = replace(rows, data=data, counts=rows.counts.sum(keepdims=True))
    loss = ClassLoss.of(_NUMBER, relabelled.totals, Settings())
    return relabelled, Schema(data.columns, _NUMBER, loss)


def part_of(report: OnProgress, start: float, stop: float) -> OnProgress:
    return lambda done: report(start + done * (stop - start))
