"""What a column's heading suggests about it."""

import re
from collections.abc import Iterable

MEASUREMENT = re.compile(
    r"[xyt]|(.* )?(age|year|month|week|day|hour|minute|second|time|score|dose|size|length|width|"
    r"height|weight|depth|temperature|distance|price|amount|income|count|value|rank|level)s?( .*)?"
)
_ADDED = re.compile(
    r"(?:(prediction|leaf|rule|note|row in file|segment name|segment|flagged)"
    r"( \d+)?|(chance) of .*)"
)


def added_by_classifying(names: Iterable[str]) -> set[str]:
    """The columns that classifying adds. One such heading alone may well be the user's own."""
    found = {
        name: match
        for name in names
        if (match := _ADDED.fullmatch(name.lower().replace("_", " ").strip()))
    }
    kinds = [match[1] or match[3] for match in found.values()]
    if len(set(kinds) & {"prediction", "chance", "leaf"}) < 2:
        return set()
    first = min(at for at, kind in enumerate(kinds) if kind in ("prediction", "chance"))
    # Ours was numbered if the file had a `note` of its own, which then comes before all of ours.
    own = {at for at in range(first) if kinds[at] in kinds[first:]}
    return {name for at, name in enumerate(found) if at not in own}
