"""The separator and decimal mark that a table's rows are written back with."""

import pandas as pd

from cartstudio.data.table import Table

# Keys of a frame's `attrs`.
SEPARATOR = "separator"
DECIMAL = "decimal"
UNTYPED = (
    "untyped"  # It is true if the columns of plain text are so only because the file was text.
)

_ROWS_SEEN = 1000
_COLUMNS_SEEN = 100
# Three digits after a mark may be thousands, so they show nothing.
_FRACTION = r"\D{0,4}(\d+|\d{1,3}([%s ]\d{3})+)[%s](\d\d?|\d{4,})\D{0,4}"


def csv_style(table: Table, cells: pd.DataFrame) -> dict[str, str]:
    """`cells` has all the file's columns, of which `table` may have read only some."""
    separator = table.found.separator
    if separator is None or table.path is None:
        return {SEPARATOR: ",", DECIMAL: "."}
    # Spaces would hide a blank cell, and the other signs occur in numbers, which go unquoted.
    if cells.shape[1] == 1 or separator in " .+-":
        separator = ","
    decimal = table.found.decimal or _mark_shown(cells) or ("," if separator == ";" else ".")
    return {SEPARATOR: separator, DECIMAL: decimal}


def _mark_shown(cells: pd.DataFrame) -> str | None:
    columns = [column for _, column in cells.items() if column.dtype == "str"][:_COLUMNS_SEEN]
    if not columns:
        return None
    step = len(cells) // _ROWS_SEEN + 1
    texts = pd.concat([column.iloc[::step] for column in columns])
    points = texts.str.fullmatch(_FRACTION % (",", ".")).sum()
    commas = texts.str.fullmatch(_FRACTION % (".", ",")).sum()
    if points == commas:
        return None
    return "." if points > commas else ","
