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
from cartstudio.tree.search.kernels.forced_split import force_split


class SkeletonSplit(NamedTuple):
    column: int
    last_rank: int  # This is the last rank of the numbers that take branch 0.
    listed: Records  # For a category, this gives the branch of each value.
    blank_branch: int
    children: range  # These are places in the skeleton's splits.
    leaves: int


@dataclass(frozen=True, eq=False)
class Skeleton:
    """A tree's splits, without its counts or thresholds."""

    splits: list[SkeletonSplit | None]  # The root comes first, and a leaf is None.

    def largest_below(self, split: SkeletonSplit) -> SkeletonSplit | None:
        below = filter(None, (self.splits[child] for child in split.children))
        return max(below, key=lambda each: each.leaves, default=None)

    def columns_of(self, tops: Iterable[SkeletonSplit | None]) -> set[int]:
        """Find the columns that these splits, and all those below them, ask about."""
        splits = list(filter(None, tops))
        for split in splits:
            splits += filter(None, (self.splits[child] for child in split.children))
        return {split.column for split in splits}

    def grown(
        self, rows: SortedRows, schema: Schema, settings: Settings, report: OnProgress
    ) -> Tree:
        """Grow these splits into a tree with counts, gains, surrogates and thresholds.

        It works on a copy, so `rows` can be used again.
        """
        own = None if settings.blanks == "surrogates" else self.columns_of(self.splits[:1])
        settings = replace(settings, prune="none")  # Weak splits must not stop it early.
        return _SkeletonGrower(rows.subset(None, 1, own), schema, settings, report, 1).follow(self)


class _SkeletonGrower(Grower):
    cells_a_share = 2 * CELLS_A_CALL

    def follow(self, skeleton: Skeleton) -> Tree:
        buffers = self._root_buffers()
        waiting = {0: skeleton.splits[0]}
        planned = np.zeros(self.most_branches, np.int64)
        while buffers.fill[0]["waiting"] >= 0:
            buffers = self._with_room(buffers)
            at = stages.next_waiting(buffers)
            split = waiting.get(at)
            # With a sample or surrogates the search only estimates rows, so a limit may be broken.
            while split and not self._force(buffers, at, split, planned):
                split = skeleton.largest_below(split)
            if not split:
                continue
            first = int(buffers.fill[0]["nodes"])
            count = int(buffers.nodes[at]["branch_count"])
            onward = {
                first + branch: below
                for branch, own in enumerate(planned[:count])
                if own >= 0 and (below := skeleton.splits[split.children[own]])
            }
            waiting |= onward
            needs_surrogates = self.context.surrogates and count == 2
            stage = stages.SCAN_SURROGATES if needs_surrogates else stages.BRANCH
            while stage < stages.PARTITION:
                stage = self._run_stage(buffers, at, stage)
            if stage == stages.PARTITION and onward:
                self._partition(buffers, at, skeleton.columns_of(onward.values()))
        return self._finished(buffers, {})

    def _partition(self, buffers: TreeBuffers, at: int, needed: set[int]) -> None:
        """Partition just the columns that the splits below ask about, unless surrogates need
        them all.
        """
        columns = len(self.rows.keys)
        for column in range(columns) if self.context.surrogates else needed:
            self._advance(buffers, at, stages.PARTITION, shares=columns, share=column)

    def _force(self, buffers: TreeBuffers, at: int, split: SkeletonSplit, planned: Ints) -> bool:
        test = np.zeros(1, TEST)[0]
        test["column"] = split.column
        test["threshold"] = split.last_rank
        test["value_count"] = len(split.listed)
        scratch = self._scratch()
        return force_split(
            self.context,
            self.criterion,
            buffers,
            scratch,
            at,
            test,
            split.listed,
            split.blank_branch,
            planned,
        )
