"""From a tree and a newer table to a verdict."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cartstudio.data.checks.roles import Roles
from cartstudio.data.matching import match_columns
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset, encode_columns, find_columns, with_text_names
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.columns import column_shifts
from cartstudio.tree.drift.evidence import has_placeholder
from cartstudio.tree.drift.report import Compared, Drift
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.segments import size_changes
from cartstudio.tree.drift.training_rows import (
    Remainder,
    has_every_row,
    is_training_row,
    leaving_out,
)
from cartstudio.tree.explain.segments import Segments, class_wanted
from cartstudio.tree.training_data import training_data, with_resampling_columns

_ALL_TRAINING = message("scoring.only_training_rows")


def drift_on(
    tree: Tree,
    frame: pd.DataFrame,
    training: pd.DataFrame | None = None,
    settings: Settings | None = None,
    looking_for: object = None,
) -> Drift:
    """Return whether the tree still holds on `frame`.

    With `training`, also which columns have shifted.

    `settings` are those that it was grown with, for their counts, weights and groups.
    """
    target = tree.schema.target
    segments = Segments(tree, class_wanted(tree, looking_for))
    frame = with_text_names(frame)
    settings = target.asked_in(settings or Settings())
    if training is None:
        named = settings.named_columns
        roles = Roles.named(named.get("counts"), named.get("weights"), named.get("groups"))
        return drift_of(segments, None, frame, dataset_like(tree, frame, roles))
    training = with_text_names(training)
    names = [column.name for column in tree.schema.columns]
    find_columns(training, [*names, *target.names], "checkup.no_grown_column")
    ticks = dict.fromkeys(names, True)
    found, _ = training_data(training, target.name, settings, ticks)
    values = encode_columns(training, tree.schema.columns, range(len(names)))
    own = dataset_like(tree, training, found.roles, values)
    if len(own.labelled) == 0:
        raise CartStudioError(message("scoring.no_known_training_row", column=target.name))
    own = target.outcome.prepared(own, own.labelled, settings)
    data = dataset_like(tree, frame, found.roles)
    trained = Sample(own, own.labelled)
    if len(rows := data.labelled):
        found_as = match_columns(names, list(frame.columns))
        named_alike = frame.rename(columns={heading: name for name, heading in found_as.items()})
        is_seen = is_training_row(trained, Sample(data, rows), named_alike)
        if is_seen.all():
            return replace(drift_of(segments, trained, frame, data), doubt=_ALL_TRAINING)
        data = leaving_out(data, rows[is_seen])
    return drift_of(segments, trained, frame, data)


def dataset_like(
    tree: Tree, frame: pd.DataFrame, roles: Roles | None = None, values: list[Floats] | None = None
) -> Dataset:
    """Return the columns that the tree uses, and what the frame has of true answers and of the
    roles.
    """
    schema = tree.schema
    values = values or tree.encode(frame)
    data = Dataset(schema.columns, schema.target, tuple(values), np.full(len(frame), NO_CLASS))
    if (truth := _truth(tree, frame)) is not None:
        with suppress(CartStudioError):  # Numbers in another unit are no true answers.
            data = Dataset.labelled_by(schema.columns, schema.target, values, truth)
    if roles is None or len(frame) == 0:
        return data
    groups = roles.groups if roles.groups in frame else None
    copies = tuple(name for name in roles.copies if name in frame)
    if copies != roles.copies or (groups and not len(data.labelled)):
        copies = ()
    data = replace(
        data, roles=replace(Roles.named(roles.counts, roles.weights, groups), copies=copies)
    )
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
        raise CartStudioError(message("scoring.no_rows_to_check"))
    leaves = tree.route(data.values) if leaves is None else leaves
    if data.weights is None and tree.node_value.weighing:  # Like is compared with like.
        tree, training = _unweighted(tree, training)
    truth = _truth(tree, frame)
    answered = Sample(data, data.labelled)
    if truth is not None and len(data.labelled):
        # A class that training never saw counts against the promise, as it does in a score.
        is_answered = (data.classes != NO_CLASS) | tree.outcome.is_unknown(truth[0], data.classes)
        answered = Sample(data, newer.rows[is_answered[newer.rows]])
    if len(answered.rows) and training is not None and (training.data.classes == NO_CLASS).any():
        newer = Sample(data, data.labelled)  # Training, too, left out its rows with no answer.
    sizes = size_changes(tree, training, newer, leaves)
    values = {} if training is None else _values(tree, frame, data)
    columns = None if training is None else column_shifts(tree, training, newer, values)
    unjudged = Drift(tree, segments, row_count, sizes, None, columns)
    if not len(answered.rows):
        return unjudged
    whole = _judged(unjudged, training, answered, leaves)
    left = Remainder.of(tree, answered, leaves)
    if left is None or (training is not None and not has_every_row(training, answered, values)):
        return whole
    return _allowing_for(left, whole, _judged(unjudged, training, left.sample, leaves))


def _judged(drift: Drift, training: Sample | None, answered: Sample, leaves: Ints) -> Drift:
    tree = drift.tree
    if not len(answered.rows):
        return replace(drift, doubt=_ALL_TRAINING)
    if has_placeholder(tree, answered, leaves):
        doubt = message("scoring.no_verdict_on_placeholder", column=tree.schema.target.name)
        return replace(drift, doubt=doubt)
    outcomes = tree.outcome.changes(tree, training, answered, leaves, drift.looking_for)
    if outcomes.doubt:
        return replace(drift, doubt=outcomes.doubt)
    return replace(drift, outcomes=outcomes, compared=Compared(training, answered, leaves))


def _allowing_for(left: Remainder, whole: Drift, rest: Drift) -> Drift:
    """Return the verdict on a file that may hold the training rows, which cannot be picked out."""
    old = int(whole.tree.rows[0])
    if left.is_sure and len(left.sample.rows):
        note = message("scoring.training_rows_taken_off", count=old)
        # The rows that are left are right in each leaf's totals, but not in their other columns.
        compared = rest.compared and rest.compared._replace(training=None)
        return replace(rest, rows=whole.rows - old, notes=(note,), compared=compared)
    if left.is_sure:
        return rest
    if whole.status == "holds" and rest.status != "holds":
        return replace(whole, doubt=message("scoring.may_hold_training_rows"))
    return whole


def _unweighted(tree: Tree, training: Sample | None) -> tuple[Tree, Sample | None]:
    if training is None or training.data.weights is None:
        return replace(tree, weights=None), training
    plain = Sample(replace(training.data, weights=None), training.rows)
    return tree.counted(plain.data, plain.rows), plain


def _truth(tree: Tree, frame: pd.DataFrame) -> "list[pd.Series[Any]] | None":
    """Return the columns of the true answers, if the frame has them all."""
    names = tree.schema.target.names
    found = match_columns(list(names), list(frame.columns))
    return [frame[found[name]] for name in names] if len(found) == len(names) else None


def _values(tree: Tree, frame: pd.DataFrame, data: Dataset) -> dict[int, Floats]:
    """Return the encoded values of every predictor that the frame has and that can be read."""
    found = match_columns([column.name for column in data.columns], list(frame.columns))
    values = {}
    for at, column in enumerate(data.columns):
        if column.name in found:
            series = frame[found[column.name]]
            with suppress(CartStudioError):
                own = data.values[at][:] if at in tree.used_columns else column.encode(series)
                values[at] = with_new_categories(column, series, own)
    return values


def with_new_categories(column: Column, series: "pd.Series[Any]", values: Floats) -> Floats:
    """Gives categories that training never saw a code of their own. Encoding made them blank."""
    if not column.has_categories:
        return values
    lost = series[np.isnan(values)].dropna().unique()
    new = [value for value in lost if not column.is_blank(str(value))]
    return np.where(series.isin(new), len(column.categories), values) if new else values
