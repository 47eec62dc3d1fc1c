"""Which rows a tree is grown on, and which it is scored on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cartstudio.errors import CartStudioError
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Flags, Ints
from cartstudio.tree.core.settings import Settings


@dataclass(frozen=True, eq=False)
class Folds:
    fold_of_row: Ints  # for each training row

    @classmethod
    def of(cls, data: Dataset, training: Ints, settings: Settings) -> "Folds":
        count = min(settings.folds, len(training))
        return cls(stratified_folds(data.classes[training], count, settings.seed))

    def __len__(self) -> int:
        return int(self.fold_of_row.max()) + 1

    def __iter__(self) -> Iterator[tuple[Flags, Flags]]:
        return map(self.pair, range(len(self)))

    def pair(self, fold: int) -> tuple[Flags, Flags]:
        """Which of the training rows are the fold's (train, test) rows."""
        is_test = self.fold_of_row == fold
        return ~is_test, is_test


def stratified_folds(classes: Ints, fold_count: int, seed: int) -> Ints:
    """Each row's fold, at random, with each class spread as evenly as it can be."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    order = shuffled[np.argsort(classes[shuffled].astype(np.uint8), kind="stable")]
    fold_of_row = np.empty(len(classes), np.int64)
    fold_of_row[order] = np.arange(len(classes)) % fold_count
    return fold_of_row


def hold_out(data: Dataset, settings: Settings) -> tuple[Ints, Ints]:
    """(training, held-out) rows. Every class keeps at least one training row."""
    rows = data.labelled
    if not settings.holdout:
        return rows, rows[:0]
    classes = data.classes[rows]
    is_held = np.zeros(len(rows), dtype=bool)
    random = np.random.default_rng([settings.seed, 1])
    for number in range(data.target.class_count):
        members = random.permutation(np.flatnonzero(classes == number))
        is_held[members[: min(round(len(members) * settings.holdout), len(members) - 1)]] = True
    if not is_held.any():
        raise CartStudioError("There are too few rows to hold that share of them out.")
    return rows[~is_held], rows[is_held]
