"""From a frame and settings to the rows that a tree is grown on, and what was found in them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cartstudio.data import limits
from cartstudio.data.checks import checkup
from cartstudio.data.checks.copies import has_copies, joined_groups, repeats, row_keys
from cartstudio.data.checks.counts_and_weights import (
    is_declared_weight,
    is_likely_weight,
    lacks_amount,
    lists_each_combination_once,
    may_be_counts,
)
from cartstudio.data.checks.identifiers import group_numbers, repeated_identifiers
from cartstudio.data.checks.screening import comparable
from cartstudio.data.preparing.replaying import sharing_a_source
from cartstudio.data.table import Reading
from cartstudio.errors import CartStudioError
from cartstudio.notices import Notice
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset, Roles, find_columns
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.settings import AUTO, Settings
from cartstudio.tree.core.target import is_regression
from cartstudio.words import count, named, was

Findings = tuple[Notice[None], ...]

_JOBS = {
    "counts": "give the counts",
    "weights": "give the weights",
    "groups": "say which rows belong together",
    "latest": "say which rows are the latest",
}


def training_data(
    frame: pd.DataFrame,
    target: str,
    settings: Settings,
    ticks: Mapping[str, bool],
    readings: Mapping[str, Reading] | None = None,
) -> tuple[Dataset, Findings]:
    """`ticks` overrule the check-up about which columns are predictors."""
    roles = _chosen_roles(frame, target, settings)
    roles, kinds = _with_amounts(frame, target, settings, ticks, roles)
    rows = roles.written_out(frame)
    seen = frame[[name for name in frame.columns if name not in kinds]]
    if rows is not None:
        limits.check_size(len(rows), seen.shape[1])
        seen = seen.take(rows)
    kinds |= checkup.diagnose(seen, target)
    kinds |= {name: "made" for name in sharing_a_source(readings or {}, target) if name in seen}
    usable = [name for name in seen.columns if name != target and not _is_aside(name, kinds)]

    if settings.groups is not None:
        names = [
            name for name in seen.columns if name in usable or kinds.get(name) in ("name", "number")
        ]
        found = repeated_identifiers(seen, target, names, usable)
        is_only_hope = not set(usable) - {*found, roles.groups}
        if roles.groups or not is_only_hope:
            roles = replace(roles, groups=roles.groups or next(iter(found), None))
            kinds |= dict.fromkeys(found, "repeated")
        if roles.groups:
            kinds[roles.groups] = "groups"
            usable = [name for name in usable if not _is_aside(name, kinds)]
    if not roles.weights:
        unremarked = (name for name in usable if name not in kinds)
        if likely := next((n for n in unremarked if is_likely_weight(n, seen[n])), None):
            roles = replace(roles, likely_weights=likely)
            kinds[likely] = "likely weights"

    order = [name for name in frame.columns if name != target]
    findings = checkup.findings_of({name: kinds.get(name) for name in order}, target)
    predictors = chosen_predictors(order, findings, ticks, (roles.counts, roles.weights))
    leaks = tuple(name for name in predictors if kinds.get(name) in checkup.LEAKS)
    roles = replace(roles, leaks=leaks)
    as_number = is_regression(frame[target], settings)
    data = Dataset.of(frame, target, predictors, settings.ranges, readings, as_number, roles)
    if settings.groups is not None:
        copies = _columns_of_copies(frame, data, usable)
        data = replace(data, roles=replace(roles, copies=copies))
    data = with_resampling_columns(data, frame)
    return data, (*findings, *_uncounted_notice(roles, frame), *_copies_notice(data, frame))


def chosen_predictors(
    names: Sequence[str], findings: Findings, ticks: Mapping[str, bool], never: Sequence[str | None]
) -> list[str]:
    aside = {finding.column for finding in findings if finding.set_aside}
    return [name for name in names if ticks.get(name, name not in aside) and name not in never]


def with_resampling_columns(data: Dataset, frame: pd.DataFrame) -> Dataset:
    """With the groups and the times that its roles name. Nothing is detected here."""
    roles = data.roles
    groups: Ints | None = None
    times = None
    if roles.groups:
        groups = group_numbers(frame[roles.groups])
    if roles.copies:
        copies = pd.factorize(row_keys(_values(frame, roles.copies)))[0]
        if groups is not None:
            rows = data.labelled  # a row that is left out must not link two groups
            groups[rows] = joined_groups(groups[rows], copies[rows])
        else:
            groups = copies
    if roles.latest:
        column = Column.of(roles.latest, frame[roles.latest])
        if column.kind == "category":
            raise CartStudioError(
                f"{named(column.name)} cannot {_JOBS['latest']}, as it holds neither numbers "
                "nor dates."
            )
        times = column.encode_own(frame[roles.latest])
    return replace(data, groups=groups, times=times)


def _is_aside(name: str, kinds: Mapping[str, str]) -> bool:
    return name in kinds and checkup.sets_aside(kinds[name])


def _chosen_roles(frame: pd.DataFrame, target: str, settings: Settings) -> Roles:
    chosen: dict[str, str] = {}
    for role, wanted in settings.named_columns.items():
        (name,) = find_columns(frame, [wanted], f"should {_JOBS[role]}")
        if name == target:
            raise CartStudioError(f"{named(name)} is being predicted, so it cannot {_JOBS[role]}.")
        for other in ("counts", "weights"):
            if chosen.get(other) == name:
                raise CartStudioError(
                    f"{named(name)} cannot both {_JOBS[other]} and {_JOBS[role]}."
                )
        chosen[role] = name
    return Roles(
        chosen.get("counts"), chosen.get("weights"), chosen.get("groups"), chosen.get("latest")
    )


def _with_amounts(
    frame: pd.DataFrame, target: str, settings: Settings, ticks: Mapping[str, bool], roles: Roles
) -> tuple[Roles, dict[str, str]]:
    """With the counts and weights left to us, and the columns that the check-up need not see."""
    taken = (target, roles.counts, roles.weights, roles.groups, roles.latest)
    free = [name for name in frame.columns if name not in taken and not ticks.get(name)]
    if settings.weights == AUTO:
        declared = (name for name in free if is_declared_weight(frame[name]))
        roles = replace(roles, weights=next(declared, None))
    candidates = [n for n in free if settings.counts == AUTO and may_be_counts(n, frame[n])]
    kinds = {}
    if candidates or roles.counts:
        # Written out, the numbers of the table's lines would pass for a repeated identifier.
        found = checkup.diagnose(frame, target)
        lines = [name for name, kind in found.items() if kind in ("number", "counter")]
        for name in reversed(candidates):
            rest = [n for n in frame.columns if n not in (name, target, roles.weights, *lines)]
            if lists_each_combination_once(frame, target, rest):
                weights = None if roles.weights == name else roles.weights
                roles = replace(roles, counts=name, weights=weights)
                break
        if roles.counts:
            kinds = {name: "number" for name in lines if found[name] == "number"}
    if roles.counts:
        kinds[roles.counts] = "counts"
    if roles.weights:
        kinds[roles.weights] = "weights"
    return roles, kinds


def _values(frame: pd.DataFrame, names: Sequence[str]) -> list[Floats]:
    return [comparable(frame[name]) for name in names]


def _columns_of_copies(frame: pd.DataFrame, data: Dataset, usable: list[str]) -> tuple[str, ...]:
    """Copies may differ in a column that is not used, or show only with its help."""
    own = {column.name: values for column, values in zip(data.columns, data.values, strict=True)}
    used = tuple(name for name in usable if name in own)
    groups = group_numbers(frame[data.roles.groups]) if data.roles.groups else None
    classes = data.classes
    if data.outcomes is not None:  # its quarters stand in for classes
        quartiles = np.quantile(data.outcomes[data.labelled], [0.25, 0.5, 0.75])
        classes = np.searchsorted(quartiles, data.outcomes)
    for names in dict.fromkeys([used, tuple(usable)]):
        values = [own[name] if name in own else comparable(frame[name]) for name in names]
        if names and has_copies(values, classes, data.labelled, groups):
            return names
    return ()


def _uncounted_notice(roles: Roles, frame: pd.DataFrame) -> Findings:
    rows = int(lacks_amount(frame[roles.counts]).sum()) if roles.counts else 0
    facts = {"lines": count(rows, "line"), "was": was(rows)}
    return (Notice("{lines} with no count {was} left out.", facts=facts),) if rows else ()


def _copies_notice(data: Dataset, frame: pd.DataFrame) -> Findings:
    if not data.roles.copies:
        return ()
    copies = repeats(row_keys(_values(frame, data.roles.copies))[data.labelled])
    template = "{rows} are copies of other rows, so each stays with its original in every check."
    return (Notice(template, facts={"rows": count(copies, "row")}),)
