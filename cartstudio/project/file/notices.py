"""Notices as a project file holds them. No notice is worth losing a project over."""

import json
from typing import Any

import msgspec

from cartstudio.data.table import ImportOptions
from cartstudio.messages import Message, restored
from cartstudio.notices import Notice

_SIGNS_OF_WRONG_FACTS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


def holders_of_notices(content: dict[str, Any]) -> list[tuple[dict[str, Any], str]]:
    """Return each part of a project.json that has a list of notices, with the key of that list."""
    rows = content["rows"]
    if rows is None:
        return []
    tables = filter(None, [rows["table"], rows["test"]])
    return [(rows, "findings"), *((table, "notices") for table in tables)]


def drop_infinities(content: dict[str, Any]) -> None:
    """JSON has no infinity and no NaN, so such a fact is saved as if it were withheld."""
    for holder, key in holders_of_notices(content):
        holder[key] = json.loads(json.dumps(holder[key]), parse_constant=lambda _: None)


def mend_notices(content: dict[str, Any]) -> None:
    """Puts notices that can be shown in the place of the saved ones."""
    for holder, key in holders_of_notices(content):
        holder[key] = [_sound(saved, has_remedy=key == "notices") for saved in holder[key]]


def _sound(saved: Any, has_remedy: bool) -> Notice[ImportOptions]:
    """Return the saved notice or, if it cannot be worded, one that says so."""
    try:
        notice: Notice[ImportOptions] = msgspec.convert(saved, Notice[ImportOptions])
        label = notice.remedy_label
        notice = Notice(
            notice.kind,
            notice.column,
            restored(notice.facts),
            restored(notice.cells),
            Message(label.kind, restored(label.facts)) if label else None,
            notice.remedy if has_remedy else None,
            notice.set_aside,
        )
        _word(notice)
    except (*_SIGNS_OF_WRONG_FACTS, msgspec.ValidationError):
        known = saved if isinstance(saved, dict) else {}
        column = known.get("column")
        return Notice(
            "projects.unknown_notice",
            column if isinstance(column, str) else "",
            set_aside=known.get("set_aside") is True,
        )
    return notice


def _word(notice: Notice[ImportOptions]) -> list[str]:
    """Words the notice in each way that it may be shown, which fails if its facts are wrong."""
    forms = (
        (notice, notice.without_examples(), notice.without_cells()) if notice.cells else [notice]
    )
    return [*map(str, forms), notice.remedy_text]
