"""One run of the search, and the best tree that it finds of each size."""

import math

import numpy as np

from cartstudio.tree.growing import Report, work_for
from cartstudio.tree.kernels.annealing import Shelf, walk
from cartstudio.tree.kernels.drafts import list_branch
from cartstudio.tree.kernels.keys import BLANK, RANK_SHIFT
from cartstudio.tree.kernels.losses import KNOT, STATE, Bench
from cartstudio.tree.kernels.moves import MOST_ADDED
from cartstudio.tree.kernels.pulls import Pulls
from cartstudio.tree.kernels.records import VALUE, Ints, Record, Records
from cartstudio.tree.kernels.row_sets import BINS, WHOLE_ROW, Board
from cartstudio.tree.search.board import places_of_values
from cartstudio.tree.search.plans import Plan, Step
from cartstudio.tree.search.sample import Sample
from cartstudio.tree.settings import Settings

_EFFORT_A_CALL = 50_000_000  # so that Cancel is noticed quickly
_FOR_EVERY_SIZE = 0.5  # of the effort; trees of other sizes give the wanted one new shapes
_HEAT = 0.1  # times the square root of the rows: how many rows a step may fall behind by


class Workbench:
    def __init__(self, sample: Sample, board: Board, settings: Settings, most_leaves: int) -> None:
        self.sample, self.board = sample, board
        width, words, room = (
            len(board.blanks),
            len(board.everyone),
            4 * most_leaves + 2 * MOST_ADDED,
        )
        admitted, reached, right = np.zeros((3, room, words), np.uint64)
        depths, admitted_by, queue, order = np.zeros((4, room), np.int64)
        counts = np.zeros((room, 2 * len(board.costs)), np.int64)
        knots, reached[0] = np.zeros(room, KNOT), board.everyone
        self.bench = Bench(knots, depths, admitted, admitted_by, reached, right, counts, queue)
        self.pulls = Pulls(
            np.zeros((2, words), np.uint64),
            np.zeros(2, np.int64),
            np.zeros((BINS, width), np.int32),
            *np.zeros((4, width), np.int32),
        )
        self.shelf = Shelf(np.zeros((most_leaves + 1, 2 * most_leaves), KNOT), knots.copy(), order)
        self.shelf.best["total_loss"][2:] = np.inf
        self.state = np.zeros(1, STATE)[0]
        work = work_for(sample.rows.keys, 0, sample.schema, settings)
        self.state["min_leaf"] = WHOLE_ROW * min(settings.min_leaf, work.min_split)
        self.state["min_split"] = WHOLE_ROW * work.min_split
        self.state["max_depth"] = work.max_depth
        self.state["equal_costs"] = sample.schema.stakes.equal_costs
        self._places = {
            int(column): places_of_values(sample.rows.keys[column])[:-1]
            for column in np.flatnonzero(board.is_category)
        }

    def explore(self, effort: int, wanted: int, seed: int, report: Report) -> None:
        """Most of the effort goes to the `wanted` number of leaves, unless that is 0."""
        self.state["random"] = seed
        mistakes = self.board.costs.max(axis=1)[self.sample.classes]
        heat = _HEAT * math.sqrt(len(mistakes)) * mistakes.mean()
        while (spent := int(self.state["effort"])) < effort:
            report(spent / effort)
            self.state["wanted"] = wanted if spent > _FOR_EVERY_SIZE * effort else 0
            until = min(spent + _EFFORT_A_CALL, effort)
            walk(self.state, self.board, self.bench, self.pulls, self.shelf, heat, until)

    def plans(self) -> list[Plan]:
        """The best tree of each size that was reached."""
        return [
            Plan([self._step(knot) for knot in knots[: list_branch(knots, 0, self.shelf.order)]])
            for knots in self.shelf.best[2:]
            if knots[0]["total_loss"] < np.inf
        ]

    def _step(self, knot: Record) -> Step | None:
        if knot["branch_count"] == 0:
            return None
        column, last_rank, listed = int(knot["column"]), 0, np.zeros(0, VALUE)
        if self.board.is_category[column]:
            listed = self._listed(column, knot["bins"])
        else:
            last_rank = self.board.keys[column, knot["cut"] - 1] >> RANK_SHIFT
        first = int(knot["first_child"])
        children = range(first, first + knot["branch_count"])
        return Step(
            self.sample.columns[column],
            last_rank,
            listed,
            knot["blank_branch"],
            children,
            knot["leaves"],
        )

    def _listed(self, column: int, bins: np.uint64) -> Records:
        """The branch of each of a category's values."""
        board, places = self.board, self._places[column]
        edges = board.keys[column, board.bin_starts[column, : board.bin_counts[column]]]
        is_chosen: Ints = (bins >> np.arange(BINS, dtype=np.uint64) & 1).astype(np.int64)
        branches = 1 - is_chosen
        if board.is_per_value[column]:
            branches = np.where(is_chosen, np.cumsum(is_chosen) - 1, -1)
        codes = np.flatnonzero(places != BLANK)
        listed = np.zeros(len(codes), VALUE)
        listed["code"] = codes
        listed["branch"] = branches[(edges >> RANK_SHIFT).searchsorted(places[codes], "right") - 1]
        return listed
