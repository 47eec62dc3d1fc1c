"""Version 2 kept a segment's name under the English of its rule. This finds the segment again.

That English is not parsed. It is written once more for each node, just as 2.0.0 wrote it.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from cartstudio.project.state import Project
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.conditions import Allowed, Conditions, after_branch
from cartstudio.tree.explain.segment_keys import segment_key


def with_names_by_conditions(project: Project) -> Project:
    """A name finds its segment at any size of the tree, and in the tree as it was edited."""
    waiting = dict(project.segment_names)
    if not waiting:
        return project
    sizes = project.growth.model.sequence.trees if project.growth else ()
    line = lru_cache(1024)(_line)
    names = {}
    for tree in (project.tree, *sizes):
        columns = tree.schema.columns
        for conditions in _candidates(tree, waiting):
            lines = sorted(line(columns[at], allowed) for at, allowed in conditions.items())
            if name := waiting.pop("\n".join(lines), None):
                names[segment_key(tree, conditions)] = name
    return replace(project, segment_names=names)


def _candidates(tree: Tree, keys: dict[str, str]) -> Iterator[Conditions]:
    """Yield the conditions of each node whose columns are all named in one of the remaining
    keys.
    """
    columns = tree.schema.columns
    waiting: list[tuple[int, Conditions]] = [(0, {})]
    while waiting:
        node, conditions = waiting.pop()
        if any(all(columns[at].name in key for at in conditions) for key in keys):
            yield conditions
            for branch, child in enumerate(tree.children(node)):
                waiting.append((child, after_branch(tree, node, branch, conditions)))


# Not translated: it must match the text that 2.0.0 saved.
def _line(column: Column, allowed: Allowed) -> str:
    if not allowed.has_values:
        return f"{column.name} is blank"
    if allowed.is_unbounded:
        return f"{column.name} is not blank"
    if column.has_categories:
        *first, last = replace(allowed, rows=None).names(column)
        text = f"{column.name} is " + (f"{', '.join(first)} or {last}" if first else last)
    else:
        text = _bounds(column, allowed.low, allowed.high)
    if not allowed.blank:
        return text
    return text + (" or its stand-ins say so" if allowed.by_surrogate else " or blank")


# Not translated, for the same reason.
def _bounds(column: Column, low: float, high: float) -> str:
    name = column.name
    show = column.show
    if math.isfinite(low) and math.isfinite(high):
        if not column.is_whole or math.floor(low) == math.floor(high):
            return f"{show(low)} < {name} ≤ {show(high)}"
        first, last = show(math.floor(low) + 1.0), show(float(math.floor(high)))
        return f"{name} is {first}" if first == last else f"{first} ≤ {name} ≤ {last}"
    is_high = math.isfinite(low)
    threshold = low if is_high else high
    if column.is_flag and 0 <= threshold < 1:
        return f"{name} is {'Yes (1)' if is_high else 'No (0)'}"
    if column.is_whole:
        return f"{name} {'≥' if is_high else '≤'} {show(math.floor(threshold) + float(is_high))}"
    return f"{name} {'>' if is_high else '≤'} {show(threshold)}"
