"""The routing rule as questions that another program can ask, for SQL and for formulas."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from cartstudio.data.spelling import spelling_key
from cartstudio.data.table import Reading
from cartstudio.tree.columns import Column, Lookup
from cartstudio.tree.conditions import narrowed
from cartstudio.tree.kernels.records import Record
from cartstudio.tree.tree import Tree


@dataclass(frozen=True)
class Cut:
    """Yes for the values on one side of a threshold, and no for the others."""

    column: int
    threshold: float  # infinite when the test only tells values from blanks
    yes_if_low: bool


@dataclass(frozen=True)
class Among:
    """Yes for some category codes and no for others; the rest are undecided, like blanks."""

    column: int
    yes: list[int]
    no: list[int]


@dataclass(frozen=True)
class Question:
    """Does a row go to `child`? The first check that is not undecided says, or else `otherwise`."""

    child: int
    checks: list[Cut | Among]
    otherwise: bool


def questions_at(tree: Tree, node: int, last: int) -> Iterator[Question]:
    """One for each child but `last`, which gets the rows that answer no to them all."""
    tests, blank_branch = tree.tests_of(node), int(tree.nodes["blank_branch"][node])
    for branch, child in enumerate(tree.children(node)):
        if child != last:
            checks = [_check(tree, test, branch) for test in tests]
            yield Question(child, checks, branch == blank_branch)


def _check(tree: Tree, test: Record, branch: int) -> Cut | Among:
    at = int(test["column"])
    if not tree.schema.columns[at].has_categories:
        if branch > 1:  # a threshold sends no value here
            return Cut(at, math.inf, False)
        return Cut(at, float(test["threshold"]), branch == int(test["flipped"]))
    if test["value_count"]:
        listed = tree.values_of(test)
        is_yes = listed["branch"] == branch
        return Among(at, listed["code"][is_yes].tolist(), listed["code"][~is_yes].tolist())
    taken = np.asarray(narrowed(tree, test, {}, branch).categories)
    return Among(at, np.flatnonzero(taken).tolist(), np.flatnonzero(~taken).tolist())


@dataclass(frozen=True)
class Spellings:
    """Which category a text is: look it up as typed, then trimmed and in lower case."""

    exact: Mapping[str, int | None]  # only where the second look-up would go wrong; None is blank
    loose: Mapping[str, int]

    @classmethod
    def of(cls, column: Column, reading: Reading | None) -> "Spellings":
        lookup = Lookup(column.categories)
        merged = {
            typed: int(code)
            for typed, value in (reading.spellings if reading else {}).items()
            if not np.isnan(code := lookup.find(value))
        }
        known = {name: code for code, name in enumerate(column.categories)} | merged
        loose: dict[str, int] = {}
        for text, code in known.items():
            for form in _lower_forms(text):
                loose.setdefault(form, code)
        exact: dict[str, int | None] = {
            text: code
            for text, code in known.items()
            if any(loose[form] != code for form in _lower_forms(text)) or not text.isprintable()
        }
        for marker in reading.blank_markers if reading else ():
            if marker.lower() in loose and marker not in known:  # NA beside the value Na
                exact[marker] = None
        # Databases and spreadsheets store the code 007 as 7 or 7.0, and true as 1.
        for name in column.categories:
            bare = name.lstrip("0") or "0"
            if name.isascii() and name.isdigit() and not np.isnan(code := lookup.find(bare)):
                loose.setdefault(bare, int(code))
                loose.setdefault(f"{bare}.0", int(code))
        if {"true", "false"} >= set(map(spelling_key, column.categories)):
            digits = {"true": "1", "false": "0"}
            loose |= {digit: loose[word] for word, digit in digits.items() if word in loose}
        return cls(exact, loose)


def _lower_forms(text: str) -> list[str]:
    """What other programs make of its usual spellings. Some lower only the letters A to Z."""
    text = " ".join(text.split())
    if text.isascii():
        return [text.lower()]
    spellings = (text, spelling_key(text), text.upper(), text.title(), text.capitalize())
    forms = [each.lower() for each in spellings]
    forms += [each.encode().lower().decode() for each in spellings]
    return [form for form in dict.fromkeys(forms) if spelling_key(form) == spelling_key(text)]
