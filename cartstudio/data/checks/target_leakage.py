"""Target leakage: columns that give the answer away, wholly or very nearly."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cartstudio.data.cells import Floats, Indices, Mask
from cartstudio.data.checks.formulas import terms_of_sum
from cartstudio.data.checks.screening import (
    FEWEST_ROWS_TO_TELL,
    SAMPLE_ROWS,
    Screen,
    comparable,
    fixed_sample,
    is_quantity,
)
from cartstudio.data.limits import FEW_VALUES, MOST_CLASSES
from cartstudio.data.table import reading_of
from cartstudio.data.values.headings import hints_at_afterwards
from cartstudio.data.values.spelling import heading_words

_SLIPS = 0.02  # A leak may miss by this share, through slips in the records or rounding.
_NEARLY = 0.05  # A near leak makes at most this share of the errors of always guessing alike.
_NEARLY_BY_BLANKS = 0.2  # No honest measurement is blank in so telling a way.
_TELLING_ROWS = 10  # So many must be expected in the other class before their absence tells.
_LEEWAY = 4  # A sample is held to limits this much looser, so that it misses nothing.


def leaks_among(frame: pd.DataFrame, target: str, names: Sequence[str]) -> dict[str, str]:
    """Return the reason for each of these columns that leaks.

    A sample picks them, and all rows decide.
    """
    if not names or not len(frame):
        return {}
    outcome = frame[target]
    rows = _sample_with_rare_classes(outcome)
    columns = [frame[name] for name in names]
    screen = Screen(columns, rows)
    is_ordered = np.array([is_quantity(column) for column in columns])
    some = comparable(outcome, rows)
    found = {}
    if suspects := np.flatnonzero(_may_tell_classes(screen, some, is_ordered)).tolist():
        classes = pd.factorize(comparable(outcome))[0]
        found = {names[at]: _class_leak(columns[at], outcome, classes) for at in suspects}
    if outcome.dtype.kind in "iuf" and len(np.unique(some)) > 2:
        for at, column in enumerate(columns):
            is_open = column.dtype.kind in "iuf" and not found.get(names[at])
            if is_open and _unexplained(screen.values[at], some) < _LEEWAY * _NEARLY:
                found[names[at]] = _number_leak(comparable(column), comparable(outcome))
        free = [
            at
            for at, column in enumerate(columns)
            if column.dtype.kind in "iuf" and not found.get(names[at])
        ]
        for term in terms_of_sum(screen.values[free], some):
            found[names[free[term]]] = "checkup.term_of_target"
    leaks = {name: reason for name, reason in found.items() if reason}
    # The date of a status is as late as the status, and tells it when set against other dates.
    subjects = [set(heading_words(name).split()) for name in leaks]
    for name, column in zip(names, columns, strict=True):
        if column.dtype.kind == "M" and name not in leaks:
            own = set(heading_words(name).split())
            if any(words and words < own for words in subjects):
                leaks[name] = "checkup.dates_leak"
    return leaks


def _sample_with_rare_classes(target: pd.Series) -> Indices:
    """Return a fixed sample, with rows of the other classes added if one class all but fills it."""
    rows = fixed_sample(len(target), SAMPLE_ROWS)
    if len(target) <= SAMPLE_ROWS:
        return rows
    classes = comparable(target, rows)
    found, sizes = np.unique(classes[~np.isnan(classes)], return_counts=True)
    if sizes.sum() - sizes.max(initial=0) >= SAMPLE_ROWS / 8:
        return rows
    rare = target.notna()
    if len(found):
        rare &= target != target.iloc[rows[np.argmax(classes == found[sizes.argmax()])]]
    others = np.flatnonzero(rare.to_numpy(dtype=bool, na_value=False))
    both = np.union1d(rows, others[fixed_sample(len(others), SAMPLE_ROWS // 4)])
    return both[fixed_sample(len(both), len(both))]


def _may_tell_classes(screen: Screen, labels: Floats, is_ordered: Mask) -> Mask:
    """Return the columns that deserve a look at all of their rows."""
    classes = pd.factorize(labels)[0]
    is_known = classes >= 0
    sizes = np.bincount(classes[is_known])
    if not 2 <= len(sizes) <= min(MOST_CLASSES, sizes.sum() / 2):
        return np.zeros(len(is_ordered), dtype=bool)
    # Along the sorted values of a leak, the class seldom changes.
    along = labels[screen.order]
    changes = (along[:, 1:] > along[:, :-1]) | (along[:, 1:] < along[:, :-1])
    pairs = ~np.isnan(along[:, 1:] + along[:, :-1]) & (is_ordered[:, None] | ~screen.steps)
    by_chance = (1 - ((sizes / sizes.sum()) ** 2).sum()) * pairs.sum(axis=1)
    few = (changes & pairs).sum(axis=1) <= 0.25 * by_chance + is_ordered * len(sizes)
    # In a copy of the target that has blanks, the classes mix only among the blank rows.
    filled = ~np.isnan(screen.ranked[:, 1:])
    few |= (screen.distinct == len(sizes)) & ((changes & filled).sum(axis=1) < len(sizes))
    values = screen.values[:, is_known]
    classes = classes[is_known]
    few |= _blanks_tell(values, classes, _LEEWAY)
    is_present = _is_present(values, classes, is_ordered)
    return np.asarray(few | _only_in_one_class(is_present, classes, _NEARLY, _LEEWAY))


def _class_leak(column: pd.Series, target: pd.Series, classes: Indices) -> str | None:
    values = comparable(column)[classes >= 0]
    classes = classes[classes >= 0]
    sizes = np.bincount(classes)
    if len(sizes) > MOST_CLASSES:
        return None
    baseline = len(classes) - sizes.max()
    is_enough = len(classes) >= FEWEST_ROWS_TO_TELL and baseline >= _TELLING_ROWS / 2
    # One option among several is not the answer under another name.
    is_option = bool((reading := reading_of(column)) and reading.tick)
    if _one_to_one(values, classes):
        is_sure = is_enough or column.astype(str).equals(target.astype(str))
        return "checkup.copy_of_target" if is_sure and not is_option else "checkup.matches_target"
    if not is_enough:
        return None
    if len(sizes) == 2 and _exists_once_known(values, classes, is_quantity(column)):
        return "checkup.follows_target"
    errors = _errors(values, classes, is_quantity(column))
    # By their values alone, a final status and a blackboard's perfect split are the same.
    if errors == 0 and not is_quantity(column) and hints_at_afterwards(str(column.name)):
        return "checkup.settles_target"
    if errors <= _NEARLY * baseline:
        return "checkup.nearly_target"
    return "checkup.telling_blanks" if _blanks_tell(values[None], classes)[0] else None


def _exists_once_known(values: Floats, classes: Indices, is_ordered: bool) -> bool:
    """Return whether it is filled, or not zero, for most rows of one class and for no others.

    A mere yes or no that does this may as well be a symptom as a consequence, so it does not count.
    """
    if _only_in_one_class(~np.isnan(values[None]), classes, _SLIPS)[0]:
        return True
    is_present = _is_present(values[None], classes, np.array([is_ordered]))
    fewest = FEW_VALUES // 4 if is_ordered else 2  # A symptom may have a few grades.
    is_varied = len(np.unique(values[is_present[0]])) >= fewest
    return is_varied and bool(_only_in_one_class(is_present, classes, _SLIPS)[0])


def _is_present(values: Floats, classes: Indices, is_ordered: Mask) -> Mask:
    """By column and row, whether there is something: no blank, no zero and no word for "none".

    That word is taken to be whichever most rows of the commonest class have.
    """
    is_common = classes == np.bincount(classes).argmax()
    nothing = np.zeros(len(values))
    nothing[~is_ordered] = np.median(np.nan_to_num(values[~is_ordered][:, is_common], nan=-1), 1)
    is_present = ~np.isnan(values) & (values != nothing[:, None])
    has_word = is_ordered | (is_present[:, is_common].mean(axis=1) < 0.5)
    return np.asarray(np.where(has_word[:, None], is_present, ~np.isnan(values)))


def _by_class(is_marked: Mask, classes: Indices) -> Indices:
    """How many rows are marked, by column and class."""
    width = int(classes.max()) + 1
    columns, rows = np.nonzero(is_marked)
    counts = np.bincount(columns * width + classes[rows], minlength=len(is_marked) * width)
    return counts.reshape(-1, width)


def _only_in_one_class(is_marked: Mask, classes: Indices, slips: float, leeway: float = 1) -> Mask:
    """Tell, for each column, whether most rows of one class are marked, and hardly any others."""
    counts = _by_class(is_marked, classes)
    marked = counts.max(axis=1)
    size = np.bincount(classes)[counts.argmax(axis=1)]
    expected = np.minimum(marked, marked / size * (len(classes) - size))
    strays = counts.sum(axis=1) - marked
    is_most = leeway * marked > size / 2
    is_telling = leeway * expected >= _TELLING_ROWS
    return np.asarray(is_most & is_telling & (strays <= leeway * slips * expected))


def _blanks_tell(values: Floats, classes: Indices, leeway: float = 1) -> Mask:
    """Tell, for each column, whether its being filled in nearly gives the class away."""
    is_filled = ~np.isnan(values)
    sizes = np.bincount(classes)
    filled = _by_class(is_filled, classes)
    errors = len(classes) - filled.max(axis=1) - (sizes - filled).max(axis=1)
    is_close = errors <= leeway * _NEARLY_BY_BLANKS * (len(classes) - sizes.max())
    return np.asarray(is_close | _only_in_one_class(is_filled, classes, _NEARLY, leeway))


def _one_to_one(values: Floats, classes: Indices) -> bool:
    """Return whether each class has a value of its own.

    Blanks do not count, if most rows have none.
    """
    is_filled = ~np.isnan(values)
    if 2 * np.count_nonzero(is_filled) <= len(values):
        return False
    value_of = np.full(int(classes.max()) + 1, np.nan)
    value_of[classes[is_filled]] = values[is_filled]
    is_distinct = len(np.unique(value_of)) == len(value_of)
    return (
        is_distinct
        and not np.isnan(value_of).any()
        and bool((value_of[classes] == values)[is_filled].all())
    )


def _unexplained(values: Floats, outcomes: Floats) -> float:
    """Work out how far nine rows in ten lie from the best multiple of the outcome, beside its
    spread.
    """
    is_known = np.isfinite(values) & np.isfinite(outcomes) & (outcomes != 0)
    if np.count_nonzero(is_known) < _TELLING_ROWS:
        return np.inf
    with np.errstate(all="ignore"):
        fitted = outcomes[is_known] * np.median(values[is_known] / outcomes[is_known])
        misses = np.sort(np.abs(values[is_known] - fitted))
        spread = np.abs(fitted - np.median(fitted)).mean()
        return float(misses[len(misses) * 9 // 10] / spread) if spread > 0 else np.inf


def _number_leak(values: Floats, outcomes: Floats) -> str | None:
    is_known = np.isfinite(outcomes)
    both = np.count_nonzero(is_known & np.isfinite(values))
    if both < FEWEST_ROWS_TO_TELL or 2 * both <= np.count_nonzero(is_known):
        return None
    unexplained = _unexplained(values, outcomes)
    if unexplained <= _SLIPS:
        return "checkup.multiple_of_target"
    return "checkup.nearly_target" if unexplained <= _NEARLY else None


def _errors(values: Floats, classes: Indices, ordered: bool) -> int:
    """Return the errors of the best rule on this column alone, kept simple so that it cannot
    overfit.
    """
    found, groups = np.unique(values, return_inverse=True)  # Blanks are one group, the last.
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
