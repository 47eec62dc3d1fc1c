"""Harrell's C: how often, of two rows, the one with the higher risk has the event first."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.outcomes.survival.kaplan_meier import FollowUp


class Pairs(NamedTuple):
    """For each row, the weight of the pairs that it is in, and of those that are ordered rightly.

    A pair counts if one row had the event while the other was still watched. A tie is half right.
    """

    counted: Floats
    right: Floats

    @classmethod
    def of(cls, rows: FollowUp, risks: Floats, strata: Ints | int = 0) -> "Pairs":
        """Rows are paired only within a stratum. This takes one sort for each bit of the ranks."""
        distinct, places = rows.slots()
        span = 2 * len(distinct)
        moments = 2 * places + (rows.events == 0)  # A row censored at a time outlasts its events.
        ranks, levels = pd.factorize(risks, sort=True)
        bits = (len(levels) - 1).bit_length()
        cell_of_row, cells = pd.factorize((((strata << bits) + ranks) * span) + moments, sort=True)
        weights = np.bincount(cell_of_row, rows.weights).astype(np.float64)
        ranks, moments = np.divmod(cells, span)
        lead = np.zeros(len(cells))
        # Two ranks first differ at just one bit, where the higher has a 1 and the lower a 0.
        for bit in range(bits):
            is_high = (ranks >> bit) & 1 == 1
            sides = np.stack([weights * ~is_high, weights * is_high])
            later, earlier = _partners(ranks >> (bit + 1), moments, span, sides)
            lead += np.where(is_high, later[0] - earlier[0], earlier[1] - later[1])
        counted = np.add(*_partners(ranks >> bits, moments, span, weights[None]))[0]
        own = 1.0 if rows.weights is None else rows.weights
        return cls(counted[cell_of_row] * own, ((counted + lead) / 2)[cell_of_row] * own)

    @property
    def concordance(self) -> float:
        """Without any pair, it is that of a guess."""
        total = self.counted.sum()
        return float(self.right.sum() / total) if total else 0.5

    @property
    def influence(self) -> Floats:
        """How far each row moves the concordance. The sum of the squares is its variance."""
        return np.asarray(
            2 * (self.right - self.concordance * self.counted) / (self.counted.sum() or 1)
        )


def _partners(groups: Ints, moments: Ints, span: int, weights: Floats) -> tuple[Floats, Floats]:
    """Sum, by (weight, cell), the group's cells that outlast the cell's event, and the events
    that it outlasts.
    """
    keys, place = np.unique(groups * span + moments, return_inverse=True)
    sums = np.stack([np.bincount(place, each) for each in weights])
    is_event = keys % 2 == 0
    first = np.flatnonzero(np.diff(keys // span, prepend=-1))
    sizes = np.diff(first, append=len(keys))
    running = sums.cumsum(axis=1)
    later = (np.repeat(running[:, first + sizes - 1], sizes, axis=1) - running) * is_event
    events = np.pad((sums * is_event).cumsum(axis=1), ((0, 0), (1, 0)))
    earlier = events[:, :-1] - np.repeat(events[:, first], sizes, axis=1)
    return later[:, place], earlier[:, place]
