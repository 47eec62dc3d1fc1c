"""Repeated identifiers: columns that say which person or machine each row is about."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.cells import Floats, Indices
from cartstudio.data.checks.copies import disagreement, repeats, row_keys
from cartstudio.data.checks.headings import MEASUREMENT
from cartstudio.data.checks.screening import comparable, fixed_sample, is_quantity
from cartstudio.data.values.spelling import heading_words

_WHO = (
    r"(patient|subject|subj|customer|cust|client|respondent|participant|person|individual|user|"
    r"member|employee|student|pupil|child|account|household|family|borrower|applicant|donor|"
    r"player|speaker|visitor|subscriber|policyholder|animal|mouse|rat|cow|chick|machine|device|"
    r"sensor|engine|vehicle|turbine|serial)"
)
_CALLED_ID = re.compile(
    r"id|uuid|guid|pid|uid|mrn|u?subjid|id (no|nr|number|code)|"
    rf"(.* )?({_WHO}|unit|pat|pt|emp|hh|case) ?(id|uuid|identifier)|"
    rf"{_WHO} ?(no|nr|nbr|num|number|code|key|ref|name|#)|id {_WHO}"
)
# Many people share one of these, and what it does to them will hold for new people too.
_SHARED = re.compile(
    r"(.* )?(store|shop|branch|outlet|site|region|area|district|county|state|province|country|"
    r"city|town|neighbou?rhood|location|zone|zip|post|postal|product|item|sku|brand|model|"
    r"category|type|plan|campaign|channel|department|supplier|vendor|merchant|school|hospital|"
    r"route|job|occupation|title|industry|diagnosis|date)(id|code|name)?"
    r"(?! .+ id$)( .*)?"  # a `job ad id` numbers ads, not jobs
)
_SAMPLE_ROWS = 30_000
_GLIMPSE_ROWS = 1000
_MARGIN = 4  # for the error in a group's size, as a glimpse shows it
_MOST_COLUMNS = 100
_FEWEST_NAMED = 5
_FEWEST_GROUPS = 20
_SMALL_GROUP = 30
_TINY_GROUP = 12
_CONSTANT = 0.05  # a constant column differs within groups at most this share as often as by chance


def repeated_identifiers(
    frame: pd.DataFrame, target: str, candidates: Sequence[str], usable: Sequence[str]
) -> list[str]:
    """The likeliest first. `usable` are the columns that could be grown on."""
    columns = {name: frame[name] for name in candidates}
    headed = [name for name in candidates if _is_headed_so(name, columns[name])]
    if len(headed) == 1:
        return headed
    glimpse = fixed_sample(len(frame), _GLIMPSE_ROWS)
    candidates = [n for n in candidates[:_MOST_COLUMNS] if _may_identify(n, columns[n], glimpse)]
    if not headed and not candidates:
        return []
    rows = fixed_sample(len(frame), _SAMPLE_ROWS)
    witnesses = {name: comparable(frame[name], rows) for name in [target, *usable[:_MOST_COLUMNS]]}
    # Within copies every column is constant, which says nothing about any one of them.
    kept = np.unique(row_keys(list(witnesses.values())), return_index=True)[1]
    kept.sort()
    witnesses = {name: values[kept] for name, values in witnesses.items()}
    scale = len(frame) / len(rows)

    def evidence(name: str) -> int:
        others = [values for other, values in witnesses.items() if other != name]
        ids = comparable(frame[name], rows[kept])
        return _constant_columns(ids, is_quantity(frame[name]), others, scale)

    if headed:
        return sorted(headed, key=evidence, reverse=True)
    found = {name: evidence(name) for name in candidates}
    best = max(found, key=found.__getitem__, default=None)
    return [best] if best is not None and found[best] >= 2 else []


def group_numbers(column: pd.Series) -> NDArray[np.int64]:
    """A row with a blank is not known to belong with any other, so it is a group of its own."""
    groups = pd.factorize(comparable(column))[0]
    is_blank = groups < 0
    groups[is_blank] = groups.max() + 1 + np.arange(np.count_nonzero(is_blank))
    return groups


def _may_identify(name: str, column: pd.Series, glimpse: Indices) -> bool:
    """Rules most columns out at a glance, by their heading or by a few of their values."""
    words = heading_words(name)
    if column.dtype.kind in "mMb" or _SHARED.fullmatch(words) or MEASUREMENT.fullmatch(words):
        return False
    values = comparable(column, glimpse)
    if (values > np.floor(values)).any() or len(np.unique(values)) < _FEWEST_GROUPS / 2:
        return False
    if len(column) <= _SAMPLE_ROWS:
        return True
    sizes = np.unique(values[~np.isnan(values)], return_counts=True)[1]
    size = len(column) / len(glimpse) * (sizes @ (sizes - 1)) / sizes.sum()
    return bool(size <= _MARGIN * np.sqrt(len(column)))  # see `_constant_columns`


def _is_headed_so(name: str, column: pd.Series) -> bool:
    words = heading_words(name)
    is_called_id = _CALLED_ID.fullmatch(words) is not None
    if not (is_called_id or re.fullmatch(_WHO, words)) or column.dtype.kind in "mMb":
        return False
    values = comparable(column)
    values = values[~np.isnan(values)]
    repeated = repeats(values)
    distinct = len(values) - repeated
    if not repeated or distinct < _FEWEST_NAMED or (values != np.floor(values)).any():
        return False
    if is_called_id:
        return True
    # A bare `subject` may be Maths, and a bare `household` its size.
    if not is_quantity(column):
        is_coded = all(re.search(r"\d", str(text)) for text in column.dropna().iloc[:20])
        return is_coded or distinct >= 2 * _FEWEST_GROUPS
    return distinct >= _FEWEST_GROUPS or 1 - disagreement(values) < 1.25 / distinct


def _constant_columns(ids: Floats, is_number: bool, others: list[Floats], scale: float) -> int:
    """How many varied columns keep still within many small groups. The target comes first."""
    if (ids > np.floor(ids)).any():
        return 0
    order = np.argsort(ids, kind="stable")[: np.count_nonzero(~np.isnan(ids))]
    is_pair = ids[order[1:]] == ids[order[:-1]]
    sizes = np.diff(np.flatnonzero(np.concatenate([[True], ~is_pair, [True]])))
    if len(sizes) < _FEWEST_GROUPS or 2 * len(order) < len(ids):
        return 0
    size = 1 + scale * (sizes @ (sizes - 1)) / len(order)  # of the typical row's whole group
    if not 1.5 <= size <= max(_SMALL_GROUP, np.sqrt(len(order) * scale)):
        return 0
    count = 0
    for place, values in enumerate(others):
        along = values[order]
        steps = along[1:] - along[:-1]
        within = steps[is_pair & ~np.isnan(steps)]
        if len(within) < _FEWEST_GROUPS or np.mean(within != 0) > _CONSTANT:
            continue
        chance = disagreement(along[~np.isnan(along)])
        if chance < 0.15 or chance * len(within) < 12 or np.mean(within != 0) > _CONSTANT * chance:
            continue
        # What is worked out from a number, such as its band or its tax, moves in step with it.
        between = steps[~is_pair & ~np.isnan(steps)]
        turns = min(np.count_nonzero(between > 0), np.count_nonzero(between < 0))
        if not is_number or turns > 0.25 * chance * len(between):
            count += 2 if place == 0 and size <= _TINY_GROUP else 1
    return count
