"""All that came of growing on one table with one set of settings."""

from dataclasses import dataclass
from functools import cached_property

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.evaluation.cross_validation import Validation
from cartstudio.tree.evaluation.tally import Tally
from cartstudio.tree.growing.pruning_path import PruningPath, TreeSequence, index_within

# On pure noise, the best of many sizes beats the root by one standard error a third of the time.
# So a tree must lead by two, and by three if it is more than a few leaves.
_FEW_LEAVES = 4
_LEAD_FOR_FEW = 2.0
_CLEAR_LEAD = 3.0
_FIRST_LOOK_LEAVES = 8


@dataclass(frozen=True, eq=False)
class Model:
    data: Dataset
    settings: Settings
    training: Ints  # rows of `data`
    held_out: Ints
    sequence: TreeSequence
    validation: Validation | None  # None until checked

    @property
    def recommended(self) -> int | None:
        """The size that should hold up on new rows, once that is known."""
        if self.validation is None:
            return None
        if self.settings.traits.prunes_itself:
            return len(self.sequence.leaves) - 1
        if self.settings.prune == "best":
            return self.validation.best
        size_index = self.validation.within_one_error
        needed = _LEAD_FOR_FEW if self.sequence.leaves[size_index] <= _FEW_LEAVES else _CLEAR_LEAD
        return size_index if self._lead_over_root >= needed else 0

    @property
    def chosen(self) -> int:
        """The size that the settings ask for."""
        if self.settings.leaves is not None:
            return index_within(self.sequence, self.settings.leaves)
        last = len(self.sequence.leaves) - 1
        if self.settings.prune == "none" or self.settings.traits.prunes_itself:
            return last
        if self.recommended is not None:
            return self.recommended
        return max(index_within(self.sequence, _FIRST_LOOK_LEAVES), min(last, 1))

    @property
    def holds_up(self) -> bool:
        """Whether some tree beats the root alone on unseen rows beyond doubt."""
        return self._lead_over_root >= _CLEAR_LEAD

    @cached_property
    def _lead_over_root(self) -> float:
        """By how many standard errors the best tree beats the root alone."""
        if (check := self.validation) is None:
            return 0.0
        lead = min(check.risk[0], self.sequence.tree(0).value.risk[0]) - check.risk[check.best]
        return float(lead / max(check.risk_error[check.best], 1e-9))

    def leaf_of_row(self, size_index: int) -> Ints:
        """For every row of the data."""
        if isinstance(self.sequence, PruningPath):
            return self.sequence.leaves_reached(size_index, self._leaf_in_grown_tree)
        return self.sequence.tree(size_index).route(self.data.values)

    @cached_property
    def _leaf_in_grown_tree(self) -> Ints:
        return self.sequence.tree(-1).route(self.data.values)

    @cached_property
    def training_errors(self) -> Floats:
        """By size: the weight of the training rows that are classified wrongly."""
        return self.sequence.totals(lambda tree: tree.value.errors()[:, None])[:, 0]

    def tally(self, size_index: int) -> Tally:
        """The training rows, each in the tree of the fold that had not seen it."""
        assert self.validation is not None
        root = self.validation.root
        if size_index == 0:  # see `Validation.errors`
            return Tally.of(root, [(root, root.value.totals)])
        return Tally.of(root, (fit.at(size_index) for fit in self.validation.fits))
