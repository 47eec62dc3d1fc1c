"""The default tree, whose size follows from the evidence for each split. See docs/method.md."""

from dataclasses import replace

import numpy as np

from cartstudio.tree.core.arrays import stacked
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.settings import PLENTY_OF_ROWS, Settings
from cartstudio.tree.core.tree import ROWS_TO_CHECK, Schema, Tree
from cartstudio.tree.growing.evidence import EvidenceRule, deviance, drops
from cartstudio.tree.growing.grower import OnProgress, grow_tree
from cartstudio.tree.growing.pruning_path import PruningPath, index_within
from cartstudio.tree.growing.rank_test import some_column_still_matters
from cartstudio.tree.growing.sorting import SortedRows

# A table holds a signal if a tree passes at the first of these levels, or a column at the second.
_ALPHA_FOR_A_SIGNAL = 0.0005
_ALPHA_FOR_RANKS = 0.035
_ALPHA_FOR_CLEAR = 0.003  # A split that passes at this level is then kept.
_ALPHA_FOR_WEAK = 0.5  # So is one that passes at this, if some column still passes at the next.
_ALPHA_FOR_MORE = 0.1
_READABLE_LEAVES = 16
_WORTH_OF_A_ROW = 3.0  # Under the cap, a row that is put right counts as this much evidence.
# These are shares of the root's deviance. The cap on leaves gives way to splits that each explain
# the first, if together they explain the second. A smooth trend has many splits, but slight ones.
_WORTH_A_LEAF = 0.01
_TOO_MUCH_LOST = 0.3
# Many classes take many leaves. If their cap would lose the first, only the second is lost.
_TOO_MUCH_LOST_OF_MANY = 0.15
_LITTLE_LOST = 0.05


def grow_by_evidence(
    rows: SortedRows, schema: Schema, settings: Settings, report: OnProgress, threads: int
) -> PruningPath:
    """Grow in full, and recommend a size. This uses up `rows`."""
    if len(rows.rows) < ROWS_TO_CHECK:
        tree = grow_tree(rows, schema, settings, report, threads)
        path = PruningPath.by_worth(tree, drops(tree, deviance(tree)))
        return replace(path, recommended=len(path.alphas) - 1)
    rule = EvidenceRule.of(rows.data, rows.used)
    path = grow_path(rule, rows, schema, settings, report, threads)
    return unclipped(with_recommended(path, rule, usual_price(rule)), rule, rows.data, rule.rows)


def grow_path(
    rule: EvidenceRule,
    rows: SortedRows,
    schema: Schema,
    settings: Settings,
    report: OnProgress,
    threads: int,
) -> PruningPath:
    """Grow a path whose tree has the moments of the rule's own outcomes, which may be clipped."""
    tree = grow_tree(replace(rows, data=rule.data), schema, settings, report, threads, rule)
    return evidence_path(tree, rule)


def evidence_path(tree: Tree, rule: EvidenceRule) -> PruningPath:
    """Return any tree's prunings, whose alphas are the evidence that each split must bring.

    A weak split stays if those below it make up for it, and so XOR is kept.
    """
    # A price is paid for each added leaf, but a split into many branches is only one test.
    added = np.maximum(tree.nodes["branch_count"] - 1, 0)
    return PruningPath.by_worth(tree, rule.evidence(tree) * added)


def usual_price(rule: EvidenceRule) -> float:
    """Return the least evidence that a split of a recommended tree may have."""
    return rule.price(_ALPHA_FOR_WEAK)


def readable_leaves(tree: Tree) -> int:
    """Return the cap on a recommended tree's leaves."""
    return max(_READABLE_LEAVES, 2 * tree.outcome.engine.classes_told_apart(tree.schema.target))


def with_recommended(path: PruningPath, rule: EvidenceRule, weak_price: float) -> PruningPath:
    """Keep the clear splits of an `evidence_path`, and weak ones only if more is left to find."""
    if alpha := rule.data.engine.fixed_alpha:
        passing = int(np.count_nonzero(path.alphas > rule.price(alpha)))
        return replace(path, recommended=_capped(path, passing))
    clear, weak = (
        int(np.count_nonzero(path.alphas > price))
        for price in (rule.price(_ALPHA_FOR_CLEAR), weak_price)
    )
    if not weak or not _has_signal(path, rule):
        return replace(path, recommended=0)
    size_index = weak
    if 0 < (shown := _capped(path, clear)) < _capped(path, weak):
        # With plenty of rows, a split that is not clear is too slight to be worth ranking them for.
        is_all = len(rule.rows) >= PLENTY_OF_ROWS
        if is_all or not some_column_still_matters(path.tree(shown), rule, _ALPHA_FOR_MORE):
            size_index = clear
    capped = _capped(path, size_index)
    if capped < size_index and rule.data.engine.classes_told_apart(rule.data.target) > 2:
        most_leaves = max(readable_leaves(path.grown), path.leaves[capped])
        path = _by_answers_too(path, size_index, rule)
        capped = max(index_within(path, most_leaves), 1)
    return replace(path, recommended=capped)


def _by_answers_too(path: PruningPath, size_index: int, rule: EvidenceRule) -> PruningPath:
    """Return the path with this size's splits in a new order, which counts the rows that they
    put right.

    Among many classes, a split with strong evidence may only sharpen the chances of also-rans.
    """
    tree = path.tree(size_index)
    put_right = drops(tree, tree.node_value.errors())
    worth = rule.evidence(tree) * (tree.nodes["branch_count"] - 1) + _WORTH_OF_A_ROW * put_right
    splits = ~tree.is_leaf
    prices = path.cut_at.copy()
    own = PruningPath.by_worth(tree, worth).cut_at[splits]
    prices[path.nodes_at(size_index)[splits]] = np.maximum(own, path.alphas[size_index - 1])
    return PruningPath(path.grown, prices)


def as_judged(tree: Tree, rule: EvidenceRule) -> Tree:
    """Return a tree that was grown on the rule's rows, with the moments that its evidence needs."""
    return tree.with_moments(rule.data, rule.rows) if rule.is_clipped else tree


def _has_signal(path: PruningPath, rule: EvidenceRule) -> bool:
    is_clear = path.alphas[0] > rule.price(_ALPHA_FOR_A_SIGNAL)
    return bool(is_clear) or some_column_still_matters(path.tree(0), rule, _ALPHA_FOR_RANKS)


def _capped(sequence: PruningPath, size_index: int) -> int:
    """Return a size that can be read, unless that would give up much of what this one explains."""
    most_leaves = readable_leaves(sequence.grown)
    readable = max(index_within(sequence, most_leaves), 1)
    if size_index <= readable:
        return size_index
    left = sequence.totals(lambda tree: deviance(tree)[:, None])[:, 0]
    lost = (left - left[size_index]) / left[0]
    if most_leaves > _READABLE_LEAVES:
        is_enough = lost[readable] <= _TOO_MUCH_LOST_OF_MANY
        return readable if is_enough else int(np.argmax(lost <= _LITTLE_LOST))
    needed = int((lost + _WORTH_A_LEAF * sequence.leaves)[: size_index + 1].argmin())
    return needed if lost[readable] - lost[needed] > _TOO_MUCH_LOST else readable


def unclipped(path: PruningPath, rule: EvidenceRule, data: Dataset, rows: Ints) -> PruningPath:
    """Return the same sizes, with the true means and gains of the rows that they were grown on."""
    if not rule.is_clipped:
        return path
    clipped = path.grown
    tree = clipped.with_moments(data, rows)
    true, seen = (drops(each, deviance(each)) for each in (tree, clipped))
    factors: Floats = np.divide(true, seen, out=np.zeros(tree.size), where=seen > 0)
    tests = stacked([tree.tests])
    for field in ("gain", "discount"):
        tests[field][tree.live_tests] *= np.repeat(factors, tree.nodes["test_count"])
    return path.mapped(lambda _: replace(tree, tests=tests))


def shrinkage_for(tree: Tree) -> float:
    """Work out how far to shrink the chances of a recommended tree: the less it explains, the
    further.
    """
    return 0.0 if tree.only_describes else tree.outcome.engine.shrinkage(tree)
