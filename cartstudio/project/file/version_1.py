"""Bringing the project.json of version 1 up to date."""

import re
from collections.abc import Collection
from typing import Any

from cartstudio.words import named


def upgrade(content: dict[str, Any]) -> None:
    """In place. Settings that it lacks take the values that say how its tree was grown."""
    as_grown = {"many_values": "plain", "groups": None, "counts": None, "weights": None}
    as_grown["outcome"] = "classes"
    content["settings"]["plain"] = as_grown | dict(content["settings"]["plain"])
    content["looking_for"] = dict(content["view"]).get("focus_class")
    content["view"]["sideways"] = dict(content["view"]).get("sideways") or None
    for table in _holders_of_readings(content):
        for reading in table["readings"].values():
            reading["old_rules"] = True
        remedies = [each.get("remedy") for each in table.get("notices", ()) if _text_of(each)]
        for options in filter(None, [table.get("options"), *remedies]):
            options["old_rules"] = True
    if content["rows"] is not None:
        _upgrade_notices(content["rows"])


def _holders_of_readings(content: dict[str, Any]) -> list[Any]:
    rows = content["rows"] or {}
    return list(filter(None, [content.get("origin"), rows.get("table"), rows.get("test")]))


def _upgrade_notices(rows: dict[str, Any]) -> None:
    """They were saved as finished sentences."""
    rows["findings"] = [
        {**finding, "template": "{text}", "facts": {"text": text}}
        if isinstance(text := _text_of(finding), str)
        else {}
        for finding in rows["findings"]
    ]
    for table in filter(None, [rows["table"], rows["test"]]):
        names = {named(str(name)) for name in [*table["readings"], *table["sheets"]]}
        table["notices"] = [_upgraded(notice, names) for notice in table["notices"]]


def _text_of(notice: object) -> object:
    return notice.get("text") if isinstance(notice, dict) else None


def _upgraded(notice: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    """Whatever may show a cell goes in `cells`. `names` are the columns and sheets, quoted."""
    if not isinstance(text := _text_of(notice), str):
        return {}
    if notice.get("column"):  # even outside its quotes, it may say what a cell was read as
        return {**notice, "template": "{text}", "cells": {"text": text}}
    notice["column"] = ""
    rest = re.sub("“[^“”]*”", lambda found: "" if found[0] in names else found[0], text)
    if "“" not in rest and "”" not in rest:
        return {**notice, "template": "{text}", "facts": {"text": text}}
    # A cell may itself hold quotes, so it is taken to run from the first to the last.
    start = max(text.find("“"), 0)
    end = text.rfind("”", start) + 1 or len(text)
    return {
        **notice,
        "template": "{before}{quotation}{after}",
        "facts": {"before": text[:start], "after": text[end:]},
        "cells": {"quotation": text[start:end]},
    }
