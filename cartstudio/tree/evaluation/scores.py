"""How far a tree can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from cartstudio import words
from cartstudio.errors import CartStudioError
from cartstudio.tree.core.dataset import Dataset, encode_columns, find_columns
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.model import Model

Basis = Literal["cross-validation", "held-out rows", "test file"]
_WHERE: dict[Basis, str] = {
    "cross-validation": "on rows it had not seen",
    "held-out rows": "on held-out rows it had not seen",
    "test file": "on the test file",
}
BY_PRIORS = "by your class shares"


@dataclass(frozen=True, eq=False)
class EvaluationSet:
    """Rows that the tree was not grown on, with their true classes."""

    basis: Basis
    data: Dataset
    rows: Ints
    unknown_class_rows: int = 0  # further rows, of classes that training never saw: always wrong

    @classmethod
    def of_frame(
        cls, frame: pd.DataFrame, tree: Tree, every_column: bool = False
    ) -> "EvaluationSet":
        """The frame needs the target and the columns that the tree uses, or that any could."""
        columns = tree.schema.columns
        target = tree.schema.target
        truth = frame[find_columns(frame, [target.name], "holds the true answers")[0]]
        needed = range(len(columns)) if every_column else tree.used_columns
        need = "is among those that the tree may use" if every_column else "the tree needs"
        values = encode_columns(frame, columns, needed, need)
        data = Dataset(columns, target, tuple(values), target.encode(truth))
        if len(data.labelled) == 0:
            raise CartStudioError(f"No row has a {target.name} that the tree knows.")
        unknown_class_rows = int((truth.notna().to_numpy() & (data.classes == NO_CLASS)).sum())
        return cls("test file", data, data.labelled, unknown_class_rows)


@dataclass(frozen=True, eq=False)
class Outcomes:
    """What happened to each unseen row."""

    rows: Ints
    truth: Ints
    predictions: Ints
    probabilities: Floats  # by (leaf, class); with folds, the leaves of all their trees
    leaves: Ints  # by row
    weights: Floats  # of one row of each class

    @classmethod
    def of_set(cls, tree: Tree, evaluation_set: EvaluationSet) -> "Outcomes":
        leaves = tree.route(evaluation_set.data.values, evaluation_set.rows)
        probabilities = tree.probabilities(np.arange(tree.size))
        truth = evaluation_set.data.classes[evaluation_set.rows]
        return cls(
            evaluation_set.rows,
            truth,
            tree.prediction[leaves],
            probabilities,
            leaves,
            _weights(tree, truth),
        )

    @classmethod
    def of_folds(cls, model: Model, size_index: int) -> "Outcomes":
        """Each training row as classified by the fold's tree that had not seen it."""
        assert model.validation is not None
        predictions, leaves = np.empty((2, len(model.training)), np.int64)
        probabilities = []
        offset = 0
        for fold, sequence in enumerate(model.validation.folds):
            unseen = np.flatnonzero(model.validation.fold_of_row == fold)
            evaluation_set = EvaluationSet("cross-validation", model.data, model.training[unseen])
            tree = (
                sequence.tree(model.validation.size_indices[fold, size_index])
                if size_index
                else model.sequence.tree(0)
            )
            part = cls.of_set(tree, evaluation_set)
            predictions[unseen] = part.predictions
            leaves[unseen] = part.leaves + offset
            probabilities.append(part.probabilities)
            offset += len(part.probabilities)
        truth = model.data.classes[model.training]
        weights = _weights(model.sequence.tree(0), truth)
        return cls(
            model.training, truth, predictions, np.concatenate(probabilities), leaves, weights
        )

    def confusion(self) -> Ints:
        """Rows by (truth, answer)."""
        classes = self.probabilities.shape[1]
        cells = np.bincount(self.truth * classes + self.predictions, minlength=classes**2)
        return cells.reshape(classes, classes)

    def ranking(self, wanted: int) -> tuple[Floats, Floats]:
        """The weight of (hits, misses) so far, taking the likeliest rows of one class first."""
        levels, level_of_leaf = np.unique(-self.probabilities[:, wanted], return_inverse=True)
        cells = level_of_leaf[self.leaves] * 2 + (self.truth != wanted)
        counts = np.bincount(cells, self.weights[self.truth], 2 * len(levels)).reshape(-1, 2)
        hits, misses = np.vstack([[0, 0], counts[counts.any(axis=1)]]).cumsum(axis=0).T
        return hits.astype(np.float64), misses.astype(np.float64)


def _weights(tree: Tree, truth: Ints) -> Floats:
    """What gives these rows the user's priors, among the classes that they have. The mean is 1."""
    counts = np.bincount(truth, minlength=tree.counts.shape[1])
    if not tree.schema.loss.has_priors or not len(truth):
        return np.ones(len(counts))
    priors = tree.probabilities(0) * (counts > 0)
    return np.asarray(priors / priors.sum() * len(truth) / np.maximum(counts, 1))


@dataclass(frozen=True)
class Score:
    """Its shares follow the user's priors."""

    basis: Basis
    rows: int
    right: float
    commonest: str
    baseline: float  # what always answering the commonest class scores on these rows
    rarest: str
    rarest_found: float | None  # told only when priors or costs make `right` a poor summary
    before_edits: bool = False  # the folds measured the tree as it was before it was edited

    @classmethod
    def of_set(cls, tree: Tree, evaluation_set: EvaluationSet) -> "Score":
        outcomes = Outcomes.of_set(tree, evaluation_set)
        confusion = outcomes.confusion()
        counts = confusion.sum(axis=1)
        errors = (counts - confusion.diagonal()) @ outcomes.weights
        found = confusion[tree.rarest, tree.rarest]
        return cls._of(
            tree,
            evaluation_set.basis,
            counts,
            outcomes.weights,
            evaluation_set.unknown_class_rows,
            errors,
            found,
        )

    @classmethod
    def of_folds(cls, model: Model, size_index: int) -> "Score":
        root = model.sequence.tree(0)
        counts = root.counts[0].astype(np.int64)
        weights = root.schema.loss.weighed(np.ones(len(counts)))
        errors, found = model.unseen_figures
        return cls._of(
            root, "cross-validation", counts, weights, 0, errors[size_index], found[size_index]
        )

    @classmethod
    def _of(
        cls,
        tree: Tree,
        basis: Basis,
        counts: Ints,
        weights: Floats,
        unknown_class_rows: int,
        errors: float,
        found: float,
    ) -> "Score":
        names = tree.schema.target.classes
        common = tree.commonest
        rare = tree.rarest
        tells_rare = not tree.schema.loss.is_plain and counts[rare] > 0
        weighed = counts * weights
        total = weighed.sum() + unknown_class_rows
        return cls(
            basis=basis,
            rows=int(counts.sum()) + unknown_class_rows,
            right=_share(weighed.sum() - errors, total),
            commonest=names[common],
            baseline=_share(weighed[common], total),
            rarest=names[rare],
            rarest_found=float(found / counts[rare]) if tells_rare else None,
        )

    def phrases(self, by_priors: bool = False) -> list[str]:
        headline = f"{words.percent(self.right)} right {_WHERE[self.basis]}"
        if by_priors:
            headline += f", {BY_PRIORS}"
        if self.before_edits:
            headline = f"not checked since you edited it; before that, {headline}"
        phrases = [headline]
        if self.rarest_found is not None:
            phrases.append(f"finds {words.percent(self.rarest_found)} of {self.rarest} rows")
        return [
            *phrases,
            f"always answering {self.commonest} would get {words.percent(self.baseline)}",
        ]


def _share(part: float, whole: float) -> float:
    """Sums of weights carry rounding, which must not spoil none or all."""
    share = float(part / whole)
    return float(round(share)) if abs(share - round(share)) < 1e-12 else share


def training_share(tree: Tree) -> float:
    """The share of its own training rows that a tree gets right, which flatters it."""
    return _share(tree.rows[0] - tree.weighted_errors[tree.leaves].sum(), tree.rows[0])


def confusion_table(outcomes: Outcomes, classes: Sequence[str]) -> list[list[str]]:
    """Headings, a line for each true class with the share found, and the share of calls right."""
    confusion = outcomes.confusion()
    weighed = confusion * outcomes.weights[:, None]

    def shares(totals: Floats) -> list[str]:
        pairs = zip(weighed.diagonal().tolist(), totals.tolist(), strict=True)
        return [words.percent(right / total) if total else "–" for right, total in pairs]

    found = shares(weighed.sum(axis=1))
    lines = [
        [name, *(f"{count:,}" for count in counts), share]
        for name, counts, share in zip(classes, confusion.tolist(), found, strict=True)
    ]
    calls = ["Calls right", *shares(weighed.sum(axis=0)), ""]
    return [["Really ↓  Called →", *classes, "Found"], *lines, calls]
