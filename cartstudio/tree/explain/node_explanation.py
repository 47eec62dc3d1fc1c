"""A node explained in words."""

import math

import numpy as np

from cartstudio import words
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.explain.fit_warnings import why_limited, why_not_split
from cartstudio.tree.explain.rules import bounds_text
from cartstudio.tree.growing.splits import Split


def counts_text(tree: Tree, node: int) -> str:
    """`214 rows: 150 Adelie, 63 Chinstrap and 1 Gentoo`."""
    if tree.schema.target.is_number:
        means = tree.mean_value
        rows = words.count(int(tree.rows[node]), "row")
        average = f"{'weighted ' * bool(means.basis)}average {means.label(node)}"
        return (
            f"{rows}: {average}, typically {means.typical_range(node)}" if tree.rows[node] else rows
        )
    counts = tree.counts[node]
    names = tree.schema.target.names
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    parts = words.listing([f"{counts[k]:,} {names[k]}" for k in order], most=6)
    text = words.count(int(tree.rows[node]), "row") + (f": {parts}" if parts else "")
    if parts and (value := tree.class_value).basis:
        text += (
            f" ({words.percent(value.share[node])} {names[value.prediction[node]]} {value.basis})"
        )
    return text


def gain_for_each_row(tree: Tree, node: int, gain: float) -> float:
    """The drop in impurity."""
    return max(gain, 0) / float(tree.totals[node] @ tree.schema.loss.split_weights)


def quoted_gain(tree: Tree, node: int, gain: float) -> str:
    """A test's gain as people quote it: the drop in impurity, or the share of squared error."""
    if tree.schema.target.is_number:
        share = max(gain, 0) / (tree.mean_value.risk[node] or 1)
        return f"{share:.{1 if share >= 0.01 else 2}%}"
    return gain_text(gain_for_each_row(tree, node, gain))


def gain_text(gain: float) -> str:
    """With three decimals, or as many more as a small gain needs to show two digits."""
    decimals = 1 - math.floor(math.log10(gain)) if 1e-7 < gain < 0.01 else 3
    return f"{gain:.{decimals}f}"


def split_text(split: Split, schema: Schema) -> str:
    """`age ≤ 30`, or `island is Biscoe`."""
    column = schema.columns[split.column]
    if split.branch_count > 2:
        return f"{column.short_name}, a branch for each value"
    if split.branches:
        sides = [[code for code, to in split.branches.items() if to == side] for side in (0, 1)]
        codes = min(filter(None, sides), key=len)
        codes.sort(key=lambda code: -split.value_rows.get(code, 0))
        values = [column.categories[code] for code in codes]
        return f"{column.short_name} is {words.listing(values, 'or', 4)}"
    if np.isinf(split.threshold):
        return f"{column.short_name} is not blank"
    return bounds_text(column, column.short_name, -math.inf, split.threshold)


def why_a_leaf(tree: Tree, leaf: int, model: Model | None, can_be_split: bool) -> str:
    if tree.nodes["edited"][leaf]:
        return "You pruned the tree here."
    settings = model.settings if model else Settings()
    limit = why_limited(tree, leaf, settings)
    if limit or model is None:
        return limit or "The tree stops here."
    if not can_be_split:
        return why_not_split(tree, leaf, settings)
    if tree.nodes["edited"][tree.path(leaf)].any():
        return "It has not been split since your edit above it."
    return "It could be split, but that does too little for a tree of this size."
