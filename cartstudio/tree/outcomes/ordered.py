"""The outcome is a step on a scale, such as a grade. A node predicts its median class."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from cartstudio.data.values.ordered_scales import is_off_scale
from cartstudio.errors import CartStudioError
from cartstudio.messages import message, some
from cartstudio.notices import Notice
from cartstudio.tree.core.class_value import ClassValue
from cartstudio.tree.core.columns import Column, as_text, distinct_values
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.intervals import Z_95
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.ordered_target import FEWEST_STEPS
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.sought import and_beyond
from cartstudio.tree.core.target import NO_CLASS, Target
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.engines.ordered import OrderedEngine
from cartstudio.tree.evaluation.class_scores import ClassScore
from cartstudio.tree.evaluation.figures import ScoredRows
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.scores import Basis, Outcomes
from cartstudio.tree.evaluation.tally import Tally
from cartstudio.tree.evaluation.unseen import Figure, Lead
from cartstudio.tree.outcomes.classes import ClassOutcome

_FOR_PLAIN_CLASSES = {
    "method": "settings.method_needs_no_order",
    "priors": "settings.priors_need_no_order",
    "costs": "settings.costs_need_no_order",
    "criterion": "settings.criterion_needs_no_order",
}


def steps_apart(count: int) -> Floats:
    """How far each class is from each other one."""
    steps = np.arange(count, dtype=np.float64)
    return np.asarray(np.abs(steps[:, None] - steps))


def is_near_telling(count: int) -> bool:
    """On a scale of three, the middle class is within one step of every row."""
    return count > 3


class OrderedValue(ClassValue):
    """A mistake costs the steps by which it is off, so the cheapest answer is the median."""

    @property
    def usually_wanted(self) -> int:
        """Return the classes above the middle of the scale, which a survey calls its top boxes."""
        return (len(self.classes) + 1) // 2

    @property
    def first_looked_for(self) -> None:
        return None

    @property
    def first_checked(self) -> int:
        return self.usually_wanted

    def mix(self, node: int) -> list[float]:
        return list(self.shares(node).tolist())

    @property
    def halving(self) -> int:
        """Return the class that, with those beyond it, comes nearest to half of the training
        rows.
        """
        shares = self.members(np.arange(len(self.classes))) @ self.shares(0)
        return int(np.abs(shares - 0.5).argmin())


@dataclass(frozen=True)
class OrderedScore(ClassScore):
    """Each baseline is that of the one answer that does best by its measure in training."""

    near: float = 0.0  # This is the share of the rows that are right to within one step.
    near_guess: int = 0
    near_baseline: float = 0.0
    miss: float = 0.0  # This is the mean number of steps by which an answer is off.
    baseline_miss: float = 0.0
    tested_auc: float | None = None  # This is of the class looked for, or else the halving one.

    @classmethod
    def _of(
        cls,
        tree: Tree,
        basis: Basis,
        tally: Tally,
        rows: int,
        design_effect: float,
        wanted: int | None,
        unknown_weight: float = 0.0,
    ) -> "OrderedScore":
        score = super()._of(tree, basis, tally, rows, design_effect, wanted, unknown_weight)
        value = tree.class_value
        assert isinstance(score, OrderedScore) and isinstance(value, OrderedValue)
        confusion = tally.confusion()
        by_class = confusion.sum(axis=1)
        known = by_class.sum()
        apart = steps_apart(len(by_class))
        is_near = apart <= 1
        guess = int((is_near @ value.shares(0)).argmax())
        tested = value.halving if wanted is None else wanted
        is_ranked = tally.ranks_beyond_chance(tested, rows / design_effect)
        return replace(
            score,
            rarest_found=None,
            is_chance=tally.auc(tested) is not None and not is_ranked,
            near=min(float(confusion[is_near].sum() / (known + unknown_weight)), 1.0),
            tested_auc=tally.auc(tested),
            near_guess=guess,
            near_baseline=min(float(by_class @ is_near[guess] / (known + unknown_weight)), 1.0),
            miss=float((confusion * apart).sum() / known),
            baseline_miss=float(by_class @ apart[value.prediction[0]] / known),
        )

    def summary(self, by_class: Outcomes | None) -> dict[str, object]:
        return super().summary(by_class) | {
            "within_one_step": self.near,
            "within_one_step_baseline": self.near_baseline,
            "steps_off": self.miss,
            "steps_off_baseline": self.baseline_miss,
        }

    def is_sound(self, target: Target) -> bool:
        count = len(target.classes)
        are_shares = 0 <= self.near <= 1 and 0 <= self.near_baseline <= 1
        are_steps = all(0 <= at < count for at in (self.near_guess, self.miss, self.baseline_miss))
        is_auc = self.tested_auc is None or 0 <= self.tested_auc <= 1
        return super().is_sound(target) and is_auc and are_shares and are_steps


class OrderedRows(ScoredRows):
    @property
    def steps_off(self) -> Ints:
        return np.asarray(np.abs(self.outcomes.truth - self.outcomes.predictions))

    def figures(self, wanted: int | None = None, flagged: Floats | None = None) -> list[Figure]:
        """The figures of the whole scale come first, and no cut-off changes them."""
        if is_near_telling(len(self.outcomes.tally.class_weights)):
            first = Figure("near", *self.share_right(self.steps_off <= 1))
        else:
            first = self._miss()
        whole = [first, Figure("exact", *self.share_right(self.steps_off == 0))]
        if wanted is None:
            return whole
        sides = super().figures(wanted, flagged)
        return whole + [each for each in sides if flagged is not None or each.key != "accuracy"]

    def _miss(self) -> Figure:
        miss = float(np.average(self.steps_off, weights=self.weights))
        reach = Z_95 * self._error_of_sum(
            (self.steps_off - miss) * self.weights / self.weights.sum()
        )
        return Figure("miss", miss, max(miss - reach, 0), miss + reach)

    def _error_of_sum(self, terms: Floats) -> float:
        """The rows of a group stand or fall together."""
        together = terms if self.groups is None else np.bincount(self.groups, terms)
        return math.sqrt(max(terms @ terms, together @ together))

    def lead_over(self, pinned: Self, data: Dataset) -> Lead:
        """Run a paired test of the steps by which the two trees are off."""
        weights = np.ones(len(self.rows)) if data.weights is None else data.weights[self.rows]
        misses = tuple(float(np.average(e.steps_off, weights=weights)) for e in (pinned, self))
        gain = misses[0] - misses[1]
        if abs(gain) < 1e-9:
            return Lead(0.0, len(self.rows))
        terms = (pinned.steps_off - self.steps_off) * weights / weights.sum()
        error = self._error_of_sum(terms)
        return Lead(gain, len(self.rows), abs(gain) > Z_95 * error, misses)


class OrderedOutcome(ClassOutcome):
    kind = "ordered"
    engine = OrderedEngine()
    score_type = OrderedScore
    unseen_type = OrderedRows
    class_value_type = OrderedValue

    @staticmethod
    def sought(wanted: int | Ints, count: int) -> Flags:
        return and_beyond(wanted, count)

    def usual_costs(self) -> Floats:
        return steps_apart(len(self.classes))

    def numbers(self, responses: Floats) -> Floats:
        return np.where(responses[0] == NO_CLASS, np.nan, responses[0])

    def is_unknown(self, truth: "pd.Series[Any]", classes: Ints) -> Flags:
        """An answer off the scale counts as a blank, even one that training never met."""
        met = (text for text in map(as_text, distinct_values(truth)) if is_off_scale(text))
        target = replace(self.target, off_scale=tuple({*self.target.off_scale, *met}))
        return super().is_unknown(truth, classes) & ~target.is_off(truth)

    def as_column(self, class_names: tuple[str, ...]) -> Column:
        return Column(self.target.name, "ordered", class_names)

    def check_settings(self, settings: Settings) -> None:
        if setting := "method" if settings.method != "cart" else settings.needs_classes:
            raise CartStudioError(message(_FOR_PLAIN_CLASSES[setting]))

    def errors_by_size(self, model: Model) -> tuple[Floats, Floats]:
        """Return the mean steps off.

        A median may be exactly right less often as the tree gets better.
        """
        assert model.validation is not None
        root = model.validation.root.node_value
        unseen = model.validation.like_training(model.validation.risk, root.risk)
        seen = model.sequence.totals(lambda tree: tree.node_value.risk[:, None])[:, 0]
        return unseen / root.whole_error, seen / root.whole_error

    def blank_rows(self, data: Dataset) -> Ints:
        return np.flatnonzero(np.isnan(data.responses[0]))

    def warnings(self, root: Tree, data: Dataset, rows: Ints) -> list[Notice[Settings]]:
        name = self.target.name
        notices: list[Notice[Settings]] = []
        if count := data.rows_counted(np.flatnonzero(data.responses[0] == NO_CLASS)):
            cells = {"classes": some(self.target.off_scale)}
            notices.append(Notice("growing.off_scale", name, {"count": count}, cells))
        return notices

    @property
    def is_sound(self) -> bool:
        return super().is_sound and len(self.classes) >= FEWEST_STEPS
