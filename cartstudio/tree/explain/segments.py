"""A tree's leaves as segments: ranked by the chance of one class, or by their mean."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.conditions import conditions_at, conditions_of_leaves
from cartstudio.tree.explain.segment_keys import segment_key


@dataclass(frozen=True, eq=False)
class Segments:
    """Every array is in the order of rank, and describes the training rows.

    A tree of classes with none wanted has no ranking: its leaves keep their order.
    """

    tree: Tree
    wanted: int | None = None
    names_by_key: Mapping[str, str] = field(default_factory=dict)  # See `key`.

    def __len__(self) -> int:
        return self.tree.leaf_count

    @cached_property
    def _ranking(self) -> Floats | None:
        return self.tree.node_value.ranking(self.tree.leaves, self.wanted)

    @property
    def is_ranked(self) -> bool:
        return self._ranking is not None

    @cached_property
    def leaves(self) -> Ints:
        """Return the leaves from the highest down. Of two that tie, the larger comes first."""
        leaves = self.tree.leaves
        if self._ranking is None:
            return leaves
        return leaves[np.lexsort((-self.tree.rows[leaves], -self._ranking))]

    @cached_property
    def ranks(self) -> Ints:
        """Return the rank of each node, counted from 1. A split has 0."""
        ranks = np.zeros(self.tree.size, np.int64)
        ranks[self.leaves] = np.arange(1, len(self) + 1)
        return ranks

    @cached_property
    def rows(self) -> Ints:
        return self.tree.rows[self.leaves]

    @cached_property
    def weights(self) -> Floats:
        """Return the rows, under their weights and the user's priors."""
        return self.tree.node_value.sizes(self.leaves)

    @cached_property
    def values(self) -> Floats:
        """Return the mean, or the share of the class wanted, or else that of the class
        predicted.
        """
        return self.tree.node_value.measure(self.leaves, self.wanted)

    @cached_property
    def chances(self) -> Floats:
        """Return the chance that scoring gives a new row.

        It trusts a small segment's share less.
        """
        return self.tree.node_value.yields(self.leaves, self.wanted)

    @cached_property
    def ranges(self) -> tuple[Floats, Floats]:
        """Find where the share or the mean of new rows should lie."""
        return self.tree.node_value.interval(self.leaves, self.wanted)

    @cached_property
    def spreads(self) -> tuple[Floats, Floats] | None:
        """Where most single rows lie, if a number is predicted."""
        return self.tree.node_value.spread(self.leaves)

    @cached_property
    def overall(self) -> float:
        if self.is_ranked:
            return float(self.tree.node_value.measure(np.zeros(1, np.int64), self.wanted)[0])
        return float(self.values @ self.weights / self.weights.sum())

    @cached_property
    def has_total(self) -> bool:
        """Return whether lifts and shares of the total mean anything, as they do not below zero."""
        caveats = self.tree.outcome.caveats(self.tree).values()
        are_known = all(marks[self.leaves].all() for marks in caveats)
        adds_up = self.is_ranked and self.tree.node_value.has_total and are_known
        return adds_up and self.overall > 0 and bool(self.values.min() >= 0)

    @cached_property
    def lifts(self) -> Floats:
        return self.values / self.overall

    @cached_property
    def rows_so_far(self) -> Floats:
        return _running_share(self.weights)

    @cached_property
    def found_so_far(self) -> Floats:
        """Return the running share of the class that is wanted, or of the number's total."""
        return _running_share(self.weights * self.values)

    def key(self, at: int) -> str:
        """What the name of the segment in this place of the ranking is kept under."""
        return segment_key(self.tree, conditions_at(self.tree, int(self.leaves[at])))

    @cached_property
    def names(self) -> dict[int, str]:
        """Return the names that the user has given, by the segment's place in the ranking."""
        if not self.names_by_key:
            return {}
        return {
            int(self.ranks[leaf]) - 1: name
            for leaf, conditions in conditions_of_leaves(self.tree)
            if (name := self.names_by_key.get(segment_key(self.tree, conditions)))
        }

    # Not translated: these are the headings of Python's table.
    def table(self, rules: Mapping[int, str]) -> pd.DataFrame:
        """Return the table with its figures unrounded. `rules` holds the text for each leaf."""
        headings = self.tree.outcome.headings
        figures = {headings.measure: self.values}
        if self.spreads is not None:
            figures["typically from"], figures["typically to"] = self.spreads
        figures["likely from"], figures["likely to"] = self.ranges
        figures |= self.tree.node_value.further_figures(self.leaves)
        if self.has_total:
            figures["lift"] = self.lifts
        columns = {
            "rank": np.arange(1, len(self) + 1),
            "leaf": np.searchsorted(self.tree.leaves, self.leaves) + 1,
            "name": pd.Series([self.names.get(at) for at in range(len(self))], dtype="str"),
            "rule": [rules[leaf] for leaf in self.leaves.tolist()],
            "rows": self.rows,
            **{name: np.where(self.rows > 0, each, np.nan) for name, each in figures.items()},
        }
        if not self.names:
            del columns["name"]
        if self.is_ranked:
            columns["rows so far"] = self.rows_so_far
        else:
            del columns["rank"]
            columns["predicts"] = list(map(self.tree.class_value.label, self.leaves))
        if self.has_total:
            columns[headings.so_far] = self.found_so_far
        return pd.DataFrame(columns)


def class_wanted(tree: Tree, looking_for: object) -> int | None:
    """Return the number of the class that is named, or else of the usual one of two."""
    if looking_for is None:
        return tree.node_value.usually_wanted
    return tree.outcome.class_wanted(looking_for)


def _running_share(amounts: Floats) -> Floats:
    running = np.cumsum(amounts)
    return np.asarray(running / running[-1])
