"""The arrays in which C4.5's pruning reshapes a tree."""

import numpy as np

from cartstudio.tree.kernels.drafts import Draft, Flow
from cartstudio.tree.kernels.keys import RANK_SHIFT, ROW_SHIFT
from cartstudio.tree.kernels.records import Floats, Ints, Records
from cartstudio.tree.kernels.workspace import SPAN


def draft_of(knots: Records, tests: Records, listed: Records, values: Floats) -> Draft:
    rows = values.shape[1]
    spare = np.empty(rows + 1 + len(knots), np.int64)
    return Draft(knots, tests, listed, values, np.empty(rows, np.int16), spare)


def flow_of(classes: Ints, knots: int) -> Flow:
    """Every row at the root. Each is its own rank, so that no range of keys looks constant."""
    numbers = np.arange(len(classes))
    spans = np.zeros(knots, SPAN)
    spans["stop"][0] = len(classes)
    keys = numbers << RANK_SHIFT | numbers << ROW_SHIFT | classes
    return Flow(keys, spans, np.zeros(knots + 1, np.int64))
