"""How far a tree can be trusted."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from cartstudio.data.checks.groups import group_numbers
from cartstudio.data.checks.roles import Roles
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.tree.core.dataset import Dataset, encode_columns, find_columns
from cartstudio.tree.core.intervals import Z_95_ONE_SIDED
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.tree.core.tree import Tree, totals_by_node
from cartstudio.tree.evaluation.dependence import design_effect_on
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.resampling import Folds
from cartstudio.tree.evaluation.tally import Tally

# Not translated: these are keys in project files and in JSON.
Basis = Literal["cross-validation", "later rows", "held-out rows", "test file"]
TOP_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class EvaluationSet:
    """Rows that the tree was not grown on, with their true classes."""

    basis: Basis
    data: Dataset
    rows: Ints
    unknown_class_rows: int = 0  # further rows, of classes that training never saw: always wrong
    unknown_class_weight: float = 0.0

    @classmethod
    def of_frame(
        cls, frame: pd.DataFrame, tree: Tree, every_column: bool = False, roles: Roles | None = None
    ) -> "EvaluationSet":
        """The frame needs the target and the columns that the tree uses, or that any could."""
        columns = tree.schema.columns
        target = tree.schema.target
        truth = frame[find_columns(frame, [target.name], "checkup.no_truth_column")[0]]
        needed = range(len(columns)) if every_column else tree.used_columns
        need = "checkup.no_offered_column" if every_column else "checkup.no_needed_column"
        values = encode_columns(frame, columns, needed, need)
        data = Dataset.labelled_by(columns, target, values, truth)
        data = replace(data, roles=roles or Roles()).with_amounts(frame)
        if len(data.labelled) == 0:
            raise CartStudioError(message("growing.no_known_answer", target=target.name))
        if data.roles.groups and data.roles.groups in frame:
            data = replace(data, groups=group_numbers(frame[data.roles.groups]))
        unknown = np.flatnonzero(truth.notna().to_numpy() & (data.classes == NO_CLASS))
        if target.is_number:  # what is no number is a blank
            unknown = unknown[:0]
        if data.frequencies is not None:
            unknown = np.repeat(unknown, data.frequencies[unknown])
        weights = np.ones(len(unknown)) if data.weights is None else data.weights[unknown]
        rows = int(np.count_nonzero(weights))
        # Not translated: this is a key.
        return cls("test file", data, data.labelled, rows, float(weights.sum()))

    def tally(self, tree: Tree) -> Tally:
        return Tally.of(tree, [(tree, totals_by_node(tree, self.data, self.rows))])


@dataclass(frozen=True, eq=False)
class Outcomes:
    """What happened to each unseen row."""

    rows: Ints
    truth: Ints
    leaves: Ints  # places in the tally
    tally: Tally

    @classmethod
    def of_set(cls, tree: Tree, unseen: EvaluationSet) -> "Outcomes":
        leaves = np.searchsorted(tree.leaves, tree.route(unseen.data.values, unseen.rows))
        return cls(unseen.rows, unseen.data.classes[unseen.rows], leaves, unseen.tally(tree))

    @classmethod
    def of_folds(cls, model: Model, size_index: int) -> "Outcomes":
        """Each training row as classified by the fold's tree that had not seen it."""
        validation = model.validation
        assert validation is not None
        leaves = np.zeros(len(model.training), np.int64)
        first = 0
        if size_index or validation.folds.go_forward:  # a root alone is tallied once
            for fit, (_, is_test) in zip(validation.fits, validation.folds, strict=True):
                tree = fit.at(size_index)[0]
                reached = tree.route(model.data.values, model.training[is_test])
                leaves[is_test] = first + np.searchsorted(tree.leaves, reached)
                first += tree.leaf_count
        rows = model.training[validation.folds.scored]
        leaves = leaves[validation.folds.scored]
        return cls(rows, model.data.classes[rows], leaves, model.tally(size_index))

    @property
    def predictions(self) -> Ints:
        return self.tally.predictions[self.leaves]

    def confusion(self) -> Ints:
        """The number of rows for each true class and prediction."""
        classes = len(self.tally.class_weights)
        cells = np.bincount(self.truth * classes + self.predictions, minlength=classes**2)
        return cells.reshape(classes, classes)


@dataclass(frozen=True)
class Score:
    """How a tree of classes did on unseen rows. Classes go by number, and shares follow priors."""

    basis: Basis
    rows: int
    right: float
    commonest: int
    baseline: float  # what always answering the commonest class scores on these rows
    rarest: int
    rarest_found: float | None  # told only when priors or costs make `right` a poor summary
    # For the class that is looked for, if there is one:
    looking_for: int | None = None
    auc: float | None = None
    top_recall: float | None = None  # how much of it the likeliest TOP_SHARE of the rows hold
    is_chance: bool = False
    is_weighted: bool = False

    @classmethod
    def of_set(cls, tree: Tree, unseen: EvaluationSet, wanted: int | None = None) -> "Score":
        tally = unseen.tally(tree)
        rows = len(unseen.rows)
        effect = design_effect_on(unseen.data, unseen.rows, [(tree, unseen.rows)])
        score = cls._of(
            tree, unseen.basis, tally, rows, effect, wanted, unseen.unknown_class_weight
        )
        return replace(score, rows=rows + unseen.unknown_class_rows)

    @classmethod
    def of_folds(cls, model: Model, size_index: int, wanted: int | None = None) -> "Score":
        assert model.validation is not None
        tally = model.tally(size_index)
        root = model.validation.root
        effect = model.validation.design_effect
        folds = model.validation.folds
        rows = len(model.training[folds.scored])
        return cls._of(root, basis_of(folds), tally, rows, effect, wanted)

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
    ) -> "Score":
        confusion = tally.confusion()
        by_class = confusion.sum(axis=1)
        total = by_class.sum() + unknown_weight
        independent = rows / design_effect
        common = tree.class_value.commonest
        rare = tree.class_value.rarest
        tells_rare = not tree.schema.loss.is_plain and by_class[rare] > 0
        right = _share(confusion.trace(), total)
        baseline = _share(by_class[common], total)
        ranked = common if wanted is None else wanted
        auc = tally.auc(ranked)
        is_ahead = right - baseline > Z_95_ONE_SIDED * np.sqrt(right * (1 - right) / independent)
        is_chance = auc is not None and not tally.ranks_beyond_chance(ranked, independent)
        score = cls(
            basis=basis,
            rows=rows,
            right=right,
            commonest=common,
            baseline=baseline,
            rarest=rare,
            rarest_found=_share(confusion[rare, rare], by_class[rare]) if tells_rare else None,
            is_chance=is_chance and not (is_ahead and len(by_class) > 2),
            is_weighted=tally.totals.dtype.kind == "f",
        )
        if wanted is None or auc is None:
            return score
        recall = _share(tally.recall_at(wanted, TOP_SHARE), 1)
        return replace(score, looking_for=wanted, auc=auc, top_recall=recall)


def basis_of(folds: Folds) -> Basis:
    # Not translated: these are keys.
    return "later rows" if folds.go_forward else "cross-validation"


def _share(part: float, whole: float) -> float:
    """Sums of weights carry rounding, which must not spoil none or all."""
    share = float(part / whole)
    return float(round(share)) if abs(share - round(share)) < 1e-12 else share


def training_share(tree: Tree) -> float:
    """The share of its own training rows that a tree gets right, which flatters it."""
    whole = tree.totals[0].sum()
    return _share(whole - tree.class_value.errors()[tree.leaves].sum(), whole)
