"""Points that the user draws in the plot, as a table."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from cartstudio.data.table import Declared, ImportOptions, Reading, Table, frame_of

# Not translated: these are the names of the columns and of the classes, which projects save.
ACROSS, UP, SHAPE = "A", "B", "C"
SHAPES = ("circle", "triangle")
SIDE = 10.0  # Both axes run from 0 to this.
STEP = 0.1  # Points lie on a grid, so that the tree's cuts are short numbers.

_DRAWN = Declared(is_drawn=True)
_READINGS = {
    ACROSS: Reading("number", declared=_DRAWN),
    UP: Reading("number", declared=_DRAWN),
    SHAPE: Reading("category", values=SHAPES, declared=_DRAWN),
}


class DrawnPoint(NamedTuple):
    across: float
    up: float
    shape: str

    @classmethod
    def near(cls, across: float, up: float, shape: str) -> "DrawnPoint":
        """Return the nearest point of the grid that lies inside the plot."""
        across, up = np.clip([across, up], STEP, SIDE - STEP).round(1).tolist()
        return cls(across, up, shape)


def is_drawn(reading: Reading | None) -> bool:
    return reading is not None and reading.declared.is_drawn


def is_drawing(readings: Mapping[str, Reading]) -> bool:
    return all(is_drawn(readings.get(name)) for name in _READINGS)


def table_of(points: Sequence[DrawnPoint], name: str) -> Table:
    columns = {
        ACROSS: np.array([point.across for point in points], float),
        UP: np.array([point.up for point in points], float),
        SHAPE: pd.Categorical.from_codes(
            [SHAPES.index(point.shape) for point in points], pd.Index(SHAPES)
        ),
    }
    rows = len(points)
    return Table(
        frame=frame_of(columns, rows),
        notices=(),
        name=name,
        path=None,
        row_numbers=np.arange(1, rows + 1, dtype=np.int32),
        readings=_READINGS,
        options=ImportOptions(),
        found=ImportOptions(),
        sheets=(),
        originals=frame_of({}, rows),
    )


@lru_cache(maxsize=1)
def points_in(table: Table) -> tuple[DrawnPoint, ...]:
    frame = table.raw.frame
    return tuple(map(DrawnPoint, *(frame[name].tolist() for name in _READINGS)))
