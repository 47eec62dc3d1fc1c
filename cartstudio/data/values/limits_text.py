"""Measurements beyond an instrument's reach, such as <70 and >190, keep their side of it."""

import numpy as np
import pyarrow.compute as pc

from cartstudio.data.cells import Cells, Floats, Mask, matches

MOST_DECIMALS = 6
_SIGN = r"^\s*([<>]=?|[≤≥]) ?"


def without_limits(raw: Cells) -> tuple[Cells, Mask, Floats]:
    """Return the texts without their signs; which had one; and -1 for below, 1 for above, or 0."""
    is_limit = matches(raw, _SIGN + r"[-.,$€£]?\d")
    sides = np.zeros(len(raw))
    if not is_limit.any():
        return raw, is_limit, sides
    sides[is_limit & matches(raw, r"^\s*<[^=]")] = -1
    sides[is_limit & matches(raw, r"^\s*>[^=]")] = 1
    return pc.if_else(is_limit, pc.replace_substring_regex(raw, _SIGN, ""), raw), is_limit, sides


def decimals_of(values: Floats) -> int:
    known = values[np.isfinite(values) & (np.abs(values) < 1e15)]
    exact = (n for n in range(MOST_DECIMALS) if np.allclose(known.round(n), known, 1e-12, 0))
    return next(exact, MOST_DECIMALS)


def beyond(limits: Floats, sides: Floats, decimals: int) -> Floats:
    """Return the next number of so many decimals. `value_steps.py` does the same sum."""
    scale = 10.0**decimals
    moved = limits.copy()
    at = sides != 0
    moved[at] = (np.floor(limits[at] * scale + 0.5) + sides[at]) / scale
    return moved
