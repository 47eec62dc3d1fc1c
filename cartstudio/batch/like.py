"""What `--like` takes from an earlier project, and what it cannot."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from cartstudio.data.checks.roles import Role
from cartstudio.data.matching import match_columns
from cartstudio.data.preparing.replaying import raw_readings
from cartstudio.data.reading import change_options
from cartstudio.data.table import ColumnChoice, Table
from cartstudio.progress import Progress
from cartstudio.project.state import Project
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import listing, quoted


def not_carried_over(like: Project, project: Project, name: str) -> Iterator[str]:
    """What the user did to a project that `--like` cannot give the new tree."""
    if like.is_edited:
        yield _(
            "The edits made by hand in {file} are not repeated: this tree is grown afresh.",
            file=name,
        )
    elif like.growth and like.size_index != like.growth.model.chosen:
        yield _("The size chosen by hand in {file} is not repeated; --leaves sets one.", file=name)
    if like.growth and like.growth.recipe.test and not project.grown.recipe.test:
        yield _("The test file of {file} is not used; --test names one.", file=name)
    placed = project.segments.names.values()
    if lost := [quoted(each) for each in like.segments.names.values() if each not in placed]:
        yield _(
            "No segment of this tree has the rule of {names}. "
            "A name is kept, and shows again when its rule does.",
            names=listing(lost, "or"),
        )


def typed_like(like: Project, table: Table, progress: Progress) -> Table:
    """A tree without its rows has no import options, but its readings show the choices."""
    choices = {
        name: ColumnChoice(old.kind, blank_codes=old.blank_codes or None)
        for name, old in raw_readings(like.source.readings, like.source.scope).items()
        if (new := table.readings.get(name))
        and old.heading
        and (new.kind, new.blank_codes) != (old.kind, old.blank_codes)
    }
    options = replace(table.options, columns={**choices, **table.options.columns})
    return change_options(table, options, progress) if choices else table


def roles_like(like: Project) -> Mapping[str, Role]:
    """Return the chosen roles.

    Without its rows a tree needs only one, as its ticks say the rest.
    """
    if like.growth:
        return like.growth.recipe.chosen_roles
    return {name: "later" for name, own in like.source.roles.columns.items() if own.role == "later"}


def ticks_like(like: Project, table: Table, target: str) -> dict[str, bool]:
    """A tree without its rows knows only which columns it was offered."""
    ticks = like.growth.recipe.ticks if like.growth else {}
    offered = [column.name for column in like.tree.schema.columns]
    found = match_columns(list(ticks) if like.growth else offered, list(table.frame.columns))
    if like.growth:
        return {name: ticks[old] for old, name in found.items()}
    return {name: name in found.values() for name in table.frame.columns if name != target}
