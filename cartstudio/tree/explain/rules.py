"""Branches and leaves in words."""

import math

from cartstudio import words
from cartstudio.tree.core.columns import FLAG_NAMES, Column
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.conditions import (
    Allowed,
    Conditions,
)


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
