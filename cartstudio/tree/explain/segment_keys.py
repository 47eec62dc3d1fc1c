"""What a segment is known by: its conditions, which outlast any size, column name or language."""

import json
import math

from cartstudio.data.preparing.identity import identity_of
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.conditions import Allowed, Conditions


def segment_key(tree: Tree, conditions: Conditions) -> str:
    """Return the conditions as JSON in one fixed order.

    Projects save keys, so the form must not change.

    An example is `[{"column": "age", "above": 30.0}, {"column": "sex", "in": ["female"]}]`.
    """
    columns = tree.schema.columns
    parts = (json.dumps(_condition(columns[at], allowed)) for at, allowed in conditions.items())
    return f"[{', '.join(sorted(parts))}]"


def _condition(column: Column, allowed: Allowed) -> dict[str, object]:
    condition: dict[str, object] = {"column": identity_of(column.name, column.reading)}
    if not allowed.has_values:
        return condition | {"blank": "only"}
    if column.has_categories:
        condition["in"] = sorted(allowed.names(column))
    # Between whole numbers or days, any threshold in the same gap makes the same segment.
    is_stepped = column.is_whole or column.kind == "date"
    for name, bound in (("above", allowed.low), ("up_to", allowed.high)):
        if math.isfinite(bound):
            condition[name] = float(math.floor(bound) if is_stepped else bound) + 0.0
    if allowed.blank:
        condition["blank"] = "surrogates" if allowed.by_surrogate else "too"
    return condition
