"""Columns from which a numeric target was worked out, as a total is from its parts."""

import numpy as np

from cartstudio.data.cells import Floats
from cartstudio.data.checks.screening import FEWEST_ROWS_TO_TELL

_MOST_TERMS = 6
_ROUNDING = 0.02  # Nine rows in ten lie within this share of the target's spread.
_ROWS_A_TERM = 10  # With fewer, the best of many columns could fit by chance.


def terms_of_sum(values: Floats, outcomes: Floats) -> list[int]:
    """Return the two or more columns whose weighted sum is the outcome, but for rounding.

    `values` is by column and row. The columns are found by forward selection."""
    is_known = np.isfinite(outcomes)
    if np.count_nonzero(is_known) < FEWEST_ROWS_TO_TELL:
        return []
    values = _standardised(values[:, is_known])
    outcomes = _standardised(outcomes[None, is_known])[0]
    unused = np.nan_to_num(values)
    left = np.nan_to_num(outcomes)
    terms: list[int] = []
    while len(terms) < _MOST_TERMS:
        lengths = np.linalg.norm(unused, axis=1)
        gains = np.abs(unused @ left) / np.where(lengths > 1e-6, lengths, np.inf)
        if not gains.any():
            break
        terms.append(best := int(gains.argmax()))
        if _adds_up(values[terms], outcomes):
            for term in terms[:-1]:  # An early choice may only have stood in for later ones.
                others = [each for each in terms if each != term]
                terms = others if _adds_up(values[others], outcomes) else terms
            return terms if len(terms) > 1 else []
        direction = unused[best] / lengths[best]
        unused -= np.outer(unused @ direction, direction)
        left -= (left @ direction) * direction
    return []


def _standardised(values: Floats) -> Floats:
    """Centre and scale each column. One that is constant or infinite becomes blank."""
    is_filled = np.isfinite(values)
    counts = is_filled.sum(axis=1, keepdims=True)
    with np.errstate(all="ignore"):
        centred = values - values.sum(axis=1, keepdims=True, where=is_filled) / counts
        spread = np.abs(centred).sum(axis=1, keepdims=True, where=is_filled) / counts
        scaled = centred / spread
    return np.where(np.isfinite(scaled), scaled, np.nan)


def _adds_up(terms: Floats, outcomes: Floats) -> bool:
    is_whole = np.isfinite(terms).all(axis=0) & np.isfinite(outcomes)
    count = np.count_nonzero(is_whole)
    if count < max(_ROWS_A_TERM * len(terms), len(outcomes) / 2):
        return False
    outcomes = outcomes[is_whole]
    design = np.column_stack([np.ones(count), *terms[:, is_whole]])
    misses = np.abs(outcomes - design @ np.linalg.lstsq(design, outcomes)[0])
    # The median keeps a few huge outcomes from making every other miss look small.
    spread = np.median(np.abs(outcomes - np.median(outcomes)))
    return bool(np.quantile(misses, 0.9) < _ROUNDING * spread)
