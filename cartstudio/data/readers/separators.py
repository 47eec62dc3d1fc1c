"""What stands between the fields of a text file, and how many a row usually has."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import Any

from cartstudio.errors import CartStudioError
from cartstudio.messages import message

USABLE = r"[\t !#-/:-@\[-`{-~]"  # This matches a tab, a space or any sign but the quotation mark.
_SEPARATORS = "\t;|,"  # The earlier wins a tie.
_TOP_ROWS = 1000
_ENOUGH_ROWS = 20  # So many rows make a table, however many notes stand around it.
_DECIMAL_COMMA = re.compile(r"-?[\d.]+(,\d+)?")
# This matches numbers lined up with spaces.
_ALIGNED = re.compile(r"(^|\s)-?[\d.]+ {2,}-?[\d.]+(\s|$)")
_OTHER_TEXT_FORMATS = (
    (r"(?i)\s*<(!doctype|html|head|body|table|meta|\?xml)", "reading.is_markup"),
    (r'\s*(\{\s*"|\[\s*[{\[])', "reading.is_json"),
    (r"(?i)mime-version:", "reading.is_web_archive"),
    (r"\{\\rtf", "reading.is_rich_text"),
)

csv.field_size_limit(2**31 - 1)


def split_rows(text: str, separator: str, **dialect: Any) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, **dialect))


def find_quote(text: str, separator: str) -> str:
    """Single quotes count only if they enclose whole fields, wherever they open one."""
    gap = re.escape(separator)
    lines = text.splitlines()[:100]
    top = "\n".join(lines)
    if "'" not in top:
        return '"'
    enclosed = re.compile(rf"(?m)(?:^|(?<={gap})) *'(?:[^'\n]|''|\\')*'(?={gap}|$)")
    rest = enclosed.sub("", top)
    is_usual = 2 * sum(1 for line in lines if enclosed.search(line)) > len(lines)
    return "'" if is_usual and not re.search(rf"(?m)(^|{gap}) *['\"]", rest) else '"'


def usual_width(text: str, separator: str, quote: str) -> int:
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, quotechar=quote)
    widths = Counter(len(row) for row in islice(rows, _TOP_ROWS) if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=1)


def declared_separator(text: str) -> str | None:
    """Takes the separator from a first line such as `sep=;`, which Excel obeys."""
    found = re.match(rf'(?i)"?sep=({USABLE})"?[,;\t]*[\r\n]', text)
    return found[1] if found else None


def refuse_other_text(text: str) -> None:
    for pattern, kind in _OTHER_TEXT_FORMATS:
        if re.match(pattern, text):
            raise CartStudioError(message(kind))


def find_separator(text: str) -> str:
    """Guesses the separator from the top of the file. For a single column it gives a tab."""
    lines = [line for line in text.replace("\0", "").splitlines()[:_TOP_ROWS] if line.strip()]
    if not lines or ("," not in lines[0] and all(map(_DECIMAL_COMMA.fullmatch, lines[1:]))):
        return "\t"
    top = "\n".join(lines)
    if 2 * sum(1 for line in lines if _ALIGNED.search(line)) > len(lines) and _is_spaced(lines):
        return " "
    widths = {mark: list(map(len, split_rows(top, mark))) for mark in _SEPARATORS if mark in top}
    candidates = [mark for mark, each in widths.items() if _splits_enough(each)]
    if not candidates:
        return " " if _is_spaced(lines) else "\t"
    return max(candidates, key=lambda mark: _fit(mark, widths[mark]))


def _fit(mark: str, widths: list[int]) -> tuple[bool, int, int]:
    """The better separator gives more rows of one width, or else wider rows."""
    rows, width = max((rows, width) for width, rows in Counter(widths).items() if width > 1)
    # Commas turn up in numbers and sentences, but no other sign is in every row by chance.
    return mark != "," and rows == len(widths), rows, width


def _splits_enough(widths: list[int]) -> bool:
    split = sum(width > 1 for width in widths)
    return widths[0] > 1 or 2 * split >= len(widths) or split >= _ENOUGH_ROWS


def _is_spaced(lines: list[str]) -> bool:
    """Spaces separate only where every row has as many parts, and the last has a number."""
    rows = [split_rows(" ".join(line.split()), " ")[0] for line in lines[:100]]
    if len(rows) < 3 or len({len(row) for row in rows[1:-1]}) > 1:
        return False
    has_number = any(re.fullmatch(r"-?[\d.]+", part) for part in rows[1])
    return has_number and len(rows[0]) > 1 and len(rows[1]) - len(rows[0]) in (0, 1)
