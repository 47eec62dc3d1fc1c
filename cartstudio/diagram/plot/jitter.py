"""Spreading out rows that would cover one another, each on its own side of every boundary."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cartstudio.tree.core.kernels.records import Floats, Ints

_SAMPLE = 5_000
_MOST_LEVELS = 2_000
_FEW_LEVELS = 100  # Many rows on so few values would be lines, even if they did not coincide.
_GAP_SHARE = 0.42  # This is a share of the way to the next value.
_WHOLE_REACH = 0.36
_REACH = (0.005, 0.025)  # These are the least and the most jitter, as shares of the axis.
_FURTHEST = 1e100
_CLEARANCE = 0.85  # This is a share of the way to a boundary.


@dataclass(frozen=True, eq=False)
class Jitter:
    levels: Floats  # These are the values that a column of numbers has, in order.
    reach: Floats  # This is how far to either side of each its rows may lie.
    level_of_point: Ints  # It is -1 for a blank.

    @classmethod
    def of(cls, values: Floats, length: float, is_whole: bool) -> "Jitter | None":
        """None where the values are too many for rows to pile up. `length` is the axis's."""
        if len(pd.unique(values[:_SAMPLE])) > _MOST_LEVELS:
            return None
        of_point, levels = pd.factorize(np.where(np.isfinite(values), values, np.nan), sort=True)
        if not len(levels) or np.abs(levels).max() > _FURTHEST:
            return None
        gaps = np.diff(levels, prepend=-np.inf, append=np.inf)
        least, most = (share * length for share in _REACH)
        most = max(most, _WHOLE_REACH * is_whole)
        reach = np.clip(np.minimum(gaps[:-1], gaps[1:]) * _GAP_SHARE, least, most)
        return cls(np.asarray(levels), reach, of_point)

    def limits(self, boundaries: Floats) -> Floats:
        """Work out how far below and above each level its rows may lie."""
        edges = np.concatenate([[-np.inf], np.unique(boundaries), [np.inf]])
        above = np.searchsorted(edges, self.levels)
        room = np.array([self.levels - edges[above - 1], edges[above] - self.levels])
        return np.asarray(np.minimum(room * _CLEARANCE, self.reach))

    def shifts(self, limits: Floats, chances: Floats) -> Floats:
        """Work out how far each point moves. `chances` run from -1 to 1."""
        below, above = np.pad(limits, ((0, 0), (0, 1)))
        shifts = ((above + below) / 2).take(self.level_of_point) * chances
        return np.asarray(shifts + ((above - below) / 2).take(self.level_of_point))


def crowded_axes(values: Sequence[Floats]) -> list[bool]:
    """Return whether rows hide one another, unless they are spread out along each of two axes."""
    some = pd.DataFrame({side: each[:_SAMPLE] for side, each in enumerate(values)})
    coincide = some.duplicated().sum() > 0.1 * len(some)
    return [bool(coincide or count < min(len(some) / 20, _FEW_LEVELS)) for count in some.nunique()]
