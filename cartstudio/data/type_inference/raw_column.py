"""One column on its way from cells to values, and what is known about the file around it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.cells import Cells, Distinct, Indices, Mask
from cartstudio.data.phrases import rows_named, some_quoted
from cartstudio.data.table import ColumnChoice, DateOrder, DecimalMark, ImportOptions, Kind, Reading
from cartstudio.data.values.scales import magnitudes_of
from cartstudio.notices import Notice
from cartstudio.words import listing, quoted


@dataclass(frozen=True)
class Context:
    options: ImportOptions
    row_numbers: Indices
    separator: str | None
    trained: Mapping[str, Reading] = field(default_factory=dict)
    # Of the columns that were text in the file, but come to be typed as numbers already.
    decimal_marks: Mapping[str, DecimalMark | None] = field(default_factory=dict)
    is_file: bool = True  # False for cells typed in or passed from Python
    # What the file's other columns show:
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    blank_markers: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Typed:
    values: "NDArray[Any] | pd.Categorical[Any]"
    reading: Reading
    notices: tuple[Notice[ImportOptions], ...]
    original: Cells | None  # the text, if `values` cannot stand in for it
    unsure: bool  # the file's other columns could change this reading


class RawColumn:
    def __init__(self, name: str, cells: Cells, context: Context) -> None:
        self.name = name
        self.cells = cells
        self.context = context
        self.choice = context.options.columns.get(name, ColumnChoice())
        self.trained = context.trained.get(name)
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

    def choosing(self, **changes: Any) -> ImportOptions:
        options = self.context.options
        choice = replace(self.choice, **changes)
        return replace(options, columns={**options.columns, self.name: choice})

    def note(
        self,
        template: str,
        label: str = "",
        remedy: ImportOptions | None = None,
        *,
        cells: Mapping[str, str] | None = None,
        **facts: str,
    ) -> None:
        label = label if remedy else ""
        self._notices.append(Notice(template, self.name, facts, cells or {}, label, remedy))

    def note_blanks(
        self, markers: Mask, label: str = "", remedy: ImportOptions | None = None
    ) -> None:
        if markers.any():
            cells = {"markers": self.examples(markers)}
            self.note("In {column}, read as blank: {markers}.", label, remedy, cells=cells)

    def typed(
        self, values: "NDArray[Any] | pd.Categorical[Any]", reading: Reading, keep_text: bool
    ) -> Typed:
        if reading.kind == "number":
            reading = replace(reading, magnitudes=magnitudes_of(np.asarray(values)))
        original = self.cells if keep_text or self.unsure else None
        return Typed(values, reading, tuple(self._notices), original, self.unsure)
