"""Scoring on another file, less the rows that the tree was grown on."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cartstudio import words
from cartstudio.data.checks.copies import seen_in
from cartstudio.data.phrases import rows_named
from cartstudio.data.table import Table
from cartstudio.errors import CartStudioError
from cartstudio.notices import Notice
from cartstudio.threads import in_parallel
from cartstudio.tree.core.coded import Values
from cartstudio.tree.core.columns import Column, as_text
from cartstudio.tree.core.kernels.records import Flags, Ints
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.scores import EvaluationSet


@dataclass(frozen=True, eq=False)
class UnseenRows:
    evaluation_set: EvaluationSet | None  # None if the tree was grown on them all
    notices: tuple[Notice[Any], ...] = ()

    @classmethod
    def of(cls, whole: EvaluationSet, test: Table, model: Model, own: Table) -> "UnseenRows":
        """`whole` has the rows of `test`, and `model` was grown on `own`."""
        is_seen = _is_seen(whole, test.frame, model)
        facts = {"file": test.name}
        if is_seen.all():
            template = (
                "All {rows} of {file} are also training rows, so they are not scored: that only "
                "flatters a tree."
            )
            facts["rows"] = words.count(len(is_seen), "row")
            return cls(None, (Notice(template, facts=facts),))
        notices: list[Notice[Any]] = []
        if seen := int(is_seen.sum()):
            template = (
                "{rows} of {file} {was} also among the training rows, and not scored: {which}."
            )
            which = rows_named(test.row_numbers[np.unique(whole.rows[is_seen])])
            more = {"rows": words.count(seen, "row"), "was": words.was(seen), "which": which}
            notices.append(Notice(template, facts=facts | more))
        rows = whole.rows[~is_seen]
        name = model.data.roles.groups
        if name and name in test.frame:
            known = set(_texts(own.frame[name], model.training).values())
            texts = _texts(test.frame[name], rows)
            shared = [value for value, text in texts.items() if text in known]
            if count := int(test.frame[name].take(rows).isin(shared).sum()):
                template = (
                    "{file} shares its {column} with training rows in {rows}, so its score may "
                    "flatter the tree."
                )
                notices.append(Notice(template, name, facts | {"rows": words.count(count, "row")}))
        return cls(replace(whole, rows=rows), tuple(notices))


def _texts(column: pd.Series, rows: Ints) -> dict[object, str]:
    return {value: as_text(value) for value in column.take(rows).dropna().unique()}


def _is_seen(whole: EvaluationSet, frame: pd.DataFrame, model: Model) -> Flags:
    """By the class, and by every predictor that the file has."""
    data = model.data
    series = dict(frame.items())  # a frame's own look-up is not safe on several threads

    def encoded(column: Column) -> Values | None:
        if column.name not in series:
            return None
        if column.has_categories and not column.reading.tick:
            return column.encode_narrowly(series[column.name])
        with suppress(CartStudioError):  # in another unit, which the tree may never ask about
            return column.encode(series[column.name])
        return None

    own: list[Values] = [data.classes.astype(np.float64)]
    test: list[Values] = [whole.data.classes.astype(np.float64)]
    for values, newer in zip(data.values, in_parallel(encoded, data.columns), strict=True):
        if newer is not None:
            own.append(values)
            test.append(newer)
    return seen_in(_at(own, model.training), _at(test, whole.rows), bool(data.roles.copies))


def _at(columns: list[Values], rows: Ints) -> list[Values]:
    """With no copy if these are all the rows, as they usually are."""
    is_all = np.array_equal(rows, np.arange(len(columns[0])))
    return columns if is_all else [values[rows] for values in columns]
