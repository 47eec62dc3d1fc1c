"""Import options, with a live preview, for when the reader guessed wrong."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from cartstudio.data.readers.encodings import ENCODINGS
from cartstudio.data.reading import change_options, preview
from cartstudio.data.table import ImportOptions, Table
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.dialogs.dialog import Dialog, form
from cartstudio.ui.widgets.controls import Choice, label
from cartstudio.ui.widgets.frames import FrameText
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Scroller, resize_to_fit, row, stack
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.encodings import encoding_name

_CHOICES: dict[str, tuple[str, dict[str, str]]] = {
    "sheet": ("Sheet", {}),
    "separator": (
        "Separator",
        {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"},
    ),
    "encoding": ("Text encoding", {each: encoding_name(each) for each in ENCODINGS}),
    "decimal": ("Decimal mark", {".": "Point (1,234.5)", ",": "Comma (1.234,5)"}),
    "date_order": (
        "Dates",
        {"day-first": "Day first (31/12)", "month-first": "Month first (12/31)"},
    ),
}
_PREVIEW_ROWS = 100


class ImportDialog(Dialog):
    def __init__(self, parent: QWidget, path: Path | None, table: Table | None) -> None:
        super().__init__(parent, "Import options")
        self._path = path
        self._table = table
        self.options = table.options if table else ImportOptions()
        self.choices = {name: Choice(title, least=20) for name, (title, _) in _CHOICES.items()}
        self.header = Choice("Headings", least=20)
        self.keep_all = QCheckBox("Keep totals and notes as rows")
        self.keep_all.setChecked(self.options.keep_all_rows)
        self.skip_hidden = QCheckBox("Leave out hidden rows")
        self.skip_hidden.setChecked(self.options.skip_hidden_rows)
        titles = {_CHOICES[name][0]: choice for name, choice in self.choices.items()}
        self._form = form({"Sheet": titles.pop("Sheet"), "Headings": self.header, **titles})
        self.sheet = Sheet("Preview")
        self.notices = label(role="small", wraps=True)
        notes = Scroller(stack(self.notices, STRETCH))
        notes.setFixedHeight(70)
        options = stack(self._form, self.keep_all, self.skip_hidden, STRETCH, gap=10)
        layout = row(options, Grow(stack(self.sheet, notes)), gap=18)
        self.hold(layout, {"ok": "Read it this way"})
        resize_to_fit(self, 1000, 520)
        for choice in (*self.choices.values(), self.header):
            choice.activated.connect(self._read)
        self.keep_all.clicked.connect(self._read)
        self.skip_hidden.clicked.connect(self._read)
        self.skip_hidden.setVisible(self.options.skip_hidden_rows)
        self._offer(table)
        self._preview()

    def _offer(self, table: Table | None) -> None:
        """Each list starts with what the reader would choose by itself."""
        found = table.found if table else ImportOptions()
        for name, choice in self.choices.items():
            names = dict(_CHOICES[name][1])
            if table and name == "sheet":
                names = {sheet: sheet for sheet in table.sheets}
            own = getattr(self.options, name)
            used = getattr(found, name)
            if own is not None:
                names.setdefault(own, own)
            guess = f" ({names.get(used, used)})" if used is not None and own is None else ""
            choice.offer(
                [(f"Automatic{guess}", None), *((text, value) for value, text in names.items())]
            )
            choice.choose(own)
            is_text_only = name in ("separator", "encoding") and table is not None and used is None
            self._form.setRowVisible(choice, bool(names) and not is_text_only)
        used = found.header_row if self.options.header_row is None else None
        guess = "" if used is None else f" (row {used})" if used else " (none)"
        rows = range(1, max(found.header_row or 0, 80) + 21)
        self.header.offer(
            [(f"Automatic{guess}", None), ("There are none", 0), *((f"Row {n}", n) for n in rows)]
        )
        self.header.choose(self.options.header_row)

    def _read(self) -> None:
        chosen: dict[str, Any] = {name: choice.chosen for name, choice in self.choices.items()}
        if chosen["sheet"] != self.options.sheet:  # another table, with other columns
            chosen["columns"] = {}
        self.options = replace(
            self.options,
            header_row=self.header.chosen,
            keep_all_rows=self.keep_all.isChecked(),
            skip_hidden_rows=self.skip_hidden.isChecked(),
            **chosen,
        )
        self._preview()

    def _preview(self) -> None:
        path = self._path
        table = self._table
        options = self.options

        def work(job: Job) -> Table:
            if table is not None and (
                options == table.options or path is None or not path.exists()
            ):
                return table if options == table.options else change_options(table, options, job)
            assert path is not None
            return preview(path, options, _PREVIEW_ROWS)

        self._runner.start(work, self._show)

    def _show(self, table: Table) -> None:
        frame = table.frame.head(_PREVIEW_ROWS)
        text = FrameText(frame)
        headings = [f"{name} ({table.readings[name].kind})" for name in frame.columns]
        self.sheet.cells.show(
            len(frame),
            ["Row", *headings],
            lambda line, at: text.cell(line, at - 1) if at else str(table.row_numbers[line]),
            text.numeric(1),
        )
        self.sheet.fit_columns(is_sortable=False)
        self.notices.setText("\n".join(map(str, table.notices[:30])))
        self._offer(table)
        self.complain()
