"""The one typing step, which the cells of every format go through."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pyarrow as pa

from cartstudio.data.cells import (
    MOMENT,
    Cells,
    as_floats,
    as_text,
    encoded_text,
    is_text,
    may_have_digits,
)
from cartstudio.data.table import Reading
from cartstudio.data.type_inference.categories import type_categories
from cartstudio.data.type_inference.category_codes import CodeFinder
from cartstudio.data.type_inference.coded_numbers import with_codes_settled
from cartstudio.data.type_inference.dates import counts_days, type_dates, type_durations
from cartstudio.data.type_inference.labels import settle_labels
from cartstudio.data.type_inference.letter_case import case_matters
from cartstudio.data.type_inference.numbers import type_numbers
from cartstudio.data.type_inference.raw_column import FileContext, RawColumn, TypedColumn
from cartstudio.data.type_inference.tick_columns import lists_codes
from cartstudio.data.values.number_text import plain_numbers, worth_keeping
from cartstudio.data.values.ticks import ticked
from cartstudio.messages import message, some_rows
from cartstudio.progress import Progress
from cartstudio.threads import in_parallel

Value = TypeVar("Value")
_MANY_ROWS = 100_000


def type_columns(
    names: Sequence[str],
    cells_of: Callable[[str], Cells],
    context: FileContext,
    progress: Progress,
    others: Mapping[str, Reading] | None = None,
) -> dict[str, TypedColumn]:
    """Each column is read alone, and those left in doubt again in the light of the rest."""
    typed: dict[str, TypedColumn] = {}
    large = len(context.row_numbers) >= _MANY_ROWS

    def read(name: str) -> None:
        progress.report(message("values.reading_columns"), len(typed) / len(names))
        typed[name] = _type_column(RawColumn(name, cells_of(name), context))
        if large:
            pa.default_memory_pool().release_unused()

    in_parallel(read, names, None if large else 1)
    readings = [*(others or {}).values(), *(column.reading for column in typed.values())]
    informed = replace(
        context,
        decimal=agreed([each.decimal for each in readings if each.proven]),
        date_order=agreed([each.date_order for each in readings if each.proven]),
        blank_markers=frozenset(
            marker for each in readings if each.kind != "category" for marker in each.blank_markers
        ),
        blank_codes=frozenset(code for each in readings for code in each.blank_codes),
    )
    is_news = any(
        (informed.decimal, informed.date_order, informed.blank_markers, informed.blank_codes)
    )
    for name in names:
        if is_news and typed[name].unsure:
            progress.check()
            typed[name] = _type_column(RawColumn(name, typed[name].original, informed))
        if name not in context.trained and case_matters(typed[name], typed.values()):
            column = RawColumn(name, typed[name].original, informed)
            column.declared = replace(column.declared, keeps_case=True)
            typed[name] = _type_column(column)
    finder = CodeFinder([typed[name] for name in names])
    for name in names:
        progress.check()
        if informed.kind_of(name) is None and finder.holds_codes(name, typed[name]):
            typed[name] = _as_codes(name, typed[name], informed)
    return {name: typed[name] for name in names}


def agreed(values: Sequence[Value | None]) -> Value | None:
    different = set(values) - {None}
    return different.pop() if len(different) == 1 else None


def _as_codes(name: str, numbers: TypedColumn, context: FileContext) -> TypedColumn:
    cells = numbers.original
    cells = pa.array(numbers.values, from_pandas=True) if cells is None else cells
    column = RawColumn(name, cells, context)
    column.declared = replace(column.declared, is_code=True)
    return _type_column(column)


def _type_column(column: RawColumn) -> TypedColumn:
    if column.trained and column.trained.tick:
        column.cells = ticked(column.cells, column.trained.tick)
    is_code = column.declared.is_code and column.kind is None
    if is_code:
        column.note("values.codes_as_categories", column.offer_numbers())
    if settle_labels(column) or is_code or lists_codes(column):
        column.cells = encoded_text(column.cells)
        return type_categories(column)
    typed = _by_its_cells(column)
    return with_codes_settled(column, typed) if typed.reading.kind == "number" else typed


def _by_its_cells(column: RawColumn) -> TypedColumn:
    kind = column.kind
    if column.cells.null_count == len(column.cells):
        column.cells = as_text(column.cells)
    if column.cells.type == MOMENT and kind in (None, "date"):
        moments = np.array(column.cells.to_numpy(zero_copy_only=False))
        return column.finish(moments, Reading("date"), keep_text=False)
    numbers = _bare_numbers(column) if kind in (None, "number") else None
    if numbers and (kind or not counts_days(column.name, np.asarray(numbers.values))):
        return numbers
    if not is_text(column.cells):
        column.cells = as_text(column.cells)
    if kind is None and not may_have_digits(column.distinct.raw):
        return type_categories(column)
    typed = None
    if kind in (None, "duration"):
        typed = type_durations(column)
    if typed is None and kind in (None, "date"):
        typed = type_dates(column, from_numbers=numbers is not None)
    if typed is None and kind in (None, "number"):
        typed = type_numbers(column)
        if typed and not kind and counts_days(column.name, np.asarray(typed.values)):
            # This copy has none of those notices.
            afresh = RawColumn(column.name, column.cells, column.context)
            typed = type_dates(afresh, from_numbers=True)
    return typed or type_categories(column)


def _bare_numbers(column: RawColumn) -> TypedColumn | None:
    cells = column.cells
    if is_text(cells):
        if (plain := plain_numbers(cells)) is None:
            return None
        numbers, mark = plain
        reading = Reading("number", decimal=mark, proven=mark is not None)
        return column.finish(as_floats(numbers), reading, worth_keeping(cells, numbers))
    if cells.type == MOMENT:
        return None
    values = as_floats(cells)
    if (infinite := np.isinf(values)).any():
        column.note_infinity(some_rows(column.context.row_numbers[infinite]))
        column.cells = as_text(cells)
        values[infinite] = np.nan
    mark = column.context.decimal_marks.get(column.name)
    reading = Reading("number", decimal=mark, proven=mark is not None)
    return column.finish(values, reading, bool(infinite.any()))
