"""Each node's size and outcome, in training and in newer rows."""

from dataclasses import dataclass, replace

import numpy as np

from cartstudio.messages import Message
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.evidence import keeps_scale, tells_classes_apart, tells_numbers_apart
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.shares import FALSE_ALARMS, Shift, critical_z

_LEAST_SIZE_GAP = 0.02
# This is a multiple of the table's p(1 - p), so that a rare class can change too.
_LEAST_OUTCOME_GAP = 0.25
# A split is chosen for how far its branches lie apart, so a node's training share is allowed to be
# out by this many of its standard errors, besides chance.
_OPTIMISM = 1.5
_FEWEST_EXPECTED = 5
_FEWEST_EXPECTED_IN_ONE_LEAF = 20  # This applies where no order of leaves can bear the tree out.
# This is a share of the table's standard deviation or, if less, of the size of the tree's answers.
_LEAST_MEAN_GAP = 0.2
_FEWEST_FOR_A_MEAN = 10


@dataclass(frozen=True, eq=False)
class Changes:
    """A figure for each node, in training and now. It is NaN where the node has no rows."""

    then: Floats
    now: Floats
    is_changed: Flags


@dataclass(frozen=True, eq=False)
class OutcomeChanges(Changes):
    weight: Floats  # This is each node's share of the newer rows that have a true class.
    is_informative: bool  # The rows bear the tree out, so that no change means something.
    followed: Ints | None = None  # By node, the class whose share is compared, if it is a share.
    doubt: Message | None = None  # This says why nothing could be compared.

    def class_at(self, node: int) -> int | None:
        return None if self.followed is None else int(self.followed[node])


def size_changes(tree: Tree, training: Sample | None, newer: Sample, leaves: Ints) -> Changes:
    """Give each node's share of the rows. `leaves` says where each row of the newer data ends."""
    reached = leaves[newer.rows]
    effect = newer.design_effect(reached)
    then_effect = effect  # This is the best guess, for a tree that was saved without its rows.
    if training is not None:
        some = training.at_most(200_000)
        then_effect = some.design_effect(tree.route(some.data.values, some.rows))
    then = tree.node_value.weight
    now = tree.sum_below(np.bincount(reached, newer.weights, tree.size))
    sizes = Shift(
        then / then[0], (now / now[0]).clip(0, 1), tree.rows[0] / then_effect, len(reached) / effect
    )
    is_sure = sizes.share_z() > critical_z(tree.leaf_count, FALSE_ALARMS / 2)
    is_changed = tree.is_leaf & is_sure & sizes.shares_differ_by(_LEAST_SIZE_GAP)
    return Changes(sizes.then, sizes.now, is_changed)


def outcome_changes(
    tree: Tree, training: Sample | None, newer: Sample, leaves: Ints, looking_for: int | None
) -> OutcomeChanges:
    """Return the share of the class that is looked for, or else of the class that each node
    predicts.

    Branches are tested too, as leaves may be too small to show a change. A branch is promised its
    leaves' shares in the newer rows' mix, so that a change of mix alone is no change of outcome.
    """
    value = tree.class_value
    count = len(value.classes)
    if tree.schema.loss.has_priors:
        newer = _in_training_mix(tree, newer)
    reached = leaves[newer.rows]
    classes = newer.data.classes[newer.rows]
    cells = reached * (count + 1) + np.where(classes == NO_CLASS, count, classes)
    totals = np.bincount(cells, newer.weights, tree.size * (count + 1)).reshape(tree.size, -1)
    in_leaf = totals.sum(axis=1)
    shares = value.evidence / value.evidence.sum(axis=1, keepdims=True)
    promised = tree.sum_below(shares * in_leaf[:, None]).clip(0)
    delivered = tree.sum_below(totals).clip(0)
    rows = tree.sum_below(np.bincount(reached, minlength=tree.size))
    weight = np.where(rows > 0, tree.sum_below(in_leaf), np.nan)

    effect = newer.design_effect(classes)
    then_effect = effect
    if training is not None:
        then_effect = training.design_effect(training.data.classes[training.rows])
    followed = value.prediction if looking_for is None else np.full(tree.size, looking_for)
    members = value.members(followed)

    def own(by_class: Floats) -> Floats:
        return np.asarray((by_class[:, :count] * members).sum(axis=1))

    outcomes = Shift(
        (own(promised) / weight).clip(0, 1),
        (own(delivered) / weight).clip(0, 1),
        _promising_rows(tree, in_leaf) / then_effect,
        rows / effect,
    )
    overall = own(shares[:1])
    is_changed = shares_have_changed(outcomes, overall)
    expected = rows[0] / effect * min(overall[0], 1 - overall[0])
    met = np.flatnonzero(in_leaf)
    if len(met) == 1:
        is_informative = expected >= _FEWEST_EXPECTED_IN_ONE_LEAF
    else:
        is_informative = expected >= _FEWEST_EXPECTED and tells_classes_apart(
            value.probabilities(met), totals[met, :-1].astype(np.float64), rows[0] / effect
        )

    # What is shown follows the user's priors, as the tree's own boxes do.
    factors = np.append(tree.schema.loss.weighed(np.ones(count)), 1)
    promised = np.where((rows > 0)[:, None], promised, shares) * factors[:-1]
    delivered = delivered * factors
    return OutcomeChanges(
        then=own(promised) / promised.sum(axis=1),
        now=own(delivered) / np.where(rows > 0, delivered.sum(axis=1), np.nan),
        is_changed=is_changed,
        followed=followed,
        weight=np.nan_to_num(weight / weight[0]),
        is_informative=is_informative,
    )


def shares_have_changed(shares: Shift, overall: Floats | float) -> Flags:
    """Marks the nodes whose share has moved by enough to matter, and beyond chance."""
    is_large = shares.shares_differ_by(_LEAST_OUTCOME_GAP * overall * (1 - overall))
    return np.asarray(is_large & (shares.share_z() > _z_needed(shares)))


def mean_changes(
    tree: Tree, training: Sample | None, newer: Sample, leaves: Ints
) -> OutcomeChanges:
    """Do for a regression tree what `outcome_changes` does for classes."""
    value = tree.mean_value
    reached = leaves[newer.rows]
    actual = newer.data.numbers[newer.rows]
    predicted = value.prediction[reached]
    errors = actual - predicted
    rows = tree.sum_below(np.bincount(reached, minlength=tree.size))
    in_leaf = np.bincount(reached, newer.weights, tree.size).astype(np.float64)
    weight = np.where(rows > 0, tree.sum_below(in_leaf), np.nan)

    def average(by_row: Floats) -> Floats:
        sums = np.bincount(reached, newer.weights * by_row, tree.size)
        return np.asarray(tree.sum_below(sums) / weight)

    effect = newer.design_effect(actual)
    then_effect = effect
    if training is not None:
        then_effect = training.design_effect(training.data.numbers[training.rows])
    bias = average(errors)
    promised = np.where(rows > 0, average(predicted), value.prediction)
    means = Shift(
        promised, promised + bias, _promising_rows(tree, in_leaf) / then_effect, rows / effect
    )
    # A leaf's own training rows understate its spread, and a few new ones may too.
    above = value.variance[np.maximum(tree.parent, 0)]
    variance = np.maximum(value.variance, above)
    variance = np.maximum(variance, average(errors**2) - bias**2)
    with np.errstate(divide="ignore", invalid="ignore"):
        z = means.gap / np.sqrt(variance / means.then_rows + variance / means.now_rows)
    size = np.average(np.abs(value.prediction[tree.leaves]), weights=value.weight[tree.leaves])
    is_large = means.gap >= _LEAST_MEAN_GAP * min(np.sqrt(value.variance[0]), size)
    is_changed = is_large & (z > _z_needed(means)) & (means.now_rows >= _FEWEST_FOR_A_MEAN)
    worth = rows[0] / effect
    is_informative = (
        worth >= _FEWEST_FOR_A_MEAN
        and keeps_scale(predicted, newer, variance[0], worth)
        and (np.ptp(predicted) == 0 or tells_numbers_apart(predicted, newer, worth))
    )
    return OutcomeChanges(
        then=means.then,
        now=means.now,
        is_changed=is_changed,
        weight=np.nan_to_num(weight / weight[0]),
        is_informative=is_informative,
    )


def _promising_rows(tree: Tree, in_leaf: Floats) -> Floats:
    """Give each node the training rows' worth behind its leaves' figures in this mix."""
    with np.errstate(divide="ignore", invalid="ignore"):
        squares = tree.sum_below(in_leaf**2 / np.maximum(tree.rows, 1))
        return np.asarray(tree.sum_below(in_leaf) ** 2 / squares)


def _z_needed(outcomes: Shift) -> Floats:
    """Return the z that each node's change of outcome must pass to count as more than chance."""
    training_part = np.sqrt(outcomes.now_rows / np.add(outcomes.now_rows, outcomes.then_rows))
    training_part[0] = 0  # Nobody chose the root.
    tests = int(np.count_nonzero(outcomes.now_rows))
    return np.asarray(critical_z(tests, FALSE_ALARMS) + _OPTIMISM * training_part)


def _in_training_mix(tree: Tree, newer: Sample) -> Sample:
    """Weighs the rows to training's mix of classes, as with priors a file's own means nothing."""
    data = newer.data
    totals = tree.totals[0]
    is_known = data.classes[newer.rows] != NO_CLASS
    own = data.totals(newer.rows[is_known])
    factors = np.divide(totals / totals.sum() * own.sum(), own, np.ones(len(own)), where=own > 0)
    weights = np.where(data.classes == NO_CLASS, 1, factors[data.classes])
    if data.weights is not None:
        weights = weights * data.weights
    return Sample(replace(data, weights=weights), newer.rows)
