"""One tree that the search reshapes, and the best tree so far of each size."""

import math
from dataclasses import replace

import numpy as np

from cartstudio.tree.drafting import draft_of, flow_of
from cartstudio.tree.growing import (
    criterion_for,
    empty_sprout,
    most_branches_in,
    scratch_for,
    work_for,
)
from cartstudio.tree.kernels import losses, refitting, regrowing
from cartstudio.tree.kernels.drafts import KNOT, list_branch
from cartstudio.tree.kernels.records import TEST, VALUE, Floats, Ints
from cartstudio.tree.kernels.scoring import Criterion
from cartstudio.tree.plans import Plan
from cartstudio.tree.sample import Sample
from cartstudio.tree.settings import Settings
from cartstudio.tree.tree import Schema, joined

_MOST_IN_FULL = 6  # refitting improves on the quick division of more categories than this
_MOST_TESTS = 1 << 18
_MOST_LISTED = 1 << 22


class Workbench:
    def __init__(
        self,
        sample: Sample,
        schema: Schema,
        settings: Settings,
        most_leaves: int,
        impurity_share: float,
        margin: float,
    ) -> None:
        """It looks for no surrogates. Where they are wanted, blanks take the larger branch."""
        self.sample, (self.width, self.rows) = sample, sample.keys.shape
        schema = replace(schema, columns=tuple(schema.columns[at] for at in sample.columns))
        settings = replace(
            settings,
            min_leaf=math.ceil(settings.min_leaf * sample.share),
            min_split=max(math.ceil(settings.min_split * sample.share), 2),
        )
        classes, branches = len(sample.stands_for), min(most_branches_in(schema), self.rows + 1)
        room, sprout_room = 8 * most_leaves + 256, 128 + 7 * branches

        gathered = np.empty((self.width, 2 * self.rows + 1), np.int64)
        self.work = work_for(gathered, self.rows, schema, settings)
        self.sprout = empty_sprout(sprout_room, classes, self.width, self.rows)
        self.scratch = scratch_for(classes, branches, self.rows)
        weights = self._averaging_one(schema.stakes.split_weights * sample.stands_for)
        self.criteria = [
            criterion_for(replace(settings, criterion=name), weights, self.rows)._replace(
                most_in_full=_MOST_IN_FULL
            )
            for name in ("gini", "entropy")
        ]

        # Past their limits, these have room for all that one more call to a kernel can add.
        self.knots = np.zeros(room, KNOT)
        tests = np.zeros(_MOST_TESTS + room, TEST)
        listed = np.zeros(_MOST_LISTED + 3 * room * branches, VALUE)
        self.draft = draft_of(self.knots, tests, listed, sample.values)
        self.flow, self.trial = flow_of(sample.classes, room), flow_of(sample.classes, room)
        self.order = np.zeros(room, np.int64)
        self.columns = refitting.Columns(
            is_category=sample.is_category,
            bins=sample.bins,
            pulls=np.zeros(self.rows),
            by_value=np.zeros(max(self.rows, most_branches_in(schema))),
            binned=np.zeros((self.width, refitting.BINS)),
            promise=np.zeros(self.width),
            order=self.order,
        )
        costs = schema.stakes.costs * (schema.stakes.weights * sample.stands_for)[:, None]
        costs *= self.rows * (classes - 1) / costs.sum(axis=1)[sample.classes].sum()
        self.losses = losses.Losses(
            costs=costs,
            weights=weights * impurity_share,
            counts=np.zeros((room, classes), np.int64),
            prices=np.zeros((room, classes)),
            of_row=np.zeros(self.rows),
        )
        self.state = np.zeros(1, losses.STATE)[0]
        for name in ("min_split", "max_depth", "per_value", "surrogates"):
            self.state[name] = getattr(self.work, name)
        self.state["min_leaf"] = self.criteria[0].min_leaf
        self.state["equal_costs"], self.state["margin"] = schema.stakes.equal_costs, margin

        self.best = np.zeros((most_leaves + 1, 2 * most_leaves), KNOT)
        self.least_loss: Floats = self.best["total"][:, 0]  # by leaves
        self.least_loss[:] = np.inf
        self.state["knots"] = 1
        self.settle(0)
        self.trim(1)

    def _averaging_one(self, by_class: Floats) -> Floats:
        return np.asarray(by_class / by_class[self.sample.classes].mean())

    @property
    def has_room(self) -> bool:
        return bool(self.state["tests"] < _MOST_TESTS and self.state["listed"] < _MOST_LISTED)

    @property
    def leaves(self) -> int:
        return int(self.knots["leaves"][0])

    @property
    def sizes(self) -> Ints:
        """The numbers of leaves for which a tree has been found."""
        return (self.least_loss < np.inf).nonzero()[0]

    def load(self, leaves: int) -> None:
        self.state["knots"] = losses.copy_tree(self.best[leaves], self.knots)
        self.settle(0)

    def in_use(self) -> Ints:
        return self.order[: list_branch(self.knots, 0, self.order)]

    def settle(self, top: int) -> None:
        """Bring rows and losses up to date after a change at or under this knot."""
        losses.settle(self.state, self.draft, self.flow, self.losses, top)

    def trim(self, leaves: int) -> None:
        losses.trim(self.state, self.knots, self.order, self.best, leaves)

    def extend(self, top: int, levels: int, columns: int, rows: int, criterion: Criterion) -> None:
        if self.has_room:
            rows_and_tree = self.state, self.draft, self.flow, self.trial, self.sample.keys
            grower = self.work, criterion, self.sprout, self.scratch
            regrowing.extend(*rows_and_tree, *grower, top, levels, columns, rows)

    def refit(self, top: int) -> bool:
        return self.has_room and refitting.refit_branch(
            self.state, self.draft, self.flow, self.trial, self.losses, self.columns, top
        )

    def plans(self) -> list[Plan]:
        """The best tree of each size."""
        tests = joined([self.draft.tests[: self.state["tests"]]])
        cuts = np.flatnonzero(np.isfinite(tests["threshold"]))
        places = tests["column"][cuts], tests["threshold"][cuts].astype(np.int64)
        tests["threshold"][cuts] = self.sample.table_ranks[places]
        tests["column"] = self.sample.columns[tests["column"]]
        plans = []
        for leaves in self.sizes[1:].tolist():
            knots = self.best[leaves, : list_branch(self.best[leaves], 0, self.order)]
            plans.append(Plan(leaves, self.least_loss[leaves], knots, tests, self.draft.listed))
        return plans
