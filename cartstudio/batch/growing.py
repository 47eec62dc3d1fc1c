"""The work of the grow command, once its flags have passed their checks."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from cartstudio.batch.asked import cut_off_of, given, import_options
from cartstudio.batch.like import not_carried_over, roles_like, ticks_like, typed_like
from cartstudio.batch.printing import say, say_written
from cartstudio.data.matching import read_like
from cartstudio.data.preparing.planning import prepare
from cartstudio.data.preparing.replaying import prepared_like
from cartstudio.data.reading import read_table
from cartstudio.data.table import Table
from cartstudio.errors import CartStudioError
from cartstudio.export.formats import PICTURE_SUFFIXES, export
from cartstudio.export.options import ExportOptions
from cartstudio.export.rules import rules_text
from cartstudio.progress import Progress
from cartstudio.project.file.opening import has_edits, open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.growth import Recipe
from cartstudio.project.review import Review
from cartstudio.project.state import Project, grow_project
from cartstudio.project.view import View
from cartstudio.tree.core.dataset import find_columns
from cartstudio.tree.core.ordered_target import ordered_target
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import Target, kind_asked_for
from cartstudio.wording.catalogue import _
from cartstudio.wording.figures import figure_lines
from cartstudio.wording.methods import journal_text


def grow_and_write(
    asked: argparse.Namespace, settings: Settings, options: ExportOptions, progress: Progress
) -> None:
    cut_off = cut_off_of(asked)
    if not asked.replace_edits:
        _refuse_to_lose_edits(asked.output)
    like, seen = open_project(asked.like, progress) if asked.like else (None, View())
    table = _table(asked, like, progress)
    say(table.notices)
    if like:
        own = given(Settings, asked)
        if own.get("outcome", "ordered") != "ordered" or "ranges" in own:
            own.setdefault("scale", None)
        settings = replace(like.settings, **own)
    project = grow_project(_recipe(asked, table, settings, like, progress), progress)
    if like:
        project = replace(project, cut_off=like.cut_off, segment_names=like.segment_names)
        project = project.with_row_noun(like.chosen_noun)
        if not cut_off and like.assessment.value_column:
            cut_off = like.cut_off  # It is set again, which refuses a file that lacks the column.
        say(not_carried_over(like, project, asked.like.name))
    if cut_off:
        project = project.with_cut_off(cut_off)
    # Figures and tables rank by one of two classes, even where a picture names them both.
    ranked = project.ranked()
    if project.cut_off:
        project = ranked
    _report(ranked, options, progress)
    view = View(sideways=seen.sideways, colours=seen.colours)
    for path in asked.output:
        if asked.tree_only and path.suffix.lower() == ".cart":
            save_project(path, project, view, tree_only=True, progress=progress)
        else:
            is_drawn = path.suffix.lower() in (".cart", *PICTURE_SUFFIXES)
            export(project if is_drawn else ranked, view, path, options, progress)
        say_written(path)


def _refuse_to_lose_edits(outputs: list[Path]) -> None:
    for path in filter(has_edits, outputs):
        raise CartStudioError(
            _(
                "{file} holds a tree that was edited by hand, and a new tree would lose those "
                "edits; choose another name, or add --replace-edits.",
                file=path.name,
            )
        )


def _table(asked: argparse.Namespace, like: Project | None, progress: Progress) -> Table:
    reading = import_options(
        asked, like.source.table.options if like and like.source.table else None
    )
    table = read_table(asked.file, options=reading, progress=progress)
    if like and not like.has_rows:
        table = typed_like(like, table, progress)
    return prepare(table, like.source.steps if like else (), progress)


def _recipe(
    asked: argparse.Namespace,
    table: Table,
    settings: Settings,
    like: Project | None,
    progress: Progress,
) -> Recipe:
    target = _target(asked, table, like)
    is_scale = settings.outcome == "ordered" and settings.ranges is None and asked.scale is None
    if is_scale and target in dict(asked.order):
        # A value that --order leaves out is put last, but it is no step of the scale.
        settings = replace(settings, scale=table.options.columns[target].order)
    wanted = _class_wanted(asked, table, target, settings, like)
    if unknown := [
        pair[0] for pair in (*asked.type, *asked.order) if pair[0] not in table.raw.frame
    ]:
        raise CartStudioError(_("There is no column spelled exactly {name}.", name=unknown[0]))
    if like and asked.predictors is None:
        ticks = ticks_like(like, table, target)
    else:
        ticks = _ticks(table, target, asked.predictors)
    test = _test_table(asked.test, table, target, progress) if asked.test else None
    recipe = Recipe(table, target, settings, ticks, test, wanted, roles_like(like) if like else {})
    for name in _listed(table, asked.after_treatment):
        recipe = recipe.with_role(name, "later")
    return recipe


def _target(asked: argparse.Namespace, table: Table, like: Project | None) -> str:
    if like is None:
        return find_columns(table.frame, [asked.target])[0]
    own = like.tree.schema.target.name
    (target,) = find_columns(table.frame, [own if asked.target is None else asked.target])
    if find_columns(table.frame, [own]) != [target]:
        raise CartStudioError(
            _("{file} predicts {column}; leave out --target.", file=asked.like.name, column=own)
        )
    return target


def _class_wanted(
    asked: argparse.Namespace, table: Table, target: str, settings: Settings, like: Project | None
) -> str | None:
    if asked.looking_for is None:
        return like.source.looking_for if like else None
    values = table.frame[target]
    outcome = (
        ordered_target(target, values, settings)
        or Target.asked_for(target, values, kind_asked_for(values, settings), settings.ranges)
    ).outcome
    return outcome.classes[outcome.class_wanted(asked.looking_for)]


def _listed(table: Table, names: list[str]) -> list[str]:
    listed = [
        part.strip()
        for name in names
        for part in ([name] if name in table.frame else name.split(","))
    ]
    return find_columns(table.frame, [name for name in listed if name])


def _ticks(table: Table, target: str, predictors: list[str] | None) -> dict[str, bool]:
    if predictors is None:
        return {}
    wanted = set(_listed(table, predictors))
    if target in wanted:
        raise CartStudioError(_("{column} cannot be used to predict itself.", column=target))
    return {name: name in wanted for name in table.frame.columns if name != target}


def _test_table(path: Path, table: Table, target: str, progress: Progress) -> Table:
    test = read_like(path, table.raw.readings, progress=progress)[0]
    if target not in prepared_like(test, table).frame:
        raise CartStudioError(
            _(
                "{file} has no column called {column} to score against.",
                file=test.name,
                column=target,
            )
        )
    say(f"{test.name}: {notice}" for notice in test.notices)
    return test


def _report(project: Project, options: ExportOptions, progress: Progress) -> None:
    say(_findings(project))
    say([*project.source.remarks, *filter(None, [project.assessment.why_only_a_root])])
    say([rules_text(project, progress).rstrip("\n")])
    say(figure_lines(Review.of(project)))
    if options.subject == "figure":
        say(["", *journal_text(project).splitlines(), ""])


def _findings(project: Project) -> Iterator[str]:
    """Give what the check-up found, except in the columns that the user left out."""
    roles = project.source.roles
    ticks = project.grown.recipe.ticks
    for finding in project.grown.findings:
        if finding.column in (roles.counts, roles.weights):
            yield str(finding)
        elif finding.set_aside and ticks.get(finding.column):
            yield _("{finding} It is used all the same, as asked.", finding=finding)
        elif ticks.get(finding.column, True) or finding.column == roles.groups:
            yield str(finding)
