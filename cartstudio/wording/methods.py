"""How a tree was grown and checked, in the field's own terms."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from cartstudio import __version__
from cartstudio.data.steps import NewColumn, Recode, steps_behind
from cartstudio.project.review import Review
from cartstudio.project.screening import Screening
from cartstudio.project.state import Project
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.scores import Score
from cartstudio.tree.growing.evidence import EvidenceRule
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.cut_off import cut_off_label
from cartstudio.wording.figures import figure_cells
from cartstudio.wording.lists import listing, name_title, named, set_apart
from cartstudio.wording.numbers import percent, with_decimal_mark
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.scores import leak_warning
from cartstudio.wording.screening import (
    measure_cells,
    result_sentences,
    screening_text,
    training_sentence,
)
from cartstudio.wording.settings import how_rows_count
from cartstudio.wording.steps import filter_text

_MOST_NAMED = 8


def methods_paragraph(project: Project) -> str:
    return " ".join(methods(project).values())


def journal_text(project: Project) -> str:
    """Return the text that goes with a journal's figure: any rule with its tables, and the
    methods.
    """
    rule = [screening_text(Screening.of(project))] if Screening.suits(project) else []
    return "\n\n".join([*rule, methods_paragraph(project)])


def methods(project: Project) -> dict[str, str]:
    """Return the paragraph's parts, each under its heading."""
    parts = {
        _("Data"): _data(project),
        _("Method"): _growing(project),
        _("Size"): _size(project),
        _("Cut-off"): _cut_off(project),
        _("Validation"): _validation(project),
        _("Software"): [_("The analysis used CART Studio {version}.", version=__version__)],
    }
    texts = {heading: " ".join(" ".join(each).split()) for heading, each in parts.items()}
    return {heading: text for heading, text in texts.items() if text}


def _data(project: Project) -> Iterator[str]:
    tree = project.tree
    words = words_for(tree)
    yield _(
        "A {kind} for {column} was grown on {rows}.",
        kind=words.tree_kind(),
        column=_in_prose(tree.schema.target.name),
        rows=words.sample_in_terms(),
    )
    if project.has_rows:  # A tree that was saved alone may keep only the columns that it uses.
        yield ngettext(
            "There was {count} candidate predictor.",
            "There were {count} candidate predictors.",
            len(tree.schema.columns),
        )
    yield from _preparing(project)
    data = project.source.data
    if data and (blank := data.rows_counted(np.flatnonzero(data.classes < 0))):
        yield ngettext(
            "{count} row with no outcome was left out.",
            "{count} rows with no outcome were left out.",
            blank,
        )
    yield from how_rows_count(project.source.roles)


def _preparing(project: Project) -> Iterator[str]:
    """A step's own values are not told, as one may point to a single row."""
    source = project.source
    if rows := filter_text(source.stated_filter):
        yield _("The analysis took {filter}.", filter=rows)
        if source.table is not None and not source.roles.counts:
            read = len(source.table.raw.frame)
            yield ngettext(
                "That excluded {excluded} of the file's {count} row.",
                "That excluded {excluded} of the file's {count} rows.",
                read,
                excluded=read - len(source.table.frame),
            )
    schema = project.tree.schema
    steps = steps_behind(source.steps, [schema.target.name, *(c.name for c in schema.columns)])
    recoded = [name for step in steps if isinstance(step, Recode) for name in step.columns]
    if recoded:
        yield _("The values of {columns} were recoded.", columns=_listed(recoded))
    for step in steps:
        if isinstance(step, NewColumn):
            yield _(
                "The column {column} was derived from {columns}.",
                column=named(step.name),
                columns=_listed(step.columns),
            )


def _listed(names: Iterable[str]) -> str:
    return listing(list(map(_in_prose, dict.fromkeys(names))), most=_MOST_NAMED)


def _in_prose(name: str) -> str:
    return set_apart(name_title(name))


def _growing(project: Project) -> Iterator[str]:
    settings = project.settings
    algorithms = {
        "cart": _("CART (Breiman et al., 1984)"),
        "c4.5": _("C4.5 (Quinlan, 1993)"),
        "search": _("a stochastic search that starts from CART's tree (Breiman et al., 1984)"),
    }
    yield _(
        "The algorithm was {algorithm}, with {criterion} as the criterion, {limits}.",
        algorithm=algorithms[settings.method],
        criterion=words_for(project.tree).method_terms(settings).criterion,
        limits=listing(list(_limits(settings))),
    )
    if project.is_sized_by_evidence and settings.method == "cart":
        yield from _rules_of_evidence(project.grown.model)
    if settings.for_one_split().many_values == "discount":
        yield _("Gains were discounted for a predictor's number of values.")
    if settings.blanks == "surrogates":
        yield _("Missing values followed surrogate splits.")
    else:
        yield _("Missing values took the branch that fitted them best.")
    yield from _priors_and_costs(settings)
    yield from words_for(project.tree).method_notes()


def _limits(settings: Settings) -> Iterator[str]:
    if settings.for_one_split().category_splits == "two-way":
        yield _("binary splits of categories")
    else:
        yield _("multiway splits of categories")
    yield ngettext(
        "at least {count} row to split a node",
        "at least {count} rows to split a node",
        settings.min_split,
    )
    if settings.min_leaf > 1 or not settings.sizes_by_evidence:
        yield _("at least {count} in a leaf", count=settings.min_leaf)
    if settings.max_depth is not None:
        yield _("a depth of at most {depth}", depth=settings.max_depth)


def _rules_of_evidence(model: Model) -> Iterator[str]:
    rule = EvidenceRule.of(model.data, model.training)
    if rule.least_leaf > model.data.engine.least_rows(model.data):
        yield ngettext(
            "A leaf of under {count} row needed overwhelming evidence.",
            "A leaf of under {count} rows needed overwhelming evidence.",
            rule.least_leaf,
        )
    yield _("Thresholds were rounded where that cost under 1% of a split's gain.")
    if rule.is_clipped:
        yield _("Extreme outcomes were winsorised for choosing splits, but not for means.")


def _priors_and_costs(settings: Settings) -> Iterator[str]:
    if isinstance(settings.priors, Mapping):
        total = sum(settings.priors.values())
        priors = [
            f"{name} {plain_number(share / total, 3)}" for name, share in settings.priors.items()
        ]
        yield _("The priors were {priors}.", priors=listing(priors, most=_MOST_NAMED))
    elif settings.priors == "equal":
        yield _("The priors were equal.")
    if settings.costs:
        costs = [
            _(
                "{cost} for calling {truth} {answer}",
                cost=plain_number(cost),
                truth=str(a),
                answer=str(b),
            )
            for (a, b), cost in settings.costs.items()
        ]
        yield _("Errors cost {costs}; any other cost 1.", costs=listing(costs, most=_MOST_NAMED))


def _size(project: Project) -> Iterator[str]:
    tree = project.tree
    yield _how_sized(project)
    if project.is_edited:
        yield _("It was then edited by hand.")
    if used := [_in_prose(tree.schema.columns[at].name) for at in tree.ranked_columns]:
        yield ngettext(
            "It has {count} leaf and uses {columns}.",
            "It has {count} leaves and uses {columns}.",
            tree.leaf_count,
            columns=listing(used, most=_MOST_NAMED),
        )
    else:
        yield ngettext("It has {count} leaf.", "It has {count} leaves.", tree.leaf_count)
    if tree.only_describes:
        yield _("With so few rows, it is only a description of them.")
    if tree.shrinkage:
        yield _("Predicted probabilities were shrunk towards those of parent nodes.")


def _how_sized(project: Project) -> str:
    settings = project.settings
    if project.growth is None:
        return _("How its size was chosen was not saved with the tree.")
    model = project.growth.model
    is_first_look = project.source.is_unchecked and model.recommended is None
    if is_first_look or project.size_index != model.chosen:
        return _("The size was chosen by hand.")
    if settings.leaves is not None:
        return ngettext(
            "The tree was limited to {count} leaf.",
            "The tree was limited to {count} leaves.",
            settings.leaves,
        )
    if model.is_sized_by_evidence:
        return _(
            "The size was chosen by the likelihood-ratio evidence for each split, allowing for the "
            "number of predictors, and without cross-validation."
        )
    if settings.prune == "none" or model.sequence.recommended is not None:
        return _("The tree was not pruned.")
    if settings.traits.prunes_itself:
        factor = plain_number(settings.confidence)
        return _("Error-based pruning used a confidence factor of {factor}.", factor=factor)
    terms = words_for(project.tree).method_terms(settings)
    rule = {  # Here `auto` is that of a project that version 2.0.0 grew.
        "auto": _(
            "on the cross-validated {loss}, with a small penalty for each leaf",
            loss=terms.tuning_loss,
        ),
        "one-se": _("by the one-standard-error rule"),
        "best": _("for the least cross-validated {loss}", loss=terms.loss),
    }[settings.prune]
    if settings.method == "search":
        return _("The size was chosen {by_rule}.", by_rule=rule)
    return _("The tree was pruned by cost-complexity, {by_rule}.", by_rule=rule)


def _cut_off(project: Project) -> Iterator[str]:
    if (flagging := project.assessment.flagging) is None:
        return
    yield from (
        words_for(project.tree).acting(project, flagging).method(cut_off_label(flagging.cut_off))
    )


def _validation(project: Project) -> Iterator[str]:
    assessment = project.assessment
    if (score := assessment.score) is None:
        if project.is_edited:
            yield _(
                "The edited tree was not validated, and its figures are of training rows that "
                "guided the edits."
            )
        else:
            yield _("The tree was not validated, so its figures are of the training rows.")
        yield training_sentence(project)
        return
    validation = project.growth.model.validation if project.growth else None
    folds = _("cross-validation")
    if validation:
        folds = _("{count}-fold cross-validation", count=len(validation.folds))
    yield from _results(project, score, _where(project, score, folds))
    was_tuned_earlier = project.growth and project.growth.model.earlier_choice is not None
    if validation and (project.settings.needs_folds or was_tuned_earlier):
        if score.basis not in ("cross-validation", "later-rows"):
            yield _("Tuning used {cross_validation} of the training rows.", cross_validation=folds)
        else:
            yield _("The same folds served for tuning, which is slightly optimistic.")
    flagging = assessment.flagging
    if flagging and flagging.catch and flagging.is_tuned:
        yield _("The cut-off was placed on the rows that scored it, which flatters it.")
    if warning := leak_warning(project):
        yield f"{warning}."


def _where(project: Project, score: Score, folds: str) -> str:
    """Return the words that open the sentence on the score, and say which rows it is of."""
    seed = str(project.settings.seed)
    rows = ngettext("{count} row", "{count} rows", score.rows)
    if score.basis == "cross-validation":
        where = _("In {cross_validation} (random seed {seed})", cross_validation=folds, seed=seed)
    elif score.basis == "later-rows":
        where = _(
            "On {rows}, in {cross_validation} with each fold scored on later rows than it was "
            "grown on",
            rows=rows,
            cross_validation=folds,
        )
    elif score.basis == "measuring-half":
        where = _("On the {rows} of the estimation half (random seed {seed})", rows=rows, seed=seed)
    elif score.basis == "held-out rows" and project.source.roles.holds_out_latest:
        where = _("On the latest {rows}, held out from training", rows=rows)
    elif score.basis == "held-out rows":
        where = _("On {rows} held out from training (random seed {seed})", rows=rows, seed=seed)
    else:
        where = _("On a separate test set of {rows}", rows=rows)
    if project.assessment.score_follows_priors:
        return _("{where}, weighted by the priors", where=where)
    return where


def _results(project: Project, score: Score, where: str) -> Iterator[str]:
    """Yield the score.

    It is at the cut-off, if one is set and there are rows to say what it does.
    """
    error, fit = words_for(project.tree).score_in_terms(score)
    flagging = project.assessment.flagging
    if flagging is None or not Screening.suits(project):
        yield _("{where}, {result}.", where=where, result=error)
    elif flagging.catch is None:
        yield _("{where}, without the cut-off, {result}.", where=where, result=error)
    else:
        screening = Screening.of(project)
        figures = {key: cells[1:] for key, cells in measure_cells(screening).items()}
        yield _(
            "{where}, at that cut-off, sensitivity was {sensitivity} (95% CI {sensitivity_range}), "
            "specificity {specificity} ({specificity_range}), accuracy {accuracy} (majority class: "
            "{baseline}).",
            where=where,
            sensitivity=figures["sensitivity"][0],
            sensitivity_range=figures["sensitivity"][1],
            specificity=figures["specificity"][0],
            specificity_range=figures["specificity"][1],
            accuracy=figures["accuracy"][0],
            baseline=percent(flagging.catch.baseline),
        )
        yield from result_sentences(screening)
    yield fit
    if project.has_rows and score.ranked_class is not None:
        cells = figure_cells(Review.of(project, score.ranked_class))
        if "auc" in cells and (interval := cells["auc"][-1]):
            yield _("The 95% CI of the area under the curve was {range}.", range=interval)


def plain_number(value: float, digits: int = 6) -> str:
    return with_decimal_mark(f"{value:.{digits}g}")
