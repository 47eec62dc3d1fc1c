"""The steps that prepare a table, as plain data that a project file can hold."""

import math
from collections.abc import Collection, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct, structs

# How a value is counted: a date in days since 1970, a time or a duration in seconds.
Scale = Literal["number", "date", "time", "duration", "category"]
Comparison = Literal["in", "not in", "<=", "<", ">", ">=", "=", "<>", "blank", "filled"]
Operation = Literal[
    "sum",
    "difference",
    "ratio",
    "product",
    "year",
    "quarter",
    "month",
    "day",
    "weekday",
    "hour",
    "days",
    "ranges",
    "blank",
    "contains",
]

ARITHMETIC = {"sum": "+", "difference": "-", "ratio": "/", "product": "*"}
DATE_PARTS = ("year", "quarter", "month", "day", "weekday", "hour")
MOST_CUTS = 30


class Condition(Struct, frozen=True):
    column: str
    comparison: Comparison
    values: tuple[str, ...] = ()
    number: float = 0.0
    scale: Scale = "number"  # This is the scale of `number`.
    or_blank: bool = False

    def __post_init__(self) -> None:
        if not math.isfinite(self.number):
            raise ValueError("a finite number")


class StatedCondition(Struct, frozen=True):
    """A condition as it may be stated outside the project, with no value that points to one row."""

    condition: Condition
    withheld: int = 0  # How many more values it lists.
    is_made: bool = False  # A step worded its values.


class Filter(Struct, frozen=True, tag="filter"):
    """Keeps the rows that meet every condition."""

    conditions: tuple[Condition, ...]

    def __post_init__(self) -> None:
        if not self.conditions:
            raise ValueError("a condition")

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(condition.column for condition in self.conditions)


class NewColumn(Struct, frozen=True, tag="column"):
    name: str
    operation: Operation
    columns: tuple[str, ...]
    cuts: tuple[float, ...] = ()  # Each is the top of a range.
    word: str = ""

    def __post_init__(self) -> None:
        wanted = 2 if self.operation in (*ARITHMETIC, "days") else 1
        takes_more = self.operation in ("sum", "product")
        if len(self.columns) < wanted or (len(self.columns) > wanted and not takes_more):
            raise ValueError("as many columns as the operation takes")
        if list(self.cuts) != sorted(set(self.cuts)) or bool(self.cuts) != (
            self.operation == "ranges"
        ):
            raise ValueError("rising cuts, for ranges alone")


class Recode(Struct, frozen=True, tag="values"):
    """Changes the values of like columns in place."""

    columns: tuple[str, ...]
    changes: dict[str, str | None]  # None is a blank.
    rest: str | None = None  # Any other value becomes this or, with None, stays.
    order: tuple[str, ...] = ()

    @property
    def only_blanks(self) -> bool:
        """Return whether it only turns values into blanks, which leaves a column of numbers as
        numbers.
        """
        return not (self.rest or self.order or any(self.changes.values()))

    def changed(self, value: str) -> str | None:
        if value in self.changes:
            return self.changes[value]
        return value if self.rest is None or value in self.changes.values() else self.rest


class Rename(Struct, frozen=True, tag="rename"):
    column: str
    name: str

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)


Step: TypeAlias = Filter | NewColumn | Recode | Rename


def exact_text(number: float) -> str:
    """Return a number as a step's values spell it, in every language."""
    return repr(float(number) + 0.0).removesuffix(".0")


def steps_behind(steps: Sequence[Step], names: Collection[str]) -> tuple[Step, ...]:
    """Return the filters, and just those other steps that they or the named columns depend on."""
    needed = set(names)
    kept = []
    for step in reversed(steps):
        if isinstance(step, Recode):
            step = structs.replace(step, columns=tuple(n for n in step.columns if n in needed))
        elif not isinstance(step, Filter):
            if step.name not in needed:
                continue
            needed.remove(step.name)
        if step.columns:
            needed.update(step.columns)
            kept.append(step)
    return tuple(reversed(kept))
