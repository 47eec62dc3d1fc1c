"""Rows to compare, and how much evidence they hold."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import design_effect
from cartstudio.tree.core.kernels.records import Floats, Ints


@dataclass(frozen=True, eq=False)
class Sample:
    data: Dataset
    rows: Ints  # Each row is listed as often as it counts.
    has_only_averages: bool = False  # Its numbers are right by leaf, but not row by row.

    @classmethod
    def of(cls, data: Dataset) -> "Sample":
        """Return every row that counts, including those that have no class."""
        rows = np.arange(len(data.classes))
        if data.weights is not None:
            rows = rows[data.weights > 0]
        if data.frequencies is not None:
            rows = np.repeat(rows, data.frequencies[rows])
        return cls(data, rows)

    @cached_property
    def weights(self) -> Floats:
        return self.data.weights_or_ones(self.rows)

    def at_most(self, count: int) -> "Sample":
        if len(self.rows) <= count:
            return self
        chosen = np.random.default_rng(0).choice(self.rows, count, replace=False)
        return replace(self, rows=np.sort(chosen))

    def design_effect(self, values: NDArray[Any]) -> float:
        """Work out how many times weights and groups raise the variance of the mean of these
        values.
        """
        if self.data.weights is None and self.data.groups is None:
            return 1.0
        weights = self.weights / self.weights.mean()
        deviations = values - np.average(values, weights=weights)
        sums = weights * deviations
        plain = float(sums @ deviations)
        if self.data.groups is not None:
            groups = np.unique(self.data.groups[self.rows], return_inverse=True)[1]
            sums = np.bincount(groups, sums)
        return max(design_effect(weights), float(sums @ sums) / plain if plain else 1.0)
