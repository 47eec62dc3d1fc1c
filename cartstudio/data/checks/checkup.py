"""Deciding each column's role from the table as it was read, so that no step can change it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from cartstudio.data import limits
from cartstudio.data.cells import Indices
from cartstudio.data.checks.clock import clock_among
from cartstudio.data.checks.counts_and_weights import (
    count_column,
    is_declared_weight,
    is_likely_weight,
    written_out,
)
from cartstudio.data.checks.groups import repeated_identifiers
from cartstudio.data.checks.identifiers import identifier_reason
from cartstudio.data.checks.questions import during_follow_up, questions_about
from cartstudio.data.checks.roles import REASONS, SETTING_OF_ROLE, ColumnRole, Role, Roles
from cartstudio.data.checks.screening import (
    SAMPLE_ROWS,
    Screen,
    comparable,
    fixed_sample,
    is_quantity,
)
from cartstudio.data.checks.target_leakage import leaks_among
from cartstudio.data.limits import FEW_VALUES
from cartstudio.data.preparing.identity import identity_of
from cartstudio.data.preparing.replaying import raw_readings, sharing_a_source
from cartstudio.data.table import Table
from cartstudio.data.values import headings
from cartstudio.errors import CartStudioError

Reasons = dict[str, str]  # The kind of message that says what was found, by column.

_FIRST_ROWS = slice(20_000)  # These are looked at first, as they usually settle a question.
_NUMBERINGS = ("checkup.numbers_rows", "checkup.may_number_rows")
# If no other column is left, those set aside for one of these reasons are used after all.
_LAST_RESORTS = {
    "checkup.copy_of_target": "checkup.needed_leak",
    "checkup.follows_target": "checkup.needed_leak",
    "checkup.settles_target": "checkup.needed_leak",
    "checkup.multiple_of_target": "checkup.needed_leak",
    "checkup.follow_up_time": "checkup.needed_leak",
    "checkup.ends_follow_up": "checkup.needed_leak",
    "checkup.during_follow_up": "checkup.needed_leak",
    "checkup.clock": "checkup.needed_clock",
    "checkup.numbers_rows": "checkup.needed_numbers",
}


@dataclass(frozen=True)
class Choices:
    """What the user has decided, which the check-up follows."""

    roles: Mapping[str, Role] = field(default_factory=dict)
    ticks: Mapping[str, bool] = field(default_factory=dict)  # Whether to split on a column.
    sought: Collection[Role] = tuple(SETTING_OF_ROLE)  # Which of those roles are left to us.

    def renamed(self, names: Mapping[str, str]) -> "Choices":
        roles = {names[name]: role for name, role in self.roles.items() if name in names}
        ticks = {names[name]: tick for name, tick in self.ticks.items() if name in names}
        return replace(self, roles=roles, ticks=ticks)


def decide_roles(
    source: Table | pd.DataFrame, target: str | None = None, choices: Choices | None = None
) -> Roles:
    """Return the role of every column but the target.

    Leaks are found only once there is a target.
    """
    choices = choices or Choices()
    frame = source.frame if isinstance(source, Table) else source
    if isinstance(source, Table) and source.source is not None:
        reasons = _through_steps(source, target, choices)
    else:
        reasons = _reasons(frame, target, choices)
        reasons |= _leaks(frame, target, list(frame.columns), reasons, choices)
    names = [name for name in frame.columns if name != target]
    if all(_is_aside(name, reasons) for name in names):
        resort = next((each for each in _LAST_RESORTS if each in reasons.values()), "")
        reasons |= {name: _LAST_RESORTS[resort] for name, why in reasons.items() if why == resort}
    roles = {name: _role(name, reasons.get(name), choices) for name in names}
    return Roles({name: role for name, role in roles.items() if role != ColumnRole()})


def _role(name: str, reason: str | None, choices: Choices) -> ColumnRole:
    role = ColumnRole.because(reason) if reason else ColumnRole()
    if chosen := choices.roles.get(name):
        is_single = chosen in SETTING_OF_ROLE
        role = ColumnRole.chosen(chosen) if is_single else ColumnRole(chosen, reason, True)
    is_used = role.role == "predictor"
    if role.role not in SETTING_OF_ROLE and choices.ticks.get(name, is_used) != is_used:
        return ColumnRole("aside" if is_used else "predictor", reason, True)
    return role


def _is_aside(name: str, reasons: Reasons) -> bool:
    return name in reasons and REASONS[reasons[name]] != "predictor"


def _through_steps(table: Table, target: str | None, choices: Choices) -> Reasons:
    """The file's own columns keep what was found in the file. Those that steps made are new."""
    frame = table.frame
    raw = table.raw.frame
    identities = {name: identity_of(name, reading) for name, reading in table.readings.items()}
    read_as = {name: identity for name, identity in identities.items() if identity in raw}
    made = [name for name in identities if name not in read_as and name != target]
    own_choices = choices.renamed(read_as)
    # For a target that a step made, the first column that it is made from stands in.
    stand_in = target and next(iter(raw_readings({target: table.readings[target]})))
    found = _reasons(raw, stand_in, own_choices)
    if target in read_as:
        found |= _leaks(raw, stand_in, list(raw.columns), found, own_choices)
    reasons = {name: found[identity] for name, identity in read_as.items() if identity in found}
    reasons |= _by_own_values(frame, made)
    if target is None:
        return reasons
    # Regrouping or leaving out classes asks a new question, which other columns may give away.
    is_new = target not in read_as or _class_count(frame[target]) != _class_count(raw[stand_in])
    reasons |= _leaks(frame, target, list(frame.columns) if is_new else made, reasons, choices)
    akin = sharing_a_source(table.readings, target)
    return reasons | {
        name: "checkup.shares_source"
        for name in akin
        if name not in reasons or REASONS[reasons[name]] not in SETTING_OF_ROLE
    }


def _class_count(column: pd.Series) -> int | None:
    count = column.nunique()
    return None if is_quantity(column) and count > FEW_VALUES else count


def _reasons(frame: pd.DataFrame, target: str | None, choices: Choices) -> Reasons:
    """Return all that is found apart from leaks."""
    taken = [name for name, role in choices.roles.items() if role in SETTING_OF_ROLE]
    names = [name for name in frame.columns if name != target and name not in taken]
    if not names or not len(frame):
        return {}
    screen = Screen([frame[name] for name in names], fixed_sample(len(frame), SAMPLE_ROWS))
    reasons = _by_own_values(frame, names, screen)
    free = [name for name in names if name not in choices.roles]
    unticked = [name for name in free if not choices.ticks.get(name)]
    reasons |= _amounts(frame, target, unticked, reasons, choices, screen, names)
    if (rows := _rows_that_count(frame, reasons, choices)) is not None:
        # A value is only as rare as its rows, but the lines' numbers still number the lines.
        kept = (*_NUMBERINGS, "checkup.counts", "checkup.weights")
        reasons = {name: reason for name, reason in reasons.items() if reason in kept}
        frame = frame.take(rows)
        reasons |= _by_own_values(frame, [name for name in names if name not in reasons])
        free = [name for name in free if name not in reasons or reasons[name] not in kept]
    added = headings.added_by_classifying(map(str, frame.columns)).intersection(names)
    reasons |= dict.fromkeys(added, "checkup.added")
    if rows is None and "time" not in choices.roles.values():
        unsettled = [name for name in free if name not in reasons or reasons[name] in _NUMBERINGS]
        if clock := clock_among(frame, target, unsettled):
            reasons[clock] = "checkup.clock"
    if "group" in choices.sought or "group" in choices.roles.values():
        reasons |= _groups(frame, target, free, reasons, choices)
    if "weight" not in choices.roles.values() and "checkup.weights" not in reasons.values():
        with np.errstate(all="ignore"):
            means = np.nansum(screen.values, axis=1) / screen.filled
        for name, mean in zip(names, means, strict=True):
            is_worth_a_look = 0.5 < mean < 2 or headings.hints_at_weight(name)
            if name not in reasons and is_worth_a_look and is_likely_weight(name, frame[name]):
                reasons[name] = "checkup.likely_weights"
    return reasons


def _by_own_values(
    frame: pd.DataFrame, names: Sequence[str], screen: Screen | None = None
) -> Reasons:
    """Finds the columns that are empty, constant or identifiers."""
    if not names:
        return {}
    rows = fixed_sample(len(frame), SAMPLE_ROWS)
    screen = screen or Screen([frame[name] for name in names], rows)
    reasons = {}
    for at, name in enumerate(names):
        column = frame[name]
        reason = None
        if screen.distinct[at] <= 1 and screen.filled[at] in (0, len(rows)):
            reason = _empty_or_constant(column)
        is_varied = screen.whole[at] and screen.distinct[at] >= 0.4 * screen.filled[at]
        if reason is None and (is_varied or _has_many_values(column, screen.distinct[at])):
            reason = identifier_reason(name, column)
        if reason is not None:
            reasons[name] = reason
    return reasons


def _has_many_values(column: pd.Series, distinct_in_sample: int) -> bool:
    values = column.array
    if isinstance(values, pd.Categorical):
        return len(values.categories) > FEW_VALUES
    return not is_quantity(column) and distinct_in_sample > FEW_VALUES // 2


def _empty_or_constant(column: pd.Series) -> str | None:
    """One value with blanks beside it is not constant: a tree can ask whether it is blank."""
    for rows in (_FIRST_ROWS, slice(None)):
        values = comparable(column, rows)
        is_blank = np.isnan(values[0])
        if not (np.isnan(values) if is_blank else values == values[0]).all():
            return None
    return "checkup.empty" if is_blank else "checkup.constant"


def _amounts(
    frame: pd.DataFrame,
    target: str | None,
    free: Sequence[str],
    reasons: Reasons,
    choices: Choices,
    screen: Screen,
    names: Sequence[str],
) -> Reasons:
    """Finds the counts and the weights among the free columns. `screen` shows those in `names`."""
    found = {}
    if "weight" in choices.sought:
        declared = [name for name in free if is_declared_weight(frame[name])]
        found = dict.fromkeys(declared[:1], "checkup.weights")
    if "count" in choices.sought:
        # A frequency table's combinations leave out the numbers of its lines, and its weights.
        levels = {
            name: int(distinct)
            for name, distinct in zip(names, screen.distinct, strict=True)
            if reasons.get(name) not in _NUMBERINGS and name not in found
        }
        is_whole = dict(zip(names, screen.whole, strict=True))
        candidates = [name for name in free if is_whole[name]]
        if counts := count_column(frame, target, candidates, levels):
            found[counts] = "checkup.counts"
    return found


def _rows_that_count(frame: pd.DataFrame, reasons: Reasons, choices: Choices) -> Indices | None:
    found = {name: ColumnRole.because(reason) for name, reason in reasons.items()}
    chosen = {name: ColumnRole(role) for name, role in choices.roles.items()}
    try:
        rows = written_out(frame, Roles(found | chosen))
        limits.check_size(0 if rows is None else len(rows), frame.shape[1] - 1)
    except CartStudioError:  # A step may mend the amounts. If none does, growing refuses them.
        return None
    return rows


def _groups(
    frame: pd.DataFrame, target: str | None, free: Sequence[str], reasons: Reasons, choices: Choices
) -> Reasons:
    usable = [name for name in free if not _is_aside(name, reasons)]
    rare = ("checkup.names_rows", "checkup.numbers_rows", "checkup.rare_values")
    candidates = [name for name in free if name not in reasons or reasons[name] in rare]
    found = repeated_identifiers(frame, target, candidates, usable)
    if "group" in choices.roles.values():
        return dict.fromkeys(found, "checkup.repeated_identifier")
    if set(usable) <= set(found):  # Nothing else would be left to grow on.
        return {}
    return {
        name: "checkup.repeated_identifier" if at else "checkup.groups"
        for at, name in enumerate(found)
    }


def _leaks(
    frame: pd.DataFrame,
    target: str | None,
    names: Sequence[str],
    reasons: Reasons,
    choices: Choices,
) -> Reasons:
    """Finds the leaks among those of the named columns that would be predictors."""
    names = [
        name
        for name in names
        if name != target
        and not _is_aside(name, reasons)
        and choices.roles.get(name) not in SETTING_OF_ROLE
    ]
    if target is None or not names:
        return {}
    if (rows := _rows_that_count(frame, reasons, choices)) is not None:
        durations = [name for name, role in choices.roles.items() if role == "duration"]
        frame = frame[[target, *names, *filter(frame.__contains__, durations)]].take(rows)
    return _other_questions(frame, target, names, choices, leaks_among(frame, target, names))


def _other_questions(
    frame: pd.DataFrame, target: str, names: Sequence[str], choices: Choices, leaks: Reasons
) -> Reasons:
    """Adds to the leaks. A follow-up time and its event become known together, so each is one."""
    reasons = dict(leaks)
    is_open = not {"duration", "treatment"}.intersection(choices.roles.values())
    for question in questions_about(frame, target, names):
        if not question.is_sure:
            continue
        if question.target != target:
            reasons[question.target] = "checkup.ends_follow_up"
        elif question.role == "duration":
            reasons[question.column] = "checkup.follow_up_time"
        elif is_open:
            reasons.setdefault(question.column, "checkup.likely_treatment")
    chosen = [name for name, role in choices.roles.items() if role == "duration" and name in frame]
    found = [name for name, reason in reasons.items() if reason == "checkup.follow_up_time"]
    if "checkup.ends_follow_up" in reasons.values():
        found.append(target)
    for duration in chosen or found:
        others = [name for name in names if name != duration and not _is_aside(name, reasons)]
        later = during_follow_up(frame, duration, others)
        reasons |= dict.fromkeys(later, "checkup.during_follow_up")
    return reasons
