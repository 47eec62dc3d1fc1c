"""The tree as one SELECT, for classifying a table where it lives."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

import numpy as np
import sqlglot
from sqlglot import exp

from cartstudio import words
from cartstudio.errors import CartStudioError
from cartstudio.export.dialects import SPOKEN
from cartstudio.export.logic import Among, Cut, Question, Spellings, questions_at
from cartstudio.export.options import DIALECTS, ExportOptions
from cartstudio.progress import Progress
from cartstudio.project.added_columns import free_names
from cartstudio.project.state import Project
from cartstudio.tree.columns import Column

_HEADER = """\
-- A classification tree of {leaves} for {dialect}, from CART Studio.
-- It expects numbers with a decimal point and no units, and dates as dates or as 2024-12-31.
-- In v, each blank, unreadable or unknown value becomes NULL, which the tree has a branch for.
"""
_EXACT_DIGITS = 15


def sql_text(
    project: Project, options: ExportOptions | None = None, progress: Progress | None = None
) -> str:
    options = options or ExportOptions()
    if options.dialect not in DIALECTS:
        known = words.listing(list(DIALECTS), "or")
        raise CartStudioError(f"The SQL dialect must be {known}, not {options.dialect}.")
    return _Query(project, options.dialect, progress or Progress()).text(options.table)


class _Query:
    def __init__(self, project: Project, dialect: str, progress: Progress) -> None:
        self.tree, self.readings, self.progress = project.tree, project.readings, progress
        self.columns = project.tree.schema.columns
        self.title, self.dialect = DIALECTS[dialect], SPOKEN[dialect]
        self.grammar = sqlglot.Dialect.get_or_raise(self.dialect.sqlglot_name)
        self.write = self.grammar.generator().generate
        self.name, self.literal = cache(self._name), lru_cache(None, typed=True)(self._literal)

    def text(self, table: str) -> str:
        self._refuse_clashing_names()
        taken = [*self.readings, *(column.name for column in self.columns)]
        (added,) = free_names(["prediction"], [*taken, self.tree.schema.target.name])
        answer, join = self._answer(), ""
        values = ",\n".join(f"    {self._clean(self.columns[at])}" for at in self.tree.used_columns)
        if values and self.dialect.join:
            join = "\n" + self.dialect.join.format(values=values)
        elif values:
            answer = f"(SELECT\n  {answer}\n  FROM (SELECT\n{values}\n  ) AS v)"
        text = (
            _HEADER.format(leaves=words.leaves(self.tree.leaf_count), dialect=self.title)
            + f"SELECT\n  d.*,\n  {answer} AS {added.replace(' ', '_')}\n"
            + f"FROM {self._table(table)} AS d{join};\n"
        )
        if len(text) > (self.dialect.most_characters or math.inf):
            raise self._too_large(f"{self.dialect.most_characters:,} characters")
        if "\0" in text:
            raise CartStudioError("A name or value holds a NUL character, which SQL cannot hold.")
        return text

    def _refuse_clashing_names(self) -> None:
        seen: dict[str, str] = {}
        for name in (self.columns[at].name for at in self.tree.used_columns):
            if seen.setdefault(name.lower(), name) != name and not self.dialect.tells_case:
                raise CartStudioError(
                    f"{self.title} cannot tell the columns {seen[name.lower()]} and {name} apart; "
                    "rename one of them."
                )

    def _too_large(self, limit: str) -> CartStudioError:
        return CartStudioError(
            f"This tree is too large for {self.title}, which allows {limit} in a query; "
            "choose a smaller tree."
        )

    # The tree

    def _answer(self) -> str:
        """A split's deepest branch goes on in the same CASE, so even a long chain stays flat."""
        tree, last, lines = self.tree, self._deepest_children(), []
        labels = tree.schema.target.labels
        is_mixed = len({type(label) for label in labels} - {float}) > 1
        answers = [self.literal(a) for a in (tree.schema.target.classes if is_mixed else labels)]
        waiting: list[tuple[str, int | None, int]] = [("", 0, 1)]  # opening, node, indent
        while waiting:
            opening, node, indent = waiting.pop()
            line = "  " * indent + opening
            if node is None or tree.is_leaf[node]:
                lines.append(line if node is None else line + answers[tree.answer[node]])
                continue
            lines.append(f"{line}CASE")
            steps: list[tuple[str, int | None, int]] = []
            while not tree.is_leaf[node]:
                self.progress.report("Writing the SQL", len(lines) / tree.size / 2)
                for question in questions_at(tree, node, last[node]):
                    steps.append((f"WHEN {self._ask(question)} THEN ", question.child, indent + 1))
                node = last[node]
            waiting += reversed([*steps, ("ELSE ", node, indent + 1), ("END", None, indent)])
        return "\n".join(lines).lstrip()

    def _deepest_children(self) -> list[int]:
        """For each split, the child whose CASE has the most levels; the later one on a tie."""
        tree = self.tree
        last, levels, others = [0] * tree.size, [0] * tree.size, [0] * tree.size
        for node, parent in reversed(list(enumerate(tree.parent.tolist()))):
            if last[node]:
                levels[node] = max(levels[last[node]], others[node] + 1)
            if node and not last[parent]:
                last[parent] = node
            elif node:
                lesser = min(levels[node], levels[last[parent]])
                others[parent] = max(others[parent], lesser)
                last[parent] = node if levels[node] > lesser else last[parent]
        has_surrogates = bool((tree.nodes["test_count"] > 1).any())
        if levels[0] + has_surrogates > self.dialect.most_levels:
            raise self._too_large(f"{self.dialect.most_levels} levels of CASE")
        return last

    def _ask(self, question: Question) -> str:
        own, *surrogates = question.checks
        if surrogates:
            verdicts = " ".join(
                f"WHEN {condition} THEN {int(says)}"
                for check in question.checks
                for says in (True, False)
                if (condition := self._condition(check, says))
            )
            return f"CASE {verdicts} ELSE {int(question.otherwise)} END = 1"
        if not question.otherwise:
            return self._condition(own, True) or "1 = 0"
        value = self._value(own)
        if isinstance(own, Cut):
            yes = self._condition(own, True)
        else:
            yes = f"{value} NOT IN ({self._categories(own, own.no)})" if own.no else "1 = 1"
        return f"{yes} OR {value} IS NULL" if yes else f"{value} IS NULL"

    def _condition(self, check: Cut | Among, says: bool) -> str | None:
        """Holds for the values of which the check says this; None if there are none."""
        value = self._value(check)
        if isinstance(check, Among):
            codes = check.yes if says else check.no
            return f"{value} IN ({self._categories(check, codes)})" if codes else None
        is_low = check.yes_if_low == says
        if math.isinf(check.threshold):
            return f"{value} IS NOT NULL" if is_low else None
        threshold = _threshold(self.columns[check.column], check.threshold)
        return f"{value} {'<=' if is_low else '>'} {threshold}"

    def _value(self, check: Cut | Among) -> str:
        return f"v.{self.name(self.columns[check.column].name)}"

    def _categories(self, check: Among, codes: Iterable[int]) -> str:
        names = self.columns[check.column].categories
        return ", ".join(self.literal(names[code]) for code in codes)

    # The columns

    def _clean(self, column: Column) -> str:
        name = self.name(column.name)
        if not column.has_categories:
            return f"{getattr(self.dialect, column.kind).format(x=f'd.{name}')} AS {name}"

        def look_up(text: str, codes: Mapping[str, int | None], otherwise: str = "") -> str:
            if not codes:
                return otherwise or "NULL"
            lines = [f"CASE {text}"]
            for spelling, code in codes.items():
                self.progress.check()
                category = self.literal(None if code is None else column.categories[code])
                lines.append(f"  WHEN {self.literal(spelling)} THEN {category}")
            return "\n    ".join([*lines, f"ELSE {otherwise} END" if otherwise else "END"])

        spellings = Spellings.of(column, self.readings.get(column.name))
        text = self.dialect.text.format(x=f"d.{name}")
        value = look_up(f"LOWER(TRIM({self.dialect.one_space.format(x=text)}))", spellings.loose)
        value = look_up(text, spellings.exact, value)
        if self.dialect.sqlglot_name == "tsql":  # its usual collations ignore case
            value += " COLLATE Latin1_General_100_BIN2"
        return f"{value} AS {name}"

    def _table(self, table: str) -> str:
        """Plain names stay unquoted, so that the database folds their case as it usually does."""
        parts = [part.strip() for part in table.split(".")]
        if not all(parts):
            raise CartStudioError("The SQL table needs a name, such as data or sales.orders.")
        keywords = " ".join(self.grammar.tokenizer_class.KEYWORDS).split()
        return ".".join(
            part
            if re.fullmatch(r"[A-Za-z_][A-Za-z_0-9]*", part) and part.upper() not in keywords
            else self.name(part)
            for part in parts
        )

    def _name(self, name: str) -> str:
        return self.write(exp.to_identifier(name, quoted=True))

    def _literal(self, value: object) -> str:
        text = self.write(exp.convert(value))
        is_unicode = isinstance(value, str) and self.dialect.sqlglot_name == "tsql"
        return f"N{text}" if is_unicode else text


def _threshold(column: Column, threshold: float) -> str:
    if column.kind == "date":
        return f"'{column.show(threshold)}'"
    if column.kind == "time":
        microseconds = round(threshold * 1e6)
        microseconds -= microseconds / 1e6 > threshold
        return f"'{str(np.datetime64(microseconds, 'us')).replace('T', ' ')}'"
    text = column.show(threshold)
    # Without an exponent it is read as a decimal, and long decimals are converted inexactly.
    return f"{text}e0" if len(text) > _EXACT_DIGITS and "e" not in text else text
