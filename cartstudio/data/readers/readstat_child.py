"""Reading SPSS, Stata and SAS files with pyreadstat, in a child process."""

import io
import re
import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyreadstat

from cartstudio.data.readers import child
from cartstudio.data.readers.encodings import as_prose, likely_encoding
from cartstudio.data.readers.stored_dates import as_shown, format_name
from cartstudio.errors import CartStudioError
from cartstudio.messages import message

# Not translated: these are the names of programs.
_READERS = {
    "SPSS": pyreadstat.read_sav,
    "Stata": pyreadstat.read_dta,
    "SAS": pyreadstat.read_sas7bdat,
    "SAS transport": pyreadstat.read_xport,
}
_MOST_CELLS_PER_BYTE = 1000  # This is about the best that zlib can compress.
_XPORT_RECORD_BYTES = 80
_XPORT_DATA_HEADER = re.compile(rb"HEADER RECORD\*{7}OBS(V8|  )   HEADER RECORD!{7}(.{32})", re.S)
_XPORT_TOP_BYTES = 1 << 23
_WORD = re.compile(rb"[A-Za-z\x80-\xff]{3,}+(?= )")  # Texts are padded with spaces.
_ICONV_NAMES = {"mac-roman": "MACINTOSH"}


def read(
    path: Path,
    program: str,
    most_rows: int | None,
    encoding: str | None,
    ignore_formats: bool,
    formats: dict[str, dict[str, str]],
) -> Iterator[Any]:
    """Yields the size, then the labels and any guessed encoding, then each column in turn."""
    sys.meta_path.insert(0, _WithoutPandas())
    damaged = CartStudioError(message("reading.damaged", format=program))
    if _lacks_its_end(path):
        raise damaged
    guess = None
    with io.BufferedReader(_Reporting(path), 1 << 18) as stream:

        def parse(**how: Any) -> Any:
            nonlocal guess
            stream.seek(0)
            used = encoding or guess
            try:
                name = _iconv_name(used)
                return _READERS[program](stream, output_format="dict", encoding=name, **how)
            except UnicodeDecodeError:  # The file names no encoding, and is not in UTF-8.
                if used:
                    raise CartStudioError(message("reading.in_other_encoding")) from None
                guess = _likely_encoding(path)
                return parse(**how)

        _, about = parse(metadataonly=True)
        declared = about.number_rows or 0
        most_cells = _MOST_CELLS_PER_BYTE * path.stat().st_size
        if not about.number_columns or declared * about.number_columns > most_cells:
            raise damaged
        yield declared, about.number_columns
        columns, about = parse(
            row_limit=most_rows or 0, disable_datetime_conversion=not ignore_formats
        )
    rows = len(next(iter(columns.values()), ()))
    if rows != most_rows:
        row_bytes = sum(about.variable_storage_width.values())
        # Not translated: it is the name of a format.
        if rows < declared or (program == "SAS transport" and _lacks_rows(path, rows, row_bytes)):
            raise damaged
    labels = {name: _by_code(each) for name, each in about.variable_value_labels.items()}
    for name, display in about.original_variable_types.items() if formats else ():
        labels[name] = formats.get(format_name(display or ""), {})
    weight = _weight(path, about) if program == "SPSS" else None
    titles = [about.column_names_to_labels.get(name) or "" for name in columns]
    declarations = [
        _declared(labels.get(name, {}), about.variable_measure.get(name), name == weight)
        for name in columns
    ]
    yield titles, declarations, guess
    for name in list(columns):
        values = pa.array(columns.pop(name), from_pandas=True)
        if not ignore_formats:
            values = as_shown(values, program, about.original_variable_types.get(name) or "")
            if about.readstat_variable_types.get(name) == "float" and values.type == pa.float64():
                values = values.cast(pa.float32())
        table = pa.table({name: values})
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, table.schema) as writer:
            writer.write_table(table)
        yield memoryview(sink.getvalue())


def read_catalog(path: Path, encoding: str | None) -> Iterator[dict[str, dict[str, str]]]:
    """Yields the labels of each format in a SAS catalog."""
    sys.meta_path.insert(0, _WithoutPandas())
    _, about = pyreadstat.read_sas7bcat(path, output_format="dict", encoding=_iconv_name(encoding))
    yield {format_name(name): _by_code(labels) for name, labels in about.value_labels.items()}


def _iconv_name(encoding: str | None) -> str | None:
    return encoding and _ICONV_NAMES.get(encoding, encoding.upper())


def _by_code(labels: dict[Any, str]) -> dict[str, str]:
    return {
        code.strip() if isinstance(code, str) else str(code).removesuffix(".0"): label
        for code, label in labels.items()
        if label
    }


def _declared(labels: dict[str, str], measure: str | None, is_weight: bool) -> dict[str, Any]:
    """Gives the fields of a `Declared` as a dict, since its module would import pandas."""
    return {
        "labels": labels,
        "measure": measure if measure in ("nominal", "ordinal", "scale") else None,
        "role": "weight" if is_weight else None,
    }


def _weight(path: Path, about: Any) -> str | None:
    """Names SPSS's weight column, whose place the header gives in units of eight bytes."""
    with path.open("rb") as stream:
        header = stream.read(80)
    (wanted,) = struct.unpack_from("<i" if header[64] else ">i", header, 76)
    place = 1
    for name in about.column_names:
        if place == wanted:
            return str(name) if about.readstat_variable_types[name] != "string" else None
        width = about.variable_storage_width[name]
        pieces = -(-width // 252) - 1 if width > 256 else 0  # A long text is stored in pieces.
        place += 32 * pieces + -(-(width - 252 * pieces) // 8)
    return None


def _likely_encoding(path: Path) -> str:
    with path.open("rb") as stream:
        name = likely_encoding(as_prose(_WORD.findall(stream.read(_XPORT_TOP_BYTES))))
    # The bytes of numbers can pass for words, and pyreadstat knows other encodings by other names.
    return name if name and name.startswith(("cp", "gb")) else "cp1252"


def _lacks_its_end(path: Path) -> bool:
    """Stata's value labels come last, and pyreadstat does not miss them if they are cut off."""
    with path.open("rb") as stream:
        tagged = stream.read(11) == b"<stata_dta>"
        stream.seek(max(path.stat().st_size - 100, 0))
        return tagged and b"</stata_dta>" not in stream.read()


def _lacks_rows(path: Path, rows: int, row_bytes: int) -> bool:
    """A transport file is whole records, padded with blanks. Version 8 also counts its rows."""
    with path.open("rb") as stream:
        header = _XPORT_DATA_HEADER.search(stream.read(_XPORT_TOP_BYTES))
        if header is None or path.stat().st_size % _XPORT_RECORD_BYTES:
            return True
        stream.seek(header.end() + rows * row_bytes)
        rest = stream.read()
    count = re.fullmatch(rb" +(\d+) *", header[2])
    blank_rows = len(rest) // row_bytes  # pyreadstat takes these rows for padding.
    return bool(rest.strip(b" \0") or (count and int(count[1]) > rows + blank_rows))


class _Reporting(io.FileIO):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._size = path.stat().st_size

    def readinto(self, buffer: Any) -> int | None:
        child.report(message("reading.the_file"), min(self.tell() / self._size, 1))
        return super().readinto(buffer)


class _WithoutPandas:
    """Arrow imports pandas if it can, which takes longer than reading most files."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)
