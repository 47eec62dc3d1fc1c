"""From a table and settings to the rows that a tree is grown on, and what was found in them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cartstudio.data import limits
from cartstudio.data.checks.checkup import Choices, decide_roles
from cartstudio.data.checks.copies import has_copies, joined_groups, repeats, row_keys
from cartstudio.data.checks.counts_and_weights import lacks_amount, written_out
from cartstudio.data.checks.groups import group_numbers
from cartstudio.data.checks.roles import SETTING_OF_ROLE, ColumnRole, Role, Roles
from cartstudio.data.checks.screening import comparable
from cartstudio.data.table import Table
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.notices import Notice
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset, find_columns
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.settings import AUTO, Settings
from cartstudio.tree.core.target import is_regression

Findings = tuple[Notice[None], ...]

# By setting, the kind of message for when the column that it names is missing.
_LACKING = {
    "counts": "checkup.no_counts_column",
    "weights": "checkup.no_weights_column",
    "groups": "checkup.no_groups_column",
    "latest": "checkup.no_latest_column",
}


def training_data(
    source: Table | pd.DataFrame,
    target: str,
    settings: Settings,
    ticks: Mapping[str, bool],
    chosen_roles: Mapping[str, Role] | None = None,
) -> tuple[Dataset, Findings]:
    """The ticks, the chosen roles and the columns that the settings name overrule the check-up."""
    frame = source.frame if isinstance(source, Table) else source
    named = _named_columns(frame, target, settings)
    chosen = {named[each]: role for role, each in SETTING_OF_ROLE.items() if each in named}
    sought = [role for role, each in SETTING_OF_ROLE.items() if getattr(settings, each) == AUTO]
    roles = decide_roles(source, target, Choices({**(chosen_roles or {}), **chosen}, ticks, sought))
    roles = replace(_without_a_lone_group(roles, frame), latest=named.get("latest"))
    if (rows := written_out(frame, roles)) is not None:
        limits.check_size(len(rows), frame.shape[1] - 1)

    names = [name for name in frame.columns if name != target]
    as_number = is_regression(frame[target], settings)
    readings = source.readings if isinstance(source, Table) else None
    predictors = roles.predictors(names, ticks)
    data = Dataset.of(frame, target, predictors, settings.ranges, readings, as_number, roles)
    if settings.groups is not None:
        usable = [name for name in names if roles.of(name).describes_rows]
        data = replace(data, roles=replace(roles, copies=_columns_of_copies(frame, data, usable)))
    data = with_resampling_columns(data, frame)
    notices = (*_uncounted_notice(roles, frame), *_copies_notice(data, frame))
    return data, (*roles.findings(target), *notices)


def with_resampling_columns(data: Dataset, frame: pd.DataFrame) -> Dataset:
    """The data with the groups and the times that its roles name. Nothing is detected here."""
    roles = data.roles
    groups: Ints | None = None
    times = None
    if roles.groups:
        groups = group_numbers(frame[roles.groups])
    if roles.copies:
        copies = pd.factorize(row_keys(_values(frame, roles.copies)))[0]
        if groups is not None:
            rows = data.labelled  # A row that is left out must not link two groups.
            groups[rows] = joined_groups(groups[rows], copies[rows])
        else:
            groups = copies
    if roles.latest:
        column = Column.of(roles.latest, frame[roles.latest])
        if column.kind == "category":
            raise CartStudioError(message("checkup.latest_is_category", column=column.name))
        times = column.encode_own(frame[roles.latest])
    return replace(data, groups=groups, times=times)


def _named_columns(frame: pd.DataFrame, target: str, settings: Settings) -> dict[str, str]:
    """By setting, the frame's own name for the column that it names."""
    named: dict[str, str] = {}
    for setting, wanted in settings.named_columns.items():
        (name,) = find_columns(frame, [wanted], _LACKING[setting])
        if name == target:
            raise CartStudioError(message("checkup.target_with_role", column=name))
        if name == named.get("counts"):
            raise CartStudioError(message("checkup.already_counts", column=name))
        if name == named.get("weights"):
            raise CartStudioError(message("checkup.already_weights", column=name))
        named[setting] = name
    return named


def _without_a_lone_group(roles: Roles, frame: pd.DataFrame) -> Roles:
    """A filter may keep the rows of just one person, which folds then have to share out."""
    name = roles.groups
    if name is None or roles.of(name).is_chosen or group_numbers(frame[name]).any():
        return roles
    lone = ColumnRole.because("checkup.repeated_identifier")
    return replace(roles, columns={**roles.columns, name: lone})


def _values(frame: pd.DataFrame, names: Sequence[str]) -> list[Floats]:
    return [comparable(frame[name]) for name in names]


def _columns_of_copies(frame: pd.DataFrame, data: Dataset, usable: list[str]) -> tuple[str, ...]:
    """Copies may differ in a column that is not used, or show only with its help."""
    own = {column.name: values for column, values in zip(data.columns, data.values, strict=True)}
    used = tuple(name for name in usable if name in own)
    groups = group_numbers(frame[data.roles.groups]) if data.roles.groups else None
    classes = data.classes
    if data.outcomes is not None:  # Its quarters stand in for classes.
        quartiles = np.quantile(data.outcomes[data.labelled], [0.25, 0.5, 0.75])
        classes = np.searchsorted(quartiles, data.outcomes)
    for names in dict.fromkeys([used, tuple(usable)]):
        values = [own[name] if name in own else comparable(frame[name]) for name in names]
        if names and has_copies(values, classes, data.labelled, groups):
            return names
    return ()


def _uncounted_notice(roles: Roles, frame: pd.DataFrame) -> Findings:
    count = np.count_nonzero(lacks_amount(frame[roles.counts])) if roles.counts else 0
    return (Notice("checkup.uncounted_lines", facts={"count": count}),) if count else ()


def _copies_notice(data: Dataset, frame: pd.DataFrame) -> Findings:
    if not data.roles.copies:
        return ()
    copies = repeats(row_keys(_values(frame, data.roles.copies))[data.labelled])
    return (Notice("checkup.copies", facts={"count": copies}),)
