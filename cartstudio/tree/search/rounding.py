"""Round cuts for an annealed tree, whose splits may gain only by way of those below them."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cartstudio.tree.core.arrays import stacked
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.growing.evidence import EvidenceRule
from cartstudio.tree.growing.grower import OnProgress
from cartstudio.tree.growing.kernels.round_cuts import MOST_LOST
from cartstudio.tree.growing.rescoring import rescored
from cartstudio.tree.growing.rounding import threshold_between
from cartstudio.tree.growing.splits import weighted_impurity
from cartstudio.tree.growing.value_rows import with_value_rows

_CANNOT_TELL = 7.35  # As in the kernel, a cut may lose this many times the impurity of a row.
_STEPS = (1, 0.5, 0.1, 0.05, 0.01, 0.005)  # These are shares of the values' leading power of ten.


def with_round_cuts(
    tree: Tree, data: Dataset, rule: EvidenceRule, settings: Settings, report: OnProgress
) -> Tree:
    """From the root down, each cut moves to the roundest number that costs next to nothing."""
    least = max(rule.least_leaf, settings.min_leaf, math.ceil(settings.min_split / 2))
    for node in np.flatnonzero(~tree.is_leaf).tolist():
        report(1)
        test = tree.tests_of(node)[0]
        if data.columns[test["column"]].kind == "number" and np.isfinite(test["threshold"]):
            tests = stacked([tree.tests])
            threshold = _round_cut(tree, node, data, rule.rows, least, settings)
            tests["threshold"][tree.nodes["first_test"][node]] = threshold
            tree = replace(tree, tests=tests)
    tree = rescored(tree.counted(data, rule.rows), data, rule.rows, settings, report)
    return with_value_rows(tree, data, rule.rows)


def _round_cut(
    tree: Tree, node: int, data: Dataset, rows: Ints, least: int, settings: Settings
) -> float:
    """A cut is judged by the leaves under it, and may cost a hundredth of their gain per split."""
    test = tree.tests_of(node)[0]
    leaves = tree.route(data.values, rows)
    is_here = tree.holds(node, leaves)
    rows = rows[is_here]
    leaves = leaves[is_here]
    values = data.values[test["column"]][rows]
    is_valued = np.isfinite(values)
    if_low, if_high = (
        child + tree.branch(child).route(data.values, rows) for child in tree.children(node)
    )
    below = tree.leaves[tree.holds(node, tree.leaves)]

    def impurity(reached: Ints) -> float:
        totals = data.engine.totals_by(data, rows, reached, tree.size)
        return float(weighted_impurity(totals, tree.schema, settings).sum())

    left = impurity(leaves)
    gain = (impurity(np.zeros_like(leaves)) - left) / (len(below) - 1)
    bar = left + min(MOST_LOST * gain, _CANNOT_TELL * left / len(rows))
    fewest = np.bincount(leaves, minlength=tree.size)[below].clip(max=least)
    for cut in _cuts_near(test["threshold"], values[is_valued]):
        is_low = is_valued & (values <= cut)
        is_high = is_valued & (values > cut)
        reached = np.select([is_low, is_high], [if_low, if_high], leaves)
        has_room = (np.bincount(reached, minlength=tree.size)[below] >= fewest).all()
        if has_room and is_low.any() and is_high.any() and impurity(reached) <= bar:
            ends = values[is_low].max(keepdims=True), values[is_high].min(keepdims=True)
            is_whole = data.columns[test["column"]].is_whole
            return float(threshold_between(*ends, "number", True, is_whole)[0])
    return float(test["threshold"])


def _cuts_near(threshold: float, values: Floats) -> Iterator[float]:
    """The round numbers on either side of it, the roundest first, and last the threshold itself."""
    spread = float(np.ptp(values / 2)) * 2 if len(values) else 0.0
    if 1e-100 < spread < 1e100:
        power = math.floor(math.log10(spread))
        for share in _STEPS:
            step = share * 10.0**power
            near = np.array([math.floor(threshold / step), math.ceil(threshold / step)]) * step
            near = near[np.argsort(np.abs(near - threshold))]
            yield from (round(float(each), 3 - power) for each in near)
    yield threshold
