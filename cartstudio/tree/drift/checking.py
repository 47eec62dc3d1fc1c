"""From a tree and a newer table to a verdict."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cartstudio.data.matching import match_columns
from cartstudio.errors import CartStudioError
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset, with_text_names
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.columns import column_shifts
from cartstudio.tree.drift.report import Drift
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.segments import mean_changes, outcome_changes, size_changes


def check(
    tree: Tree,
    frame: pd.DataFrame,
    training: pd.DataFrame | None = None,
    looking_for: object = None,
) -> Drift:
    """Whether the tree still holds on `frame`. With `training`, also which columns have shifted."""
    target = tree.schema.target
    wanted = None if looking_for is None else target.number_of(looking_for)
    if wanted is None and len(target.classes) == 2:
        wanted = 1 - tree.value.commonest
    frame = with_text_names(frame)
    sample = None
    if training is not None:
        training = with_text_names(training)
        data = dataset_like(tree, training)
        others = _values(tree, training, data)
        values = tuple(others.get(at, own) for at, own in enumerate(data.values))
        data = replace(data, values=values)
        sample = Sample(data, data.labelled)
        if len(sample.rows) == 0:
            raise CartStudioError(f"No training row has a {target.name} that the tree knows.")
        shared = match_columns(list(frame.columns), list(training.columns))
        with_target = match_columns([target.name], list(frame.columns)).values()
        frame = frame[list(dict.fromkeys([*shared, *with_target]))]
    return drift_of(tree, sample, frame, dataset_like(tree, frame), wanted)


def dataset_like(tree: Tree, frame: pd.DataFrame, values: list[Floats] | None = None) -> Dataset:
    """The columns that the tree uses, and the true classes if there are any."""
    target = tree.schema.target
    values = values or tree.encode(frame)
    if (truth := _truth(tree, frame)) is not None:
        with suppress(CartStudioError):  # numbers in another unit are no true answers
            return Dataset.labelled_by(tree.schema.columns, target, values, truth)
    return Dataset(tree.schema.columns, target, tuple(values), np.full(len(frame), NO_CLASS))


def drift_of(
    tree: Tree,
    training: Sample | None,
    frame: pd.DataFrame,
    data: Dataset,
    looking_for: int | None,
    leaves: Ints | None = None,
) -> Drift:
    """`data` holds the rows of `frame`, and `leaves` where they end, if that is known."""
    newer = Sample.of(data)
    if len(newer.rows) == 0:
        raise CartStudioError("There are no rows to check the tree on.")
    leaves = tree.route(data.values) if leaves is None else leaves
    outcomes = None
    truth = _truth(tree, frame)
    if data.outcomes is not None and len(data.labelled):
        outcomes = mean_changes(tree, training, Sample(data, data.labelled), leaves)
    elif truth is not None and len(data.labelled):
        # A class that training never saw counts against the promise, as it does in a score.
        answered = Sample(data, newer.rows[truth.notna().to_numpy()[newer.rows]])
        outcomes = outcome_changes(tree, training, answered, leaves, looking_for)
    sizes = size_changes(tree, training, newer, leaves)
    columns = None
    if training is not None:
        columns = column_shifts(tree, training, newer, _values(tree, frame, data))
    return Drift(tree, looking_for, len(newer.rows), sizes, outcomes, columns)


def _truth(tree: Tree, frame: pd.DataFrame) -> "pd.Series[Any] | None":
    found = match_columns([tree.schema.target.name], list(frame.columns))
    return next((frame[heading] for heading in found.values()), None)


def _values(tree: Tree, frame: pd.DataFrame, data: Dataset) -> dict[int, Floats]:
    """Of every predictor that the frame has and that can be read."""
    found = match_columns([column.name for column in data.columns], list(frame.columns))
    values = {}
    for at, column in enumerate(data.columns):
        if column.name in found:
            series = frame[found[column.name]]
            with suppress(CartStudioError):
                own = data.values[at] if at in tree.used_columns else column.encode(series)
                values[at] = _with_new_categories(column, series, own)
    return values


def _with_new_categories(column: Column, series: "pd.Series[Any]", values: Floats) -> Floats:
    """Encoding makes a blank of them, and here they are told apart."""
    if not column.has_categories:
        return values
    lost = series[np.isnan(values)].dropna().unique()
    new = [value for value in lost if not column.is_blank(str(value))]
    return np.where(series.isin(new), len(column.categories), values) if new else values
