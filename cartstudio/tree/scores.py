"""How far a tree can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from cartstudio import words
from cartstudio.errors import CartStudioError
from cartstudio.tree.dataset import Dataset, encode_columns, find_columns
from cartstudio.tree.kernels.records import Floats, Ints
from cartstudio.tree.model import Model
from cartstudio.tree.target import NO_CLASS
from cartstudio.tree.tree import Tree

Basis = Literal["cross-validation", "held-out rows", "test file"]
_WHERE: dict[Basis, str] = {
    "cross-validation": "on rows it had not seen",
    "held-out rows": "on held-out rows it had not seen",
    "test file": "on the test file",
}
BY_PRIORS = "by your class shares"


@dataclass(frozen=True, eq=False)
class Exam:
    """Rows that the tree was not grown on, with their true classes."""

    basis: Basis
    data: Dataset
    rows: Ints
    strangers: int = 0  # further rows, of classes that training never saw: always wrong

    @classmethod
    def of_frame(cls, frame: pd.DataFrame, tree: Tree, every_column: bool = False) -> "Exam":
        """The frame needs the target and the columns that the tree uses, or that any could."""
        columns, target = tree.schema.columns, tree.schema.target
        truth = frame[find_columns(frame, [target.name], "holds the true answers")[0]]
        needed = range(len(columns)) if every_column else tree.used_columns
        need = "is among those that the tree may use" if every_column else "the tree needs"
        values = encode_columns(frame, columns, needed, need)
        data = Dataset(columns, target, tuple(values), target.encode(truth))
        if len(data.labelled) == 0:
            raise CartStudioError(f"No row has a {target.name} that the tree knows.")
        strangers = int((truth.notna().to_numpy() & (data.classes == NO_CLASS)).sum())
        return cls("test file", data, data.labelled, strangers)


@dataclass(frozen=True, eq=False)
class Outcomes:
    """What happened to each unseen row."""

    rows: Ints
    truth: Ints
    answers: Ints
    chances: Floats  # by (leaf, class); with folds, the leaves of all their trees
    leaves: Ints  # by row
    weights: Floats  # of one row of each class

    @classmethod
    def of_exam(cls, tree: Tree, exam: Exam) -> "Outcomes":
        leaves = tree.route(exam.data.values, exam.rows)
        chances = tree.chances(np.arange(tree.size))
        truth = exam.data.classes[exam.rows]
        return cls(exam.rows, truth, tree.answer[leaves], chances, leaves, _weights(tree, truth))

    @classmethod
    def of_folds(cls, model: Model, step: int) -> "Outcomes":
        """Each training row as classified by the fold's tree that had not seen it."""
        assert model.validation is not None
        answers, leaves = np.empty((2, len(model.training)), np.int64)
        chances, offset = [], 0
        for fold, sizes in enumerate(model.validation.folds):
            unseen = np.flatnonzero(model.validation.fold_of_row == fold)
            exam = Exam("cross-validation", model.data, model.training[unseen])
            tree = sizes.tree(model.validation.steps[fold, step]) if step else model.sizes.tree(0)
            part = cls.of_exam(tree, exam)
            answers[unseen], leaves[unseen] = part.answers, part.leaves + offset
            chances.append(part.chances)
            offset += len(part.chances)
        truth = model.data.classes[model.training]
        weights = _weights(model.sizes.tree(0), truth)
        return cls(model.training, truth, answers, np.concatenate(chances), leaves, weights)

    def confusion(self) -> Ints:
        """Rows by (truth, answer)."""
        classes = self.chances.shape[1]
        cells = np.bincount(self.truth * classes + self.answers, minlength=classes**2)
        return cells.reshape(classes, classes)

    def ranking(self, wanted: int) -> tuple[Floats, Floats]:
        """The weight of (hits, misses) so far, taking the likeliest rows of one class first."""
        levels, level_of_leaf = np.unique(-self.chances[:, wanted], return_inverse=True)
        cells = level_of_leaf[self.leaves] * 2 + (self.truth != wanted)
        counts = np.bincount(cells, self.weights[self.truth], 2 * len(levels)).reshape(-1, 2)
        hits, misses = np.vstack([[0, 0], counts[counts.any(axis=1)]]).cumsum(axis=0).T
        return hits.astype(np.float64), misses.astype(np.float64)


def _weights(tree: Tree, truth: Ints) -> Floats:
    """What gives these rows the user's priors, among the classes that they have. The mean is 1."""
    counts = np.bincount(truth, minlength=tree.counts.shape[1])
    if not tree.schema.stakes.has_priors or not len(truth):
        return np.ones(len(counts))
    priors = tree.chances(0) * (counts > 0)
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
    def of_exam(cls, tree: Tree, exam: Exam) -> "Score":
        outcomes = Outcomes.of_exam(tree, exam)
        confusion = outcomes.confusion()
        counts = confusion.sum(axis=1)
        wrong = (counts - confusion.diagonal()) @ outcomes.weights
        found = confusion[tree.rarest, tree.rarest]
        return cls._of(tree, exam.basis, counts, outcomes.weights, exam.strangers, wrong, found)

    @classmethod
    def of_folds(cls, model: Model, step: int) -> "Score":
        root = model.sizes.tree(0)
        counts = root.counts[0].astype(np.int64)
        weights = root.schema.stakes.weighed(np.ones(len(counts)))
        wrong, found = model.unseen_figures
        return cls._of(root, "cross-validation", counts, weights, 0, wrong[step], found[step])

    @classmethod
    def _of(
        cls,
        tree: Tree,
        basis: Basis,
        counts: Ints,
        weights: Floats,
        strangers: int,
        wrong: float,
        found: float,
    ) -> "Score":
        names = tree.schema.target.classes
        common = tree.commonest
        rare = tree.rarest
        tells_rare = not tree.schema.stakes.is_plain and counts[rare] > 0
        weighed = counts * weights
        total = weighed.sum() + strangers
        return cls(
            basis=basis,
            rows=int(counts.sum()) + strangers,
            right=_share(weighed.sum() - wrong, total),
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
    return _share(tree.rows[0] - tree.weighed_wrong[tree.leaves].sum(), tree.rows[0])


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
