"""The way to a node, as a filter on the table."""

import math
from collections.abc import Iterator

from cartstudio.data.steps import Condition, Filter, Scale
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.conditions import Allowed, conditions_at


def filter_to(tree: Tree, node: int, has_blanks: set[str]) -> Filter:
    """Return the filter for any node but the root. It keeps a blank that surrogates would route."""
    conditions: list[Condition] = []
    for at, allowed in conditions_at(tree, node).items():
        column = tree.schema.columns[at]
        conditions += _conditions(column, allowed, allowed.blank and column.name in has_blanks)
    return Filter(tuple(conditions))


def _conditions(column: Column, allowed: Allowed, or_blank: bool) -> Iterator[Condition]:
    name = column.name
    if not allowed.has_values:
        yield Condition(name, "blank")
    elif column.has_categories:
        yield Condition(name, "in", tuple(allowed.names(column)), or_blank=or_blank)
    elif allowed.is_unbounded:
        yield Condition(name, "filled")
    else:
        scale: Scale = "category" if column.kind == "ordered" else column.kind
        is_whole = column.is_whole or column.kind == "date"
        if math.isfinite(allowed.low):
            low = math.floor(allowed.low) if is_whole else allowed.low
            yield Condition(name, ">", (), float(low), scale, or_blank)
        if math.isfinite(allowed.high):
            high = math.floor(allowed.high) if is_whole else allowed.high
            yield Condition(name, "<=", (), float(high), scale, or_blank)
