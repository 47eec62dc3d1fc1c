"""Round cuts for an annealed tree, whose splits may gain only by way of those below them."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cartstudio.tree.core.arrays import stacked
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints, Totals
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
    rows = np.sort(rule.rows)  # Values are gathered several times as fast in the table's order.
    leaves = tree.route(data.values, rows)
    for node in np.flatnonzero(~tree.is_leaf).tolist():
        report(1)
        test = tree.tests_of(node)[0]
        if data.columns[test["column"]].kind == "number" and np.isfinite(test["threshold"]):
            here = np.flatnonzero(tree.holds(node, leaves))
            tests = stacked([tree.tests])
            tests["threshold"][tree.nodes["first_test"][node]], leaves[here] = _round_cut(
                tree, node, data, rows[here], leaves[here], least, settings
            )
            tree = replace(tree, tests=tests)
    tree = rescored(tree.counted(data, rows), data, rows, settings, report)
    return with_value_rows(tree, data, rows)


def _round_cut(
    tree: Tree, node: int, data: Dataset, rows: Ints, leaves: Ints, least: int, settings: Settings
) -> tuple[float, Ints]:
    """Give the node's new threshold, and the leaves that its rows then reach.

    A cut is judged by the leaves under it, and may cost a hundredth of their gain per split.
    """
    test = tree.tests_of(node)[0]
    threshold = float(test["threshold"])
    values = data.values[test["column"]][rows]
    is_valued = np.isfinite(values)
    values = np.where(is_valued, values, np.nan)
    below = tree.leaves[tree.holds(node, tree.leaves)]

    def impurity(totals: Totals) -> float:
        return float(weighted_impurity(totals, tree.schema, settings).sum())

    def figures(some: Ints, reached: Ints) -> tuple[Totals, Ints]:
        totals = data.totals_by(some, reached, tree.size)
        return totals[below], np.bincount(reached, minlength=tree.size)[below]

    totals, sizes = figures(rows, leaves)
    left = impurity(totals)
    gain = (impurity(totals.sum(axis=0, keepdims=True)) - left) / (len(below) - 1)
    bar = left + min(MOST_LOST * gain, _CANNOT_TELL * left / len(rows))
    for cut in _cuts_near(threshold, values[is_valued]):
        # Only the rows between the two cuts change sides.
        moved = np.flatnonzero((values > min(cut, threshold)) & (values <= max(cut, threshold)))
        child = tree.children(node)[cut < threshold]
        reached = child + tree.branch(child).route(data.values, rows[moved])
        lost, leaving = figures(rows[moved], leaves[moved])
        won, coming = figures(rows[moved], reached)
        has_room = (sizes - leaving + coming >= sizes.clip(max=least)).all()
        if has_room and impurity(totals + (won - lost)) <= bar:
            ends = values.compress(values <= cut), values.compress(values > cut)
            if all(map(len, ends)):
                low, high = ends[0].max(keepdims=True), ends[1].min(keepdims=True)
                is_whole = data.columns[test["column"]].is_whole
                leaves[moved] = reached
                return float(threshold_between(low, high, "number", True, is_whole)[0]), leaves
    return threshold, leaves


def _cuts_near(threshold: float, values: Floats) -> Iterator[float]:
    """Yield the round numbers on either side of it, the roundest first, and last the threshold
    itself.
    """
    spread = float(np.ptp(values / 2)) * 2 if len(values) else 0.0
    if 1e-100 < spread < 1e100:
        power = math.floor(math.log10(spread))
        for share in _STEPS:
            step = share * 10.0**power
            near = np.array([math.floor(threshold / step), math.ceil(threshold / step)]) * step
            near = near[np.argsort(np.abs(near - threshold))]
            yield from (round(float(each), 3 - power) for each in near)
    yield threshold
