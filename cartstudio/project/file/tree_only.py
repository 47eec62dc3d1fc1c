"""What a project keeps when it is saved without its rows."""

from collections.abc import Collection
from dataclasses import replace

from msgspec import structs

from cartstudio.data.preparing.narrowing import narrowed, without_strays
from cartstudio.data.steps import Filter, Recode, Step, steps_behind
from cartstudio.data.table import Reading
from cartstudio.project.source import Origin
from cartstudio.project.state import Project
from cartstudio.tree.core.columns import Column


def without_rows(project: Project) -> Project:
    """Return the tree, and of the columns' values only the categories that its tests can ask
    about.
    """
    tree = project.tree
    schema = tree.schema
    target = schema.target
    names = (*(column.name for column in schema.columns), *target.names)
    roles = project.source.roles
    later = [name for name, own in roles.columns.items() if own.role == "later"]
    roles = roles.among([*names, *later, roles.counts, roles.weights, roles.groups])
    roles = replace(roles, copies=tuple(name for name in roles.copies if name in names))
    roles = replace(roles, look_alikes=tuple(name for name in roles.look_alikes if name in names))
    amounts = [name for name in (roles.counts, roles.weights) if name]
    known = project.source.readings
    used = {column.name: column for column in (schema.columns[at] for at in tree.used_columns)}
    readings = {name: Reading(known[name].kind) for name in (*names, *amounts)}
    readings |= {name: known[name] for name in amounts if known[name].derivation}
    readings |= {name: narrowed(known[name], column.categories) for name, column in used.items()}
    valued = [name for name in known if name == project.assessment.value_column]
    readings |= {name: without_strays(narrowed(known[name], ())) for name in valued}
    readings[target.name] = without_strays(narrowed(known[target.name], target.classes))
    for own in filter(None, (target.column, target.duration, target.treatment)):
        readings[own.name] = without_strays(narrowed(known[own.name], own.categories))
    target = target.read_as(readings)
    if project.has_rows:  # Earlier releases saved the figures unrounded.
        tree = tree.outcome.without_rows(tree)
    columns = tuple(
        replace(used.get(each.name) or Column(each.name, each.kind), reading=readings[each.name])
        for each in schema.columns
    )
    # Without the unseen rows that placed it, only its share flags the same segments.
    flagging = project.assessment.flagging
    cut_off = None
    if flagging and flagging.cut_off.by == "chance":  # The tree alone places this one.
        cut_off = flagging.cut_off
    elif flagging and flagging.count:
        cut_off = flagging.cut_off.placed("share", flagging.share)
    elif flagging:
        cut_off = replace(flagging.cut_off, never_pays=True)
    segments = project.segments
    origin = Origin(
        project.source.name, project.settings, readings, project.source.looking_for, roles
    )
    steps = _steps(project, {*target.names, *used, *amounts, *valued})
    origin = replace(
        origin, steps=steps, scope=project.source.scope, saved_score=project.assessment.score
    )
    return Project(
        replace(tree, schema=replace(schema, columns=columns, target=target), notices=()),
        replace(origin, saved_filter=project.source.stated_filter),
        is_edited=project.is_edited,
        cut_off=cut_off,
        segment_names={segments.key(at): name for at, name in segments.names.items()},
        chosen_noun=project.row_noun,  # The identifier that told it is left behind.
    )


def _steps(project: Project, names: Collection[str]) -> tuple[Step, ...]:
    """The steps that make these columns stay whole, as the tree's answers depend on them."""
    if (table := project.source.table) is None:
        return steps_behind(project.source.steps, names)
    steps = {at: table.steps[at] for at in table.shareable.steps}
    making = steps_behind([step for step in steps.values() if not isinstance(step, Filter)], names)
    needed = [structs.replace(step, columns=()) for step in making if isinstance(step, Recode)]
    kept = [
        step
        if isinstance(step, Recode) and structs.replace(step, columns=()) in needed
        else table.shareable.steps[at]
        for at, step in steps.items()
    ]
    return steps_behind(kept, names)
