"""C4.5's error-based pruning: into a mutable tree, through the kernel, and back."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from cartstudio.tree.c45.kernels.error_based_pruning import ErrorBound, prune
from cartstudio.tree.core.arrays import stacked
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import NODE, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.growing.grower import CELLS_A_CALL, OnProgress
from cartstudio.tree.growing.kernels.buffers import SPAN
from cartstudio.tree.growing.kernels.keys import RANK_SHIFT, ROW_SHIFT
from cartstudio.tree.growing.kernels.mutable_tree import (
    MUTABLE_NODE,
    MutableTree,
    RowFlow,
    list_branch,
)

_SHARED_FIELDS = ["branch_count", "first_test", "test_count", "blank_branch", "saw_blank"]


def prune_by_errors(
    tree: Tree, data: Dataset, training: Ints, confidence: float, report: OnProgress
) -> Tree:
    first, children = tree.child_table
    order = np.append(0, children)
    records = np.zeros(tree.size, MUTABLE_NODE)
    records[_SHARED_FIELDS] = tree.nodes[order][_SHARED_FIELDS]
    records["first_child"] = first[order] + 1
    values = np.empty((len(tree.schema.columns), len(training)))
    for column in tree.used_columns:
        report(0)
        values[column] = data.values[column][training]
    mutable = MutableTree(
        nodes=records,
        tests=stacked([tree.tests]),
        listed=stacked([tree.listed]),
        values=values,
        sides=np.empty(len(training), np.int16),
        spare=np.empty(len(training) + 1 + tree.size, np.int64),
    )
    flow = _rows_at_root(data.classes[training], tree.size)
    trial = _rows_at_root(data.classes[training], tree.size)
    weights = tree.schema.loss.split_weights
    bound = ErrorBound(
        confidence=float(confidence),
        z=-NormalDist().inv_cdf(confidence),
        weights=weights,
        row_weights=data.weights_of(training),
    )
    counts = np.zeros((tree.size + 1, len(weights)), data.totals(training[:1]).dtype)
    height = 1  # This is the height of the kernel's stack.
    while height:
        top = flow.queue[height - 1]
        left = int(flow.spans["stop"][max(top, ~top)]) / len(training)  # It works leftwards.
        report(1 - left)
        height = prune(mutable, flow, trial, bound, counts, height, CELLS_A_CALL // 4)

    kept = flow.queue[: list_branch(records, 0, flow.queue)]
    nodes = np.zeros(len(kept), NODE)
    nodes[_SHARED_FIELDS] = records[kept][_SHARED_FIELDS]
    nodes["parent"] = np.append(-1, np.repeat(np.arange(len(kept)), nodes["branch_count"]))
    pruned = replace(tree, nodes=nodes, counts=counts[kept].astype(np.int32), weights=None)
    pruned = pruned.grafted({})
    return pruned if data.weights is None else pruned.counted(data, training)


def _rows_at_root(classes: Ints, nodes: int) -> RowFlow:
    """Each row is its own rank, so that no range of keys looks constant."""
    numbers = np.arange(len(classes))
    spans = np.zeros(nodes, SPAN)
    spans["stop"][0] = len(classes)
    keys = numbers << RANK_SHIFT | numbers << ROW_SHIFT | classes
    return RowFlow(keys=keys, spans=spans, queue=np.zeros(nodes + 1, np.int64))
