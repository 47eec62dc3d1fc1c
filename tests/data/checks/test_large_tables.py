"""What a sample rules out in a large table must be what all the rows would."""

import numpy as np
import pandas as pd
import pytest

from cartstudio.data.checks.copies import has_copies
from cartstudio.data.checks.groups import repeated_identifiers

ROWS = 200_000


@pytest.mark.parametrize("originals", [np.arange(2100) * 90, np.zeros(2100, int)])
@pytest.mark.parametrize("is_adjacent", [False, True])
def test_copies_of_one_row_in_a_hundred_are_found(originals, is_adjacent):
    random = np.random.default_rng(0)
    columns = [random.normal(size=ROWS), random.normal(size=ROWS)]
    classes = random.integers(0, 2, ROWS)
    rows = np.arange(ROWS)
    assert not has_copies(columns, classes, rows, None)
    taken = np.concatenate([rows[:-2100], originals])
    taken = np.sort(taken) if is_adjacent else taken
    assert has_copies([column[taken] for column in columns], classes[taken], rows, None)


@pytest.mark.parametrize("visits", [5, 400])
def test_an_identifier_with_no_telling_heading_is_found(visits):
    random = np.random.default_rng(0)
    people = ROWS // visits
    who = np.tile(np.arange(people), visits)
    frame = pd.DataFrame(
        {
            "q": who,
            "a": random.normal(size=people)[who],
            "b": random.normal(size=people)[who],
            "c": random.normal(size=ROWS),
            "d": random.integers(0, 30, ROWS),
            "y": random.integers(0, 2, ROWS),
        }
    )
    assert repeated_identifiers(frame, "y", list("qabcd"), list("qabcd")) == ["q"]
