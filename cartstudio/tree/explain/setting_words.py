"""The settings in an analyst's words, each with its technical term."""

from collections.abc import Mapping

from cartstudio import words
from cartstudio.tree.core.dataset import Roles
from cartstudio.tree.core.methods import METHODS
from cartstudio.tree.core.settings import AUTO, Settings

SETTING_WORDS = {
    "method": (
        "Method",
        "Greedy CART, Quinlan's C4.5, or a search that looks beyond the greedy split",
    ),
    "prune": (
        "Tree size",
        "Pruning by the folds' Brier score, the 1-SE rule, the folds' least error, or none",
    ),
    "criterion": ("Score splits by", "The impurity measure"),
    "category_splits": ("Split categories into", "Binary subset splits, or multiway splits"),
    "many_values": ("Columns with many values", "Discount the gain that many values get by chance"),
    "blanks": ("Rows with a blank", "Missing values: a learnt side, or surrogate splits"),
    "max_depth": ("Most questions", "The maximum depth; the root has depth 0"),
    "leaves": ("Most leaves", "The largest pruned tree with at most this many leaves"),
    "min_split": ("Rows to split", "The fewest rows in a node that may be split"),
    "min_leaf": ("Rows in a leaf", "The fewest rows that a leaf may have"),
    "confidence": ("Confidence", "C4.5's confidence factor; a lower one prunes more"),
    "folds": ("Parts to check on", "The number of cross-validation folds"),
    "seed": ("Shuffle number", "The random seed for the folds and the held-out rows"),
    "groups": (
        "Keep rows together by",
        "Grouped folds and hold-out: one person's rows, and copies",
    ),
    "counts": ("Each line counts as", "Frequency weights: the table is treated as if written out"),
    "weights": (
        "Weight rows by",
        "Sampling weights: they change shares and scores, not row counts",
    ),
    "priors": ("How common the classes are", "Prior probabilities"),
}

BEST_AT_AVERAGES = "Best at averages"  # `auto`, for a number
CHOICE_WORDS: dict[str, Mapping[str | None, str]] = {
    "method": {name: method.title for name, method in METHODS.items()},
    "prune": {
        "auto": "Best at chances",
        "one-se": "Smallest that holds up",
        "best": "Most accurate",
        "none": "Fully grown",
    },
    "many_values": {"discount": "Allow for their luck", "plain": "Take as they come"},
    "groups": {AUTO: "An ID, if found", None: "Nothing"},
    "counts": {AUTO: "Its count, if found", None: "One row"},
    "weights": {AUTO: "The file's own, if any", None: "Nothing"},
    "criterion": {"gini": "Gini", "entropy": "Entropy"},
    "category_splits": {"two-way": "Two groups", "per-value": "One branch for each value"},
    "blanks": {
        "best-side": "Take the side that fits best",
        "surrogates": "Follow stand-in columns",
    },
    "priors": {
        "auto": "As in the data",
        "data": "As in the data",
        "equal": "Treat all classes as equally common",
    },
}


def describe(settings: Settings, is_number: bool = False) -> list[tuple[str, str]]:
    """(name, value) for each setting that had a say."""
    lines = []
    texts = dict(CHOICE_WORDS)
    texts["folds"] = {None: "automatic"}
    if is_number:
        texts["prune"] = {**texts["prune"], "auto": BEST_AT_AVERAGES}
    for name, (title, _) in SETTING_WORDS.items():
        value = getattr(settings, name)
        if is_number and name in ("criterion", "priors"):
            continue
        if isinstance(value, Mapping):
            total = sum(value.values())
            lines.append(
                (title, ", ".join(f"{k} {words.percent(v / total)}" for k, v in value.items()))
            )
        elif name not in settings.traits.ignored:
            text = texts.get(name, {}).get(value, value)
            lines.append((title, "no limit" if text is None else str(text)))
    if settings.holdout:
        which = f", the latest by {settings.latest}" if settings.latest else ""
        lines.append(("Rows held out", words.percent(settings.holdout) + which))
    for (truth, answer), cost in (settings.costs or {}).items():
        lines.append((f"Cost of answering {answer} for {truth}", f"{cost:g}"))
    return lines


def how_rows_count(roles: Roles) -> list[str]:
    """A sentence for each way in which rows are not simply taken one by one."""
    sentences = {
        "Each line counts as {} rows.": roles.counts,
        "Shares and scores are weighted by {}; numbers of rows are not.": roles.weights,
        "Rows with the same {} stay together in every check.": roles.groups,
        "The rows held out are the latest by {}.": roles.latest,
    }
    lines = [text.format(words.named(name)) for text, name in sentences.items() if name]
    return lines + ["Copies of a row stay together in every check."] * bool(roles.copies)
