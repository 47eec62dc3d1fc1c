"""The routing rule as questions that another program can ask, for SQL and for formulas."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from cartstudio.data.values import blank_markers
from cartstudio.data.values.spelling import spelling_key
from cartstudio.tree.core.columns import Column, number_text
from cartstudio.tree.core.kernels.records import Record
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.conditions import narrowed

MOST_NOTE_CHARACTERS = 4000  # This limits all of a row's notes together.
_CODE = re.compile(r"-?[0-9]{1,15}(\.[0-9]+)?")


@dataclass(frozen=True)
class Cut:
    """Yes for the values on one side of a threshold, and no for the others."""

    column: int
    threshold: float  # It is infinite when the test only tells values from blanks.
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
    """Yield one for each child but `last`, which gets the rows that answer no to them all."""
    tests = tree.tests_of(node)
    blank_branch = int(tree.nodes["blank_branch"][node])
    for branch, child in enumerate(tree.children(node)):
        if child != last:
            checks = [_check(tree, test, branch) for test in tests]
            yield Question(child, checks, branch == blank_branch)


def _check(tree: Tree, test: Record, branch: int) -> Cut | Among:
    at = int(test["column"])
    if not tree.schema.columns[at].has_categories:
        if branch > 1:  # A threshold sends no value here.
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

    # This lists only the texts that the second look-up would get wrong. None is a blank.
    exact: Mapping[str, int | None]
    loose: Mapping[str, int]
    # These are in lower case. Any other text is a value that the tree has never seen.
    blanks: list[str]

    @classmethod
    def of(cls, column: Column) -> "Spellings":
        lookup = column.lookup
        known = training_spellings(column)
        loose: dict[str, int] = {}
        for text, code in (*known.items(), *lookup.spellings()):
            for form in _lower_forms(text):
                loose.setdefault(form, code)
        exact: dict[str, int | None] = {
            text: code
            for text, code in known.items()
            if any(loose[form] != code for form in _lower_forms(text)) or not text.isprintable()
        }
        blanks = blank_spellings(column)
        # The marker NA may stand beside a value Na.
        exact |= {marker: None for marker in blanks if marker.lower() in loose}
        return cls(exact, loose, list(dict.fromkeys(["", *map(str.lower, blanks)])))


def training_spellings(column: Column) -> dict[str, int]:
    """Return the code of each text that the training file had for a category."""
    known = dict(column.lookup.exact)
    for typed in column.reading.spellings:
        if not np.isnan(code := column.lookup.find(typed)):
            known[typed] = int(code)
    return known


def blank_spellings(column: Column) -> list[str]:
    markers = (*blank_markers.USUAL, *column.reading.blank_markers)
    return list(filter(column.lookup.is_blank, markers))


def plain_codes(texts: Iterable[str]) -> list[str]:
    """Return the texts that are a number written the shortest way, which a double holds exactly."""
    return [text for text in texts if _CODE.fullmatch(text) and number_text(float(text)) == text]


def _lower_forms(text: str) -> list[str]:
    """Give what other programs make of its usual spellings. Some lower only the letters A to Z."""
    text = " ".join(text.split())
    if text.isascii():
        return [text.lower()]
    spellings = (text, spelling_key(text), text.upper(), text.title(), text.capitalize())
    forms = [each.lower() for each in spellings]
    forms += [each.encode().lower().decode() for each in spellings]
    return [form for form in dict.fromkeys(forms) if spelling_key(form) == spelling_key(text)]
