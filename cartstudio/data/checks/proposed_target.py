"""Which column a table is likely meant to predict."""

import re

import pandas as pd

from cartstudio.data import hints
from cartstudio.data.checks.screening import SAMPLE_ROWS, Screen, fixed_sample, is_quantity
from cartstudio.data.limits import FEW_VALUES, MOST_CLASSES
from cartstudio.data.table import readings_of
from cartstudio.data.values.headings import added_by_classifying
from cartstudio.data.values.spelling import heading_words
from cartstudio.errors import CartStudioError
from cartstudio.messages import message

_CALLED_TARGET = hints.regex("target_headings.called")
_OUTCOME = re.compile(
    f"(.* )?{hints.pattern('target_headings.outcomes')}"
    f"( {hints.pattern('target_headings.after_outcome')})?"
)
_PERHAPS_OUTCOME = hints.regex("target_headings.perhaps")
_AMOUNT = hints.regex("target_headings.amounts")
_BACKGROUND = hints.regex("target_headings.background")


def propose_target(frame: pd.DataFrame) -> str:
    """The column that its name, its few values or its place at the end make the likeliest."""
    if frame.shape[1] < 2:
        raise CartStudioError(message("checkup.one_column"))
    if len(frame) < 2:
        raise CartStudioError(message("checkup.one_row"))
    columns = {str(name): column for name, column in frame.items()}
    screen = Screen(list(columns.values()), fixed_sample(len(frame), 5 * SAMPLE_ROWS))
    added = added_by_classifying(columns)
    readings = readings_of(frame)
    ranks = {}
    for at, (name, column) in enumerate(columns.items()):
        distinct = screen.distinct[at]
        filled = screen.filled[at]
        words = heading_words(name)
        if distinct < 2:  # a very rare class can be missing from the sample
            distinct = column.nunique() if filled else 0
        quantity = is_quantity(column)
        last = at == len(columns) - len(added) - 1
        repeats = distinct < filled or filled < 5
        if distinct < 2 or column.dtype.kind in "mM":
            continue
        if not quantity and (distinct > MOST_CLASSES or not repeats):
            continue
        classes = repeats and (
            distinct <= FEW_VALUES // 2 if quantity else distinct <= max(filled / 2, 3)
        )
        hinted = bool(_CALLED_TARGET.fullmatch(words)) and (last or " " not in words)
        is_background = bool(_BACKGROUND.fullmatch(words))
        perhaps = bool(_PERHAPS_OUTCOME.fullmatch(words))
        is_amount = quantity and bool(_AMOUNT.fullmatch(words))
        ranks[name] = (
            name not in added,
            name in readings and readings[name].declared.role == "target",
            (classes or is_amount) and 2 * filled > len(screen.values[at]),
            not is_background and (hinted or bool(_OUTCOME.fullmatch(words))),
            not is_background and last and (distinct == 2 or perhaps),
            not is_background and perhaps,
            not is_background,
            last and (not quantity or bool(screen.whole[at])),
            is_amount,
            classes and (not quantity or distinct == 2),
            distinct <= FEW_VALUES,
            at,
        )
    if not ranks:
        raise CartStudioError(message("checkup.nothing_to_predict"))
    return max(ranks, key=ranks.__getitem__)
