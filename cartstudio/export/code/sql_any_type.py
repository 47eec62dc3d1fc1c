"""SQL that reads a column of any type, even text as the training file wrote it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from sqlglot import exp

from cartstudio.export.code.derived_steps import as_in_file
from cartstudio.export.code.dialects import AnyTypeDialect
from cartstudio.export.code.questions import Spellings, plain_codes
from cartstudio.export.code.sql_values import CleanValues
from cartstudio.export.code.value_steps import blank_texts, steps_for, tick_steps
from cartstudio.progress import Progress
from cartstudio.tree.core.columns import Column
from cartstudio.wording.catalogue import _
from cartstudio.wording.row_notes import never_seen_note, unreadable_note


class AnyTypeValues(CleanValues):
    """A category comes out as its name and anything else as a number, with NULL for a blank."""

    def __init__(self, dialect: AnyTypeDialect, progress: Progress) -> None:
        super().__init__(dialect, progress)
        self._templates = dialect
        self._quantities: dict[tuple[str, str], str] = {}

    def expected(self) -> list[str]:
        return [
            _("Values are read as the training file wrote them, or as numeric and date types."),
            _("A row with a value that cannot be read gets no prediction, and a note says so."),
        ]

    def _raw_column(self, column: Column) -> str:
        raw = as_in_file(column)
        if not column.has_categories:
            return self._reference(self._quantity(raw, is_needed=True))
        prefix = self._new_prefix()
        value, is_unseen = self._category(raw, column.categories, prefix)
        self._note(f"{prefix}unseen", is_unseen, never_seen_note(column.name))
        return self._reference(value)

    def _tidy_text(self, column: Column) -> str:
        text = self._dialect.text.format(x=self._source(column))
        return f"COALESCE(LOWER(TRIM({self._templates.one_space.format(x=text)})), '')"

    def _place(self, column: Column) -> tuple[str, str]:
        prefix = self._new_prefix()
        name, is_unseen = self._category(column, range(1, len(column.categories) + 1), prefix)
        place = f"CASE WHEN {is_unseen} THEN 0 ELSE {self._reference(name)} END"
        self._add(f"{prefix}place", place, self._stage_of[name] + 1)
        return f"{prefix}place", prefix + ("value" if column.reading.tick else "text")

    def _quantity(self, column: Column, is_needed: bool) -> str:
        if known := self._quantities.get((column.name, column.kind)):
            return known
        prefix = self._new_prefix()
        text = self._add(f"{prefix}text", self._tidy_text(column))
        steps = steps_for(column, stores_serials=False)
        if any(each.name == "stored" for s in steps.values() for each in s.find_all(exp.Column)):
            self._add(f"{prefix}stored", self._templates.stored.format(x=self._source(column)))
        value = self._add_steps(steps, prefix)
        understood = self._reference(f"{prefix}understood") if "understood" in steps else value
        if is_needed:
            blanks = ", ".join(map(self._quoter.literal, blank_texts(column.reading)))
            condition = f"{understood} IS NULL AND {text} NOT IN ({blanks})"
            note = unreadable_note(column.name)
            self.unreadable.append(self._note(f"{prefix}unreadable", condition, note))
        self._quantities[column.name, column.kind] = f"{prefix}value"
        return f"{prefix}value"

    def _category(
        self, column: Column, results: Sequence[str | int], prefix: str
    ) -> tuple[str, str]:
        """`results` stand for the categories. Also returns the condition of an unseen value."""
        spellings = Spellings.of(column)
        text = self._add(f"{prefix}text", self._tidy_text(column))
        if tick := column.reading.tick:
            text = self._add_steps(tick_steps(tick), prefix)
            typed = text
        else:
            typed = self._dialect.text.format(x=self._source(column))
            if column.reading.declared.keeps_case:  # A stray space must not decide the case.
                typed = f"TRIM({typed})"
            typed = self._add(f"{prefix}typed", typed)
        stage = 1 + self._stage_of[prefix + ("value" if tick else "text")]
        value = ""
        codes = {code: spellings.loose[code] for code in plain_codes(spellings.loose)}
        if codes and not tick:
            value = self._looked_up(results, self._code(column, prefix, stage), codes, "", str)
            stage += 1
        value = self._looked_up(results, text, spellings.loose, value, self._quoter.literal)
        value = self._looked_up(results, typed, spellings.exact, value, self._quoter.literal)
        if not results and isinstance(results, range):  # A bare NULL would be of no numeric type.
            value = "NULLIF(0, 0)"
        value = self._add(f"{prefix}category", value, stage)
        blanks = ", ".join(map(self._quoter.literal, spellings.blanks))
        return f"{prefix}category", f"{value} IS NULL AND {text} NOT IN ({blanks})"

    def _code(self, column: Column, prefix: str, stage: int) -> str:
        """Return the cell as a number, since a numeric type may print the code 7 as 7.00 or
        $7.00.
        """
        stored = self._templates.stored.format(x=self._source(column))
        # In text, 2E1 is a code of its own and not 20.
        digits = f"REPLACE({self._reference(f'{prefix}text')}, 'e', 'x')"
        number = self._dialect.number.format(x=digits)
        return self._add(f"{prefix}code", f"COALESCE({stored}, {number})", stage)

    def _looked_up(
        self,
        results: Sequence[str | int],
        text: str,
        codes: Mapping[str, int | None],
        otherwise: str,
        write: Callable[[str], str],
    ) -> str:
        if not codes:
            return otherwise or "NULL"
        literal = self._quoter.literal
        by_code = defaultdict(list)
        for spelling, code in codes.items():
            self._progress.check()
            by_code[code].append(write(spelling))
        lines = ["CASE"]
        for code, spellings in by_code.items():
            category = literal(None if code is None else results[code])
            lines.append(f"  WHEN {text} IN ({', '.join(spellings)}) THEN {category}")
        return "\n    ".join([*lines, f"ELSE {otherwise} END" if otherwise else "END"])
