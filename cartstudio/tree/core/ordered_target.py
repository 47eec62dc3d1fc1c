"""A target whose classes are the steps of a scale."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cartstudio.data.values.category_lookup import CategoryLookup
from cartstudio.data.values.ordered_scales import on_scale, scale_order
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.tree.core.columns import as_text, is_ordered
from cartstudio.tree.core.few_numbers import may_be_score
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import NO_CLASS, Target

FEWEST_STEPS = 3


def ordered_target(name: str, series: "pd.Series[Any]", settings: Settings) -> Target | None:
    """Make the target, if the settings ask for ordered classes."""
    if settings.outcome != "ordered":
        return None
    plain = Target.of(name, series, settings.ranges)
    if plain.cuts:
        steps = list(plain.classes)
    elif settings.scale is not None:
        # A step that no row has is passed over, as a filter may have taken its rows.
        lookup = CategoryLookup(plain.classes)
        places = (lookup.find(as_text(step)) for step in settings.scale)
        steps = list(dict.fromkeys(plain.classes[int(at)] for at in places if not math.isnan(at)))
    else:
        steps = list(known_steps(plain, series))
        if not steps and len(plain.classes) >= FEWEST_STEPS:
            raise CartStudioError(message("targets.no_known_order", target=name))
        steps = steps or list(plain.classes)
    if len(steps) < FEWEST_STEPS:
        raise CartStudioError(message("targets.too_few_steps", target=name, count=len(steps)))
    labels = dict(zip(plain.classes, plain.labels, strict=True))
    return replace(
        plain,
        labels=tuple(labels[step] for step in steps),
        is_ordered=True,
        off_scale=tuple(each for each in plain.classes if each not in steps),
    )


@dataclass(frozen=True)
class Scale:
    """A column's classes as they are put to the user, who may correct their order."""

    rows: dict[str, int]  # This counts the rows of each class.
    steps: tuple[str, ...]
    known: tuple[str, ...]  # These are the steps that the column itself gives, if any.
    is_known: bool

    @classmethod
    def of(cls, name: str, series: "pd.Series[Any]", settings: Settings) -> "Scale":
        plain = Target.of(name, series)
        counts = np.bincount(plain.encode(series) - NO_CLASS)[1:].tolist()
        rows = dict(zip(plain.classes, counts, strict=True))
        known = known_steps(plain, series)
        steps = tuple(step for step in map(as_text, settings.scale or ()) if step in rows) or known
        unordered = on_scale(plain.classes)
        return cls(rows, steps or unordered, known, bool(steps))


def looks_ordered(target: Target, series: "pd.Series[Any]") -> bool:
    """Return whether plain classes are worth offering as ordered. Numbers may be mere codes."""
    if target.has_numbered_classes and not may_be_score(pd.Series(1, list(target.labels))):
        return False
    return len(known_steps(target, series)) >= FEWEST_STEPS


def known_steps(plain: Target, series: "pd.Series[Any]") -> tuple[str, ...]:
    """List the classes that lie on a scale, lowest first. There are none if no order is known."""
    has_order = plain.cuts or plain.has_numbered_classes or is_ordered(series)
    ordered = plain.classes if has_order else scale_order(plain.classes)
    return on_scale(ordered)
