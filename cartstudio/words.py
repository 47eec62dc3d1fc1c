"""Counts, shares and lists as the user reads them."""

from collections.abc import Sequence


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 row`, `1,200 rows`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def leaves(number: int) -> str:
    return count(number, "leaf", "leaves")


def percent(share: float) -> str:
    """A whole percentage, with more digits where rounding would claim none or all."""
    for digits in range(7):
        text = f"{share * 100:.{digits}f}"
        if share in (0, 1) or 0 < float(text) < 100:
            break
    return f"{text}%"


def listing(items: Sequence[str], joiner: str = "and", most: int | None = None) -> str:
    """`a, b and c`, or `a, b and 7 more` when there are more than `most`."""
    if most is not None and len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}"


def sentence(phrase: str) -> str:
    """With a capital, and the rest as it is."""
    return phrase[:1].upper() + phrase[1:]


def shorten(text: str, most: int) -> str:
    """One line of at most `most` characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def quoted(text: str, most: int = 40) -> str:
    return f"“{shorten(text, most)}”"


def answer(name: str) -> str:
    """A class within a sentence. Several words need quotes to be read as one."""
    return quoted(name, 120) if " " in name.partition(" (")[0] else name


def named(column: str) -> str:
    """A column's name in quotes. It is given more room than a cell."""
    return quoted(column, 120)


def was(number: int) -> str:
    return "was" if number == 1 else "were"
