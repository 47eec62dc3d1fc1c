"""The unit of follow-up times, and the round times at which a tree keeps its curves."""

import math
import re
from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from cartstudio.data import hints
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.tree.core.columns import SECONDS_A_DAY, Column
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.target import LARGEST_OUTCOME, Target

TimeUnit = Literal["minutes", "hours", "days", "weeks", "months", "years"]

MOST_TIMES = 100  # A file may hold no more.
_MOST_STEPS = 40
_STILL_WATCHED = 0.05  # The times end while this share of the rows is watched,
_FEWEST_WATCHED = 10  # and this many of them, unless the table is tiny.
_NEAR = (0.6, 1.25)  # The usual horizon lies within these multiples of the typical time.
_YEAR = 365
_DAYS = (1, 2, 5, 10, 30, 100, _YEAR, 2 * _YEAR, 5 * _YEAR)
_SECONDS = (1, 5, 10, 30, 60, 300, 600, 1800, 3600, 10_800, 21_600, 43_200)
_STEPS: dict[TimeUnit | None, tuple[int, ...]] = {"days": _DAYS, "months": (1, 2, 3, 6, 12, 24, 60)}
_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+")


def time_unit(column: Column) -> TimeUnit | None:
    """Find the unit that the cells give or, failing that, the heading."""
    words = column.reading.units[:1] or _WORD.findall(column.name)
    for word in words:
        for unit in get_args(TimeUnit):
            if hints.regex(f"follow_up.{unit}").fullmatch(word.lower()):
                return unit  # type: ignore[no-any-return]
    return None


def refuse_negative(target: Target, times: Floats) -> None:
    if count := int(np.count_nonzero(times < 0)):
        facts = {"count": count, "column": target.names[1]}
        raise CartStudioError(message("targets.negative_times", **facts))


def with_times(target: Target, responses: Floats) -> Target:
    """Give the target its round times and its horizon. Rows that cannot give them are refused."""
    assert target.duration is not None
    events, times = responses[:, np.isfinite(responses).all(axis=0)]
    facts = {"column": target.duration.name}
    refuse_negative(target, responses[1])
    if not events.any():
        raise CartStudioError(
            message("targets.no_events", value=target.event, target=target.name, **facts)
        )
    if times.max() > LARGEST_OUTCOME:
        raise CartStudioError(message("targets.too_large", target=target.duration.name))
    if times.max() < 1 / LARGEST_OUTCOME:
        raise CartStudioError(message("targets.no_time_passes", **facts))
    if target.horizon is not None and target.horizon > times.max():
        raise CartStudioError(message("targets.late_horizon", horizon=target.horizon, **facts))

    ordered = np.sort(times[times > 0])
    watched = max(_STILL_WATCHED * len(ordered), min(_FEWEST_WATCHED, len(ordered) / 4))
    end = float(ordered[-math.ceil(watched)])
    steps = _round_steps(target.duration, end, bool((ordered == ordered.round()).all()))
    step = next(each for each in steps if end / each < _MOST_STEPS + 1)
    grid = _multiples(step, end) or _multiples(steps[0], end)
    if time_unit(target.duration) == "days" and step < _YEAR:
        grid += _multiples(_YEAR, end)
    typical = max(float(np.median(ordered)), float(np.quantile(times[events > 0], 0.25)))
    horizon = float(target.horizon or _roundest(grid, steps, min(typical, end)))
    return replace(target, times=tuple(sorted({*grid, horizon})), horizon=horizon)


def _round_steps(column: Column, end: float, is_whole: bool) -> list[float]:
    """List the lengths of time that people count in, from the shortest up."""
    own = _STEPS.get(time_unit(column), ())
    if column.kind == "duration":
        own = (*_SECONDS, *(days * SECONDS_A_DAY for days in _DAYS))
    if own and (is_whole or end > _MOST_STEPS / 2) and end < own[-1] * _MOST_STEPS:
        return list(map(float, own))
    power = math.floor(math.log10(end))
    steps = (float(f"{digit}e{power + shift}") for shift in (-2, -1, 0) for digit in (1, 2, 5))
    return [step for step in steps if step >= 1 or not is_whole]


def _multiples(step: float, end: float) -> list[float]:
    return [float(f"{step * at:.12g}") for at in range(1, int(end / step + 1e-9) + 1)]


def _roundest(grid: list[float], steps: list[float], typical: float) -> float:
    """Pick, of the times near the typical one, the nearest multiple of the longest step."""
    by_distance = sorted(grid, key=lambda time: abs(time - typical))
    near = [time for time in by_distance if _NEAR[0] <= time / typical <= _NEAR[1]]
    round_ones = (
        time
        for step in reversed(steps)
        for time in near
        if math.isclose(time / step, round(time / step))
    )
    return next(round_ones, by_distance[0])
