"""Why the result has moved in newer rows: overall, by mix, within segments, and where most."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.kernels.records import Flags, Floats
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.contrasts import FEWEST_ROWS, Contrast, Sums
from cartstudio.tree.drift.measure import Measure
from cartstudio.tree.drift.places import MOST_PLACES, Binned, Condition, Pool, places_in
from cartstudio.tree.drift.report import Compared, Drift
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.shares import FALSE_ALARMS, critical_z

_MOST_ROWS = 100_000  # So many of each file are searched. The figures are of all the rows.
_OPTIMISM = 1.0  # A node was chosen for its training mean, so it must pass by this much more.


class SharedColumn(NamedTuple):
    """A column that both files have, with its encoded values in every row of each."""

    column: Column
    then: Floats
    now: Floats


class Change(NamedTuple):
    """The share or the mean of some rows, and how many they are, in each file."""

    then: float
    now: float
    rows_then: int
    rows_now: int

    @classmethod
    def of(cls, then: Sums, now: Sums, at: int = 0) -> "Change":
        means = float(then.mean[at]), float(now.mean[at])
        return cls(*means, round(then.rows[at]), round(now.rows[at]))

    @property
    def impact(self) -> float:
        """Return the size of the change, summed over the newer rows."""
        return abs(self.now - self.then) * self.rows_now


class Place(NamedTuple):
    """Rows whose result has changed beyond the rest. They are a node, or meet some conditions."""

    change: Change
    conditions: tuple[Condition, ...] = ()
    node: int | None = None


@dataclass(frozen=True, eq=False)
class Movement:
    tree: Tree
    focus: int | None  # The class whose share is followed, if it is a share.
    overall: Change
    is_clear: bool  # The overall change is beyond chance.
    mix: float  # The change if each segment had kept its result, and only their sizes had moved.
    places: tuple[Place, ...]
    elsewhere: Change | None  # The rows in no place, if there is a place and enough are left.
    has_searched_columns: bool  # Otherwise only the tree's nodes could be searched.

    @property
    def within(self) -> float:
        """Return the part of the change that happened within the segments."""
        return self.overall.now - self.overall.then - self.mix


def movement_of(drift: Drift, columns: Iterable[SharedColumn]) -> Movement | None:
    """Explain why the result moved, or return None without enough comparable true answers."""
    compared = drift.compared
    if compared is None or drift.doubt or len(compared.newer.rows) < FEWEST_ROWS:
        return None
    tree = drift.tree
    measure = tree.outcome.measure(tree, compared.newer, drift.looking_for)
    if measure is None:
        return None
    then, now = _by_node(tree, measure, compared)
    leaves = tree.leaves
    promised = np.where(then.rows > 0, then.mean, measure.means)
    mix = float(np.average(promised[leaves], weights=now.weight[leaves]) - then.mean[0])
    if compared.training is None:
        places, elsewhere = _nodes_that_moved(drift, measure, then, now)
    else:
        effects = then.design_effect, now.design_effect
        places, elsewhere = _places_that_moved(tree, measure, compared, effects, list(columns))
    has_rest = places and min(elsewhere.rows_then, elsewhere.rows_now) >= FEWEST_ROWS
    return Movement(
        tree=tree,
        focus=measure.focus,
        overall=Change.of(then, now),
        is_clear=_is_clear(then, now, measure),
        mix=mix,
        places=tuple(sorted(places, key=lambda place: -place.change.impact)),
        elsewhere=elsewhere if has_rest else None,
        has_searched_columns=compared.training is not None,
    )


def _by_node(tree: Tree, measure: Measure, compared: Compared) -> tuple[Sums, Sums]:
    """Give each node's sums then and now.

    The tree itself knows the first, even without its rows.
    """
    training, newer, leaves = compared
    amounts = measure.of(newer)
    effect = newer.design_effect(amounts)
    by_leaf = Sums.by(leaves[newer.rows], tree.size, amounts, newer.weights, effect)
    weight = tree.node_value.weight
    squares = measure.variances + measure.means**2
    figures = np.column_stack([tree.rows, weight, weight * measure.means, weight * squares])
    then_effect = effect if training is None else training.design_effect(measure.of(training))
    return Sums(figures, then_effect), Sums(tree.sum_below(by_leaf.figures), effect)


def _is_clear(then: Sums, now: Sums, measure: Measure) -> bool:
    pooled = Sums(then.figures[:1] + now.figures[:1], 1.0).variance[0]
    variance = sum(
        max(each.variance[0], pooled) * each.design_effect / each.rows[0] for each in (then, now)
    )
    needed = critical_z(measure.choices, FALSE_ALARMS) * np.sqrt(variance)
    return bool(abs(now.mean[0] - then.mean[0]) > needed)


def _nodes_that_moved(
    drift: Drift, measure: Measure, then: Sums, now: Sums
) -> tuple[list[Place], Change]:
    """Without training's rows, only a node has a result to compare with."""
    tree = drift.tree
    assert drift.outcomes is not None
    # The check's own test of each node allows for a change of mix below it.
    is_open = drift.outcomes.is_changed.copy()
    needed = critical_z(tree.size, FALSE_ALARMS) + _OPTIMISM
    rest = [Sums(each.figures[:1], each.design_effect) for each in (then, now)]
    places: list[Place] = []
    while len(places) < MOST_PLACES:
        z = np.where(is_open, Contrast(then, now, *rest).z_beyond_even(measure.ends), 0)
        node = int(z.argmax())
        if z[node] <= needed:
            break
        places.append(Place(Change.of(then, now, node), node=node))
        is_chosen = np.arange(tree.size) == node
        is_open &= ~tree.hidden_by(is_chosen)
        is_open[tree.path(node)] = False
        rest[0] = rest[0].less(Sums(then.figures[is_chosen], 1.0))
        rest[1] = rest[1].less(Sums(now.figures[is_chosen], 1.0))
    return places, Change.of(rest[0], rest[1])


def _places_that_moved(
    tree: Tree,
    measure: Measure,
    compared: Compared,
    effects: tuple[float, float],
    columns: list[SharedColumn],
) -> tuple[list[Place], Change]:
    training, newer, leaves = compared
    assert training is not None
    old = training.at_most(_MOST_ROWS)
    new = newer.at_most(_MOST_ROWS)
    amounts = np.append(measure.of(old), measure.of(new))
    weights = np.append(old.weights, new.weights)
    reached = np.append(tree.route(old.data.values, old.rows), leaves[new.rows])
    residuals = amounts - Sums.by(reached, tree.size, amounts, weights, 1.0).mean[reached]
    is_newer = np.arange(len(amounts)) >= len(old.rows)
    pool = Pool(is_newer, amounts, residuals, weights, effects, measure.ends)
    binned = [
        Binned.of(each.column, np.append(each.then[old.rows], each.now[new.rows]))
        for each in columns
    ]
    by_name = {each.column.name: each for each in columns}

    def change(is_then: Flags, is_now: Flags) -> Change:
        return Change.of(_sums(training, is_then, measure), _sums(newer, is_now, measure))

    places = []
    rest = [np.ones(len(each.rows), bool) for each in (training, newer)]
    for conditions in places_in(pool, binned):
        pairs = [(each, by_name[each.column.name]) for each in conditions]
        is_then = np.all([each.holds(own.then[training.rows]) for each, own in pairs], axis=0)
        is_now = np.all([each.holds(own.now[newer.rows]) for each, own in pairs], axis=0)
        places.append(Place(change(is_then, is_now), conditions))
        rest = [rest[0] & ~is_then, rest[1] & ~is_now]
    return places, change(*rest)


def _sums(sample: Sample, is_in: Flags, measure: Measure) -> Sums:
    part = replace(sample, rows=sample.rows[is_in])
    return Sums.by(np.zeros(len(part.rows), np.int64), 1, measure.of(part), part.weights, 1.0)
