"""A file that crashes its reader, opened from the window."""

import sys
from pathlib import Path

import pytest

CRASH = Path(__file__).parents[2] / "faults" / "damaged" / "crash.sav"


@pytest.mark.xfail(
    sys.platform == "win32", reason="its damaged label does not crash Windows' pyreadstat"
)
def test_the_open_work_outlives_a_reader_that_crashes(birds):
    project = birds.project
    birds.menu("File", "Open", answers=[CRASH])
    assert birds.problem == "crash.sav: The SPSS file is damaged or cut short."
    assert birds.project is project
    birds.click_node(5)
    assert "All its rows are Gentoo." in birds.texts(birds.box_card())
