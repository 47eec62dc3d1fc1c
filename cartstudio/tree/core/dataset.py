"""A table's predictors and classes, ready for growing."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.checks.counts_and_weights import amounts_in, written_out
from cartstudio.data.checks.roles import Roles
from cartstudio.data.matching import match_known
from cartstudio.data.table import Reading, readings_of
from cartstudio.errors import CartStudioError
from cartstudio.messages import message, some
from cartstudio.threads import in_parallel
from cartstudio.tree.core.coded import Values
from cartstudio.tree.core.columns import Column, encode_together
from cartstudio.tree.core.kernels.records import Floats, Ints, Totals
from cartstudio.tree.core.target import NO_CLASS, Kind, Target

if TYPE_CHECKING:
    from cartstudio.tree.engines.base import Engine

_SHARED_ABOVE_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Dataset:
    """The encoded columns. They hold every row of the table, also those with a blank class."""

    columns: tuple[Column, ...]
    target: Target
    # There is an array for each column. Number columns share the frame's memory.
    values: tuple[Values, ...]
    classes: Ints
    frequencies: Ints | None = None  # This is how many rows each line of the table stands for.
    weights: Floats | None = None  # The weights above 0 are scaled to a mean of 1.
    groups: Ints | None = None  # Rows of one group stay together in any resampling.
    # These are set when a number is predicted. Every row that has one is then of class 0.
    outcomes: Floats | None = None
    times: Floats | None = None  # These decide which rows are the latest, to be held out.
    roles: Roles = field(default_factory=Roles)
    # These are what was observed, from which the outcomes come. See `Target.responses`.
    responses: Floats = field(default_factory=lambda: np.zeros((0, 0)))
    # With a treatment, this share of each line measures the segments, and the rest chooses them.
    measuring: Floats = field(default_factory=lambda: np.zeros(0))
    # The halves are drawn by these, which include any unticked columns, so a tick moves no row.
    descriptions: tuple[tuple[Column, Values], ...] = ()
    # If chance drew the arms, none of these tells them apart. They too include unticked columns.
    background: tuple[tuple[Column, Values], ...] = ()

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        target: str | Target,
        predictors: Sequence[str],
        ranges: int | Sequence[float] | None = None,
        readings: Mapping[str, Reading] | None = None,
        kind: Kind = "classes",
        roles: Roles | None = None,
    ) -> "Dataset":
        """Classes and categories are those of the table written out."""
        roles = roles or Roles()
        rows = written_out(frame, roles)

        def counted(name: str) -> "pd.Series[Any]":
            return frame[name] if rows is None else frame[name].take(rows)

        if isinstance(target, Target):
            goal = target
        else:
            reading = (readings or {}).get(target)
            goal = Target.asked_for(target, counted(target), kind, ranges, reading)
        if readings and goal.name in readings and readings[goal.name].is_made:
            goal = replace(goal, is_made=True)
        if not predictors:
            raise CartStudioError(message("checkup.no_usable_column", target=goal.name))

        def encoded(name: str) -> tuple[Column, Values]:
            column = Column.of(name, counted(name))
            if readings:  # These have the spellings too, which a frame does not carry.
                column = replace(column, reading=readings[name])
            return column, column.encode_narrowly(frame[name])

        threads = None if len(frame) > _SHARED_ABOVE_ROWS else 1
        columns, values = zip(*in_parallel(encoded, predictors, threads), strict=True)
        data = cls.labelled_by(columns, goal, values, [frame[name] for name in goal.names])
        if goal.treatment:
            used = dict(zip(predictors, zip(columns, values, strict=True), strict=True))
            names = [name for name in frame.columns if name not in goal.names]
            earlier = [n for n in names if n in used or roles.of(n).precedes_treatment]
            known = {name: used.get(name) or encoded(name) for name in earlier}
            described = (known[n] for n in earlier if n in used or roles.of(n).describes_rows)
            data = replace(data, descriptions=tuple(described), background=tuple(known.values()))
        return replace(data, roles=roles).with_amounts(frame)

    @classmethod
    def labelled_by(
        cls,
        columns: tuple[Column, ...],
        target: Target,
        values: Sequence[Floats],
        truth: Sequence["pd.Series[Any]"],
    ) -> "Dataset":
        """`truth` has a series for each of the target's `names`. A row needs them all."""
        responses = target.responses(truth)
        classes = target.encode(truth[0])
        for second in responses[1:]:
            classes[~np.isfinite(second)] = NO_CLASS
        outcomes = target.outcome.numbers(responses)
        return cls(columns, target, tuple(values), classes, outcomes=outcomes, responses=responses)

    @property
    def engine(self) -> "Engine":
        return self.target.outcome.engine

    @property
    def truth(self) -> NDArray[Any]:
        """Return each row's outcome as the engine has it: the number of its class, or an amount."""
        return self.engine.truth(self)

    def with_amounts(self, frame: pd.DataFrame) -> "Dataset":
        """Return the same data with the counts and weights that the frame gives."""
        frequencies, weights = amounts_in(frame, self.roles)
        data = replace(self, frequencies=frequencies, weights=weights)
        if weights is None or not len(data.labelled):
            return data
        return replace(data, weights=weights / weights[data.labelled].mean())

    def rows_counted(self, rows: Ints) -> int:
        """Work out how many rows these lines of the table stand for."""
        if self.weights is not None:
            rows = rows[self.weights[rows] > 0]
        return len(rows) if self.frequencies is None else int(self.frequencies[rows].sum())

    @cached_property
    def labelled(self) -> Ints:
        """Return the rows that have a class and a weight, each as often as it counts."""
        is_used = self.classes != NO_CLASS
        if self.weights is not None:
            is_used &= self.weights > 0
        rows = np.flatnonzero(is_used)
        return rows if self.frequencies is None else np.repeat(rows, self.frequencies[rows])

    @property
    def is_whole(self) -> bool:
        """Return whether `labelled` is simply every row."""
        return self.frequencies is None and len(self.labelled) == len(self.classes)

    def weights_of(self, rows: Ints) -> Floats | None:
        return None if self.weights is None else self.weights[rows]

    def weights_or_ones(self, rows: Ints) -> Floats:
        return np.ones(len(rows)) if self.weights is None else self.weights[rows]

    def class_counts(self, rows: Ints) -> Ints:
        return np.bincount(self.classes[rows], minlength=self.target.class_count)

    def totals(self, rows: Ints) -> Totals:
        return np.asarray(self.totals_by(rows, np.zeros(len(rows), np.int64), 1)[0])

    def totals_by(self, rows: Ints, bins: Ints, size: int) -> Totals:
        """Total, for each bin, the figures that add up over rows.

        They are the weight of each class or, for a number, the weighted sums of the powers 0 to 4
        of its distance from `centre`.
        """
        return self.engine.totals_by(self, rows, bins, size)

    @property
    def numbers(self) -> Floats:
        """These are the numeric outcomes. Only code for regression trees may ask for them."""
        assert self.outcomes is not None
        return self.outcomes

    @cached_property
    def centre(self) -> float:
        return float(self.numbers[self.labelled].mean())


def with_text_names(frame: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise CartStudioError(message("checkup.not_a_frame", given=type(frame).__name__))
    names = pd.Index([str(name) for name in frame.columns])
    if not names.is_unique:
        raise CartStudioError(message("checkup.repeated_name", name=names[names.duplicated()][0]))
    return frame.set_axis(names, axis="columns")


def find_columns(
    frame: pd.DataFrame,
    wanted: Sequence[Hashable],
    lacking: str = "checkup.no_such_column",
    trained: Mapping[str, Reading] | None = None,
) -> list[str]:
    """Return the frame's own names for the wanted columns, whatever their case, label or heading.

    `lacking` is the kind of message that is raised if some are missing.
    """
    names = [str(name) for name in wanted]
    trained = trained or {}
    own = {name: each for name, each in readings_of(frame).items() if name in frame}
    headings = {name: each.heading for name, each in own.items() if not each.tick}
    found = match_known(
        {name: trained.get(name) for name in names},
        {name: headings.get(name) for name in frame.columns},
    )
    # An option that nobody ticked has no column, but the others show who answered.
    asked = {
        each.tick.question: name
        for name, each in own.items()
        if each.tick and each.tick.is_exhaustive
    }
    for name, reading in trained.items():
        if reading.tick and reading.tick.question in asked:
            found.setdefault(name, asked[reading.tick.question])
    if missing := [name for name in names if name not in found]:
        present = some(list(frame.columns), 12)
        raise CartStudioError(message(lacking, missing=some(missing, 8), present=present))
    return [found[name] for name in names]


def encode_columns(
    frame: pd.DataFrame,
    columns: Sequence[Column],
    needed: Sequence[int],
    lacking: str = "checkup.no_needed_column",
) -> list[Floats]:
    """Encode the needed columns of another table, and leave the rest blank."""
    trained = {columns[at].name: columns[at].reading for at in needed}
    names = find_columns(frame, [columns[at].name for at in needed], lacking, trained)
    blank: Any = np.broadcast_to(np.nan, len(frame))
    values = [blank] * len(columns)
    encoded = encode_together([columns[at] for at in needed], [frame[name] for name in names])
    for at, own in zip(needed, encoded, strict=True):
        values[at] = own
    return values
