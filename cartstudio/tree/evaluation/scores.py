"""How far a tree can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from cartstudio import words
from cartstudio.data.checks.groups import group_numbers
from cartstudio.data.checks.roles import Roles
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.tree.core.dataset import Dataset, encode_columns, find_columns
from cartstudio.tree.core.intervals import Z_95_ONE_SIDED
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.tree.core.tree import Tree, totals_by_node
from cartstudio.tree.evaluation.dependence import design_effect_on
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.tally import Tally

Basis = Literal["cross-validation", "held-out rows", "test file"]
WHERE: dict[Basis, str] = {
    "cross-validation": "on rows it had not seen",
    "held-out rows": "on held-out rows it had not seen",
    "test file": "on the test file",
}
BY_PRIORS = "by your class shares"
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
        if size_index:  # a root alone is tallied once
            for fit, (_, is_test) in zip(validation.fits, validation.folds, strict=True):
                tree = fit.at(size_index)[0]
                reached = tree.route(model.data.values, model.training[is_test])
                leaves[is_test] = first + np.searchsorted(tree.leaves, reached)
                first += tree.leaf_count
        truth = model.data.classes[model.training]
        return cls(model.training, truth, leaves, model.tally(size_index))

    @property
    def predictions(self) -> Ints:
        return self.tally.predictions[self.leaves]

    def confusion(self) -> Ints:
        """Rows by (truth, prediction)."""
        classes = len(self.tally.class_weights)
        cells = np.bincount(self.truth * classes + self.predictions, minlength=classes**2)
        return cells.reshape(classes, classes)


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
    # For the class that is looked for, if there is one:
    looking_for: str | None = None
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
        return cls._of(root, "cross-validation", tally, len(model.training), effect, wanted)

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
        names = tree.schema.target.names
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
            commonest=names[common],
            baseline=baseline,
            rarest=names[rare],
            rarest_found=_share(confusion[rare, rare], by_class[rare]) if tells_rare else None,
            is_chance=is_chance and not (is_ahead and len(names) > 2),
            is_weighted=tally.totals.dtype.kind == "f",
        )
        if wanted is None or auc is None:
            return score
        recall = _share(tally.recall_at(wanted, TOP_SHARE), 1)
        return replace(score, looking_for=names[wanted], auc=auc, top_recall=recall)

    def phrases(self, weighing: str = "") -> list[str]:
        """The first says where the score is from. `weighing` says how rows count, if not as 1."""
        where = ", ".join(filter(None, [WHERE[self.basis], weighing]))
        right = f"{words.percent(self.right)} right"
        commonest = words.answer(self.commonest)
        baseline = f"always answering {commonest} would get {words.percent(self.baseline)}"
        if self.is_chance:
            phrases = [f"{right} {where}", "no better than chance", baseline]
        elif self.top_recall is None:
            phrases = [f"{right} {where}", baseline]
        else:
            held = f"{words.percent(self.top_recall)} of all {self.looking_for}"
            likeliest = f"the likeliest {words.percent(TOP_SHARE)}"
            phrases = [f"{where}, {likeliest} hold {held}", f"{right}; {baseline}"]
        if self.rarest_found is not None:
            phrases.insert(1, f"finds {words.percent(self.rarest_found)} of {self.rarest} rows")
        return phrases

    def loss_against(self, other: "Score") -> str:
        """What this tree gives up beside a larger one: `it gets 78% right, not 80%`."""
        if self.top_recall is not None and other.top_recall is not None:
            own, others = map(words.percent, (self.top_recall, other.top_recall))
            likeliest = f"its likeliest {words.percent(TOP_SHARE)} hold"
            held = f"{likeliest} {own} of all {self.looking_for}"
        else:
            own, others = map(words.percent, (self.right, other.right))
            held = f"it gets {own} right"
        return f"{held}, {'as before' if own == others else f'not {others}'}"


def _share(part: float, whole: float) -> float:
    """Sums of weights carry rounding, which must not spoil none or all."""
    share = float(part / whole)
    return float(round(share)) if abs(share - round(share)) < 1e-12 else share


def training_share(tree: Tree) -> float:
    """The share of its own training rows that a tree gets right, which flatters it."""
    whole = tree.totals[0].sum()
    return _share(whole - tree.class_value.errors()[tree.leaves].sum(), whole)


def confusion_table(outcomes: Outcomes, classes: Sequence[str]) -> list[list[str]]:
    """Headings, a line for each true class with the share found, and the share of calls right."""
    confusion = outcomes.confusion()
    weighed = outcomes.tally.confusion()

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
