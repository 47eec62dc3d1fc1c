"""The units beside the numbers of a column, and which of them can stand together."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cartstudio.data import hints
from cartstudio.data.cells import (
    TEXT,
    Floats,
    as_mask,
)
from cartstudio.data.type_inference.raw_column import NO_REMEDY, RawColumn
from cartstudio.data.values.number_text import (
    MEASURE,
    Numbers,
    scan_numbers,
)
from cartstudio.data.values.spelling import heading_words
from cartstudio.data.values.units import is_common, names_of_unit, same_unit
from cartstudio.messages import some


def written_units(column: RawColumn, numbers: Numbers) -> list[str]:
    """Return the units written beside the numbers, the most used first."""
    marked = numbers.readable & as_mask(pc.not_equal(numbers.units, ""))
    if not marked.any():
        return []
    found = numbers.units.filter(marked).dictionary_encode()
    uses = np.bincount(found.indices.to_numpy(), column.distinct.counts[marked])
    return list(found.dictionary.take(np.argsort(-uses, kind="stable")).to_pylist())


def odd_units(column: RawColumn, numbers: Numbers, units: list[str]) -> list[str]:
    """Return the measures that the column's bare numbers are not known to be in: 9 months among
    years.
    """
    trained = column.trained
    if (
        not units
        or "odd-unit" in column.unknown_forms
        or (trained.units if trained else column.kind)
    ):
        return []
    words = heading_words(column.name).split()
    named = {name for word in words if len(word) > 1 for name in names_of_unit(word)}
    named -= set(hints.words("units.also_words"))
    named = {name for name in named if re.fullmatch(MEASURE, name)}
    implied = (unit for word, unit in hints.meanings("units.implied").items() if word in words)
    named = named or {name for unit in implied for name in names_of_unit(unit)}
    refused = scan_numbers(pa.array(trained.strays if trained else (), TEXT)).units.to_pylist()
    rows = column.distinct.rows
    bare = rows(numbers.readable & as_mask(pc.equal(numbers.units, "")))

    def is_odd(unit: str) -> bool:
        if unit in named or not re.fullmatch(MEASURE, unit):
            return False
        uses = rows(as_mask(pc.equal(numbers.units, unit)))
        is_refused = bool(set(names_of_unit(unit)) & set(refused))
        return is_refused or (bool(named) and bare > 0) or 4 * uses < bare

    return list(filter(is_odd, units))


def kept_units(column: RawColumn, units: list[str]) -> list[str]:
    """Return the units to keep: the most used one under any of its names, or all that training
    mixed.
    """
    trained = column.trained.units if column.trained else ()
    kept = trained if units[0] in trained else ()
    return [unit for unit in units if unit in kept or same_unit(unit, units[0])]


def settle_units(column: RawColumn, numbers: Numbers, values: Floats, units: list[str]) -> None:
    """Says which units were dropped, and puts bare `values` on the scale of percentages."""
    if units and not all(same_unit(unit, units[0]) for unit in units):
        column.note("values.mixed_units", units=some(units))
    elif units and (re.fullmatch(MEASURE, units[0]) or not is_common(units[0])):
        column.note(
            "values.unit_dropped",
            NO_REMEDY if column.kind else column.offer_categories(),
            unit=units[0],
        )
    elif units == ["%"]:
        bare = as_mask(pc.equal(numbers.units, "")) & (np.abs(values) > 0)
        if bare.any():
            if np.median(np.abs(values[bare])) > 1:
                values[bare] /= 100
            column.note(
                "values.mixed_percentages",
                cell=column.first_example(bare),
                percent=values[bare][0] * 100,
            )
