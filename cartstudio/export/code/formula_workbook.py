"""A workbook with the rules, and a sheet whose formulas classify the rows typed into it."""

import io
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from cartstudio.errors import CartStudioError
from cartstudio.export.code.derived_steps import of_empty_row
from cartstudio.export.code.formula import LOOKUPS, ROW, Formulas, input_columns
from cartstudio.export.rows.added_columns import free_names
from cartstudio.export.rows.xlsx import (
    HEADING,
    MOST_CHARACTERS,
    MOST_COLUMNS,
    MOST_ROWS,
    NUMBER_FORMATS,
    write_text,
)
from cartstudio.files import replacing
from cartstudio.progress import Progress
from cartstudio.project.new_row_filter import NewRowFilter
from cartstudio.project.state import Project
from cartstudio.tree.core.columns import Column
from cartstudio.tree.explain.leaves import leaf_number
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.lists import shorten
from cartstudio.wording.new_rows import withheld_filter_note
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.report import accuracy_lines, rules_title
from cartstudio.wording.rules import ranked_rules

_MOST_READY_ROWS = 1000
_LEAST_READY_ROWS = 3
_AFTER_ANSWERS = ("leaf", "note")
_FORMULA_CHARACTERS = 12_000_000  # This limits the total over all the rows that come with formulas.
_RULE_WIDTH = 90
_LINE_HEIGHT = 15
_MOST_HEIGHT = 400
_Columns = dict[str, tuple[int, dict[str, object]]]  # This gives each heading's width and format.


def write_workbook(project: Project, path: Path, progress: Progress | None = None) -> None:
    progress = progress or Progress()
    tree = project.tree
    with (
        replacing(path, project.source.inputs) as draft,
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
    ):
        shown = len(input_columns(project)) + len(_answers(project)) + len(_AFTER_ANSWERS)
        formulas = Formulas(project, shown, progress)
        if (
            shown + len(formulas.working) > MOST_COLUMNS
            or len(formulas.lookups) + 2 * tree.leaf_count > MOST_ROWS
        ):
            raise CartStudioError(
                _(
                    "This tree is too large for a workbook; choose a smaller tree, or export the "
                    "rules as text."
                )
            )
        # Each row is turned into XML as it comes, so closing the book does not take seconds.
        packed = io.BytesIO()
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch})
        rules, classify, lookups = map(book.add_worksheet, (_("Rules"), _("Classify"), LOOKUPS))
        ready = _write_formulas(book, classify, project, formulas, progress)
        _write_rules(book, rules, project, ready, progress)
        for row, value in enumerate(formulas.lookups):
            progress.check()
            _write_value(lookups, row, 0, value)
        lookups.hide()
        book.close()
        draft.write_bytes(packed.getvalue())


def _write_rules(book: Any, sheet: Any, project: Project, ready: int, progress: Progress) -> None:
    sheet.set_row(0, 24)
    write_text(sheet, 0, 0, rules_title(project), book.add_format({"bold": True, "font_size": 14}))
    how_to = ngettext(
        "To classify, type or paste rows into the Classify sheet. Its first row is ready; "
        "copy a whole row down for more. An empty row shows in grey what all blanks would get.",
        "To classify, type or paste rows into the Classify sheet. Its first {count} rows are "
        "ready; copy a whole row down for more. An empty row shows in grey what all blanks would "
        "get.",
        ready,
    )
    notes = [*accuracy_lines(project), *filter(None, [withheld_filter_note(project)]), how_to]
    for row, note in enumerate(notes, start=1):
        write_text(sheet, row, 0, note)
    top = len(notes) + 2
    columns = _rule_columns(project)
    _write_headings(book, sheet, top, list(columns))
    looks = []
    for at, (width, look) in enumerate(columns.values()):
        sheet.set_column(at, at, width)
        looks.append(book.add_format({"valign": "top", **look}))
    for rank, rule in enumerate(ranked_rules(project.segments), start=1):
        progress.report(_("Writing the rules"), rank / project.tree.leaf_count)
        condition = shorten(rule.condition or _("always"), MOST_CHARACTERS)
        lines = len(condition) // _RULE_WIDTH + 1
        sheet.set_row(top + rank, min(lines * _LINE_HEIGHT + 2, _MOST_HEIGHT))
        shares = [each for each in (rule.share, *rule.interval) if rule.rows and each is not None]
        cells = rank, rule.number, condition, rule.prediction, rule.rows, *shares
        for at, value in enumerate(cells):
            _write_value(sheet, top + rank, at, value, looks[at])
    sheet.autofilter(top, 0, top + project.tree.leaf_count, len(columns) - 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)


def _rule_columns(project: Project) -> _Columns:
    columns: _Columns = {
        _("Segment"): (11, {"align": "center", "bold": True}),
        _("Leaf"): (8, {"align": "center"}),
        _("If"): (_RULE_WIDTH, {"text_wrap": True}),
        _("Then"): (22, {"bold": True}),
        _("Rows"): (10, {"num_format": "#,##0"}),
    }
    for heading, number_format in words_for(project.tree).rule_columns().items():
        columns[heading] = max(len(heading) + 2, 14), {"num_format": number_format}
    return columns


def _write_formulas(
    book: Any, sheet: Any, project: Project, formulas: Formulas, progress: Progress
) -> int:
    """Returns how many rows come ready."""
    tree = project.tree
    inputs = input_columns(project)
    columns = list(inputs.values())
    names = list(inputs)
    first = len(columns)
    answers = _answers(project)
    added = [*answers, *_AFTER_ANSWERS]
    headings = [*names, *free_names(added, names)]
    _write_headings(book, sheet, 0, headings)
    patterns = [
        *map(_pattern, columns),
        *("0%" if name == "chance" else NUMBER_FORMATS["number"] for name in added),
    ]
    for at, (heading, pattern) in enumerate(zip(headings, patterns, strict=True)):
        width = min(max(len(heading) + 3, 20 if at <= first else 10), 40)
        width = 50 if at == len(headings) - 1 else width
        sheet.set_column(at, at, width, book.add_format({"num_format": pattern}))
    if formulas.working:
        last = len(headings) + len(formulas.working) - 1
        sheet.set_column(len(headings), last, None, None, {"hidden": True, "level": 1})

    leaf = f"${xl_col_to_name(first + len(answers))}{ROW}"
    found = {name: f"INDEX({formulas.listed(each)},{leaf})" for name, each in answers.items()}
    if "flagged" in found and formulas.is_inside:
        found["flagged"] += f"*{formulas.is_inside}"
    cells = [
        *(f'IF({leaf}="","",{each})' for each in found.values()),
        formulas.leaf,
        formulas.note,
        *formulas.working,
    ]
    # Viewers that do not calculate show the stored results, which are those of an empty row.
    blanks = [np.array([of_empty_row(column)]) for column in tree.schema.columns]
    empty = leaf_number(tree, tree.route(blanks)[0])
    stored = [*(each[empty - 1] for each in answers.values()), empty]
    if "flagged" in found and not NewRowFilter.of(project).passes_blanks:
        stored[list(found).index("flagged")] = 0
    stored += [""] * (len(cells) - len(stored))
    ready = _FORMULA_CHARACTERS // sum(map(len, cells))
    ready = min(max(ready, _LEAST_READY_ROWS), _MOST_READY_ROWS)
    for row in range(1, ready + 1):
        for at, (formula, result) in enumerate(zip(cells, stored, strict=True), start=first):
            progress.report(_("Writing the formula"), row / ready)
            sheet.write_formula(row, at, formula.replace(ROW, str(row + 1)), None, result)
    if columns:
        is_empty = f"=COUNTA($A2:${xl_col_to_name(first - 1)}2)=0"
        grey = book.add_format({"font_color": "#D0D0D0"})
        faded = {"type": "formula", "criteria": is_empty, "format": grey}
        sheet.conditional_format(1, first, ready, first + len(answers), faded)
    return ready


def _answers(project: Project) -> dict[str, list[Any]]:
    """Give what each leaf answers, under each of the headings that the formulas add."""
    tree = project.tree
    answers = tree.outcome.lookup_columns(tree)
    if project.assessment.flagging:
        answers["flagged"] = (
            project.assessment.flagging.is_flagged[tree.leaves].astype(int).tolist()
        )
    return answers


def _pattern(column: Column) -> str:
    """What training wrote in a local style stays text, or Excel would read it in its own."""
    reading = column.reading
    is_local = reading.signs if column.kind in ("number", "duration") else reading.date_order
    if column.has_categories or is_local or reading.units or reading.decimal == ",":
        return "@"
    return NUMBER_FORMATS[column.kind]


def _write_headings(book: Any, sheet: Any, row: int, headings: Sequence[str]) -> None:
    look = book.add_format(HEADING)
    for at, heading in enumerate(headings):
        write_text(sheet, row, at, heading, look)
    sheet.freeze_panes(row + 1, 0)


def _write_value(sheet: Any, row: int, column: int, value: Any, look: Any = None) -> None:
    if isinstance(value, str):
        write_text(sheet, row, column, value, look)
    else:
        sheet.write_number(row, column, value, look)
