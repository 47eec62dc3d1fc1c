"""From a grid's table to a `Table`, and from one `Table` to the same under other choices."""

from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cartstudio.data.cells import MOMENT, TEXT, Cells, as_text
from cartstudio.data.readers.grid import Grid, TableRange
from cartstudio.data.table import (
    PASTED,
    ColumnChoice,
    Declared,
    FileStyle,
    ImportOptions,
    Reading,
    Table,
    frame_of,
)
from cartstudio.data.type_inference.columns import agreed, type_columns
from cartstudio.data.type_inference.raw_column import FileContext, TypedColumn
from cartstudio.data.type_inference.tick_columns import split_ticks
from cartstudio.data.values.scales import magnitudes_of
from cartstudio.notices import Notice
from cartstudio.progress import Progress

_ROWS_OF_EVIDENCE = 5000


def assemble(
    grid: Grid,
    table_range: TableRange,
    path: Path | None,
    options: ImportOptions,
    progress: Progress,
    trained: Mapping[str, Reading] | None = None,
    columns: Mapping[str, int] | None = None,
) -> Table:
    """Return the table, whose text is let go as soon as it is typed, or just its `columns`."""
    wanted = table_range.columns if columns is None else columns
    headings = _headings(grid, table_range, wanted)
    used = set(wanted.values())

    def cells_of(name: str) -> Cells:
        cells = grid.cells(wanted[name], table_range.rows)
        if columns is None:
            grid.forget(wanted[name])
        return cells

    # The columns that are not wanted still show how the file writes its numbers and dates.
    rest = {name: at for name, at in table_range.columns.items() if at not in used}
    top = table_range.rows[:_ROWS_OF_EVIDENCE]
    evidence = type_columns(
        list(rest),
        lambda name: grid.cells(rest[name], top),
        FileContext(options, top, None),
        progress,
    )
    others = {name: column.reading for name, column in evidence.items()}
    numbers = (table_range.rows + 1).astype(np.int32)
    marks = {name: grid.decimal_marks.get(at) for name, at in wanted.items()}
    declared = {name: table_range.declared.get(at, Declared()) for name, at in wanted.items()}
    context = FileContext(
        options, numbers, grid.found.separator, trained or {}, marks, declared=declared
    )
    typed = type_columns(list(wanted), cells_of, context, progress, others)
    split: list[Notice[ImportOptions]] = []
    if trained is None:
        typed, split = split_ticks(typed, context)
    readings = {name: column.reading for name, column in typed.items()}
    header_row = 0 if table_range.header is None else table_range.header + 1
    found = replace(grid.found, header_row=header_row if grid.headings is None else None)
    found = _as_used(found, options, others | readings)
    readings = {
        name: _in_file(reading, headings[reading.tick.question if reading.tick else name], found)
        for name, reading in readings.items()
    }
    return Table(
        frame=frame_of({name: column.values for name, column in typed.items()}, len(numbers)),
        notices=(*table_range.notices, *grid.cell_notices(table_range), *split, *_notices(typed)),
        name=path.name if path else PASTED,
        path=path,
        row_numbers=numbers,
        readings=readings,
        options=options,
        found=found,
        sheets=grid.sheets,
        originals=frame_of(_originals(typed), len(numbers)),
    )


def retype(table: Table, options: ImportOptions, progress: Progress) -> Table:
    """Types again the columns that `options` could change, without the file."""
    old = table.options
    default = ColumnChoice()
    conventions = (options.decimal, options.date_order) != (old.decimal, old.date_order)
    names = [
        name
        for name in table.readings
        if options.columns.get(name, default) != old.columns.get(name, default)
        or (conventions and name in table.originals)
    ]
    others = {name: reading for name, reading in table.readings.items() if name not in names}
    declared = {name: table.readings[name].declared for name in names}
    context = FileContext(options, table.row_numbers, table.found.separator, declared=declared)
    typed = type_columns(names, lambda name: _cells(table, name), context, progress, others)
    readings = {**table.readings, **{name: column.reading for name, column in typed.items()}}
    values = {name: typed[name].values if name in typed else table.frame[name] for name in readings}
    originals = {str(name): text for name, text in table.originals.items()} | _originals(typed)
    kept = [
        _rebased(notice, old, options) for notice in table.notices if notice.column not in typed
    ]
    places = {name: place for place, name in enumerate(readings)}
    notices = sorted([*kept, *_notices(typed)], key=lambda each: places.get(each.column, -1))
    found = _as_used(table.found, options, readings)
    readings = {
        name: _in_file(
            replace(reading, tick=table.readings[name].tick), table.readings[name].heading, found
        )
        for name, reading in readings.items()
    }
    return replace(
        table,
        frame=frame_of(values, len(table.frame)),
        notices=tuple(notices),
        readings=readings,
        options=options,
        found=found,
        originals=frame_of(originals, len(table.frame)),
    )


def with_styles(table: Table, progress: Progress) -> Table:
    """Return a table from a version 1 project, with the units, signs and magnitudes that it
    lacks.
    """
    context = FileContext(table.options, table.row_numbers, table.found.separator, table.readings)
    names = [name for name in map(str, table.originals) if table.readings[name].kind != "category"]
    typed = type_columns(names, lambda name: _cells(table, name), context, progress)
    readings = {}
    for name, reading in table.readings.items():
        if name in typed and (again := typed[name].reading).kind == reading.kind:
            reading = replace(reading, units=again.units, strays=again.strays, signs=again.signs)
        if reading.kind == "number":
            reading = replace(reading, magnitudes=magnitudes_of(table.frame[name].to_numpy()))
        readings[name] = _in_file(reading, name, table.found)
    return replace(table, readings=readings)


def _headings(grid: Grid, table_range: TableRange, columns: Mapping[str, int]) -> dict[str, str]:
    """Give the headings as the file has them, with the stray spaces that a database keeps too."""
    headings = {}
    for name, at in columns.items():
        heading = grid.headings[at] if grid.headings else None
        if table_range.header is not None:
            heading = as_text(grid.cells(at, np.array([table_range.header])))[0].as_py()
        headings[name] = heading if heading and heading.split() == name.split() else name
        headings[name] = table_range.codes.get(at, headings[name])
    return headings


def _in_file(reading: Reading, heading: str | None, found: ImportOptions) -> Reading:
    style = FileStyle(**{each.name: getattr(found, each.name) for each in fields(FileStyle)})
    return replace(reading, heading=heading, file=style)


def _cells(table: Table, name: str) -> Cells:
    kind = table.readings[name].kind
    column = table.originals[name] if name in table.originals else table.frame[name]
    cells = pa.chunked_array(pa.table({"cells": column})["cells"])
    if name in table.originals or kind == "category":
        return cells.cast(TEXT).combine_chunks()
    return cells.cast(MOMENT if kind == "date" else pa.float64()).combine_chunks()


def _originals(typed: Mapping[str, TypedColumn]) -> dict[str, Any]:
    kept = {name: column.original for name, column in typed.items() if column.original is not None}
    return {name: pd.array(text, dtype="str") for name, text in kept.items()}


def _notices(typed: Mapping[str, TypedColumn]) -> list[Notice[ImportOptions]]:
    return [notice for column in typed.values() for notice in column.notices]


def _as_used(
    found: ImportOptions, options: ImportOptions, readings: Mapping[str, Reading]
) -> ImportOptions:
    return replace(
        found,
        decimal=options.decimal or agreed([each.decimal for each in readings.values()]),
        date_order=options.date_order or agreed([each.date_order for each in readings.values()]),
        columns=options.columns,
        keep_all_rows=options.keep_all_rows,
        quote=options.quote,
        plain_headings=options.plain_headings,
        ignore_formats=options.ignore_formats,
    )


def _rebased(
    notice: Notice[ImportOptions], old: ImportOptions, new: ImportOptions
) -> Notice[ImportOptions]:
    """Move the notice's remedy, which is `old` with one change, to `new` with that change."""
    remedy = notice.remedy
    if remedy is None or remedy.sheet != old.sheet:  # Choices do not carry over to another sheet.
        return notice
    changes = {
        each.name: getattr(remedy, each.name)
        for each in fields(remedy)
        if getattr(remedy, each.name) != getattr(old, each.name)
    }
    if notice.column and "columns" in changes:
        changes["columns"] = {**new.columns, notice.column: remedy.columns[notice.column]}
    return replace(notice, remedy=replace(new, **changes))
