"""From a table and settings to the rows that a tree is grown on, and what was found in them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from cartstudio.data import limits
from cartstudio.data.checks.checkup import Choices, decide_roles
from cartstudio.data.checks.counts_and_weights import lacks_amount, written_out
from cartstudio.data.checks.groups import group_numbers
from cartstudio.data.checks.look_alikes import are_copies, linked_groups, look_alikes
from cartstudio.data.checks.roles import SETTING_OF_ROLE, ColumnRole, Role, Roles
from cartstudio.data.checks.row_keys import row_keys
from cartstudio.data.checks.screening import comparable, is_quantity
from cartstudio.data.drawing import SHAPE, SHAPES, is_drawing
from cartstudio.data.table import Table
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.notices import Notice
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset, find_columns
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.ordered_target import ordered_target
from cartstudio.tree.core.paired_targets import paired_target
from cartstudio.tree.core.settings import AUTO, Settings
from cartstudio.tree.core.target import Target, kind_asked_for

Findings = tuple[Notice[None], ...]

# For each setting, this is the kind of message for when the column that it names is missing.
_LACKING = {
    "counts": "checkup.no_counts_column",
    "weights": "checkup.no_weights_column",
    "groups": "checkup.no_groups_column",
    "latest": "checkup.no_latest_column",
    "duration": "checkup.no_duration_column",
    "treatment": "checkup.no_treatment_column",
}
_LAST_LOOK_ALIKES: WeakKeyDictionary[Table, tuple[object, Ints]] = WeakKeyDictionary()


def training_data(
    source: Table | pd.DataFrame,
    target: str,
    settings: Settings,
    ticks: Mapping[str, bool],
    chosen_roles: Mapping[str, Role] | None = None,
) -> tuple[Dataset, Findings]:
    """Return the ticks, the chosen roles and the columns that the settings name overrule the
    check-up.
    """
    frame = source.frame if isinstance(source, Table) else source
    if isinstance(source, Table) and target == SHAPE and is_drawing(source.readings):
        return _drawn_data(source, settings, ticks, chosen_roles or {}), ()
    roles = roles_in(source, target, settings, ticks, chosen_roles or {})
    if (rows := written_out(frame, roles)) is not None:
        limits.check_size(len(rows), frame.shape[1] - 1)

    names = [name for name in frame.columns if name != target]
    kind = kind_asked_for(frame[target], settings)
    readings = source.readings if isinstance(source, Table) else None
    predictors = roles.predictors(names, ticks)
    counted = frame[target] if rows is None else frame[target].take(rows)
    goal = (
        paired_target(frame, target, roles, settings, readings or {})
        or ordered_target(target, counted, settings)
        or target
    )
    data = Dataset.of(frame, goal, predictors, settings.ranges, readings, kind, roles)
    notices = _uncounted_notice(roles, frame)
    pairs = None
    if settings.groups is not None:
        usable = tuple(n for n in names if roles.of(n).describes_rows or n in predictors)
        classes = data.engine.strata(data)
        pairs = _remembered_look_alikes(source, data, usable, classes)
        if pairs.size:
            roles = replace(roles, look_alikes=usable)
        # Rows that are alike by nature stay together too, but that is not worth a notice.
        if are_copies(pairs, data.labelled, classes):
            roles = replace(roles, copies=usable)
            notices += (Notice("checkup.look_alikes", facts={"count": _rows_in(pairs, data)}),)
        data = replace(data, roles=roles)
    data = with_resampling_columns(data, frame, pairs)
    return data, (*roles.findings(target), *notices)


def _drawn_data(
    table: Table, settings: Settings, ticks: Mapping[str, bool], chosen_roles: Mapping[str, Role]
) -> Dataset:
    """A drawing has both classes and both columns from its first point, so it has no check-up."""
    frame = table.frame
    roles = Roles()
    if chosen_roles or settings.named_columns:
        roles = roles_in(table, SHAPE, settings, ticks, chosen_roles)
    predictors = roles.predictors([name for name in frame.columns if name != SHAPE], ticks)
    target = Target(SHAPE, SHAPES)
    data = Dataset.of(frame, target, predictors, readings=table.readings, roles=roles)
    return with_resampling_columns(data, frame)


def roles_in(
    source: Table | pd.DataFrame,
    target: str | None,
    settings: Settings,
    ticks: Mapping[str, bool],
    chosen_roles: Mapping[str, Role],
) -> Roles:
    """Return the role of each column. Without a target, no column is found to give it away."""
    frame = source.frame if isinstance(source, Table) else source
    named = _named_columns(frame, target, settings)
    chosen = {named[each]: role for role, each in SETTING_OF_ROLE.items() if each in named}
    sought = [role for role, each in SETTING_OF_ROLE.items() if getattr(settings, each) == AUTO]
    roles = decide_roles(source, target, Choices({**chosen_roles, **chosen}, ticks, sought))
    return replace(_without_a_lone_group(roles, frame), latest=named.get("latest"))


def with_resampling_columns(
    data: Dataset, frame: pd.DataFrame, pairs: Ints | None = None
) -> Dataset:
    """Return the data with the groups and the times that its roles name.

    `pairs` are the rows that look alike, if they have been found already.
    """
    roles = data.roles
    groups: Ints | None = None
    times = None
    if roles.groups:
        groups = group_numbers(frame[roles.groups])
    if roles.look_alikes or roles.copies:
        if not roles.look_alikes:
            pairs = _equal_rows(frame, data, roles.copies)
        elif pairs is None:
            pairs = _look_alikes(frame, data, roles.look_alikes, data.engine.strata(data))
        groups = linked_groups(np.arange(len(frame)) if groups is None else groups, pairs)
    if name := roles.latest or roles.clock:
        column = Column.of(name, frame[name])
        if column.kind == "category":
            raise CartStudioError(message("checkup.latest_is_category", column=column.name))
        times = column.encode_own(frame[name])
    return replace(data, groups=groups, times=times)


def _named_columns(frame: pd.DataFrame, target: str | None, settings: Settings) -> dict[str, str]:
    """Map each setting to the frame's own name for the column that it names."""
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


def _equal_rows(frame: pd.DataFrame, data: Dataset, names: Sequence[str]) -> Ints:
    """Pair each row with the first that equals it."""
    rows = data.labelled
    keys = row_keys([comparable(frame[name], rows) for name in names])
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return np.stack([rows, rows[first[which]]])


def _remembered_look_alikes(
    source: Table | pd.DataFrame, data: Dataset, usable: Sequence[str], classes: Ints
) -> Ints:
    """A regrow of another size or method need not search again. Only a frame can have changed."""
    if not isinstance(source, Table):
        return _look_alikes(source, data, usable, classes)
    asked = (data.target, data.columns, data.roles, usable)
    last_asked, pairs = _LAST_LOOK_ALIKES.get(source, (None, None))
    if pairs is None or asked != last_asked:
        pairs = _look_alikes(source.frame, data, usable, classes)
        _LAST_LOOK_ALIKES[source] = asked, pairs
    return pairs


def _look_alikes(frame: pd.DataFrame, data: Dataset, usable: Sequence[str], classes: Ints) -> Ints:
    """Return the pairs of rows that look alike, apart from those in one group already."""
    pairs = zip(data.columns, data.values, strict=True)
    own = {column.name: (values, column.kind == "category") for column, values in pairs}
    unused = {
        name: (comparable(frame[name], is_sorted=True), not is_quantity(frame[name]))
        for name in usable
        if name not in own
    }
    found = []
    # Copies may differ in a column that is not used, or show only with its help.
    for columns in (own, own | unused) if unused else (own,):
        values, is_category = zip(*columns.values(), strict=True)
        found.append(look_alikes(values, is_category, data.labelled, classes))
    links = np.concatenate(found, axis=1, dtype=np.int64)
    if data.roles.groups and links.size:
        groups = group_numbers(frame[data.roles.groups])
        links = links[:, groups[links[0]] != groups[links[1]]]
        if not are_copies(links, data.labelled, classes):  # A likeness alone joins no two groups.
            return links[:, :0]
    # Groups would hold all the rows of each counted line together, and not just the linked ones.
    least = 0 if data.frequencies is None else len(data.labelled) / 2
    return links if _rows_in(links, data) > least else links[:, :0]


def _rows_in(pairs: Ints, data: Dataset) -> int:
    return data.rows_counted(np.flatnonzero(np.bincount(pairs.ravel())))


def _uncounted_notice(roles: Roles, frame: pd.DataFrame) -> Findings:
    count = np.count_nonzero(lacks_amount(frame[roles.counts])) if roles.counts else 0
    return (Notice("checkup.uncounted_lines", facts={"count": count}),) if count else ()
