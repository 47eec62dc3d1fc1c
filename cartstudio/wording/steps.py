"""The steps that prepare a table, as the user reads them."""

from collections.abc import Collection, Sequence

import numpy as np

from cartstudio.data.steps import (
    Condition,
    Filter,
    NewColumn,
    Recode,
    Rename,
    StatedCondition,
    Step,
    exact_text,
)
from cartstudio.data.values.duration_text import duration_text
from cartstudio.wording import conditions
from cartstudio.wording.catalogue import _, ngettext, pgettext
from cartstudio.wording.conditions import Clause
from cartstudio.wording.lists import listing, name_title
from cartstudio.wording.numbers import in_region
from cartstudio.wording.own_words import made_title

_OPERATORS = {"sum": " + ", "difference": " − ", "ratio": " ÷ ", "product": " × "}
_SIGNS = {"<=": "≤", "<": "<", ">": ">", ">=": "≥", "<>": "≠"}
_MOST_VALUES = 8
_MOST_CHANGES = 4

# A filter's conditions, with all their values or as they may be stated outside the project.
Conditions = Sequence[Condition | StatedCondition]


def filter_text(asked: Conditions) -> str:
    """Return a filter within a sentence, such as `only rows where age ≥ 18`.

    It is empty for none.
    """
    return _("only rows where {conditions}", conditions=_all_of(asked)) if asked else ""


def filter_title(asked: Conditions) -> str:
    """Return a filter that stands by itself, such as `Only rows where age ≥ 18`."""
    return _("Only rows where {conditions}", conditions=_all_of(asked)) if asked else ""


def step_text(step: Step, made: Collection[str] = ()) -> str:
    """`made` names the columns whose values a step worded."""
    match step:
        case Filter():
            return filter_title(
                [StatedCondition(each, is_made=each.column in made) for each in step.conditions]
            )
        case Rename():
            return _("{column} is called {name}", column=name_title(step.column), name=step.name)
        case Recode():
            columns = listing(list(map(name_title, step.columns)), most=3)
            return f"{columns}: {_changes_text(step, step.columns[0] in made)}"
    return f"{step.name} = {definition_text(step)}"


def definition_text(step: NewColumn) -> str:
    """How a new column is made, which is also the name that it is offered."""
    columns = list(map(name_title, step.columns))
    first = columns[0]
    if step.operation in _OPERATORS:
        return _OPERATORS[step.operation].join(columns)
    return {
        "year": _("year of {column}", column=first),
        "quarter": _("quarter of {column}", column=first),
        "month": _("month of {column}", column=first),
        "day": _("day of {column}", column=first),
        "weekday": _("weekday of {column}", column=first),
        "hour": _("hour of {column}", column=first),
        "days": _("days from {first} to {last}", first=first, last=columns[-1]),
        "ranges": _("{column} in ranges", column=first),
        "blank": conditions.is_blank(first).text,
        "contains": _("{column} contains {word}", column=first, word=step.word),
    }[step.operation]


def comparison_labels(is_date: bool) -> dict[str, str]:
    """Return the comparisons that a filter can make, as a list between a column and a value has
    them.
    """
    return {
        "in": pgettext("a filter's comparison", "is"),
        "not in": pgettext("a filter's comparison", "is not"),
        "<=": _("is on or before") if is_date else _("is at most"),
        "<": _("is before") if is_date else _("is below"),
        ">": _("is after") if is_date else _("is above"),
        ">=": _("is on or after") if is_date else _("is at least"),
        "=": _("equals"),
        "<>": _("does not equal"),
        "blank": conditions.is_blank(None).text,
        "filled": conditions.is_not_blank(None).text,
    }


def _all_of(asked: Conditions) -> str:
    stated = (StatedCondition(each) if isinstance(each, Condition) else each for each in asked)
    return conditions.all_of(list(map(_clause, stated)))


def _clause(stated: StatedCondition) -> Clause:
    condition = stated.condition
    name = name_title(condition.column)
    listed = map(made_title, condition.values) if stated.is_made else condition.values
    values = [*listed, *_withheld(stated.withheld)]
    match condition.comparison:
        case "blank":
            return conditions.is_blank(name)
        case "filled":
            return conditions.is_not_blank(name)
        case "in":
            clause = conditions.is_one_of(name, values, _MOST_VALUES)
        case "not in":
            clause = conditions.is_none_of(name, values, _MOST_VALUES)
        case "=":
            clause = conditions.equals(name, _number_text(condition))
        case sign:
            clause = conditions.compares(name, _SIGNS[sign], _number_text(condition))
    return conditions.or_blank(clause) if condition.or_blank else clause


def _withheld(count: int) -> list[str]:
    if count < 2:
        return [_("a withheld value")] if count else []
    return [ngettext("one of {count} withheld value", "one of {count} withheld values", count)]


def _number_text(condition: Condition) -> str:
    number = condition.number
    if condition.scale == "date":
        return in_region(str(np.datetime64(int(number), "D")))
    if condition.scale == "time":
        return in_region(str(np.datetime64(int(number), "s")).replace("T", " "))
    is_duration = condition.scale == "duration"
    return in_region(duration_text(number) if is_duration else exact_text(number))


def _changes_text(step: Recode, is_made: bool) -> str:
    groups: dict[str | None, list[str]] = {}
    for old, new in step.changes.items():
        groups.setdefault(new, []).append(made_title(old) if is_made else old)
    blank = pgettext("a missing value", "blank")
    parts = [
        new if olds == [new] else f"{listing(olds, most=3)} → {new or blank}"
        for new, olds in groups.items()
    ]
    if len(parts) > _MOST_CHANGES:
        shown = _MOST_CHANGES - 1
        parts[shown:] = [ngettext("{count} more", "{count} more", len(parts) - shown)]
    if step.rest:
        parts.append(_("the rest → {value}", value=step.rest))
    if step.order:
        parts.append(_("put in order"))
    return "; ".join(filter(None, parts))
