"""The notes beside a classified row. Files, SQL and formulas all give the same ones."""

from cartstudio.wording.catalogue import _


def blank_note(column: str) -> str:
    return _("{column} is blank", column=column)


def read_as_blank_note(column: str) -> str:
    return _("{column} was read as blank", column=column)


def unreadable_note(column: str) -> str:
    return _("{column} could not be read", column=column)


def never_seen_note(column: str) -> str:
    return _("{column} has a value that the tree has never seen", column=column)


def not_seen_here_note(column: str) -> str:
    return _("{column} has a value that no row in this branch had", column=column)


def outside_note() -> str:
    return _("outside the filter that the tree was grown with")
