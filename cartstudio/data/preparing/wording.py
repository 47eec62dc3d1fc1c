"""Steps as the user reads them."""

import numpy as np

from cartstudio import words
from cartstudio.data.steps import Condition, Filter, NewColumn, Recode, Rename, Scale, Step
from cartstudio.data.values.duration_text import duration_text

COMPARISONS = {
    "in": "is",
    "not in": "is not",
    "<=": "is at most",
    "<": "is below",
    ">": "is above",
    ">=": "is at least",
    "=": "equals",
    "<>": "does not equal",
    "blank": "is blank",
    "filled": "is not blank",
}
DATE_COMPARISONS = COMPARISONS | {
    "<=": "is on or before",
    "<": "is before",
    ">": "is after",
    ">=": "is on or after",
}
_SIGNS = {"sum": " + ", "difference": " − ", "ratio": " ÷ ", "product": " × "}
_MOST_VALUES = 8


def value_text(number: float, scale: Scale = "number") -> str:
    if scale == "date":
        return str(np.datetime64(int(number), "D"))
    if scale == "time":
        return str(np.datetime64(int(number), "s")).replace("T", " ")
    if scale == "duration":
        return duration_text(number)
    return repr(float(number) + 0.0).removesuffix(".0")


def filter_text(step: Filter) -> str:
    return f"only rows where {' and '.join(map(_condition_text, step.conditions))}"


def step_text(step: Step) -> str:
    match step:
        case Filter():
            return words.sentence(filter_text(step))
        case Rename():
            return f"{step.column} is called {step.name}"
        case Recode():
            return f"{words.listing(step.columns, most=3)}: {_changes_text(step)}"
    return f"{step.name} = {definition_text(step)}"


def definition_text(step: NewColumn) -> str:
    first = step.columns[0]
    if step.operation in _SIGNS:
        return _SIGNS[step.operation].join(step.columns)
    return {
        "days": f"days from {first} to {step.columns[-1]}",
        "ranges": f"{first} in ranges",
        "blank": f"{first} is blank",
        "contains": f"{first} contains {step.word}",
    }.get(step.operation, f"{step.operation} of {first}")


def _condition_text(condition: Condition) -> str:
    phrases = DATE_COMPARISONS if condition.scale in ("date", "time") else COMPARISONS
    text = f"{condition.column} {phrases[condition.comparison]}"
    if condition.comparison in ("blank", "filled"):
        return text
    if condition.comparison in ("in", "not in"):
        text += f" {words.listing(condition.values, 'or', _MOST_VALUES)}"
    else:
        text += f" {value_text(condition.number, condition.scale)}"
    return f"{text} (or is blank)" if condition.or_blank else text


def _changes_text(step: Recode) -> str:
    groups: dict[str | None, list[str]] = {}
    for old, new in step.changes.items():
        groups.setdefault(new, []).append(old)
    parts = [
        new if olds == [new] else f"{words.listing(olds, most=3)} → {new or 'blank'}"
        for new, olds in groups.items()
    ]
    parts = parts if len(parts) <= 4 else [*parts[:3], f"{len(parts) - 3:,} more"]
    if step.rest:
        parts.append(f"the rest → {step.rest}")
    return "; ".join(filter(None, [*parts, "put in order" if step.order else ""]))
