"""Branches and leaves in words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cartstudio import words
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.kernels.records import Flags
from cartstudio.tree.core.kernels.routing import UNDECIDED
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.conditions import (
    Allowed,
    Conditions,
    conditions_at,
    conditions_of_leaves,
    narrowed,
)

FEW_ROWS = 5  # a leaf with fewer is marked, as its share says little
RULE_HEADINGS = ("Leaf", "If", "Then", "Rows", "Share", "Likely range")


@dataclass(frozen=True)
class Rule:
    number: int  # the leaf's, counted from 1
    condition: str
    prediction: str
    rows: int
    share: float  # the chance of the class that it answers
    interval: tuple[float, float]
    support: str

    def cells(self) -> tuple[str, ...]:
        """As a line under RULE_HEADINGS."""
        rows = f"{'only ' if self.rows < FEW_ROWS else ''}{self.rows:,}"
        figures = words.percent(self.share), " to ".join(map(words.percent, self.interval))
        return (
            str(self.number),
            self.condition or "always",
            self.prediction,
            rows,
            *(figures if self.rows else ("", "")),
        )

    def __str__(self) -> str:
        opening = f"If {self.condition}, then" if self.condition else "Always"
        if self.rows == 0:
            return f"{opening} {self.prediction} (no rows)."
        low, high = map(words.percent, self.interval)
        return f"{opening} {self.prediction} ({self.support}; likely {low} to {high})."


def rule_of(
    tree: Tree, leaf: int, conditions: Conditions | None = None, most_values: int | None = None
) -> Rule:
    rows = int(tree.rows[leaf])
    (low,), (high,) = tree.value.interval(np.array([leaf]))
    return Rule(
        number=leaf_number(tree, leaf),
        condition=condition_text(tree, conditions or conditions_at(tree, leaf), most_values),
        prediction=tree.value.label(leaf),
        rows=rows,
        share=float(tree.value.share[leaf]) if rows else 0.0,
        interval=(float(low), float(high)),
        support=tree.value.support(leaf),
    )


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
        text = f"{name} is {words.listing(allowed.names(column), 'or', most_values)}"
    elif math.isinf(allowed.low) and math.isinf(allowed.high):
        return f"{name} is not blank"
    elif math.isinf(allowed.high):
        text = f"{name} > {column.show(allowed.low)}"
    else:
        above = "" if math.isinf(allowed.low) else f"{column.show(allowed.low)} < "
        text = f"{above}{name} ≤ {column.show(allowed.high)}"
    if allowed.blank and names_blanks:
        return text + (" or its stand-ins say so" if allowed.by_surrogate else " or blank")
    return text


def branch_label(tree: Tree, node: int, most_values: int | None = None) -> str:
    """The words on the branch that leads to a node: `≤ 30 or blank`, `Dream, Torgersen`."""
    above = int(tree.parent[node])
    branch = tree.branch_to(node)
    own, *surrogates = tree.tests_of(above)
    column = tree.schema.columns[own["column"]]
    takes_rest = branch == tree.nodes["blank_branch"][above] and not surrogates
    takes_blanks = takes_rest and tree.nodes["saw_blank"][above]
    if not column.has_categories:
        if math.isinf(own["threshold"]):
            return "is blank" if branch else "is not blank"
        text = f"{'>' if branch else '≤'} {column.show(own['threshold'])}"
        return f"{text} or blank" if takes_blanks else text
    before = conditions_at(tree, above, int(own["column"]))
    values = narrowed(tree, own, before, branch).names(column)
    values = values or narrowed(tree, own, {}, branch).names(column)  # a branch no row can reach
    extras = ["blank"] if takes_blanks else []
    if takes_rest and narrowed(tree, own, before, UNDECIDED).has_values:
        extras.append("other")
    if not values:
        return f"is {' or '.join(extras or ['blank'])}"
    if most_values is not None and len(values) > most_values:
        values = [*values[: most_values - 1], f"+{len(values) - most_values + 1:,} more"]
    return " or ".join([", ".join(values), *extras])


def step_text(tree: Tree, node: int) -> str:
    """The last step into a node: `age ≤ 30`, `island: Biscoe`."""
    column = tree.schema.columns[tree.column_at[tree.parent[node]]]
    return f"{column.short_name}{':' * column.has_categories} {branch_label(tree, node, 3)}"
