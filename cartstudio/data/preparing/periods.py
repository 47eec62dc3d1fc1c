"""Filters that end a period, such as "Year equals 2023", which no later row could pass."""

import re

from msgspec import structs

from cartstudio.data import hints
from cartstudio.data.steps import Condition, Filter, NewColumn, StatedCondition
from cartstudio.data.table import Derivation, Input

# One of a filter's conditions, with the column that it asks about.
Clause = tuple[Condition, Input]

_YEAR = re.compile(r"(?<![\d.])(19|20)\d\d(?!\d|\.\d*[1-9])")
_PERIOD_HEADING = hints.regex("headings.within.period", re.I)
_AGE_HEADING = hints.regex("headings.within.origin", re.I)


def clauses_of(scope: Derivation | None) -> list[Clause]:
    if scope is None or not isinstance(scope.step, Filter):
        return []
    return list(zip(scope.step.conditions, scope.inputs, strict=True))


def stated_whole(clauses: list[Clause]) -> tuple[StatedCondition, ...]:
    return tuple(StatedCondition(each, is_made=source.reading.is_made) for each, source in clauses)


def scope_of(clauses: list[Clause]) -> Derivation | None:
    if not clauses:
        return None
    conditions, inputs = zip(*clauses, strict=True)
    return Derivation(Filter(conditions), inputs)


def ends_period(clause: Clause) -> bool:
    condition, source = clause
    if condition.comparison not in ("<", "<=", "=", "in"):
        return False
    made = source.reading.derivation
    headings = " ".join([source.name, *(made.step.columns if made else ())])
    if _AGE_HEADING.search(headings):
        return False
    if condition.scale in ("date", "time"):
        return True
    if made and isinstance(made.step, NewColumn):
        return made.step.operation == "year"
    values = condition.values if condition.comparison == "in" else [str(condition.number)]
    return bool(_PERIOD_HEADING.search(headings)) and all(map(_YEAR.search, values))


def open_ended(clauses: list[Clause]) -> list[Clause]:
    """Return the same filter, with each period running on from its start for ever."""
    kept = []
    for condition, source in clauses:
        if not ends_period((condition, source)):
            kept.append((condition, source))
        elif condition.comparison == "=":
            kept.append((structs.replace(condition, comparison=">="), source))
    return kept
