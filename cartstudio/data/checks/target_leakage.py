"""Target leakage: columns that give the class away, wholly or very nearly."""

from typing import Literal

import numpy as np
import pandas as pd

from cartstudio.data.cells import Floats, Indices, Mask
from cartstudio.data.checks.screening import (
    SAMPLE_ROWS,
    Screen,
    comparable,
    fixed_sample,
    is_quantity,
)
from cartstudio.data.limits import MOST_CLASSES

Verdict = Literal["copy", "match", "nearly"]

_ENOUGH_ROWS = 20  # in fewer, an honest column can match the classes by chance
_CONFIRMING_ROWS = 20_000
_NEARLY = 0.05  # a leaking column makes at most this share of the majority class rule's errors
_NEARLY_BY_BLANKS = 0.2  # no honest measurement is blank in so telling a way


def sample_with_rare_classes(target: pd.Series, most: int = SAMPLE_ROWS) -> Indices:
    """A fixed sample, with rows of the other classes added if one class all but fills it."""
    rows = fixed_sample(len(target), most)
    if len(target) <= most:
        return rows
    classes = comparable(target, rows)
    found, sizes = np.unique(classes[~np.isnan(classes)], return_counts=True)
    if sizes.sum() - sizes.max(initial=0) >= most / 20:
        return rows
    rare = target.notna()
    if len(found):
        rare &= target != target.iloc[rows[np.argmax(classes == found[sizes.argmax()])]]
    others = np.flatnonzero(rare.to_numpy(dtype=bool, na_value=False))
    both = np.union1d(rows, others[fixed_sample(len(others), most // 4)])
    return both[fixed_sample(len(both), len(both))]


def suspects(screen: Screen, classes: Floats, ordered: Mask) -> Mask:
    """The columns along whose sorted values the class seldom changes."""
    sizes = np.unique(classes[~np.isnan(classes)], return_counts=True)[1]
    if not 2 <= len(sizes) <= min(MOST_CLASSES, sizes.sum() / 2):
        return np.zeros(len(ordered), dtype=bool)
    along = classes[screen.order]
    changes = (along[:, 1:] > along[:, :-1]) | (along[:, 1:] < along[:, :-1])
    pairs = ~np.isnan(along[:, 1:] + along[:, :-1]) & (ordered[:, None] | ~screen.steps)
    by_chance = (1 - ((sizes / sizes.sum()) ** 2).sum()) * pairs.sum(axis=1)
    few = (changes & pairs).sum(axis=1) <= 0.25 * by_chance + ordered * len(sizes)
    # In a copy of the target that has blanks, the classes mix only among the blank rows.
    filled = ~np.isnan(screen.ranked[:, 1:])
    return np.asarray(
        few | ((screen.distinct == len(sizes)) & ((changes & filled).sum(axis=1) < len(sizes)))
    )


def leakage(column: pd.Series, target: pd.Series) -> Verdict | None:
    rows = sample_with_rare_classes(target, _CONFIRMING_ROWS)
    values = comparable(column, rows)
    labels = comparable(target, rows)
    classes = pd.factorize(labels)[0]
    values = values[classes >= 0]
    classes = classes[classes >= 0]
    baseline = len(classes) - np.bincount(classes).max()
    enough = len(classes) >= _ENOUGH_ROWS and baseline >= _ENOUGH_ROWS / 4
    if _one_to_one(values, classes) and _one_to_one(comparable(column), _numbered(target)):
        return "copy" if enough or column.astype(str).equals(target.astype(str)) else "match"
    if enough and _errors(values, classes, is_quantity(column)) <= _NEARLY * baseline:
        return "nearly"
    return None


def blank_leakage(column: pd.Series, target: pd.Series, first_look: Indices) -> bool:
    """Whether the class can nearly be told from whether the column is filled in."""
    if not _blanks_tell(column, target, first_look, leeway=2):
        return False
    return _blanks_tell(column, target, sample_with_rare_classes(target, _CONFIRMING_ROWS), 1)


def _blanks_tell(column: pd.Series, target: pd.Series, rows: Indices, leeway: float) -> bool:
    classes = pd.factorize(comparable(target, rows))[0]
    is_filled = ~np.isnan(comparable(column, rows))[classes >= 0]
    classes = classes[classes >= 0]
    whole = np.bincount(classes, minlength=1)
    baseline = len(classes) - whole.max()
    if len(classes) < _ENOUGH_ROWS or baseline < _ENOUGH_ROWS / 4 or len(whole) > MOST_CLASSES:
        return False
    filled = np.bincount(classes[is_filled], minlength=len(whole))
    if (
        len(classes) - filled.max() - (whole - filled).max()
        <= leeway * _NEARLY_BY_BLANKS * baseline
    ):
        return True
    # Or it is filled for much of one class, and for hardly any row of another.
    own = filled.argmax()
    share = filled[own] / whole[own]
    others = len(classes) - whole[own]
    strays = filled.sum() - filled[own]
    return bool(
        leeway * share >= 0.5
        and leeway * min(filled[own], share * others) >= _ENOUGH_ROWS
        and strays <= leeway * _NEARLY * min(filled[own], share * others)
    )


def _numbered(target: pd.Series) -> Indices:
    """Each row's class as a number, or -1. Some numbers may go unused."""
    values = target.array
    return values.codes if isinstance(values, pd.Categorical) else pd.factorize(values)[0]


def _one_to_one(values: Floats, classes: Indices) -> bool:
    """Leaving blanks aside, as long as most rows and every class have a value."""
    known = classes >= 0
    present = None
    filled = known & ~np.isnan(values)
    if not filled.all():
        present = np.count_nonzero(np.bincount(classes[known]))
        values = values[filled]
        classes = classes[filled]
    if 2 * len(values) <= np.count_nonzero(known):
        return False
    value_of = np.full(int(classes.max()) + 1, np.nan)
    value_of[classes] = values
    used = value_of[~np.isnan(value_of)]
    return bool(
        len(np.unique(used)) == len(used) == (present or len(used))
        and (value_of[classes] == values).all()
    )


def _errors(values: Floats, classes: Indices, ordered: bool) -> int:
    """The errors of the best rule on this column alone, kept simple so that it cannot overfit."""
    found, groups = np.unique(values, return_inverse=True)  # blanks are one group, the last
    width = int(classes.max()) + 1
    counts = np.bincount(groups * width + classes, minlength=len(found) * width).reshape(-1, width)
    if len(found) <= len(values) / 10 and not (ordered and len(found) > 2 * width):
        return len(values) - int(counts.max(axis=1).sum())
    if not ordered:
        return len(values)
    right = 0
    if np.isnan(found[-1]):
        right = int(counts[-1].max())
        counts = counts[:-1]
    # One interval for each class, in the order of their medians, by dynamic programming.
    running = counts.cumsum(axis=0)
    best = np.zeros(len(counts) + 1, dtype=np.intp)
    for each in np.argsort((2 * running < running[-1]).sum(axis=0)):
        so_far = np.append(0, running[:, each])
        best = so_far + np.maximum.accumulate(best - so_far)
    return len(values) - right - int(best[-1])
