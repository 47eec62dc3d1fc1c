"""The verdict on newer rows, and the figures behind it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from cartstudio import words
from cartstudio.tree.core.kernels.records import Flags, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.columns import ColumnShift
from cartstudio.tree.drift.segments import Changes, OutcomeChanges
from cartstudio.tree.explain.conditions import conditions_at
from cartstudio.tree.explain.rules import condition_text
from cartstudio.tree.explain.segments import Segments

# "similar" and "shifted" are all that can be said without true classes.
Status = Literal["holds", "fails", "similar", "shifted", "unclear"]
_LEAST_STAKE = 0.05
_FEWEST_ROWS = 30
_MOST_VALUES = 20
_UNCHECKED = "the tree's answers cannot be checked"


@dataclass(frozen=True, eq=False)
class Drift:
    tree: Tree
    segments: Segments  # ranked and named as the user knows them
    rows: int
    sizes: Changes
    outcomes: OutcomeChanges | None  # None without true classes
    columns: list[ColumnShift] | None  # None without the training rows
    doubt: str = ""  # a sentence on why there is no verdict, if it is not for want of rows
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.verdict

    def __repr__(self) -> str:
        return f"<Drift: {self.verdict}>"

    @property
    def looking_for(self) -> int | None:
        return self.segments.wanted

    @property
    def is_mean(self) -> bool:
        return self.tree.schema.target.is_number

    @cached_property
    def status(self) -> Status:
        if self.doubt:
            return "unclear"
        if self.outcomes is not None and self._stake(self.outcomes) >= _LEAST_STAKE:
            return "fails"
        if self.outcomes is not None and self.outcomes.is_informative:
            return "holds" if self.rows >= _FEWEST_ROWS else "unclear"
        if self.shift:
            return "shifted"
        return "similar" if self.outcomes is None and self.rows >= _FEWEST_ROWS else "unclear"

    @cached_property
    def verdict(self) -> str:
        outcomes = self.outcomes
        truth = "true values" if self.is_mean else "true classes"
        if self.doubt:
            return self.doubt
        if self.status == "unclear":
            rows = "rows" if outcomes is None else f"rows with {truth}"
            return f"There are too few {rows} to tell whether the tree still holds."
        if outcomes is None or self.status == "shifted":
            lack = f"without {truth}" if outcomes is None else f"with so few {truth}"
            if self.shift:
                return f"These rows are unlike training: {self.shift}; {lack}, {_UNCHECKED}."
            where = " in the columns that the tree uses" if self.columns else ""
            where = " in the sizes of the segments" if self.columns is None else where
            return f"These rows look like training{where}, but {lack} {_UNCHECKED}."
        changed = int(outcomes.is_changed[self.tree.leaves].sum())
        if self.status == "fails":
            others = f", and {words.count(changed - 1, 'other segment')} changed too"
            return f"The tree no longer holds: {self._worst(outcomes)}{others * (changed > 1)}."
        if outcomes.is_changed.any():
            return f"The tree still holds for nearly all rows, but {self._worst(outcomes)}."
        though = f", though {self.shift}" if self.shift else ""
        return f"The tree still holds: no segment's result has clearly changed{though}."

    @property
    def warning(self) -> str:
        """For beside classified rows; empty unless something is amiss."""
        if self.status in ("fails", "shifted"):
            return self.verdict
        return f"These rows are unlike training: {self.shift}." if self.shift else ""

    @cached_property
    def shift(self) -> str:
        """How the rows differ from training where it matters to the tree; empty if they do not."""
        used = [shift for shift in self.columns or () if shift.is_used]
        phrases = []
        for change in dict.fromkeys(shift.change for shift in used):
            names = [words.named(shift.name) for shift in used if shift.change == change]
            verb = "has" if len(names) == 1 else "have"
            phrases.append(f"{words.listing(names, most=3)} {verb} {change}")
        if phrases:
            return ", and ".join(phrases)
        gaps = np.abs(self.sizes.now - self.sizes.then)[self.sizes.is_changed]
        if gaps.sum() < _LEAST_STAKE:
            return ""
        return f"{words.count(len(gaps), 'segment has', 'segments have')} changed in size"

    @cached_property
    def leaves(self) -> Ints:
        """Those whose outcome changed come first, and otherwise they go by rank."""
        leaves = self.segments.leaves
        return leaves[np.argsort(~(self.outcomes or self.sizes).is_changed[leaves], kind="stable")]

    def name(self, leaf: int) -> str:
        return self.segments.title(leaf)

    def rule(self, node: int) -> str:
        return condition_text(self.tree, conditions_at(self.tree, node), _MOST_VALUES) or "always"

    def size_change(self, leaf: int) -> str:
        return _direction(self.sizes, leaf, "more rows", "fewer rows")

    def outcome_change(self, leaf: int) -> str:
        figure = "average" if self.is_mean else "rate"
        if self.outcomes is None:
            return ""
        return _direction(self.outcomes, leaf, f"{figure} up", f"{figure} down")

    @cached_property
    def table(self) -> pd.DataFrame:
        """A line for each figure: the segments' sizes and outcomes, then the shifted columns."""
        lines = []
        sizes = self.sizes
        figure = "average" if self.is_mean else "share of"
        for leaf in self.leaves.tolist():
            about = self.name(leaf), self.rule(leaf)
            size = sizes.then[leaf], sizes.now[leaf], self.size_change(leaf)
            lines.append((*about, "share of rows", *size))
            if outcomes := self.outcomes:
                outcome = outcomes.then[leaf], outcomes.now[leaf], self.outcome_change(leaf)
                lines.append((*about, f"{figure} {outcomes.names[leaf]}", *outcome))
        for shift in self.columns or ():
            about = "column" if shift.is_used else "unused column", f"{shift.name}: {shift.values}"
            lines.append((*about, "share of rows", shift.then, shift.now, shift.change))
        return pd.DataFrame(lines, columns=["part", "rows", "figure", "then", "now", "change"])

    def _stake(self, outcomes: OutcomeChanges) -> float:
        """The part of the rows, or of the class that is looked for, that lies in changed nodes."""
        is_within: Flags = outcomes.is_changed | self.tree.hidden_by(outcomes.is_changed)
        parts = [outcomes.weight]
        if self.looking_for is not None:
            parts += [outcomes.weight * np.nan_to_num(s) for s in (outcomes.then, outcomes.now)]
        leaves = self.tree.is_leaf
        return max(float(p[is_within & leaves].sum() / (p[leaves].sum() or 1)) for p in parts)

    def _worst(self, outcomes: OutcomeChanges) -> str:
        """The changed leaf that adds most squared error, or else such a branch."""
        is_changed = outcomes.is_changed
        if (is_changed & self.tree.is_leaf).any():
            is_changed = is_changed & self.tree.is_leaf
        misses = (outcomes.now - outcomes.then) ** 2 * outcomes.weight
        node = int(np.where(is_changed, misses, -1).argmax())
        if node == 0:
            who = "over all rows it"
        elif self.tree.is_leaf[node]:
            who = self.name(node)
        else:
            who = f"where {words.shorten(self.rule(node), 100)}, it"
        then = outcomes.text(outcomes.then[node])
        promised = f"an average of {then}" if self.is_mean else f"{then} {outcomes.names[node]}"
        return f"{who} promised {promised} and delivered {outcomes.text(outcomes.now[node])}"


def _direction(changes: Changes, node: int, up: str, down: str) -> str:
    if not changes.is_changed[node]:
        return ""
    return up if changes.now[node] > changes.then[node] else down
