"""Whether two shares differ by more than chance, and by enough to matter."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from cartstudio.tree.core.kernels.records import Flags, Floats

# A verdict rests on the outcomes alone or, without them, on the sizes and the columns together.
FALSE_ALARMS = 0.05
_LEAST_ODDS_RATIO = 1.5


def critical_z(tests: int, level: float) -> float:
    """Return the z that one of so many two-sided tests must pass, with Bonferroni's correction."""
    return -NormalDist().inv_cdf(level / 2 / max(tests, 1))


@dataclass(frozen=True, eq=False)
class Shift:
    """Pairs of shares or means, each with the rows' worth of evidence behind it."""

    then: Floats
    now: Floats
    then_rows: Floats | float
    now_rows: Floats | float

    @property
    def gap(self) -> Floats:
        return np.abs(self.now - self.then)

    def share_z(self) -> Floats:
        """Return the root of the likelihood-ratio statistic, with Yates's correction; 0 without
        rows.

        Unlike a plain z, this keeps its level for a few rows of a rare class.
        """
        with np.errstate(divide="ignore", invalid="ignore"):
            rows = np.add(self.then_rows, self.now_rows)
            pooled = (self.then * self.then_rows + self.now * self.now_rows) / rows
            excess = (self.now - pooled) * self.now_rows
            excess = np.sign(excess) * np.maximum(np.abs(excess) - 0.5, 0)
            statistic = self.now_rows * _divergence(pooled + excess / self.now_rows, pooled)
            statistic += self.then_rows * _divergence(pooled - excess / self.then_rows, pooled)
            return np.asarray(np.sqrt(2 * np.nan_to_num(statistic).clip(0)))

    def shares_differ_by(self, least_gap: Floats | float) -> Flags:
        """Return whether each pair is at least so far apart, with a large enough ratio of odds
        too.
        """
        up = self.now * (1 - self.then)
        down = self.then * (1 - self.now)
        is_large = np.maximum(up, down) >= _LEAST_ODDS_RATIO * np.minimum(up, down)
        return np.asarray(is_large & (self.gap >= least_gap))


def _divergence(share: Floats, expected: Floats) -> Floats:
    """Return the Kullback-Leibler divergence of a share from the one that was expected."""
    pairs = (share, expected), (1 - share, 1 - expected)
    return np.asarray(sum(np.where(p > 1e-12, p * np.log(p / q), 0) for p, q in pairs))
