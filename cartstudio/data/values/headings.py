"""What a column's heading hints about its role. The values decide wherever they can."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Literal

from cartstudio.data import hints
from cartstudio.data.limits import MOST_COLUMNS
from cartstudio.data.values.spelling import heading_words

_LISTS = {key: frozenset(hints.words(f"roles.{key}")) for key in hints.meanings("roles")}
# Not translated: these are the headings that classifying adds, in any language.
_ADDED = re.compile(
    r"(?:(prediction|leaf|rule|note|row in file|segment name|segment|flagged)"
    r"( \d+)?|(chance) of .*)"
)

Strength = Literal["surely", "perhaps"] | None


def _is_in(word: str, *keys: str) -> bool:
    return any(word in _LISTS[key] for key in keys)


def _joined(word: str, firsts: Collection[str], seconds: Collection[str]) -> list[str] | None:
    for second in seconds:
        if word.endswith(second) and word.removesuffix(second) in firsts:
            return [word.removesuffix(second), second]
    return None


@lru_cache(maxsize=MOST_COLUMNS)
def _words(name: str) -> tuple[str, ...]:
    """Return the heading's words without its numbers.

    `customerid` and `fnlwgt` are two words each.
    """
    things = _LISTS["subject"] | _LISTS["subject_with_id"] | _LISTS["shared"] | _LISTS["row"]
    words = []
    for word in heading_words(name).split():
        parts = _joined(word, things, _LISTS["id"] | _LISTS["number"])
        parts = parts or _joined(word, _LISTS["sampling"], _LISTS["weight"] - {"w"})
        words += parts or ([] if word.isdigit() else [word])
    return tuple(words or [""])


def hints_at_identifier(name: str) -> Strength:
    words = _words(name)
    if _is_in(words[0], "id") or _is_in(words[-1], "id"):
        return "surely"
    is_numbered = _is_in(words[-1], "number") or _is_in(words[0], "number_first")
    is_a_thing = len(words) == 1 and _is_in(words[0], "row", "subject")
    return "perhaps" if is_numbered or is_a_thing else None


def hints_at_subject(name: str) -> Strength:
    """Return whether it names whom a row is about.

    A bare "subject" may be Maths, so that is unsure.
    """
    match _words(name):
        case [word] if _is_in(word, "subject"):
            return "perhaps"
        case [word] if _is_in(word, "id"):
            return "surely"
        case [*_, who, word] if _is_in(who, "subject", "subject_with_id") and _is_in(word, "id"):
            return "surely"
        case [who, word] if _is_in(who, "subject", "id") and (
            _is_in(word, "number") or word == "name"
        ):
            return "surely"
        case [word, who] if _is_in(word, "id", "number_first") and _is_in(who, "subject"):
            return "surely"
    return None


def hints_at_something_shared(name: str) -> bool:
    words = _words(name)
    if len(words) > 2 and words[-1] == "id":  # A "job ad id" numbers ads, and not jobs.
        words = words[-2:]
    return any(_is_in(word, "shared") for word in words)


def hints_at_code(name: str) -> bool:
    """Return whether its numbers are said to name places or kinds, as in "zip" and "store id"."""
    is_shared_id = hints_at_something_shared(name) and hints_at_identifier(name) == "surely"
    return is_shared_id or hints.regex("headings.code").fullmatch(heading_words(name)) is not None


def hints_at_price(name: str) -> bool:
    return hints.regex("headings.price").fullmatch(heading_words(name)) is not None


def hints_at_measurement(name: str) -> bool:
    is_axis = _is_in(heading_words(name), "axis")
    forms = (form for word in _words(name) for form in (word, word.removesuffix("s")))
    return is_axis or any(_is_in(form, "measurement") for form in forms)


def hints_at_afterwards(name: str) -> bool:
    return any(_is_in(word, "afterwards") for word in _words(name))


def hints_at_count(name: str) -> bool:
    words = _words(name)
    return _is_in(words[0], "count") or _is_in(words[-1], "count") or bool(hints_at_weight(name))


def hints_at_weight(name: str) -> Strength:
    words = _words(name)
    if _is_in(heading_words(name).replace(" ", ""), "survey_weight"):
        return "surely"
    for at, word in enumerate(words):
        if _is_in(word, "weight") and (word != "w" or len(words) == 1):
            beside = words[max(at - 1, 0) : at] or words[at + 1 :]
            is_sure = len(beside) == 1 and _is_in(beside[0], "sampling")
            return "surely" if is_sure else "perhaps"
    return None


def added_by_classifying(names: Iterable[str]) -> set[str]:
    """Return the columns that classifying adds.

    One such heading alone may well be the user's own.
    """
    found = {
        name: match
        for name in names
        if (match := _ADDED.fullmatch(name.lower().replace("_", " ").strip()))
    }
    kinds = [match[1] or match[3] for match in found.values()]
    if len(set(kinds) & {"prediction", "chance", "leaf"}) < 2:
        return set()
    first = min(at for at, kind in enumerate(kinds) if kind in ("prediction", "chance"))
    # Ours was numbered if the file had a `note` of its own, which then comes before all of ours.
    own = {at for at in range(first) if kinds[at] in kinds[first:]}
    return {name for at, name in enumerate(found) if at not in own}
