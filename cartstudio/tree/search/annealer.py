"""One run of the search, and the best tree that it finds of each size."""

import math

import numpy as np

from cartstudio.tree.c45.kernels.mutable_tree import list_branch
from cartstudio.tree.core.kernels.records import VALUE, Ints, Record, Records
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.growing.grower import OnProgress, context_for
from cartstudio.tree.growing.kernels.keys import BLANK, RANK_SHIFT
from cartstudio.tree.search.bitset_data import places_of_values
from cartstudio.tree.search.kernels.annealing import Shelf, walk
from cartstudio.tree.search.kernels.losses import NODE_RECORD, STATE, SearchTree
from cartstudio.tree.search.kernels.moves import MOST_ADDED
from cartstudio.tree.search.kernels.refit_targets import RefitTargets
from cartstudio.tree.search.kernels.row_sets import BINS, WHOLE_ROW, BitsetData
from cartstudio.tree.search.plans import Plan, Step
from cartstudio.tree.search.subsample import Subsample

_EFFORT_A_CALL = 50_000_000  # so that Cancel is noticed quickly
_FOR_EVERY_SIZE = 0.5  # of the effort; trees of other sizes give the wanted one new shapes
_HEAT = 0.1  # times the square root of the rows: how many rows a step may fall behind by


class Annealer:
    def __init__(
        self, sample: Subsample, bitsets: BitsetData, settings: Settings, most_leaves: int
    ) -> None:
        self.sample = sample
        self.bitsets = bitsets
        width = len(bitsets.blanks)
        words = len(bitsets.everyone)
        room = 4 * most_leaves + 2 * MOST_ADDED
        admitted, reached, right = np.zeros((3, room, words), np.uint64)
        depths, admitted_by, queue, order = np.zeros((4, room), np.int64)
        counts = np.zeros((room, 2 * len(bitsets.costs)), np.int64)
        nodes = np.zeros(room, NODE_RECORD)
        reached[0] = bitsets.everyone
        self.current = SearchTree(
            nodes, depths, admitted, admitted_by, reached, right, counts, queue
        )
        self.targets = RefitTargets(
            np.zeros((2, words), np.uint64),
            np.zeros(2, np.int64),
            np.zeros((BINS, width), np.int32),
            *np.zeros((4, width), np.int32),
        )
        self.shelf = Shelf(
            np.zeros((most_leaves + 1, 2 * most_leaves), NODE_RECORD), nodes.copy(), order
        )
        self.shelf.best["total_loss"][2:] = np.inf
        self.state = np.zeros(1, STATE)[0]
        context = context_for(sample.rows.keys, 0, sample.schema, settings)
        self.state["min_leaf"] = WHOLE_ROW * min(settings.min_leaf, context.min_split)
        self.state["min_split"] = WHOLE_ROW * context.min_split
        self.state["max_depth"] = context.max_depth
        self.state["equal_costs"] = sample.schema.loss.equal_costs
        self._places = {
            int(column): places_of_values(sample.rows.keys[column])[:-1]
            for column in np.flatnonzero(bitsets.is_category)
        }

    def explore(self, effort: int, wanted: int, seed: int, report: OnProgress) -> None:
        """Most of the effort goes to the `wanted` number of leaves, unless that is 0."""
        self.state["random"] = seed
        mistakes = self.bitsets.costs.max(axis=1)[self.sample.classes]
        heat = _HEAT * math.sqrt(len(mistakes)) * mistakes.mean()
        while (spent := int(self.state["effort"])) < effort:
            report(spent / effort)
            self.state["wanted"] = wanted if spent > _FOR_EVERY_SIZE * effort else 0
            until = min(spent + _EFFORT_A_CALL, effort)
            walk(self.state, self.bitsets, self.current, self.targets, self.shelf, heat, until)

    def plans(self) -> list[Plan]:
        """The best tree of each size that was reached."""
        return [
            Plan(
                [self._step(record) for record in nodes[: list_branch(nodes, 0, self.shelf.order)]]
            )
            for nodes in self.shelf.best[2:]
            if nodes[0]["total_loss"] < np.inf
        ]

    def _step(self, record: Record) -> Step | None:
        if record["branch_count"] == 0:
            return None
        column = int(record["column"])
        last_rank = 0
        listed = np.zeros(0, VALUE)
        if self.bitsets.is_category[column]:
            listed = self._listed(column, record["bins"])
        else:
            last_rank = self.bitsets.keys[column, record["cut"] - 1] >> RANK_SHIFT
        first = int(record["first_child"])
        children = range(first, first + record["branch_count"])
        return Step(
            self.sample.columns[column],
            last_rank,
            listed,
            record["blank_branch"],
            children,
            record["leaves"],
        )

    def _listed(self, column: int, bins: np.uint64) -> Records:
        """The branch of each of a category's values."""
        bitsets = self.bitsets
        places = self._places[column]
        edges = bitsets.keys[column, bitsets.bin_starts[column, : bitsets.bin_counts[column]]]
        is_chosen: Ints = (bins >> np.arange(BINS, dtype=np.uint64) & 1).astype(np.int64)
        branches = 1 - is_chosen
        if bitsets.is_per_value[column]:
            branches = np.where(is_chosen, np.cumsum(is_chosen) - 1, -1)
        codes = np.flatnonzero(places != BLANK)
        listed = np.zeros(len(codes), VALUE)
        listed["code"] = codes
        listed["branch"] = branches[(edges >> RANK_SHIFT).searchsorted(places[codes], "right") - 1]
        return listed
