"""Weka's ARFF: a line for each attribute, and then the rows, in full or sparse."""

import re
from itertools import zip_longest

import pyarrow as pa
import pyarrow.compute as pc

from cartstudio.data import limits
from cartstudio.data.cells import STORED, TEXT, concatenated
from cartstudio.data.readers.columnar import ColumnarGrid
from cartstudio.data.table import Declared
from cartstudio.errors import CartStudioError
from cartstudio.progress import Progress

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)")
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,]+")
_NEEDS_CARE = re.compile("['\"%?]")
_NUMERIC = ("numeric", "real", "integer")


def read_arff(text: str, progress: Progress, most_rows: int | None) -> ColumnarGrid:
    lines = ((number, line.strip()) for number, line in enumerate(text.split("\n"), start=1))
    names = []
    kinds = []
    for _, line in lines:
        if found := _ATTRIBUTE.match(line):
            names.append(_unquoted(found[1]) or "?")
            kinds.append(found[2])
        elif line.lower().startswith("@data"):
            break
    # What a sparse row leaves out is 0, which is also a nominal attribute's first value.
    zeros = [
        next(iter(_values(kind.strip("{}"))), None) if kind[0] == "{" else "0" for kind in kinds
    ]
    rows: list[list[str | None]] = []
    for number, line in lines:
        if line and line[0] != "%" and len(rows) != most_rows:
            progress.check()
            limits.check_size(len(rows) + 1, len(names))
            rows.append(_row(line, number, zeros))
    columns = []
    for kind, cells in zip_longest(kinds, zip(*rows, strict=True), fillvalue=()):
        text = pa.array(cells, TEXT)
        if str(kind).lower().startswith(_NUMERIC):
            text = pc.if_else(pc.equal(text, ""), text, concatenated(text, STORED))
        columns.append(text)
    declared = {at: Declared(measure="nominal") for at, kind in enumerate(kinds) if kind[0] == "{"}
    return ColumnarGrid(pa.table(columns, names=names), declared)


def _row(line: str, number: int, zeros: list[str | None]) -> list[str | None]:
    if line[0] != "{":
        if len(row := _values(line)) == len(zeros):
            return row
    else:
        parts = _values(line.strip("{}"))
        given = dict(zip(parts[::2], parts[1::2], strict=False))
        row = [given.pop(str(at), zero) for at, zero in enumerate(zeros)]
        if not given and len(parts) % 2 == 0:
            return row
    raise CartStudioError(f"Line {number} does not fit the file's {len(zeros)} attributes.")


def _values(line: str) -> list[str | None]:
    if not _NEEDS_CARE.search(line):
        return [*line.replace(",", " ").split()]
    return [_unquoted(value) for value in _VALUE.findall(line) if value[0] != "%"]


def _unquoted(value: str) -> str | None:
    if value[0] in "'\"" and value[-1] == value[0]:
        return re.sub(r"""\\(['"\\%])""", r"\1", value[1:-1])
    return None if value == "?" else value
