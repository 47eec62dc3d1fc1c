"""The settings in an analyst's words, each with its technical term."""

from collections.abc import Mapping

from cartstudio.data.checks.roles import Roles
from cartstudio.tree.core.methods import METHODS
from cartstudio.tree.core.settings import AUTO, Settings
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import joined, named
from cartstudio.wording.numbers import percent, with_decimal_mark
from cartstudio.wording.outcomes.base import OutcomeWords


def setting_words() -> dict[str, tuple[str, str]]:
    """Give each setting's plain name and its technical term."""
    return {
        "method": (
            _("Method"),
            _("Greedy CART, Quinlan's C4.5, or a search that looks beyond the greedy split"),
        ),
        "prune": (
            _("Tree size"),
            _("Pruning by each split's evidence, the 1-SE rule, the folds' least error, or none"),
        ),
        "criterion": (_("Score splits by"), _("The impurity measure")),
        "category_splits": (
            _("Split categories into"),
            _("Binary subset splits, or multiway splits"),
        ),
        "many_values": (
            _("Columns with many values"),
            _("Discount the gain that many values get by chance"),
        ),
        "blanks": (_("Rows with a blank"), _("Missing values: a learnt side, or surrogate splits")),
        "max_depth": (_("Most questions"), _("The maximum depth; the root has depth 0")),
        "leaves": (_("Most segments"), _("The largest pruned tree with at most this many leaves")),
        "min_split": (_("Rows to split"), _("The fewest rows in a node that may be split")),
        "min_leaf": (_("Rows in a segment"), _("The fewest rows that a leaf may have")),
        "confidence": (_("Confidence"), _("C4.5's confidence factor; a lower one prunes more")),
        "folds": (_("Parts to check on"), _("The number of cross-validation folds")),
        "seed": (_("Shuffle number"), _("The random seed for the folds and the held-out rows")),
        "groups": (
            _("Keep rows together by"),
            _("Grouped folds and hold-out: one person's rows, and copies"),
        ),
        "counts": (
            _("Each line counts as"),
            _("Frequency weights: the table is treated as if written out"),
        ),
        "weights": (
            _("Weight rows by"),
            _("Sampling weights: they change shares and scores, not row counts"),
        ),
        "priors": (_("How common the classes are"), _("Prior probabilities")),
    }


def method_name(method: str) -> str:
    return {
        "cart": _("Standard (CART)"),
        "search": _("Find a better tree"),
        "c4.5": _("C4.5 (as Weka's J48)"),
    }[method]


def choice_words(setting: str, outcome: OutcomeWords | None = None) -> dict[str | None, str]:
    """Return the name of each choice of a setting, as it suits the outcome if one is given."""
    choices: dict[str, Mapping[str | None, str]] = {
        "method": {name: method_name(name) for name in METHODS},
        "prune": {
            "auto": _("What the rows support"),
            "one-se": _("Smallest that holds up"),
            "best": _("Most accurate"),
            "none": _("Fully grown"),
        },
        "many_values": {"discount": _("Allow for their luck"), "plain": _("Take as they come")},
        "groups": {AUTO: _("An ID, if found"), None: _("Nothing")},
        "counts": {AUTO: _("Its count, if found"), None: _("One row")},
        "weights": {AUTO: _("The file's own, if any"), None: _("Nothing")},
        "criterion": {"gini": _("Gini"), "entropy": _("Entropy")},
        "category_splits": {
            "two-way": _("Two groups"),
            "per-value": _("One branch for each value"),
        },
        "blanks": {
            "best-side": _("Take the side that fits best"),
            "surrogates": _("Follow stand-in columns"),
        },
        "priors": {
            "auto": _("As in the data"),
            "data": _("As in the data"),
            "equal": _("Treat all classes as equally common"),
        },
    }
    return {**choices.get(setting, {}), **(outcome.own_choices(setting) if outcome else {})}


def describe(settings: Settings, outcome: OutcomeWords) -> list[tuple[str, str]]:
    """Return the name and the value of each setting that had a say."""
    ignored = {*settings.traits.ignored, *outcome.ignored_settings}
    lines = [
        (title, _value_text(name, settings, outcome))
        for name, (title, _term) in setting_words().items()
        if name not in ignored
    ]
    if settings.holdout:
        share = percent(settings.holdout)
        if settings.latest:
            share = _("{share}, the latest by {column}", share=share, column=settings.latest)
        lines.append((_("Rows held out"), share))
    for (truth, answer), cost in (settings.costs or {}).items():
        title = _("Cost of answering {answer} for {truth}", answer=str(answer), truth=str(truth))
        lines.append((title, with_decimal_mark(f"{cost:g}")))
    return lines


def _value_text(name: str, settings: Settings, outcome: OutcomeWords) -> str:
    value = getattr(settings, name)
    if isinstance(value, Mapping):
        total = sum(value.values())
        return joined(f"{label} {percent(share / total)}" for label, share in value.items())
    if text := choice_words(name, outcome).get(value):
        return text
    if value is None:
        return _("automatic") if name == "folds" else _("no limit")
    return with_decimal_mark(str(value)) if isinstance(value, float) else str(value)


def how_rows_count(roles: Roles) -> list[str]:
    """Return a sentence for each way in which rows are not simply taken one by one."""
    lines = []
    if roles.counts:
        lines.append(_("Each line counts as {column} rows.", column=named(roles.counts)))
    if roles.weights:
        weights = named(roles.weights)
        lines.append(
            _(
                "Shares and scores are weighted by {column}; numbers of rows are not.",
                column=weights,
            )
        )
    if roles.groups:
        groups = named(roles.groups)
        lines.append(_("Rows with the same {column} stay together in every check.", column=groups))
    if roles.latest:
        lines.append(_("The rows held out are the latest by {column}.", column=named(roles.latest)))
    if roles.clock:
        clock = named(roles.clock)
        lines.append(
            _("The rows are taken in the order of {column}, which is their clock.", column=clock)
        )
    if roles.copies or roles.look_alikes:
        lines.append(_("Rows that look alike stay together in every check."))
    return lines
