"""Rows as a workbook, and what every workbook of ours has in common.

XlsxWriter makes the workbook and its heading row. The rows are put in as XML built column by
column, as XlsxWriter takes a minute for a million of them and drops a number's 17th digit.
"""

import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from cartstudio.data.cells import MOMENT, TEXT, Cells, as_floats, concatenated, matches, sample
from cartstudio.data.values.blank_markers import is_blank_quantity
from cartstudio.data.values.date_text import SPREADSHEET_1970
from cartstudio.errors import CartStudioError
from cartstudio.export.rows.arrow_columns import as_plain_text, batches, cells_of, is_mixed
from cartstudio.progress import Progress
from cartstudio.tree.core.columns import SECONDS_A_DAY
from cartstudio.wording.catalogue import _, ngettext

# Excel's limits: on a sheet, and on the text of a cell.
MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767
CENTRED = "centred"  # In a frame's `attrs`, this gives the places of numbers to centre.
HEADING = {"bold": True, "bg_color": "#E8ECF1", "bottom": 1}
# Not translated: these are Excel's codes.
NUMBER_FORMATS = {
    "number": "General",
    "date": "yyyy-mm-dd",
    "time": "yyyy-mm-dd hh:mm:ss",
    "duration": "[hh]:mm:ss",
}

_SHEET = "xl/worksheets/sheet1.xml"
_WIDE = 80  # This is in characters.
_EMPTY = pa.scalar("<c/>", TEXT)
_OWN_TYPES = (bool, int, float, date, datetime, time, timedelta)
_MICROSECONDS_A_DAY = SECONDS_A_DAY * 1e6
_FIRST_SURE_DAY = 61  # Excel has no earlier dates, and believes in 29 February 1900.
_PLAIN_NUMBER = r"^-?(0|[1-9]\d{0,14})(\.\d{1,21})?(e-\d\d?)?$"
_MAYBE_THOUSANDS = r"^-?[1-9]\d{0,2}\.\d{3}$"
_NOT_IN_XML = [*range(9), 11, 12, *range(13, 32), 0xFFFE, 0xFFFF]


class TooManyRows(CartStudioError):
    """The rows do not fit in a workbook, though they would in a CSV file."""


def write_text(sheet: Any, row: int, column: int, text: str, look: Any = None) -> None:
    """Never as a formula, a link or markup."""
    # XlsxWriter would take it for its own XML.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *filter(None, [look]))
    else:
        sheet.write_string(row, column, text, look)


def write_xlsx(
    frame: pd.DataFrame,
    draft: Path,
    untyped: bool,
    progress: Progress,
    summary: Sequence[Sequence[str | int]] = (),
) -> None:
    """If `untyped`, the rows are from a text file, and its columns of numbers become numbers."""
    _refuse_too_large(*frame.shape)
    as_numbers = set()
    for name, column in frame.items():
        progress.check()
        if untyped and _holds_plain_numbers(cells_of(column)):
            as_numbers.add(name)
    template, styles = _template(frame, summary)
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in template.namelist():
            if name != _SHEET:
                archive.writestr(name, template.read(name))
        before, _row, samples = template.read(_SHEET).partition(b'<row r="2"')
        _rows, end, after = samples.partition(b"</sheetData>")
        # Not translated: this is XML.
        extent = f'<dimension ref="A1:{xl_rowcol_to_cell(len(frame), frame.shape[1] - 1)}"'
        with archive.open(_SHEET, "w", force_zip64=_may_pass_2_gb(frame)) as sheet:
            sheet.write(re.sub(b'<dimension ref="[^"]*"', extent.encode(), before, count=1))
            for rows in batches(frame, progress):
                cells = [_xml(column, name in as_numbers, styles) for name, column in rows]
                for at in frame.attrs.get(CENTRED, ()):
                    cells[at] = pc.replace_substring(cells[at], "<c><v>", styles.centred)
                lines = concatenated("<row>", *cells, "</row>")
                sheet.write(lines.buffers()[2][: pc.sum(pc.binary_length(lines)).as_py()])
            sheet.write(end + after)


@dataclass(frozen=True)
class _Styles:
    """How a cell begins that shows a date, a date and time, a time of day, and so on."""

    date: str
    time: str
    clock: str
    duration: str
    centred: str


def _template(
    frame: pd.DataFrame, summary: Sequence[Sequence[str | int]]
) -> tuple[zipfile.ZipFile, _Styles]:
    """Return the workbook with its heading row, and a second row that only shows each style's
    number.
    """
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        sheet = book.add_worksheet(_("Rows"))
        look = book.add_format(HEADING)
        centred = book.add_format({**HEADING, "align": "center"})
        for at, (name, column) in enumerate(frame.head(20).items()):
            is_centred = at in frame.attrs.get(CENTRED, ())
            write_text(sheet, 0, at, str(name), centred if is_centred else look)
            shown = column.cat.categories[:200] if column.dtype == "category" else column
            longest = 0 if column.dtype.kind == "f" else max(map(len, map(str, shown)), default=0)
            sheet.set_column(at, at, min(max(len(str(name)) + 2, longest, 8) + 2, _WIDE))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(frame), frame.shape[1] - 1)
        patterns = (
            NUMBER_FORMATS["date"],
            NUMBER_FORMATS["time"],
            "hh:mm:ss",
            NUMBER_FORMATS["duration"],
        )
        for at, pattern in enumerate(patterns):
            sheet.write_blank(1, at, None, book.add_format({"num_format": pattern}))
        sheet.write_blank(1, len(patterns), None, book.add_format({"align": "center"}))
        if summary:
            _add_summary(book, summary)
    template = zipfile.ZipFile(packed)
    numbers = re.findall(r'<c r="[A-Z]2" s="(\d+)"', template.read(_SHEET).decode())
    return template, _Styles(*(f'<c s="{number}"><v>' for number in numbers))


def _refuse_too_large(rows: int, columns: int) -> None:
    if rows >= MOST_ROWS:
        size, most = ngettext("{count} row", "{count} rows", rows), MOST_ROWS - 1
    elif columns > MOST_COLUMNS:
        size, most = ngettext("{count} column", "{count} columns", columns), MOST_COLUMNS
    else:
        return
    raise TooManyRows(
        _(
            "There are {size} and an Excel sheet holds {most}; save them as CSV instead.",
            size=size,
            most=most,
        )
    )


def _add_summary(book: Any, lines: Sequence[Sequence[str | int]]) -> None:
    """Sentences, an empty line, and a table whose second column is long."""
    sheet = book.add_worksheet(_("Summary"))
    sheet.set_column(0, 0, 7)
    sheet.set_column(1, 1, _WIDE)
    sheet.set_column(2, 5, 22)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    heading = book.add_format(HEADING)
    plain = book.add_format({"text_wrap": True, "valign": "top", "align": "left"})
    for row, line in enumerate(lines):
        look = heading if row and not lines[row - 1] else plain
        if len(line) == 1:
            sheet.merge_range(row, 0, row, 5, "", look)
            sheet.set_row(row, 15 * (len(str(line[0])) // (2 * _WIDE) + 1))
        elif line:
            sheet.set_row(row, min(15 * (len(str(line[1])) // _WIDE + 1), 400))
        for at, cell in enumerate(line):
            if isinstance(cell, str):
                write_text(sheet, row, at, cell[:MOST_CHARACTERS], look)
            else:
                sheet.write_number(row, at, cell, look)


def _may_pass_2_gb(frame: pd.DataFrame) -> bool:
    """Some programs cannot read the zip format's large variant, so it is kept for when needed."""
    some = frame.iloc[:: len(frame) // 200 + 1]
    cell = np.mean([len(str(value).encode()) for value in some.to_numpy().flat] or [0]) + 60
    return bool(2 * cell * frame.size > zipfile.ZIP64_LIMIT)


def _holds_plain_numbers(text: Cells) -> bool:
    """Return whether all but its blank markers can become numbers with nothing lost or guessed."""
    if text.type != TEXT or not matches(sample(text), _PLAIN_NUMBER).any():
        return False
    is_number = matches(text, _PLAIN_NUMBER)
    others = text.filter(~is_number).drop_null().unique()
    if len(others) > 20 or not all(is_blank_quantity(each.strip()) for each in others.to_pylist()):
        return False
    some = sample(text.filter(is_number), 20_000)
    fractions = some.filter(pc.match_substring(some, "."))
    if len(fractions) and matches(fractions, _MAYBE_THOUSANDS).all():
        return False
    # As numbers, 1.1 and 1.10 would become one value.
    return len(some.unique()) == len(some.cast(pa.float64()).unique())


def _xml(column: "pd.Series[Any]", as_numbers: bool, styles: _Styles) -> Cells:
    """Return the element for each of a column's cells."""
    if is_mixed(column):
        return _mixed(column, styles)
    cells = cells_of(column)
    if pa.types.is_dictionary(cells.type) and len(cells.dictionary) <= len(cells):
        return _text(as_plain_text(cells.dictionary)).take(cells.indices).fill_null(_EMPTY)
    if pa.types.is_boolean(cells.type):
        xml = concatenated('<c t="b"><v>', cells.cast(pa.int8()).cast(TEXT), "</v></c>")
    elif pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        xml = _moments(cells, styles)
    elif pa.types.is_duration(cells.type):
        microseconds = cells.cast(pa.duration("us"), safe=False).cast(pa.int64())
        days = as_floats(microseconds.cast(pa.float64(), safe=False)) / _MICROSECONDS_A_DAY
        numbers = pa.array(days, from_pandas=True).cast(TEXT)
        xml = _or_text(
            days >= 0, styles.duration, numbers, as_plain_text(cells)
        )  # Excel shows no less.
    elif pa.types.is_time(cells.type):
        days = (
            as_floats(cells.cast(pa.time64("us"), safe=False).cast(pa.int64()))
            / _MICROSECONDS_A_DAY
        )
        xml = concatenated(styles.clock, pa.array(days, from_pandas=True).cast(TEXT), "</v></c>")
    else:
        text = as_plain_text(cells)
        if pa.types.is_floating(cells.type):
            xml = _or_text(np.isfinite(as_floats(cells)), "<c><v>", text, text)
        elif as_numbers or pa.types.is_integer(cells.type) or pa.types.is_decimal(cells.type):
            # A spreadsheet would round whole numbers of more than 15 digits.
            xml = _or_text(matches(text, _PLAIN_NUMBER), "<c><v>", text, text)
        else:
            xml = _text(text)
    return xml.fill_null(_EMPTY)


def _or_text(is_number: Any, opening: Cells | str, numbers: Cells, text: Cells) -> Cells:
    xml = concatenated(opening, numbers, "</v></c>")
    if is_number.sum() == len(text) - text.null_count:
        return xml
    return pc.replace_with_mask(xml, pa.array(~is_number), _text(text.filter(~is_number)))


def _moments(cells: Cells, styles: _Styles) -> Cells:
    local = pc.local_timestamp(cells) if getattr(cells.type, "tz", None) else cells
    local = local.cast(MOMENT, safe=False)
    days = (
        as_floats(pc.cast(local.cast(pa.int64()), pa.float64(), safe=False)) / _MICROSECONDS_A_DAY
    )
    opening = styles.time if (days % 1 > 0).any() else styles.date
    serials = pa.array(days + SPREADSHEET_1970, from_pandas=True).cast(TEXT)
    return _or_text(
        days + SPREADSHEET_1970 >= _FIRST_SURE_DAY, opening, serials, as_plain_text(local)
    )


def _mixed(column: "pd.Series[Any]", styles: _Styles) -> Cells:
    """A sheet's column can hold values of several types, and each keeps its own."""
    kinds = [kind if kind in _OWN_TYPES else str for kind in map(type, column)]
    xml = np.full(len(column), "<c/>", dtype=object)
    for kind in set(kinds):
        chosen = np.array([each is kind for each in kinds]) & column.notna().to_numpy()
        if chosen.any():
            values = column[chosen].map(str) if kind is str else column[chosen]
            xml[chosen] = _xml(values, False, styles).to_pylist()
    return pa.array(xml, TEXT)


def _text(text: Cells) -> Cells:
    if (pc.max(pc.utf8_length(text)).as_py() or 0) > MOST_CHARACTERS:
        raise TooManyRows(
            _(
                "A value is longer than the {most} characters that an Excel cell holds; "
                "save the rows as CSV instead.",
                most=MOST_CHARACTERS,
            )
        )
    if matches(text, "[&<>]").any():
        for character, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;")):
            text = pc.replace_substring(text, character, entity)
    if matches(text, r"_x|[\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]").any():
        text = pc.replace_substring_regex(text, "_(x[0-9A-Fa-f]{4}_)", r"_x005F_\1")
        for code in _NOT_IN_XML:
            text = pc.replace_substring(
                text, chr(code), "&#13;" if code == 13 else f"_x{code:04X}_"
            )
    return concatenated('<c t="inlineStr"><is><t xml:space="preserve">', text, "</t></is></c>")
