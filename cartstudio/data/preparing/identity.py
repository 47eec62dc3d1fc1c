"""A column's identity: what it is known by, however steps rename it or regroup its values."""

import json
from collections.abc import Mapping

from cartstudio.data.steps import NewColumn
from cartstudio.data.table import Reading


def identity_of(name: str, reading: Reading | None) -> str:
    """Return the name that the column had in the file or, if a step made it, the way that it is
    made.

    Projects save identities, so their form must not change.
    """
    if reading is None or reading.derivation is None:
        return name
    step = reading.derivation.step
    sources = [identity_of(each.name, each.reading) for each in reading.derivation.inputs]
    if not isinstance(step, NewColumn):
        return sources[0]
    return json.dumps([step.operation, sources, list(map(float, step.cuts)), step.word])


def new_names(old: Mapping[str, Reading], new: Mapping[str, Reading]) -> dict[str, str]:
    """What the columns of one prepared table are called in another that has them too."""
    now: dict[str, list[str]] = {}
    for name, reading in new.items():
        now.setdefault(identity_of(name, reading), []).append(name)
    # Two columns that are made in the same way are told apart by their names.
    return {
        name: name if name in alike else alike[0]
        for name, reading in old.items()
        if (alike := now.get(identity_of(name, reading)))
    }
