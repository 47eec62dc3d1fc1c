"""Bringing the project.json of version 1 up to date."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

# How release 1.0 read a file, in the terms of `ImportOptions` and `Reading`.
_FILE_OPTIONS = {"quote": '"', "plain_headings": True, "ignore_formats": True}
_UNKNOWN_FORMS = ("limit", "labelled-number", "odd-unit", "rare-date")


def upgrade(content: dict[str, Any]) -> None:
    """Makes it version 2, in place. The settings that it lacks say how its tree was grown."""
    as_grown = {"many_values": "plain", "groups": None, "counts": None, "weights": None}
    as_grown["outcome"] = "classes"
    content["settings"]["plain"] = as_grown | dict(content["settings"]["plain"])
    content["looking_for"] = dict(content["view"]).get("focus_class")
    content["view"]["sideways"] = dict(content["view"]).get("sideways") or None
    for holder in _holders_of_readings(content):
        for reading in holder["readings"].values():
            _read_as_release_1(reading)
        for options in _options_in(holder):
            _import_as_release_1(options, holder["readings"])
    if content["rows"] is not None:
        _upgrade_notices(content["rows"])


def replace_old_rules(content: dict[str, Any]) -> None:
    """Version 2 marked with `old_rules` whatever it went on reading as release 1.0 had."""
    for holder in _holders_of_readings(content):
        for reading in _readings_within(holder["readings"].values(), holder.get("scope")):
            if reading.get("old_rules"):
                _read_as_release_1(reading)
        if holder.get("options", {}).get("old_rules"):
            for options in _options_in(holder):
                _import_as_release_1(options, holder["readings"])


def _read_as_release_1(reading: dict[str, Any]) -> None:
    reading["unknown_forms"] = _UNKNOWN_FORMS
    reading["file"] = {**reading.get("file", {}), **_FILE_OPTIONS}


def _import_as_release_1(options: dict[str, Any], readings: dict[str, Any]) -> None:
    """The columns keep their names if the file is read again, so tick-all answers stay whole."""
    categories = [name for name, reading in readings.items() if reading["kind"] == "category"]
    options.update(_FILE_OPTIONS, unsplit=categories)


def _options_in(holder: dict[str, Any]) -> list[Any]:
    notices = [each for each in holder.get("notices", ()) if isinstance(each, dict)]
    found = [holder.get("options"), holder.get("found"), *(each.get("remedy") for each in notices)]
    return [options for options in found if isinstance(options, dict)]


def _readings_within(readings: Iterable[Any], derivation: Any) -> Iterator[Any]:
    """Yields the readings and those of a derivation's inputs, with all they are made from."""
    inputs = derivation["inputs"] if derivation else []
    for reading in [*readings, *(each["reading"] for each in inputs)]:
        yield reading
        yield from _readings_within([], reading.get("derivation"))


def _holders_of_readings(content: dict[str, Any]) -> list[Any]:
    rows = content["rows"] or {}
    return list(filter(None, [content.get("origin"), rows.get("table"), rows.get("test")]))


def _upgrade_notices(rows: dict[str, Any]) -> None:
    """Makes a template of each notice, which version 1 saved as a finished sentence."""
    rows["findings"] = [
        {**finding, "template": "{text}", "facts": {"text": text}}
        if isinstance(text := _text_of(finding), str)
        else {}
        for finding in rows["findings"]
    ]
    for table in filter(None, [rows["table"], rows["test"]]):
        names = {_as_quoted(str(name)) for name in [*table["readings"], *table["sheets"]]}
        table["notices"] = [_upgraded(notice, names) for notice in table["notices"]]


def _as_quoted(name: str) -> str:
    """Writes a name as release 1.0 did in its notices, unless it was so long as to be cut."""
    return f"“{' '.join(name.split())}”"


def _text_of(notice: object) -> object:
    return notice.get("text") if isinstance(notice, dict) else None


def _upgraded(notice: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    """Whatever may show a cell goes in `cells`. `names` are the columns and sheets, quoted."""
    if not isinstance(text := _text_of(notice), str):
        return {}
    if notice.get("column"):  # Even outside its quotes, it may say what a cell was read as.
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
