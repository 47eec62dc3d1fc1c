"""The arrays in which C4.5's pruning reshapes a tree."""

import numpy as np

from cartstudio.tree.c45.kernels.mutable_tree import MutableTree, RowFlow
from cartstudio.tree.core.kernels.records import Floats, Ints, Records
from cartstudio.tree.growing.kernels.buffers import SPAN
from cartstudio.tree.growing.kernels.keys import RANK_SHIFT, ROW_SHIFT


def mutable_tree(nodes: Records, tests: Records, listed: Records, values: Floats) -> MutableTree:
    rows = values.shape[1]
    spare = np.empty(rows + 1 + len(nodes), np.int64)
    return MutableTree(nodes, tests, listed, values, np.empty(rows, np.int16), spare)


def flow_of(classes: Ints, nodes: int) -> RowFlow:
    """Every row at the root. Each is its own rank, so that no range of keys looks constant."""
    numbers = np.arange(len(classes))
    spans = np.zeros(nodes, SPAN)
    spans["stop"][0] = len(classes)
    keys = numbers << RANK_SHIFT | numbers << ROW_SHIFT | classes
    return RowFlow(keys, spans, np.zeros(nodes + 1, np.int64))
