"""What stands between the fields of a text file, and how many a row usually has."""

import csv
import io
import re
from bisect import bisect
from collections import Counter
from itertools import accumulate
from typing import Any

from cartstudio.errors import CartStudioError

USABLE = r"[\t !#-/:-@\[-`{-~]"  # a tab, a space or any sign but the quotation mark
_SNIFFED_CHARACTERS = 16_000
_DECIMAL_COMMA = re.compile(r"-?[\d.]+(,\d+)?")
_NOT_TABLES = (
    (r"(?i)\s*<(!doctype|html|head|body|table|meta|\?xml)", "a web page or XML"),
    (r'\s*(\{\s*"|\[\s*[{\[])', "JSON"),
    (r"\{\\rtf", "a text document"),
)

csv.field_size_limit(2**31 - 1)


def split_rows(text: str, separator: str, **dialect: Any) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, **dialect))


def usual_width(text: str, separator: str) -> int:
    widths = Counter(len(row) for row in split_rows(text, separator)[:1000] if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def declared_separator(text: str) -> str | None:
    """From a first line such as `sep=;`, which Excel obeys."""
    found = re.match(rf'(?i)"?sep=({USABLE})"?[,;\t]*[\r\n]', text)
    return found[1] if found else None


def refuse_other_text(text: str) -> None:
    for pattern, what in _NOT_TABLES:
        if re.match(pattern, text):
            raise CartStudioError(
                f"The file is {what}, not a table; open it in a spreadsheet and save it "
                "as xlsx or CSV."
            )


def find_separator(text: str) -> str:
    """`text` is the top of the file. A single column is said to be separated by tabs."""
    lines = [line for line in text.replace("\0", "").splitlines()[:1000] if line.strip()]
    if not lines or ("," not in lines[0] and all(map(_DECIMAL_COMMA.fullmatch, lines[1:]))):
        return "\t"
    top = "\n".join(lines[: max(3, _lines_within(lines, 4 * _SNIFFED_CHARACTERS))])
    widths = {mark: [len(row) for row in split_rows(top, mark)] for mark in ",;\t|" if mark in top}
    candidates = [mark for mark, each in widths.items() if _splits_enough(each)]
    if not candidates:
        return " " if _is_spaced(lines) else "\t"
    # Commas turn up in numbers and sentences, but no other sign is in every row by chance.
    steady = [mark for mark in candidates if mark != "," and len(set(widths[mark])) == 1]
    if len(steady or candidates) == 1:
        return (steady or candidates)[0]
    import clevercsv

    # Titles and notes would only mislead it.
    telling = "\n".join(line for line in lines if any(mark in line for mark in candidates))
    try:
        dialect = clevercsv.Sniffer().sniff(telling[:_SNIFFED_CHARACTERS], delimiters=candidates)
    except clevercsv.Error:
        dialect = None
    if dialect and dialect.delimiter in candidates:
        return str(dialect.delimiter)
    return max(candidates, key=lambda mark: sum(widths[mark]))


def _lines_within(lines: list[str], characters: int) -> int:
    return bisect(list(accumulate(map(len, lines))), characters)


def _splits_enough(widths: list[int]) -> bool:
    split = sum(width > 1 for width in widths)
    return widths[0] > 1 or 2 * split >= len(widths) or split >= 20


def _is_spaced(lines: list[str]) -> bool:
    """Spaces separate only where every row has as many parts, and the last has a number."""
    rows = [split_rows(" ".join(line.split()), " ")[0] for line in lines[:100]]
    if len(rows) < 3 or len({len(row) for row in rows[1:-1]}) > 1:
        return False
    has_number = any(re.fullmatch(r"-?[\d.]+", part) for part in rows[1])
    return has_number and len(rows[0]) > 1 and len(rows[1]) - len(rows[0]) in (0, 1)
