"""Growing, on all the rows, a tree whose splits the search has chosen."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from cartstudio.tree.growing import CELLS_A_CALL, Grower, Report
from cartstudio.tree.kernels import growing as steps
from cartstudio.tree.kernels.imposing import impose
from cartstudio.tree.kernels.records import Records
from cartstudio.tree.settings import Settings
from cartstudio.tree.sorting import SortedRows
from cartstudio.tree.tree import Schema, Tree


@dataclass(frozen=True, eq=False)
class Plan:
    """A draft's arrays, with ranks for thresholds."""

    leaves: int
    loss: float
    knots: Records
    tests: Records
    listed: Records

    def grown(self, rows: SortedRows, schema: Schema, settings: Settings, report: Report) -> Tree:
        """With the counts, gains, surrogates and thresholds that growing gives. Keeps `rows`."""
        own = self.tests[self.knots["first_test"][self.knots["branch_count"] > 0]]
        needed = range(len(rows.keys)) if settings.blanks == "surrogates" else set(own["column"])
        return _Follower(copy_of(rows, needed, report), schema, settings, report, 1).follow(self)


def copy_of(rows: SortedRows, columns: Iterable[int], report: Report) -> SortedRows:
    """Keys for growing to use up. The other columns look constant, so they take no time."""
    keys = np.zeros(rows.keys.shape, np.int64)
    for column in columns:
        report(0)
        keys[column] = rows.keys[column]
    return replace(rows, keys=keys)


class _Follower(Grower):
    cells_a_share = 2 * CELLS_A_CALL

    def follow(self, plan: Plan) -> Tree:
        top = self._sprout((0, self.total, 0, -1), self.rows.counts)
        branches, first_child = plan.knots["branch_count"], plan.knots["first_child"]
        knot_of_node, planned = {0: 0}, np.zeros(self.most_branches, np.int64)
        while top.fill[0]["waiting"] >= 0:
            at = steps.next_waiting(top)
            if at not in knot_of_node:
                continue
            top, knot = self._with_room(top), plan.knots[knot_of_node[at]]
            split = plan.tests[knot["first_test"]], plan.listed, int(knot["blank_branch"]), planned
            if not impose(self.work, self.criterion, top, self._scratch(), at, *split):
                continue
            first, count = int(top.fill[0]["nodes"]), int(top.nodes[at]["branch_count"])
            children = (planned[:count] + first_child[knot_of_node[at]]).tolist()
            onward = {
                first + branch: child
                for branch, child in enumerate(children)
                if planned[branch] >= 0 and branches[child]
            }
            knot_of_node |= onward
            step = steps.SCAN_SURROGATES if self.work.surrogates and count == 2 else steps.BRANCH
            while step < (steps.DONE if onward else steps.PARTITION):
                step = self._take_step(top, at, step)
        return self._finished(top, {})
