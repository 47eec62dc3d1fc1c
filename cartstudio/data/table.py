"""A table as it was read, and the choices that steer reading."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.steps import NewColumn, Recode, Rename, Scale, StatedCondition, Step
from cartstudio.messages import Message
from cartstudio.notices import Notice

Kind = Literal["number", "date", "duration", "category"]  # A time of day is a duration too.
DecimalMark = Literal[".", ","]
DateOrder = Literal["day-first", "month-first"]
Quote = Literal['"', "'"]
# The forms of a value that a reading may not know, and what becomes of each if it does not:
# - A limit, such as <70, is a blank.
# - A labelled number, such as 99 for "Refused", is read from its label.
# - An odd unit, such as 9 months among years, is dropped from its number.
# - A date with a word for the year, or with a zone of one digit, is a blank.
ValueForm = Literal["limit", "labelled-number", "odd-unit", "rare-date"]

# Not translated: projects save these names of tables that have no file.
PASTED, DRAWING = "Pasted table", "Drawing"
_READINGS = "cartstudio readings"  # Not translated: it is a key in a frame's attributes.


@dataclass(frozen=True)
class ColumnChoice:
    """What the user decided about one column. None leaves it to the reader."""

    kind: Kind | None = None
    order: tuple[str, ...] = ()
    merge_spellings: bool = True
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    # This says whether NA, ? and the like are blanks in a category.
    markers_are_blank: bool | None = None
    blank_codes: tuple[float, ...] | None = None  # These numbers, such as 999, stand for a blank.


@dataclass(frozen=True)
class ImportOptions:
    """What the user decided about the file. None leaves it to the reader."""

    sheet: str | None = None
    # It is counted from 1, as in the file, and 0 means that there is none.
    header_row: int | None = None
    separator: str | None = None
    encoding: str | None = None
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    columns: Mapping[str, ColumnChoice] = field(default_factory=dict)
    keep_all_rows: bool = False  # This keeps even the rows that look like totals, units or notes.
    skip_hidden_rows: bool = False
    unsplit: tuple[str, ...] = ()  # These tick-all answers stay one column.
    # A tree reads new files by these three as well, as they decide its columns' names and values.
    quote: Quote | None = None  # The character that may enclose a field of a text file.
    plain_headings: bool = False  # Labels and further heading rows do not name the columns.
    ignore_formats: bool = False  # Stored values are not converted to what their program shows.


@dataclass(frozen=True)
class FileStyle:
    """How the file as a whole is written. None where it does not show."""

    separator: str | None = None
    encoding: str | None = None
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    # These are as the user chose them in `ImportOptions`.
    quote: Quote | None = None
    plain_headings: bool = False
    ignore_formats: bool = False


@dataclass(frozen=True)
class Magnitudes:
    """The least, median and greatest size of a column's numbers, signs and zeros apart."""

    low: float
    middle: float
    high: float
    has_negatives: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        if min(self.low, self.middle, self.high) <= 0:  # This happens only in a damaged project.
            raise ValueError("sizes above 0")

    def cover(self, some: "Magnitudes") -> bool:
        """Tell whether `some` could describe a subset of this column's rows."""
        return some.high <= self.high and some.middle >= self.low


@dataclass(frozen=True)
class Declared:
    """What is known of a column apart from its cells, mostly because its file says so."""

    # This maps each code to what it stands for.
    labels: Mapping[str, str] = field(default_factory=dict)
    measure: Literal["nominal", "ordinal", "scale"] | None = None
    order: tuple[str, ...] = ()
    role: Literal["target", "weight"] | None = None
    keeps_case: bool = False  # If it is set, BB and Bb are different values.
    is_code: bool = False  # Its numbers name places or kinds, and so are categories.
    is_drawn: bool = False  # The user drew its values in the plot; see `drawing.py`.


@dataclass(frozen=True)
class Tick:
    """One option of a tick-all answer, which a yes/no column stands for."""

    question: str  # This is the name that the column of whole answers would have.
    option: str
    separators: str  # Any of these characters ends an option.
    is_exhaustive: bool = True  # Every option that was ticked got a column.
    # These longer options name this one, as "Apps (chat, mail, maps)" names mail.
    within: tuple[str, ...] = ()


@dataclass(frozen=True)
class Reading:
    """How one column was read, so that another file's column can be read the same way."""

    kind: Kind
    merge_spellings: bool = True
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    blank_markers: tuple[str, ...] = ()  # These texts were read as blanks.
    # This maps each spelling as typed to the value that it was merged with.
    spellings: Mapping[str, str] = field(default_factory=dict)
    proven: bool = False  # The column's own cells showed its decimal mark or date order.
    kept_markers: tuple[str, ...] = ()  # These texts, such as NA, were real values.
    values: tuple[str, ...] = ()  # These are a category's values, if they are few and repeat.
    blank_codes: tuple[float, ...] = ()
    # If this is 1, <70 was read as 69.9. It is None if the column had no such limit.
    limit_decimals: int | None = None
    declared: Declared = Declared()
    tick: Tick | None = None
    unknown_forms: tuple[ValueForm, ...] = ()  # The tree was grown without these.
    heading: str | None = None  # It is exactly as the file has it, or None if there was no file.
    file: FileStyle = FileStyle()
    units: tuple[str, ...] = ()  # This is the currency, measure or % beside the numbers.
    magnitudes: Magnitudes | None = None
    # These short texts among numbers or dates were also read as blanks.
    strays: tuple[str, ...] = ()
    # What stood beside the digits: marks, signs and words. See `number_signs` and `date_signs`.
    signs: tuple[str, ...] = ()
    is_weight: bool = False  # The file declares that its rows are weighted by this column.
    # Only a prepared column, which no file has, has a derivation.
    derivation: "Derivation | None" = None

    @property
    def decimal_mark(self) -> DecimalMark:
        """This is the decimal mark of a value that is written in this column's style."""
        return self.decimal or self.file.decimal or ("," if self.file.separator == ";" else ".")

    @property
    def is_made(self) -> bool:
        """Return whether a step made its values, so that their words are the program's own."""
        made = self.derivation
        if made and isinstance(made.step, Rename | Recode):
            return made.inputs[0].reading.is_made
        return made is not None and isinstance(made.step, NewColumn)

    @property
    def is_percent(self) -> bool:
        """Return whether the file gave its numbers in percent. They are held as shares."""
        return self.kind == "number" and self.units[:1] == ("%",)

    @property
    def is_indicator(self) -> bool:
        """Return whether its numbers are all 0 or 1, so that true and false can stand for them."""
        sizes = self.magnitudes
        if sizes is None or sizes.has_negatives or self.units:
            return False
        return sizes == Magnitudes(1, 1, 1)


@dataclass(frozen=True)
class Input:
    """A column as a step found it."""

    name: str
    reading: Reading
    scale: Scale
    categories: tuple[str, ...] = ()  # These are the values that the step tells apart.


@dataclass(frozen=True)
class Derivation:
    """How a column or a filter is made, right back to the file's own columns."""

    step: Step
    inputs: tuple[Input, ...]
    categories: tuple[str, ...] = ()
    is_ordered: bool = False

    def __post_init__(self) -> None:
        if not self.inputs or len(self.inputs) != len(self.step.columns):
            raise ValueError("an input for each of the step's columns")

    @property
    def is_category(self) -> bool:
        return bool(self.categories)


@dataclass(frozen=True)
class Shareable:
    """The steps and filters as they may leave the project, with no value that points to one row."""

    # The keys are places among all the steps.
    steps: Mapping[int, Step] = field(default_factory=dict)
    scope: Derivation | None = None
    stated: tuple[StatedCondition, ...] = ()  # It has every condition, even one that `scope` lacks.


@dataclass(frozen=True, eq=False)
class Table:
    """Numbers are numeric, dates datetime64, durations timedelta64, and the rest categories."""

    frame: pd.DataFrame
    notices: tuple[Notice[ImportOptions], ...]
    name: str
    path: Path | None  # It is None for pasted cells.
    row_numbers: NDArray[np.int32]  # This is each row's number in the file, counted from 1.
    readings: Mapping[str, Reading]
    options: ImportOptions  # These are the options that the user asked for.
    found: ImportOptions  # These are the options as used, with the reader's own choices filled in.
    sheets: tuple[str, ...]
    # The cells as typed, for just the columns that cannot be retyped from `frame` alone.
    originals: pd.DataFrame
    # The text of pasted cells, which have no file to be read again from. It holds every row.
    pasted: str = field(default="", repr=False)
    # The rest is for a prepared table.
    source: "Table | None" = None  # This is the table as it was read.
    steps: tuple[Step, ...] = ()
    # This says why each skipped step was skipped, by the step's place.
    skipped: Mapping[int, Message] = field(default_factory=dict)
    scope: Derivation | None = None  # This joins all the filters into one.
    shareable: Shareable = Shareable()
    # This marks the rows that pass the filters, and is None if they all do.
    is_inside: NDArray[np.bool_] | None = None

    def __post_init__(self) -> None:
        # The frame carries its readings to `grow` and `predict`, as JSON so that pandas can copy
        # and save them. Categories are left out, or they would outlive a dropped column.
        brief = {
            name: replace(reading, spellings={}, values=(), derivation=None)
            for name, reading in self.readings.items()
        }
        self.frame.attrs[_READINGS] = msgspec.json.encode(brief).decode()

    @property
    def raw(self) -> "Table":
        return self.source or self

    @cached_property
    def inside(self) -> "Table":
        """This is the table without the rows that the filters leave out."""
        if self.is_inside is None:
            return self
        rows = np.flatnonzero(self.is_inside)

        def kept(column: "pd.Series[Any]") -> Any:
            values = column.array.take(rows)
            is_category = isinstance(values, pd.Categorical)
            return pd.Categorical(values).remove_unused_categories() if is_category else values

        frame, originals = (
            frame_of({str(name): kept(column) for name, column in each.items()}, len(rows))
            for each in (self.frame, self.originals)
        )
        numbers = self.row_numbers[rows]
        return replace(self, frame=frame, originals=originals, row_numbers=numbers, is_inside=None)


def frame_of(columns: Mapping[str, Any], rows: int) -> pd.DataFrame:
    """Return a frame that shares the columns' memory, and has its rows even if it has no column."""
    frame = pd.DataFrame(columns, index=pd.RangeIndex(rows), copy=False)
    frame.columns = pd.Index(list(columns), dtype="str")
    return frame


def reading_of(column: "pd.Series[Any]") -> Reading | None:
    """Say how a column of a table's frame was read; None for one from any other frame."""
    return _decoded(column.attrs.get(_READINGS, "{}")).get(str(column.name))


def readings_of(frame: pd.DataFrame) -> Mapping[str, Reading]:
    return _decoded(frame.attrs.get(_READINGS, "{}"))


@lru_cache(maxsize=4)
def _decoded(text: str) -> dict[str, Reading]:
    return msgspec.json.decode(text, type=dict[str, Reading])
