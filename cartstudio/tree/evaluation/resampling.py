"""Which rows a tree is grown on, and which it is scored on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cartstudio.errors import CartStudioError
from cartstudio.messages import Message, message
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.settings import PLENTY_OF_ROWS, Settings

NO_FOLD = -1
_USUAL_FOLDS = 10
_PLENTY_OF_A_CLASS = 2000  # This counts rows, or groups if there are any.


@dataclass(frozen=True, eq=False)
class Folds:
    """With a clock, the earlier half of the rows is in no fold, and is only ever grown on."""

    fold_of_row: Ints  # For each training row, or NO_FOLD.
    # With a clock and groups, this is the fold of each row's group, whose tree must not see it.
    fold_of_group: Ints | None = None

    @classmethod
    def of(cls, data: Dataset, training: Ints, settings: Settings) -> "Folds":
        in_time = cls._in_time(data, training, settings) if data.roles.clock else None
        return in_time or cls._at_random(data, training, settings)

    @classmethod
    def _in_time(cls, data: Dataset, training: Ints, settings: Settings) -> "Folds | None":
        """Make folds in time order, or return None if all the rows are of one moment."""
        times = _times_of(data, training, by_group=not data.roles.groups)
        _, moment, sizes = np.unique(times, return_inverse=True, return_counts=True)
        if len(sizes) < 2:
            return None
        before = (sizes.cumsum() - sizes) / len(training)
        start = before[1 + np.abs(before[1:] - 0.5).argmin()]
        is_later = (before >= start)[moment]
        fold_of_row = np.full(len(training), NO_FOLD)
        if not data.roles.groups:
            parts = (before - start) / (1 - start) * fold_count(data, training, settings)
            fold_of_row[is_later] = pd.factorize(parts.astype(int)[moment[is_later]], sort=True)[0]
            return cls(fold_of_row)
        # Each group's later rows are scored by a tree of the other groups' earlier ones.
        own = cls._at_random(data, training, settings).fold_of_row
        if len(np.unique(own[~is_later])) < 2:
            return None
        fold_of_row[is_later] = pd.factorize(own[is_later], sort=True)[0]
        return cls.given(fold_of_row, data, training)

    @classmethod
    def given(cls, fold_of_row: Ints, data: Dataset, training: Ints) -> "Folds":
        """Return the folds in which the training rows are already placed."""
        if data.groups is None or not data.roles.groups or fold_of_row.min() != NO_FOLD:
            return cls(fold_of_row)
        groups = data.groups[training]
        by_group = np.full(groups.max() + 1, NO_FOLD)
        np.maximum.at(by_group, groups, fold_of_row)
        return cls(fold_of_row, by_group[groups])

    @classmethod
    def _at_random(cls, data: Dataset, training: Ints, settings: Settings) -> "Folds":
        count = fold_count(data, training, settings)
        if data.groups is None:
            count = min(count, len(training))
            return cls(stratified_folds(data.classes[training], count, settings.seed))
        groups, sizes, strata = _groups_of(data, training)
        if len(sizes) < 2:
            if column := data.roles.groups:
                raise CartStudioError(message("growing.one_group", column=column))
            raise CartStudioError(message("growing.one_group_of_copies"))
        # Groups of one stratum and about one size are dealt in turn, which evens out the folds.
        luck = np.random.default_rng(settings.seed).permutation(len(sizes))
        order = np.lexsort((luck, -np.log2(sizes).astype(int), strata))
        fold_of_group = np.empty(len(sizes), np.int64)
        fold_of_group[order] = np.arange(len(sizes)) % count
        return cls(fold_of_group[groups])

    def __len__(self) -> int:
        return int(self.fold_of_row.max()) + 1

    def __iter__(self) -> Iterator[tuple[Flags, Flags]]:
        return map(self.pair, range(len(self)))

    def pair(self, fold: int) -> tuple[Flags, Flags]:
        """Tell which training rows the fold is grown on, and which it is scored on."""
        is_test = self.fold_of_row == fold
        if not self.go_forward:
            return ~is_test, is_test
        if self.fold_of_group is None:
            return self.fold_of_row < fold, is_test
        return (self.fold_of_row == NO_FOLD) & (self.fold_of_group != fold), is_test

    @cached_property
    def go_forward(self) -> bool:
        """Return whether each fold is scored on later rows than it is grown on."""
        return bool(self.fold_of_row.min() == NO_FOLD)

    @cached_property
    def scored(self) -> Flags | slice:
        """This index picks, from the training rows, those that are in a fold."""
        return self.fold_of_row != NO_FOLD if self.go_forward else slice(None)


def fold_count(data: Dataset, training: Ints, settings: Settings) -> int:
    """A large table gets fewer folds, as half or two thirds of it grow as good a tree."""
    if settings.folds is not None:
        return settings.folds
    if len(training) < PLENTY_OF_ROWS:
        return _USUAL_FOLDS
    scarcest = int(data.class_counts(training).min())
    if data.groups is not None:
        scarcest = min(scarcest, int(data.groups.max()) + 1)
    if len(training) >= 5 * PLENTY_OF_ROWS and scarcest >= 10 * _PLENTY_OF_A_CLASS:
        return 2
    return 3 if scarcest >= _PLENTY_OF_A_CLASS else _USUAL_FOLDS


def stratified_folds(classes: Ints, count: int, seed: int) -> Ints:
    """Return each row's fold, at random, with each class spread as evenly as it can be."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    order = shuffled[np.argsort(classes[shuffled].astype(np.uint8), kind="stable")]
    fold_of_row = np.empty(len(classes), np.int64)
    fold_of_row[order] = np.arange(len(classes)) % count
    return fold_of_row


def hold_out(data: Dataset, settings: Settings) -> tuple[Ints, Ints]:
    """Return the training rows and the held-out rows.

    Every class keeps at least one training row.
    """
    rows = data.labelled
    if not settings.holdout:
        return rows, rows[:0]
    random = np.random.default_rng([settings.seed, 1])
    if data.roles.holds_out_latest:
        is_held = _latest(data, rows, settings.holdout)
    elif data.groups is not None:
        is_held = _some_groups(data, rows, settings.holdout, random)
    else:
        is_held = np.zeros(len(rows), dtype=bool)
        classes = data.classes[rows]
        for number in range(data.target.class_count):
            members = random.permutation(np.flatnonzero(classes == number))
            is_held[members[: min(round(len(members) * settings.holdout), len(members) - 1)]] = True
    if not is_held.any():
        raise CartStudioError(_too_few_to_hold_out(data))
    training = rows[~is_held]
    is_lost = (data.class_counts(training) == 0) & (data.class_counts(rows) > 0)
    if is_lost.any():
        name = data.target.classes[is_lost.argmax()]
        raise CartStudioError(message("growing.class_held_out", name=name))
    return training, rows[is_held]


def _groups_of(data: Dataset, rows: Ints) -> tuple[Ints, Ints, Ints]:
    """Give each row's group, and each group's size and stratum: the rarest class that it holds."""
    assert data.groups is not None
    groups = pd.factorize(data.groups[rows])[0]
    sizes = np.bincount(groups)
    rank = np.argsort(np.argsort(data.class_counts(rows), kind="stable"))
    strata = np.full(len(sizes), len(rank))
    np.minimum.at(strata, groups, rank[data.classes[rows]])
    return groups, sizes, strata


def _some_groups(data: Dataset, rows: Ints, share: float, random: np.random.Generator) -> Flags:
    groups, sizes, strata = _groups_of(data, rows)
    is_held = np.zeros(len(sizes), dtype=bool)
    spare = []
    owed = 0.0  # What one stratum falls short by, the next makes up.
    for stratum in np.unique(strata):
        members = random.permutation(np.flatnonzero(strata == stratum))
        owed += share * sizes[members].sum()
        members = members[:-1]
        taken = members[sizes[members].cumsum() - sizes[members] / 2 <= owed]
        is_held[taken] = True
        owed -= sizes[taken].sum()
        spare += members[:1].tolist()
    if spare and not is_held.any():
        is_held[spare[0]] = True
    return is_held[groups]


def _times_of(data: Dataset, rows: Ints, by_group: bool = True) -> Floats:
    """A group is as late as its last row, so that no training row is from after a cut."""
    assert data.times is not None
    times = np.where(np.isnan(data.times[rows]), -np.inf, data.times[rows])
    if data.groups is None or not by_group:
        return times
    groups = data.groups[rows]
    last = np.full(groups.max() + 1, -np.inf)
    np.maximum.at(last, groups, times)
    return last[groups]


def _latest(data: Dataset, rows: Ints, share: float) -> Flags:
    times = _times_of(data, rows)
    moments, sizes = np.unique(times, return_counts=True)
    later = 1 - sizes.cumsum()[:-1] / len(rows)
    if not (later <= (1 + share) / 2).any():
        time = data.roles.latest or data.roles.clock
        if column := data.roles.groups:
            raise CartStudioError(message("growing.groups_end_together", column=column, time=time))
        raise CartStudioError(message("growing.rows_end_together", time=time))
    return np.asarray(times > moments[np.abs(later - share).argmin()])


def _too_few_to_hold_out(data: Dataset) -> Message:
    if column := data.roles.groups:
        return message("growing.too_few_groups", column=column)
    return message("growing.too_few_rows")
