"""Growing a whole tree on all cores.

Threads share the columns of a large node; each small branch goes to one thread whole.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from threading import local

import numpy as np

from cartstudio.threads import CORES
from cartstudio.tree.kernels import growing as steps
from cartstudio.tree.kernels.records import NODE, TEST, VALUE, Floats, Ints, Record, Records
from cartstudio.tree.kernels.scoring import FOUND, SLOT, Criterion, Scratch
from cartstudio.tree.kernels.subsets import MOST_VALUES_TRIED_IN_FULL
from cartstudio.tree.kernels.workspace import FILL, SPAN, Sprout, Work
from cartstudio.tree.rounding import threshold_between
from cartstudio.tree.settings import Settings
from cartstudio.tree.sorting import SHARED_ABOVE_CELLS, SortedRows
from cartstudio.tree.tree import Schema, Tree, joined

# No call to a kernel scans many more keys than this, so that Cancel is noticed quickly.
CELLS_A_CALL = 4_000_000
_UNLIMITED = 1 << 40

Report = Callable[[float], None]  # is told the share done, and raises to cancel
Each = Callable[..., Iterator[int]]  # `map`, or a pool's


def grow_tree(
    rows: SortedRows, schema: Schema, settings: Settings, report: Report, threads: int = CORES
) -> Tree:
    """The unpruned tree, the same with any number of threads. This uses up `rows`."""
    return Grower(rows, schema, settings, report, threads).grow()


def criterion_for(settings: Settings, weights: Floats, most_rows: int) -> Criterion:
    entropy = settings.criterion == "entropy"
    counts = np.arange(most_rows + 1.0 if entropy else 0.0)
    n_log_n = counts * np.log(np.maximum(counts, 1))
    least = min(int(settings.min_leaf), _UNLIMITED)
    unweighted = bool((weights == 1).all())
    return Criterion(entropy, unweighted, least, MOST_VALUES_TRIED_IN_FULL, weights.copy(), n_log_n)


def scratch_for(classes: int, most_branches: int, rows: int) -> Scratch:
    # Padded, so that two threads never write to one cache line.
    by_class = np.empty((2, classes + 32), np.int64)
    return Scratch(
        left=by_class[0, 16:-16],
        right=by_class[1, 16:-16],
        axis=np.empty((2, classes)),
        table=np.empty((most_branches, classes), np.int64),
        slots=np.empty(most_branches, SLOT),
        order=np.empty(2 * most_branches, np.int64),
        position=np.empty(most_branches),
        spare=np.empty(rows + 1, np.int64),
    )


def work_for(keys: Ints, row_numbers: int, schema: Schema, settings: Settings) -> Work:
    depth = _UNLIMITED if settings.max_depth is None else settings.max_depth
    return Work(
        keys=keys,
        sides=np.empty(row_numbers, np.int16),
        is_category=np.array([column.kind == "category" for column in schema.columns]),
        per_value=settings.category_splits == "per-value",
        surrogates=settings.blanks == "surrogates",
        min_split=min(int(max(settings.min_split, 2 * settings.min_leaf)), _UNLIMITED),
        max_depth=min(int(depth), _UNLIMITED),
    )


def most_branches_in(schema: Schema) -> int:
    return max(2, *(len(column.categories) + 1 for column in schema.columns))


def empty_sprout(room: int, classes: int, columns: int, rows: int) -> Sprout:
    return Sprout(
        nodes=np.zeros(room, NODE),
        counts=np.zeros((room, classes), np.int64),
        spans=np.zeros(room, SPAN),
        tests=np.zeros(room, TEST),
        gaps=np.zeros((room, 2), np.int64),
        listed=np.zeros(room + 12, VALUE),
        goes_right=np.empty(rows // 64 + 1, np.int64),
        found=np.zeros(columns, FOUND),
        fill=np.array([(1, 0, 0, 0)], FILL),
    )


class Grower:
    """Grows as CART does. Other methods change how splits are chosen and thresholds placed."""

    cells_a_share = 5 * CELLS_A_CALL  # long runs of keys are scanned fastest

    def __init__(
        self, rows: SortedRows, schema: Schema, settings: Settings, report: Report, threads: int
    ) -> None:
        self.rows, self.schema, self.report = rows, schema, report
        self.threads = threads if rows.keys.size > SHARED_ABOVE_CELLS else 1
        self.total = rows.keys.shape[1]
        self.criterion = criterion_for(settings, schema.stakes.split_weights, self.total)
        self.rules: object = self.criterion  # what the kernel chooses splits by
        self.work = work_for(rows.keys, len(rows.rows), schema, settings)
        self.kernel = steps.advance_with_surrogates if self.work.surrogates else steps.advance
        self.most_branches = most_branches_in(schema)
        self.per_thread = local()
        self.finished_rows = 0

    def grow(self) -> Tree:
        may_split = self.total >= self.work.min_split and self.work.max_depth > 0
        if not may_split or np.count_nonzero(self.rows.counts) < 2:
            return Tree.root(self.schema, self.rows.counts)
        top = self._sprout((0, self.total, 0, -1), self.rows.counts)
        with ThreadPoolExecutor(self.threads) as pool:
            each = pool.map if self.threads > 1 else map
            top, small = self._split_large_nodes(top, each)
            small.sort(key=lambda at: top.spans[at]["start"] - top.spans[at]["stop"])
            branches = list(
                each(lambda at: self._grow_branch(top.spans[at], top.counts[at]), small)
            )
        return self._finished(top, dict(zip(small, branches, strict=True)))

    def _finished(self, top: Sprout, branches: dict[int, Sprout]) -> Tree:
        tree = self._as_tree(top).grafted({at: self._as_tree(b) for at, b in branches.items()})
        parts = (top, *branches.values())
        gaps = np.concatenate([part.gaps[: part.fill[0]["tests"]] for part in parts])
        return replace(tree, tests=self._with_real_thresholds(tree.tests, gaps))

    def _split_large_nodes(self, top: Sprout, each: Each) -> tuple[Sprout, list[int]]:
        """Return the nodes that are left waiting too."""
        large = CELLS_A_CALL
        if self.threads > 1:
            large = min(large, max(self.rows.keys.size // (2 * self.threads), SHARED_ABOVE_CELLS))
        small = []
        while top.fill[0]["waiting"] >= 0:
            at = steps.next_waiting(top)
            if self._cells(top, at) <= large:
                small.append(at)
                continue
            top, step = self._with_room(top), steps.SCAN
            while step != steps.DONE:
                step = self._take_step(top, at, step, each)
        return top, small

    def _take_step(self, top: Sprout, at: int, step: int, each: Each = map) -> int:
        if step not in steps.SHARED_STEPS:
            return self._advance(top, at, step)
        shares = self.threads * (1 + self._cells(top, at) // (self.cells_a_share * self.threads))
        return max(each(partial(self._advance, top, at, step, shares), range(shares)))

    def _cells(self, sprout: Sprout, at: int) -> int:
        return int(sprout.spans[at]["stop"] - sprout.spans[at]["start"]) * len(self.work.keys)

    def _grow_branch(self, span: Record, counts: Ints) -> Sprout:
        sprout = self._sprout((span["start"], span["stop"], span["depth"], -1), counts)
        while sprout.fill[0]["waiting"] >= 0:
            sprout = self._with_room(sprout)
            self._advance(sprout, steps.next_waiting(sprout), steps.SCAN, budget=CELLS_A_CALL)
        self.finished_rows += int(counts.sum())
        return sprout._replace(goes_right=sprout.goes_right[:0].copy())

    def _advance(
        self, sprout: Sprout, at: int, step: int, shares: int = 1, share: int = 0, budget: int = 0
    ) -> int:
        self.report(self.finished_rows / self.total)
        scratch = self._scratch()
        return self.kernel(self.work, self.rules, sprout, scratch, at, step, share, shares, budget)

    def _scratch(self) -> Scratch:
        if not hasattr(self.per_thread, "scratch"):
            classes = len(self.rows.counts)
            self.per_thread.scratch = scratch_for(classes, self.most_branches, self.total)
        scratch: Scratch = self.per_thread.scratch
        return scratch

    def _sprout(self, span: tuple[int, int, int, int], counts: Ints) -> Sprout:
        """A branch with only its root, which waits to be split."""
        room = 2 + min(span[1] - span[0], 2 ** min(self.work.max_depth - span[2] + 1, 12))
        sprout = empty_sprout(room, len(counts), len(self.work.keys), len(self.work.sides))
        sprout.nodes["parent"][0], sprout.counts[0], sprout.spans[0] = -1, counts, span
        return sprout

    def _with_room(self, sprout: Sprout) -> Sprout:
        while not steps.has_room(sprout, self.most_branches):
            fill = sprout.fill[0]
            crowded = []
            if 2 * (fill["nodes"] + self.most_branches) > len(sprout.nodes):
                crowded += ["nodes", "counts", "spans"]
            if 2 * (fill["tests"] + 8) > len(sprout.tests):
                crowded += ["tests", "gaps"]
            if 2 * fill["listed"] + 8 * self.most_branches > len(sprout.listed):
                crowded += ["listed"]
            sprout = sprout._replace(**{name: _enlarged(getattr(sprout, name)) for name in crowded})
        return sprout

    def _as_tree(self, sprout: Sprout) -> Tree:
        nodes, tests, listed, _ = sprout.fill[0].item()
        counts = sprout.counts[:nodes].astype(np.int32)
        return Tree(
            self.schema, sprout.nodes[:nodes], counts, sprout.tests[:tests], sprout.listed[:listed]
        )

    def _with_real_thresholds(self, ranked: Records, gaps: Ints) -> Records:
        tests = joined([ranked])
        cuts = np.flatnonzero(gaps[:, 0] >= 0)
        cuts = cuts[np.argsort(tests["column"][cuts])]
        columns, neighbours = tests["column"][cuts], self.rows.rows[gaps[cuts]]
        values = np.empty(neighbours.shape)
        used, starts = np.unique(columns, return_index=True)
        parts = dict(zip(used.tolist(), map(slice, starts, [*starts[1:], None]), strict=True))
        for column, part in parts.items():
            values[part] = self.rows.data.values[column][neighbours[part]]
        tests["threshold"][cuts] = self._thresholds(values, parts)
        return tests

    def _thresholds(self, neighbours: Floats, parts: dict[int, slice]) -> Floats:
        """One for each (low, high) pair of values. `parts` says which pairs are each column's."""
        thresholds, kinds = np.empty(len(neighbours)), np.empty(len(neighbours), "U8")
        for column, part in parts.items():
            kinds[part] = self.schema.columns[column].kind
        for kind in {self.schema.columns[column].kind for column in parts}:
            low, high = neighbours[kinds == kind].T
            thresholds[kinds == kind] = threshold_between(low, high, kind)
        return thresholds


def _enlarged(array: Records) -> Records:
    larger = np.zeros((4 * len(array), *array.shape[1:]), array.dtype)
    larger[: len(array)].view(np.uint8)[:] = array.view(np.uint8)
    return larger
