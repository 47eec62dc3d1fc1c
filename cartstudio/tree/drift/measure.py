"""The one figure of an outcome that is followed from training to newer rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.sample import Sample


@dataclass(frozen=True, eq=False)
class Measure:
    """A mean over rows. The share of a class is the mean of ones and zeros."""

    of: Callable[[Sample], Floats]  # It gives each row's amount.
    means: Floats  # These and the variances are training's, by node.
    variances: Floats
    ends: tuple[float, ...]  # A change in proportion is measured from one of these.
    focus: int | None = None  # The class, if it is a share.
    choices: int = 1  # The class was chosen among this many for how far it moved.


def class_share(tree: Tree, newer: Sample, wanted: int | None) -> Measure | None:
    """Return the share of the class that is wanted, or else of the one whose share has moved most.

    It is None with the user's own class shares, as a file's mix of classes then means nothing.
    """
    if tree.schema.loss.has_priors:
        return None
    value = tree.class_value
    focus = value.usually_wanted if wanted is None else wanted
    choices = 1
    if focus is None:
        choices = len(value.classes)
        totals = newer.data.totals(newer.rows[newer.data.classes[newer.rows] != NO_CLASS])
        moves = totals / newer.weights.sum() - value.shares(0)
        focus = int(np.abs(value.members(np.arange(choices)) @ moves).argmax())
    members = np.append(value.members(focus), False)  # The last is for NO_CLASS.

    def is_focus(sample: Sample) -> Floats:
        return np.asarray(members[sample.data.classes[sample.rows]], np.float64)

    shares = value.measure(np.arange(tree.size), focus)
    return Measure(is_focus, shares, shares * (1 - shares), (0.0, 1.0), focus, choices)


def mean_amount(tree: Tree) -> Measure:
    value = tree.mean_value
    means = value.prediction
    # Amounts on both sides of zero have a mean near it, of which a proportion says nothing.
    has_one_sign = (means >= 0).all() or (means <= 0).all()
    ends = (0.0,) if has_one_sign else ()
    return Measure(lambda sample: sample.data.numbers[sample.rows], means, value.variance, ends)
