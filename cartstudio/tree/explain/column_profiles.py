"""What is usual for a column: where a new record starts, and how large a change is."""

from dataclasses import dataclass

import numpy as np

from cartstudio.tree.core.coded import Values
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.tree import Tree

_SAMPLE = 20_000


@dataclass(frozen=True)
class ColumnProfile:
    typical: float  # This is the median, or the commonest category.
    spread: float  # This is the standard deviation.
    is_whole: bool  # Only whole numbers make sense.

    @classmethod
    def of(cls, column: Column, every: Values) -> "ColumnProfile":
        values = every[:: len(every) // _SAMPLE + 1]
        values = values[np.isfinite(values)]
        if len(values) == 0:
            return cls(
                0.0 if column.categories or not column.has_categories else np.nan, 1.0, False
            )
        if column.has_categories:
            return cls(float(np.bincount(values.astype(np.int64)).argmax()), 1.0, True)
        middle = float(np.partition(values, len(values) // 2)[len(values) // 2])
        scale = float(np.abs(values).max()) or 1.0  # Squares of very large numbers overflow.
        spread = float((values / scale).std()) * scale
        return cls(middle, spread or 1.0, bool((values == np.floor(values)).all()))


def profiles_of(tree: Tree, data: Dataset | None) -> tuple[ColumnProfile, ...]:
    """Profile the columns from the rows or, for a tree saved without them, from its thresholds."""
    if data is not None:
        return tuple(map(ColumnProfile.of, data.columns, data.values))
    tests = tree.tests[tree.live_tests]
    return tuple(
        ColumnProfile.of(column, tests["threshold"][tests["column"] == at])
        for at, column in enumerate(tree.schema.columns)
    )
