"""What each command does. Heavy libraries load only once the flags have passed their checks."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cartstudio.batch.flags import NO_COLUMN
from cartstudio.errors import CartStudioError
from cartstudio.export.formats import ROW_SUFFIXES, TREE_SUFFIXES, export, suffix_of
from cartstudio.export.options import ExportOptions
from cartstudio.files import check_writable, refuse_own_input
from cartstudio.progress import Progress
from cartstudio.tree.core.settings import Settings
from cartstudio.words import listing, quoted

if TYPE_CHECKING:
    from cartstudio.data.table import ImportOptions, Table
    from cartstudio.project.state import Project
    from cartstudio.tree.explain.cut_off import CutOff


def grow(asked: argparse.Namespace, progress: Progress) -> None:
    if asked.target is None and asked.like is None:
        raise CartStudioError("This command needs --target; see cartstudio-batch grow --help.")
    settings = _made(Settings, asked) if asked.like is None else Settings()
    options = _made(ExportOptions, asked)
    _check_outputs(asked.output, TREE_SUFFIXES, [asked.file, asked.test, asked.template])
    _check_picture_flags(asked)
    if asked.tree_only and not any(path.suffix.lower() == ".cart" for path in asked.output):
        raise CartStudioError("--tree-only needs an output that ends in .cart.")

    from cartstudio.data.matching import read_like
    from cartstudio.data.preparing.planning import prepare
    from cartstudio.data.preparing.replaying import prepared_like
    from cartstudio.data.reading import read_table
    from cartstudio.export.methods import methods_paragraph
    from cartstudio.export.rules import rules_text
    from cartstudio.project.file.opening import has_edits, open_project
    from cartstudio.project.file.saving import save_project
    from cartstudio.project.growth import Recipe
    from cartstudio.project.review import Review
    from cartstudio.project.state import grow_project
    from cartstudio.project.view import View
    from cartstudio.tree.core.dataset import find_columns
    from cartstudio.tree.core.target import Target, is_regression

    cut_off = _cut_off(asked)
    for path in asked.output:
        if not asked.replace_edits and has_edits(path):
            raise CartStudioError(
                f"{path.name} holds a tree that was edited by hand, and a new tree would lose "
                "those edits; choose another name, or add --replace-edits."
            )
    like, seen = open_project(asked.like, progress) if asked.like else (None, View())
    view = View(sideways=seen.sideways, colours=seen.colours)
    reading = _import_options(asked, like.table.options if like and like.table else None)
    table = read_table(asked.file, options=reading, progress=progress)
    if like and not like.has_rows:
        table = _typed_like(like, table, progress)
    table = prepare(table, like.steps if like else (), progress)
    _say(table.notices)
    own_target = like.tree.schema.target.name if like else None
    (target,) = find_columns(table.frame, [own_target if asked.target is None else asked.target])
    if like:
        if find_columns(table.frame, [own_target]) != [target]:
            raise CartStudioError(f"{asked.like.name} predicts {own_target}; leave out --target.")
        settings = replace(like.settings, **_given(Settings, asked))
    if is_regression(table.frame[target], settings) and asked.looking_for is not None:
        raise CartStudioError(f"{target} is a number, so it has no class to look for.")
    if unknown := [name for name, _ in (*asked.type, *asked.order) if name not in table.raw.frame]:
        raise CartStudioError(f"There is no column spelled exactly {unknown[0]}.")
    ticks = _ticks(table, target, asked.predictors)
    if like and asked.predictors is None:
        ticks = _ticks_like(like, table, target)
    test = None
    if asked.test:
        test, _ = read_like(asked.test, table.raw.readings, progress=progress)
        if target not in prepared_like(test, table).frame:
            raise CartStudioError(f"{test.name} has no column called {target} to score against.")
        _say(f"{test.name}: {notice}" for notice in test.notices)
    wanted = asked.looking_for
    if wanted is not None:
        classes = Target.of(target, table.frame[target], settings.ranges)
        wanted = classes.classes[classes.number_of(wanted)]
    elif like:
        wanted = (like.growth.recipe if like.growth else like.origin).looking_for
    chosen = like.growth.recipe.chosen_roles if like and like.growth else {}
    project = grow_project(Recipe(table, target, settings, ticks, test, wanted, chosen), progress)
    if like:
        project = replace(project, cut_off=like.cut_off, segment_names=like.segment_names)
        _say(_not_carried_over(like, project, asked.like.name))
    if cut_off:
        project = project.with_cut_off(cut_off)
    assert project.growth is not None
    for finding in project.growth.findings:
        if finding.column in (project.roles.counts, project.roles.weights):
            _say([finding])
        elif finding.set_aside and ticks.get(finding.column):
            _say([f"{finding} It is used all the same, as asked."])
        elif ticks.get(finding.column, True) or finding.column == project.roles.groups:
            _say([finding])
    _say([*project.remarks, *filter(None, [project.why_only_a_root])])
    _say([rules_text(project, progress).rstrip("\n")])
    _say(Review.of(project).lines())
    if options.subject == "figure":
        _say(["", methods_paragraph(project), ""])
    for path in asked.output:
        if asked.tree_only and path.suffix.lower() == ".cart":
            save_project(path, project, view, tree_only=True, progress=progress)
        else:
            export(project, view, path, options, progress)
        _say([f"Wrote {path}"])


def classify(asked: argparse.Namespace, progress: Progress) -> None:
    project, renames = _project_and_renames(asked, progress)

    from cartstudio.export.rows.call_list import CallList, check_call_list
    from cartstudio.export.rows.classifying import classify_file
    from cartstudio.export.rows.writing import write_rows

    if asked.looking_for is not None:
        target = project.tree.schema.target
        if target.is_number:
            raise CartStudioError(f"{target.name} is a number, so it has no class to look for.")
        project = project.with_looking_for(target.classes[target.number_of(asked.looking_for)])
    if cut_off := _cut_off(asked):
        project = project.with_cut_off(cut_off)
    if asked.sort or asked.top:
        check_call_list(project, asked.top)
    classified = classify_file(
        project, asked.file, renames=renames, options=_import_options(asked), progress=progress
    )
    listed = CallList.of(project, classified, asked.sort, asked.top)
    _say([*classified.notices, classified.summary])
    _say(filter(None, [classified.warning, listed.account]))
    inputs = [asked.project, *classified.inputs]
    for path in asked.output:
        write_rows(listed.frame, path, inputs, progress, listed.summary)
        _say([f"Wrote {path}"])


def check(asked: argparse.Namespace, progress: Progress) -> int:
    """The exit status."""
    project, renames = _project_and_renames(asked, progress)

    from cartstudio.export.rows.checking import figures_of_check
    from cartstudio.export.rows.writing import write_rows
    from cartstudio.project.checking import check_file
    from cartstudio.wording.new_rows import check_lines

    checked = check_file(
        project, asked.file, renames=renames, options=_import_options(asked), progress=progress
    )
    _say(check_lines(project, checked))
    for path in asked.output:
        write_rows(
            figures_of_check(checked.drift), path, [asked.project, *checked.inputs], progress
        )
        _say([f"Wrote {path}"])
    return {"holds": 0, "similar": 0, "fails": 2, "shifted": 2, "unclear": 3}[checked.drift.status]


def _project_and_renames(
    asked: argparse.Namespace, progress: Progress
) -> tuple["Project", dict[str, str]]:
    _check_outputs(asked.output, ROW_SUFFIXES, [asked.project, asked.file])

    from cartstudio.data.preparing.replaying import raw_readings
    from cartstudio.project.file.opening import open_project

    project, _ = open_project(asked.project, progress)
    _check_outputs(asked.output, ROW_SUFFIXES, project.inputs)
    renames = dict(asked.match)
    known = raw_readings(project.readings, project.scope)
    if unknown := [name for name in renames if name not in known]:
        raise CartStudioError(f"The tree has no column called {listing(unknown, 'or')}.")
    return project, renames


def _cut_off(asked: argparse.Namespace) -> "CutOff | None":
    from cartstudio.tree.explain.cut_off import CutOff

    if (asked.cut_off, asked.value, asked.cost) == (None, None, None):
        return None
    text = "profit" if asked.cut_off is None else asked.cut_off
    return CutOff.parse(text, asked.value, asked.cost)


def _made(kind: Any, asked: argparse.Namespace) -> Any:
    """A dataclass from those flags named after its fields that were given."""
    return kind(**_given(kind, asked))


def _given(kind: Any, asked: argparse.Namespace) -> dict[str, Any]:
    given = {each.name: getattr(asked, each.name, None) for each in fields(kind)}
    return {name: None if v == NO_COLUMN else v for name, v in given.items() if v is not None}


def _import_options(
    asked: argparse.Namespace, like: "ImportOptions | None" = None
) -> "ImportOptions":
    from cartstudio.data.table import ColumnChoice, ImportOptions

    columns = {name: ColumnChoice(kind=kind) for name, kind in asked.type}
    for name, order in asked.order:
        columns[name] = ColumnChoice("category", tuple(part.strip() for part in order.split(",")))
    like = like or ImportOptions()
    given = {name: v for name, v in _given(ImportOptions, asked).items() if v is not False}
    return replace(like, **given, columns={**like.columns, **columns})


def _not_carried_over(like: "Project", project: "Project", name: str) -> Iterator[str]:
    """What the user did to a project that `--like` cannot give the new tree."""
    if like.is_edited:
        yield f"The edits made by hand in {name} are not repeated: this tree is grown afresh."
    elif like.growth and like.size_index != like.growth.model.chosen:
        yield f"The size chosen by hand in {name} is not repeated; --leaves sets one."
    if like.growth and like.growth.recipe.test and not project.grown.recipe.test:
        yield f"The test file of {name} is not used; --test names one."
    placed = project.segments.names.values()
    if lost := [quoted(each) for each in like.segments.names.values() if each not in placed]:
        yield (
            f"No segment of this tree has the rule of {listing(lost, 'or')}. "
            "A name is kept, and shows again when its rule does."
        )


def _typed_like(like: "Project", table: "Table", progress: Progress) -> "Table":
    """A tree without its rows has no import options, but its readings show the choices."""
    from cartstudio.data.preparing.replaying import raw_readings
    from cartstudio.data.reading import change_options
    from cartstudio.data.table import ColumnChoice

    choices = {
        name: ColumnChoice(old.kind, blank_codes=old.blank_codes or None)
        for name, old in raw_readings(like.readings, like.scope).items()
        if (new := table.readings.get(name))
        and old.heading
        and (new.kind, new.blank_codes) != (old.kind, old.blank_codes)
    }
    options = replace(table.options, columns={**choices, **table.options.columns})
    return change_options(table, options, progress) if choices else table


def _ticks_like(like: "Project", table: "Table", target: str) -> dict[str, bool]:
    """A tree without its rows knows only which columns it was offered."""
    from cartstudio.data.matching import match_columns

    ticks = like.growth.recipe.ticks if like.growth else {}
    offered = [column.name for column in like.tree.schema.columns]
    found = match_columns(list(ticks) if like.growth else offered, list(table.frame.columns))
    if like.growth:
        return {name: ticks[old] for old, name in found.items()}
    return {name: name in found.values() for name in table.frame.columns if name != target}


def _ticks(table: "Table", target: str, predictors: list[str] | None) -> dict[str, bool]:
    from cartstudio.tree.core.dataset import find_columns

    if predictors is None:
        return {}
    listed = [
        part.strip()
        for name in predictors
        for part in ([name] if name in table.frame else name.split(","))
    ]
    wanted = set(find_columns(table.frame, [name for name in listed if name]))
    if target in wanted:
        raise CartStudioError(f"{target} cannot be used to predict itself.")
    return {name: name in wanted for name in table.frame.columns if name != target}


def _check_picture_flags(asked: argparse.Namespace) -> None:
    if (asked.width or asked.dpi) and asked.subject != "figure":
        raise CartStudioError("--width and --dpi need --subject figure.")
    if asked.template:
        if not any(path.suffix.lower() == ".pptx" for path in asked.output):
            raise CartStudioError("--template needs an output that ends in .pptx.")
        from cartstudio.export.pictures.template import Template

        Template.open(asked.template)


def _check_outputs(
    outputs: Sequence[Path], suffixes: Sequence[str], inputs: Sequence[Path | None]
) -> None:
    for path in outputs:
        suffix_of(path, suffixes)
        refuse_own_input(path, inputs)
        check_writable(path)


def _say(lines: Iterable[object]) -> None:
    """If nobody reads any more, the work still goes on to its files."""
    try:
        for line in lines:
            print(line, flush=True)
    except OSError as error:
        # Python flushes once more at exit, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError) and sys.platform != "win32":
            cause = str(error.strerror).lower()
            raise CartStudioError(f"The results could not be printed: {cause}.") from error
