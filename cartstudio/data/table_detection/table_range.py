"""Finding the table in a grid: its header, its rows and its columns."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from cartstudio.data.cells import Indices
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
from cartstudio.messages import message, some_rows
from cartstudio.notices import Notice

TOP_ROWS = 120
_ROWS_COMPARED = 60
_EXTRAS = {
    "units": "layout.units_left_out",
    "headings": "layout.headers_left_out",
    "another": "layout.another_table_left_out",
    "totals": "layout.totals_left_out",
    "notes": "layout.notes_left_out",
}


def find_table(
    grid: Grid, options: ImportOptions, expected: Collection[str] = (), known: Collection[str] = ()
) -> TableRange:
    """Finds the table. In a file to score, `expected` names and `known` values guide the search."""
    sheet = grid.found.sheet
    rows = grid.filled_rows()
    if not grid.width or not (len(rows) or grid.headings):
        kind = "layout.empty_sheet" if sheet else "layout.empty_file"
        raise CartStudioError(message(kind, sheet=sheet))
    if grid.headings is not None:
        labels = {} if options.plain_headings else dict(grid.titles)
        shown, codes = with_titles(grid.headings, labels)
        names, renamed = column_names(shown, None, range(grid.width))
        table_range = TableRange(None, rows, names, renamed, codes, grid.declared)
    else:
        table_range = _search(grid, rows, options, expected, known)
    _settle_hidden_rows(grid, table_range, options)
    if not len(table_range.rows) or not table_range.columns:
        kind = "layout.sheet_without_rows" if sheet else "layout.file_without_rows"
        raise CartStudioError(message(kind, sheet=sheet))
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
            "layout.hidden_rows_left_out" if skip else "layout.hidden_rows_read",
            facts=_about(hidden),
            remedy_label=message("layout.keep_as_data" if skip else "layout.leave_hidden_rows_out"),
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
    titles = rows[: rows.searchsorted(start)]
    rows = rows[rows.searchsorted(start + (header is not None)) :]
    if not len(rows):
        return TableRange(header, rows, {})
    notices: list[Notice[ImportOptions]] = []
    if len(titles):
        facts = {"row": start + 1, **_about(titles)}
        notices.append(Notice("layout.titles_left_out", facts=facts))
    if header is None and options.header_row is None:
        notices.append(
            Notice(
                "layout.no_header",
                facts={"row": start + 1},
                remedy_label=message("layout.use_as_header", row=start + 1),
                remedy=replace(options, header_row=start + 1),
            )
        )
    headings: Row = ("",) * grid.width
    above = None
    if header is not None:
        last_two = np.arange(max(header - 1, 0), header + 1)
        *upper, headings = read_rows(grid, last_two, range(grid.width))
        above = upper[0] if upper and filled(upper[0]) > 1 else None

    subheadings: list[Row] = []
    if header is not None and not options.keep_all_rows and not options.plain_headings:
        seen = _used_columns(grid, rows[:TOP_ROWS], headings, grid.width, MOST_COLUMNS_SEEN)
        top = read_rows(grid, rows[:_ROWS_COMPARED], seen)
        values = known if expected else None
        if more := count_subheadings(tuple(headings[at] for at in seen), top, values):
            subheadings = read_rows(grid, rows[:more], range(grid.width))
            notices.append(_left_out("layout.more_headings", rows[:more], options))
            rows = rows[more:]
    if not options.keep_all_rows:
        seen = _used_columns(grid, rows[:TOP_ROWS], headings, grid.width, MOST_COLUMNS_SEEN)
        named = None if header is None else tuple(headings[at] for at in seen)
        extras = ExtraRows(grid, rows, seen, named, cautious=bool(expected)).find()
        for kind, numbers in extras.items():
            rows = rows[~np.isin(rows, numbers)]
            notices.append(_left_out(_EXTRAS[kind], np.array(numbers), options))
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


def _about(rows: Indices) -> dict[str, object]:
    """Return the facts by which a notice names these rows of the grid."""
    return {"count": len(rows), "rows": some_rows(rows + 1)}


def _left_out(kind: str, rows: Indices, options: ImportOptions) -> Notice[ImportOptions]:
    return Notice(
        kind,
        facts=_about(rows),
        remedy_label=message("layout.keep_as_data"),
        remedy=replace(options, keep_all_rows=True),
    )


def _start(
    grid: Grid, rows: Indices, options: ImportOptions, expected: Collection[str]
) -> tuple[int | None, int]:
    """Gives the header's row, if there is one, and the table's first row."""
    if options.header_row:
        if not 0 < options.header_row <= grid.height:
            raise CartStudioError(
                message("layout.header_past_the_end", row=options.header_row, last=grid.height)
            )
        return options.header_row - 1, options.header_row - 1
    top = rows[:TOP_ROWS]
    columns = _used_columns(grid, top, ("",) * grid.width, grid.width, MOST_COLUMNS_SEEN)
    place, has_header = find_header(read_rows(grid, top, columns), top.tolist(), expected)
    start = int(top[place])
    return start if has_header and options.header_row is None else None, start


def _used_columns(grid: Grid, rows: Indices, headings: Row, width: int, most: int) -> list[int]:
    """Lists the first `most` columns that have a heading or a value."""
    used: list[int] = []
    for at in range(width):
        parts = (rows[:TOP_ROWS], rows[TOP_ROWS:])
        if headings[at] or any(not grid.blank(at, part).all() for part in parts):
            used.append(at)
        if len(used) == most:
            break
    return used
