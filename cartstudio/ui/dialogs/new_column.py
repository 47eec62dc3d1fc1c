"""A column made from others."""

from PySide6.QtWidgets import QLineEdit, QWidget

from cartstudio.data.preparing.planning import kinds_taken
from cartstudio.data.steps import ARITHMETIC, MOST_CUTS, NewColumn, Operation
from cartstudio.data.table import Table
from cartstudio.errors import CartStudioError
from cartstudio.tree.core.columns import Column
from cartstudio.ui.dialogs.dialog import form
from cartstudio.ui.dialogs.step import StepDialog, offer_columns
from cartstudio.ui.widgets.controls import Choice, button, label, named
from cartstudio.ui.widgets.layouts import Grow, row, stack
from cartstudio.wording.catalogue import _, pgettext
from cartstudio.wording.lists import shorten
from cartstudio.wording.steps import definition_text
from cartstudio.wording.typed import as_typed, read_cuts


def _operations() -> dict[Operation, str]:
    return {
        "sum": _("A sum"),
        "difference": _("A difference"),
        "ratio": _("A ratio"),
        "product": _("A product"),
        "ranges": _("Ranges of a number"),
        "days": _("Days between two dates"),
        "year": _("Year of a date"),
        "quarter": _("Quarter of a date"),
        "month": _("Month of a date"),
        "day": _("Day of the month"),
        "weekday": _("Day of the week"),
        "hour": _("Hour of the day"),
        "blank": _("Whether a column is blank"),
        "contains": _("Whether a column contains a word"),
    }


def _joiner(operation: str) -> str:
    """Return the word that stands between two of an operation's columns."""
    signs = {
        "sum": _("plus"),
        "difference": _("minus"),
        "ratio": _("divided by"),
        "product": _("times"),
    }
    return signs.get(operation) or pgettext("between two dates", "to")


class NewColumnDialog(StepDialog):
    def __init__(self, parent: QWidget, table: Table, start: NewColumn | None) -> None:
        super().__init__(parent, _("New column"), table)
        possible = ((text, each) for each, text in _operations().items() if self._fitting(each))
        self.operation = Choice(_("Make"), possible)
        self.columns: list[Choice] = []
        self._column_rows = stack()
        self.more = button(_("Add another column"), self._add_another, "link")
        self.cuts = named(QLineEdit(placeholderText=_("such as 18; 35; 65")), _("Ranges end at"))
        self.word = named(QLineEdit(placeholderText=_("in capitals or not")), _("Word"))
        self.name = named(QLineEdit(), _("Name"))
        holder = QWidget()
        holder.setLayout(self._column_rows)
        self._form = form(
            {
                _("Make"): self.operation,
                _("From"): holder,
                "": self.more,
                _("Ranges end at"): self.cuts,
                _("Word"): self.word,
                _("Name"): self.name,
            }
        )
        if start:
            self.operation.choose(start.operation)
            self.word.setText(start.word)
            self.name.setText(start.name)
        self._offer([*start.columns] if start else [])
        if start and start.cuts and self.columns[0].chosen:
            self.cuts.setText("; ".join(as_typed(self._first_column(), cut) for cut in start.cuts))
        self.operation.activated.connect(self._change_operation)
        for field in (self.cuts, self.word, self.name):
            field.textChanged.connect(self.preview)
        self.lay_out(self._form, _("Change the column") if start else _("Add the column"), 520)

    def step(self) -> NewColumn:
        operation = self.operation.chosen
        names = tuple(choice.chosen for choice in self.columns)
        if operation is None or None in names:
            raise CartStudioError(_("Choose what to make it from."))
        word = " ".join(self.word.text().split()) if operation == "contains" else ""
        if operation == "contains" and not word:
            raise CartStudioError(_("Type the word to look for."))
        cuts = self._cuts() if operation == "ranges" else ()
        usual = shorten(definition_text(NewColumn("", operation, names, cuts, word)), 80)
        self.name.setPlaceholderText(usual)
        return NewColumn(" ".join(self.name.text().split()) or usual, operation, names, cuts, word)

    def _first_column(self) -> Column:
        name = self.columns[0].chosen
        return Column(name, "number", reading=self.table.readings[name])

    def _cuts(self) -> tuple[float, ...]:
        text = self.cuts.text().strip(" ;")
        cuts = sorted(set(read_cuts(self._first_column(), text))) if text else []
        if not 0 < len(cuts) <= MOST_CUTS:
            raise CartStudioError(
                _("Type up to {most} numbers, with semicolons between them.", most=MOST_CUTS)
            )
        return tuple(cuts)

    def _fitting(self, operation: str) -> list[str]:
        kinds = kinds_taken(operation)
        return [name for name, reading in self.table.readings.items() if reading.kind in kinds]

    def _change_operation(self) -> None:
        self._offer([choice.chosen for choice in self.columns])
        self.preview()

    def _add_another(self) -> None:
        self._offer([*(choice.chosen for choice in self.columns), None])
        self.preview()

    def _offer(self, chosen: list[str | None]) -> None:
        operation = self.operation.chosen
        takes_more = operation in ("sum", "product")
        count = 2 if operation in (*ARITHMETIC, "days") else 1
        count = max(count, len(chosen)) if takes_more else count
        while line := self._column_rows.takeAt(0):
            if old := line.widget():
                old.hide()
                old.deleteLater()
        self.columns = []
        for at, name in enumerate([*chosen, None, None][:count]):
            choice = Choice(_("Column {number}", number=at + 1))
            offer_columns(choice, self.table, self._fitting(operation), name)
            choice.activated.connect(self.preview)
            self.columns.append(choice)
            holder = QWidget()
            joiner = [label(_joiner(operation), "muted")] if at else []
            holder.setLayout(row(*joiner, Grow(choice)))
            self._column_rows.addWidget(holder)
        self._form.setRowVisible(self.more, takes_more)
        self._form.setRowVisible(self.cuts, operation == "ranges")
        self._form.setRowVisible(self.word, operation == "contains")
