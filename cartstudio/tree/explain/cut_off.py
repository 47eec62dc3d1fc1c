"""Which segments a cut-off flags, and what that finds and misses on unseen rows."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import ClassVar, Literal, get_args

import numpy as np

from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.tree.core.kernels.records import Flags, Floats
from cartstudio.tree.evaluation.tally import Tally
from cartstudio.tree.evaluation.unseen import Unseen
from cartstudio.tree.explain.segments import Segments

# Not translated: this is the syntax of `--cut-off`.
_TYPED = re.compile(
    r"(?:(?P<find>find )|(?P<chance>chance (?:of )?))?(?:(?<= )at least )?(?:top )?"
    r"(?:(?P<percent>\d*[.,]?\d+) ?%(?: of \w+)?|(?P<rows>\d{1,3}(?:[, ]\d{3})+|\d+)(?: rows?)?)"
)
_USUAL_SHARE = 0.15
_MOST = 1e15
_ROUNDING = 1e-9

Way = Literal["share", "rows", "recall", "chance", "profit"]


@dataclass(frozen=True)
class CutOff:
    """What the user asked for. It holds for any size of the tree."""

    by: Way
    # This is a share of the rows, a number of rows, a share of the class, or a chance.
    amount: float = 0.0
    value: float | None = None  # This is the value of a hit.
    cost: float | None = None  # This is the cost of a flagged row, hit or not.
    never_pays: bool = False  # The unseen rows showed this before the tree was saved without them.
    value_column: str | None = None  # This gives each row's own value, in place of `value`.
    success: float = 1.0  # This is the share of the hits whose value a contact wins.

    def __post_init__(self) -> None:
        if self.by in ("share", "recall", "chance") and not 0 < self.amount <= 1:
            raise CartStudioError(message("settings.bad_cut_off_share"))
        if self.by == "rows" and not (1 <= self.amount <= _MOST and self.amount % 1 == 0):
            raise CartStudioError(message("settings.bad_cut_off_rows"))
        if not 0 < self.success <= 1:
            raise CartStudioError(message("settings.bad_success"))
        values = (self.value is not None) + (self.value_column is not None)
        if self.by != "profit" and not values and self.cost is None and self.success == 1:
            return
        if values > 1:
            raise CartStudioError(message("settings.two_values"))
        if not values or self.cost is None:
            raise CartStudioError(message("settings.prices_missing"))
        if not ((self.value is None or 0 < self.value <= _MOST) and 0 <= self.cost <= _MOST):
            raise CartStudioError(message("settings.bad_prices"))

    def placed(self, by: Way, amount: float) -> "CutOff":
        """Return a cut-off in another place, which counts money as this one does."""
        return replace(self, by=by, amount=amount, never_pays=False)

    def gains(self, chances: Floats, values: Floats | float) -> Floats:
        """Return the expected gain of contacting each row: chance × value × success − cost."""
        # Rounding keeps a row that just breaks even from seeming to pay.
        return np.round(chances * values * self.success - (self.cost or 0), 9)

    @classmethod
    def parse(
        cls,
        text: str,
        value: float | None = None,
        cost: float | None = None,
        value_column: str | None = None,
        success: float = 1.0,
    ) -> "CutOff":
        """Reads `15%`, `500 rows`, `find at least 90%`, `chance 70%` or `most profitable`."""
        made = partial(cls, value=value, cost=cost, value_column=value_column, success=success)
        typed = " ".join(text.lower().split())
        # Not translated: this is the syntax of `--cut-off`.
        if typed in ("profit", "most profitable"):
            return made("profit")
        match = _TYPED.fullmatch(typed)
        if match is None or (match["rows"] and (match["find"] or match["chance"])):
            raise CartStudioError(message("settings.not_a_cut_off", text=text))
        if match["rows"]:
            return made("rows", float(re.sub(r"\D", "", match["rows"])))
        share = float(match["percent"].replace(",", ".")) / 100
        if match["chance"]:
            return made("chance", share)
        return made("recall" if match["find"] else "share", share)


@dataclass(frozen=True, eq=False)
class Gains:
    """The gains curve on unseen rows: the weight of hits and of others so far, from 0."""

    hits: Floats
    others: Floats
    is_by_segment: bool  # There is a point for each segment, as the tree itself was tested.

    @classmethod
    def of(cls, segments: Segments, tally: Tally, is_own: bool) -> "Gains | None":
        """Return the curve, or None if a side has no rows.

        `is_own` is false for the folds' tally.
        """
        assert segments.wanted is not None
        if is_own:
            order = np.searchsorted(segments.tree.leaves, segments.leaves)
            sides = tally.sides(segments.wanted)
            hits, others = (np.append(0, side[order].cumsum()) for side in sides)
        else:
            hits, others = tally.ranking(segments.wanted)
        return cls(hits, others, is_own) if hits[-1] and others[-1] else None

    @property
    def flagged(self) -> Floats:
        """Return the share of the rows that is flagged at each point of the curve."""
        return np.asarray((self.hits + self.others) / (self.hits[-1] + self.others[-1]))

    @property
    def found(self) -> Floats:
        """Return the share of the class that is found at each point of the curve."""
        return np.asarray(self.hits / self.hits[-1])

    def at_shares(self, shares: Floats) -> tuple[Floats, Floats]:
        """Return the hits and the others among the likeliest rows.

        Rows that tie count in proportion.
        """
        flagged = self.flagged
        return np.interp(shares, flagged, self.hits), np.interp(shares, flagged, self.others)

    def at_cuts(self, segments: Segments) -> tuple[Floats, Floats]:
        """Return the hits and the others when 0, 1, 2... segments are flagged.

        The folds' trees have other segments, so they flag the same share of the rows.
        """
        if self.is_by_segment:
            return self.hits, self.others
        return self.at_shares(np.append(0, segments.rows_so_far))

    def in_whole_rows(self, catch: "Catch", least_recall: float) -> "Catch":
        """Return the nearest catch that takes no row in part, so that it makes a two-by-two table.

        Rounding never leaves it short of `least_recall`. Weighted rows are not rounded.
        """
        if (self.hits % 1).any() or (self.others % 1).any():
            return catch
        sizes = self.hits + self.others
        needed = least_recall * self.hits[-1] - _ROUNDING
        rows = round(catch.hits + catch.false_alarms)
        while (hits := round(np.interp(rows, sizes, self.hits))) < needed and rows < sizes[-1]:
            rows += 1
        others = rows - hits
        return Catch(hits, others, float(self.hits[-1] - hits), float(self.others[-1] - others))


@dataclass(frozen=True)
class Catch:
    """What flagging did to some rows, by weight."""

    hits: float
    false_alarms: float
    missed: float
    passed: float  # These are the true negatives.

    @classmethod
    def at(cls, count: int, hits: Floats, others: Floats) -> "Catch":
        """Return the catch of `count` segments, given the running weights of hits and of others."""
        caught = float(hits[count]), float(others[count])
        return cls(*caught, float(hits[-1] - hits[count]), float(others[-1] - others[count]))

    @property
    def total(self) -> float:
        return self.hits + self.false_alarms + self.missed + self.passed

    @property
    def flagged(self) -> float:
        return (self.hits + self.false_alarms) / self.total

    @property
    def recall(self) -> float:
        return self.hits / (self.hits + self.missed) if self.hits else 0.0

    @property
    def accuracy(self) -> float:
        return (self.hits + self.passed) / self.total

    @property
    def prevalence(self) -> float:
        return (self.hits + self.missed) / self.total

    @property
    def baseline(self) -> float:
        """Return the accuracy of flagging no row or every row, whichever is better."""
        return max(self.prevalence, 1 - self.prevalence)


@dataclass(frozen=True, eq=False)
class Flagging:
    """A cut-off on one tree. It flags whole segments, as the tree cannot tell their rows apart."""

    cut_off: CutOff
    segments: Segments
    gains: Gains | None  # It is None without unseen rows.
    mean_values: Floats | None = None  # These are by segment, if each row has its own value.

    ways: ClassVar[tuple[Way, ...]] = get_args(Way)
    fewest_segments: ClassVar[int] = 2  # With fewer than these, there is nothing to suggest.

    @classmethod
    def check(cls, cut_off: CutOff) -> None:
        if cut_off.by not in cls.ways:
            raise CartStudioError(message("treatment.no_such_cut_off"))

    @classmethod
    def gains_of(cls, segments: Segments, unseen: Callable[[], Unseen | None]) -> Gains | None:
        """Give the gains curve where no class is looked for, if the outcome has one."""
        return None

    @classmethod
    def suggested(cls, segments: Segments, gains: Gains | None) -> "Flagging":
        """Flag the usual share of the rows, short of any last segments that are below the
        average.
        """
        usual = cls(CutOff("share", _USUAL_SHARE), segments, gains)
        is_above = (segments.values > segments.overall) & (segments.rows > 0)
        above = np.flatnonzero(is_above[: usual.count])
        if not len(above) or above[-1] == usual.count - 1:
            return usual
        return replace(usual, cut_off=CutOff("share", float(segments.rows_so_far[above[-1]])))

    @cached_property
    def count(self) -> int:
        """How many segments are flagged, from the top."""
        segments = self.segments
        cut_off = self.cut_off
        if cut_off.never_pays and self.gains is None:
            return 0
        if cut_off.by == "chance":
            return int(np.count_nonzero(segments.chances >= cut_off.amount - _ROUNDING))
        counts = np.flatnonzero(segments.rows) + 1
        if cut_off.by == "profit":
            counts = np.append(0, counts)
            profits = self._profits if self.mean_values is None else self._expected_profits
            return int(counts[profits[counts].argmax()])
        if cut_off.by == "recall":
            hits = self._caught[0]
            found = np.minimum(hits[counts] / hits[-1], segments.found_so_far[counts - 1])
            is_enough = found >= cut_off.amount - _ROUNDING
            return int(counts[is_enough.argmax() if is_enough.any() else -1])
        return int(counts[np.abs(self._sizes[counts] - cut_off.amount).argmin()])

    @property
    def is_tuned(self) -> bool:
        """Return whether the outcomes of any unseen rows place the cut, which flatters it."""
        return self.cut_off.by == "recall" or (
            self.cut_off.by == "profit" and self.mean_values is None
        )

    @cached_property
    def is_flagged(self) -> Flags:
        """Return whether each node is a flagged leaf."""
        return (self.segments.ranks > 0) & (self.segments.ranks <= self.count)

    @property
    def rows(self) -> int:
        """How many training rows are flagged."""
        return int(self.segments.rows[: self.count].sum())

    @property
    def share(self) -> float:
        """Return the share of the training rows that is flagged."""
        return float(self.segments.rows_so_far[self.count - 1]) if self.count else 0.0

    @cached_property
    def catch(self) -> Catch | None:
        """What the cut-off does to the unseen rows, if there are any."""
        if self.gains is None:
            return None
        least_recall = self.cut_off.amount if self.cut_off.by == "recall" else 0.0
        return self.gains.in_whole_rows(Catch.at(self.count, *self._caught), least_recall)

    @property
    def training_catch(self) -> Catch:
        return Catch.at(self.count, *self._caught_in_training)

    @property
    def profit(self) -> float | None:
        """Return the profit for each 1,000 unseen rows, flagged or not."""
        if self.catch is None or self.cut_off.value is None:
            return None
        return float(self._profits[self.count] / self.catch.total * 1000)

    @cached_property
    def _caught(self) -> tuple[Floats, Floats]:
        """With no unseen rows, the training rows place the cut."""
        return self.gains.at_cuts(self.segments) if self.gains else self._caught_in_training

    @property
    def _caught_in_training(self) -> tuple[Floats, Floats]:
        segments = self.segments
        hits = np.append(0, np.cumsum(segments.weights * segments.values))
        return hits, np.append(0, segments.weights.cumsum()) - hits

    @property
    def _profits(self) -> Floats:
        hits, others = self._caught
        won = (self.cut_off.value or 0) * self.cut_off.success
        return hits * won - (hits + others) * (self.cut_off.cost or 0)

    @property
    def _expected_profits(self) -> Floats:
        """Give what 0, 1, 2... segments should earn. A segment with no values adds nothing."""
        assert self.mean_values is not None
        gains = self.cut_off.gains(self.segments.chances, self.mean_values)
        return np.append(0, np.nancumsum(gains * self.segments.weights))

    @property
    def _sizes(self) -> Floats:
        """Work out how much 0, 1, 2... segments hold, in the unit that was asked for."""
        segments = self.segments
        return np.append(
            0.0, segments.rows.cumsum() if self.cut_off.by == "rows" else segments.rows_so_far
        )

    @property
    def split_segment(self) -> tuple[int, float] | None:
        """Return the rank of a segment that the cut asked for falls well inside, and the recall
        there.
        """
        asked = self.cut_off.amount
        sizes = self._sizes
        if self.gains is None or self.cut_off.by not in ("share", "rows") or asked >= sizes[-1]:
            return None
        if math.isclose(
            sizes[self.count], asked, rel_tol=0.03 if self.cut_off.by == "share" else 0
        ):
            return None
        share = np.interp([asked], sizes, np.append(0, self.segments.rows_so_far))
        if self.gains.is_by_segment:
            share = np.interp([asked], sizes, self.gains.flagged)
        found = self.gains.at_shares(share)[0][0] / self.gains.hits[-1]
        return int(np.searchsorted(sizes, asked)), float(found)
