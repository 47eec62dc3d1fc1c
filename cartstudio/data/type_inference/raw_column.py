"""One column on its way from cells to values, and what is known about the file around it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.cells import Cells, Distinct, Indices, Mask, decoded
from cartstudio.data.table import (
    ColumnChoice,
    DateOrder,
    DecimalMark,
    Declared,
    ImportOptions,
    Kind,
    Reading,
)
from cartstudio.data.values.scales import magnitudes_of
from cartstudio.messages import Example, Examples, Message, Rows, message, some_rows
from cartstudio.notices import Notice

Remedy = tuple[Message | None, ImportOptions | None]  # A label, and the options that it applies.
NO_REMEDY: Remedy = (None, None)
# A notice keeps what it shows of a cell, and one more character to tell whether that is all.
QUOTED_LENGTH = 41
_MOST_EXAMPLES = 3


@dataclass(frozen=True)
class FileContext:
    options: ImportOptions
    row_numbers: Indices
    separator: str | None
    trained: Mapping[str, Reading] = field(default_factory=dict)
    # For the columns that the text reader has already converted to numbers.
    decimal_marks: Mapping[str, DecimalMark | None] = field(default_factory=dict)
    is_file: bool = True  # It is False for cells typed in or passed from Python.
    declared: Mapping[str, Declared] = field(default_factory=dict)
    # What the file's other columns show:
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    blank_markers: frozenset[str] = frozenset()
    blank_codes: frozenset[float] = frozenset()

    def kind_of(self, name: str) -> Kind | None:
        """Return the kind that the column must have, if that is not left to the reader."""
        choice = self.options.columns.get(name, ColumnChoice())
        if choice.kind is None and choice.order:
            return "category"
        return choice.kind or (self.trained[name].kind if name in self.trained else None)


@dataclass(frozen=True)
class TypedColumn:
    values: "NDArray[Any] | pd.Categorical[Any]"
    reading: Reading
    notices: tuple[Notice[ImportOptions], ...]
    original: Cells | None  # This is the text, if `values` cannot stand in for it.
    unsure: bool  # The file's other columns could change this reading.


class RawColumn:
    def __init__(self, name: str, cells: Cells, context: FileContext) -> None:
        self.name = name
        self.cells = cells
        self.context = context
        self.choice = context.options.columns.get(name, ColumnChoice())
        self.trained = context.trained.get(name)
        self.kind = context.kind_of(name)
        self.declared = context.declared.get(name, Declared())
        self.unknown_forms = self.trained.unknown_forms if self.trained else ()
        # These are the cells as stored, once labels have replaced them.
        self.codes: Cells | None = None
        self.unsure = False
        self._notices: list[Notice[ImportOptions]] = []

    def may_have(self, sign: str) -> bool:
        """Return whether a rare form is looked for. A new file has only those that training had."""
        return self.trained is None or sign in self.trained.signs

    @cached_property
    def distinct(self) -> Distinct:
        return Distinct(self.cells)

    def rows(self, chosen: Mask) -> Rows:
        """Return the rows that hold the chosen texts."""
        return some_rows(self.context.row_numbers[self.distinct.by_row(chosen, False)])

    def examples(self, chosen: Mask) -> Examples:
        """Return the chosen texts, or the first few of many, with their rows."""
        places = np.flatnonzero(chosen)
        are_many = len(places) > _MOST_EXAMPLES
        first = [
            self._example(place, self.rows(np.arange(len(chosen)) == place))
            for place in places[: _MOST_EXAMPLES - are_many].tolist()
        ]
        return {"first": first, "all_rows": self.rows(chosen) if are_many else None}

    def first_example(self, chosen: Mask) -> Example:
        place = int(chosen.argmax())
        row = self.context.row_numbers[(self.distinct.codes == place).argmax()]
        return self._example(place, some_rows([row]))

    def _example(self, place: int, rows: Rows) -> Example:
        line = " ".join(self.distinct.text[place].as_py().split())
        return {"text": line[:QUOTED_LENGTH], "rows": rows}

    def remedy(self, label: Message, **changes: Any) -> Remedy:
        """Return the options with these changes to this column's `ColumnChoice`."""
        options = self.context.options
        choice = replace(self.choice, **changes)
        return label, replace(options, columns={**options.columns, self.name: choice})

    def note(
        self,
        kind: str,
        remedy: Remedy = NO_REMEDY,
        *,
        facts: Mapping[str, object] | None = None,
        **cells: object,
    ) -> None:
        """Adds a notice about this column. Other keywords are taken to show its cells."""
        self._notices.append(Notice(kind, self.name, facts or {}, cells, *remedy))

    def note_blanks(self, markers: Mask, remedy: Remedy = NO_REMEDY) -> None:
        if markers.any():
            self.note("values.blanks", remedy, cells=self.examples(markers))

    def offer_categories(self) -> Remedy:
        return self.remedy(message("values.read_as_categories"), kind="category")

    def offer_numbers(self) -> Remedy:
        return self.remedy(message("values.read_as_numbers"), kind="number")

    def note_infinity(self, rows: Rows) -> None:
        self.note("values.infinity", facts={"rows": rows})

    def finish(
        self, values: "NDArray[Any] | pd.Categorical[Any]", reading: Reading, keep_text: bool
    ) -> TypedColumn:
        if reading.kind == "number":
            reading = replace(
                reading,
                magnitudes=magnitudes_of(np.asarray(values)),
                is_weight=self.declared.role == "weight",
            )
        reading = replace(reading, declared=self.declared, unknown_forms=self.unknown_forms)
        original = decoded(self.cells) if keep_text or self.unsure else None
        original = original if self.codes is None else decoded(self.codes)
        return TypedColumn(values, reading, tuple(self._notices), original, self.unsure)
