"""From a tree and a newer table to a verdict."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cartstudio.data.matching import match_columns
from cartstudio.errors import CartStudioError
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import (
    Dataset,
    Roles,
    encode_columns,
    find_columns,
    with_text_names,
)
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.settings import Outcome, Settings
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.columns import column_shifts
from cartstudio.tree.drift.report import Drift
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.segments import mean_changes, outcome_changes, size_changes
from cartstudio.tree.explain.segments import Segments, class_wanted
from cartstudio.tree.training_data import training_data, with_resampling_columns


def check(
    tree: Tree,
    frame: pd.DataFrame,
    training: pd.DataFrame | None = None,
    settings: Settings | None = None,
    looking_for: object = None,
) -> Drift:
    """Whether the tree still holds on `frame`. With `training`, also which columns have shifted.

    `settings` are those that it was grown with, for their counts, weights and groups.
    """
    target = tree.schema.target
    segments = Segments(tree, class_wanted(tree, looking_for))
    frame = with_text_names(frame)
    outcome: Outcome = "number" if target.is_number else "classes"
    settings = replace(settings or Settings(), ranges=target.cuts or None, outcome=outcome)
    if training is None:
        named = settings.named_columns
        roles = Roles(named.get("counts"), named.get("weights"), named.get("groups"))
        return drift_of(segments, None, frame, dataset_like(tree, frame, roles))
    training = with_text_names(training)
    names = [column.name for column in tree.schema.columns]
    find_columns(training, [*names, target.name], "the tree was grown on")
    ticks = dict.fromkeys(names, True)
    found, _ = training_data(training, target.name, settings, ticks)
    values = encode_columns(training, tree.schema.columns, range(len(names)))
    own = dataset_like(tree, training, found.roles, values)
    if len(own.labelled) == 0:
        raise CartStudioError(f"No training row has a {target.name} that the tree knows.")
    data = dataset_like(tree, frame, found.roles)
    return drift_of(segments, Sample(own, own.labelled), frame, data)


def dataset_like(
    tree: Tree, frame: pd.DataFrame, roles: Roles | None = None, values: list[Floats] | None = None
) -> Dataset:
    """The columns that the tree uses, and what the frame has of true answers and of the roles."""
    schema = tree.schema
    values = values or tree.encode(frame)
    data = Dataset(schema.columns, schema.target, tuple(values), np.full(len(frame), NO_CLASS))
    if (truth := _truth(tree, frame)) is not None:
        with suppress(CartStudioError):  # numbers in another unit are no true answers
            data = Dataset.labelled_by(schema.columns, schema.target, values, truth)
    if roles is None or len(frame) == 0:
        return data
    groups = roles.groups if roles.groups in frame else None
    copies = tuple(name for name in roles.copies if name in frame)
    if copies != roles.copies or (groups and not len(data.labelled)):
        copies = ()
    data = replace(data, roles=Roles(roles.counts, roles.weights, groups, copies=copies))
    return with_resampling_columns(data.with_amounts(frame), frame)


def drift_of(
    segments: Segments,
    training: Sample | None,
    frame: pd.DataFrame,
    data: Dataset,
    leaves: Ints | None = None,
) -> Drift:
    """`data` holds the rows of `frame`, and `leaves` where they end, if that is known."""
    tree = segments.tree
    newer = Sample.of(data)
    row_count = len(newer.rows)
    if row_count == 0:
        raise CartStudioError("There are no rows to check the tree on.")
    leaves = tree.route(data.values) if leaves is None else leaves
    if data.weights is None and tree.node_value.basis:  # like is compared with like
        tree, training = _unweighted(tree, training)
    outcomes = None
    truth = _truth(tree, frame)
    if data.outcomes is not None and len(data.labelled):
        outcomes = mean_changes(tree, training, Sample(data, data.labelled), leaves)
    elif truth is not None and len(data.labelled):
        # A class that training never saw counts against the promise, as it does in a score.
        answered = Sample(data, newer.rows[truth.notna().to_numpy()[newer.rows]])
        outcomes = outcome_changes(tree, training, answered, leaves, segments.wanted)
    if outcomes is not None and training is not None and (training.data.classes == NO_CLASS).any():
        newer = Sample(data, data.labelled)  # as training, too, left out its rows with no answer
    sizes = size_changes(tree, training, newer, leaves)
    columns = None
    if training is not None:
        columns = column_shifts(tree, training, newer, _values(tree, frame, data))
    return Drift(tree, segments, row_count, sizes, outcomes, columns)


def _unweighted(tree: Tree, training: Sample | None) -> tuple[Tree, Sample | None]:
    if training is None or training.data.weights is None:
        return replace(tree, weights=None), training
    plain = Sample(replace(training.data, weights=None), training.rows)
    return tree.counted(plain.data, plain.rows), plain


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
                own = data.values[at][:] if at in tree.used_columns else column.encode(series)
                values[at] = _with_new_categories(column, series, own)
    return values


def _with_new_categories(column: Column, series: "pd.Series[Any]", values: Floats) -> Floats:
    """Encoding makes a blank of them, and here they are told apart."""
    if not column.has_categories:
        return values
    lost = series[np.isnan(values)].dropna().unique()
    new = [value for value in lost if not column.is_blank(str(value))]
    return np.where(series.isin(new), len(column.categories), values) if new else values
