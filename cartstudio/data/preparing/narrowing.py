"""Cutting a reading down to the values that are asked about, so that it carries no others."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from cartstudio.data.steps import Recode, Rename
from cartstudio.data.table import Input, Reading
from cartstudio.data.values import blank_markers
from cartstudio.data.values.category_lookup import CategoryLookup, category_key, is_yes_no

_LIKE_BLANKS = frozenset(map(str.lower, blank_markers.USUAL))


def narrowed(reading: Reading, wanted: Collection[str]) -> Reading:
    """It still tells the wanted values and the blanks. Any other value is one it has not seen."""
    if reading.kind != "category":
        return reading
    derivation = reading.derivation
    if derivation and isinstance(step := derivation.step, Recode):
        named = [*step.changes, *filter(None, step.changes.values())]
        source = narrowed_input(derivation.inputs[0], named if step.rest else [*named, *wanted])
        made = {step.rest, *map(step.changed, source.categories)}
        categories = tuple(each for each in derivation.categories if each in made)
        derivation = replace(derivation, inputs=(source,), categories=categories)
    elif derivation and isinstance(derivation.step, Rename):
        source = derivation.inputs[0]
        source = replace(source, reading=narrowed(source.reading, wanted))
        derivation = replace(derivation, inputs=(source,))
    values = _needed(reading.values, wanted, reading)
    kept = {*values, *wanted}
    spellings = {typed: value for typed, value in reading.spellings.items() if value in kept}
    return replace(reading, values=values, spellings=spellings, derivation=derivation)


def narrowed_input(source: Input, wanted: Collection[str]) -> Input:
    reading = source.reading
    if reading.kind != "category":
        numbers = set(wanted)
        return replace(source, categories=tuple(v for v in source.categories if v in numbers))
    if reading.derivation:
        reading = narrowed(reading, wanted)
        assert reading.derivation
        return replace(source, reading=reading, categories=reading.derivation.categories)
    categories = _needed(source.categories, wanted, reading)
    kept = set(categories)
    labels = {code: text for code, text in reading.declared.labels.items() if text in kept}
    declared = replace(reading.declared, labels=labels, order=())
    reading = replace(narrowed(reading, categories), declared=declared)
    return replace(source, reading=reading, categories=categories)


def without_strays(reading: Reading) -> Reading:
    """Drop the stray texts, as a filter or an outcome reads any text among numbers as a blank."""
    if derivation := reading.derivation:
        inputs = (replace(each, reading=without_strays(each.reading)) for each in derivation.inputs)
        derivation = replace(derivation, inputs=tuple(inputs))
    return replace(reading, strays=(), derivation=derivation)


def are_yes_and_no(values: Sequence[str]) -> bool:
    """Tell whether these are a yes and a no. Only such a pair stands for other words for them."""
    keys = set(map(category_key, values)) if len(values) == 2 else set()
    return is_yes_no(keys) or keys == {"0", "1"}


def _needed(known: Sequence[str], wanted: Collection[str], reading: Reading) -> tuple[str, ...]:
    """Keep the wanted values, and those that would otherwise be taken for one or for a blank."""
    if are_yes_and_no(known):
        return tuple(known)
    lookup = CategoryLookup(list(wanted), reading)
    return tuple(
        value
        for value in known
        if value in lookup.exact
        or value.lower() in _LIKE_BLANKS
        or (wanted and not math.isnan(lookup.find(value)))
    )
