"""The routing rule as plain data, which `rule.js` follows in a browser.

It is made of the same questions and steps as the SQL and the formula. No code is generated, so a
user's text can only ever be a string in it.
"""

import math
from collections.abc import Mapping
from typing import Any

from sqlglot import exp

from cartstudio.data.table import Derivation
from cartstudio.export.code.derived_steps import (
    Match,
    as_in_file,
    column_of,
    derived_steps,
    matches,
    tree_places,
)
from cartstudio.export.code.formula import input_name
from cartstudio.export.code.questions import Among, Cut, Spellings, questions_at
from cartstudio.export.code.value_steps import blank_texts, steps_for, tick_steps
from cartstudio.progress import Progress
from cartstudio.project.new_row_filter import NewRowFilter
from cartstudio.project.state import Project
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.leaves import leaf_number
from cartstudio.wording.names import column_name
from cartstudio.wording.row_notes import never_seen_note, outside_note, unreadable_note

Data = dict[str, Any]

# These are the arguments of the calls that do not just take `this` and `expression`.
_ARGUMENTS: dict[type[exp.Expr], tuple[str, ...]] = {
    exp.Between: ("this", "low", "high"),
    exp.Replace: ("this", "expression", "replacement"),
    exp.StrPosition: ("this", "substr"),
    exp.Substring: ("this", "start", "length"),
}


def rule_data(project: Project, progress: Progress) -> Data:
    """`values` says how a record is read, and `nodes` what is then asked about those values."""
    tree = project.tree
    values = _Values(tree)
    places = {at: values.column(tree.schema.columns[at]) for at in tree.used_columns}
    if scope := NewRowFilter.of(project).scope:
        values.listed[values.derived(scope, is_needed=False)]["ifZero"] = outside_note()
    answers = tree.outcome.answers(tree).tolist()
    nodes: list[Data] = []
    for node in range(tree.size):
        progress.check()
        if tree.is_leaf[node]:
            nodes.append({"prediction": answers[node], "leaf": int(leaf_number(tree, node))})
            continue
        last = tree.children(node)[-1]
        questions = [
            {
                "child": each.child,
                "checks": [_check(check, places[check.column]) for check in each.checks],
                "otherwise": each.otherwise,
            }
            for each in questions_at(tree, node, last)
        ]
        nodes.append({"questions": questions, "last": last})
    return {"values": values.listed, "nodes": nodes}


def _check(check: Cut | Among, value: int) -> Data:
    if isinstance(check, Among):
        yes, no = ([code + 1 for code in codes] for codes in (check.yes, check.no))
        return {"value": value, "yes": yes, "no": no}
    threshold = None if math.isinf(check.threshold) else check.threshold  # JSON has no infinity.
    return {"value": value, "threshold": threshold, "yesIfLow": check.yes_if_low}


class _Values:
    """Each value comes after those that it is made from. A method returns its place in the list.

    A category's value is its place from 1, or 0 if the tree has never seen it."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.listed: list[Data] = []

    def column(self, column: Column) -> int:
        raw = as_in_file(column)
        derivation = raw.reading.derivation
        if not column.has_categories:
            return self.derived(derivation) if derivation else self._quantity(raw, is_needed=True)
        if derivation:
            at = self._matched(self.derived(derivation), tree_places(column, derivation))
        else:
            at = self._category(raw)
        self.listed[at]["ifZero"] = never_seen_note(column_name(self._tree, column.name))
        return at

    def derived(self, derivation: Derivation, is_needed: bool = True) -> int:
        sources = []
        for source in derivation.inputs:
            if source.reading.derivation:
                sources.append(self.derived(source.reading.derivation, is_needed))
            elif source.scale == "category":
                sources.append(self._category(column_of(source)))
            else:
                sources.append(self._quantity(column_of(source), is_needed))
        found = [(at, self._matched(sources[at], each)) for at, each in matches(derivation).items()]
        inputs = [name for at in sources for name in self.listed[at]["inputs"]]
        steps = _steps(derived_steps(derivation))
        return self._add("derived", inputs, sources=sources, found=found, steps=steps)

    def _matched(self, source: int, match: Match) -> int:
        return self._add(
            "matched",
            self.listed[source]["inputs"],
            source=source,
            results=list(match.results.items()),
            otherwise=match.otherwise,
        )

    def _quantity(self, column: Column, is_needed: bool) -> int:
        note = unreadable_note(column_name(self._tree, column.name))
        return self._add(
            "quantity",
            [input_name(column)],
            heading=column.reading.heading,
            steps=_steps(steps_for(column, stores_serials=False)),
            blanks=blank_texts(column.reading),
            ifUnreadable=note if is_needed else None,
        )

    def _category(self, column: Column) -> int:
        spellings = Spellings.of(column)
        tick = column.reading.tick
        return self._add(
            "category",
            [input_name(column)],
            heading=column.reading.heading,
            steps=_steps(tick_steps(tick)) if tick else None,
            trims=column.reading.declared.keeps_case,
            exact=_places(spellings.exact),
            loose=_places(spellings.loose),
            numbers=_places(column.lookup.by_number),
            blanks=spellings.blanks,
        )

    def _add(self, kind: str, inputs: list[str], **facts: object) -> int:
        self.listed.append({"kind": kind, "inputs": inputs, **facts})
        return len(self.listed) - 1


def _places(codes: Mapping[Any, int | None]) -> list[tuple[object, int | None]]:
    """Pairs are used in place of an object, in which a key such as `__proto__` would be special."""
    return [(key, None if code is None else code + 1) for key, code in codes.items()]


def _steps(steps: Mapping[str, exp.Expr]) -> list[tuple[str, object]]:
    return [(name, _expression(step)) for name, step in steps.items()]


def _expression(node: exp.Expr | None) -> object:
    """A constant stands for itself, and a call is a list of its name and its arguments."""
    parts: list[exp.Expr | None]
    match node:
        case None | exp.Null():
            return None
        case exp.Literal():
            return node.name if node.is_string else float(node.name)
        case exp.Column():
            return ["step", node.name]
        case exp.Paren():
            return _expression(node.this)
        case exp.Anonymous():
            return [node.name.lower(), *map(_expression, node.expressions)]
        case exp.Case():
            parts = [part for case in node.args["ifs"] for part in (case.this, case.args["true"])]
            parts.append(node.args.get("default"))
        case exp.In() | exp.Coalesce():
            parts = [node.this, *node.expressions]
        case _:
            names = _ARGUMENTS.get(type(node), ("this", "expression"))
            parts = [node.args[name] for name in names if node.args.get(name)]
    return [node.key, *map(_expression, parts)]
