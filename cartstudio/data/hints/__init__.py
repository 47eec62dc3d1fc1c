"""The words that give hints about a file, such as yes, total and March.

Each language has a TOML file here, and they all apply at once, because a file need not be in the
window's language. `en.toml` explains every key. A key is written with dots: `blanks.anywhere`.
"""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

_IN_ORDER = ("months", "weekdays", "listed")  # In these lists, a word's place is its meaning.


@cache
def by_language() -> dict[str, dict[str, Any]]:
    found = (each for each in files(__name__).iterdir() if each.name.endswith(".toml"))
    return {
        each.name.removesuffix(".toml"): _read(each.read_text("utf-8"))
        for each in sorted(found, key=lambda each: each.name)
    }


def _read(text: str) -> dict[str, Any]:
    file = tomllib.loads(text)
    if not file.pop("also_without_accents", False):
        return file
    # A unit is also written into SQL and formulas, so the file itself lists its spellings.
    return {
        name: part if name == "units" else _with_unaccented(part) for name, part in file.items()
    }


def _with_unaccented(part: Any, key: str = "") -> Any:
    """Add to a part of a file each of its words as it is typed without accents."""
    if isinstance(part, dict):
        table = {name: _with_unaccented(each, name) for name, each in part.items()}
        bare = {
            _unaccented(name): _unaccented(each)
            for name, each in part.items()
            if isinstance(each, str)
        }
        return {_unaccented(name): each for name, each in table.items()} | bare | table
    if not isinstance(part, list):
        return part
    if key not in _IN_ORDER:
        return list(dict.fromkeys([*part, *map(_unaccented, part)]))
    return [
        _with_unaccented(step, key) if isinstance(step, list) else f"{step}|{_unaccented(step)}"
        for step in part
    ]


def _unaccented(text: str) -> str:
    """Unicode does not count the stroke of ł as an accent."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFD", text.replace("ł", "l"))
    return letters.encode("ascii", "ignore").decode()


def entries(key: str) -> list[Any]:
    """What each language that has the key says for it."""
    found = list(by_language().values())
    for part in key.split("."):
        found = [table[part] for table in found if part in table]
    if not found:
        raise KeyError(key)
    return found


@cache
def words(key: str) -> tuple[str, ...]:
    """Return every language's list as one, without repeats."""
    return tuple(dict.fromkeys(word for listed in entries(key) for word in listed))


def meanings(key: str) -> dict[str, Any]:
    """Return every language's table as one."""
    return {word: meaning for table in entries(key) for word, meaning in table.items()}


def ranks(steps: list[str]) -> dict[str, int]:
    """Return the place of each word in a list of steps, where words joined by | share a step."""
    return {word: place for place, step in enumerate(steps) for word in step.split("|")}


def pattern(key: str) -> str:
    """Return one regular expression that matches whatever one of the list's does."""
    return f"(?:{'|'.join(words(key))})"


@cache
def regex(key: str, flags: int = 0) -> re.Pattern[str]:
    return re.compile(pattern(key), flags)
