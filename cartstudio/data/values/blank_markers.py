"""What people and programs write where there is no value."""

from cartstudio.data import hints
from cartstudio.data.values.spelling import spelling_key

_PROGRAMS = frozenset(hints.words("blanks.of_programs"))
_PEOPLE = frozenset(hints.words("blanks.anywhere"))
_ERRORS = frozenset(hints.words("blanks.errors"))
_NOT_A_QUANTITY = frozenset(hints.words("blanks.among_quantities"))
SOMETIMES_BLANK = frozenset(hints.words("blanks.sometimes"))
LONGEST = 16
ALL = _PROGRAMS | _PEOPLE | _ERRORS | SOMETIMES_BLANK
USUAL = (*sorted(_PROGRAMS | _PEOPLE | SOMETIMES_BLANK), "N/A", "#N/A")


def is_blank_anywhere(text: str) -> bool:
    return text in _PROGRAMS or text.lower() in _PEOPLE or text.lower() in _ERRORS


def is_blank_quantity(text: str) -> bool:
    """Among numbers or dates, far more words can only mean that there is none."""
    return (
        is_blank_anywhere(text) or spelling_key(text) in _NOT_A_QUANTITY or not text.strip("-–—.?")
    )
