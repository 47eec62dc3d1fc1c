"""Which segments a cut-off flags, and what that finds and misses on unseen rows."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from cartstudio import words
from cartstudio.errors import CartStudioError
from cartstudio.tree.core.kernels.records import Flags, Floats
from cartstudio.tree.evaluation.figures import Figure
from cartstudio.tree.evaluation.tally import Tally
from cartstudio.tree.explain.segments import Segments

_TYPED = re.compile(
    r"(?P<find>find (?:at least )?)?(?:top )?"
    r"(?:(?P<percent>\d*[.,]?\d+) ?%(?: of \w+)?|(?P<rows>\d{1,3}(?:[, ]\d{3})+|\d+)(?: rows?)?)"
)
_MOST = 1e15
_ROUNDING = 1e-9


@dataclass(frozen=True)
class CutOff:
    """What the user asked for. It holds for any size of the tree."""

    by: Literal["share", "rows", "recall", "profit"]
    amount: float = 0.0  # a share of the rows, a number of rows, or a share of the class
    value: float | None = None  # of a hit
    cost: float | None = None  # of a flagged row, hit or not
    never_pays: bool = False  # so the unseen rows showed, before the tree was saved without them

    def __post_init__(self) -> None:
        if self.by in ("share", "recall") and not 0 < self.amount <= 1:
            raise CartStudioError("A share must be above 0% and at most 100%.")
        if self.by == "rows" and not (1 <= self.amount <= _MOST and self.amount % 1 == 0):
            raise CartStudioError("A number of rows must be a whole number from 1 up.")
        if self.by != "profit" and self.value is None and self.cost is None:
            return
        if self.value is None or self.cost is None:
            raise CartStudioError("A profit needs both the value of a hit and a contact's cost.")
        if not (0 < self.value <= _MOST and 0 <= self.cost <= _MOST):
            raise CartStudioError("A hit's value must be above 0, and a contact's cost 0 or more.")

    @classmethod
    def parse(cls, text: str, value: float | None = None, cost: float | None = None) -> "CutOff":
        """`15%`, `500 rows`, `find at least 90%` or `most profitable`."""
        typed = " ".join(text.lower().split())
        if typed in ("profit", "most profitable"):
            return cls("profit", 0.0, value, cost)
        match = _TYPED.fullmatch(typed)
        if match is None or (match["find"] and match["rows"]):
            raise CartStudioError(
                f"{words.quoted(text)} is not a cut-off: write a share such as 15%, a number "
                "such as 500 rows, or “find 90%”."
            )
        if match["rows"]:
            return cls("rows", float(re.sub(r"\D", "", match["rows"])), value, cost)
        share = float(match["percent"].replace(",", ".")) / 100
        return cls("recall" if match["find"] else "share", share, value, cost)

    def __str__(self) -> str:
        if self.by == "profit":
            return "most profitable"
        if self.by == "rows":
            return words.count(int(self.amount), "row")
        percent = np.format_float_positional(self.amount * 100, 3, fractional=False, trim="-")
        return f"{percent}% of rows" if self.by == "share" else f"find at least {percent}%"


@dataclass(frozen=True, eq=False)
class Gains:
    """The gains curve on unseen rows: the weight of hits and of others so far, from 0."""

    hits: Floats
    others: Floats
    is_by_segment: bool  # a point for each segment, as the tree itself was tested

    @classmethod
    def of(cls, segments: Segments, tally: Tally, is_own: bool) -> "Gains | None":
        """`is_own` if the tally is of this tree, not its folds'. None if a side has no rows."""
        assert segments.wanted is not None
        if is_own:
            order = np.searchsorted(segments.tree.leaves, segments.leaves)
            weighed = tally.totals[order] * tally.class_weights
            hits = np.append(0, weighed[:, segments.wanted].cumsum())
            others = np.append(0, np.delete(weighed, segments.wanted, 1).sum(axis=1).cumsum())
        else:
            hits, others = tally.ranking(segments.wanted)
        return cls(hits, others, is_own) if hits[-1] and others[-1] else None

    @property
    def flagged(self) -> Floats:
        """The share of the rows: the curve's x."""
        return np.asarray((self.hits + self.others) / (self.hits[-1] + self.others[-1]))

    @property
    def found(self) -> Floats:
        """The share of the class: the curve's y."""
        return np.asarray(self.hits / self.hits[-1])

    def at_shares(self, shares: Floats) -> tuple[Floats, Floats]:
        """(hits, others) among the likeliest rows. Rows that tie count in proportion."""
        flagged = self.flagged
        return np.interp(shares, flagged, self.hits), np.interp(shares, flagged, self.others)

    def at_cuts(self, segments: Segments) -> tuple[Floats, Floats]:
        """(hits, others) when 0, 1, 2... segments are flagged.

        The folds' trees have other segments, so they flag the same share of the rows.
        """
        if self.is_by_segment:
            return self.hits, self.others
        return self.at_shares(np.append(0, segments.rows_so_far))


@dataclass(frozen=True)
class Catch:
    """What flagging did to some rows, by weight."""

    hits: float
    false_alarms: float
    missed: float
    passed: float  # rightly left alone

    @classmethod
    def at(cls, count: int, hits: Floats, others: Floats) -> "Catch":
        """From the weights so far, when 0, 1, 2... segments are flagged."""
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
        """The accuracy of flagging no row or every row, whichever is better."""
        return max(self.prevalence, 1 - self.prevalence)


@dataclass(frozen=True, eq=False)
class Flagging:
    """A cut-off on one tree. It flags whole segments, as the tree cannot tell their rows apart."""

    cut_off: CutOff
    segments: Segments
    gains: Gains | None  # None without unseen rows
    where: str = "on rows it had not seen"
    figures: tuple[Figure, ...] = ()  # a `Review` adds them, and the sentences gain intervals

    @cached_property
    def count(self) -> int:
        """How many segments are flagged, from the top."""
        segments = self.segments
        cut_off = self.cut_off
        if cut_off.never_pays and self.gains is None:
            return 0
        counts = np.flatnonzero(segments.rows) + 1
        if cut_off.by == "profit":
            counts = np.append(0, counts)
            return int(counts[self._profits[counts].argmax()])
        if cut_off.by == "recall":
            hits = self._caught[0]
            found = np.minimum(hits[counts] / hits[-1], segments.found_so_far[counts - 1])
            is_enough = found >= cut_off.amount - _ROUNDING
            return int(counts[is_enough.argmax() if is_enough.any() else -1])
        return int(counts[np.abs(self._sizes[counts] - cut_off.amount).argmin()])

    @cached_property
    def is_flagged(self) -> Flags:
        """By node."""
        return (self.segments.ranks > 0) & (self.segments.ranks <= self.count)

    @property
    def rows(self) -> int:
        """Of the training rows."""
        return int(self.segments.rows[: self.count].sum())

    @property
    def share(self) -> float:
        """Of the training rows."""
        return float(self.segments.rows_so_far[self.count - 1]) if self.count else 0.0

    @cached_property
    def catch(self) -> Catch | None:
        """On unseen rows."""
        return Catch.at(self.count, *self._caught) if self.gains else None

    @property
    def training_catch(self) -> Catch:
        return Catch.at(self.count, *self._caught_in_training)

    @property
    def profit(self) -> float | None:
        """For each 1,000 unseen rows, flagged or not."""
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
        return hits * (self.cut_off.value or 0) - (hits + others) * (self.cut_off.cost or 0)

    @property
    def _sizes(self) -> Floats:
        """By count of segments, in the unit that was asked for."""
        segments = self.segments
        return np.append(
            0.0, segments.rows.cumsum() if self.cut_off.by == "rows" else segments.rows_so_far
        )

    # Words

    @property
    def headline(self) -> str:
        if self.count == 0:
            return "Flags no rows, as no segment pays for its contacts."
        which = "segment 1" if self.count == 1 else f"segments 1 to {self.count:,}"
        basis = f" {self.segments.tree.class_value.basis}".rstrip()
        share = f"{words.percent(self.share)}{basis}"
        return f"Flags {which}: {words.count(self.rows, 'row')} ({share})."

    def phrases(self, where: str) -> tuple[str, str]:
        """What it finds and its accuracy, for the line that sums up a tree. It needs a `catch`."""
        catch = self.catch
        assert catch is not None
        flags = f"the cut-off ({self.cut_off}) flags {words.percent(catch.flagged)}"
        finds = f"finds {words.percent(catch.recall)} of all {self.segments.subject}"
        guess = f"flagging {'every' if catch.prevalence > 0.5 else 'no'} row"
        right, baseline = map(words.percent, (catch.accuracy, catch.baseline))
        return f"{where}, {flags} and {finds}", f"{right} right; {guess} would get {baseline}"

    @property
    def sentences(self) -> list[str]:
        """What follows the headline."""
        catch = self.catch
        if self.count == 0:
            return []
        subject = self.segments.subject
        if catch is None or self.gains is None:
            found = f"{words.percent(self.training_catch.recall)} of all {subject}"
            return [f"On the training rows, which flatter it, that finds {found}."]
        # Rows that test the tree itself may fall into these segments more or less often.
        flagged = words.percent(catch.flagged)
        is_other = self.gains.is_by_segment and flagged != words.percent(self.share)
        sentences = [
            f"{words.sentence(self.where)}, that {f'flags {flagged} of rows, ' * is_other}finds "
            f"{self._share_text('sensitivity', catch.recall)} of all {subject} "
            f"and misses {words.percent(1 - catch.recall)}."
        ]
        sentences += filter(None, [self._inside])
        if catch.flagged:
            right = self._share_text("ppv", catch.hits / (catch.hits + catch.false_alarms))
            others = catch.passed + catch.false_alarms
            passed = self._share_text("specificity", catch.passed / others)
            sentences.append(
                f"Of those flagged, {right} are {subject}; "
                f"of the other rows, {passed} are left alone."
            )
        if (profit := self.profit) is not None:
            amount = f"{abs(profit):,.{0 if abs(profit) >= 100 else 2}f}"
            sentences.insert(0, f"{'Loss' if profit < 0 else 'Profit'}: {amount} per 1,000 rows.")
        return sentences

    def _share_text(self, key: str, share: float) -> str:
        """`38% (36% to 40%)` once it has its figures."""
        for figure in self.figures:
            if figure.key == key:
                return "{} ({})".format(*figure.cells()[2:])
        return words.percent(share)

    @property
    def _inside(self) -> str:
        """For a cut that was asked for well inside a segment."""
        asked = self.cut_off.amount
        sizes = self._sizes
        if self.cut_off.by == "recall" and self.share == 1 and len(self.segments) > 1:
            return "Only flagging every row finds that many; a larger tree may do better."
        if self.gains is None or self.cut_off.by not in ("share", "rows") or asked >= sizes[-1]:
            return ""
        if math.isclose(sizes[self.count], asked, rel_tol=0.03 * (self.cut_off.by == "share")):
            return ""
        share = np.interp([asked], sizes, np.append(0, self.segments.rows_so_far))
        if self.gains.is_by_segment:
            share = np.interp([asked], sizes, self.gains.flagged)
        found = self.gains.at_shares(share)[0][0] / self.gains.hits[-1]
        return (
            f"Exactly {self.cut_off} would split segment {np.searchsorted(sizes, asked):,}, "
            f"whose rows tie, and find about {words.percent(found)}."
        )

    def __str__(self) -> str:
        return " ".join([self.headline, *self.sentences])
