"""A split's gain, worked out in figures that give the same results on a calculator."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from cartstudio.tree.core.fans import branches_of
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.mean_value import MeanValue
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.growing.splits import impurity

MOST_TERMS = 6  # A sum over more classes or branches than this is given as its result.
_LARGEST_DENOMINATOR = 100
_PLACES = range(3, 13)


@dataclass(frozen=True, eq=False)
class Working:
    """The gain is `own` less `mean`. All are rounded to as few places as keep that true."""

    own: float  # This is the impurity at the split.
    parts: Floats  # This is the impurity in each branch.
    weights: Floats  # These are by (branch, class).
    mean: float  # This is the mean of the parts, each by the weight of its branch.
    # The impurities have so many decimal places. It is negative for tens, hundreds and so on.
    places: int
    gain: float
    gain_places: int
    is_in_fractions: bool = False  # Every figure is exactly a simple fraction, and is not rounded.

    @classmethod
    def rounded(
        cls, own: float, parts: Floats, weights: Floats, places: int, gain: float, gain_places: int
    ) -> "Working":
        parts = np.array([abs(round(part, places)) for part in parts.tolist()])
        sizes = weights.sum(axis=1)
        mean = float(sizes @ parts / sizes.sum())
        if len(parts) > MOST_TERMS:
            mean = round(mean, places)
        own = abs(round(float(own), places))
        return cls(own, parts, weights, mean, places, round(float(gain), gain_places), gain_places)

    @property
    def adds_up(self) -> bool:
        return abs(self.own - self.mean - self.gain) < 0.499 * 10.0**-self.gain_places


def working_of_classes(
    tree: Tree, node: int, is_entropy: bool, beside: Tree | None = None
) -> Working:
    """`beside` has another split at this node, whose working will be written in the same way."""
    splits = [_branch_weights(each, node) for each in (tree, beside) if each is not None]
    gains = [_gain(exact, is_entropy) for exact in splits]
    shown = _told_apart(gains, list(map(gain_places, gains)))
    if not is_entropy and all(map(_has_simple_fractions, splits, gains)):
        own, parts = _impurities(splits[0], is_entropy)
        return Working(own, parts, splits[0], own - gains[0], 0, gains[0], shown[0], True)

    def rounded(at: int, places: int) -> Working:
        weights = _rounded(splits[at], places + 1)
        own, parts = _impurities(weights, is_entropy)
        return Working.rounded(own, parts, weights, places, gains[at], shown[at])

    return _briefest(rounded, len(splits), _PLACES)


def working_of_number(
    tree: Tree,
    node: int,
    beside: Tree | None = None,
    value_of: Callable[[Tree], MeanValue] = lambda tree: tree.mean_value,
) -> Working:
    trees = [each for each in (tree, beside) if each is not None]
    values = list(map(value_of, trees))
    own = values[0].variance[node]
    gains = [
        drop_in_squares(each, node, value) / value.weight[node]
        for each, value in zip(trees, values, strict=True)
    ]
    three_digits = [2 - math.floor(math.log10(gain or own or 1)) for gain in gains]
    shown = _told_apart(gains, three_digits)

    def rounded(at: int, places: int) -> Working:
        children = branches_of(trees[at], node)
        weights = _rounded(values[at].weight[children, None], places - shown[at] + 4)
        parts = values[at].variance[children]
        return Working.rounded(own, parts, weights, places, gains[at], shown[at])

    return _briefest(rounded, len(trees), range(max(shown) + 1, max(shown) + 10))


def _briefest(rounded: Callable[[int, int], Working], count: int, tried: range) -> Working:
    """The first of `count` splits, in the fewest places at which they all add up."""
    for places in tried:
        workings = [rounded(at, places) for at in range(count)]
        if all(working.adds_up for working in workings):
            break
    return workings[0]


def _told_apart(gains: list[float], places: list[int]) -> list[int]:
    """Two gains that differ get places enough to show it."""
    if len(gains) == 2 and not are_equal_gains(*gains):
        while round(gains[0], min(places)) == round(gains[1], min(places)):
            places = [min(places) + 1] * 2
    return places


def are_equal_gains(one: float, other: float) -> bool:
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-15)


def _impurities(weights: Floats, is_entropy: bool) -> tuple[float, Floats]:
    """The impurity at a split, and in each of its branches."""
    return float(impurity(weights.sum(axis=0), is_entropy)), impurity(weights, is_entropy)


def _has_simple_fractions(weights: Floats, gain: float) -> bool:
    if len(weights) > MOST_TERMS or (weights != weights.round()).any():
        return False
    own, parts = _impurities(weights, is_entropy=False)
    return all(abs(simple_fraction(each) - each) < 1e-14 for each in (own, *parts, gain))


def simple_fraction(value: float) -> Fraction:
    """Return the nearest fraction that can be taken in at a glance."""
    return Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)


def gain_places(gain: float) -> int:
    """Three decimal places, or as many more as a small gain needs to show two digits."""
    return 1 - math.floor(math.log10(gain)) if 1e-7 < gain < 0.01 else 3


def gain_for_each_row(tree: Tree, node: int, gain: float) -> float:
    """Return the drop in impurity that a test's total gain comes to."""
    return max(gain, 0) / float(tree.totals[node] @ tree.schema.loss.split_weights)


def drop_in_squares(tree: Tree, node: int, value: MeanValue | None = None) -> float:
    risk = (value or tree.mean_value).risk
    drop = float(risk[node] - risk[branches_of(tree, node)].sum())
    return drop if drop > 1e-12 * risk[node] else 0.0


def gain_at(tree: Tree, node: int, settings: Settings) -> float:
    """Return the gain of a node's split, by which it can be compared with another split there."""
    return tree.outcome.engine.gain_at(tree, node, settings)


def drop_in_impurity(tree: Tree, node: int, settings: Settings) -> float:
    return _gain(_branch_weights(tree, node), settings.uses_entropy)


def _branch_weights(tree: Tree, node: int) -> Floats:
    """Return the weight that the split's rows had in choosing it, by (branch, class)."""
    return np.asarray(tree.totals[branches_of(tree, node)] * tree.schema.loss.split_weights)


def _gain(branches: Floats, is_entropy: bool) -> float:
    mean = branches.sum(axis=1) @ impurity(branches, is_entropy) / branches.sum()
    return max(float(impurity(branches.sum(axis=0), is_entropy) - mean), 0.0)


def _rounded(weights: Floats, digits: int) -> Floats:
    """The lightest branch keeps this many digits, and counts of rows stay as they are."""
    sizes = weights.sum(axis=1)
    return weights.round(max(digits - 1 - int(np.floor(np.log10(sizes[sizes > 0].min()))), 0))
