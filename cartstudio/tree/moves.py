"""How the search moves: change one of the best trees at random, mend it, keep it if better."""

import math
from random import Random

import numpy as np

from cartstudio.tree.growing import Report
from cartstudio.tree.kernels.drafts import rows_at
from cartstudio.tree.workbench import Workbench

_EFFORT_A_STEP = 40_000  # what Python itself takes
_ROWS_FOR_NEW_SPLITS = 600
_NEAR = 1.03  # a tree that loses no more than this times the best is worth mending all over
_ROUNDS = 4


class Explorer:
    def __init__(self, bench: Workbench, effort: int, random: Random, report: Report) -> None:
        self.bench, self.effort, self.report = bench, effort, report
        self.random, self.knots = random, bench.knots
        bench.state["random"] = random.getrandbits(63)

    def explore(self, largest_share: float) -> None:
        """Spend the effort, `largest_share` of it on the tree that loses least of all."""
        bench = self.bench
        bench.extend(0, 5, bench.width, bench.rows, bench.criteria[0])
        bench.settle(0)
        bench.trim(1)
        self._climb(1, is_first=True)
        moves = (self._drop_split, self._swap_split, self._insert_split, self._regrow, self._sprout)
        while self._goes_on() and len(sizes := bench.sizes[1:]):
            bench.state["effort"] += _EFFORT_A_STEP
            before = bench.least_loss.copy()
            # Small trees come up more often: they are quick, and the larger ones grow from them.
            leaves = sizes[int(len(sizes) * self.random.random() ** 1.4)]
            if self.random.random() < largest_share:
                leaves = max(before.argmin(), sizes[0])
            bench.load(leaves)
            in_use = bench.in_use()
            splits = in_use[self.knots["branch_count"][in_use] > 0].tolist()
            (move,) = self.random.choices(moves, (2, 9, 7, 4, 3))
            move(self.random.choice(splits))
            loss, least = self.knots["total"][0], before[bench.leaves]
            if loss < least * _NEAR and not math.isclose(loss, least):
                self._mend(0)
            bench.trim(1)
            if len(improved := (bench.least_loss < before).nonzero()[0]):
                self._climb(int(improved[-1]))
                self._descend(int(improved[0]))

    def _goes_on(self) -> bool:
        spent = int(self.bench.state["effort"])
        self.report(min(spent / self.effort, 1))
        return spent < self.effort and self.bench.has_room

    def _climb(self, leaves: int, is_first: bool = False) -> None:
        """Add a leaf at a time to a best tree, for as long as that beats the next size."""
        bench = self.bench
        while leaves + 1 < len(bench.least_loss) and self._goes_on():
            bench.state["effort"] += _EFFORT_A_STEP
            before = bench.least_loss.copy()
            bench.load(leaves)
            self._mend(0)
            bench.trim(leaves)
            columns = bench.width if is_first else math.ceil(0.6 * bench.width)
            levels = 1 + (self.random.random() < 0.3)
            bench.extend(0, levels, columns, bench.rows, self.random.choice(bench.criteria))
            self._keep_within(leaves + 1, 0)
            bench.trim(1)
            onward = bench.least_loss < (np.inf if is_first else before)
            if not onward[leaves + 1 :].any():
                return
            leaves += 1 + int(onward[leaves + 1 :].argmax())

    def _descend(self, leaves: int) -> None:
        """Cut a leaf at a time from a best tree, for as long as that beats the size below."""
        bench = self.bench
        while leaves > 2 and self._goes_on():
            bench.state["effort"] += _EFFORT_A_STEP
            bench.load(leaves)
            leaves, before = leaves - 1, bench.least_loss[leaves - 1]
            self._keep_within(leaves, 0)
            bench.trim(1)
            if bench.least_loss[leaves] == before:
                return

    # The moves

    def _drop_split(self, at: int) -> None:
        knot = self.knots[at]
        self.knots[at] = self.knots[knot["first_child"] + self._below(knot["branch_count"])]
        self._keep_within(self.bench.leaves, at)

    def _swap_split(self, at: int) -> None:
        """Another test above the same two branches."""
        leaves, old = self.bench.leaves, int(self.knots[at]["first_child"])
        self.knots[at]["branch_count"] = 0
        self._extend(at, 1, 0.4 * self.random.random())
        if self.knots[at]["branch_count"] == 2:
            new, swap = self.knots[at]["first_child"], self._below(2)
            self.knots[new], self.knots[new + 1] = (
                self.knots[old + swap],
                self.knots[old + 1 - swap],
            )
        self._keep_within(leaves, at)

    def _insert_split(self, at: int) -> None:
        """A new split above a branch takes some of its rows away, to a leaf."""
        leaves, old = self._as_many_or_one_more(), self.knots[at].copy()
        self.knots[at]["branch_count"] = 0
        self._extend(at, 1, 0.5 * self.random.random())
        if branches := self.knots[at]["branch_count"]:
            self.knots[self.knots[at]["first_child"] + self._below(branches)] = old
            self.bench.settle(at)
            self._mend(at)
        self._keep_within(leaves, at)

    def _regrow(self, at: int) -> None:
        leaves, inside = self.bench.leaves, int(self.knots[at]["leaves"])
        if inside > 12 and self.random.random() < 0.7:
            return  # a large branch, grown afresh, seldom beats one that has been mended
        levels = min(math.ceil(math.log2(inside)) + self._below(2), 5)
        self.knots[at]["branch_count"], share = 0, 0.5 * self.random.random()
        if levels > 1 and self._below(2):  # an unlikely first split, and good ones below it
            self._extend(at, 1, share / 2)
            self.bench.settle(at)
            levels, share = levels - 1, 0.7
        self._extend(at, levels, share)
        self._keep_within(leaves, at)

    def _sprout(self, at: int) -> None:
        """New splits at a branch's leaves compete with the weakest in the whole tree."""
        leaves = self._as_many_or_one_more()
        self._extend(at, 1 + self._below(2), 0.5 * self.random.random())
        self._keep_within(leaves, at)

    # Their parts

    def _extend(self, at: int, levels: int, share_of_columns: float) -> None:
        """Few rows, or classes weighed at random, give splits that greedy growing never tries."""
        bench, chance = self.bench, self.random.random
        rows = min(rows_at(bench.flow.spans[at]), _ROWS_FOR_NEW_SPLITS)
        if chance() < 0.4:
            rows = max(12, int(rows * chance() ** 2))
        criterion = self.random.choice(bench.criteria)
        if chance() < 0.4:
            tilts = [0.2 + 5 * chance() ** 3 for _ in criterion.weights]
            criterion = criterion._replace(weights=criterion.weights * tilts, unweighted=False)
        bench.extend(at, levels, 1 + int(bench.width * share_of_columns), rows, criterion)

    def _keep_within(self, leaves: int, changed: int) -> None:
        bench = self.bench
        bench.settle(changed)
        if bench.leaves > leaves:
            bench.trim(leaves)
            bench.settle(0)
        if changed in bench.in_use():
            self._mend(changed)

    def _mend(self, top: int) -> None:
        for _ in range(_ROUNDS):
            if not self._goes_on() or not self.bench.refit(top):
                return

    def _as_many_or_one_more(self) -> int:
        return min(self.bench.leaves + self._below(2), len(self.bench.least_loss) - 1)

    def _below(self, limit: int) -> int:
        return int(self.random.random() * limit)
