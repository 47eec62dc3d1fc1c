"""Branches and leaves in words."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cartstudio import words
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.kernels.routing import UNDECIDED
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.scores import BY_PRIORS
from cartstudio.tree.explain.conditions import (
    Allowed,
    Conditions,
    conditions_at,
    conditions_of_leaves,
    narrowed,
)

FEW_ROWS = 5  # a leaf with fewer is marked, as its share says little
RULE_HEADINGS = ("Leaf", "If", "Then", "Rows", "Share", "Likely range")
_Z_95 = 1.959964


@dataclass(frozen=True)
class Rule:
    number: int  # the leaf's, counted from 1
    condition: str
    prediction: str
    rows: int
    share: float  # the chance of the class that it answers
    interval: tuple[float, float]
    by_priors: bool = False  # the share is then not that of its rows as counted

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
        basis = f"{BY_PRIORS}, from" if self.by_priors else "of"
        evidence = f"{words.percent(self.share)} {basis} {words.count(self.rows, 'row')}"
        return f"{opening} {self.prediction} ({evidence}; likely {low} to {high})."


def rule_of(
    tree: Tree, leaf: int, conditions: Conditions | None = None, most_values: int | None = None
) -> Rule:
    rows = int(tree.rows[leaf])
    (low,), (high,) = likely_range(tree, np.array([leaf]))
    return Rule(
        number=leaf_number(tree, leaf),
        condition=condition_text(tree, conditions or conditions_at(tree, leaf), most_values),
        prediction=tree.schema.target.classes[tree.prediction[leaf]],
        rows=rows,
        share=float(tree.share[leaf]) if rows else 0.0,
        interval=(float(low), float(high)),
        by_priors=tree.schema.loss.has_priors,
    )


def all_rules(tree: Tree, most_values: int | None = None) -> Iterator[Rule]:
    for leaf, conditions in conditions_of_leaves(tree):
        yield rule_of(tree, leaf, conditions, most_values)


def leaf_number(tree: Tree, leaf: int) -> int:
    return int(np.searchsorted(tree.leaves, leaf)) + 1


def rests_on_few_rows(tree: Tree) -> Flags:
    return tree.is_leaf & (tree.rows < FEW_ROWS)


def likely_range(tree: Tree, leaves: Ints) -> tuple[Floats, Floats]:
    """The interval of each leaf's share of its rows, with both ends weighed as the share is."""
    rows = tree.rows[leaves]
    errors = tree.errors[leaves]
    low, high = wilson_interval(rows - errors, rows)
    if not tree.schema.loss.has_priors:
        return low, high
    predictions = tree.prediction[leaves]
    own = tree.schema.loss.weights[predictions]
    # A leaf with no row of another class expects such rows in the mix that the root has.
    is_other = np.arange(tree.counts.shape[1]) != predictions[:, None]
    mix = np.where(errors[:, None] > 0, tree.counts[leaves], tree.counts[0]) * is_other
    other = tree.schema.loss.weighed(mix).sum(axis=1) / mix.sum(axis=1)
    low, high = (end * own / (end * own + (1 - end) * other) for end in (low, high))
    return low, high


def wilson_interval(right: Ints, rows: Ints) -> tuple[Floats, Floats]:
    """The 95% confidence interval of a share."""
    centre = (right + _Z_95**2 / 2) / (rows + _Z_95**2)
    spread = np.sqrt(right * (rows - right) / np.maximum(rows, 1) + _Z_95**2 / 4)
    half = _Z_95 * spread / (rows + _Z_95**2)
    return np.where(right > 0, centre - half, 0.0), np.where(right < rows, centre + half, 1.0)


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
