"""Reshaping a tree by hand. Each edit gives a new tree; an impossible one raises."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from cartstudio.errors import CartStudioError
from cartstudio.messages import Message, message
from cartstudio.progress import Progress
from cartstudio.threads import CORES
from cartstudio.tree.core.arrays import stacked
from cartstudio.tree.core.class_loss import ClassLoss
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.fans import branches_of, cuts_of
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.growing.evidence import EvidenceRule
from cartstudio.tree.growing.grower import grow_tree
from cartstudio.tree.growing.pruning_path import AS_GROWN, PruningPath
from cartstudio.tree.growing.rescoring import rescored
from cartstudio.tree.growing.sizing import (
    as_judged,
    evidence_path,
    grow_path,
    unclipped,
    usual_price,
)
from cartstudio.tree.growing.sorting import SortedRows
from cartstudio.tree.growing.splits import Split, best_stump, weighted_impurity
from cartstudio.tree.growing.value_rows import with_value_rows


@dataclass(frozen=True, eq=False)
class Editor:
    model: Model
    tree: Tree
    leaf_of_row: Ints
    progress: Progress

    def prune(self, node: int) -> Tree:
        if self.tree.is_leaf[node]:
            raise CartStudioError(message("editing.already_a_leaf"))
        return _marked(self._closed(node), node)

    def split_once(self, node: int) -> Tree:
        """Give a node its best split, and leaves below that."""
        model = self.model
        rows = self._rows(node)
        stump = best_stump(
            model.data, rows, self.tree.schema, model.settings, self.progress, model.split_rule
        )
        if stump.size == 1:
            raise CartStudioError(self.tree.outcome.nothing_to_split)
        stump = stump.summarised(model.data, rows)
        return self._closed(node).grafted({node: self._marked_as_grown(stump, node)})

    def use_split(self, node: int, split: Split) -> Tree:
        """Split a node as told. If only its threshold or categories move, what is below stays."""
        tree = self.tree
        rows = self._rows(node)
        branch = self._stump(split, rows)
        old = tree.children(node)
        if tree.column_at[node] == split.column and len(old) == branch.size - 1:
            below = {leaf: tree.branch(child) for leaf, child in enumerate(old, start=1)}
            branch = branch.grafted(below)
        return self._closed(node).grafted({node: _marked(self._recounted(branch, rows), 0)})

    def use_cuts(self, node: int, split: Split, cuts: Sequence[float]) -> Tree:
        """Split a node at one threshold or several, in place of the split's own; see core/fans.py.

        If the cuts only move, all that is below stays. If there are more or fewer of them, it stays
        in each branch whose range is unchanged.
        """
        cuts = sorted(set(cuts))
        rows = self._rows(node)
        if len(cuts) > 1:
            self._check_cuts(split.column, cuts, rows)
            split = Split(split.column)
        stumps = []
        rest = rows
        for cut in cuts:
            stumps.append(self._stump(replace(split, threshold=cut), rest))
            rest = rest[stumps[-1].route(self.model.data.values, rest) == 2]
        chain = _marked(stumps.pop(), 0)
        for stump in reversed(stumps):
            chain = _marked(stump, 0).grafted({2: chain})
        kept = self._kept_below(node, split.column, cuts)
        chain = chain.grafted({int(chain.leaves[at]): branch for at, branch in kept.items()})
        return self._closed(node).grafted({node: _marked(self._recounted(chain, rows), 0)})

    def _kept_below(self, node: int, column: int, cuts: list[float]) -> dict[int, Tree]:
        """Return the node's present branches that these cuts keep, by their new places."""
        tree = self.tree
        if tree.column_at[node] != column or Split.at(tree, node).branches:
            return {}
        branches = list(map(tree.branch, branches_of(tree, node)))
        if len(branches) == len(cuts) + 1:
            return dict(enumerate(branches))
        old = dict(zip(_ranges(cuts_of(tree, node)), branches, strict=True))
        return {at: old[ends] for at, ends in enumerate(_ranges(cuts)) if ends in old}

    def _check_cuts(self, at: int, cuts: list[float], rows: Ints) -> None:
        values = self.model.data.values[at][rows]
        places = np.searchsorted(cuts, values[np.isfinite(values)])
        sizes = np.bincount(places, minlength=len(cuts) + 1)
        if not (sizes[0] and sizes[-1]):
            raise CartStudioError(self._why_empty(Split(at), rows))
        if not sizes.all():
            low, high = map(self.tree.schema.columns[at].show, _ranges(cuts)[sizes.argmin()])
            raise CartStudioError(message("editing.none_between", low=low, high=high))

    def grow_on(self, node: int, size_index: int) -> Tree:
        """Grow every leaf under a node, keeping what pays as well as the tree's own splits."""
        tree = self.tree
        settings = self.model.settings
        leaves = tree.leaves[tree.holds(node, tree.leaves)]
        size_index = max(size_index, self.model.chosen)
        rule = None
        if settings.sizes_by_evidence and not tree.only_describes:
            rule = EvidenceRule.of(self.model.data, self.model.training)
        alpha = self._alpha(size_index) if rule is None else self._price(size_index, rule)
        branches = {}
        for done, leaf in enumerate(leaves.tolist()):
            self.progress.report(message("editing.growing"), done / len(leaves))
            if tree.is_pure(leaf):
                continue
            room = (
                None
                if settings.max_depth is None
                else max(settings.max_depth - int(tree.depth[leaf]), 0)
            )
            limits = replace(settings.for_one_split(), max_depth=room, min_split=settings.min_split)
            rows = SortedRows.of(self.model.data, self._rows(leaf), self.progress, limits)
            sequence = self._grown(rows, limits, rule)
            branch = sequence.at_alpha(alpha)
            if branch.size == 1 and leaf == node and len(sequence.leaves) > 1:
                branch = sequence.tree(1)  # The user asked for more, so give the least there is.
            if branch.size > 1:
                branches[leaf] = self._marked_as_grown(
                    branch.summarised(rows.data, rows.rows), leaf
                )
        if not branches:
            raise CartStudioError(message("editing.too_weak"))
        return tree.grafted(branches)

    def _grown(self, rows: SortedRows, limits: Settings, rule: EvidenceRule | None) -> PruningPath:
        def report(_: float) -> None:
            self.progress.check()

        if rule is None:
            return PruningPath(grow_tree(rows, self.tree.schema, limits, report))
        path = grow_path(
            replace(rule, rows=rows.rows), rows, self.tree.schema, limits, report, CORES
        )
        return unclipped(path, rule, rows.data, rows.rows)

    def _price(self, size_index: int, rule: EvidenceRule) -> float:
        """Return the evidence of the weakest split at this size, or the usual price if it has
        none.
        """
        tree = self.model.sequence.tree(size_index)
        if tree.size == 1:
            return usual_price(rule)
        weakest = evidence_path(as_judged(tree, rule), rule).cut_at[~tree.is_leaf].min()
        return float(weakest * (1 - 1e-9))

    def _alpha(self, size_index: int) -> float:
        sequence = self.model.sequence
        if size_index == len(sequence.leaves) - 1:
            is_unpruned = (
                self.model.settings.prune == "none" or self.model.settings.sizes_by_evidence
            )
            return AS_GROWN if is_unpruned else 0.0
        risk = sequence.totals(lambda tree: tree.node_value.risk[:, None])[:, 0]
        return float(
            (risk[size_index] - risk[size_index + 1])
            / (sequence.leaves[size_index + 1] - sequence.leaves[size_index])
            * (1 + 1e-9)
        )

    def _rows(self, node: int) -> Ints:
        return training_rows_at(self.model, self.tree, self.leaf_of_row, node)

    def _marked_as_grown(self, branch: Tree, node: int) -> Tree:
        """A mark could make it part of the user's own cuts above it, which are marked already."""
        above = self.tree.parent[node]
        is_under_edit = node > 0 and self.tree.nodes["edited"][above]
        is_same_column = self.tree.column_at[above] == branch.column_at[0]
        return branch if is_under_edit and is_same_column else _marked(branch, 0)

    def _closed(self, node: int) -> Tree:
        return self.tree.collapsed(np.arange(self.tree.size) == node)

    def _stump(self, split: Split, rows: Ints) -> Tree:
        """Return the split with its blanks placed by the settings' rule, if no branch is left
        empty.
        """
        data = self.model.data
        schema = self.tree.schema
        settings = self.model.settings
        trial = split.as_tree(schema, spare_branch=True)
        leaves = trial.route(data.values, rows)
        *parts, blanks = data.totals_by(rows, leaves, trial.size)[1:]
        sizes = np.bincount(leaves, minlength=trial.size)[1:-1]
        has_surrogates = settings.blanks == "surrogates"
        blank_branch = int(sizes.argmax())
        if blanks.any() and not has_surrogates:
            added = weighted_impurity(parts + blanks, schema, settings) - weighted_impurity(
                np.array(parts), schema, settings
            )
            blank_branch = int(added.argmin()) if split.blank_branch is None else split.blank_branch
            if split.blank_branch is not None and np.isinf(split.threshold):
                sizes[blank_branch] += 1  # They may have a branch to themselves.
        if not sizes.all():
            raise CartStudioError(self._why_empty(split, rows))
        stump = replace(split, blank_branch=blank_branch).as_tree(schema)
        if has_surrogates and len(parts) == 2:
            stump = self._with_surrogates(stump, rows, leaves - 1)
        return stump

    def _why_empty(self, split: Split, rows: Ints) -> Message:
        column = self.tree.schema.columns[split.column]
        values = self.model.data.values[split.column][rows]
        values = values[np.isfinite(values)]
        if column.has_categories or len(values) == 0:
            return message("editing.empty_branch")
        low, high = column.show(values.min()), column.show(values.max())
        return message("editing.outside_the_rows", name=column.name, low=low, high=high)

    def _with_surrogates(self, stump: Tree, rows: Ints, sides: Ints) -> Tree:
        """Have the engine learn the split from itself, which brings its surrogates along."""
        data = self.model.data
        at = int(stump.column_at[0])
        rows = rows[sides < 2]
        sides = sides[sides < 2]
        classes = np.zeros(len(data.classes), np.int64)
        classes[rows] = sides
        others = [column for column in range(len(data.columns)) if column != at]
        columns = (replace(data.columns[at], kind="number"), *(data.columns[c] for c in others))
        values = (classes.astype(np.float64), *(data.values[c] for c in others))
        lesson = Dataset(columns, Target("", (0, 1)), values, classes)
        settings = Settings(blanks="surrogates")
        loss = ClassLoss.of(lesson.target, lesson.class_counts(rows), settings)
        learnt = best_stump(
            lesson, rows, Schema(columns, lesson.target, loss), settings, self.progress
        )
        tests = stacked([stump.tests, learnt.tests_of(0)[1:]])
        tests["column"][1:] = np.array([at, *others])[tests["column"][1:]]
        tests["first_value"][1:] += len(stump.listed)
        tests["gain"] = learnt.tests_of(0)["gain"]
        nodes = stacked([stump.nodes])
        nodes["test_count"][0] = len(tests)
        return replace(
            stump, nodes=nodes, tests=tests, listed=stacked([stump.listed, learnt.listed])
        )

    def _recounted(self, branch: Tree, rows: Ints) -> Tree:
        """Return the branch with the counts, gains and blanks of these rows, less its idle
        splits.
        """
        data = self.model.data
        branch = branch.counted(data, rows)
        branch = with_value_rows(_without_idle_splits(branch), data, rows)
        settings = self.model.settings
        return rescored(branch, data, rows, settings, lambda _: self.progress.check())


def training_rows_at(model: Model, tree: Tree, leaf_of_row: Ints, node: int) -> Ints:
    return model.training.compress(tree.holds(node, leaf_of_row)[model.training])


def _ranges(cuts: list[float]) -> list[tuple[float, float]]:
    return list(pairwise([-math.inf, *cuts, math.inf]))


def _marked(tree: Tree, node: int) -> Tree:
    nodes = stacked([tree.nodes])
    nodes["edited"][node] = True
    return replace(tree, nodes=nodes)


def _without_idle_splits(tree: Tree) -> Tree:
    """Where all of a split's rows take one branch, that branch takes the split's place."""
    tree = tree.collapsed(tree.rows == 0)
    takes_all = np.append(False, tree.rows[1:] == tree.rows[tree.parent[1:]])
    is_idle = np.zeros(tree.size, dtype=bool)
    is_idle[tree.parent[takes_all]] = True
    is_dropped = is_idle | np.append(False, is_idle[tree.parent[1:]] & ~takes_all[1:])
    nodes = stacked([tree.nodes])
    while (is_orphan := np.append(False, is_idle[nodes["parent"][1:]])).any():
        nodes["parent"][is_orphan] = nodes["parent"][nodes["parent"][is_orphan]]
    return replace(tree, nodes=nodes).taking(np.flatnonzero(~is_dropped))
