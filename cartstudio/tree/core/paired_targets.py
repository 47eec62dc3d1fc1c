"""Targets whose true answer needs a second column: a follow-up time, or the arm of a trial."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cartstudio.data import hints
from cartstudio.data.checks.counts_and_weights import written_out
from cartstudio.data.checks.roles import Roles
from cartstudio.data.table import Reading
from cartstudio.data.values.spelling import heading_words
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.tree.core.class_value import is_yes
from cartstudio.tree.core.columns import Column, as_text
from cartstudio.tree.core.follow_up import with_times
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import ClassLabel, Target

Offered = tuple[dict[str, int], str | None]  # These are the rows by value, and the usual value.


def paired_target(
    frame: pd.DataFrame,
    name: str,
    roles: Roles,
    settings: Settings,
    readings: Mapping[str, Reading],
) -> Target | None:
    """Pair the target with the duration or the treatment that the roles name, if they name one."""

    def column(each: str) -> Column:
        found = Column.of(each, frame[each])
        return replace(found, reading=readings.get(each, found.reading))

    if duration := roles.having("duration"):
        times = column(duration)
        if times.kind in ("date", "time"):
            raise CartStudioError(message("targets.date_as_duration", column=duration))
        if times.kind not in ("number", "duration"):
            raise CartStudioError(message("targets.no_lengths_of_time", column=duration))
        own = column(name)
        event = _event(own, frame[name], settings.event)
        target = Target(name, (), column=own, event=event, duration=times, horizon=settings.horizon)
        target = replace(target, event_labels=_event_labels(frame[name], event))
        responses = target.responses([frame[name], frame[duration]])
        rows = written_out(frame, roles)
        return with_times(target, responses if rows is None else responses[:, rows])
    if treatment := roles.having("treatment"):
        arms = column(treatment)
        own = column(name)
        if own.kind == "number" and settings.event is None and frame[name].nunique() > 2:
            target = Target.of_numbers(name, frame[name], own.reading)
        else:
            target = Target(name, (), column=own, event=_event(own, frame[name], settings.event))
        control = _control(arms, frame[treatment], settings.control)
        return replace(target, treatment=arms, control=control)
    return None


def _event(column: Column, series: "pd.Series[Any]", asked: object) -> str:
    """By default the event is the higher number, the yes, an ending, or the rarer value."""
    rows = _rows_by_value(column, series)
    if asked is not None:
        return _among(rows, column, asked)
    if len(rows) != 2:
        raise CartStudioError(message("targets.no_event", target=column.name, count=len(rows)))
    if column.kind == "number":
        return list(rows)[-1]
    going_on = hints.words("follow_up.no_event")
    ended = [value for value in rows if value.lower() not in going_on]
    return next(filter(is_yes, rows), min(ended or rows, key=rows.__getitem__))


# Not translated: these are labels, which `predict_proba` returns.
def _event_labels(series: "pd.Series[Any]", event: str) -> tuple[ClassLabel, ...]:
    """Give the file's own values for no event and for the event, if it has just those two."""
    labels = Target.of(event, series).labels if series.nunique() == 2 else ()
    if event not in map(as_text, labels):
        return f"not {event}", event
    return tuple(sorted(labels, key=lambda label: as_text(label) == event))


def _control(column: Column, series: "pd.Series[Any]", asked: object) -> str:
    """By default the control is the lower number, or the value that its words suggest."""
    rows = _rows_by_value(column, series)
    if len(rows) != 2:
        raise CartStudioError(message("targets.no_two_arms", column=column.name, count=len(rows)))
    if asked is not None:
        return _among(rows, column, asked)
    if column.kind == "number":
        return next(iter(rows))
    controls = [value for value in rows if _has_hint(value, "arms.control")]
    untreated = [value for value in rows if not (is_yes(value) or _has_hint(value, "arms.treated"))]
    for found in (controls, untreated):
        if len(found) == 1:
            return found[0]
    raise CartStudioError(message("targets.no_control", column=column.name, values=tuple(rows)))


def _has_hint(value: str, key: str) -> bool:
    return bool(re.search(rf"\b{hints.pattern(key)}\b", heading_words(value)))


def _rows_by_value(column: Column, series: "pd.Series[Any]") -> dict[str, int]:
    """Count how many rows have each value, in the column's own order."""
    rows = pd.Series(column.encode_own(series)).value_counts().sort_index()
    values = rows.index.to_numpy(np.float64)
    return {column.show(value): int(count) for value, count in zip(values, rows, strict=True)}


def usual_values(
    frame: pd.DataFrame, target: str, treatment: str | None
) -> tuple[Offered, Offered]:
    """List what a user may choose as the event and as the control. An amount has no event."""

    def offered(name: str, pick: Callable[[Column, "pd.Series[Any]", None], str]) -> Offered:
        column = Column.of(name, frame[name])
        try:
            usual = pick(column, frame[name], None)
        except CartStudioError:
            usual = None
        return _rows_by_value(column, frame[name]), usual

    if treatment is None:
        return offered(target, _event), ({}, None)
    is_amount = frame[target].dtype.kind in "iuf" and frame[target].nunique() > 2
    return ({}, None) if is_amount else offered(target, _event), offered(treatment, _control)


def _among(rows: dict[str, int], column: Column, asked: object) -> str:
    value = column.show(column.read(as_text(asked)))
    if value not in rows:
        facts = {"column": column.name, "value": as_text(asked)}
        raise CartStudioError(message("targets.no_such_value", **facts))
    return value
