"""Growing, on all the rows, a tree whose splits the search has chosen."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cartstudio.tree.core.kernels.records import TEST, Ints, Records
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.tree.growing.grower import CELLS_A_CALL, Grower, OnProgress
from cartstudio.tree.growing.kernels import stages
from cartstudio.tree.growing.kernels.buffers import TreeBuffers
from cartstudio.tree.growing.sorting import SortedRows
from cartstudio.tree.search.kernels.forced_split import impose


class Step(NamedTuple):
    """One split of a plan."""

    column: int
    last_rank: int  # of the numbers that take branch 0
    listed: Records  # or the branch of each value of a category
    blank_branch: int
    children: range  # places among the plan's steps
    leaves: int


@dataclass(frozen=True, eq=False)
class Plan:
    steps: list[Step | None]  # the root first; None for a leaf

    def largest_below(self, step: Step) -> Step | None:
        below = filter(None, (self.steps[child] for child in step.children))
        return max(below, key=lambda each: each.leaves, default=None)

    def grown(
        self, rows: SortedRows, schema: Schema, settings: Settings, report: OnProgress
    ) -> Tree:
        """With the counts, gains, surrogates and thresholds that growing gives. Keeps `rows`."""
        own = {step.column for step in self.steps if step}
        needed = range(len(rows.keys)) if settings.blanks == "surrogates" else own
        return _Follower(copy_of(rows, needed, report), schema, settings, report, 1).follow(self)


def copy_of(rows: SortedRows, columns: Iterable[int], report: OnProgress) -> SortedRows:
    """Keys for growing to use up. The other columns look constant, so they take no time."""
    keys = np.zeros(rows.keys.shape, np.int64)
    for column in columns:
        report(0)
        keys[column] = rows.keys[column]
    return replace(rows, keys=keys)


class _Follower(Grower):
    cells_a_share = 2 * CELLS_A_CALL

    def follow(self, plan: Plan) -> Tree:
        top = self._buffers((0, self.total, 0, -1), self.rows.counts)
        waiting = {0: plan.steps[0]}
        planned = np.zeros(self.most_branches, np.int64)
        while top.fill[0]["waiting"] >= 0:
            top = self._with_room(top)
            at = stages.next_waiting(top)
            wanted = waiting.get(at)
            # With a sample or surrogates the search only estimates rows, so a limit may be broken.
            while wanted and not self._impose(top, at, wanted, planned):
                wanted = plan.largest_below(wanted)
            if not wanted:
                continue
            first = int(top.fill[0]["nodes"])
            count = int(top.nodes[at]["branch_count"])
            onward = {
                first + branch: below
                for branch, own in enumerate(planned[:count])
                if own >= 0 and (below := plan.steps[wanted.children[own]])
            }
            waiting |= onward
            step = (
                stages.SCAN_SURROGATES if self.context.surrogates and count == 2 else stages.BRANCH
            )
            while step < (stages.DONE if onward else stages.PARTITION):
                step = self._run_stage(top, at, step)
        return self._finished(top, {})

    def _impose(self, top: TreeBuffers, at: int, step: Step, planned: Ints) -> bool:
        test = np.zeros(1, TEST)[0]
        test["column"] = step.column
        test["threshold"] = step.last_rank
        test["value_count"] = len(step.listed)
        split = test, step.listed, step.blank_branch, planned
        return impose(self.context, self.criterion, top, self._scratch(), at, *split)
