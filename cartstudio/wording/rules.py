"""The conditions that lead to a node, and each leaf as a rule."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial

from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.conditions import (
    Allowed,
    Conditions,
    conditions_at,
    conditions_of_leaves,
)
from cartstudio.tree.explain.leaves import leaf_number
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording import conditions as say
from cartstudio.wording.catalogue import _
from cartstudio.wording.conditions import Clause, Style
from cartstudio.wording.lists import in_sentence, listing, shorten
from cartstudio.wording.names import column_name
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.own_words import value_titles


@dataclass(frozen=True)
class Rule:
    """A leaf for files and for Python, which name the columns as the data does."""

    number: int  # This is the leaf's number, counted from 1.
    condition: str
    prediction: str | float  # This is a class as the data has it, or a mean.
    answer: str  # This is the prediction as people read it.
    rows: int
    share: float | None  # This is the share of the class that it answers, or None for a mean.
    # This is the interval of that share, or the typical range about the mean.
    interval: tuple[float, float]
    evidence: str  # An example is `80% of 120 rows; likely 72% to 86%`.

    def __str__(self) -> str:
        places = {"answer": self.answer, "evidence": self.evidence}
        if not self.condition:
            return _("Always {answer} ({evidence}).", **places)
        return _("If {condition}, then {answer} ({evidence}).", condition=self.condition, **places)


def all_rules(tree: Tree, most_values: int | None = None) -> Iterator[Rule]:
    for leaf, condition in condition_texts_of_leaves(tree, most_values):
        yield _rule(tree, leaf, condition)


def ranked_rules(segments: Segments, most_values: int | None = None) -> Iterator[Rule]:
    """Give the rules in the order of the Segments page."""
    texts = dict(condition_texts_of_leaves(segments.tree, most_values))
    for leaf in segments.leaves.tolist():
        yield _rule(segments.tree, leaf, texts[leaf])


def condition_text(
    tree: Tree, conditions: Conditions, most_values: int | None = None, style: Style = "signs"
) -> str:
    """`30 < Age ≤ 45 and (Fare > $20 or blank)`. It is empty at the root."""
    return say.all_of(
        [clause_for(tree, *each, most_values, style=style) for each in conditions.items()]
    )


def conditions_in_prose(tree: Tree, node: int, most_values: int | None = None) -> str:
    """`Contract is Monthly, Plan is Basic and Tenure is 15 or less`."""
    conditions = conditions_at(tree, node).items()
    return listing(
        [clause_for(tree, *each, most_values, style="prose").text for each in conditions]
    )


def condition_texts_of_leaves(
    tree: Tree, most_values: int | None = None
) -> Iterator[tuple[int, str]]:
    """Give each leaf, from left to right, with its `condition_text` by the columns' real names."""
    # Neighbouring leaves share most of their conditions, so each is worded only once.
    clause = lru_cache(1024)(partial(clause_for, tree, most_values=most_values, style="real"))
    for leaf, conditions in conditions_of_leaves(tree):
        yield leaf, say.all_of([clause(*each) for each in conditions.items()])


def clause_for(
    tree: Tree,
    at: int,
    allowed: Allowed,
    most_values: int | None = None,
    is_bare: bool = False,
    style: Style = "signs",
) -> Clause:
    """What is allowed of the column numbered `at`. A bare clause does not name it."""
    column = tree.schema.columns[at]
    name = column.name if style == "real" else column_name(tree, column.name)
    if style == "prose":
        name = in_sentence(name)
    if style == "real" and most_values is not None:  # Such a rule is written beside every row.
        name = shorten(name, 30)
    shown = None if is_bare else name
    if not allowed.has_values:
        return say.is_blank(shown)
    if allowed.is_unbounded:
        return say.is_not_blank(shown)
    # Blanks are spoken of only in the columns where the tree met some.
    says_blank = allowed.blank and at in tree.blank_columns
    if column.has_categories:
        clause = _categories(shown, column, allowed, most_values, says_blank)
    else:
        clause = say.is_within(shown, column, allowed.low, allowed.high, style)
    if not says_blank:
        return clause
    return say.or_by_stand_ins(clause) if allowed.by_surrogate else say.or_blank(clause, style)


def _categories(
    name: str | None, column: Column, allowed: Allowed, most: int | None, says_blank: bool
) -> Clause:
    values = value_titles(column, allowed.names(column))
    if most is None or len(values) <= most:
        return say.is_one_of(name, values)
    if column.kind == "ordered" and allowed.rows is None:
        return say.is_in_run(name, values[0], values[-1])
    # "not" is true only where values that were never seen come this way too.
    takes_unseen = allowed.blank and not allowed.by_surrogate
    if takes_unseen and not says_blank and 0 < len(column.categories) - len(values) < most:
        return say.is_none_of(
            name, sorted(set(value_titles(column, column.categories)) - set(values))
        )
    return say.is_one_of(name, values, most)


def _rule(tree: Tree, leaf: int, condition: str) -> Rule:
    words = words_for(tree)
    rows = int(tree.rows[leaf])
    estimate = tree.node_value.estimate(leaf)
    return Rule(
        number=leaf_number(tree, leaf),
        condition=condition,
        prediction=estimate.prediction,
        answer=words.real_answer(leaf),
        rows=rows,
        share=estimate.share,
        interval=estimate.interval,
        evidence=words.evidence(leaf, estimate.interval) if rows else _("no rows"),
    )
