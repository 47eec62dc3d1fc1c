"""A prepared column, or a filter, as steps that a database or a spreadsheet can follow.

They are like those of `value_steps.py`, and start from:

    in0, in1, …        each input; a category is its place from 1, or 0 if it is not among them
    found0, found1, …  what `matches` makes of that input, if anything
    text0              the first input's tidy text, if it is a raw category

They end in `value`, a number or a category's place. NULL is a blank throughout.
"""

import math
from dataclasses import dataclass, replace

import sqlglot
from sqlglot import exp

from cartstudio.data.preparing.narrowing import narrowed
from cartstudio.data.steps import ARITHMETIC, Condition, Filter, NewColumn, Recode, Rename
from cartstudio.data.table import Derivation, Input
from cartstudio.tree.core.columns import Column

_BLANK = -1


@dataclass(frozen=True)
class Match:
    """A table to look a number up in. A blank stays blank."""

    results: dict[float, int]
    otherwise: int


def column_of(source: Input) -> Column:
    categories = source.categories if source.scale == "category" else ()
    return Column(source.name, source.scale, categories, source.reading)


def as_in_file(column: Column) -> Column:
    """One that was only renamed is read like any raw one. No other names values it lacks."""
    derivation = column.reading.derivation
    if derivation is None:
        return column
    if not isinstance(derivation.step, Rename):
        return replace(column, reading=narrowed(column.reading, column.categories))
    return replace(column, name=derivation.inputs[0].name, reading=derivation.inputs[0].reading)


def of_empty_row(column: Column) -> float:
    """Return whether another column is blank is known even then."""
    derivation = column.reading.derivation
    text = _of_blanks(derivation) if derivation and column.has_categories else None
    return math.nan if text is None else column.lookup.find(text)


def _of_blanks(derivation: Derivation) -> str | None:
    step = derivation.step
    earlier = derivation.inputs[0].reading.derivation
    text = _of_blanks(earlier) if earlier else None
    if isinstance(step, NewColumn) and step.operation == "blank":
        return "no" if text else "yes"
    return step.changed(text) if text and isinstance(step, Recode) else None


def tree_places(column: Column, derivation: Derivation) -> Match:
    """Map a derivation's categories to the tree's, which lacks those of no training row."""
    found = enumerate(map(column.lookup.find, derivation.categories), start=1)
    return Match({place: int(code) + 1 for place, code in found if code >= 0}, 0)


def matches(derivation: Derivation) -> dict[int, Match]:
    """Give one entry for each of the derivation's inputs."""
    step = derivation.step
    if isinstance(step, Filter):
        return {
            at: Match(
                {key: 1 for value, key in _keys(source).items() if value in condition.values}, 0
            )
            for at, (condition, source) in enumerate(
                zip(step.conditions, derivation.inputs, strict=True)
            )
            if condition.comparison in ("in", "not in")
        }
    if not isinstance(step, Recode):
        return {}
    places: dict[str | None, int] = {n: at for at, n in enumerate(derivation.categories, start=1)}
    keys = _keys(derivation.inputs[0])
    results = {key: places.get(step.changed(value), _BLANK) for value, key in keys.items()}
    return {0: Match(results, places.get(step.rest, 0))}


def derived_steps(derivation: Derivation) -> dict[str, exp.Expr]:
    step = derivation.step
    if isinstance(step, Filter):
        steps = {f"meets{at}": _meets(at, each) for at, each in enumerate(step.conditions)}
        steps["value"] = " * ".join(steps)
    elif isinstance(step, NewColumn):
        steps = _new_column(step)
    else:
        kept = "found0" if derivation.is_category else "in0"
        steps = {"value": f"CASE WHEN found0 = {_BLANK} THEN NULL ELSE {kept} END"}
    return {name: sqlglot.parse_one(text) for name, text in steps.items()}


def words_in(derivation: Derivation) -> list[str]:
    """Return the user's own text in the steps."""
    return _forms(derivation.step.word) if isinstance(derivation.step, NewColumn) else []


def _forms(word: str) -> list[str]:
    """Some programs lower only the letters A to Z."""
    word = " ".join(word.split())
    spellings = (word.lower(), word, word.capitalize(), word.title(), word.upper())
    forms = (each.encode().lower().decode() for each in spellings)
    return [form for form in dict.fromkeys(forms) if form and form.lower() == word.lower()]


def _keys(source: Input) -> dict[str, float]:
    if source.scale == "category":
        return {value: place for place, value in enumerate(source.categories, start=1)}
    return {value: float(value) for value in source.categories}


def _number(number: float) -> str:
    """Write a number with an exponent, so that no database takes it for a decimal."""
    text = repr(float(number))
    return f"({text})" if "e" in text else f"({text}e0)"


def _meets(at: int, condition: Condition) -> str:
    comparison = condition.comparison
    if comparison in ("blank", "filled"):
        is_wanted = comparison == "blank"
        return f"CASE WHEN in{at} IS NULL THEN {int(is_wanted)} ELSE {int(not is_wanted)} END"
    test = f"in{at} {comparison} {_number(condition.number)}"
    if comparison in ("in", "not in"):
        test = f"found{at} = {int(comparison == 'in')}"
    return f"CASE WHEN in{at} IS NULL THEN {int(condition.or_blank)} WHEN {test} THEN 1 ELSE 0 END"


def _new_column(step: NewColumn) -> dict[str, str]:
    operation = step.operation
    if operation == "ratio":
        return {"value": "CASE WHEN in1 = 0 THEN NULL ELSE in0 / in1 END"}
    if operation in ARITHMETIC:
        terms = (f"in{at}" for at in range(len(step.columns)))
        return {"value": f" {ARITHMETIC[operation]} ".join(terms)}
    if operation == "ranges":
        cases = (f"WHEN in0 <= {_number(cut)} THEN {at}" for at, cut in enumerate(step.cuts, 1))
        last = len(step.cuts) + 1
        return {"value": f"CASE WHEN in0 IS NULL THEN NULL {' '.join(cases)} ELSE {last} END"}
    if operation == "contains":
        literals = (exp.Literal.string(form).sql() for form in _forms(step.word))
        has_it = " OR ".join(f"POSITION({each} IN text0) > 0" for each in literals) or "1 = 1"
        return {"value": f"CASE WHEN in0 IS NULL THEN NULL WHEN {has_it} THEN 2 ELSE 1 END"}
    simple = {
        "blank": "CASE WHEN in0 IS NULL THEN 2 ELSE 1 END",
        "days": "in1 - in0",
        "weekday": "in0 + 4 - 7 * FLOOR((in0 + 3) / 7)",  # 1970 began on a Thursday.
        "hour": "FLOOR(in0 / 3600) - 24 * FLOOR(in0 / 86400)",
    }
    if operation in simple:
        return {"value": simple[operation]}
    # Hinnant's civil_from_days, whose years begin in March.
    # Not translated: these are expressions in SQL.
    return {
        "era": "FLOOR((in0 + 719468) / 146097)",
        "era_day": "in0 + 719468 - era * 146097",
        "era_year": """FLOOR((era_day - FLOOR(era_day / 1460) + FLOOR(era_day / 36524)
            - FLOOR(era_day / 146096)) / 365)""",
        "year_day": "era_day - 365 * era_year - FLOOR(era_year / 4) + FLOOR(era_year / 100)",
        "from_march": "FLOOR((5 * year_day + 2) / 153)",
        "months": "from_march + CASE WHEN from_march < 10 THEN 3 ELSE -9 END",
        "value": {
            "year": "era_year + era * 400 + CASE WHEN months < 3 THEN 1 ELSE 0 END",
            "quarter": "FLOOR((months + 2) / 3)",
            "month": "months",
            "day": "year_day - FLOOR((153 * from_march + 2) / 5) + 1",
        }[operation],
    }
