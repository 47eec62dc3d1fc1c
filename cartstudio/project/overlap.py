"""Scoring on another file, less the rows that the tree was grown on."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cartstudio.data.table import Table
from cartstudio.messages import some_rows
from cartstudio.notices import Notice
from cartstudio.tree.core.columns import as_text
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.training_rows import is_training_row
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.scores import EvaluationSet


@dataclass(frozen=True, eq=False)
class UnseenRows:
    evaluation_set: EvaluationSet | None  # It is None if the tree was grown on them all.
    notices: tuple[Notice[Any], ...] = ()

    @classmethod
    def of(cls, whole: EvaluationSet, test: Table, model: Model, own: Table) -> "UnseenRows":
        """`whole` has the rows of `test`, and `model` was grown on `own`."""
        training = Sample(model.data, model.training)
        is_seen = is_training_row(training, Sample(whole.data, whole.rows), test.frame)
        facts: dict[str, object] = {"file": test.name}
        if is_seen.all():
            notice: Notice[Any] = Notice("scoring.all_seen", facts=facts | {"count": len(is_seen)})
            return cls(None, (notice,))
        notices: list[Notice[Any]] = []
        if seen := int(is_seen.sum()):
            which = some_rows(test.row_numbers[np.unique(whole.rows[is_seen])])
            more = {"count": seen, "rows": which}
            notices.append(Notice("scoring.some_seen", facts=facts | more))
        rows = whole.rows[~is_seen]
        name = model.data.roles.groups
        if name and name in test.frame:
            known = set(_texts(own.frame[name], model.training).values())
            texts = _texts(test.frame[name], rows)
            shared = [value for value, text in texts.items() if text in known]
            if count := int(test.frame[name].take(rows).isin(shared).sum()):
                notices.append(Notice("scoring.groups_seen", name, facts | {"count": count}))
        return cls(replace(whole, rows=rows), tuple(notices))


def _texts(column: pd.Series, rows: Ints) -> dict[object, str]:
    return {value: as_text(value) for value in column.take(rows).dropna().unique()}
