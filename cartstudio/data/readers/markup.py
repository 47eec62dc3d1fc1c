"""A web page's table, or Excel's XML of 2003. Many programs save these under the name .xls."""

import re
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import Any

import pandas as pd
import pyarrow as pa
from lxml import etree

from cartstudio.data import limits
from cartstudio.data.cells import STORED, TEXT, Cells, Indices, trimmed
from cartstudio.data.readers.grid import Grid, take
from cartstudio.data.readers.spans import Cell, Row, laid_out
from cartstudio.data.readers.web_page import WebPage
from cartstudio.data.table import ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.messages import message, some
from cartstudio.notices import Notice
from cartstudio.progress import Progress

_SHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"
_MOST_CELLS_PER_BYTE = 10  # Spans and indexes can claim far more cells than a file fills.


class MarkupGrid(Grid):
    def __init__(self, text: bytes, options: ImportOptions, progress: Progress) -> None:
        is_workbook = _SHEET[1:-1].encode() in text[:5000] and b"Workbook" in text[:5000]
        is_workbook = is_workbook and b"<html" not in text[:5000].lower()
        page = None if is_workbook else WebPage(text)
        tables = page.tables if page else _worksheets(text)
        if not tables:
            raise CartStudioError(message("reading.markup_without_table"))
        size: Callable[[Any], int] = WebPage.count_cells if page else len
        name = options.sheet or max(tables, key=lambda each: sum(map(size, tables[each])))
        if name not in tables:
            raise CartStudioError(
                message("reading.not_in_markup", name=name, sheets=some(list(tables)))
            )
        rows: list[list[str | None]] = []
        hidden = []
        spanning: dict[int, tuple[str | None, int]] = {}
        self.width = 0
        for each in page.rows(name) if page else _sheet_rows(tables[name]):
            progress.check()
            number = max(each.number, len(rows) + 1)
            row = laid_out(each.cells, number, spanning)
            self.width = max(self.width, len(row))
            limits.check_size(number, self.width)
            if number * max(self.width, 1) > _MOST_CELLS_PER_BYTE * len(text) + 10**6:
                raise CartStudioError(message("reading.sparse_table"))
            rows += [[]] * (number - len(rows) - 1) + [row]
            if each.is_hidden:
                hidden.append(number - 1)
        self.height = len(rows)
        self.hidden_rows = hidden
        self._columns = [pa.array(column, TEXT) for column in zip_longest(*rows)]
        self.notices = page.notices() if page else []
        if others := [each for each in tables if each != name and len(tables[each]) > 2]:
            self.notices += [
                Notice(
                    "layout.other_tables",
                    facts={"table": name, "others": some(others)},
                    remedy_label=message("layout.read_other", table=others[0]),
                    remedy=ImportOptions(sheet=others[0]),
                )
            ]
        if len(tables) > 1:
            self.sheets = tuple(tables)
            self.found = ImportOptions(sheet=name)

    def cells(self, column: int, rows: Indices) -> Cells:
        return take(self._columns[column], rows)

    def untouched(self, column: int, rows: Indices) -> "pd.Series":
        return pd.Series(trimmed(self.cells(column, rows)), dtype="str")

    def forget(self, column: int) -> None:
        self._columns[column] = None


def _worksheets(text: bytes) -> dict[str, list[Any]]:
    if b"<!ENTITY" in text:
        raise CartStudioError(message("reading.own_entities"))
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        root = etree.fromstring(text.lstrip(), parser)
    except etree.XMLSyntaxError:
        raise CartStudioError(message("reading.workbook_damaged")) from None
    # Not translated: these are names in the XML.
    return {
        sheet.get(f"{_SHEET}Name", "Sheet"): list(sheet.iter(f"{_SHEET}Row"))
        for sheet in root.iter(f"{_SHEET}Worksheet")
    }


def _count(element: Any, attribute: str) -> int:
    text = element.get(attribute, "")
    return int(text) if text and re.fullmatch("[0-9]{1,9}", text) else 0


# Not translated: these are names in the XML.
def _sheet_rows(rows: list[Any]) -> Iterator[Row]:
    for row in rows:
        yield Row(
            _sheet_cells(row), row.get(f"{_SHEET}Hidden") == "1", _count(row, f"{_SHEET}Index")
        )


# Not translated: these are names in the XML.
def _sheet_cells(row: Any) -> Iterator[Cell]:
    for cell in row.iter(f"{_SHEET}Cell"):
        data = cell.find(f"{_SHEET}Data")
        text = "" if data is None else "".join(data.itertext())
        kind = None if data is None else data.get(f"{_SHEET}Type")
        if kind == "Number" and text:
            text += STORED
        elif kind == "Boolean":
            text = "TRUE" if text == "1" else "FALSE"
        elif kind == "DateTime":  # A time of day is stored as one on the calendar's day 0.
            text = text.removesuffix(".000").removeprefix("1899-12-31T").replace("T", " ")
        width, height = (_count(cell, f"{_SHEET}Merge{way}") + 1 for way in ("Across", "Down"))
        yield text or None, _count(cell, f"{_SHEET}Index") or None, width, height
