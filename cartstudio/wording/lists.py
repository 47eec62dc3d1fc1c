"""Names, quotations and lists, as they stand in the places of a sentence."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from cartstudio.messages import Rows, Some
from cartstudio.wording.catalogue import _, ngettext, pgettext
from cartstudio.wording.language import in_use
from cartstudio.wording.numbers import decimal_mark

_ROOM_FOR_A_CELL = 40
_ROOM_FOR_A_NAME = 120
_MOST_WORDS_UNQUOTED = 4
_NUMBERED = re.compile(r"(?:(?P<column>Column)|Table) (?P<number>\d+(?: \(\d+\))?)")


def shorten(text: str, most: int) -> str:
    """Return the text as one line of at most so many characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def quoted(text: str, most: int = _ROOM_FOR_A_CELL) -> str:
    return _("“{text}”", text=shorten(text, most))


def name_title(name: str) -> str:
    """A column or a table without a name is saved under an English one, and shown translated."""
    if (found := _NUMBERED.fullmatch(name)) is None:
        return name
    if found["column"]:
        return _("Column {number}", number=found["number"])
    return _("Table {number}", number=found["number"])


def named(column: str) -> str:
    """Put a column's name in quotes. It is given more room than a cell."""
    return quoted(name_title(column), _ROOM_FOR_A_NAME)


def one_word(name: str) -> str:
    """English leaves such a class bare, but a bare Polish `nie` would negate the next verb."""
    return pgettext("a class of one word, within a sentence", "{name}", name=name)


def answer(name: str) -> str:
    """Return a class within a sentence. Several words need quotes to be read as one name."""
    return named(name) if " " in name.partition(" (")[0] else one_word(name)


def in_sentence(name: str) -> str:
    """Return a whole name within a sentence.

    A question or a long phrase needs quotes to read as one.
    """
    is_phrase = name.endswith("?") or len(name.split()) > _MOST_WORDS_UNQUOTED
    return quoted(name, len(name)) if is_phrase else name


def listing(
    items: Sequence[str],
    joiner: Literal["and", "or"] = "and",
    most: int | None = None,
    count: int | None = None,
) -> str:
    """`a, b and c`, or `a, b and 7 more` when there are more than `most`.

    `count` is how many there are in all, if the items are only the first of them.
    """
    from babel.lists import format_list

    count = len(items) if count is None else count
    most = len(items) if most is None else most
    if count > most:
        rest = count - most + 1
        items = [*items[: most - 1], ngettext("{count} more", "{count} more", rest)]
    style: Literal["or", "standard"] = "or" if joiner == "or" else "standard"
    frame = format_list(["{}"] * len(items), style, in_use().grammar)
    return frame.replace(", ", _separator(items)).format(*items)


def joined(items: Iterable[str]) -> str:
    """Join items as `a, b, c`, or `1,5; 2,5` where a comma would be taken for a decimal mark."""
    items = list(items)
    return _separator(items).join(items)


def _separator(items: Sequence[str]) -> str:
    has_commas = any(re.search(r"\d,\d", item) for item in items)
    return "; " if has_commas and decimal_mark() == "," else ", "


def some_listed(items: Some) -> str:
    return listing(list(map(str, items["first"])), count=items["count"])


def some_quoted(items: Some) -> str:
    return listing(list(map(quoted, items["first"])), count=items["count"])


def some_named(columns: Some) -> str:
    return listing(list(map(named, columns["first"])), count=columns["count"])


def rows_named(rows: Rows) -> str:
    """`row 4`, `rows 1 to 6` or `rows 4, 9, 11, 12 and 30 more`."""
    first = rows["first"][0]
    if rows["count"] == 1:
        return _("row {number}", number=str(first))
    if rows["count"] > 3 and rows["last"] - first == rows["count"] - 1:
        return _("rows {first} to {last}", first=str(first), last=str(rows["last"]))
    return _("rows {numbers}", numbers=some_listed(rows))


def set_apart(title: str) -> str:
    """A survey's heading may be a whole question, which would run into the sentence."""
    return quoted(title, len(title)) if title.count(" ") > 2 or "?" in title else title
