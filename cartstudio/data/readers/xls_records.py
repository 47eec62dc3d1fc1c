"""Whether an xls file's records are whole. Calamine stops at a gap in them, without a word.

The container is described in Microsoft's [MS-CFB], and the records in [MS-XLS].
"""

import struct
from collections.abc import Iterator, Sequence
from pathlib import Path

_END = 0x0A
_SHEET = 0x85
_ROW = 0x208
_ROW_IS_HIDDEN = 0x20
_STRINGS = 0xFC
_CONTINUE = 0x3C
# These are the records Number, RK and LabelSst, with two bytes of slack.
_CELL_BYTES = {0x203: 16, 0x27E: 12, 0xFD: 12}
_LONGEST_RECORD = 8224
_HOLE = bytes(64)
_LAST_SECTOR = 0xFFFFFFFA  # Higher numbers are markers.
_SMALL_STREAM_BYTES = 4096
_SMALL_SECTOR_BYTES = 64


def is_whole(path: Path) -> bool:
    try:
        stream = _workbook_stream(path.read_bytes())
        for start in _walk(stream, 0) if stream else ():
            _walk(stream, start)
    except (struct.error, IndexError, ValueError):
        return False
    return True


def hidden_rows(path: Path, sheet: int) -> list[int]:
    """Lists a sheet's hidden rows, in a file that is whole. Sheets and rows count from 0."""
    stream = _workbook_stream(path.read_bytes())
    hidden = []
    for at in _walk(stream, 0)[sheet : sheet + 1] if stream else ():
        while (record := struct.unpack_from("<HH", stream, at))[0] != _END:
            if record == (_ROW, 16) and stream[at + 16] & _ROW_IS_HIDDEN:
                hidden.append(struct.unpack_from("<H", stream, at + 4)[0])
            at += 4 + record[1]
    return hidden


def _walk(stream: bytes, at: int) -> list[int]:
    """Follows the records to their end mark, and returns where the sheets that they list start."""
    header = struct.Struct("<HH").unpack_from
    sheets: list[int] = []
    strings_end = None
    while True:
        kind, length = header(stream, at)
        end = at + 4 + length
        if kind == _END:
            if length:
                raise ValueError("another record, damaged into an end mark")
            return sheets
        if kind == _SHEET:
            sheets.append(struct.unpack_from("<I", stream, at + 4)[0])
        elif kind == _STRINGS or (kind == _CONTINUE and at == strings_end):
            strings_end = end
            if _HOLE in stream[at:end]:
                raise ValueError("a hole in the shared strings")
        elif kind in _CELL_BYTES and length > _CELL_BYTES[kind]:
            raise ValueError("a cell that swallows those after it")
        elif not kind or length > 2 * _LONGEST_RECORD:  # Some writers overstep a little.
            raise ValueError("not a record")
        at = end


def _workbook_stream(file: bytes) -> bytes:
    """Gives the stream of records, which is empty if there is none, as in an encrypted xlsx."""
    size = 1 << struct.unpack_from("<H", file, 30)[0]
    tables, directory, _, _, small_table, _, more, _ = struct.unpack_from("<8I", file, 44)
    body = file[size:]
    places = _numbers(file[76:512])
    while len(places) < min(tables, len(body) // size):
        *further, more = _numbers(body[more * size : (more + 1) * size])
        places += further
    table = _numbers(b"".join(body[at * size : (at + 1) * size] for at in places[:tables]))
    listing = b"".join(_chain(body, size, table, directory))
    entries = list(struct.iter_unpack("<64sH50xII4x", listing[: len(listing) // 128 * 128]))
    for name, name_bytes, start, length in entries:
        if name[:name_bytes].decode("utf-16-le", "replace").lower() in ("workbook\0", "book\0"):
            # A small stream is kept within the root entry's own stream.
            if length < _SMALL_STREAM_BYTES:
                small_body = b"".join(_chain(body, size, table, entries[0][2]))
                links = _numbers(b"".join(_chain(body, size, table, small_table)))
                return b"".join(_chain(small_body, _SMALL_SECTOR_BYTES, links, start))
            return b"".join(_chain(body, size, table, start))
    return b""


def _chain(body: bytes, size: int, table: Sequence[int], sector: int) -> Iterator[bytes]:
    for _ in range(len(table) + 1):
        if sector > _LAST_SECTOR:
            return
        yield body[sector * size : (sector + 1) * size]
        sector = table[sector]
    raise ValueError("the sectors form a loop")


def _numbers(raw: bytes) -> list[int]:
    return list(struct.unpack_from(f"<{len(raw) // 4}I", raw))
