"""Weka's ARFF: a line for each attribute, and then the rows, in full or sparse."""

import re
from collections.abc import Sequence
from itertools import zip_longest

import pyarrow as pa
import pyarrow.compute as pc

from cartstudio.data import limits
from cartstudio.data.cells import STORED, TEXT, Cells, concatenated
from cartstudio.data.readers.columnar import ColumnarGrid
from cartstudio.data.readers.java_dates import dates_in, epoch_in
from cartstudio.data.table import Declared, ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.notices import Notice
from cartstudio.progress import Progress

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)")
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,]+")
_DATE = re.compile(rf"(?i)date\s+({_QUOTED}|[^\s%{{]+)")
_COMMENT = re.compile(rf"({_QUOTED})|%.*")
_WEIGHT = re.compile(r"(?<=[\s,}])\{\s*([-+]?[\d.]+(?:[eE][-+]?\d+)?)\s*\}$")
_WEIGHT_NAME = "Row weight"  # Not translated: trees know the column by this name.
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
    zeros = list(map(_zero, kinds))
    rows: list[list[str | None]] = []
    weights: dict[int, str] = {}
    for number, line in lines:
        if "%" in line:
            line = _COMMENT.sub(r"\1", line).rstrip()
        if line and len(rows) != most_rows:
            progress.check()
            limits.check_size(len(rows) + 1, len(names))
            if line[-1] == "}" and (weight := _WEIGHT.search(line)):
                weights[len(rows)] = weight[1]
                line = line[: weight.start()].rstrip(", \t") or ","
            rows.append(_row(line, number, zeros))
    cells: list[Sequence[str | None]] = list(zip(*rows, strict=True))
    declared = [Declared(measure="nominal" if kind[0] == "{" else None) for kind in kinds]
    if weights:  # They go first, as the last column is taken for the class.
        names.insert(0, f"{_WEIGHT_NAME} (Weka)" if _WEIGHT_NAME in names else _WEIGHT_NAME)
        kinds.insert(0, "numeric")
        cells.insert(0, [weights.get(row, "1") for row in range(len(rows))])
        declared.insert(0, Declared(role="weight"))
    columns = []
    notices: list[Notice[ImportOptions]] = []
    for name, kind, texts in zip_longest(names, kinds, cells, fillvalue=()):
        pattern = _date_pattern(str(kind))
        dates = dates_in(texts, pattern) if pattern else None
        columns.append(_column(str(kind), texts) if dates is None else dates)
        if pattern and dates is None:
            notices.append(
                Notice("reading.date_format_misfit", facts={"name": name, "pattern": pattern})
            )
    grid = ColumnarGrid(pa.table(columns, names=names), dict(enumerate(declared)))
    grid.notices = notices
    return grid


def _date_pattern(kind: str) -> str | None:
    found = _DATE.match(kind)
    return _unquoted(found[1]) if found else None


def _zero(kind: str) -> str | None:
    """What a sparse row leaves out is 0, which is also a nominal attribute's first value."""
    if kind[0] == "{":
        return next(iter(_values(kind.strip("{}"))), None)
    if kind.lower().startswith("date"):
        return epoch_in(_date_pattern(kind) or "yyyy-MM-dd'T'HH:mm:ss")
    return "0"


def _column(kind: str, cells: Sequence[str | None]) -> Cells:
    text = pa.array(cells, TEXT)
    if kind.lower().startswith(_NUMERIC):
        return pc.if_else(pc.equal(text, ""), text, concatenated(text, STORED))
    return text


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
    raise CartStudioError(message("reading.attributes_misfit", line=number, count=len(zeros)))


def _values(line: str) -> list[str | None]:
    if not _NEEDS_CARE.search(line):
        return [*line.replace(",", " ").split()]
    return [_unquoted(value) for value in _VALUE.findall(line) if value[0] != "%"]


def _unquoted(value: str) -> str | None:
    if value[0] in "'\"" and value[-1] == value[0]:
        return re.sub(r"""\\(['"\\%])""", r"\1", value[1:-1])
    return None if value == "?" else value
