"""Spellings such as BB, Bb and bb, which differ only in case and yet are different values."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import pandas as pd

from cartstudio.data import hints
from cartstudio.data.cells import Distinct, Indices
from cartstudio.data.type_inference.raw_column import TypedColumn
from cartstudio.data.values.category_lookup import NO, YES

_LEAST_ROWS = 8
_LEAST_SHARE = 0.1  # This is a share of the rows that have any spelling of the word.
_LEAST_EXPLAINED = 0.3
_MOST_LEVELS = 20
_MOST_ROWS = 5000


def case_matters(column: TypedColumn, others: Iterable[TypedColumn]) -> bool:
    """Return whether the spellings of a word are all common, and another column tells them
    apart.
    """
    if not column.reading.spellings or column.original is None:
        return False
    distinct = Distinct(column.original)
    texts = distinct.text.to_pylist()
    words: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for text, rows in zip(texts, distinct.counts.tolist(), strict=True):
        words[text.lower()][text] += rows
    words.pop("", None)
    twins = {word: uses for word, uses in words.items() if len(uses) > 1}
    if not twins or any(
        min(uses.values()) < max(_LEAST_ROWS, _LEAST_SHARE * sum(uses.values()))
        for uses in twins.values()
    ):
        return False
    # Two lists that were joined differ in style throughout, and in other columns too.
    are_sexes = set(twins) <= set(hints.words("answers.sexes"))
    is_style = len(twins) > 1 and (max(map(len, twins)) > 2 or are_sexes)
    if is_style or set(twins) <= YES | NO:
        return False
    spellings = pd.Index(list(next(iter(twins.values()))))
    groups = distinct.by_row(spellings.get_indexer(pd.Index(texts)), -1)
    rows = np.flatnonzero(groups >= 0)
    rows = rows[:: len(rows) // _MOST_ROWS + 1]
    return any(
        _explained(other, rows, groups[rows]) >= _LEAST_EXPLAINED
        for other in others
        if other is not column
    )


def _explained(other: TypedColumn, rows: Indices, groups: Indices) -> float:
    """Return the share of its variance that lies between the groups: the correlation ratio,
    squared.
    """
    values = pd.Series(other.values[rows])
    if other.reading.kind == "number" and not (values.diff().dropna() == 1).all():
        frame = values.rank().to_frame()
    elif other.reading.kind == "category" and values.nunique() <= min(_MOST_LEVELS, len(rows) / 5):
        frame = pd.get_dummies(values.astype(object), dtype=float)
    else:
        return 0
    total = ((frame - frame.mean()) ** 2).sum().sum()
    within = ((frame - frame.groupby(groups).transform("mean")) ** 2).sum().sum()
    return float(1 - within / total) if total else 0
