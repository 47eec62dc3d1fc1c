"""Gradient boosting (Friedman, 2001 and 2002) of the engine's own regression trees."""

import math
from dataclasses import replace

import numpy as np

from cartstudio.tree.core.class_loss import ClassLoss
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.tree.growing.evidence import EvidenceRule
from cartstudio.tree.growing.grower import OnProgress, grow_tree
from cartstudio.tree.growing.kernels.keys import CLASS_MASK
from cartstudio.tree.growing.sorting import SortedRows

_TREES = 150
_RATE = 0.13
_MOST_ROWS = 100_000
_ROWS_A_TREE = 0.5
_COLUMNS_A_TREE = 0.5
_RIDGE = 5.0  # added to a leaf's curvature, so that a few rows take only a short step
_LUCK = 4.0  # a leaf takes no step unless it is two standard errors from 0
_LEAST_LEAF = 3
_DEEPER_FROM = (1_000, 20_000, 100_000)  # Trees are one level deeper from each of these rows.
_NUMBER = Target("", (), column=Column("", "number"))


def boosted(rows: SortedRows, settings: Settings, report: OnProgress, threads: int) -> Floats:
    """Learn from `rows` alone, and predict every row's value or its chance of class 1."""
    data = rows.data
    used = rows.used
    loss = data.engine.search_loss
    truth = data.truth.astype(np.float64, copy=False)
    weights = np.ones(len(truth)) if data.weights is None else data.weights
    mean = np.average(truth[used], weights=weights[used])
    scores = np.full(len(truth), loss.score_of(mean))
    depth = loss.least_depth + int(np.searchsorted(_DEEPER_FROM, len(used)))
    limits = Settings(max_depth=depth, min_leaf=_LEAST_LEAF, many_values=settings.many_values)
    random = np.random.default_rng([settings.seed, 2])
    pool = rows if len(used) <= _MOST_ROWS else _drawn(rows, _MOST_ROWS, random, threads)
    residuals = np.zeros(len(truth))
    for number in range(_TREES):
        some = _drawn(pool, math.ceil(_ROWS_A_TREE * pool.keys.shape[1]), random, threads)
        drawn = some.used
        fitted = loss.answers(scores[drawn])
        residuals[drawn] = truth[drawn] - fitted
        # A column of equal keys looks constant, so it is never chosen.
        left_out = int((1 - _COLUMNS_A_TREE) * len(some.keys))
        some.keys[random.permutation(len(some.keys))[:left_out]] = 0
        growing = part_of(report, number / _TREES, (number + 1) / _TREES)
        tree = regression_tree(some, residuals, weights, limits, growing, threads)
        leaves = tree.route(data.values)
        pulls = weights[drawn] * residuals[drawn]
        curvatures = weights[drawn] * loss.curvature(fitted)
        pull, variance, curvature = (
            np.asarray(np.bincount(leaves[drawn], each, tree.size), np.float64)
            for each in (pulls, pulls**2, curvatures)
        )
        variance = loss.pull_variance(variance, curvature)
        # Newton's step, shrunk as James and Stein do, so that boosting stalls on mere noise.
        kept = 1 - _LUCK * variance / np.maximum(pull**2, _LUCK * variance + 1e-300)
        scores += _RATE * (kept * pull / (curvature + _RIDGE))[leaves]
    return loss.answers(scores)


def _drawn(rows: SortedRows, size: int, random: np.random.Generator, threads: int) -> SortedRows:
    places = np.arange(len(rows.rows)) if rows.wanted is None else np.flatnonzero(rows.wanted)
    is_drawn = np.zeros(len(rows.rows), dtype=bool)
    is_drawn[random.choice(places, size, replace=False)] = True
    return rows.subset(is_drawn, threads)


def regression_tree(
    rows: SortedRows,
    outcomes: Floats,
    weights: Floats,
    settings: Settings,
    report: OnProgress,
    threads: int,
    rule: EvidenceRule | None = None,
) -> Tree:
    """Grown on other outcomes and weights, which are by row of the data. This uses up `rows`."""
    data = replace(rows.data, target=_NUMBER, outcomes=outcomes, weights=weights)
    rows.keys[:] &= ~CLASS_MASK
    relabelled = replace(rows, data=data, counts=rows.counts.sum(keepdims=True))
    schema = Schema(data.columns, _NUMBER, ClassLoss.of(_NUMBER, relabelled.totals, Settings()))
    return grow_tree(relabelled, schema, settings, report, threads, rule)


def part_of(report: OnProgress, start: float, stop: float) -> OnProgress:
    return lambda done: report(start + done * (stop - start))
