"""How a tree was grown and checked, in the field's own terms."""

from collections.abc import Mapping

import numpy as np

from cartstudio import __version__, words
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.evaluation.scores import Score
from cartstudio.wording.cut_off import cut_off_label
from cartstudio.wording.figures import figure_cells
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.scores import leak_warning
from cartstudio.wording.segments import segment_subject
from cartstudio.wording.settings import how_rows_count
from cartstudio.wording.values import class_name, class_names

_MOST_NAMED = 8
_ALGORITHMS = {
    "cart": "CART (Breiman et al., 1984)",
    "c4.5": "C4.5 (Quinlan, 1993)",
    "search": "a stochastic search that starts from CART's tree (Breiman et al., 1984)",
}


def methods_paragraph(project: Project) -> str:
    return " ".join(methods(project).values())


def methods(project: Project) -> dict[str, str]:
    """Sentences, by heading."""
    parts = {
        "Data": _data(project),
        "Method": _growing(project),
        "Size": _size(project),
        "Cut-off": _cut_off(project),
        "Validation": _validation(project),
        "Software": [f"The analysis used CART Studio {__version__}."],
    }
    return {heading: " ".join(" ".join(each).split()) for heading, each in parts.items() if each}


def _data(project: Project) -> list[str]:
    tree = project.tree
    target = tree.schema.target
    kind = "regression" if target.is_number else "classification"
    rows = words.count(int(tree.rows[0]), "row")
    if not target.is_number:
        counts = zip(class_names(target), tree.counts[0], strict=True)
        rows += f" ({words.listing([f'{name}: {n:,}' for name, n in counts], most=_MOST_NAMED)})"
    sentence = f"A {kind} tree for {target.name} was grown on {rows}"
    if project.has_rows:  # a tree saved alone may keep only the columns that it uses
        sentence += f", with {words.count(len(tree.schema.columns), 'candidate predictor')}"
    if project.source.filter_text:
        sentence += f", taking {project.source.filter_text}"
    if (data := project.source.data) and (
        blank := data.rows_counted(np.flatnonzero(data.classes < 0))
    ):
        sentence += f"; {words.count(blank, 'row')} with no outcome {words.was(blank)} left out"
    return [f"{sentence}.", *how_rows_count(project.source.roles)]


def _growing(project: Project) -> list[str]:
    settings = project.settings
    criterion = "entropy" if settings.uses_entropy else "the Gini index"
    if project.tree.schema.target.is_number:
        criterion = "squared error"
        if project.growth:
            settings = settings.for_regression(len(project.growth.model.training))
    elif settings.method == "c4.5":
        criterion = "gain ratio"
    split = settings.for_one_split()
    ways = "binary" if split.category_splits == "two-way" else "multiway"
    limits = [
        f"at least {words.count(settings.min_split, 'row')} to split a node",
        f"at least {settings.min_leaf:,} in a leaf",
    ]
    if settings.max_depth is not None:
        limits.append(f"a depth of at most {settings.max_depth}")
    sentences = [
        f"The algorithm was {_ALGORITHMS[settings.method]}, with {criterion} as the criterion, "
        f"{ways} splits of categories, {words.listing(limits)}."
    ]
    if split.many_values == "discount":
        sentences.append("Gains were discounted for a predictor's number of values.")
    if settings.blanks == "surrogates":
        sentences.append("Missing values followed surrogate splits.")
    else:
        sentences.append("Missing values took the branch that fitted them best.")
    if isinstance(settings.priors, Mapping):
        total = sum(settings.priors.values())
        priors = [f"{name} {share / total:.3g}" for name, share in settings.priors.items()]
        sentences.append(f"The priors were {words.listing(priors, most=_MOST_NAMED)}.")
    elif settings.priors == "equal":
        sentences.append("The priors were equal.")
    if settings.costs:
        costs = [f"{c:g} for calling {a} {b}" for (a, b), c in settings.costs.items()]
        sentences.append(f"Errors cost {words.listing(costs, most=_MOST_NAMED)}; any other cost 1.")
    return sentences


def _size(project: Project) -> list[str]:
    settings = project.settings
    tree = project.tree
    loss = "squared error" if tree.schema.target.is_number else "error"
    pruned = "The tree was pruned by cost-complexity"
    if project.growth is None:
        how = "How its size was chosen was not saved with the tree."
    elif project.source.is_unchecked or project.size_index != project.growth.model.chosen:
        how = "The size was chosen by hand."
    elif settings.leaves is not None:
        how = f"The tree was limited to {words.leaves(settings.leaves)}."
    elif settings.traits.prunes_itself and settings.prune != "none":
        how = f"Error-based pruning used a confidence factor of {settings.confidence:g}."
    else:
        score = loss if tree.schema.target.is_number else "Brier score and error"
        chosen = "The size was chosen" if settings.method == "search" else pruned + ","
        how = {
            "auto": f"{chosen} on the cross-validated {score}, with a small penalty for each leaf.",
            "one-se": f"{chosen} by the one-standard-error rule.",
            "best": f"{chosen} for the least cross-validated {loss}.",
            "none": "The tree was not pruned.",
        }[settings.prune]
    sentences = [how, *["It was then edited by hand."] * project.is_edited]
    used = [tree.schema.columns[at].name for at in tree.ranked_columns]
    uses = f" and uses {words.listing(used, most=_MOST_NAMED)}" if used else ""
    sentences.append(f"It has {words.leaves(tree.leaf_count)}{uses}.")
    if tree.shrinkage:
        sentences.append("Predicted probabilities were shrunk towards those of parent nodes.")
    return sentences


def _cut_off(project: Project) -> list[str]:
    if (flagging := project.assessment.flagging) is None:
        return []
    cut_off = flagging.cut_off
    name = segment_subject(flagging.segments)
    aim = f"to flag about {cut_off_label(cut_off)}"
    if cut_off.by == "recall":
        aim = f"to {cut_off_label(cut_off)} of all {name}"
    elif cut_off.by == "profit":
        prices = f"{cut_off.value:g} for a hit and {cut_off.cost:g} for a contact"
        aim = f"for the most profit, at {prices}"
    leaves = f"the {words.leaves(flagging.count)} with the highest probability of {name}"
    rows = f"{words.count(flagging.rows, 'training row')} ({words.percent(flagging.share)})"
    flags = f"{leaves}: {rows}" if flagging.count else "no rows"
    return [f"A cut-off was set {aim}.", f"It flags {flags}."]


def _accuracy(project: Project, score: Score) -> str:
    """At the cut-off, if one is set and there are rows to say what it does."""
    flagging = project.assessment.flagging
    if flagging is None or flagging.catch is None:
        without = "without the cut-off, " if flagging else ""
        return f"{without}accuracy was {score.right:.1%} (majority class: {score.baseline:.1%})"
    catch = flagging.catch
    figures = {key: cells[2:] for key, cells in figure_cells(Review.of(project)).items()}
    return (
        "at that cut-off, sensitivity was {} (95% CI {}), ".format(*figures["sensitivity"])
        + "specificity {} ({}), ".format(*figures["specificity"])
        + f"accuracy {figures['accuracy'][0]} (majority class: {words.percent(catch.baseline)})"
    )


def _validation(project: Project) -> list[str]:
    if (score := project.assessment.score) is None:
        which = "edited tree" if project.is_edited else "tree"
        return [f"The {which} was not validated, so its figures are of the training rows."]
    model = project.growth and project.growth.model
    validation = model and model.validation
    seed = f"random seed {project.settings.seed}"
    folds = f"{len(validation.folds)}-fold cross-validation" if validation else "cross-validation"
    rows = words.count(score.rows, "row")
    where = {
        "cross-validation": f"In {folds} ({seed})",
        "held-out rows": f"On {rows} held out from training ({seed})",
        "test file": f"On a separate test set of {rows}",
    }[score.basis]
    if project.assessment.score_follows_priors:
        where += ", weighted by the priors"
    if isinstance(score, Score):
        result = _accuracy(project, score)
        if score.auc is not None and score.looking_for is not None:
            name = class_name(project.tree.schema.target, score.looking_for)
            result += f" and the area under the ROC curve for {name} {score.auc:.2f}"
    else:
        miss, baseline = map(words_for(project.tree).measure, (score.miss, score.baseline_miss))
        result = f"the mean absolute error was {miss} (baseline: {baseline})"
        if score.explained is not None:
            result += f" and R² {score.explained:.2f}"
    sentences = [f"{where}, {result}."]
    if validation and project.settings.needs_folds:
        if score.basis != "cross-validation":
            sentences.append(f"Tuning used {folds} of the training rows.")
        else:
            sentences.append("The same folds served for tuning, which is slightly optimistic.")
    flagging = project.assessment.flagging
    if flagging and flagging.catch and flagging.cut_off.by in ("recall", "profit"):
        sentences.append("The cut-off was placed on the rows that scored it, which flatters it.")
    if leak_warning(project):
        sentences.append(f"{leak_warning(project)}.")
    return sentences
