"""C4.5, as Weka's J48 has it, but with one path for each row."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from cartstudio.threads import in_parallel
from cartstudio.tree.c45.kernels import error_based_pruning, gain_ratio
from cartstudio.tree.c45.kernels.mutable_tree import NODE_RECORD, list_branch
from cartstudio.tree.c45.pruning import flow_of, mutable_tree
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import NODE, Floats, Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Schema, Tree, stacked
from cartstudio.tree.growing.grower import CELLS_A_CALL, Grower, OnProgress
from cartstudio.tree.growing.rescoring import rescored
from cartstudio.tree.growing.rounding import seen_value_between
from cartstudio.tree.growing.sorting import SortedRows, row_numbers

_LEAST_IN_TWO_BRANCHES = 2
_MANY_VALUES = 0.3  # for each row; such a column's gain would swamp the average
_LEAST_SAVING = 1e-3
_GROWING_SHARE = 0.7  # of the time
_SHARED_FIELDS = ["branch_count", "first_test", "test_count", "blank_branch", "saw_blank"]


def grow_c45(
    rows: SortedRows, schema: Schema, settings: Settings, report: OnProgress, threads: int
) -> Tree:
    """The finished tree. This uses up `rows`."""
    settings = replace(
        settings,
        criterion="entropy",
        category_splits="per-value",
        min_leaf=max(settings.min_leaf, _LEAST_IN_TWO_BRANCHES),
    )
    grower = _Grower(rows, schema, settings, lambda done: report(done * _GROWING_SHARE), threads)
    tree = grower.grow()
    report(_GROWING_SHARE)
    tree = tree.collapsed(tree.sum_below(tree.risk * tree.is_leaf) >= tree.risk - _LEAST_SAVING)
    if settings.prune == "none" or tree.size == 1:
        return tree
    pruned = _pruned(tree, rows.data, grower.training, settings.confidence, report)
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
        self.rules = gain_ratio.Rules(
            self.criterion,
            value_counts,
            averaged | ~averaged.any(),
            np.array(has_close_values),
            self.value_of_rank,
        )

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


def _pruned(
    tree: Tree, data: Dataset, training: Ints, confidence: float, report: OnProgress
) -> Tree:
    first, children = tree.child_table
    order = np.append(0, children)
    knots = np.zeros(tree.size, NODE_RECORD)
    knots[_SHARED_FIELDS] = tree.nodes[order][_SHARED_FIELDS]
    knots["first_child"] = first[order] + 1
    values = np.empty((len(tree.schema.columns), len(training)))
    for column in tree.used_columns:
        report(_GROWING_SHARE)
        values[column] = data.values[column][training]
    draft = mutable_tree(knots, stacked([tree.tests]), stacked([tree.listed]), values)
    flow, trial = (flow_of(data.classes[training], tree.size) for _ in range(2))
    weights = tree.schema.loss.split_weights
    caution = error_based_pruning.Caution(
        float(confidence), -NormalDist().inv_cdf(confidence), weights
    )
    counts = np.zeros((tree.size + 1, len(weights)), np.int64)
    height = 1
    while height:
        top = flow.queue[height - 1]
        left = int(flow.spans["stop"][max(top, ~top)]) / len(training)  # it works leftwards
        report(1 - left * (1 - _GROWING_SHARE))
        height = error_based_pruning.prune(
            draft, flow, trial, caution, counts, height, CELLS_A_CALL // 4
        )

    kept = flow.queue[: list_branch(knots, 0, flow.queue)]
    nodes = np.zeros(len(kept), NODE)
    nodes[_SHARED_FIELDS] = knots[kept][_SHARED_FIELDS]
    nodes["parent"] = np.append(-1, np.repeat(np.arange(len(kept)), nodes["branch_count"]))
    return replace(tree, nodes=nodes, counts=counts[kept].astype(np.int32)).grafted({})
