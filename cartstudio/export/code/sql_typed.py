"""Plain SQL on columns of the right types, for databases that the tests cannot run.

SQL Server writes a value's expression out wherever it is used, and allows 65,535 names and
constants in all. So no text is parsed, and the tree asks about a category's own texts.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from cartstudio.data.steps import NewColumn, Recode
from cartstudio.data.table import Derivation
from cartstudio.data.values.scales import largest_fraction
from cartstudio.export.code.derived_steps import (
    Match,
    as_in_file,
    column_of,
    matches,
    tree_places,
)
from cartstudio.export.code.dialects import TypedDialect
from cartstudio.export.code.questions import (
    blank_spellings,
    plain_codes,
    training_spellings,
)
from cartstudio.export.code.sql_values import CleanValues, exact_number, heading_of
from cartstudio.export.code.value_steps import tick_steps
from cartstudio.progress import Progress
from cartstudio.tree.core.columns import SECONDS_A_DAY, Column, number_text
from cartstudio.tree.core.tree import Tree
from cartstudio.wording.catalogue import _
from cartstudio.wording.row_notes import never_seen_note, unreadable_note

# The places that `matches` gives to values that are no category.
_BLANK = -1
_UNSEEN = 0
# The weekday is left to `derived_steps`, as a database's first day of the week is a setting.
_DATE_PARTS = ("year", "quarter", "month", "day", "hour")
# Ways to tidy a text, in SQL and in Python. The first that keeps the categories apart is used.
_TIDYINGS: dict[str, Callable[[str], list[str]]] = {
    # Unlike Python, some databases lower each letter alone, and so make no final sigma.
    "LOWER(TRIM({x}))": lambda text: [
        text.strip(" ").lower(),
        "".join(letter.lower()[0] for letter in text.strip(" ")),
    ],
    "TRIM({x})": lambda text: [text.strip(" ")],
    "{x}": lambda text: [text],
}


@dataclass(frozen=True)
class _Texts:
    """A category as a text that is never NULL, and the place from 1 that each text stands for."""

    value: str
    stage: int  # This is the first stage in which `value` can be worked out.
    places: dict[str, int]
    rest: int = _UNSEEN

    def matched(self, match: Match) -> "_Texts":
        def changed(place: int) -> int:
            return place if place == _BLANK else match.results.get(place, match.otherwise)

        places = {text: changed(place) for text, place in self.places.items()}
        return replace(self, places=places, rest=changed(self.rest))


class TypedValues(CleanValues):
    """Numbers, dates and times keep their types, and a category comes out as its text."""

    def __init__(self, dialect: TypedDialect, progress: Progress, tree: Tree) -> None:
        super().__init__(dialect, progress)
        self._templates = dialect
        self._types = {"date": "DATE", "time": dialect.timestamp, "duration": "TIME"}
        self._expected: dict[str, str] = {}
        self._texts: dict[str, _Texts] = {}
        self._in_seconds = _beyond_a_day(tree)

    def expected(self) -> list[str]:
        if not self._expected:
            return []
        lines = [f"* {heading}: {kind}" for heading, kind in self._expected.items()]
        return [_("It expects columns of these types, with NULL for a blank:"), *lines]

    def among(self, column: Column, codes: Collection[int]) -> str:
        if column.name not in self._texts:
            return super().among(column, codes)
        return self._is_in(column, {code + 1 for code in codes}, True)

    def not_among(self, column: Column, codes: Collection[int]) -> str:
        if column.name not in self._texts:
            return super().not_among(column, codes)
        return self._is_in(column, {code + 1 for code in codes}, False)

    def threshold(self, column: Column, threshold: float) -> str:
        kind = self._type_of(as_in_file(column))
        if kind is None:
            return super().threshold(column, threshold)
        if column.kind == "date":
            return f"CAST('{column.show(threshold)}' AS DATE)"
        day, clock = str(np.datetime64(round(threshold * 1e6), "us")).split("T")
        clock = clock.removesuffix(".000000")
        return f"CAST('{clock if column.kind == 'duration' else f'{day} {clock}'}' AS {kind})"

    def _column(self, column: Column) -> str:
        derivation = as_in_file(column).reading.derivation
        if derivation and column.has_categories and (texts := self._recoded(derivation)):
            return self._asked(column, texts.matched(tree_places(column, derivation)))
        return super()._column(column)

    def _raw_column(self, column: Column) -> str:
        raw = as_in_file(column)
        if column.has_categories:
            return self._asked(column, self._raw_texts(raw))
        return self._typed(raw, is_needed=True)

    def _derived(self, derivation: Derivation, is_needed: bool = True) -> str:
        step = derivation.step
        if texts := self._recoded(derivation):
            return self._placed(texts)[0]
        if isinstance(step, NewColumn) and step.operation in _DATE_PARTS:
            moment = self._typed(column_of(derivation.inputs[0]), is_needed)
            part = self._templates.date_part.format(part=step.operation.upper(), x=moment)
            return self._staged(self._double(part))
        return super()._derived(derivation, is_needed)

    def _staged(self, expression: str, stage: int = 1) -> str:
        name = f"{self._new_prefix()}value"
        self._add(name, expression, stage)
        return name

    # Numbers, dates and times

    def _type_of(self, column: Column) -> str | None:
        """The type is None for a column of numbers."""
        return None if column.name in self._in_seconds else self._types.get(column.kind)

    def _double(self, value: str) -> str:
        return f"CAST({value} AS {self._templates.double})"

    def _typed(self, column: Column, is_needed: bool) -> str:
        if kind := self._type_of(column):
            if kind != "DATE" or heading_of(column) not in self._expected:  # Its hour may be read.
                self._expected[heading_of(column)] = kind
            return f"CAST({self._source(column)} AS {kind})"
        reading = column.reading
        self._expected[heading_of(column)] = _number_wanted(column)
        source = self._source(column)
        # A boolean can be cast to a whole number, but not to a double.
        number = self._double(f"CAST({source} AS INT)" if reading.is_indicator else source)
        checks = []
        if self._templates.has_nan and not reading.is_indicator:
            infinity = self._double("'inf'")
            checks.append(f"ABS({number}) < {infinity}")
        if reading.blank_codes:
            checks.append(f"{number} NOT IN ({', '.join(map(exact_number, reading.blank_codes))})")
        if "%" in reading.units:
            is_share = f"ABS({number}) <= {largest_fraction(reading):g}"
            if is_needed:
                condition = " AND ".join([*checks, f"NOT {is_share}"])
                name = f"{self._new_prefix()}unreadable"
                self.unreadable.append(self._note(name, condition, unreadable_note(column.name)))
            checks.append(is_share)
        return f"CASE WHEN {' AND '.join(checks)} THEN {number} END" if checks else number

    def _quantity(self, column: Column, is_needed: bool) -> str:
        value = self._typed(column, is_needed)
        if kind := self._type_of(column):
            zero = "00:00:00" if column.kind == "duration" else "1970-01-01"
            unit, divided = ("DAY", "") if column.kind == "date" else ("MICROSECOND", " / 1e6")
            elapsed = self._templates.elapsed.format(
                unit=unit, start=f"CAST('{zero}' AS {kind})", end=value, type=kind
            )
            value = self._double(elapsed) + divided
        return self._staged(value)

    # Categories

    def _asked(self, column: Column, texts: _Texts) -> str:
        """Makes these the texts that the tree asks about."""
        self._texts[column.name] = texts
        self._notes.append((self._is_in(column, {_UNSEEN}, True), never_seen_note(column.name)))
        return texts.value

    def _is_in(self, column: Column, places: set[int], wanted: bool) -> str:
        self._progress.check()
        texts = self._texts[column.name]
        rest_is_in = texts.rest in places
        listed = [text for text, place in texts.places.items() if (place in places) != rest_is_in]
        if not listed:
            return "1 = 1" if rest_is_in == wanted else "1 = 0"
        operator = "NOT IN" if rest_is_in == wanted else "IN"
        return f"{self.value(column)} {operator} ({', '.join(map(self._quoter.literal, listed))})"

    def _recoded(self, derivation: Derivation) -> _Texts | None:
        """Grouping a raw category, however often, changes only what its texts stand for."""
        source = derivation.inputs[0]
        is_grouping = isinstance(derivation.step, Recode) and derivation.is_category
        if not is_grouping or source.scale != "category":
            return None
        earlier = source.reading.derivation
        texts = self._recoded(earlier) if earlier else self._raw_texts(column_of(source))
        return texts.matched(matches(derivation)[0]) if texts else None

    def _place(self, column: Column) -> tuple[str, str]:
        return self._placed(self._raw_texts(column))

    def _placed(self, texts: _Texts) -> tuple[str, str]:
        text = self._staged(texts.value, texts.stage)
        by_place = defaultdict(list)
        for spelling, place in texts.places.items():
            by_place["NULL" if place == _BLANK else place].append(self._quoter.literal(spelling))
        cases = " ".join(
            f"WHEN {self._reference(text)} IN ({', '.join(spellings)}) THEN {place}"
            for place, spellings in by_place.items()
        )
        return self._staged(f"CASE {cases} ELSE {texts.rest} END", texts.stage + 1), text

    def _raw_texts(self, column: Column) -> _Texts:
        tidying, places = _tidied_places(column)
        self._expected[heading_of(column)] = "text"
        source = self._source(column)
        tidy = tidying.format(x=self._dialect.text.format(x=source))
        value = f"COALESCE({tidy}, ''){self._dialect.collation}"
        if tick := column.reading.tick:
            prefix = self._new_prefix()
            self._add(f"{prefix}text", value)
            answer = self._add_steps(tick_steps(tick), prefix)
            places = {text: places[text] for text in ("yes", "no", "") if text in places}
            return _Texts(answer, self._stage_of[f"{prefix}value"] + 1, places)
        shortest = {text: _shortest(text) for text in places}
        # This is not done where the zeros tell codes apart, as with 07 and 007.
        is_clear = all(places.get(shortest[text]) == place for text, place in places.items())
        has_codes = plain_codes(map(_shortest, column.categories)) or column.reading.declared.labels
        if not (has_codes and is_clear):
            return _Texts(value, 1, places)
        self._expected[heading_of(column)] = _("text, or a number for a code")
        places = {text: place for text, place in places.items() if shortest[text] == text}
        return _Texts(self._code(source, value, plain_codes(places)), 2, places)

    def _code(self, source: str, text: str, codes: list[str]) -> str:
        """Return a number as its shortest text, since a numeric type may print the code 7 as
        7.00.
        """
        prefix = self._new_prefix()
        text = self._add(f"{prefix}text", text)
        number = self._add(f"{prefix}number", self._dialect.number.format(x=source))
        whole = self._dialect.text.format(x=f"CAST({number} AS BIGINT)")
        # SQL Server casts empty text to 0.
        is_whole = f"{text} <> '' AND {number} = FLOOR({number}) AND ABS({number}) < 1e15"
        cases = [
            f"WHEN {is_whole} THEN {whole}",
            *(f"WHEN {number} = {c} THEN {self._quoter.literal(c)}" for c in codes if "." in c),
        ]
        return f"CASE {' '.join(cases)} ELSE {text} END{self._dialect.collation}"


def _tidied_places(column: Column) -> tuple[str, dict[str, int]]:
    """Say how to tidy the column's text, and what each tidy text stands for."""
    known = dict.fromkeys(["", *blank_spellings(column)], _BLANK)
    known |= {text: code + 1 for text, code in training_spellings(column).items()}
    for tidying, forms in _TIDYINGS.items():  # noqa: B007
        pairs = [(form, place) for text, place in known.items() for form in forms(text)]
        places = dict(pairs)
        if all(places[form] == place for form, place in pairs):
            break
    # Codes, and other words for yes and no. Misspellings that training never had are left out.
    for text, code in column.lookup.spellings():
        if text.isascii() and not text.endswith("."):
            places.setdefault(forms(text)[0], code + 1)
    return tidying, places


def _shortest(text: str) -> str:
    """Return a number's text without needless zeros. Any other text stays as it is."""
    with suppress(ValueError):
        if abs(number := float(text)) < 1e15:
            return number_text(number)
    return text


def _number_wanted(column: Column) -> str:
    units = column.reading.units
    if column.kind == "duration":
        return _("a number of seconds")
    if column.reading.is_indicator:
        return _("0 or 1, or a boolean")
    if "%" in units:
        return _("a number, with 0.075 for 7.5%")
    return _("a number, in {unit}", unit=units[0]) if units else _("a number")


def _beyond_a_day(tree: Tree) -> set[str]:
    """Return the lengths of time that the tree cuts where no TIME can reach."""
    cuts = tree.tests[tree.live_tests][["column", "threshold"]].tolist()
    columns = tree.schema.columns
    return {
        as_in_file(columns[at]).name
        for at, cut in cuts
        if columns[at].kind == "duration" and math.isfinite(cut) and not 0 <= cut < SECONDS_A_DAY
    }
