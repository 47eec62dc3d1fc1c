"""Finding the training rows in a newer file, where they would hide a change."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.checks.row_keys import row_keys, seen_in
from cartstudio.errors import CartStudioError
from cartstudio.threads import in_parallel
from cartstudio.tree.core.coded import Values
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.sample import Sample

_MOST_COINCIDENCE = 0.002
_GROWTH_THAT_SHOWS = 1.75  # In so much larger a file, training rows cannot hide a large change.


def is_training_row(training: Sample, newer: Sample, frame: pd.DataFrame) -> Flags:
    """Marks the newer rows that match a training row in the class and in `frame`'s predictors."""
    data = training.data
    series = dict(frame.items())  # A frame's own look-up is not safe on several threads.

    def encoded(column: Column) -> Values | None:
        if column.name not in series:
            return None
        if column.has_categories and not column.reading.tick:
            return column.encode_narrowly(series[column.name])
        # The column is in another unit, which the tree may never ask about.
        with suppress(CartStudioError):
            return column.encode(series[column.name])
        return None

    own: list[Values] = [data.classes.astype(np.float64)]
    test: list[Values] = [newer.data.classes.astype(np.float64)]
    for values, others in zip(data.values, in_parallel(encoded, data.columns), strict=True):
        if others is not None:
            own.append(values)
            test.append(others)
    return seen_in(_at(own, training.rows), _at(test, newer.rows), bool(data.roles.copies))


def leaving_out(data: Dataset, rows: Ints) -> Dataset:
    if not len(rows):
        return data
    times = np.ones(len(data.classes), np.int64) if data.frequencies is None else data.frequencies
    times = times.copy()
    times[rows] = 0
    return replace(data, frequencies=times)


def has_every_row(training: Sample, newer: Sample, values: Mapping[int, Floats]) -> bool:
    """Return whether each training row has its like, as where few values make rows hard to tell
    apart.
    """
    own = [training.data.classes, *(training.data.values[at] for at in values)]
    others = [newer.data.classes, *values.values()]
    keys = pd.Series(row_keys(own)[training.rows])
    return bool(keys.isin(row_keys(others)[newer.rows]).all())


@dataclass(frozen=True, eq=False)
class Remainder:
    """What is left of a file once the tree's own counts are taken from it.

    The training rows can be in a file only if it has as many of each class in each leaf.
    """

    sample: Sample
    is_sure: bool  # A file of new rows would hardly ever have as many everywhere.

    @classmethod
    def of(cls, tree: Tree, newer: Sample, leaves: Ints) -> "Remainder | None":
        """None if the file cannot hold all the training rows, or if that hardly matters."""
        if len(newer.rows) < tree.rows[0]:
            return None
        reached = leaves[newer.rows]
        count = tree.counts.shape[1]
        classes = newer.data.classes[newer.rows]
        cells = reached * (count + 1) + np.where(classes == NO_CLASS, count, classes)
        then = np.pad(tree.counts * tree.is_leaf[:, None], ((0, 0), (0, 1))).ravel()
        if (np.bincount(cells, minlength=len(then)) < then).any():
            return None
        old = int(tree.rows[0])
        growth = len(cells) / old
        is_first, is_last = (
            np.array_equal(np.bincount(end, minlength=len(then)), then)
            for end in (cells[:old], cells[-old:])
        )
        chance = _chance_of_as_many(then[then > 0], 1 if is_first or is_last else growth)
        is_sure = chance < _MOST_COINCIDENCE
        if not is_sure and growth >= _GROWTH_THAT_SHOWS:
            return None
        places = pd.Series(cells).groupby(cells).cumcount(ascending=not is_last).to_numpy()
        is_left = places >= then[cells]
        left = tree.outcome.remainder(tree, newer, reached, is_left)
        return None if left is None else cls(left, is_sure)


def with_remaining_sums(tree: Tree, newer: Sample, reached: Ints, is_left: Flags) -> Sample | None:
    """Return the rows that are left, moved so that each leaf has the sum that training's leaves
    over.
    """
    means = tree.mean_value
    errors = newer.data.numbers[newer.rows] - means.prediction[reached]
    shift = np.bincount(reached, newer.weights * errors * ~is_left, tree.size)
    weight = np.bincount(reached, newer.weights * is_left, tree.size)
    if not means.weighing:  # The squares that are left must be enough for the sum that is left.
        sums = np.bincount(reached, errors, tree.size)
        squares = np.bincount(reached, errors**2, tree.size) - sums**2 / np.maximum(weight, 1)
        if (squares < means.risk - 1e-6 * means.risk[0])[tree.leaves].any():
            return None
    outcomes = newer.data.numbers.copy()
    outcomes[newer.rows[is_left]] += shift[reached[is_left]] / weight[reached[is_left]]
    return Sample(replace(newer.data, outcomes=outcomes), newer.rows[is_left], True)


def _chance_of_as_many(counts: NDArray[Any], growth: float) -> float:
    """Return the chance that new rows, `growth` times as many in all, reach every one of these
    counts.
    """
    if growth == 1:  # Each must then be met exactly, and the largest follows from the others.
        return float(np.prod(1 / np.sqrt(4 * np.pi * np.sort(counts)[:-1])))
    z = (counts * (growth - 1) + 0.5) / np.sqrt(counts * growth * (1 + growth))
    return float(np.prod([NormalDist().cdf(each) for each in z.tolist()]))


def _at(columns: list[Values], rows: Ints) -> list[Values]:
    """Return the columns at these rows. Nothing is copied if they are all the rows, as is usual."""
    is_all = np.array_equal(rows, np.arange(len(columns[0])))
    return columns if is_all else [values[rows] for values in columns]
