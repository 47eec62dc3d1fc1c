"""Settling what 1,234 and 03/04/2024 mean in a column.

The column's own cells decide if they can, then the user and the file's other columns. The table
that a tree was grown on settles what is left, if this one is written the same way. Otherwise the
likelier reading is taken, and a notice offers the other.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from cartstudio.data.cells import TwoWays, matches
from cartstudio.data.table import DateOrder, DecimalMark, Reading
from cartstudio.data.type_inference.raw_column import RawColumn
from cartstudio.data.values.date_text import as_datetimes, date_signs, iso_day
from cartstudio.data.values.number_text import Numbers
from cartstudio.messages import message

_SLACK = 3  # A number is still likely this many times beyond training's range.


def _shown_way(column: RawColumn, ways: TwoWays, mixture: str) -> tuple[int | None, bool]:
    """Find which of the two ways most of the column's own cells show, and whether all of them do.

    `mixture` is the kind of the notice that says so if the cells show both.
    """
    proofs = ways.proofs
    first, second = (column.distinct.rows(proof) for proof in proofs)
    if first and second:
        column.note(
            mixture,
            one=column.first_example(proofs[0]),
            other=column.first_example(proofs[1]),
        )
    return (int(second > first) if first or second else None), bool(first) != bool(second)


def decimal_mark(column: RawColumn, numbers: Numbers) -> tuple[DecimalMark | None, bool]:
    marks: tuple[DecimalMark, DecimalMark] = (".", ",")
    context = column.context
    doubtful = numbers.doubtful
    way, proven = _shown_way(column, numbers, "values.mixed_decimal_marks")
    if way is not None and proven:
        return marks[way], True
    if chosen := column.choice.decimal or context.options.decimal:
        return chosen, False
    if not doubtful.any():
        return None, False
    if way is None:
        column.unsure = True
        if settled := context.decimal or _trained_mark(column, numbers):
            return settled, False
    has_comma = matches(column.distinct.text.filter(doubtful), ",").any()
    if way is None and context.separator == "," and not has_comma:
        return ".", False
    way = int(context.separator == ";") if way is None else way
    is_comma = "," in column.distinct.texts(doubtful, 1)[0]
    used, other = (numbers.read(bool(each))[doubtful][0] for each in (way, 1 - way))
    label = message("values.read_it_as", number=other)
    column.note(
        "values.doubtful_comma" if is_comma else "values.doubtful_point",
        (label, replace(context.options, decimal=marks[1 - way])),
        cell=column.first_example(doubtful),
        number=used,
    )
    return marks[way], False


def _trained_mark(column: RawColumn, numbers: Numbers) -> DecimalMark | None:
    if (trained := column.trained) is None:
        return None
    if trained.magnitudes and "%" not in trained.units and not matches(numbers.units, "%").any():
        # The two readings are 1,000 times apart, so often only one is anywhere near training's.
        near = trained.magnitudes.low / _SLACK, trained.magnitudes.high * _SLACK
        point, comma = (
            near[0] <= np.median(np.abs(way[numbers.doubtful])) <= near[1]
            for way in (numbers.first, numbers.second)
        )
        if point != comma:
            return "." if point else ","
    if not column.context.is_file:
        return trained.decimal_mark
    sign = "," if "," in column.distinct.texts(numbers.doubtful, 1)[0] else "."
    wrote_sign = sign == trained.decimal or sign in trained.signs
    return trained.decimal if wrote_sign and _has_same_locale(column, trained) else None


def _trained_order(column: RawColumn, dates: TwoWays) -> DateOrder | None:
    if (trained := column.trained) is None:
        return None
    order = trained.date_order or trained.file.date_order
    signs = date_signs(column.distinct.text.filter(dates.doubtful))
    shapes = {sign for sign in signs if not sign.isalpha()}
    if "." in shapes and "." not in trained.signs:
        return None  # Only those who put the day first write dates with points.
    if not column.context.is_file:
        return order
    is_alike = not trained.signs or shapes <= set(trained.signs)
    return order if is_alike and _has_same_locale(column, trained) else None


def _has_same_locale(column: RawColumn, trained: Reading) -> bool:
    """A spreadsheet saves with semicolons just where the comma is the decimal mark."""
    return {column.context.separator, trained.file.separator} != {",", ";"}


def date_order(column: RawColumn, dates: TwoWays) -> tuple[DateOrder | None, bool]:
    orders: tuple[DateOrder, DateOrder] = ("day-first", "month-first")
    context = column.context
    doubtful = dates.doubtful
    way, proven = _shown_way(column, dates, "values.mixed_date_orders")
    if column.choice.date_order:
        return column.choice.date_order, False
    if way is not None and proven:
        return orders[way], True
    if context.options.date_order or not doubtful.any():
        return context.options.date_order, False
    if way is None:
        column.unsure = True
        if settled := context.date_order or _trained_order(column, dates):
            return settled, False
        way = int(_month_first_is_likelier(column, dates))
    label = message("values.read_day_first") if way else message("values.read_month_first")
    moment = as_datetimes(dates.read(bool(way))[doubtful])[0]
    column.note(
        "values.doubtful_date_order",
        (label, replace(context.options, date_order=orders[1 - way])),
        cell=column.first_example(doubtful),
        date=iso_day(moment),
    )
    return orders[way], False


def _month_first_is_likelier(column: RawColumn, dates: TwoWays) -> bool:
    doubtful = dates.doubtful
    for second in (False, True):  # Monthly figures are dated the first of the month.
        days = pd.DatetimeIndex(as_datetimes(dates.read(second)[doubtful])).day
        if len(days) > 2 and (days == 1).all():
            return second
    if column.context.separator == ";" or column.context.decimal == ",":
        return False
    # American programs write 4/3/2024, and nearly all others 03/04/2024.
    return bool(matches(column.distinct.text.filter(doubtful), r"^(\d/|\d\d/\d/)|[AP]M$").any())
