"""One column on its way from cells to values, and what is known about the file around it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.cells import Cells, Distinct, Indices, Mask, decoded
from cartstudio.data.phrases import rows_named, some_quoted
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
from cartstudio.notices import Notice
from cartstudio.words import listing, quoted

Remedy = tuple[str, ImportOptions | None]  # a label, and the options that it applies
NO_REMEDY: Remedy = ("", None)


@dataclass(frozen=True)
class FileContext:
    options: ImportOptions
    row_numbers: Indices
    separator: str | None
    trained: Mapping[str, Reading] = field(default_factory=dict)
    # For the columns that the text reader has already converted to numbers.
    decimal_marks: Mapping[str, DecimalMark | None] = field(default_factory=dict)
    is_file: bool = True  # False for cells typed in or passed from Python
    declared: Mapping[str, Declared] = field(default_factory=dict)
    # What the file's other columns show:
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    blank_markers: frozenset[str] = frozenset()


@dataclass(frozen=True)
class TypedColumn:
    values: "NDArray[Any] | pd.Categorical[Any]"
    reading: Reading
    notices: tuple[Notice[ImportOptions], ...]
    original: Cells | None  # the text, if `values` cannot stand in for it
    unsure: bool  # the file's other columns could change this reading


class RawColumn:
    def __init__(self, name: str, cells: Cells, context: FileContext) -> None:
        self.name = name
        self.cells = cells
        self.context = context
        self.choice = context.options.columns.get(name, ColumnChoice())
        self.trained = context.trained.get(name)
        self.declared = context.declared.get(name, Declared())
        self.old_rules = context.options.old_rules or bool(self.trained and self.trained.old_rules)
        self.wider_rules = not self.old_rules and (not self.trained or self.trained.wider_rules)
        self.codes: Cells | None = None  # the cells as stored, once labels have replaced them
        self.unsure = False
        self._notices: list[Notice[ImportOptions]] = []

    @property
    def kind(self) -> Kind | None:
        """The kind that it must have, if that is not left to the reader."""
        if self.choice.kind is None and self.choice.order:
            return "category"
        return self.choice.kind or (self.trained.kind if self.trained else None)

    @cached_property
    def distinct(self) -> Distinct:
        return Distinct(self.cells)

    def rows(self, chosen: Mask) -> str:
        """Names the rows that hold the chosen texts."""
        return rows_named(self.context.row_numbers[self.distinct.by_row(chosen, False)])

    def examples(self, chosen: Mask, most: int = 3) -> str:
        """Quotes the chosen texts, or the first few, with their rows."""
        places = np.flatnonzero(chosen)
        texts = self.distinct.texts(chosen, most)
        if len(places) > most:
            return f"{some_quoted(texts[:2])} among others, in {self.rows(chosen)}"
        each = (np.arange(len(chosen)) == place for place in places)
        return listing(
            [f"{quoted(text)} in {self.rows(one)}" for text, one in zip(texts, each, strict=True)]
        )

    def first_example(self, chosen: Mask) -> str:
        place = int(chosen.argmax())
        row = self.context.row_numbers[(self.distinct.codes == place).argmax()]
        return f"{quoted(self.distinct.text[place].as_py())} in row {row}"

    def remedy(self, label: str, **changes: Any) -> Remedy:
        """The options with these changes to this column's `ColumnChoice`."""
        options = self.context.options
        choice = replace(self.choice, **changes)
        return label, replace(options, columns={**options.columns, self.name: choice})

    def note(
        self,
        template: str,
        remedy: Remedy = NO_REMEDY,
        *,
        facts: Mapping[str, str] | None = None,
        **cells: str,
    ) -> None:
        """Adds a notice about this column. Other keywords are taken to show its cells."""
        self._notices.append(Notice(template, self.name, facts or {}, cells, *remedy))

    def note_blanks(self, markers: Mask, remedy: Remedy = NO_REMEDY) -> None:
        if markers.any():
            self.note("In {column}, read as blank: {cells}.", remedy, cells=self.examples(markers))

    def note_infinity(self, rows: str) -> None:
        self.note("In {column}, infinity was read as blank in {rows}.", facts={"rows": rows})

    def finish(
        self, values: "NDArray[Any] | pd.Categorical[Any]", reading: Reading, keep_text: bool
    ) -> TypedColumn:
        if reading.kind == "number":
            reading = replace(
                reading,
                magnitudes=magnitudes_of(np.asarray(values)),
                is_weight=self.declared.role == "weight",
            )
        reading = replace(
            reading, declared=self.declared, old_rules=self.old_rules, wider_rules=self.wider_rules
        )
        original = decoded(self.cells) if keep_text or self.unsure else None
        original = original if self.codes is None else decoded(self.codes)
        return TypedColumn(values, reading, tuple(self._notices), original, self.unsure)
