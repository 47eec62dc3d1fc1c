"""What people and programs write where there is no value."""

from cartstudio.data.values.spelling import spelling_key

_PROGRAMS = frozenset({"NULL", "null", "NaN", "nan", "NaT", "<NA>", r"\N"})
_PEOPLE = frozenset({"?", "n/a", "n.a.", "(blank)", "(null)"})
_ERRORS = frozenset(
    {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"}
    | {"#nv", "#wert!", "#bezug!", "#n/d", "#valeur!"}
)
_NOT_A_QUANTITY = frozenset(
    {"na", "nan", "null", "none", "nil", "missing", "unknown", "blank", "n.d.", "nd", "k.a."}
    | {"not available", "not applicable", "no data"}
)
# R and SAS write these for blanks, but NA is also Namibia and North America.
SOMETIMES_BLANK = frozenset({"NA", "."})
LONGEST = 16
USUAL = (*sorted(_PROGRAMS | _PEOPLE | SOMETIMES_BLANK), "N/A", "#N/A")


def is_blank_anywhere(text: str) -> bool:
    return text in _PROGRAMS or text.lower() in _PEOPLE or text.lower() in _ERRORS


def is_blank_quantity(text: str) -> bool:
    """Among numbers or dates, far more words can only mean that there is none."""
    return (
        is_blank_anywhere(text) or spelling_key(text) in _NOT_A_QUANTITY or not text.strip("-–—.?")
    )
