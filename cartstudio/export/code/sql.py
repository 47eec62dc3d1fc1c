"""The tree as one SELECT, for classifying a table where it lives."""

import math
import re
from collections.abc import Iterable

from cartstudio import words
from cartstudio.data.preparing.replaying import raw_readings
from cartstudio.errors import CartStudioError
from cartstudio.export.code.dialects import SPOKEN
from cartstudio.export.code.questions import Among, Cut, Question, questions_at
from cartstudio.export.code.sql_values import CleanValues, Quoter
from cartstudio.export.options import DIALECTS, ExportOptions
from cartstudio.progress import Progress
from cartstudio.project.added_columns import free_names
from cartstudio.project.new_row_filter import NewRowFilter
from cartstudio.project.state import Project
from cartstudio.tree.core.columns import Column, number_text

_HEADER = """\
-- A {kind} tree of {leaves} for {dialect}, from CART Studio.
-- Values are read as the training file wrote them, or as numeric and date types. A row with a
-- value that cannot be read gets no prediction, and its note names the column.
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
        self.tree = project.tree
        self.flagging = project.flagging
        self.readings = raw_readings(project.readings, project.scope)
        new_rows = NewRowFilter.of(project)
        self.scope = new_rows.scope
        self.filter_text = new_rows.text
        self.progress = progress
        self.columns = project.tree.schema.columns
        self.title = DIALECTS[dialect]
        self.dialect = SPOKEN[dialect]
        self.quoter = Quoter(self.dialect)
        self.name = self.quoter.name
        self.literal = self.quoter.literal

    def text(self, table: str) -> str:
        self._refuse_clashing_names()
        taken = [*self.readings, *(column.name for column in self.columns)]
        used = [self.columns[at] for at in self.tree.used_columns]
        values = CleanValues(used, self.scope, self.quoter, self.progress)
        note = values.note() if used or self.scope else "NULLIF('', '')"
        is_unreadable = "\n      OR ".join(values.unreadable)
        added = {"note": note, "prediction": self._case(self._literals(), is_unreadable)}
        if self.flagging:
            flags = [str(int(flag)) for flag in self.flagging.is_flagged]
            flagged = self._case(flags, is_unreadable)
            added["flagged"] = f"v.cart_inside * {flagged}" if self.scope else flagged
        names = free_names(list(added), [*taken, self.tree.schema.target.name])
        lines = (
            f"  {values.selected(expression)} AS {name.replace(' ', '_')}"
            for expression, name in zip(added.values(), names, strict=True)
        )
        kind = "regression" if self.tree.schema.target.is_number else "classification"
        text = (
            _HEADER.format(kind=kind, leaves=words.leaves(self.tree.leaf_count), dialect=self.title)
            + self._filter_comment()
            + "SELECT\n"
            + ",\n".join(["  d.*", *lines])
            + f"\nFROM {self._table(table)} AS d{values.joins()};\n"
        )
        if len(text) > (self.dialect.most_characters or math.inf):
            raise self._too_large(f"{self.dialect.most_characters:,} characters")
        if "\0" in text:
            raise CartStudioError("A name or value holds a NUL character, which SQL cannot hold.")
        return text

    def _filter_comment(self) -> str:
        """On one line, with nothing that a client would take for an escape or a variable."""
        text = " ".join(self.filter_text.split()).replace("\\", "/").replace("$", "$ ")
        return f"-- It is for {text}. Other rows get a note, and no flag.\n" if text else ""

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

    def _case(self, answers: list[str], is_unreadable: str) -> str:
        """A split's deepest branch goes on in the same CASE, so even a long chain stays flat."""
        tree = self.tree
        last = self._deepest_children()
        lines = []
        waiting: list[tuple[str, int | None, int]] = [("", 0, 1)]  # opening, node, indent
        while waiting:
            opening, node, indent = waiting.pop()
            line = "  " * indent + opening
            if node is None or tree.is_leaf[node]:
                lines.append(line if node is None else line + answers[node])
                continue
            lines.append(f"{line}CASE")
            if node == 0 and is_unreadable:
                lines.append(f"    WHEN {is_unreadable} THEN NULL")
            steps: list[tuple[str, int | None, int]] = []
            while not tree.is_leaf[node]:
                self.progress.report("Writing the SQL", len(lines) / tree.size / 2)
                for question in questions_at(tree, node, last[node]):
                    steps.append((f"WHEN {self._ask(question)} THEN ", question.child, indent + 1))
                node = last[node]
            waiting += reversed([*steps, ("ELSE ", node, indent + 1), ("END", None, indent)])
        return "\n".join(lines).lstrip()

    def _literals(self) -> list[str]:
        """Each node's prediction."""
        tree = self.tree
        target = tree.schema.target
        if target.is_number:
            return [_exact(mean) for mean in tree.mean_value.prediction.tolist()]
        is_mixed = len({type(label) for label in target.labels} - {float}) > 1
        labels = [self.literal(each) for each in (target.classes if is_mixed else target.labels)]
        return [labels[at] for at in tree.class_value.prediction.tolist()]

    def _deepest_children(self) -> list[int]:
        """For each split, the child whose CASE has the most levels; the later one on a tie."""
        tree = self.tree
        last = [0] * tree.size
        levels = [0] * tree.size
        others = [0] * tree.size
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

    def _table(self, table: str) -> str:
        """Plain names stay unquoted, so that the database folds their case as it usually does."""
        parts = [part.strip() for part in table.split(".")]
        if not all(parts):
            raise CartStudioError("The SQL table needs a name, such as data or sales.orders.")
        keywords = " ".join(self.quoter.grammar.tokenizer_class.KEYWORDS).split()
        return ".".join(
            part
            if re.fullmatch(r"[A-Za-z_][A-Za-z_0-9]*", part) and part.upper() not in keywords
            else self.name(part)
            for part in parts
        )


def _threshold(column: Column, threshold: float) -> str:
    if column.kind != "number":  # counted in days or seconds
        return f"{number_text(threshold)}e0 /* {column.show(threshold)} */"
    return _exact(threshold)


def _exact(number: float) -> str:
    text = number_text(number)
    # Without an exponent it is read as a decimal, and long decimals are converted inexactly.
    return f"{text}e0" if len(text) > _EXACT_DIGITS and "e" not in text else text
