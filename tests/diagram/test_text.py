"""Fitting text to a width."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cartstudio.diagram.text import SMALL, elide, one_line, width_of, wrap
from cartstudio.diagram.tree.wording import Room, _fitted

pytestmark = pytest.mark.usefixtures("qapp")


@given(st.text("iW m_é", min_size=1, max_size=80), st.integers(30, 300), st.integers(1, 3))
def test_no_line_is_wider_than_its_room(text, width, most_lines):
    lines = wrap(text, width, SMALL, most_lines=most_lines)
    assert 1 <= len(lines) <= most_lines
    assert max(width_of(line, SMALL) for line in lines) <= width + 1  # kerning before the "…"


def test_text_is_shortened_only_as_far_as_it_must_be():
    text = "flipperlength"
    assert elide(text, width_of(text, SMALL), SMALL) == text
    assert elide(text, width_of("flipper…", SMALL) + 1, SMALL) == "flipper…"


def test_lines_break_after_a_space_or_an_underscore():
    width = width_of("monthly char", SMALL)
    assert wrap("monthly charges", width, SMALL) == ["monthly", "charges"]
    assert wrap("monthly_charges", width, SMALL) == ["monthly_", "charges"]


def test_a_date_that_fits_on_a_line_is_not_broken_to_stay_beside_its_sign():
    assert wrap("≤ 04/10/2016", width_of("04/10/2016", SMALL) + 1, SMALL) == ["≤", "04/10/2016"]


def test_a_narrow_box_widens_to_keep_a_sign_beside_its_date():
    texts = (("≤ 04/10/2016",),)
    lines = _fitted("Arrival date", texts, texts, Room(40))[0]
    assert lines[-1][-1].text == "≤ 04/10/2016"


def test_a_line_never_ends_at_a_no_break_space():
    number = "12\N{NO-BREAK SPACE}000"
    assert wrap(f"about {number}", width_of("about 12 0", SMALL), SMALL) == ["about", number]


def test_line_breaks_and_control_characters_become_one_space():
    assert one_line("a\r\nb\x00\x1bc") == "a b c"
