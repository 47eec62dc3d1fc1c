"""Which column a table is likely meant to predict."""

import re

import pandas as pd

from cartstudio.data.checks.headings import added_by_classifying
from cartstudio.data.checks.screening import SAMPLE_ROWS, Screen, fixed_sample, is_quantity
from cartstudio.data.limits import FEW_VALUES, MOST_CLASSES
from cartstudio.data.table import readings_of
from cartstudio.data.values.spelling import heading_words
from cartstudio.errors import CartStudioError
from cartstudio.messages import message

_CALLED_TARGET = re.compile(r"y|(.* )?(target|class|label|outcome)")
_OUTCOME = re.compile(
    r"(.* )?(churn(ed)?|surviv(ed|al)|species|diagnosis|defaulted|fraud(ulent)?|attrition|"
    r"approved|exited|converted|spam|subscribed?|cancell?ed|renew(ed)?|purchased|bought|clicked|"
    r"died|death|readmitted|relapsed?|passed|admit(ted)?|accepted|hired|left|won|success|no show)"
    r"( (flag|label|value|status|yn|event))?"
)
# As often a fact known beforehand, such as an earlier default.
_PERHAPS_OUTCOME = re.compile(r"(.* )?(default|result|response|decision|status|disease)")
_AMOUNT = re.compile(
    r"((sale|selling|house|total|annual) )?(price|salary|wage|revenue|sales|profit)"
)
_EARLIER = re.compile(r"(.* )?(prev(ious(ly)?)?|prior|past|ever)( .*)?")
_BACKGROUND = re.compile(
    r"(.* )?(sex|gender|age|race|ethnicity|marital status|married|student|education|region|"
    r"country|state|city|year|month|weekday|fold|split|set|batch|source|wave|weight)"
)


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
        is_background = bool(_BACKGROUND.fullmatch(words) or _EARLIER.fullmatch(words))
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
