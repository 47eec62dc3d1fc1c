"""Whether a table looks made for another question: when an event comes, or what a treatment does.

The checks read a fixed sample, so a large table takes no longer than a small one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import numpy as np
import pandas as pd

from cartstudio.data import hints
from cartstudio.data.cells import Floats, Mask
from cartstudio.data.checks.screening import FEWEST_ROWS_TO_TELL, comparable, fixed_sample
from cartstudio.data.values.spelling import heading_words

SecondRole = Literal["duration", "treatment"]

_SAMPLE_ROWS = 4000
_FEWEST_TIMES = 12  # A column with fewer values is more likely a term or a visit's number.
_MOST_ENDINGS = 3  # A follow-up may end in the event, in a rival one, or in neither.
_SURE_Z = 3.0
_SOONER = 0.57  # This is the chance that an event's time is below that of a row without one.
_MUCH_SOONER = 0.72
_SKEWED = 0.6  # Times that spread evenly from zero have a coefficient of variation of 0.58.
_PAST_BY_CHANCE = 15  # Chance would put this many times more values past the follow-up's end.
_LEAST_ARM = 0.03
_MOST_COMPARED = 40
_APART = 0.1  # The arms differ in a column if their correlation with it is sure and this large.


@dataclass(frozen=True)
class Question:
    """A column that could be the target's follow-up time, or its treatment."""

    target: str
    role: SecondRole
    column: str
    is_sure: bool  # The user is then asked, and not just offered it.


def questions_about(frame: pd.DataFrame, target: str, names: Sequence[str]) -> list[Question]:
    """Return the questions that the named columns suggest, the likeliest first.

    If the target is itself a follow-up time, the question has its event as the target."""
    if len(frame) < FEWEST_ROWS_TO_TELL:
        return []
    names = [name for name in names if name != target]
    sample = _Sample(frame)
    found = _follow_ups(sample, target, names)
    if _matches_hint(target, "follow_up", "length"):
        events = (name for name in names if _matches_hint(name, "event", "censored"))
        found += [q for name in events for q in _follow_ups(sample, name, [target]) if q.is_sure]
    found += _treatments(sample, target, names)
    return sorted(found, key=lambda question: not question.is_sure)


def during_follow_up(frame: pd.DataFrame, duration: str, names: Sequence[str]) -> list[str]:
    """The columns that time something within the follow-up, such as a relapse or a transplant.

    Such a time never passes the row's own follow-up, though it often passes that of other rows.
    A row had to last to have one, so splitting on it gives immortal time bias."""
    sample = _Sample(frame)
    if not sample.is_length(duration):
        return []
    ends = sample.values(duration)
    ranked = np.sort(ends[~np.isnan(ends)])
    found = []
    for name in filter(sample.is_length, names):
        is_known = ~np.isnan(ends + sample.values(name))
        times = sample.values(name)[is_known]
        if len(pd.unique(times)) < _FEWEST_TIMES:
            continue
        by_chance = np.searchsorted(ranked, times).sum() / len(ranked)
        past = np.count_nonzero(times > ends[is_known])
        if by_chance >= _PAST_BY_CHANCE * (past + 1):
            found.append(name)
    return found


def could_be(
    frame: pd.DataFrame, role: SecondRole, names: Sequence[str], most: int | None = None
) -> list[str]:
    """Return the columns that the user may choose for the role, however unlikely they look."""
    sample = _Sample(frame)

    def suits(name: str) -> bool:
        if role == "duration":
            return sample.is_length(name) and len(sample.levels(name)) > 2
        return len(sample.levels(name)) == 2

    return list(islice(filter(suits, names), most))


def can_pair(target: pd.Series, role: SecondRole) -> bool:
    """Return whether the target could be an event or, for a treatment, also an amount."""
    if role == "treatment" and target.dtype.kind in "iuf":
        return True
    return len(_Sample(target.to_frame("")).levels("")) <= _MOST_ENDINGS


def _is_control(value: object) -> bool:
    return _matches_hint(str(value), "control")


def marks_no_event(name: str) -> bool:
    """Return whether the heading says that its yes is a row without the event, as `censored`
    does.
    """
    return _matches_hint(name, "censored")


class _Sample:
    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame
        self.rows = np.sort(fixed_sample(len(frame), _SAMPLE_ROWS))
        self._values: dict[str, Floats] = {}

    def values(self, name: str) -> Floats:
        if name not in self._values:
            column = self.frame[name]
            if column.dtype.kind == "m":
                values = column.iloc[self.rows].dt.total_seconds().to_numpy(np.float64)
            else:
                values = comparable(column, self.rows, is_sorted=True)
            self._values[name] = np.where(np.isfinite(values), values, np.nan)
        return self._values[name]

    def levels(self, name: str) -> Floats:
        values = self.values(name)
        return np.asarray(pd.unique(values[~np.isnan(values)]))

    def label(self, name: str, level: float) -> str:
        return str(self.frame[name].iloc[self.rows[np.argmax(self.values(name) == level)]])

    def is_length(self, name: str) -> bool:
        return self.frame[name].dtype.kind in "iufm" and not (self.values(name) < 0).any()


def _matches_hint(text: str, *keys: str) -> bool:
    words = heading_words(text)
    return any(hints.regex(f"questions.{key}").fullmatch(words) for key in keys)


def _follow_ups(sample: _Sample, target: str, names: Sequence[str]) -> list[Question]:
    levels = np.sort(sample.levels(target))
    is_named = _matches_hint(target, "event", "censored")
    if not 2 <= len(levels) <= (_MOST_ENDINGS if is_named else 2):
        return []
    endings = sample.values(target)
    event = _likely_event(sample, target, levels)
    place = sample.frame.columns.tolist().index
    found = []
    for name in filter(sample.is_length, names):
        is_known = ~np.isnan(endings + sample.values(name))
        times = sample.values(name)[is_known]
        # A follow-up time is known for every row, and runs up from near zero.
        if len(times) < 0.9 * np.count_nonzero(~np.isnan(endings)) or np.mean(times == 0) > 0.2:
            continue
        if times.min() > 0.25 * times.max() or len(pd.unique(times)) < _FEWEST_TIMES:
            continue
        had_it = endings[is_known] == event
        if had_it.any() and not had_it.all():
            is_sure, sooner = _as_follow_up(name, times, had_it, target)
            if is_sure is not None:
                # Where there are several events, each stands next to its own time.
                apart = abs(place(target) - place(name) - 0.25) if is_sure else 0
                found.append(((apart, -sooner), Question(target, "duration", name, is_sure)))
    return [question for _, question in sorted(found, key=lambda pair: pair[0])]


def _likely_event(sample: _Sample, target: str, levels: Floats) -> float:
    """It is the highest number, the yes, or else the rarest value."""
    if sample.frame[target].dtype.kind in "iufb":
        return float(levels[-1])
    endings = sample.values(target)
    labels = {level: sample.label(target, level).lower() for level in levels}
    yes = hints.words("answers.yes")
    named = (
        level for level, text in labels.items() if text in yes or _matches_hint(text, "had_event")
    )
    return float(next(named, min(levels, key=lambda level: np.count_nonzero(endings == level))))


def _as_follow_up(name: str, times: Floats, had_it: Mask, target: str) -> tuple[bool | None, float]:
    """Return whether it is surely a follow-up time, perhaps one (False) or none (None), and how
    much sooner the events come. An event ends the follow-up, so its rows tend to have shorter
    times.
    """
    is_event = _matches_hint(target, "event", "censored")
    is_named = _matches_hint(name, "follow_up")
    is_tenure = _matches_hint(name, "tenure")
    is_length = is_named or is_tenure or _matches_hint(name, "length")
    if _ends_together(times, had_it) or _ends_together(times, ~had_it):
        return not is_tenure, 1.0
    if not (is_length or is_event):
        return None, 0.0
    z, sooner = _mann_whitney(times, had_it)
    if marks_no_event(target):  # Such a column is written both ways round.
        z, sooner = abs(z), max(sooner, 1 - sooner)
    is_sooner = z > _SURE_Z and sooner >= _SOONER
    if is_named and z > -_SURE_Z:
        return bool(is_sooner or is_event or times.std() > _SKEWED * times.mean()), 1 + sooner
    if is_named and is_event:
        return False, sooner
    if is_length and is_sooner:
        return is_event and not is_tenure, sooner
    return (False if is_sooner and sooner >= _MUCH_SOONER else None), sooner


def _ends_together(times: Floats, had_it: Mask) -> bool:
    """Return whether many rows lasted to one last day without the event, and most others had it."""
    is_last = times == times.max()
    if is_last.mean() < 0.1 or is_last.sum() < FEWEST_ROWS_TO_TELL / 2:
        return False
    return bool(had_it[is_last].mean() <= 0.02 and had_it[~is_last].mean() >= 0.8)


def _mann_whitney(values: Floats, is_one: Mask) -> tuple[float, float]:
    """Give Mann and Whitney's z, and the chance that one of these rows is below another row."""
    ones = int(is_one.sum())
    others = len(values) - ones
    ranks = pd.Series(values).rank().to_numpy()
    chance = 1 - (ranks[is_one].mean() - (ones + 1) / 2) / others
    return float((chance - 0.5) * np.sqrt(12 * ones * others / (len(values) + 1))), float(chance)


def _treatments(sample: _Sample, target: str, names: Sequence[str]) -> list[Question]:
    """Sex is as balanced as any trial's arms, so some word must speak of a treatment too."""
    if sample.frame[target].dtype.kind not in "iuf" and len(sample.levels(target)) != 2:
        return []
    found = []
    for name in names:
        is_named = _matches_hint(name, "treatment")
        if sample.frame[name].dtype.kind in "iufb" and not is_named:
            continue
        if len(levels := sample.levels(name)) != 2:
            continue
        labels = [sample.label(name, level) for level in levels]
        has_control = sum(map(_is_control, labels)) == 1
        if any(_matches_hint(label, "case") for label in labels) or not (is_named or has_control):
            continue
        is_randomised = _looks_randomised(
            sample, name, levels[0], [each for each in names if each != name]
        )
        if is_randomised or has_control:
            found.append(Question(target, "treatment", name, is_randomised and has_control))
    return found


def _looks_randomised(sample: _Sample, name: str, level: float, others: Sequence[str]) -> bool:
    """Return whether the arms are alike in most columns. A few may be results, and so differ."""
    arms = sample.values(name)
    if not _LEAST_ARM <= np.mean(arms[~np.isnan(arms)] == level) <= 1 - _LEAST_ARM:
        return False
    differ = []
    for other in others[:_MOST_COMPARED]:
        is_known = ~np.isnan(arms + sample.values(other))
        is_one = arms[is_known] == level
        values = sample.values(other)[is_known]
        if is_one.any() and not is_one.all() and np.ptp(values):
            ranks = pd.Series(values).rank().to_numpy()
            correlation = abs(np.corrcoef(ranks, is_one)[0, 1])
            differ.append(correlation > max(_APART, _SURE_Z / np.sqrt(len(values))))
    return bool(sum(differ) <= max(1, len(differ) / 4))
