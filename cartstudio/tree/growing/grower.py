"""Growing a whole tree on all cores.

Threads share the columns of a large node; each small branch goes to one thread whole.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from threading import local

import numpy as np

from cartstudio.threads import CORES
from cartstudio.tree.core.arrays import stacked
from cartstudio.tree.core.coded import Coded
from cartstudio.tree.core.kernels.records import (
    Floats,
    Ints,
    Records,
    Totals,
)
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.tree.growing.allocation import (
    context_for,
    criterion_for,
    empty_buffers,
    enlarged,
    scratch_for,
)
from cartstudio.tree.growing.evidence import EvidenceRule
from cartstudio.tree.growing.kernels import stages
from cartstudio.tree.growing.kernels.buffers import TreeBuffers
from cartstudio.tree.growing.kernels.scoring import Scratch
from cartstudio.tree.growing.kernels.small_leaves import FIRST_SCAN
from cartstudio.tree.growing.rounding import threshold_between
from cartstudio.tree.growing.sorting import SHARED_ABOVE_CELLS, SortedRows
from cartstudio.tree.growing.value_rows import without_value_rows

# No call to a kernel scans many more keys than this, so that Cancel is noticed quickly.
CELLS_A_CALL = 4_000_000

OnProgress = Callable[[float], None]  # It is told the share done, and raises to cancel.
Each = Callable[..., Iterator[int]]  # This is `map`, or that of a thread pool.


def grow_tree(
    rows: SortedRows,
    schema: Schema,
    settings: Settings,
    report: OnProgress,
    threads: int = CORES,
    rule: EvidenceRule | None = None,
) -> Tree:
    """Return the unpruned tree, the same with any number of threads. This uses up `rows`.

    With a rule, it passes over small leaves and rounds its cuts.
    """
    tree = Grower(rows, schema, settings, report, threads, rule).grow()
    return rows.data.engine.finished(tree, rows.data, rows.used)


def _gaps(buffers: TreeBuffers) -> Ints:
    return buffers.gaps[: buffers.fill[0]["tests"]]


class Grower:
    """Grows as CART does. Other methods change how splits are chosen and thresholds placed."""

    cells_a_share = 5 * CELLS_A_CALL  # Long runs of keys are scanned fastest.

    def __init__(
        self,
        rows: SortedRows,
        schema: Schema,
        settings: Settings,
        report: OnProgress,
        threads: int,
        rule: EvidenceRule | None = None,
    ) -> None:
        least = max(settings.min_leaf, rows.data.engine.least_rows(rows.data))
        settings = replace(settings, min_leaf=least)
        self.rows = rows
        self.schema = schema
        self.report = report
        self.threads = threads if rows.cells > SHARED_ABOVE_CELLS else 1
        self.total = rows.keys.shape[1]
        self.context = context_for(rows, schema, settings, rule)
        self.rounds_cuts = rule is not None
        self.criterion = criterion_for(
            settings, schema.loss.split_weights, rows.weights, self.total, self.context.residuals
        )
        self.rules: object = self.criterion  # This is what the kernel chooses splits by.
        self.kernel = stages.advance_with_surrogates if self.context.surrogates else stages.advance
        self.most_branches = max(
            np.diff(rows.layout.first_bins).max(initial=2).item(),
            *(len(column.categories) + 1 for column in schema.columns),
        )
        self.per_thread = local()
        self.finished_rows = 0

    def grow(self) -> Tree:
        top = self._root_buffers()
        may_split = self.total >= self.context.min_split and self.context.max_depth > 0
        if not may_split or self.rows.has_one_class:
            return self._as_tree(top)
        with ThreadPoolExecutor(self.threads) as pool:
            each = pool.map if self.threads > 1 else map
            top, histograms = self._split_large_nodes(top, each)
            small = sorted(histograms, key=partial(self._cells, top), reverse=True)
            branches = list(each(partial(self._grow_branch, top, histograms), small))
        return self._finished(top, dict(zip(small, branches, strict=True)))

    def _finished(self, top: TreeBuffers, branches: dict[int, tuple[Tree, Ints]]) -> Tree:
        """Each branch comes with the gaps that its thresholds lie in."""
        tree = self._as_tree(top).grafted({at: branch for at, (branch, _) in branches.items()})
        gaps = np.concatenate([_gaps(top), *(own for _, own in branches.values())])
        tree = replace(tree, tests=self._with_real_thresholds(tree.tests, gaps))
        return without_value_rows(tree, self._uncounted_tests(tree))

    def _uncounted_tests(self, tree: Tree) -> Ints:
        """Find the tests for which the kernels list values, but do not count their rows."""
        return tree.surrogate_tests

    def _split_large_nodes(
        self, top: TreeBuffers, each: Each
    ) -> tuple[TreeBuffers, dict[int, Totals]]:
        """Return the nodes that are left waiting too, each with its histogram."""
        large = CELLS_A_CALL
        if self.threads > 1:
            large = min(large, max(self.rows.cells // (2 * self.threads), SHARED_ABOVE_CELLS))
        small = {}
        while top.fill[0]["waiting"] >= 0:
            at = stages.next_waiting(top)
            if self._cells(top, at) <= large:
                small[at] = top.histograms[top.spans[at]["histogram"]].copy()
                continue
            top = self._with_room(top)
            stage = stages.START
            while stage != stages.DONE:
                stage = self._run_stage(top, at, stage, each)
        return top, small

    def _run_stage(self, top: TreeBuffers, at: int, stage: int, each: Each = map) -> int:
        if stage not in stages.SHARED_STAGES or len(top.found) == 1:
            return self._advance(top, at, stage)
        shares = self.threads * (1 + self._cells(top, at) // (self.cells_a_share * self.threads))
        return max(each(partial(self._advance, top, at, stage, shares), range(shares)))

    def _cells(self, buffers: TreeBuffers, at: int) -> int:
        return int(buffers.spans[at]["stop"] - buffers.spans[at]["start"]) * len(buffers.found)

    def _grow_branch(
        self, top: TreeBuffers, histograms: dict[int, Totals], at: int
    ) -> tuple[Tree, Ints]:
        buffers = self._buffers(top.spans[at].item()[:4], top.counts[at], top.totals[at])
        buffers.histograms[0] = histograms[at]
        buffers.spans["has_histogram"][0] = top.spans["has_histogram"][at]
        while buffers.fill[0]["waiting"] >= 0:
            buffers = self._with_room(buffers)
            self._advance(buffers, stages.next_waiting(buffers), stages.START, budget=CELLS_A_CALL)
        self.finished_rows += int(top.counts[at].sum())
        return self._as_tree(buffers), _gaps(buffers)

    def _advance(
        self,
        buffers: TreeBuffers,
        at: int,
        stage: int,
        shares: int = 1,
        share: int = 0,
        budget: int = 0,
    ) -> int:
        self.report(self.finished_rows / self.total)
        scratch = self._scratch()
        return self.kernel(
            self.context, self.rules, buffers, scratch, at, stage, share, shares, budget
        )

    def _scratch(self) -> Scratch:
        if not hasattr(self.per_thread, "scratch"):
            self.per_thread.scratch = scratch_for(self.rows, self.most_branches)
        scratch: Scratch = self.per_thread.scratch
        return scratch

    def _root_buffers(self) -> TreeBuffers:
        return self._buffers((0, self.total, 0, 0), self.rows.counts, self.rows.totals)

    def _buffers(self, span: tuple[int, ...], counts: Ints, totals: Totals) -> TreeBuffers:
        """Return a branch with only its root, which waits to be split."""
        start, stop, depth, _ = span
        room = 2 + min(stop - start, 2 ** min(self.context.max_depth - depth + 1, 12))
        buffers = empty_buffers(room, self.rows)
        buffers.nodes["parent"][0] = -1
        buffers.counts[0] = counts
        buffers.totals[0] = totals
        buffers.spans[0] = (*span, -1, 0.0, 0, False, FIRST_SCAN)
        return buffers

    def _with_room(self, buffers: TreeBuffers) -> TreeBuffers:
        while not stages.has_room(buffers, self.most_branches):
            fill = buffers.fill[0]
            crowded = []
            if 2 * (fill["nodes"] + self.most_branches) > len(buffers.nodes):
                crowded += ["nodes", "counts", "spans"]
                crowded += [] if self.rows.is_counted else ["totals"]
            if 2 * (fill["tests"] + 8) > len(buffers.tests):
                crowded += ["tests", "gaps"]
            if 2 * fill["listed"] + 8 * self.most_branches > len(buffers.listed):
                crowded += ["listed"]
            buffers = buffers._replace(
                **{name: enlarged(getattr(buffers, name)) for name in crowded}
            )
        return buffers._replace(totals=buffers.counts) if self.rows.is_counted else buffers

    def _as_tree(self, buffers: TreeBuffers) -> Tree:
        nodes, tests, listed, _ = buffers.fill[0].item()
        counts = buffers.counts[:nodes].astype(np.int32)
        return Tree(
            self.schema,
            buffers.nodes[:nodes],
            counts,
            buffers.tests[:tests],
            buffers.listed[:listed],
            weights=buffers.totals[:nodes] if self.rows.has_class_weights else None,
        )

    def _with_real_thresholds(self, ranked: Records, gaps: Ints) -> Records:
        tests = stacked([ranked])
        cuts = np.flatnonzero(gaps[:, 0] >= 0)
        cuts = cuts[np.argsort(tests["column"][cuts])]
        columns = tests["column"][cuts]
        neighbours = gaps[cuts]
        values = np.empty(neighbours.shape)
        used, starts = np.unique(columns, return_index=True)
        parts = dict(zip(used.tolist(), map(slice, starts, [*starts[1:], None]), strict=True))
        for column, part in parts.items():
            own = self.rows.data.values[column]
            if isinstance(own, Coded) and self.context.code_place[column] >= 0:
                values[part] = own.levels[neighbours[part]]
            else:
                values[part] = own[self.rows.rows[neighbours[part]]]
        tests["threshold"][cuts] = self._thresholds(values, parts)
        return tests

    def _thresholds(self, neighbours: Floats, parts: dict[int, slice]) -> Floats:
        """Return one for each (low, high) pair of values.

        `parts` says which pairs are each column's.
        """
        thresholds = np.empty(len(neighbours))
        alike = defaultdict(list)
        for at, part in parts.items():
            column = self.schema.columns[at]
            alike[column.kind, column.is_whole].append(np.arange(*part.indices(len(neighbours))))
        for (kind, is_whole), ranges in alike.items():
            places = np.concatenate(ranges)
            low, high = neighbours[places].T
            thresholds[places] = threshold_between(low, high, kind, self.rounds_cuts, is_whole)
        return thresholds
