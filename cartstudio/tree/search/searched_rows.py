"""The rows as the search sees them: in an order of their own, and without columns of names."""

import numpy as np

from cartstudio.data.checks.row_keys import ByRow, row_keys
from cartstudio.progress import Progress
from cartstudio.tree.core.kernels.records import Flags
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.growing.grower import OnProgress
from cartstudio.tree.growing.kernels.keys import RANK_SHIFT
from cartstudio.tree.growing.pruning_path import SMALL_LEAVES, PruningPath, index_within
from cartstudio.tree.growing.sorting import SortedRows

_MANY_VALUES = 15
_REAL_GAIN = 0.01  # This is a share of all that CART's tree gains.


def searched_rows(
    rows: SortedRows, greedy: PruningPath, settings: Settings, report: OnProgress
) -> SortedRows:
    """The rows are numbered by their contents, so a seed draws the same ones from a sorted file."""
    data = rows.data
    used = rows.used
    progress = _Relay(report)
    contents: list[ByRow] = [*data.values, data.truth]
    if data.weights is not None:
        contents.append(data.weights.astype(np.float32))  # Their scaling depends on the order.
    keys = row_keys(contents)[used]
    progress.check()
    searched = SortedRows.of(data, used[np.argsort(keys)], progress, settings)
    if settings.many_values == "discount":
        searched.keys[_is_luck(greedy)] &= (1 << RANK_SHIFT) - 1  # They now look constant.
    return searched


def _is_luck(greedy: PruningPath) -> Flags:
    """Return the columns of many values from which CART gains nothing.

    The search would memorise them.
    """
    size_index = greedy.recommended
    tree = greedy.tree(index_within(greedy, SMALL_LEAVES) if size_index is None else size_index)
    own = tree.tests[tree.nodes["first_test"][~tree.is_leaf]]
    columns = tree.schema.columns
    gains = np.bincount(own["column"], own["gain"] - own["discount"], len(columns))
    has_many = [each.kind == "category" and len(each.categories) > _MANY_VALUES for each in columns]
    return np.asarray((gains <= _REAL_GAIN * gains.sum()) & has_many)


class _Relay(Progress):
    """Lets Cancel reach the sorting."""

    def __init__(self, report: OnProgress) -> None:
        super().__init__()
        self._report = report

    def check(self) -> None:
        self._report(0)
