"""The words that give hints about a file, such as yes, total and March.

Each language has a TOML file here, and they all apply at once, because a file need not be in the
window's language. `en.toml` explains every key. A key is written with dots: `blanks.anywhere`.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def by_language() -> dict[str, dict[str, Any]]:
    found = (each for each in files(__name__).iterdir() if each.name.endswith(".toml"))
    return {
        each.name.removesuffix(".toml"): tomllib.loads(each.read_text("utf-8"))
        for each in sorted(found, key=lambda each: each.name)
    }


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
    """Every language's list as one, without repeats."""
    return tuple(dict.fromkeys(word for listed in entries(key) for word in listed))


def meanings(key: str) -> dict[str, Any]:
    """Every language's table as one."""
    return {word: meaning for table in entries(key) for word, meaning in table.items()}


def ranks(steps: list[str]) -> dict[str, int]:
    """The place of each word in a list of steps, where words joined by | share a step."""
    return {word: place for place, step in enumerate(steps) for word in step.split("|")}


def pattern(key: str) -> str:
    """One regular expression that matches whatever one of the list's does."""
    return f"(?:{'|'.join(words(key))})"


@cache
def regex(key: str, flags: int = 0) -> re.Pattern[str]:
    return re.compile(pattern(key), flags)
