"""C4.5 (Quinlan, 1993) as Weka's J48 has it, except that no row is divided among branches."""

from dataclasses import replace

import numpy as np

from cartstudio.threads import in_parallel
from cartstudio.tree.c45.kernels import gain_ratio
from cartstudio.tree.c45.pruning import prune_by_errors
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.tree.growing.grower import CELLS_A_CALL, Grower, OnProgress
from cartstudio.tree.growing.rescoring import rescored
from cartstudio.tree.growing.rounding import seen_value_between
from cartstudio.tree.growing.sorting import SortedRows, row_numbers

_LEAST_IN_TWO_BRANCHES = 2
_MANY_VALUES = 0.3  # With so many values for each row, a column's gain would swamp the average.
_LEAST_SAVING = 1e-3  # A branch that saves fewer training errors than this is collapsed.
_GROWING_SHARE = 0.7  # Growing takes this share of the time.


def grow_c45(
    rows: SortedRows, schema: Schema, settings: Settings, report: OnProgress, threads: int
) -> Tree:
    """Return the finished tree. This uses up `rows`."""
    settings = replace(
        settings,
        criterion="entropy",
        category_splits="per-value",
        many_values="plain",
        min_leaf=max(settings.min_leaf, _LEAST_IN_TWO_BRANCHES),
    )
    grower = _Grower(rows, schema, settings, lambda done: report(done * _GROWING_SHARE), threads)
    tree = grower.grow()
    report(_GROWING_SHARE)
    tree = tree.collapsed(
        tree.sum_below(tree.class_value.risk * tree.is_leaf)
        >= tree.class_value.risk - _LEAST_SAVING
    )
    if settings.prune == "none" or tree.size == 1:
        return tree
    pruned = prune_by_errors(
        tree,
        rows.data,
        grower.training,
        settings.confidence,
        lambda done: report(_GROWING_SHARE + done * (1 - _GROWING_SHARE)),
    )
    return rescored(pruned, rows.data, grower.training, settings, report)


class _Grower(Grower):
    cells_a_share = CELLS_A_CALL

    def __init__(
        self, rows: SortedRows, schema: Schema, settings: Settings, report: OnProgress, threads: int
    ) -> None:
        super().__init__(rows, schema, settings, report, threads)
        self.training = rows.rows[np.sort(row_numbers(rows.keys[0]))]
        value_counts = self.context.is_category * [len(c.categories) for c in schema.columns]
        averaged = value_counts < _MANY_VALUES * self.total
        self.kernel = gain_ratio.advance
        if self.context.surrogates:
            self.kernel = gain_ratio.advance_with_surrogates
        self.value_of_rank = np.empty((len(schema.columns), len(rows.rows)))
        has_close_values = in_parallel(self._note_close_values, range(len(averaged)), self.threads)
        self.rules = gain_ratio.GainRatio(
            criterion=self.criterion,
            value_counts=value_counts,
            averaged=averaged | ~averaged.any(),
            has_close_values=np.array(has_close_values),
            value_of_rank=self.value_of_rank,
        )

    def _uncounted_tests(self, tree: Tree) -> Ints:
        """Every value has a branch to itself, so there are none to put in order."""
        return tree.live_tests

    def _note_close_values(self, column: int) -> bool:
        """Where most values are too close, J48 could hardly split, so its rule is dropped."""
        self.report(0)
        values = self._sorted_values(column, self.rows.rows)
        is_close = values[:-1] + gain_ratio.TOO_CLOSE >= values[1:]
        close = np.count_nonzero(is_close & (values[:-1] < values[1:]))
        applies = 0 < close <= np.count_nonzero(~is_close)
        if applies:
            self.value_of_rank[column, : len(values)] = values
        return bool(applies)

    def _sorted_values(self, column: int, rows: Ints) -> Floats:
        values = self.rows.data.values[column][rows]
        values.sort()
        return values[np.searchsorted(values, -np.inf, "right") : np.searchsorted(values, np.inf)]

    def _thresholds(self, neighbours: Floats, parts: dict[int, slice]) -> Floats:
        thresholds = np.empty(len(neighbours))
        for column, part in parts.items():
            self.report(1)
            seen = self._sorted_values(column, self.training)
            thresholds[part] = seen_value_between(neighbours[part, 0], neighbours[part, 1], seen)
        return thresholds
