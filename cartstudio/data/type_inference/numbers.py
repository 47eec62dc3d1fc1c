"""A column of text as numbers."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cartstudio.data import hints
from cartstudio.data.cells import (
    STORED,
    TEXT,
    Cells,
    Mask,
    as_mask,
    matches,
    sample,
    trimmed,
)
from cartstudio.data.table import Reading
from cartstudio.data.type_inference.conventions import decimal_mark
from cartstudio.data.type_inference.mixed_units import (
    kept_units,
    odd_units,
    settle_units,
    written_units,
)
from cartstudio.data.type_inference.own_unit import own_units, scan_in_units
from cartstudio.data.type_inference.raw_column import RawColumn, TypedColumn
from cartstudio.data.type_inference.strays import (
    MOST_SCALE_POINTS,
    are_few_enough,
    is_promising,
    listed,
    marked_blanks,
    note_strays,
    remembered,
)
from cartstudio.data.values.category_lookup import NO, YES
from cartstudio.data.values.limits_text import MOST_DECIMALS, beyond, decimals_of, without_limits
from cartstudio.data.values.number_text import (
    PADDED,
    TOO_LONG,
    number_signs,
    scan_numbers,
    worth_keeping,
)

_DIGIT = r"[\d０-９]"
_CODE_LIKE = r"^([A-Za-z]{0,4}[-/]?|[A-Z][A-Z\d./_# -]*)\d{3,}[-/A-Za-z\d]*$"
_INFINITY = rf"(?i)^[-+−]?({hints.pattern('blanks.infinities')}|∞)$"


def type_numbers(column: RawColumn) -> TypedColumn | None:
    """Return the column as numbers, or None if it is better read another way."""
    distinct = column.distinct
    forced = column.kind == "number"
    own = own_units(column)
    if not (forced or own or is_promising(column, _DIGIT, scan_numbers)):
        return None
    texts, limited, sides = without_limits(_with_codes_for_labels(column))
    if "limit" in column.unknown_forms:
        texts = distinct.raw
    numbers = scan_in_units(texts, own)
    read = numbers.readable
    limited &= read
    blanks = marked_blanks(column, read)
    infinite = matches(distinct.text, _INFINITY) if not read.all() else ~read
    units = written_units(column, numbers)
    if odd := odd_units(column, numbers, units):
        units = [unit for unit in units if unit not in odd]
        read = read & ~as_mask(pc.is_in(numbers.units, pa.array(odd, TEXT)))
    # Only numbers that the user insists on may mix their units.
    if len(units) > 1 and (not forced or column.trained):
        units = kept_units(column, units)
        read = read & as_mask(pc.is_in(numbers.units, pa.array(["", *units], numbers.units.type)))
    if not forced:
        strays = distinct.filled & ~(read | blanks | infinite)
        if _are_codes(column, read, strays):
            return None
        # An example is 1, 2, 3, >3.
        steps = limited & ((read & ~limited).sum() <= MOST_SCALE_POINTS)
        if not are_few_enough(column, read & ~steps, strays | steps):
            _note_mixture(column, numbers.readable, strays)
            return None
    mark, proven = decimal_mark(column, numbers)
    values = np.where(read, numbers.read(second=mark == ","), np.nan)
    signs = number_signs(trimmed(texts).filter(read), [*units, *filter(None, [mark])])
    if column.trained and column.trained.is_indicator:
        for truth, spellings in enumerate((NO, YES)):
            said = as_mask(pc.is_in(pc.utf8_lower(distinct.text), pa.array(spellings, TEXT)))
            values[said] = truth
            read = read | said
    settle_units(column, numbers, values, units)
    limited &= read
    decimals = None
    if limited.any():
        decimals = column.trained.limit_decimals if column.trained else decimals_of(values)
        values = beyond(values, sides, MOST_DECIMALS if decimals is None else decimals)
        column.note(
            "values.limits",
            cell=column.first_example(limited),
            number=values[limited][0],
        )
    if set(hints.words("blanks.perhaps_zero")) & set(distinct.texts(blanks)):
        column.note_blanks(blanks, column.offer_categories())
    else:
        column.note_blanks(blanks)
    if infinite.any():
        column.note_infinity(column.rows(infinite))
    strays = distinct.filled & ~(read | blanks | infinite)
    note_strays(column, strays, "values.strays_among_numbers")
    reading = Reading(
        "number",
        decimal=mark,
        proven=proven,
        blank_markers=listed(column, blanks),
        units=tuple(units),
        strays=remembered(column, strays | infinite),
        signs=signs,
        limit_decimals=decimals,
    )
    by_row = distinct.by_row(values, np.nan)
    lost = bool((distinct.filled & ~read).any()) or (not proven and bool(numbers.doubtful.any()))
    keep = (
        lost
        or bool(limited.any())
        or worth_keeping(column.cells, pa.array(by_row, from_pandas=True))
    )
    return column.finish(by_row, reading, keep)


def _with_codes_for_labels(column: RawColumn) -> Cells:
    """A file without codes has "89 or older" where training had 89 with that label."""
    raw = column.distinct.raw
    if not column.trained or not (codes := label_codes(column.trained)):
        return raw
    places = pc.index_in(pc.utf8_lower(column.distinct.text), pa.array(list(codes), TEXT))
    stored = pa.array([code + STORED for code in codes.values()], TEXT)
    return pc.coalesce(stored.take(places), raw)


def label_codes(reading: Reading) -> dict[str, str]:
    """Map each label of a column of numbers, in lower case, to its number."""
    return {
        label.strip().lower(): code
        for code, label in reading.declared.labels.items()
        if re.fullmatch(r"-?\d+(\.\d+)?", code) and any(map(str.isalpha, label))
    }


def _are_codes(column: RawColumn, read: Mask, strays: Mask) -> bool:
    distinct = column.distinct
    digits = distinct.text.filter(read)
    if not read.any() or not matches(sample(digits), r"^\d+$").all():
        return False
    if (
        matches(digits, TOO_LONG).any()
        or matches(distinct.text.filter(strays), _CODE_LIKE).sum() > 1
    ):
        return True
    padded = matches(digits, PADDED)
    lengths = pc.binary_length(digits).to_numpy()
    if not padded.any():
        return False
    # One 05 among ages of 5 and 50 is a slip of the hand, not a code.
    often = distinct.counts[read][padded].sum() >= 0.05 * distinct.rows(read)
    return bool(often or lengths[padded].min() <= lengths.min())


def _note_mixture(column: RawColumn, numbers: Mask, strays: Mask) -> None:
    distinct = column.distinct
    if numbers.sum() > MOST_SCALE_POINTS and 2 * numbers.sum() > len(distinct):
        column.note(
            "values.too_few_numbers",
            column.offer_numbers(),
            cell=column.first_example(strays),
        )
