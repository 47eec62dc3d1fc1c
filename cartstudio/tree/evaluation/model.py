"""All that came of growing on one table with one set of settings."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import ROWS_TO_CHECK, Tree
from cartstudio.tree.evaluation import sizing
from cartstudio.tree.evaluation.cross_validation import Validation
from cartstudio.tree.evaluation.tally import Tally
from cartstudio.tree.growing.evidence import EvidenceRule
from cartstudio.tree.growing.pruning_path import PruningPath, TreeSequence, index_within

_FIRST_LOOK_LEAVES = 8


@dataclass(frozen=True, eq=False)
class Model:
    data: Dataset
    settings: Settings
    training: Ints  # These are row numbers in `data`.
    held_out: Ints
    sequence: TreeSequence
    validation: Validation | None  # It is None until the tree is checked.
    earlier_choice: int | None = None  # An earlier version recommended this size, by its own rule.

    @property
    def shrinkage(self) -> float:
        return self.sequence.trees[0].shrinkage

    @property
    def is_sized_by_evidence(self) -> bool:
        """A table too small to check is not, nor is a project that an earlier version grew."""
        return self.sequence.recommended is not None and len(self.training) >= ROWS_TO_CHECK

    @cached_property
    def split_rule(self) -> EvidenceRule | None:
        """Return the rule by which the tree passed over small leaves and rounded its cuts, if it
        did.
        """
        if self.settings.method == "cart" and self.is_sized_by_evidence:
            return EvidenceRule.of(self.data, self.training)
        return None

    @cached_property
    def recommended(self) -> int | None:
        """Return the size that should hold up on new rows, once that is known."""
        if self.settings.sizes_by_evidence:
            own = self.sequence.recommended
            return self.earlier_choice if own is None else own
        if self.validation is None:
            return None
        # The folds of so few rows are no reason to prune a tree that was wanted in full.
        only_describes = self.settings.prune == "none" and len(self.training) < ROWS_TO_CHECK
        if self.settings.traits.prunes_itself or only_describes:
            return len(self.sequence.leaves) - 1
        if self.settings.prune == "best":
            return self.validation.best
        return sizing.by_one_error(self.validation, self.sequence.leaves)

    @property
    def chosen(self) -> int:
        """Return the size that the settings ask for."""
        if self.settings.leaves is not None:
            return index_within(self.sequence, self.settings.leaves)
        last = len(self.sequence.leaves) - 1
        if self.settings.prune == "none" or self.settings.traits.prunes_itself:
            return last
        if self.recommended is not None:
            return self.recommended
        return max(index_within(self.sequence, _FIRST_LOOK_LEAVES), min(last, 1))

    def with_target(self, target: Target) -> "Model":
        """Summarise the same trees for a target that differs in nothing that they were grown on."""
        data = replace(self.data, target=target)

        def relabelled(tree: Tree) -> Tree:
            return replace(tree.with_target(target), statistics=None)

        sequence = self.sequence.mapped(lambda t: relabelled(t).summarised(data, self.training))
        if (check := self.validation) is not None:
            fits = tuple(replace(fit, outline=fit.outline.mapped(relabelled)) for fit in check.fits)
            check = replace(check, root=replace(sequence.tree(0), shrinkage=0.0), fits=fits)
        return replace(self, data=data, sequence=sequence, validation=check)

    def leaf_of_row(self, size_index: int) -> Ints:
        """Find the leaf that each row of the data reaches in the tree of this size."""
        if isinstance(self.sequence, PruningPath):
            return self.sequence.leaves_reached(size_index, self._leaf_in_grown_tree)
        return self.sequence.tree(size_index).route(self.data.values)

    @cached_property
    def _leaf_in_grown_tree(self) -> Ints:
        return self.sequence.tree(-1).route(self.data.values)

    def unseen_leaves(self, size_index: int) -> Iterator[tuple[Tree, Ints, Ints]]:
        """Yield each fold's tree at this size, its rows' places in `training`, and their leaves."""
        assert self.validation is not None
        for fit, (places, grown) in zip(self.validation.fits, self._fold_rows, strict=True):
            tree = fit.at(size_index)[0]
            if isinstance(fit.outline, PruningPath):
                yield tree, places, fit.outline.leaves_reached(fit.size_indices[size_index], grown)
            else:
                yield tree, places, tree.route(self.data.values, self.training[places])

    @cached_property
    def _fold_rows(self) -> list[tuple[Ints, Ints]]:
        """List each fold's places in `training`, and those rows' leaves in its largest tree."""
        assert self.validation is not None
        found = []
        for fit, (_, is_test) in zip(self.validation.fits, self.validation.folds, strict=True):
            places = np.flatnonzero(is_test)
            largest = fit.outline.tree(-1)
            found.append((places, largest.route(self.data.values, self.training[places])))
        return found

    @cached_property
    def training_errors(self) -> Floats:
        """Each size's error is the weight of the training rows that it classifies wrongly."""
        return self.sequence.totals(lambda tree: tree.node_value.errors()[:, None])[:, 0]

    def tally(self, size_index: int) -> Tally:
        """Tally the training rows, each in the tree of the fold that had not seen it."""
        assert self.validation is not None
        root = self.validation.root
        if size_index == 0 and not self.validation.folds.go_forward:  # see `like_training`
            return Tally.of(root, [(root, root.class_value.totals)])
        return Tally.of(root, (fit.at(size_index, self.shrinkage) for fit in self.validation.fits))
