"""Which columns a table is likely meant to predict."""

import re
from collections.abc import Collection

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


def propose_targets(frame: pd.DataFrame, unlikely: Collection[str] = ()) -> list[str]:
    """Return the columns that could be predicted, the likeliest first, without the `unlikely` ones.

    A name, few values or a place at the end make a column likely. The best of each other sort
    follow the likeliest, so that a short list is not filled with columns of one sort.
    """
    if frame.shape[1] < 2:
        raise CartStudioError(message("checkup.one_column"))
    if len(frame) < 2:
        raise CartStudioError(message("checkup.one_row"))
    columns = {str(name): column for name, column in frame.items()}
    screen = Screen(list(columns.values()), fixed_sample(len(frame), 5 * SAMPLE_ROWS))
    added = added_by_classifying(columns)
    readings = readings_of(frame)
    yes_or_no = [heading_words(name) for at, name in enumerate(columns) if screen.distinct[at] == 2]
    ranks = {}
    named = []
    numbers = []
    for at, (name, column) in enumerate(columns.items()):
        distinct = screen.distinct[at]
        filled = screen.filled[at]
        words = heading_words(name)
        if distinct < 2:  # A very rare class can be missing from the sample.
            distinct = column.nunique() if filled else 0
        quantity = is_quantity(column)
        last = at == len(columns) - len(added) - 1
        repeats = distinct < filled or filled < 5
        if distinct < 2 or column.dtype.kind in "mM" or name in unlikely or name in added:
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
        is_outcome = not is_background and (hinted or bool(_OUTCOME.fullmatch(words)))
        if is_outcome or is_amount or (perhaps and not is_background):
            named.append(name)
        if quantity and not classes and not is_background:
            numbers.append(name)
        ranks[name] = (
            name in readings and readings[name].declared.role == "target",
            (classes or is_amount) and 2 * filled > len(screen.values[at]),
            is_outcome,
            not is_background and last and (distinct == 2 or perhaps),
            not is_background and perhaps,
            not is_background,
            not _qualifies(words, yes_or_no),
            last and (not quantity or bool(screen.whole[at])),
            is_amount,
            classes and (not quantity or distinct == 2),
            distinct <= FEW_VALUES,
            at,
        )
    ranked = sorted(ranks, key=ranks.__getitem__, reverse=True)
    in_place = [name for name in ranks if not _BACKGROUND.fullmatch(heading_words(name))]
    by_name = sorted(named, key=ranks.__getitem__, reverse=True)
    # People put the outcome at one end of their table or the other.
    of_each_sort = [*ranked[:1], *by_name[:2], *in_place[-1:], *in_place[:1], *numbers[-1:]]
    return list(dict.fromkeys([*of_each_sort, *ranked]))


def _qualifies(words: str, others: Collection[str]) -> bool:
    """Tell whether a heading only adds words to another, as "Replied last time" does."""
    return any(other and other != words and f" {other} " in f" {words} " for other in others)
