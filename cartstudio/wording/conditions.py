"""The one wording of a condition on a column, for rules, branches, splits, traces and filters.

Each function takes the column's name and values that are already written. With None for the name,
it gives the form for a place that names the column already, such as a branch under its split.
"""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from cartstudio.tree.core.columns import Column
from cartstudio.wording.catalogue import _, pgettext
from cartstudio.wording.lists import listing
from cartstudio.wording.values import flag_text, quantity_text, range_text, value_text

# People read "signs" (Monthly charges ≤ $120) and, in a headline, "prose" (… is $120 or less).
# Files and Python get "real" names and bare numbers (MonthlyCharges ≤ 120).
Style = Literal["signs", "prose", "real"]

_ROUND = 1000


class Clause(NamedTuple):
    """A condition in words. One that has alternatives needs brackets beside another."""

    text: str
    has_alternatives: bool = False


def is_blank(name: str | None) -> Clause:
    return Clause(_("is blank") if name is None else _("{column} is blank", column=name))


def is_not_blank(name: str | None) -> Clause:
    return Clause(_("is not blank") if name is None else _("{column} is not blank", column=name))


def equals(name: str | None, value: str) -> Clause:
    return Clause(value if name is None else _("{column} is {value}", column=name, value=value))


def is_one_of(name: str | None, values: Sequence[str], most: int | None = None) -> Clause:
    """`island is Dream or Biscoe`. Values beyond `most` are only counted."""
    return Clause(equals(name, listing(values, "or", most)).text, _read_as_several(values))


def is_none_of(name: str | None, values: Sequence[str], most: int | None = None) -> Clause:
    """`island is not Dream or Biscoe`."""
    listed = listing(values, "or", most)
    if name is None:
        return Clause(_("not {value}", value=listed), _read_as_several(values))
    text = _("{column} is not {value}", column=name, value=listed)
    return Clause(text, _read_as_several(values))


def is_in_run(name: str | None, first: str, last: str) -> Clause:
    """`size is Small to Large`, for a column whose values have an order."""
    # Translators: the two values cannot be inflected, and the text must start with the first.
    run = pgettext("a run of ordered categories", "{first} to {last}", first=first, last=last)
    return equals(name, run)


def _is_from_to(name: str | None, low: str, high: str) -> Clause:
    if name is None or low == high:
        return equals(name, range_text(low, high))
    return Clause(_("{column} is {low} to {high}", column=name, low=low, high=high))


def compares(name: str | None, sign: str, value: str) -> Clause:
    """`age ≤ 30`. The sign is a mathematical one, which needs no translating."""
    return Clause(f"{sign} {value}" if name is None else f"{name} {sign} {value}")


def is_on_side(
    name: str | None, column: Column, threshold: float, is_high: bool, style: Style = "signs"
) -> Clause:
    """Return the values on one side of a split: `width > 2.45`, `age ≥ 16`, `member is Yes (1)`."""
    if math.isinf(threshold):  # Such a split parts the blanks from all the values.
        return is_blank(name) if is_high else is_not_blank(name)
    if column.is_flag and 0 <= threshold < 1:
        return equals(name, flag_text(is_high))
    sign = ">" if is_high else "≤"
    if column.is_whole:
        threshold = float(math.floor(threshold))
        # A round cut stays round: `> 50,000`, and not `≥ 50,001`.
        if is_high and (threshold % _ROUND or not threshold):
            sign = "≥"
            threshold += 1
    value = _written(column, threshold, style)
    if style == "prose" and name is not None:
        return Clause(_compares_in_prose(name, column, sign, value))
    return compares(name, sign, value)


def is_within(
    name: str | None, column: Column, low: float, high: float, style: Style = "signs"
) -> Clause:
    """Return the values above `low` and up to `high`: `2.5 < width ≤ 3.1`.

    Either may be infinite.
    """
    if math.isinf(low):
        return is_on_side(name, column, high, False, style)
    if math.isinf(high):
        return is_on_side(name, column, low, True, style)
    if not column.is_whole or math.floor(low) == math.floor(high):
        first, last = (_written(column, end, style) for end in (low, high))
        if name is None or style == "prose":
            return Clause(_range_in_prose(name, column, first, last))
        return Clause(f"{first} < {name} ≤ {last}")
    first = _written(column, math.floor(low) + 1.0, style)
    last = _written(column, float(math.floor(high)), style)
    if first == last or style == "prose" or name is None:
        return _is_from_to(name, first, last)
    return Clause(f"{first} ≤ {name} ≤ {last}")


def between(column: Column, low: float, high: float) -> Clause:
    """Word a range where the column is named already: `16 to 30`, `> 2 and ≤ 3`."""
    if column.is_whole:
        ends = math.floor(low) + 1.0, float(math.floor(high))
        return _is_from_to(None, *(quantity_text(column, end) for end in ends))
    first, last = (quantity_text(column, end) for end in (low, high))
    return Clause(_("> {low} and ≤ {high}", low=first, high=last))


def _written(column: Column, value: float, style: Style) -> str:
    return value_text(column, value) if style == "real" else quantity_text(column, value)


def _compares_in_prose(name: str, column: Column, sign: str, value: str) -> str:
    places = {"column": name, "value": value}
    is_date = column.kind in ("date", "time")
    match sign:
        case "≤" if is_date:
            return _("{column} is {value} or earlier", **places)
        case "≤":
            return _("{column} is {value} or less", **places)
        case "≥":
            return _("{column} is {value} or more", **places)
        case ">" if is_date:
            return _("{column} is after {value}", **places)
    return _("{column} is over {value}", **places)


def _range_in_prose(name: str | None, column: Column, low: str, high: str) -> str:
    is_date = column.kind in ("date", "time")
    if name is None and is_date:
        return _("after {low} up to {high}", low=low, high=high)
    if name is None:
        return _("over {low} up to {high}", low=low, high=high)
    if is_date:
        return _("{column} is after {low} up to {high}", column=name, low=low, high=high)
    return _("{column} is over {low} up to {high}", column=name, low=low, high=high)


def or_blank(clause: Clause, style: Style = "signs") -> Clause:
    if style == "prose":
        return Clause(_("{condition} (or blank)", condition=clause.text))
    # Translators: the condition may be whole ("age ≤ 30") or only values ("Dream, Biscoe").
    return Clause(_("{condition} or blank", condition=clause.text), True)


def or_by_stand_ins(clause: Clause) -> Clause:
    """For a column whose blanks are routed by surrogate splits."""
    return Clause(_("{condition} or its stand-ins say so", condition=clause.text), True)


def all_of(clauses: Sequence[Clause]) -> str:
    """`30 < age ≤ 45 and (fare > 20 or blank)`. It is empty if there are no clauses."""
    if len(clauses) == 1:
        return clauses[0].text
    texts = (f"({each.text})" if each.has_alternatives else each.text for each in clauses)
    return pgettext("between the conditions of a rule", " and ").join(texts)


def _read_as_several(values: Sequence[str]) -> bool:
    """A single value of the user's, such as `65 or over`, can read as alternatives too."""
    return len(values) > 1 or any(_or() in value for value in values)


def _or() -> str:
    return pgettext("between two alternatives", " or ")
