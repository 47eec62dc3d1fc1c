"""With plenty of rows, most of a full tree is noise that the default size would never keep."""

from cartstudio.compiling.jit import helper
from cartstudio.tree.growing.kernels.buffers import GrowContext, TreeBuffers
from cartstudio.tree.growing.kernels.scoring import Criterion, gain_by_chance

MOST_WEAK_SPLITS = 2  # in a row; one alone may open the way to an interaction
_SHARE_OF_ROOT = 0.001  # a split that gains less has no place in a tree small enough to read
_WITHIN_CHANCE = 20.0  # times `gain_by_chance`; the best of many noise columns gains about this
_CLEAR_ROOT = 300.0  # below this, any signal there is lies deeper, and nothing is stopped


@helper
def judge_split(context: GrowContext, criterion: Criterion, buffers: TreeBuffers, at: int) -> None:
    """Lengthen or end the node's run of weak splits, which its children inherit."""
    span = buffers.spans[at]
    totals = buffers.totals[at]
    test = buffers.tests[buffers.nodes[at]["first_test"]]
    unit = 1.0 if context.outcomes is None else span["variance"]
    gain = (test["gain"] - test["discount"]) * unit
    chance = gain_by_chance(criterion, totals) * unit
    if span["depth"] == 0 and gain > _CLEAR_ROOT * chance:
        context.least_gain[0] = _SHARE_OF_ROOT * gain / (len(totals) - 1)
    is_weak = gain < max(context.least_gain[0], _WITHIN_CHANCE * chance)
    span["weak_splits"] = span["weak_splits"] + 1 if is_weak and context.least_gain[0] else 0
