"""The folds of a project file, and working out their scores again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cartstudio.messages import message
from cartstudio.progress import Progress
from cartstudio.project.file.archive import Unpacker, array_of, require
from cartstudio.project.file.version_2_sizes import as_it_was_checked
from cartstudio.threads import in_parallel
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.evaluation.cross_validation import FoldFit, Validation, folds_side_by_side
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.resampling import NO_FOLD, Folds
from cartstudio.tree.growing.pruning_path import TreeSequence

# A fold's trees are built and checked only in their turn, as together they may not fit in memory.
BuildSequence = Callable[[], TreeSequence]


@dataclass(frozen=True, eq=False)
class SavedFolds:
    folds: Folds
    sequences: Sequence[BuildSequence]
    boosted: Floats | None

    @classmethod
    def unpacked(
        cls, unpacker: Unpacker, sequences: Sequence[BuildSequence], model: Model
    ) -> "SavedFolds":
        table = unpacker.table("check/folds")
        fold_of_row = array_of(table, "fold", np.int64)
        require(len(fold_of_row) == len(model.training), "a fold for each row")
        folds = Folds.given(fold_of_row, model.data, model.training)
        require(fold_of_row.min() >= NO_FOLD and len(folds) == len(sequences), "the rows' folds")
        if "boosted" not in table.column_names:
            return cls(folds, sequences, None)
        boosted = array_of(table, "boosted", np.float64)
        loss = model.data.engine.search_loss
        require(loss.are_answers(boosted, model.data.target), "the boosted model's answers")
        return cls(folds, sequences, boosted)

    def validation(self, model: Model, progress: Progress) -> Validation:
        count = len(self.sequences)

        def fit_of(fold: int) -> FoldFit:
            progress.report(message("projects.checking"), fold / count)
            is_train, is_test = self.folds.pair(fold)
            test = model.training[is_test]
            share = float(is_train.mean())
            return FoldFit.of(self.sequences[fold](), model.sequence, model.data, test, share)

        side_by_side = folds_side_by_side(model.data, len(model.training))
        fits = in_parallel(fit_of, range(count), side_by_side)
        check = Validation.of(model.sequence, self.folds, tuple(fits), model.data, model.training)
        return replace(check, boosted=self.boosted)


def checked(
    model: Model, folds: SavedFolds, design_effect: float | None, progress: Progress
) -> Model:
    """Return the model with its folds' scores. A file of version 2 has no `design_effect`."""
    check = folds.validation(model, progress)
    if design_effect is None:
        return as_it_was_checked(replace(model, validation=check))
    require(0.5 < design_effect < 1e15, "the folds' design effect")
    return replace(model, validation=replace(check, design_effect=design_effect))
