"""What a sample rules out in a large table must be what all the rows would."""

import numpy as np
import pandas as pd
import pytest

from cartstudio.data.checks.groups import repeated_identifiers

ROWS = 200_000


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
