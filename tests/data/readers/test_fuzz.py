"""Whatever the cells, the outcome is a sound table or a plain error.

CARTSTUDIO_FUZZ_SECONDS makes each test go on for that long.
"""

import os
import time
from collections import Counter
from itertools import count
from random import Random

import pytest

from cartstudio import CartStudioError
from cartstudio.data.checks.proposed_target import propose_targets
from tests.data.helpers import check_up
from tests.data.readers.damage import IN_PROCESS, outcome
from tests.data.readers.jumbles import exercise, jumbled_cells, jumbled_lines


def seeds():
    end = time.monotonic() + float(os.environ.get("CARTSTUDIO_FUZZ_SECONDS", "0"))
    for seed in count():
        if seed >= 100 and time.monotonic() > end:
            return
        yield seed


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("jumble", "least_read", "least_checked"), [(jumbled_lines, 0.4, 0.05), (jumbled_cells, 1, 0.5)]
)
def test_only_a_table_or_a_plain_error_comes_out(save, jumble, least_read, least_checked):
    reached = Counter()
    for seed in seeds():
        random = Random(seed)
        content, options = jumble(random)
        reached["tried"] += 1
        try:
            table = exercise(save(content), options, random)
            reached["read"] += 1
            check_up(table.frame, next(iter(propose_targets(table.frame)), None))
            reached["checked"] += 1
        except CartStudioError:
            continue
        except Exception as error:
            error.add_note(f"seed {seed}: {content!r}")
            raise
    assert reached["read"] >= least_read * reached["tried"] > 0
    assert reached["checked"] >= least_checked * reached["tried"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", IN_PROCESS)
def test_a_random_file_of_any_format_gives_a_table_or_a_plain_error(tmp_path, suffix):
    assert {outcome(tmp_path, suffix, seed) for seed in range(12)} == {"read", "refused"}
