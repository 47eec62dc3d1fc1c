"""Made-up rows like the training rows, which tell a pattern from the luck of a few rows.

Each mixes the values of two similar rows of one class, and a forest of CART trees gives it a class.
A split that only fits accidents of the training rows gains little on them. The idea is that of
Breiman and Shang, "Born again trees" (1996).
"""

import math
from dataclasses import dataclass

import numpy as np

from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.growing.grower import Grower, OnProgress
from cartstudio.tree.search.subsample import MOST_CELLS, Subsample

_FOR_EACH_ROW = 40
_MOST_ROWS = 24_000  # with the training rows
_TREES = 48
_ROWS_A_TREE = 0.6
_COLUMNS_A_TREE = 0.7
_SIMILAR_ROWS = 120  # the rows of a branch this small count as similar
_VOTE_EXPONENT = 2  # favours the class that most trees vote for
_MOST_IN_FULL = 6  # a forest need not try every division of more values than this


@dataclass(frozen=True, eq=False)
class SyntheticRows:
    sources: Ints  # by (column, synthetic row): the row of the sample that its value comes from
    classes: Ints

    @classmethod
    def none(cls, sample: Subsample) -> "SyntheticRows":
        return cls(np.zeros((len(sample.columns), 0), np.int64), np.zeros(0, np.int64))

    @classmethod
    def of(
        cls, sample: Subsample, random: np.random.Generator, report: OnProgress
    ) -> "SyntheticRows":
        """A large sample gets none: it has little luck to even out."""
        width, rows = sample.rows.keys.shape
        count = min(_FOR_EACH_ROW * rows, min(_MOST_ROWS, MOST_CELLS // width) - rows)
        if count < rows / 2:
            return cls.none(sample)
        values = [column[sample.rows.rows] for column in sample.rows.data.values]
        forest = [_random_tree(sample, at, random, report) for at in range(_TREES)]
        bases = np.resize(random.permutation(rows), count)
        partners = [
            _partners(_neighbourhoods(tree, values, sample.classes), some, random)
            for tree, some in zip(forest, np.array_split(bases, _TREES), strict=True)
        ]
        is_partners = random.integers(0, 2, (width, count), dtype=bool)
        sources = np.where(is_partners, np.concatenate(partners), bases)
        mixed = [column.take(rows) for column, rows in zip(values, sources, strict=True)]
        return cls(sources, _voted_classes(sample, forest, mixed, random, report))


def _random_tree(
    sample: Subsample, number: int, random: np.random.Generator, report: OnProgress
) -> Tree:
    width, rows = sample.rows.keys.shape
    some = sample.rows.subset(random.permutation(rows) < _ROWS_A_TREE * rows, threads=1)
    # A column of equal keys looks constant, so it is never chosen.
    some.keys[random.permutation(width)[math.ceil(_COLUMNS_A_TREE * width) :]] = 0
    settings = Settings(criterion="entropy" if number % 2 else "gini", many_values="plain")
    grower = Grower(some, sample.schema, settings, lambda _: report(number / _TREES), threads=1)
    grower.rules = grower.criterion._replace(most_in_full=_MOST_IN_FULL)
    return grower.grow()


def _neighbourhoods(tree: Tree, values: list[Floats], classes: Ints) -> Ints:
    """A number for each row, which it shares with the similar rows of its class."""
    small_branch = np.cumsum(~tree.hidden_by(tree.rows < _SIMILAR_ROWS))
    return np.asarray(small_branch[tree.route(values)] * tree.counts.shape[1] + classes)


def _partners(neighbourhoods: Ints, rows: Ints, random: np.random.Generator) -> Ints:
    """For each of these rows, a random one of its neighbourhood."""
    sizes = np.bincount(neighbourhoods)
    own = neighbourhoods[rows]
    places = np.cumsum(sizes)[own] - 1 - random.integers(0, sizes[own])
    return np.asarray(np.argsort(neighbourhoods, kind="stable")[places])


def _voted_classes(
    sample: Subsample,
    forest: list[Tree],
    values: list[Floats],
    random: np.random.Generator,
    report: OnProgress,
) -> Ints:
    """Drawn by the forest's votes, so a row that it is unsure of may get either class."""
    votes = np.zeros((len(values[0]), len(sample.sampling_weights)))
    for tree in forest:
        report(1)
        votes += (tree.counts / tree.rows[:, None]).take(tree.route(values), axis=0)
    if sample.schema.loss.is_plain:
        votes **= _VOTE_EXPONENT  # otherwise this would starve a rare class that weighs a lot
    running = votes.cumsum(axis=1)
    return np.asarray((running <= random.random((len(votes), 1)) * running[:, -1:]).sum(axis=1))
