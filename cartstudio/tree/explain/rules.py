"""Branches and leaves in words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cartstudio import words
from cartstudio.tree.core.columns import FLAG_NAMES, Column
from cartstudio.tree.core.kernels.records import Flags
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.branches import Branch
from cartstudio.tree.explain.conditions import (
    Allowed,
    Conditions,
    conditions_at,
    conditions_of_leaves,
)

FEW_ROWS = 5  # a leaf with fewer is marked, as its share says little


@dataclass(frozen=True)
class Rule:
    number: int  # the leaf's, counted from 1
    condition: str
    prediction: str | float  # a class as the data has it, or a mean
    answer: str  # as people read it
    rows: int
    share: float | None  # the chance of the class that it answers; None for a mean
    interval: tuple[float, float]  # of that chance, or the typical range about the mean
    support: str
    range_text: str

    def __str__(self) -> str:
        opening = f"If {self.condition}, then" if self.condition else "Always"
        if self.rows == 0:
            return f"{opening} {self.answer} (no rows)."
        how = "typically" if self.share is None else "likely"
        return f"{opening} {self.answer} ({self.support}; {how} {self.range_text})."


def rule_of(
    tree: Tree, leaf: int, conditions: Conditions | None = None, most_values: int | None = None
) -> Rule:
    rows = int(tree.rows[leaf])
    number = leaf_number(tree, leaf)
    condition = condition_text(tree, conditions or conditions_at(tree, leaf), most_values)
    answer = answer_at(tree, leaf)
    support = tree.node_value.support(leaf)
    if tree.schema.target.is_number:
        value = tree.mean_value
        mean = float(value.prediction[leaf])
        low, *_, high = value.quantiles[leaf].tolist()
        typical = value.typical_range(leaf)
        return Rule(number, condition, mean, answer, rows, None, (low, high), support, typical)
    (low,), (high,) = (end.tolist() for end in tree.class_value.interval(np.array([leaf])))
    share = float(tree.class_value.share[leaf]) if rows else 0.0
    likely = f"{words.percent(low)} to {words.percent(high)}"
    label = tree.class_value.label(leaf)
    return Rule(number, condition, label, answer, rows, share, (low, high), support, likely)


def answer_at(tree: Tree, node: int) -> str:
    """A node's prediction as people read it."""
    if tree.schema.target.is_number:
        return tree.mean_value.label(node)
    return tree.schema.target.names[int(tree.class_value.prediction[node])]


def all_rules(tree: Tree, most_values: int | None = None) -> Iterator[Rule]:
    for leaf, conditions in conditions_of_leaves(tree):
        yield rule_of(tree, leaf, conditions, most_values)


def leaf_number(tree: Tree, leaf: int) -> int:
    return int(np.searchsorted(tree.leaves, leaf)) + 1


def rests_on_few_rows(tree: Tree) -> Flags:
    return tree.is_leaf & (tree.rows < FEW_ROWS)


def condition_text(tree: Tree, conditions: Conditions, most_values: int | None = None) -> str:
    """`30 < age ≤ 45 and (fare > 20 or blank)`; empty at the root."""
    parts = []
    for at, allowed in conditions.items():
        # Blanks are spoken of only in the columns where the tree met some.
        text = allowed_text(tree.schema.columns[at], allowed, at in tree.blank_columns, most_values)
        parts.append(f"({text})" if " or " in text and len(conditions) > 1 else text)
    return " and ".join(parts)


def allowed_text(
    column: Column, allowed: Allowed, names_blanks: bool, most_values: int | None = None
) -> str:
    name = column.name if most_values is None else column.short_name
    if not allowed.has_values:
        return f"{name} is blank"
    if column.has_categories:
        says_blank = allowed.blank and names_blanks
        text = f"{name} is {_values_text(column, allowed, most_values, says_blank)}"
    elif math.isinf(allowed.low) and math.isinf(allowed.high):
        return f"{name} is not blank"
    else:
        text = bounds_text(column, name, allowed.low, allowed.high)
    if allowed.blank and names_blanks:
        return text + (" or its stand-ins say so" if allowed.by_surrogate else " or blank")
    return text


def bounds_text(column: Column, name: str, low: float, high: float) -> str:
    """`age ≥ 31`, `2.5 < width ≤ 3.1`, `member is Yes (1)`. One end may be infinite."""
    if math.isinf(low) or math.isinf(high):
        side = column.side(high, False) if math.isinf(low) else column.side(low, True)
        return f"{name} {'is ' * (side in FLAG_NAMES)}{side}"
    if not column.is_whole or math.floor(low) == math.floor(high):
        return f"{column.show(low)} < {name} ≤ {column.show(high)}"
    first = column.show(math.floor(low) + 1.0)
    last = column.show(float(math.floor(high)))
    return f"{name} is {first}" if first == last else f"{first} ≤ {name} ≤ {last}"


def _values_text(column: Column, allowed: Allowed, most: int | None, says_blank: bool) -> str:
    names = allowed.names(column)
    if most is None or len(names) <= most:
        return words.listing(names, "or")
    if column.kind == "ordered" and allowed.rows is None:
        return f"{names[0]} to {names[-1]}"
    # "not" is true only where values never seen come this way too.
    takes_unseen = allowed.blank and not allowed.by_surrogate
    if takes_unseen and not says_blank and 0 < len(column.categories) - len(names) < most:
        return f"not {words.listing(sorted(set(column.categories) - set(names)), 'or')}"
    return words.listing(names, "or", most)


def branch_label(tree: Tree, node: int, most_values: int | None = None) -> str:
    """The words on the branch that leads to a node: `≤ 30 or blank`, `Dream, Torgersen`."""
    return Branch.to(tree, node).text(most_values, stands_alone=True)


def step_text(tree: Tree, node: int) -> str:
    """The last step into a node: `age ≤ 30`, `island: Biscoe`."""
    column = tree.schema.columns[tree.column_at[tree.parent[node]]]
    is_named = column.has_categories or column.is_flag
    return f"{column.short_name}{':' * is_named} {branch_label(tree, node, 3)}"
