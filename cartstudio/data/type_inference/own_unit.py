"""A unit that no list has, such as bhp, is known by standing beside a whole column's numbers."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cartstudio.data import hints
from cartstudio.data.cells import TEXT, Cells, Mask, as_mask, matches, sample, shapes, trimmed
from cartstudio.data.type_inference.raw_column import RawColumn
from cartstudio.data.values.limits_text import without_limits
from cartstudio.data.values.number_text import RARE_CURRENCY, Numbers, scan_numbers
from cartstudio.data.values.spelling import heading_words
from cartstudio.data.values.units import is_common, is_unit, same_unit

# This is a quick first filter.
_MAY_HAVE_ONE = rf"^\D{{0,4}}\d[\d.,' ]*([^\d.,' :%)-]|%.)|^-?(?:{RARE_CURRENCY})"
_DIGITS = re.compile(r"[-+(]*0[0.,' )]*")
_LEAST_SHARE = 0.9  # This is a share of the numbers that have any unit.
_LEAST_NUMBERS = 3  # 2WD and 4WD are kinds.


def own_units(column: RawColumn) -> list[str]:
    """Return the units to read besides the common ones: training's, and the one used here
    throughout.
    """
    if column.trained is None:
        return _used_throughout(column)
    if all(map(is_common, column.trained.units)):
        return []
    # Another unit than training's is read too, so that the column is refused rather than blank.
    return [*column.trained.units, *_used_throughout(column)]


def scan_in_units(texts: Cells, units: list[str]) -> Numbers:
    """Scan as `scan_numbers` does, and also read these units, however they are spelled."""
    if not units:
        return scan_numbers(texts)
    numbers = scan_numbers(texts, any_unit=True)
    found = numbers.units.unique().to_pylist()
    known = [each for each in found if is_common(each) or any(same_unit(each, u) for u in units)]
    is_known = _among(numbers, known)
    point, comma = (np.where(is_known, way, np.nan) for way in (numbers.first, numbers.second))
    return Numbers(point, comma, numbers.units)


def _used_throughout(column: RawColumn) -> list[str]:
    is_free = column.kind is None
    some = trimmed(sample(column.cells))
    some = some.filter(matches(some, r"\d"))
    if not len(some) or matches(some, _MAY_HAVE_ONE).mean() < 0.5:
        return []
    if is_free and hints.regex("headings.naming").fullmatch(heading_words(column.name)):
        return []
    some = without_limits(some)[0]
    if all(is_common(_DIGITS.sub("", shape, count=1)) for shape in shapes(some).to_pylist()):
        return []
    numbers = scan_numbers(some, any_unit=True)
    uses = Counter[str](filter(None, numbers.units.filter(numbers.readable).to_pylist()))
    if not uses:
        return []
    unit = uses.most_common(1)[0][0]
    spellings = [each for each in uses if same_unit(each, unit)]
    has_it = _among(numbers, spellings) & numbers.readable
    if has_it.sum() < max(_LEAST_SHARE * uses.total(), len(some) / 2):
        return []
    if is_free and len(np.unique(numbers.read(second=False)[has_it])) < _LEAST_NUMBERS:
        return []
    return [unit] if not is_free or is_unit(unit, some.filter(has_it)) else []


def _among(numbers: Numbers, units: list[str]) -> Mask:
    return as_mask(pc.is_in(numbers.units, pa.array(units, TEXT)))
