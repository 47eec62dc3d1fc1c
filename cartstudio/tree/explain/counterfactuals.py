"""The smallest change to a record that takes it somewhere else in the tree.

A change's size adds up over its columns: a number's move in standard deviations, and a fixed
amount for another category or for filling in or blanking a value.
"""

import heapq
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal, NamedTuple

import numpy as np

from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.kernels.records import Flags, Floats
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.column_profiles import ColumnProfile
from cartstudio.tree.explain.conditions import Allowed, Conditions, ways_on
from cartstudio.tree.explain.trace import Entries, entry_of, values_of
from cartstudio.tree.growing.rounding import threshold_between

OTHER_VALUE = 1.0
TO_BLANK = 3.0  # forgetting a value is seldom useful advice


class Change(NamedTuple):
    """A column's value must stand in this relation to the bound. A bound of NaN is a blank."""

    column: Column
    relation: Literal["=", "<=", ">=", ">", "flag"]  # "flag" is "=" in a column of 0 and 1
    bound: float


@dataclass(frozen=True)
class Counterfactual:
    node: int  # where the changed record arrives
    size: float
    entries: Entries  # just those that change
    changes: tuple[Change, ...]


@dataclass(frozen=True, eq=False)
class Counterfactuals:
    tree: Tree
    profiles: Sequence[ColumnProfile]
    entries: Entries
    locked: Collection[str] = ()

    def other_predictions(self, check: Callable[[], None] = lambda: None) -> list[Counterfactual]:
        """The smallest change to each other class, or to a higher and a lower mean, in order."""
        tree = self.tree
        values = values_of(self.tree, self.entries)
        (own,) = tree.route(list(values[:, None]))
        predictions = tree.node_value.alternatives(own)
        wanted = tree.is_leaf & (predictions != predictions[own])
        changes = []
        for leaf, size, conditions in self._nearest_first(values, wanted, check):
            changes.append(self._change(values, leaf, size, conditions))
            wanted &= predictions != predictions[leaf]
        return changes

    def way_into(self, node: int) -> Entries:
        """The entries to change so that the record passes through a node."""
        values = values_of(self.tree, self.entries)
        wanted = np.arange(self.tree.size) == node
        for _, size, conditions in self._nearest_first(values, wanted, lambda: None):
            return self._change(values, node, size, conditions).entries
        return {}

    def _nearest_first(
        self, values: Floats, wanted: Flags, check: Callable[[], None]
    ) -> Iterator[tuple[int, float, Conditions]]:
        """A best-first search, which works because a change only grows on the way down.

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
                value, change = _nearest(column, self.profiles[at], values[at], allowed)
                entries[column.name] = entry_of(column, value)
                changes.append(change)
        return Counterfactual(node, size, entries, tuple(changes))


def _nearest(
    column: Column, profile: ColumnProfile, value: float, allowed: Allowed
) -> tuple[float, Change]:
    """An allowed value that is as near as can be, and the change that it is an example of."""
    if not allowed.has_values:
        return math.nan, Change(column, "=", math.nan)
    start = profile.typical if math.isnan(value) else value
    if allowed.categories is not None:
        codes = np.flatnonzero(allowed.categories)
        near = start if column.kind == "ordered" else profile.typical
        code = float(codes[np.abs(codes - near).argmin()])
        if column.kind == "category" and allowed.rows is not None and allowed.rows[codes].any():
            code = float(codes[allowed.rows[codes].argmax()])
        return code, Change(column, "=", code)
    if allowed.holds(start):
        return start, Change(column, "=", start)
    is_date = column.kind in ("date", "time")
    if column.is_whole:
        is_down = start > allowed.high
        step = float(math.floor(allowed.high) if is_down else math.floor(allowed.low) + 1)
        if column.is_flag and step in (0, 1) and allowed.holds(step):
            return step, Change(column, "flag", step)
        if allowed.holds(step):
            return step, Change(column, "<=" if is_down else ">=", step)
    if start > allowed.high:
        whole = math.floor(allowed.high)
        nearest = whole if profile.is_whole and allowed.holds(whole) else allowed.high
        return nearest, Change(column, "<=", allowed.high)
    nearest = math.floor(allowed.low) + 1.0
    if not ((profile.is_whole or is_date) and allowed.holds(nearest)):
        top = min(allowed.high, allowed.low + profile.spread / 100)
        nearest = float(threshold_between(np.array([allowed.low]), np.array([top]), "number")[0])
        nearest = max(nearest, math.nextafter(allowed.low, math.inf))
    return nearest, Change(column, ">", allowed.low)
