"""Which columns a tree should not be grown on, and which one it is likely meant to predict."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.checks.headings import MEASUREMENT, added_by_classifying
from cartstudio.data.checks.screening import (
    SAMPLE_ROWS,
    Screen,
    comparable,
    fixed_sample,
    is_quantity,
)
from cartstudio.data.checks.target_leakage import (
    blank_leakage,
    leakage,
    sample_with_rare_classes,
    suspects,
)
from cartstudio.data.table import reading_of
from cartstudio.data.values.spelling import heading_words
from cartstudio.errors import CartStudioError
from cartstudio.notices import Notice
from cartstudio.words import named

_IDENTIFIER = re.compile(
    r"(.* )?(id|uuid|key|no|nr|num|number|code|ref|serial|phone|#)( \d+)?|id .*|"
    r"index|row|obs|case|record|patient|subject|customer|client|respondent|participant|order|"
    r"invoice|account|ticket|employee|student|unnamed 0|(user|customer|order|passenger)id"
)
_FIRST_ROWS = slice(20_000)  # looked at before the rest, as they usually settle a question

# For each finding: whether the column is set aside, and the reason.
_FINDINGS = {
    "empty": (True, "is empty"),
    "constant": (True, "has the same value in every row"),
    "text": (True, "is free text, which seldom repeats from row to row"),
    "name": (True, "looks like an identifier, as few rows share a value"),
    "number": (True, "looks like an identifier, as it numbers the rows"),
    "counter": (False, "goes up by one from row to row, so check that it is not an identifier"),
    "copy": (True, "gives the answer away, as it matches {target} one to one"),
    "match": (False, "matches {target} one to one, so check that it does not give the answer away"),
    "nearly": (False, "nearly gives {target} away, so check that it is known before the answer is"),
    "blank": (
        False,
        "nearly gives {target} away by being blank or not, so check that it is known before the "
        "answer is",
    ),
    "dated": (False, "dates a column that gives {target} away, so it may do so too"),
    "made": (True, "shares its source with {target}, so it would give the answer away"),
    "added": (True, "was added when this file was classified"),
    "repeated": (True, "looks like an identifier"),
    "groups": (True, "says which rows belong together, so they stay together in every check"),
    "counts": (True, "is taken as the number of rows that each line stands for"),
    "weights": (True, "gives each row its weight in shares and scores"),
    "likely weights": (False, "looks like a weight for each row, but the rows are not weighted"),
}
LEAKS = ("copy", "match", "nearly", "blank", "dated", "made")


def sets_aside(kind: str) -> bool:
    return _FINDINGS[kind][0]


def diagnose(frame: pd.DataFrame, target: str) -> dict[str, str]:
    """The kind of finding, for each column that has one."""
    columns = {str(name): column for name, column in frame.items()}
    if target not in columns:
        raise CartStudioError(f"There is no column called {named(target)}.")
    classes = columns.pop(target)
    if not columns or not len(frame):
        return {}
    rows = sample_with_rare_classes(classes)
    screen = Screen(list(columns.values()), rows)
    ordered = np.array([is_quantity(column) for column in columns.values()])
    leaking = suspects(screen, comparable(classes, rows), ordered)
    gappy = (screen.filled > 0) & (screen.filled < len(rows))
    varied = (screen.distinct >= 0.5 * screen.filled) & (screen.whole | ~ordered)

    found: dict[str, str] = {}
    names = list(columns)
    for at in np.flatnonzero((screen.distinct <= 1) | varied | leaking | gappy):
        name = names[at]
        column = columns[name]
        kind = None
        if screen.distinct[at] <= 1 and screen.filled[at] in (0, len(rows)):
            kind = _empty_or_constant(column)
        if kind is None and varied[at]:
            kind = _identifier_or_text(name, column, screen.distinct[at] == screen.filled[at])
        if kind is None and leaking[at]:
            kind = leakage(column, classes)
            if kind == "copy" and (reading := reading_of(column)) and reading.tick:
                kind = "match"  # one option among several is not the answer under another name
        if kind is None and gappy[at] and blank_leakage(column, classes, rows):
            kind = "blank"
        if kind is not None:
            found[name] = kind
    # The date of a status is as late as the status, and tells it when set against other dates.
    leaks = [set(heading_words(name).split()) for name, kind in found.items() if kind in LEAKS]
    for name, column in columns.items():
        if column.dtype.kind == "M" and name not in found:
            own = set(heading_words(name).split())
            if any(words and words < own for words in leaks):
                found[name] = "dated"
    added = added_by_classifying([*names, target]) - {target}
    return found | dict.fromkeys(added, "added")


def findings_of(kinds: Mapping[str, str | None], target: str) -> tuple[Notice[None], ...]:
    """`kinds` has every column but the target."""
    found = {name: kind for name, kind in kinds.items() if kind}
    needed = None
    if len(found) == len(kinds) and all(map(sets_aside, found.values())):
        needed = next((kind for kind in ("copy", "number") if kind in found.values()), None)
    return tuple(_finding(name, kind, target, kind == needed) for name, kind in found.items())


def _finding(name: str, kind: str, target: str, needed: bool) -> Notice[None]:
    set_aside, reason = _FINDINGS[kind]
    ending = "; it is set aside." if set_aside and kind not in ("counts", "weights") else "."
    if needed:
        set_aside = False
        ending = ", but it is used because nothing else can be."
    template = "{column} " + reason + ending
    return Notice(template, name, {"target": named(target)}, set_aside=set_aside)


def _empty_or_constant(column: pd.Series) -> str | None:
    """One value with blanks beside it is not constant: a tree can ask whether it is blank."""
    for rows in (_FIRST_ROWS, slice(None)):
        values = comparable(column, rows)
        blank = np.isnan(values[0])
        if not (np.isnan(values) if blank else values == values[0]).all():
            return None
    return "empty" if blank else "constant"


def _identifier_or_text(name: str, column: pd.Series, all_differ: bool) -> str | None:
    if column.dtype.kind in "mMb":
        return None
    called_id = _IDENTIFIER.fullmatch(heading_words(name)) is not None
    if is_quantity(column):
        return _numbering(name, column, called_id) if called_id or all_differ else None
    filled = int(column.count())
    values = column.array
    if filled < 5 or (
        isinstance(values, pd.Categorical)
        and (values.ordered or len(values.categories) < filled / 2)
    ):
        return None
    share = _distinct(column) / filled
    if share < (0.5 if filled >= 20 else 1):
        return None
    some = column.iloc[fixed_sample(len(column), 50)].dropna()
    is_wordy = len(some) and np.mean([len(str(text).split()) for text in some]) >= 4
    if is_wordy and (share >= 0.9 or filled >= 50):
        return "text"
    return "name" if share >= 0.9 or (called_id and filled >= 50) else None


def _distinct(column: pd.Series) -> int:
    values = comparable(column)
    values = values[~np.isnan(values)]
    if is_quantity(column):
        return _distinct_numbers(values)
    return int(np.count_nonzero(np.bincount(values.astype(np.intp))))


def _distinct_numbers(values: NDArray[Any]) -> int:
    if not (values[1:] >= values[:-1]).all():
        values = np.sort(values)
    return min(len(values), 1) + int(np.count_nonzero(values[1:] > values[:-1]))


def _numbering(name: str, column: pd.Series, called_id: bool) -> str | None:
    """Whole numbers are an identifier if their heading says so, or if they run on with few gaps."""
    if not called_id:
        some = comparable(column, slice(None, None, max(len(column) // SAMPLE_ROWS, 1)))
        some = some[np.isfinite(some)]
        if not len(some) or np.ptp(some) > 1.2 * len(column):
            return None
        start = comparable(column, _FIRST_ROWS)
        start = np.sort(start[np.isfinite(start)])
        if (start[1:] == start[:-1]).any():
            return None
    values = column.to_numpy() if column.dtype == np.int64 else comparable(column)
    if values.dtype.kind == "f":
        values = values[np.isfinite(values)]
    if len(values) < 5 or (values.dtype.kind == "f" and (values != np.floor(values)).any()):
        return None
    if called_id:
        least = 0.5 if heading_words(name).endswith("id") and len(values) >= 50 else 0.95
        return "number" if _distinct_numbers(values) >= least * len(values) else None
    if np.ptp(values) >= 1.2 * len(values) or _distinct_numbers(values) < len(values):
        return None
    # Shuffled, such a run may as well be a rank or a score.
    rises = float((np.diff(values) > 0).mean())
    if (
        len(values) >= 20
        and not 0.25 < rises < 0.75
        and not MEASUREMENT.fullmatch(heading_words(name))
    ):
        return "number"
    return "counter" if len(values) >= 10 and (np.diff(values) == 1).all() else None
