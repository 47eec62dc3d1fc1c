"""Simulated annealing on a tree's mistakes: its effort, arrays and temperature, and its finds."""

import math

import numpy as np

from cartstudio.tree.core.kernels.records import VALUE, Ints, Record, Records
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.growing.allocation import context_for
from cartstudio.tree.growing.grower import OnProgress
from cartstudio.tree.growing.kernels.keys import BLANK, RANK_SHIFT
from cartstudio.tree.growing.kernels.mutable_tree import list_branch
from cartstudio.tree.growing.pruning_path import SMALL_LEAVES
from cartstudio.tree.search.bitset_data import bitset_data, places_of_values
from cartstudio.tree.search.boosting import part_of
from cartstudio.tree.search.kernels.annealing import Archive, anneal
from cartstudio.tree.search.kernels.moves import MOST_ADDED
from cartstudio.tree.search.kernels.refit_targets import RefitTargets
from cartstudio.tree.search.kernels.row_sets import BINS, WHOLE_ROW, BitsetData
from cartstudio.tree.search.kernels.search_tree import SEARCH_NODE, STATE, SearchTree
from cartstudio.tree.search.skeleton import Skeleton, SkeletonSplit
from cartstudio.tree.search.subsample import Subsample

# Effort counts work, about one word read a unit, so that a seed gives one tree on any machine.
_EFFORT_A_ROW = 2_500_000
_MOST_EFFORT = 4_000_000_000
_EFFORT_A_ROW_AND_START = 1_000_000  # Many short starts come closest to the fewest mistakes.
_MOST_STARTS = 20
_EFFORT_A_CALL = 50_000_000  # A call stops after this much, so that Cancel is noticed quickly.
# This share of the effort goes to trees of other sizes, which give the target new shapes.
_FOR_EVERY_SIZE = 0.5
# T = 0.1 × √rows × the mean cost of an error, as the noise in a count of errors grows with √rows.
_TEMPERATURE_SCALE = 0.1


def annealed(
    sample: Subsample, settings: Settings, most_leaves: int, share: float, report: OnProgress
) -> list[Skeleton]:
    """Return the trees with the fewest mistakes that this share of the usual effort finds."""
    random = np.random.default_rng(settings.seed)
    bitsets = bitset_data(sample, settings, random, part_of(report, 0, 0))
    is_shallow = settings.max_depth is not None and settings.max_depth <= math.log2(most_leaves)
    restarts = is_shallow and settings.prune == "none"
    a_row = _EFFORT_A_ROW_AND_START if restarts else _EFFORT_A_ROW
    effort = min(a_row * len(sample.classes), _MOST_EFFORT)
    starts = min(_MOST_STARTS, _MOST_EFFORT // effort) if restarts else 1
    skeletons = []
    for start in range(starts):
        annealer = Annealer(sample, bitsets, settings, most_leaves)
        annealer.run(
            int(share * effort * most_leaves / SMALL_LEAVES),
            target_leaves=min(int(settings.leaves or 0), most_leaves),
            seed=int(random.integers(1 << 62)),
            report=part_of(report, start / starts, (start + 1) / starts),
        )
        skeletons += annealer.skeletons()
    return skeletons


class Annealer:
    def __init__(
        self, sample: Subsample, bitsets: BitsetData, settings: Settings, most_leaves: int
    ) -> None:
        self.sample = sample
        self.bitsets = bitsets
        width = len(bitsets.blanks)
        words = len(bitsets.all_rows)
        room = 4 * most_leaves + 2 * MOST_ADDED
        self.current = SearchTree(
            nodes=np.zeros(room, SEARCH_NODE),
            depths=np.zeros(room, np.int64),
            admitted=np.zeros((room, words), np.uint64),
            admitted_by=np.zeros(room, np.int64),
            reached=np.zeros((room, words), np.uint64),
            correct=np.zeros((room, words), np.uint64),
            counts=np.zeros((room, len(bitsets.costs)), np.int64),
            queue=np.zeros(room, np.int64),
        )
        self.current.reached[0] = bitsets.all_rows
        self.targets = RefitTargets(
            rows=np.zeros((2, words), np.uint64),
            binned=np.zeros((BINS, width), np.int32),
            running=np.zeros(width, np.int32),
            highest=np.zeros(width, np.int32),
            lowest=np.zeros(width, np.int32),
            estimates=np.zeros(width, np.int32),
        )
        self.archive = Archive(
            best=np.zeros((most_leaves + 1, 2 * most_leaves), SEARCH_NODE),
            saved=np.zeros(room, SEARCH_NODE),
            order=np.zeros(room, np.int64),
        )
        self.archive.best["total_loss"][2:] = np.inf
        self.state = np.zeros(1, STATE)[0]
        context = context_for(sample.rows, sample.schema, settings)
        self.state["min_leaf"] = WHOLE_ROW * min(settings.min_leaf, context.min_split)
        self.state["min_split"] = WHOLE_ROW * context.min_split
        self.state["max_depth"] = context.max_depth
        self.state["equal_costs"] = sample.schema.loss.equal_costs
        self._places = {
            int(column): places_of_values(sample.rows.keys[column])[:-1]
            for column in np.flatnonzero(bitsets.is_category)
        }

    def run(self, effort: int, target_leaves: int, seed: int, report: OnProgress) -> None:
        """The later part of the effort goes mostly to `target_leaves`, unless that is 0."""
        self.state["random"] = seed
        error_costs = self.bitsets.costs.max(axis=1)[self.sample.classes]
        temperature = _TEMPERATURE_SCALE * math.sqrt(len(error_costs)) * error_costs.mean()
        while (spent := int(self.state["effort"])) < effort:
            report(spent / effort)
            self.state["target_leaves"] = target_leaves if spent > _FOR_EVERY_SIZE * effort else 0
            until = min(spent + _EFFORT_A_CALL, effort)
            anneal(
                self.state,
                self.bitsets,
                self.current,
                self.targets,
                self.archive,
                temperature,
                until,
            )

    def skeletons(self) -> list[Skeleton]:
        """Return the best tree of each size that was reached."""
        return [
            Skeleton(
                [self._split(node) for node in nodes[: list_branch(nodes, 0, self.archive.order)]]
            )
            for nodes in self.archive.best[2:]
            if nodes[0]["total_loss"] < np.inf
        ]

    def _split(self, record: Record) -> SkeletonSplit | None:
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
        return SkeletonSplit(
            column=self.sample.columns[column],
            last_rank=last_rank,
            listed=listed,
            blank_branch=record["blank_branch"],
            children=range(first, first + record["branch_count"]),
            leaves=record["leaves"],
        )

    def _listed(self, column: int, bins: np.uint64) -> Records:
        """Return the branch of each of a category's values."""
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
