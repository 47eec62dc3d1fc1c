"""The part of a query that reads each raw value, in stages that each build on the last."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache
from itertools import count

import sqlglot
from sqlglot import exp

from cartstudio.data.table import Derivation
from cartstudio.errors import CartStudioError
from cartstudio.export.code.derived_steps import (
    Match,
    as_in_file,
    column_of,
    derived_steps,
    matches,
    tree_places,
)
from cartstudio.export.code.dialects import Dialect
from cartstudio.export.code.questions import MOST_NOTE_CHARACTERS
from cartstudio.progress import Progress
from cartstudio.tree.core.columns import Column, number_text
from cartstudio.wording.catalogue import _
from cartstudio.wording.row_notes import never_seen_note, outside_note

_ALIAS_LETTERS = 20
_EXACT_DIGITS = 15


def exact_number(number: float) -> str:
    text = number_text(number)
    # Without an exponent it is read as a decimal, and long decimals are converted inexactly.
    return f"{text}e0" if len(text) > _EXACT_DIGITS and "e" not in text else text


def heading_of(column: Column) -> str:
    return column.reading.heading or column.name


class Quoter:
    """Names and values as one dialect quotes them."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.grammar = sqlglot.Dialect.get_or_raise(dialect.sqlglot_name)
        self.write = self.grammar.generator().generate
        self.name = cache(self._name)
        self.literal = lru_cache(None, typed=True)(self._literal)

    def _name(self, name: str) -> str:
        if "${" in name and self.dialect.sqlglot_name == "spark":
            raise CartStudioError(
                _(
                    "Spark would replace the {signs} in {name}; rename that column.",
                    signs="${",
                    name=name,
                )
            )
        return self.write(exp.to_identifier(name, quoted=True))

    def _literal(self, value: object) -> str:
        text = self.write(exp.convert(value))
        if isinstance(value, str) and self.dialect.sqlglot_name == "tsql":
            return f"N{text}"
        # Spark puts its variables in place of ${…}, even inside quotes.
        return text.replace("${", "$\\{") if self.dialect.sqlglot_name == "spark" else text


class CleanValues(ABC):
    """The last stage, `v`, has each of the tree's columns. Subclasses read the raw cells."""

    def __init__(self, dialect: Dialect, progress: Progress) -> None:
        self._quoter = Quoter(dialect)
        self._dialect = dialect
        self._progress = progress
        self._stages: dict[int, list[str]] = defaultdict(list)
        self._stage_of: dict[str, int] = {}
        self._final: list[str] = []
        self.unreadable: list[str] = []  # Under these conditions a row gets no class.
        self._notes: list[tuple[str, str]] = []  # Each has a condition and what to say.
        self._numbers = count(1)
        self._aliases: dict[str, str] = {}
        self.headings: list[str] = []  # These name the table's columns that are read.

    def read(self, columns: Sequence[Column], scope: Derivation | None) -> None:
        for at, column in enumerate(columns, start=1):
            # Databases cut or refuse a long name, so the number is what tells aliases apart.
            start = "_".join(re.findall("[a-z0-9]+", column.name.lower()))[:_ALIAS_LETTERS]
            alias = self._aliases[column.name] = f"c{at}_{start}".rstrip("_")
            value = self._column(column)
            self._final.append(f"{value} AS {alias}")
        if scope:
            is_inside = self._reference(self._derived(scope, is_needed=False))
            self._note("cart_outside", f"{is_inside} = 0", outside_note())
            self._final.append(f"{is_inside} AS cart_inside")

    def value(self, column: Column) -> str:
        """Say how the tree refers to a column."""
        return f"v.{self._aliases[column.name]}"

    def among(self, column: Column, codes: Collection[int]) -> str:
        """Write a condition that holds for these categories."""
        return f"{self.value(column)} IN ({self._categories(column, codes)})"

    def not_among(self, column: Column, codes: Collection[int]) -> str:
        """Holds for every other value, and for a blank."""
        value = self.value(column)
        return f"{value} NOT IN ({self._categories(column, codes)}) OR {value} IS NULL"

    def threshold(self, column: Column, threshold: float) -> str:
        if column.kind != "number":  # Its values are counted in days or seconds.
            return f"{number_text(threshold)}e0 /* {column.show(threshold)} */"
        return exact_number(threshold)

    @abstractmethod
    def expected(self) -> list[str]:
        """Return the lines of a comment on what the table must hold."""

    def note(self) -> str:
        """Why a row has no class, or which of its values the tree has never seen."""
        if not self._notes:
            return "NULLIF('', '')"  # This is a NULL whose type is text.
        literal = self._quoter.literal
        parts = [
            f"CASE WHEN {condition} THEN {literal(f'; {text}')} ELSE '' END"
            for condition, text in self._notes
        ]
        plus = "\n    + " if self._dialect.sqlglot_name == "tsql" else "\n    || "
        return f"NULLIF(SUBSTRING(\n    {plus.join(parts)},\n    3, {MOST_NOTE_CHARACTERS}), '')"

    def joins(self) -> str:
        """Give what follows the table in FROM."""
        if not self._dialect.join or not self._final:
            return ""
        return "".join(
            "\n" + self._dialect.join.format(values=values, name=name)
            for name, values in self._named_stages()
        )

    def selected(self, expression: str) -> str:
        """Return an expression over the stages, fit for the query's SELECT list."""
        if self._dialect.join or not self._final:
            return expression
        # LIMIT keeps the planner from working a value out again wherever it is used.
        parts = []
        before = ""
        for name, values in self._named_stages():
            kept = f"*,\n{values}\n  FROM {before} LIMIT 1" if before else f"\n{values}"
            parts.append(f"{name} AS (SELECT {kept.lstrip(' ')})")
            before = name
        stages = ",\n  ".join(parts)
        return f"(WITH {stages}\n  SELECT {expression} FROM v)"

    def _named_stages(self) -> list[tuple[str, str]]:
        stages = {f"s{depth}": lines for depth, lines in sorted(self._stages.items())}
        stages["v"] = self._final
        return [
            (name, ",\n".join(f"    {line}" for line in lines)) for name, lines in stages.items()
        ]

    def _add(self, name: str, expression: str, stage: int = 1) -> str:
        """Returns how to refer to it."""
        self._stages[stage].append(f"{expression} AS {name}")
        self._stage_of[name] = stage
        return self._reference(name)

    def _reference(self, name: str) -> str:
        return f"s{self._stage_of[name]}.{name}" if self._dialect.join else name

    def _source(self, column: Column) -> str:
        heading = heading_of(column)
        self.headings.append(heading)
        if heading != heading.strip(" ") and self._dialect.sqlglot_name == "duckdb":
            # DuckDB trims a CSV file's headings as it loads them, but not those of other sources.
            pattern = self._quoter.literal(f"^ *{re.escape(heading.strip(' '))} *$")
            return f"(SELECT COLUMNS({pattern}) FROM (SELECT UNNEST(d)))"
        return f"d.{self._quoter.name(heading)}"

    def _new_prefix(self) -> str:
        return f"cart{next(self._numbers)}_"

    def _note(self, name: str, condition: str, text: str) -> str:
        """Returns the condition, as the query's own SELECT list can ask it."""
        self._final.append(f"CASE WHEN {condition} THEN 1 ELSE 0 END AS {name}")
        self._notes.append((f"v.{name} = 1", text))
        return self._notes[-1][0]

    def _categories(self, column: Column, codes: Collection[int]) -> str:
        return ", ".join(self._quoter.literal(column.categories[code]) for code in codes)

    def _column(self, column: Column) -> str:
        """Return an expression for one of the tree's columns."""
        derivation = as_in_file(column).reading.derivation
        if derivation is None:
            return self._raw_column(column)
        value = self._derived(derivation)
        if column.has_categories:
            value = self._named(column, self._matched(value, tree_places(column, derivation)))
        return self._reference(value)

    @abstractmethod
    def _raw_column(self, column: Column) -> str:
        """Do as `_column` does, for a column that was at most renamed."""

    @abstractmethod
    def _place(self, column: Column) -> tuple[str, str]:
        """Return the names of a raw category as `derived_steps` wants it, and of its text."""

    @abstractmethod
    def _quantity(self, column: Column, is_needed: bool) -> str:
        """Return the name of its value.

        With `is_needed`, an unreadable one stops the prediction.
        """

    def _named(self, column: Column, place: str) -> str:
        """Write the expression for a prepared category's text."""
        prefix = self._new_prefix()
        found = self._reference(place)
        self._note(f"{prefix}unseen", f"{found} = 0", never_seen_note(column.name))
        names = enumerate(map(self._quoter.literal, column.categories), start=1)
        cases = " ".join(f"WHEN {at} THEN {name}" for at, name in names)
        value = f"CASE {found} {cases} END{self._dialect.collation}" if cases else "NULL"
        self._add(f"{prefix}category", value, self._stage_of[place] + 1)
        return f"{prefix}category"

    def _derived(self, derivation: Derivation, is_needed: bool = True) -> str:
        """Like the methods that follow, it returns the name of its result among the stages."""
        prefix = self._new_prefix()
        names = {}
        for at, source in enumerate(derivation.inputs):
            if source.reading.derivation:
                names[f"in{at}"] = self._derived(source.reading.derivation, is_needed)
            elif source.scale == "category":
                names[f"in{at}"], names[f"text{at}"] = self._place(column_of(source))
            else:
                names[f"in{at}"] = self._quantity(column_of(source), is_needed)
        for at, match in matches(derivation).items():
            names[f"found{at}"] = self._matched(names[f"in{at}"], match)
        for own, name in names.items():
            self._add(prefix + own, self._reference(name), self._stage_of[name] + 1)
        self._add_steps(derived_steps(derivation), prefix)
        return f"{prefix}value"

    def _matched(self, name: str, match: Match) -> str:
        value = self._reference(name)
        by_result = defaultdict(list)
        for key, result in match.results.items():
            by_result[result].append(repr(key))
        cases = "".join(
            f" WHEN {value} IN ({', '.join(keys)}) THEN {result}"
            for result, keys in by_result.items()
        )
        found = f"{self._new_prefix()}found"
        expression = f"CASE WHEN {value} IS NULL THEN NULL{cases} ELSE {match.otherwise} END"
        self._add(found, expression, self._stage_of[name] + 1)
        return found

    def _add_steps(self, steps: Mapping[str, exp.Expr], prefix: str) -> str:
        """Returns how to refer to the last."""
        for name, step in steps.items():
            stage = 1 + max(self._stage_of[prefix + c.name] for c in step.find_all(exp.Column))
            value = self._add(prefix + name, self._written(step, prefix), stage)
        return value

    def _written(self, step: exp.Expr, prefix: str) -> str:
        """Return a step in this dialect.

        Inner parts go first, as they become the text of outer ones.
        """
        whole = exp.Paren(this=step.copy())
        for node in reversed(list(whole.walk(bfs=True))):
            text = None
            if isinstance(node, exp.Column):
                text = self._reference(prefix + node.name)
            elif isinstance(node, exp.Literal) and node.is_string:
                text = self._quoter.literal(node.name)
            elif isinstance(node, exp.Anonymous):
                text = self._dialect.number.format(x=self._quoter.write(node.expressions[0]))
            elif isinstance(node, exp.Floor):
                text = self._dialect.floor.format(x=self._quoter.write(node.this))
            if text is not None:
                node.replace(exp.Var(this=text))
        return self._quoter.write(whole.this)
