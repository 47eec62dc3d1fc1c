"""The figures behind a verdict: each segment then and now, and the columns that have shifted."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QColor, QGuiApplication, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from cartstudio.diagram.painting import frame_of, paint
from cartstudio.diagram.shapes import Box, Shape
from cartstudio.export.rows.checking import figures_of_check
from cartstudio.export.rows.writing import write_rows
from cartstudio.project.checking import Checked
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.base.style import theme
from cartstudio.ui.commands.export_commands import ExportCommands
from cartstudio.ui.pages.score.scored import Scored
from cartstudio.ui.state.document import Document
from cartstudio.ui.widgets.controls import button, label, tip
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Part, Scroller, refill, row, stack
from cartstudio.ui.widgets.lists import Index, Role, Sheet
from cartstudio.wording.catalogue import _, pgettext
from cartstudio.wording.drift import DriftReport, column_change, shifted_values
from cartstudio.wording.lists import listing, shorten
from cartstudio.wording.names import column_name, target_name
from cartstudio.wording.new_rows import check_lines, check_notes
from cartstudio.wording.numbers import fine_percent
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.values import sought_name

_MOST_NOTES = 20
_MOST_COLUMNS_IN_SIGHT = 3
_FEW_ROWS = 10
_LINE = 40  # A sheet's row has room for two lines of a rule.

# A move is a figure then, the figure now, and whether that is a change.
Move = tuple[float, float, bool]


class ThenAndNow(QWidget):
    def __init__(
        self, document: Document, exports: ExportCommands, go_back: Callable[[], None]
    ) -> None:
        super().__init__()
        self._document = document
        self._exports = exports
        self.back = button(_("Back to the rows"), go_back, "link")
        key = label(
            _("○ then  ● now.  Red marks a change that is beyond chance and matters."), "small"
        )
        method = _(
            "Likelihood-ratio tests at 5%, with Bonferroni's correction, an allowance for the "
            "optimism of training shares, and a least effect size. To hold, the tree must also "
            "beat shuffled outcomes at 0.5%."
        )
        key.setToolTip(tip(method))
        self._body = QWidget()
        self._body.setLayout(stack())
        self.verdict = label(role="title", wraps=True)
        top = stack(self.verdict, row(self.back, STRETCH, key), gap=2)
        self.setLayout(stack(top, Grow(self._body), margins=(20, 12, 20, 12)))

    def show_for(self, scored: Scored) -> None:
        checked = scored.checked
        file = scored.file
        assert checked is not None
        assert file is not None
        drift = DriftReport.of(checked.drift)
        self.verdict.setText(drift.verdict)
        self.segments = _segment_sheet(drift)
        self.columns = _column_sheet(drift)
        parts: list[Part] = [Grow(self.segments)]
        if drift.columns:
            lines = min(len(drift.columns), _MOST_COLUMNS_IN_SIGHT)
            self.columns.setFixedHeight(_LINE * lines + 30)
            parts += [label(_("Columns that have changed"), "strong"), self.columns]
        elif drift.columns is not None:
            parts.append(label(_("No column has shifted or left the training range."), "muted"))
        if notes := check_notes(scored.project, checked)[:_MOST_NOTES]:
            told = Scroller(stack(*(label(n, "small", wraps=True) for n in notes), STRETCH, gap=2))
            told.setMaximumHeight(54)
            parts.append(told)
        links = [
            button(_("Copy as text"), partial(_copy, scored, checked), "link"),
            button(_("Save the figures…"), partial(self._save, file.path, checked), "link"),
        ]
        # A test file is read afresh, without the choices that were made on this page.
        is_as_read = not scored.request.renames and scored.request.options is None
        if scored.project.has_rows and drift.outcomes is not None and is_as_read:
            test = partial(self._document.test_on, file.path)
            hint = _("Base the figures of the Check page on this file.")
            links.append(button(_("Use as the test file"), test, "link", hint))
        refill(self._body, stack(*parts, row(*links, STRETCH, gap=14), gap=8))

    def _save(self, source: Path, checked: Checked) -> None:
        def write(path: Path, job: Job) -> None:
            write_rows(figures_of_check(checked.drift), path, checked.inputs, job)

        self._exports.save_rows(_("Save the figures"), _("{file} checked", file=source.stem), write)


def _copy(scored: Scored, checked: Checked) -> None:
    QGuiApplication.clipboard().setText("\n".join(check_lines(scored.project, checked)))


def _segment_sheet(drift: DriftReport) -> Sheet:
    tree = drift.tree
    segments = drift.segments
    leaves = drift.leaves.tolist()
    sizes = drift.sizes
    outcomes = drift.outcomes
    drawn = outcomes or sizes
    headings = [_("Segment"), _("Who"), _("Rows then"), _("Rows now")]

    def subject(node: int) -> str:
        followed = outcomes.class_at(node) if outcomes else None
        return target_name(tree) if followed is None else sought_name(tree.schema.target, followed)

    if outcomes:
        right = pgettext("the share of correct answers", "Right")
        name = shorten(words_for(tree).brief_heading(segments), 24) if segments.is_ranked else right
        headings += [_("{measure}, then", measure=name), _("{measure}, now", measure=name)]

    def change(leaf: int) -> str:
        return listing(list(filter(None, [drift.outcome_change(leaf), drift.size_change(leaf)])))

    def cell(line: int, at: int) -> str:
        leaf = leaves[line]
        if at == 0:
            rank = int(segments.ranks[leaf])
            return f"{rank}  {segments.names.get(rank - 1, '')}".rstrip()
        if at == 1 and outcomes and not segments.is_ranked:
            return _("{rule}, then {answer}", rule=drift.rule(leaf), answer=subject(leaf))
        if at == 1:
            return drift.rule(leaf)
        if at == len(headings):
            is_small = outcomes is not None and tree.rows[leaf] < _FEW_ROWS
            return change(leaf) or (_("too small to judge") if is_small else "")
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
    return _sheet(_("Segments, then and now"), [*headings, _("Change")], cell, is_marked, moves)


def _column_sheet(drift: DriftReport) -> Sheet:
    shifts = drift.columns or []
    names = [column_name(drift.tree, shift.column.name) for shift in shifts]
    lines = [
        (
            name if shift.is_used else _("{column} (not used)", column=name),
            shifted_values(shift),
            fine_percent(shift.then),
            fine_percent(shift.now),
            column_change(shift),
            "",
        )
        for name, shift in zip(names, shifts, strict=True)
    ]
    sheet = _sheet(
        _("Columns that have changed"),
        [_("Column"), _("Value"), _("Rows then"), _("Rows now"), _("Change")],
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
    """The columns hold a name, a long text, figures, the change in words, and the move drawn."""
    sheet = Sheet(name)
    last = len(headings)
    sheet.cells.show(len(moves), [*headings, ""], cell, range(2, last - 1))
    sheet.cells.extra = lambda line, at, role: (
        QColor(theme().warning) if role == Role.ForegroundRole and is_marked(line, at) else None
    )
    sheet.fit_columns(is_sortable=False)
    sheet.verticalHeader().setDefaultSectionSize(_LINE)
    sheet.setWordWrap(True)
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
