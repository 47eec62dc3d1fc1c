"""The verdict on a newer file, with its segments and columns then and now."""

import math
from collections.abc import Callable, Mapping, Sequence

from PySide6.QtGui import QColor, QGuiApplication, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from cartstudio import words
from cartstudio.diagram.painting import frame_of, paint
from cartstudio.diagram.shapes import Box, Shape
from cartstudio.project.checking import Checked
from cartstudio.project.state import Project
from cartstudio.tree.drift.report import Status
from cartstudio.ui.base.style import theme
from cartstudio.ui.dialogs.dialog import Dialog
from cartstudio.ui.widgets.controls import button, label, tip
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Part, Scroller, framed, row, stack
from cartstudio.ui.widgets.lists import Index, Role, Sheet
from cartstudio.wording.drift import DriftReport, column_change, shifted_values
from cartstudio.wording.new_rows import check_lines, check_notes
from cartstudio.wording.numbers import fine_percent
from cartstudio.wording.values import class_name

_HEADLINES: Mapping[Status, str] = {
    "holds": "Yes",
    "fails": "No",
    "similar": "Can't tell",
    "shifted": "In doubt",
    "unclear": "Can't tell",
}
_METHOD = (
    "Likelihood-ratio tests at 5%, with Bonferroni's correction, an allowance for the optimism "
    "of training shares, and a least effect size. To hold, the tree must also beat shuffled "
    "outcomes at 0.5%."
)
_MOST_NOTES = 20
_FEW_ROWS = 10
_LINE = 23  # the height of a sheet's row

# Then, now, and whether that is a change.
Move = tuple[float, float, bool]


class DriftDialog(Dialog):
    def __init__(
        self, parent: QWidget, file: str, project: Project, checked: Checked, can_test: bool
    ) -> None:
        super().__init__(parent, f"Does it still hold on {file}?")
        drift = DriftReport.of(checked.drift)
        said_of_rows = check_notes(project, checked)
        self.verdict = label(drift.verdict, "title", wraps=True)
        about = f"{words.count(drift.rows, 'row')} of {words.shorten(file, 80)}, against "
        about += f"{words.count(int(drift.tree.rows[0]), 'training row')}"
        is_alarm = drift.status in ("fails", "shifted")
        said = stack(self.verdict, label(about, "muted", wraps=True), gap=3)
        answer = label(_HEADLINES[drift.status], "huge")
        band = row(answer, Grow(said), margins=(18, 12, 18, 12), gap=20)

        self.segments = _segment_sheet(drift)
        key = label(
            "○ then  ● now.  Red marks a change beyond chance that is large enough to matter.",
            "small",
        )
        key.setToolTip(tip(_METHOD))
        parts: list[Part] = [
            framed(band, "problem" if is_alarm else "band"),
            4,
            row(label("Segments", "strong"), STRETCH, key),
            Grow(self.segments),
        ]
        self.columns = _column_sheet(drift)
        if drift.columns:
            self.columns.setFixedHeight(_LINE * min(len(drift.columns), 5) + 30)
            parts += [4, label("Columns that have changed", "strong"), self.columns]
        elif drift.columns is not None:
            parts.append(label("No column has shifted or left the training range.", "muted"))
        if said_of_rows:
            notes = (label(note, "small", wraps=True) for note in said_of_rows[:_MOST_NOTES])
            told = Scroller(stack(*notes, STRETCH, gap=2))
            told.setMaximumHeight(min(18 * len(said_of_rows), 54))
            parts.append(told)

        def copy() -> None:
            QGuiApplication.clipboard().setText("\n".join(check_lines(project, checked)))

        parts.append(row(button("Copy as text", copy, "link"), STRETCH))
        actions = {"test": "Use as the test file"} if can_test else {}
        self.hold(stack(*parts, gap=8), {**actions, "save": "Save the figures…"}, leave="Close")
        self.buttons["save"].setFocus()
        lines = min(drift.tree.leaf_count, 14) + min(len(drift.columns or ()) + 2, 8)
        self.resize(1160, min(290 + _LINE * lines, 680))


def _segment_sheet(drift: DriftReport) -> Sheet:
    leaves = drift.leaves.tolist()
    sizes = drift.sizes
    outcomes = drift.outcomes
    drawn = outcomes or sizes
    headings = ["Segment", "If", "Rows then", "Rows now"]
    target = drift.tree.schema.target

    def subject(node: int) -> str:
        followed = outcomes.class_at(node) if outcomes else None
        return target.name if followed is None else class_name(target, followed)

    if outcomes:
        has_one_name = drift.looking_for is not None or outcomes.followed is None
        name = words.shorten(subject(0), 14) if has_one_name else "Right"
        headings += [f"{name} then", f"{name} now"]

    def change(leaf: int) -> str:
        return ", ".join(filter(None, [drift.outcome_change(leaf), drift.size_change(leaf)]))

    def cell(line: int, at: int) -> str:
        leaf = leaves[line]
        if at == 0:
            return words.sentence(drift.name(leaf))
        if at == 1:
            says = f", then {subject(leaf)}" if outcomes and not has_one_name else ""
            return drift.rule(leaf) + says
        if at == len(headings):
            is_small = outcomes is not None and drift.tree.rows[leaf] < _FEW_ROWS
            return change(leaf) or "too small to judge" * bool(is_small)
        if at > len(headings):
            return ""
        changes = sizes if at < 4 else drawn
        text = drift.outcome_text if outcomes and at >= 4 else fine_percent
        return text((changes.now if at % 2 else changes.then)[leaf])

    def is_marked(line: int, at: int) -> bool:
        if at == len(headings):
            return bool(change(leaves[line]))
        changes = {3: sizes, 5: outcomes}.get(at)
        return bool(changes and changes.is_changed[leaves[line]])

    moves = [(drawn.then[at], drawn.now[at], drawn.is_changed[at]) for at in leaves]
    return _sheet("Segments, then and now", [*headings, "Change"], cell, is_marked, moves)


def _column_sheet(drift: DriftReport) -> Sheet:
    shifts = drift.columns or []
    lines = [
        (
            shift.column.name if shift.is_used else f"{shift.column.name} (not used)",
            shifted_values(shift),
            fine_percent(shift.then),
            fine_percent(shift.now),
            column_change(shift),
            "",
        )
        for shift in shifts
    ]
    sheet = _sheet(
        "Columns that have changed",
        ["Column", "Value", "Rows then", "Rows now", "Change"],
        lambda line, at: lines[line][at],
        lambda line, at: at >= 3 and shifts[line].is_used,
        [(shift.then, shift.now, shift.is_used) for shift in shifts],
    )
    sheet.setColumnWidth(0, 240)
    return sheet


def _sheet(
    name: str,
    headings: Sequence[str],
    cell: Callable[[int, int], str],
    is_marked: Callable[[int, int], bool],
    moves: Sequence[Move],
) -> Sheet:
    """A name, a long text, figures and the change in words; then each move, drawn."""
    sheet = Sheet(name)
    last = len(headings)
    sheet.cells.show(len(moves), [*headings, ""], cell, range(2, last - 1))
    sheet.cells.extra = lambda line, at, role: (
        QColor(theme().warning) if role == Role.ForegroundRole and is_marked(line, at) else None
    )
    sheet.fit_columns(is_sortable=False)
    sheet.setColumnWidth(last - 1, 175)
    sheet.setColumnWidth(last, 130)
    sheet.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
    sheet.setItemDelegateForColumn(last, _MoveDelegate(sheet, moves))
    return sheet


class _MoveDelegate(QStyledItemDelegate):
    """A ring for then and a dot for now, on a line that spans 0 and all the figures."""

    def __init__(self, sheet: Sheet, moves: Sequence[Move]) -> None:
        super().__init__(sheet)
        self._moves = moves
        figures = [0, *(each for move in moves for each in move[:2] if not math.isnan(each))]
        self._least = min(figures)
        self._span = max(figures) - self._least or 1

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        x, y, width, height = frame_of(option.rect)
        *figures, is_changed = self._moves[index.row()]
        then, now = (x + 8 + (width - 20) * (each - self._least) / self._span for each in figures)
        middle = y + height / 2
        colour = theme().warning if is_changed else theme().muted
        shapes: list[Shape] = [
            Box(x + 8, middle - 0.5, width - 20, 1, theme().line),
            Box(then - 4, middle - 4, 8, 8, theme().paper, theme().muted, 1.2, 4),
        ]
        if not math.isnan(now):
            shapes.insert(1, Box(min(then, now), middle - 1, abs(now - then), 2, colour))
            shapes.append(Box(now - 3.5, middle - 3.5, 7, 7, colour, radius=3.5))
        paint(painter, shapes)
