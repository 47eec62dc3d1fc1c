"""Columns that say how much each row counts."""

import math
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.cells import Floats, Mask
from cartstudio.data.checks.copies import disagreement, repeats, row_keys
from cartstudio.data.checks.screening import comparable
from cartstudio.data.limits import MOST_ROWS
from cartstudio.data.table import reading_of
from cartstudio.data.values.spelling import heading_words
from cartstudio.errors import CartStudioError
from cartstudio.words import count, named

_UNITS = r"(cases|people|persons|rows|records|obs|observations|respondents|customers|patients)"
_CALLED_COUNT = re.compile(
    r"n|num|number|total|tally|freqs?|frequency|frequencies|cnt|counts?|count of .*|size|"
    rf"((n|no|num|number|total|#) (of )?)?{_UNITS}|\w+ (count|freq)|(count|freq) \w+|"
    r"anzahl|häufigkeit|effectifs?|frecuencia|aantal"
)
_WEIGHT = r"(weights?|wt|wgt|wght)"
_CALLED_WEIGHT = re.compile(
    r"(.* )?(sampl(e|ing)|survey|case|design|final|person|household|respondent|population|row|"
    rf"raking|raked|(post ?)?strat\w*|analysis|expansion|p|hh|per|fnl) ?{_WEIGHT}( .*)?|"
    r"wtss\w*|wt(int|mec)\w+|wtfa|[dp]weight|pspwght|anweight|weighting( factor)?"
)
_MAYBE_WEIGHT = re.compile(rf"w|(.* )?{_WEIGHT}( .*)?")


def is_declared_weight(column: pd.Series) -> bool:
    reading = reading_of(column)
    return reading is not None and reading.is_weight


def may_be_counts(name: str, column: pd.Series) -> bool:
    """A file's own weights may be counts whatever they are called, as SPSS has no other kind."""
    is_called_so = _CALLED_COUNT.fullmatch(heading_words(name))
    if column.dtype.kind not in "iuf" or not (is_called_so or is_declared_weight(column)):
        return False
    values = _with_zeros(column)
    is_whole = (values >= 0) & (values == np.floor(values))
    return bool(is_whole.all() and 1 < values.max(initial=0) < np.inf)


def lists_each_combination_once(frame: pd.DataFrame, target: str, names: Sequence[str]) -> bool:
    """As a frequency table does: rows that agree in these columns always differ in class."""
    if not names:
        return False
    columns = [comparable(frame[name]) for name in names]
    classes = comparable(frame[target])
    shared = repeats(row_keys(columns))
    if shared < max(0.1 * len(frame), 2) or repeats(row_keys([*columns, classes])):
        return False
    combinations = math.prod(len(np.unique(values)) for values in [*columns, classes])
    return 5 * len(frame) >= 4 * combinations or disagreement(classes) ** shared < 0.01


def is_likely_weight(name: str, column: pd.Series) -> bool:
    """A bare `weight` is more often a body's, unless it averages 1."""
    words = heading_words(name)
    is_called_so = _CALLED_WEIGHT.fullmatch(words)
    if column.dtype.kind not in "iuf" or not (is_called_so or _MAYBE_WEIGHT.fullmatch(words)):
        return False
    values = comparable(column)
    if not (len(values) and (values >= 0).all() and 0 < values.max() < np.inf and np.ptp(values)):
        return False
    return bool(is_called_so or abs(values.mean() - 1) < 0.1)


def counts_in(name: str, column: pd.Series) -> NDArray[np.int64]:
    values = _amounts(name, column, "counts")
    if (values != np.floor(values)).any():
        raise CartStudioError(
            f"{named(name)} cannot give the counts, as it has fractions; use it as weights."
        )
    if values.max() > MOST_ROWS or values.sum() > MOST_ROWS:
        raise CartStudioError(
            f"{named(name)} counts more than {MOST_ROWS:,} rows, which is the most that a tree "
            "can be grown on; use it as weights."
        )
    return values.astype(np.int64)


def weights_in(name: str, column: pd.Series) -> Floats:
    """The largest is 1, so that no sum overflows."""
    values = _amounts(name, column, "weights")
    return np.asarray(values / values.max())


def _amounts(name: str, column: pd.Series, role: str) -> Floats:
    refusal = f"{named(name)} cannot give the {role}, as it"
    column = column.infer_objects()
    if column.dtype.kind not in "iufb":
        raise CartStudioError(f"{refusal} does not hold numbers.")
    values = _with_zeros(column)
    for fault, is_so in (("not a number", np.isinf(values)), ("negative", values < 0)):
        if is_so.any():
            raise CartStudioError(f"{refusal} is {fault} in {count(int(is_so.sum()), 'row')}.")
    if not values.any():
        raise CartStudioError(f"{refusal} is 0 or blank in every row.")
    return values


def lacks_amount(column: pd.Series) -> Mask:
    """As in SPSS, a weight that the file declares is also missing where it is negative."""
    values = column.to_numpy(np.float64, na_value=np.nan)
    return ~(values >= 0) if is_declared_weight(column) else np.isnan(values)


def _with_zeros(column: pd.Series) -> Floats:
    """A row without a count or weight is left out, just like one whose amount is 0."""
    return np.where(lacks_amount(column), 0, column.to_numpy(np.float64, na_value=np.nan))
