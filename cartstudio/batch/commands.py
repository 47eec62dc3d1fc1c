"""What each command does. Heavy libraries load only once the flags have passed their checks."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cartstudio.batch.asked import cut_off_of, import_options, made
from cartstudio.batch.printing import say, say_written
from cartstudio.errors import CartStudioError
from cartstudio.export.formats import CHECK_SUFFIXES, ROW_SUFFIXES, TREE_SUFFIXES, suffix_of
from cartstudio.export.options import ExportOptions
from cartstudio.files import check_writable, refuse_own_input
from cartstudio.progress import Progress
from cartstudio.tree.core.settings import Settings
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import listing

if TYPE_CHECKING:
    from cartstudio.project.checking import Checked
    from cartstudio.project.state import Project


def grow(asked: argparse.Namespace, progress: Progress) -> None:
    if asked.target is None and asked.like is None:
        raise CartStudioError(_("This command needs --target; see cartstudio-batch grow --help."))
    settings = made(Settings, asked) if asked.like is None else Settings()
    options = made(ExportOptions, asked)
    _check_outputs(asked.output, TREE_SUFFIXES, [asked.file, asked.test, asked.template])
    _check_picture_flags(asked)
    if asked.tree_only and not any(path.suffix.lower() == ".cart" for path in asked.output):
        raise CartStudioError(_("--tree-only needs an output that ends in .cart."))

    from cartstudio.batch.growing import grow_and_write

    grow_and_write(asked, settings, options, progress)


def classify(asked: argparse.Namespace, progress: Progress) -> None:
    project, renames = _project_and_renames(asked, ROW_SUFFIXES, progress)

    from cartstudio.export.rows.call_list import CallList, check_call_list
    from cartstudio.export.rows.classifying import classify_file
    from cartstudio.export.rows.writing import write_rows

    if asked.looking_for is not None:
        target = project.tree.schema.target
        wanted = target.outcome.class_wanted(asked.looking_for)
        project = project.with_looking_for(target.classes[wanted])
    if cut_off := cut_off_of(asked):
        project = project.with_cut_off(cut_off)
    if asked.sort or asked.top:
        check_call_list(project, asked.top)
    classified = classify_file(
        project, asked.file, renames=renames, options=import_options(asked), progress=progress
    )
    listed = CallList.of(project, classified, asked.sort, asked.top)
    say([*classified.notices, classified.summary])
    say(filter(None, [classified.warning, listed.account]))
    inputs = [asked.project, *classified.inputs]
    for path in asked.output:
        write_rows(listed.frame, path, inputs, progress, listed.summary)
        say_written(path)


def check(asked: argparse.Namespace, progress: Progress) -> int:
    """Prints the verdict on a newer file, and returns the exit status that stands for it."""
    _check_outputs(asked.output, CHECK_SUFFIXES, [asked.template])
    _check_template(asked)
    project, renames = _project_and_renames(asked, CHECK_SUFFIXES, progress)

    from cartstudio.project.checking import check_file
    from cartstudio.wording.new_rows import check_lines

    checked = check_file(
        project, asked.file, renames=renames, options=import_options(asked), progress=progress
    )
    say(check_lines(project, checked))
    for path in asked.output:
        _write_check(project, checked, path, asked.template, progress)
        say_written(path)
    return {"holds": 0, "similar": 0, "fails": 2, "shifted": 2, "unclear": 3}[checked.drift.status]


def _write_check(
    project: "Project", checked: "Checked", path: Path, template: Path | None, progress: Progress
) -> None:
    suffix = path.suffix.lower()
    if suffix == ".json":
        from cartstudio.export.check_summary import write_check_json

        write_check_json(project, checked, path)
    elif suffix == ".pptx":
        from cartstudio.export.pictures.movement import write_movement_slide

        write_movement_slide(project, checked, path, template, progress)
    else:
        from cartstudio.export.rows.checking import figures_of_check
        from cartstudio.export.rows.writing import write_rows

        write_rows(figures_of_check(checked.drift), path, checked.inputs, progress)


def _project_and_renames(
    asked: argparse.Namespace, suffixes: Sequence[str], progress: Progress
) -> tuple["Project", dict[str, str]]:
    _check_outputs(asked.output, suffixes, [asked.project, asked.file])

    from cartstudio.data.preparing.replaying import raw_readings
    from cartstudio.project.file.opening import open_project

    project = open_project(asked.project, progress)[0].ranked()
    _check_outputs(asked.output, suffixes, project.source.inputs)
    renames = dict(asked.match)
    valued = getattr(asked, "value_column", None) or project.assessment.value_column
    known = raw_readings(project.source.readings, project.source.scope)
    if unknown := [name for name in renames if name not in known and name != valued]:
        raise CartStudioError(
            _("The tree has no column called {names}.", names=listing(unknown, "or"))
        )
    return project, renames


def _check_picture_flags(asked: argparse.Namespace) -> None:
    if (asked.width or asked.dpi) and asked.subject != "figure":
        raise CartStudioError(_("--width and --dpi need --subject figure."))
    _check_template(asked)


def _check_template(asked: argparse.Namespace) -> None:
    if asked.template:
        if not any(path.suffix.lower() == ".pptx" for path in asked.output):
            raise CartStudioError(_("--template needs an output that ends in .pptx."))
        from cartstudio.export.pictures.template import Template

        Template.open(asked.template)


def _check_outputs(
    outputs: Sequence[Path], suffixes: Sequence[str], inputs: Sequence[Path | None]
) -> None:
    for path in outputs:
        suffix_of(path, suffixes)
        refuse_own_input(path, inputs)
        check_writable(path)
