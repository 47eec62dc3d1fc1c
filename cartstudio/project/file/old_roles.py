"""The roles of the columns in a project of version 1 or 2, which did not save one for each."""

from typing import Any

from cartstudio.data.checks.roles import REASONS, SETTING_OF_ROLE

# Not translated: these are from the English findings that those versions saved. The first counts.
_REASON_OF_WORDS = {
    "it numbers the rows, but": "checkup.needed_numbers",
    "nothing else can be": "checkup.needed_leak",
    "is empty": "checkup.empty",
    "the same value in every row": "checkup.constant",
    "is free text": "checkup.free_text",
    "few rows share a value": "checkup.names_rows",
    "it numbers the rows": "checkup.numbers_rows",
    "goes up by one": "checkup.may_number_rows",
    "gives the answer away, as": "checkup.copy_of_target",
    "one to one": "checkup.matches_target",
    "by being blank": "checkup.telling_blanks",
    "nearly gives": "checkup.nearly_target",
    "dates a column": "checkup.dates_leak",
    "shares its source": "checkup.shares_source",
    "was added when": "checkup.added",
    "looks like an identifier": "checkup.repeated_identifier",
    "looks like a weight": "checkup.likely_weights",
    "which rows belong together": "checkup.groups",
    "each line stands for": "checkup.counts",
    "gives each row its weight": "checkup.weights",
}


def give_each_column_a_role(content: dict[str, Any]) -> None:
    """Each gets the role that it played when the tree was grown. Nothing is detected anew."""
    old = content.setdefault("roles", {})
    rows = content["rows"] or {}
    used = {column["name"] for column in content["columns"]}
    reasons: dict[str, str | None] = dict.fromkeys(old.get("leaks", ()), "checkup.nearly_target")
    reasons |= {name: None for name in rows.get("ticks", ()) if name not in {*used, *reasons}}
    for finding in rows.get("findings", ()):
        if isinstance(finding, dict) and isinstance(name := finding.get("column"), str) and name:
            reasons[name] = _reason_in(str(finding.get("facts"))) or reasons.get(name)
    reasons.pop(content["target"]["name"], None)

    columns = {}
    for name, reason in reasons.items():
        found = REASONS[reason] if reason else "predictor"
        role = "predictor" if name in used else "identifier" if found == "identifier" else "aside"
        is_chosen = role != found and name in rows.get("ticks", ())
        columns[name] = {"role": role, "reason": reason, "is_chosen": is_chosen}
    for role, setting in SETTING_OF_ROLE.items():
        if name := old.get(setting):
            is_chosen = content["settings"]["plain"].get(setting) != "auto"
            reason = next(each for each, given in REASONS.items() if given == role)
            columns[name] = {"role": role, "reason": reason, "is_chosen": is_chosen}
    old["columns"] = columns


def _reason_in(text: str) -> str | None:
    return next((reason for words, reason in _REASON_OF_WORDS.items() if words in text), None)
