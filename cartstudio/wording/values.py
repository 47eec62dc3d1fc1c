"""The values of a column or of the target, as people read them."""

import math
import unicodedata

from cartstudio.data import hints
from cartstudio.tree.core.columns import Column, as_text, number_text
from cartstudio.tree.core.mean_value import Amount, MeanValue
from cartstudio.tree.core.node_value import Weighing
from cartstudio.tree.core.target import Target
from cartstudio.tree.explain.trace import Entry, value_of
from cartstudio.wording.catalogue import _, pgettext
from cartstudio.wording.lists import shorten
from cartstudio.wording.names import readable
from cartstudio.wording.numbers import decimal, in_region, percent, with_decimal_mark
from cartstudio.wording.own_words import made_title, range_title, value_title, value_titles

_LONGEST_BEFORE_WORDS = 8
_MOST_DIGITS = 6  # A record's number with more decimals than this is rounded for reading.
# A column of smaller numbers may hold years, so its thousands are not marked.
LEAST_MARKED = 10_000


def value_text(column: Column, value: float) -> str:
    """Return one of a column's values, with all of its digits."""
    if not math.isfinite(value):
        return pgettext("a missing value", "blank")
    text = column.show(value)
    return value_titles(column, [text])[0] if column.has_categories else in_region(text)


def cell_text(value: object) -> str:
    """Write a cell of a table. Text stays as it is, even if it looks like a number."""
    return value if isinstance(value, str) else in_region(as_text(value))


def percentage_text(share: float, digits: int = 15) -> str:
    """Write a value of a column that its file gave in percent, to so many significant digits."""
    share = float(f"{share:.{digits}g}")
    places = len(number_text(share).partition(".")[2])
    return amount_text({"value": share, "places": places, "unit": "%"})


def quantity_text(column: Column, value: float) -> str:
    """Write a value with its unit and thousands marks: `$1,200`, `12.5%`, `44,500`."""
    unit = next(iter(column.reading.units), "")
    sizes = column.reading.magnitudes
    is_short = not unit and abs(value) < LEAST_MARKED and not (sizes and sizes.high > LEAST_MARKED)
    if is_short or column.kind != "number" or not 1e-9 < abs(value or 1) < 1e15:
        return value_text(column, value)
    places = len(column.show(value).partition(".")[2])
    return amount_text({"value": value, "places": places, "unit": unit})


def flag_text(is_set: bool) -> str:
    """Return a value of a column that holds only 0 and 1."""
    return _("Yes (1)") if is_set else _("No (0)")


def entry_text(column: Column, entry: Entry) -> str:
    """Return a record's value in a column, without a number's long tail of decimals."""
    if isinstance(entry, str):
        return value_titles(column, [entry])[0]
    value = value_of(column, entry)
    if column.kind == "number" and len(column.show(value).partition(".")[2]) > _MOST_DIGITS:
        return _("about {number}", number=quantity_text(column, float(f"{value:.{_MOST_DIGITS}g}")))
    return quantity_text(column, value)


def asks_yes_or_no(target: Target) -> bool:
    """Return whether the target's name is a question, as `is_canceled` and `Exited` are."""
    return bool(hints.regex("names.yes_or_no").fullmatch(readable(target.name).lower()))


def class_name(target: Target, number: int, real_name: bool = False) -> str:
    """Return a class as a sentence can name it. A bare number would not be understood there."""
    if target.classes == ("0", "1") and not real_name:
        return _("Yes") if number else _("No")
    if target.classes == ("0", "1"):
        return flag_text(bool(number))
    if target.has_numbered_classes:
        name = target.name if real_name else readable(target.name)
        return f"{shorten(name, 20)} {target.classes[number]}"
    return class_label(target, number)


def introduced_name(target: Target, number: int) -> str:
    """Name a class where it is first met.

    A 1 need not mean yes, as in "Status", so it stays a 1.
    """
    is_coded = target.classes == ("0", "1") and not asks_yes_or_no(target)
    return class_name(target, number, real_name=is_coded)


def class_label(target: Target, number: int) -> str:
    """Name a class as the data does.

    A range of a number is worded here, as the data has no words.
    """
    if target.is_made and not target.cuts:
        return made_title(target.classes[number])
    if not target.cuts:
        return value_title(target.classes[number], target.classes)
    cuts = [None, *map(number_text, target.cuts), None]
    return range_title(cuts[number], cuts[number + 1])


def sought_name(target: Target, number: int, name: str = "") -> str:
    """Name what is counted when a class is looked for: `Yes` or, on a scale, `Agree or higher`.

    A long name takes a sign in front, as words behind it would be the first to be cut."""
    name = name or class_name(target, number)
    if len(name) > _LONGEST_BEFORE_WORDS and (sign := _beyond(target, number)):
        return f"{sign} {name}"
    return sought_in_words(target, number, name)


def _beyond(target: Target, number: int) -> str:
    members = target.outcome.sought(number, len(target.classes))
    return "" if members.sum() == 1 else "≥" if members[-1] else "≤"


def sought_in_words(target: Target, number: int, name: str) -> str:
    if not (sign := _beyond(target, number)):
        return name
    if sign == "≥":
        return _("{answer} or higher", answer=name)
    return _("{answer} or lower", answer=name)


def sought_names(target: Target) -> tuple[str, ...]:
    numbers = range(len(target.classes))
    return tuple(sought_name(target, at, introduced_name(target, at)) for at in numbers)


def class_names(target: Target) -> tuple[str, ...]:
    return tuple(class_name(target, number) for number in range(len(target.classes)))


def before_figure(name: str) -> str:
    """Return a class that a figure will follow, such that `7` and `29%` do not read as one
    number.
    """
    return f"{name}:" if name.rstrip("+")[-1:].isdigit() else name


def share_of_class(share: str, name: str) -> str:
    """`29% Adelie`, or `7: 29%` for a class whose name starts with a number."""
    if name.lstrip("<>≤≥ ")[:1].isdigit():
        return f"{name}: {share}"
    # Translators: a percentage and a class, as in "29% Adelie".
    return _("{share} {answer}", share=share, answer=name)


def weighed_share(share: str, weighing: Weighing) -> str:
    """A share together with how it is weighed, as in `80% by weight`."""
    if weighing == "priors":
        return _("{share} by your class shares", share=share)
    return _("{share} by weight", share=share) if weighing else share


def mean_text(means: MeanValue, value: float) -> str:
    """Return a value of the target or a distance between two, rounded for reading, with its
    unit.
    """
    return amount_text(means.amount(value))


def amount_text(amount: Amount) -> str:
    places = amount["places"]
    rounded = round(amount["value"], places) + 0.0
    if not 1e-9 < abs(rounded or 1) < 1e16:
        return with_decimal_mark(number_text(rounded))
    unit = amount["unit"]
    if unit == "%":
        return percent(rounded, max(places - 2, 0))
    if amount.get("is_year"):
        return with_decimal_mark(f"{rounded:.{max(places, 0)}f}")
    digits = decimal(abs(rounded), max(places, 0))
    sign = "-" if rounded < 0 else ""
    is_currency = bool(unit) and unicodedata.category(unit[-1]) == "Sc"
    return f"{sign}{unit}{digits}" if is_currency else f"{sign}{digits} {unit}".rstrip()


def range_text(low: str, high: str) -> str:
    """`3 to 7`, or the one value if both ends read the same."""
    return low if low == high else _("{low} to {high}", low=low, high=high)
