"""How far a tree of classes can be trusted."""

from dataclasses import dataclass, replace

import numpy as np

from cartstudio.tree.core.intervals import Z_95_ONE_SIDED
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.dependence import design_effect_on
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.scores import (
    TOP_SHARE,
    Basis,
    EvaluationSet,
    Outcomes,
    Score,
    basis_of,
)
from cartstudio.tree.evaluation.tally import Tally

_LEVELS = 10_000  # Counting rows at this many levels of chance spares sorting them.


@dataclass(frozen=True)
class ClassScore(Score):
    """How a tree of classes did on unseen rows. Classes go by number, and shares follow priors."""

    basis: Basis
    rows: int
    right: float
    commonest: int
    baseline: float  # This is what always answering the commonest class scores on these rows.
    rarest: int
    rarest_found: float | None  # It is told only when priors or costs make `right` a poor summary.
    # These are for the class that is looked for, if there is one.
    looking_for: int | None = None
    auc: float | None = None
    # This is the share of the class looked for that the likeliest TOP_SHARE of the rows hold.
    top_recall: float | None = None
    is_chance: bool = False
    is_weighted: bool = False

    @classmethod
    def of_set(cls, tree: Tree, unseen: EvaluationSet, wanted: int | None = None) -> "ClassScore":
        tally = unseen.tally(tree)
        rows = len(unseen.rows)
        effect = design_effect_on(unseen.data, unseen.rows, [(tree, unseen.rows)])
        score = cls._of(
            tree, unseen.basis, tally, rows, effect, wanted, unseen.unknown_class_weight
        )
        return replace(score, rows=rows + unseen.unknown_class_rows)

    @classmethod
    def of_folds(cls, model: Model, size_index: int, wanted: int | None = None) -> "ClassScore":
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
    ) -> "ClassScore":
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

    @classmethod
    def beside_boosted(
        cls, model: Model, size_index: int, boosted: Floats, wanted: int | None
    ) -> tuple[float, float]:
        """Return the recall of the likeliest rows if a class is wanted, and otherwise the
        accuracy.
        """
        levels = np.rint(boosted * _LEVELS).astype(np.int64)
        tally = model.tally(size_index)
        totals = model.data.totals_by(model.training, levels, _LEVELS + 1)
        tallies = _by_level(model, totals, tally), tally
        if wanted is None:
            theirs, own = (each.confusion().trace() / each.confusion().sum() for each in tallies)
        else:
            theirs, own = (each.recall_at(wanted, TOP_SHARE) for each in tallies)
        return theirs, own

    @property
    def ranked_class(self) -> int | None:
        return None if self.auc is None else self.looking_for

    def summary(self, by_class: Outcomes | None) -> dict[str, object]:
        auc = by_class.tally.mean_auc() if self.auc is None and by_class else self.auc
        return {"accuracy": self.right, "baseline": self.baseline, "at_cut_off": False, "auc": auc}

    def is_sound(self, target: Target) -> bool:
        shares = (self.right, self.baseline, self.rarest_found or 0, self.top_recall or 0)
        named = (self.commonest, self.rarest, self.looking_for or 0)
        are_classes = all(0 <= at < len(target.classes) for at in named)
        return are_classes and all(0 <= share <= 1 for share in shares)


def _by_level(model: Model, totals: Floats, like: Tally) -> Tally:
    loss = model.sequence.trees[0].schema.loss
    chances = np.linspace([1, 0], [0, 1], _LEVELS + 1)
    return Tally(loss.best_predictions(chances)[0], chances, totals, like.class_weights)


def _share(part: float, whole: float) -> float:
    """Sums of weights carry rounding, which must not spoil none or all."""
    share = float(part / whole)
    return float(round(share)) if abs(share - round(share)) < 1e-12 else share


def training_share(tree: Tree) -> float:
    """Return the share of its own training rows that a tree gets right, which flatters it."""
    whole = tree.totals[0].sum()
    return _share(whole - tree.class_value.errors()[tree.leaves].sum(), whole)
