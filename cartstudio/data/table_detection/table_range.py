"""Finding the table in a grid: its header, its rows and its columns."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from cartstudio.data.cells import Indices
from cartstudio.data.phrases import rows_named
from cartstudio.data.readers.grid import Grid, TableRange
from cartstudio.data.table import ImportOptions
from cartstudio.data.table_detection.extra_rows import ExtraRows
from cartstudio.data.table_detection.header import column_names, find_header
from cartstudio.data.table_detection.row_profile import MOST_COLUMNS_SEEN, Row, filled, read_rows
from cartstudio.data.table_detection.subheadings import (
    count_subheadings,
    declarations,
    titles_from,
    with_titles,
)
from cartstudio.errors import CartStudioError
from cartstudio.notices import Notice
from cartstudio.words import count, quoted, was

TOP_ROWS = 120
_ROWS_COMPARED = 60
_EXTRAS = {
    "units": ("row of units or descriptions", "rows of units"),
    "headings": ("repeated header row", ""),
    "another": ("row of another table below", "rows of another table below"),
    "totals": ("totals row", ""),
    "notes": ("line of notes under the table", "lines of notes under the table"),
}


def find_table(
    grid: Grid, options: ImportOptions, expected: Collection[str] = (), known: Collection[str] = ()
) -> TableRange:
    """A file to be classified should have the `expected` names, and may have the `known` values."""
    place = f"The sheet {quoted(grid.found.sheet)}" if grid.found.sheet else "The file"
    rows = grid.filled_rows()
    if not grid.width or not (len(rows) or grid.headings):
        raise CartStudioError(f"{place} is empty.")
    if grid.headings is not None:
        labels = {} if options.plain_headings else dict(grid.titles)
        shown, codes = with_titles(grid.headings, labels)
        names, renamed = column_names(shown, None, range(grid.width))
        table_range = TableRange(None, rows, names, renamed, codes, grid.declared)
    else:
        table_range = _search(grid, rows, options, expected, known)
    _settle_hidden_rows(grid, table_range, options)
    if not len(table_range.rows) or not table_range.columns:
        raise CartStudioError(f"{place} has column names but no data rows.")
    table_range.notices += [*grid.notices, *grid.format_notices(table_range, options)]
    return table_range


def _settle_hidden_rows(grid: Grid, table_range: TableRange, options: ImportOptions) -> None:
    is_hidden = np.isin(table_range.rows, grid.hidden_rows) if grid.hidden_rows else None
    if is_hidden is None or not is_hidden.any() or is_hidden.all():
        return
    skip = options.skip_hidden_rows
    hidden = table_range.rows[is_hidden]
    table_range.notices.append(
        Notice(
            "The sheet hides or filters away {hidden} ({rows}), which {was} "
            + ("left out." if skip else "read like the rest."),
            facts={
                "hidden": count(len(hidden), "row"),
                "rows": rows_named(hidden + 1),
                "was": was(len(hidden)),
            },
            remedy_label="Keep as data" if skip else "Leave hidden rows out",
            remedy=replace(options, skip_hidden_rows=not skip),
        )
    )
    if skip:
        table_range.rows = table_range.rows[~is_hidden]


def _search(
    grid: Grid,
    rows: Indices,
    options: ImportOptions,
    expected: Collection[str],
    known: Collection[str],
) -> TableRange:
    header, start = _start(grid, rows, options, expected)
    titles = rows[rows < start]
    rows = rows[rows >= start + (header is not None)]
    if not len(rows):
        return TableRange(header, rows, {})
    notices: list[Notice[ImportOptions]] = []
    if len(titles):
        facts = {"row": str(start + 1), "titles": rows_named(titles + 1), "was": was(len(titles))}
        template = "The table starts in row {row}, so {titles} above it {was} left out."
        notices.append(Notice(template, facts=facts))
    if header is None and options.header_row is None:
        notices.append(
            Notice(
                "No header row was found, so row {row} is data and the columns are numbered.",
                facts={"row": str(start + 1)},
                remedy_label=f"Use row {start + 1} as the header",
                remedy=replace(options, header_row=start + 1),
            )
        )
    headings: Row = ("",) * grid.width
    above = None
    if header is not None:
        last_two = np.arange(max(header - 1, 0), header + 1)
        *upper, headings = read_rows(grid, last_two, range(grid.width))
        above = upper[0] if upper and filled(upper[0]) > 1 else None

    keep = replace(options, keep_all_rows=True)
    subheadings: list[Row] = []
    if header is not None and not options.keep_all_rows and not options.plain_headings:
        seen = _used_columns(grid, rows[:TOP_ROWS], headings, grid.width, MOST_COLUMNS_SEEN)
        top = read_rows(grid, rows[:_ROWS_COMPARED], seen)
        values = known if expected else None
        if more := count_subheadings(tuple(headings[at] for at in seen), top, values):
            subheadings = read_rows(grid, rows[:more], range(grid.width))
            facts = {"rows": rows_named(rows[:more] + 1), "was": was(more)}
            template = "The headings go on in {rows}, which {was} not read as data."
            notices.append(Notice(template, facts=facts, remedy_label="Keep as data", remedy=keep))
            rows = rows[more:]
    if not options.keep_all_rows:
        seen = _used_columns(grid, rows[:TOP_ROWS], headings, grid.width, MOST_COLUMNS_SEEN)
        named = None if header is None else tuple(headings[at] for at in seen)
        extras = ExtraRows(grid, rows, seen, named, cautious=bool(expected)).find()
        for kind, numbers in extras.items():
            rows = rows[~np.isin(rows, numbers)]
            facts = {
                "extras": count(len(numbers), *_EXTRAS[kind]),
                "was": was(len(numbers)),
                "rows": rows_named(np.array(numbers) + 1),
            }
            template = "{extras} {was} left out ({rows})."
            notices.append(Notice(template, facts=facts, remedy_label="Keep as data", remedy=keep))
    width = grid.width_from(header, rows)
    if header is not None:
        headings = ("",) * grid.heading_shift(header, rows) + tuple(headings)
    used = _used_columns(grid, rows, headings, width, most=width)
    codes: dict[int, str] = {}
    declared = {}
    if subheadings:
        headings = headings[: grid.width]
        headings, codes = with_titles(headings, titles_from(headings, subheadings))
        declared = declarations(subheadings)
    names, renamed = column_names(headings, above, used)
    notices += renamed if header is not None else []
    return TableRange(header, rows, names, notices, codes, declared)


def _start(
    grid: Grid, rows: Indices, options: ImportOptions, expected: Collection[str]
) -> tuple[int | None, int]:
    """The header's row, if there is one, and the table's first row."""
    if options.header_row:
        if not 0 < options.header_row <= grid.height:
            raise CartStudioError(
                f"Row {options.header_row} cannot be the header, as the last row is {grid.height}."
            )
        return options.header_row - 1, options.header_row - 1
    top = rows[:TOP_ROWS]
    columns = _used_columns(grid, top, ("",) * grid.width, grid.width, MOST_COLUMNS_SEEN)
    place, has_header = find_header(read_rows(grid, top, columns), top.tolist(), expected)
    start = int(top[place])
    return start if has_header and options.header_row is None else None, start


def _used_columns(grid: Grid, rows: Indices, headings: Row, width: int, most: int) -> list[int]:
    """The first `most` columns that have a heading or a value."""
    used: list[int] = []
    for at in range(width):
        parts = (rows[:TOP_ROWS], rows[TOP_ROWS:])
        if headings[at] or any(not grid.blank(at, part).all() for part in parts):
            used.append(at)
        if len(used) == most:
            break
    return used
