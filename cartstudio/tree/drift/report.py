"""Whether a tree holds on newer rows, and the figures behind that."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from cartstudio.messages import Message
from cartstudio.tree.core.kernels.records import Flags, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.columns import ColumnShift
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.segments import Changes, OutcomeChanges
from cartstudio.tree.explain.segments import Segments

# "similar" and "shifted" are all that can be said without true classes.
Status = Literal["holds", "fails", "similar", "shifted", "unclear"]
_LEAST_STAKE = 0.05
_FEWEST_ROWS = 30


class Compared(NamedTuple):
    """The rows whose true answers were compared."""

    training: Sample | None  # None if they cannot be set against the newer rows one by one.
    newer: Sample
    leaves: Ints  # This is where each row of the newer data ends.


@dataclass(frozen=True, eq=False)
class Drift:
    tree: Tree
    segments: Segments  # They are ranked and named as the user knows them.
    rows: int
    sizes: Changes
    outcomes: OutcomeChanges | None  # It is None without true classes.
    columns: list[ColumnShift] | None  # It is None without the training rows.
    # This says why there is no verdict, if it is not for want of rows.
    doubt: Message | None = None
    notes: tuple[Message, ...] = ()
    compared: Compared | None = None  # It is None without true classes.

    @property
    def looking_for(self) -> int | None:
        return self.segments.wanted

    @cached_property
    def status(self) -> Status:
        if self.doubt:
            return "unclear"
        if self.outcomes is not None and self._stake(self.outcomes) >= _LEAST_STAKE:
            return "fails"
        if self.outcomes is not None and self.outcomes.is_informative:
            return "holds" if self.rows >= _FEWEST_ROWS else "unclear"
        if self.has_shifted:
            return "shifted"
        return "similar" if self.outcomes is None and self.rows >= _FEWEST_ROWS else "unclear"

    @property
    def has_shifted(self) -> bool:
        """Return whether the rows differ from training in a way that matters to the tree."""
        return bool(self.used_shifts or self.resized_count)

    @property
    def used_shifts(self) -> list[ColumnShift]:
        return [shift for shift in self.columns or () if shift.is_used]

    @property
    def resized_count(self) -> int:
        """How many segments have changed in size, or 0 if too few rows have moved to matter."""
        gaps = np.abs(self.sizes.now - self.sizes.then)[self.sizes.is_changed]
        return len(gaps) if gaps.sum() >= _LEAST_STAKE else 0

    @cached_property
    def leaves(self) -> Ints:
        """Return the leaves by rank, except that those which have changed come first."""
        leaves = self.segments.leaves
        return leaves[np.argsort(~(self.outcomes or self.sizes).is_changed[leaves], kind="stable")]

    def _stake(self, outcomes: OutcomeChanges) -> float:
        """Return the part of the rows, or of the class that is looked for, that lies in changed
        nodes.
        """
        is_within: Flags = outcomes.is_changed | self.tree.hidden_by(outcomes.is_changed)
        parts = [outcomes.weight]
        if self.looking_for is not None:
            parts += [outcomes.weight * np.nan_to_num(s) for s in (outcomes.then, outcomes.now)]
        leaves = self.tree.is_leaf
        return max(float(p[is_within & leaves].sum() / (p[leaves].sum() or 1)) for p in parts)

    def worst_node(self, outcomes: OutcomeChanges) -> int:
        """Return the changed leaf that adds most squared error, or else such a branch."""
        is_changed = outcomes.is_changed
        if (is_changed & self.tree.is_leaf).any():
            is_changed = is_changed & self.tree.is_leaf
        misses = (outcomes.now - outcomes.then) ** 2 * outcomes.weight
        return int(np.where(is_changed, misses, -1).argmax())
