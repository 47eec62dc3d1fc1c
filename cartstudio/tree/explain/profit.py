"""What contacting rows earns, when they are taken in the order of their expected gain."""

from dataclasses import dataclass

import numpy as np

from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.evaluation.scores import Outcomes
from cartstudio.tree.explain.cut_off import CutOff

_POINTS = 101


@dataclass(frozen=True, eq=False)
class ProfitCurve:
    """The profit for each 1,000 unseen rows, against the share of them that is contacted.

    The place to stop is where the expected gain falls to 0. The top of the curve would flatter,
    as it is chosen by the very outcomes that it then counts.
    """

    shares: Floats
    profits: Floats
    stop_share: float
    stop_profit: float

    @classmethod
    def of(
        cls, cut_off: CutOff, unseen: Outcomes, wanted: int, values: Floats, weights: Floats
    ) -> "ProfitCurve | None":
        """The values and weights are those of the unseen rows. One with no value is passed over."""
        weights = weights * unseen.tally.class_weights[unseen.truth]
        is_known = np.isfinite(values) & (weights > 0)
        if not is_known.any():
            return None
        expected = cut_off.gains(unseen.tally.chances(wanted)[unseen.leaves], values)
        earned = cut_off.gains(unseen.are(wanted).astype(float), values)
        # Rows that tie are taken together, so that the file's order cannot bend the curve.
        losses, level = np.unique(-expected[is_known], return_inverse=True)

        def running(amounts: Floats) -> Floats:
            return np.append(0, np.bincount(level, amounts[is_known]).cumsum() / weights.sum())

        shares = running(weights)
        profits = running(weights * earned) * 1000
        stop = np.count_nonzero(losses < 0)
        shown = np.union1d(np.linspace(0, shares[-1], _POINTS), shares[stop])
        return cls(
            shown, np.interp(shown, shares, profits), float(shares[stop]), float(profits[stop])
        )
