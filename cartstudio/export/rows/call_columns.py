"""The columns of a call list: what a caller needs, and then the rest of each scored row."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from cartstudio.export.rows.added_columns import free_names
from cartstudio.export.rows.classifying import EXPECTED_GAIN, Classified
from cartstudio.export.rows.xlsx import CENTRED
from cartstudio.project.state import Project
from cartstudio.tree.core.columns import texts_at
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording.numbers import places_needed
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.reasons import short_reason


# Not translated: scripts read the added columns by their headings.
def call_columns(project: Project, classified: Classified, rows: Ints) -> pd.DataFrame:
    """Return these rows in this order, led by their rank, identifier, chance and reason."""
    segments = project.segments
    rest = classified.frame.take(rows).reset_index(drop=True)
    places = segments.ranks[classified.leaves[rows]] - 1
    leading: list[tuple[str, Any]] = []

    def add(heading: str, column: Any) -> None:
        leading.append((free_names([heading], classified.frame.columns)[0], column))

    def move(heading: Any) -> None:
        leading.append((heading, rest.pop(heading)))

    add("rank", np.arange(1, len(rows) + 1))
    if classified.identifier is not None:
        move(classified.cells.columns[classified.identifier])
    elif "row in file" in rest.columns[classified.own_columns :]:
        move("row in file")
    else:
        add("row in file", classified.row_numbers[rows])
    prediction = classified.added("prediction").name
    heading = words_for(project.tree).call_heading()
    if segments.wanted is None and not heading:
        # An amount has no chance, and is itself what the list goes by.
        move(prediction)
    else:
        add(heading or "chance (%)", percentages(segments)[places])
        del rest[prediction]
    reached, place_of_row = np.unique(places, return_inverse=True)
    add("reason", texts_at([short_reason(segments, at) for at in reached.tolist()], place_of_row))
    if classified.gains is not None:
        move(classified.added(EXPECTED_GAIN).name)
    if segments.names:
        move(classified.added("segment name").name)
    frame = pd.concat([pd.DataFrame(dict(leading)), rest], axis="columns")
    # Set to the right, a rank would run into the identifier and read as its first digit.
    numbers = [at for at, (_, column) in enumerate(leading) if is_numeric_dtype(column)]
    frame.attrs = {**classified.frame.attrs, CENTRED: numbers}
    return frame


def percentages(segments: Segments) -> Floats:
    """Give each segment's share as the pages round it, or its chance if no row reached it."""
    shares = np.where(segments.rows > 0, segments.values, segments.chances)
    return np.array([round(share * 100, places_needed(share)) for share in shares.tolist()])
