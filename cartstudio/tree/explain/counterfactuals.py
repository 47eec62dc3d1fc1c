"""The smallest change to a record that takes it somewhere else in the tree.

A change's size adds up over its columns: a number's move in standard deviations, and a fixed
amount for another category or for filling in or blanking a value.
"""

import heapq
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

import numpy as np

from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.column_profiles import ColumnProfile
from cartstudio.tree.explain.conditions import Allowed, Conditions, ways_on
from cartstudio.tree.explain.regions import FAR, Regions
from cartstudio.tree.explain.trace import Entries, entry_of, values_of
from cartstudio.tree.growing.rounding import threshold_between

NO_GOAL = -1
OTHER_VALUE = 1.0
TO_BLANK = 1000.0  # Forgetting a value is advice of the last resort.


class Change(NamedTuple):
    """All the values of a column that would do."""

    column: Column
    allowed: Allowed


@dataclass(frozen=True)
class Counterfactual:
    node: int  # This is where the changed record arrives.
    size: float
    entries: Entries  # These are just the values that change.
    changes: tuple[Change, ...]


@dataclass(frozen=True, eq=False)
class Counterfactuals:
    tree: Tree
    profiles: Sequence[ColumnProfile]
    entries: Entries
    locked: Collection[str] = ()

    def smallest(
        self, goals: Ints, check: Callable[[], None] = lambda: None
    ) -> list[Counterfactual]:
        """Return the smallest change that reaches each goal, in order of size.

        `goals` has a number for each node, or NO_GOAL. Nodes with one number are alternatives."""
        values = values_of(self.tree, self.entries)
        wanted = goals != NO_GOAL
        changes = []
        for leaf, size, conditions in self._nearest_first(values, wanted, check):
            changes.append(self._change(values, leaf, size, conditions))
            wanted &= goals != goals[leaf]
        return changes

    def widened(self, found: Counterfactual, is_alike: Flags) -> Counterfactual:
        """Return a change to one column, with its range run on through the leaves that answer
        alike.
        """
        if len(found.changes) > 1 or not found.changes[0].allowed.has_values:
            return found
        column, allowed = found.changes[0]
        at = self.tree.schema.columns.index(column)
        line = Regions.of(self.tree, values_of(self.tree, self.entries), [at])
        lows, highs = line.boxes[~is_alike[line.leaves] & ~np.isnan(line.boxes[:, 0]), :2].T
        if allowed.categories is not None:
            codes = np.arange(len(allowed.categories))[:, None]
            wider = replace(allowed, categories=~((lows < codes) & (codes <= highs)).any(axis=1))
        else:
            low = highs[highs <= allowed.low].max(initial=-math.inf)
            high = lows[lows >= min(allowed.high, FAR)].min(initial=math.inf)
            wider = replace(allowed, low=float(low), high=float(high))
        return replace(found, changes=(Change(column, wider),))

    def way_into(self, node: int) -> Entries:
        """Return the entries to change so that the record passes through a node."""
        values = values_of(self.tree, self.entries)
        wanted = np.arange(self.tree.size) == node
        for _, size, conditions in self._nearest_first(values, wanted, lambda: None):
            return self._change(values, node, size, conditions).entries
        return {}

    def _nearest_first(
        self, values: Floats, wanted: Flags, check: Callable[[], None]
    ) -> Iterator[tuple[int, float, Conditions]]:
        """Run a best-first search, which works because a change only grows on the way down.

        The caller may shrink `wanted` between results."""
        tree = self.tree
        order = count()
        leads_on = tree.sum_below(wanted) > 0
        waiting: list[tuple[float, int, int, int, Conditions]] = [(0.0, 0, next(order), 0, {})]
        while waiting and leads_on[0]:
            check()
            size, _, _, node, conditions = heapq.heappop(waiting)
            if wanted[node]:
                yield node, size, conditions
                leads_on = tree.sum_below(wanted) > 0
            elif leads_on[node] and not tree.is_leaf[node]:
                children = tree.children(node)
                for branch, onward in ways_on(tree, node, conditions):
                    if not leads_on[children[branch]]:
                        continue
                    moves = [
                        self._distance(at, values[at], allowed)
                        for at, allowed in onward.items()
                        if not allowed.holds(values[at])
                    ]
                    if sum(moves) < math.inf:
                        entry = (sum(moves), len(moves), next(order), children[branch], onward)
                        heapq.heappush(waiting, entry)

    def _distance(self, at: int, value: float, allowed: Allowed) -> float:
        column = self.tree.schema.columns[at]
        if column.name in self.locked:
            return math.inf
        if not allowed.has_values:
            return TO_BLANK
        if column.has_categories or math.isnan(value):
            return OTHER_VALUE
        return (
            max(allowed.low - float(value), float(value) - allowed.high) / self.profiles[at].spread
        )

    def _change(
        self, values: Floats, node: int, size: float, conditions: Conditions
    ) -> Counterfactual:
        entries = {}
        changes = []
        for at, allowed in conditions.items():
            if not allowed.holds(values[at]):
                column = self.tree.schema.columns[at]
                value = _nearest(column, self.profiles[at], values[at], allowed)
                entries[column.name] = entry_of(column, value)
                changes.append(Change(column, allowed))
        return Counterfactual(node, size, entries, tuple(changes))


def _nearest(column: Column, profile: ColumnProfile, value: float, allowed: Allowed) -> float:
    """Return an allowed value that is as near as can be."""
    if not allowed.has_values:
        return math.nan
    start = profile.typical if math.isnan(value) else value
    if allowed.categories is not None:
        codes = np.flatnonzero(allowed.categories)
        if column.kind == "category" and allowed.rows is not None and allowed.rows[codes].any():
            return float(codes[allowed.rows[codes].argmax()])
        near = start if column.kind == "ordered" else profile.typical
        return float(codes[np.abs(codes - near).argmin()])
    if allowed.holds(start):
        return start
    is_whole = column.is_whole or profile.is_whole
    if start > allowed.high:
        whole = float(math.floor(allowed.high))
        return whole if is_whole and allowed.holds(whole) else allowed.high
    whole = math.floor(allowed.low) + 1.0
    if (is_whole or column.kind in ("date", "time")) and allowed.holds(whole):
        return whole
    top = min(allowed.high, allowed.low + profile.spread / 100)
    nearest = float(threshold_between(np.array([allowed.low]), np.array([top]), "number")[0])
    return max(nearest, math.nextafter(allowed.low, math.inf))
