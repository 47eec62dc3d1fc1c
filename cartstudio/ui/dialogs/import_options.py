"""Import options, with a live preview, for when the reader guessed wrong."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from cartstudio.data.readers.encodings import ENCODINGS
from cartstudio.data.reading import change_options, preview
from cartstudio.data.table import ImportOptions, Kind, Table
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.dialogs.dialog import Dialog, form
from cartstudio.ui.widgets.controls import Choice, label
from cartstudio.ui.widgets.frames import FrameText, show_preview
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Scroller, resize_to_fit, row, stack
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.catalogue import _, pgettext
from cartstudio.wording.encodings import encoding_name
from cartstudio.wording.lists import name_title

_PREVIEW_ROWS = 100


def _choices() -> dict[str, tuple[str, dict[str, str]]]:
    """Return the title of each option that has a list, and the words for its values."""
    return {
        "sheet": (_("Sheet"), {}),
        "separator": (
            _("Separator"),
            {",": _("Comma"), ";": _("Semicolon"), "\t": _("Tab"), "|": _("Bar"), " ": _("Space")},
        ),
        "encoding": (_("Text encoding"), {each: encoding_name(each) for each in ENCODINGS}),
        "decimal": (_("Decimal mark"), {".": _("Point (1,234.5)"), ",": _("Comma (1.234,5)")}),
        "date_order": (
            _("Dates"),
            {"day-first": _("Day first (31/12)"), "month-first": _("Month first (12/31)")},
        ),
    }


def _automatic(guess: str) -> str:
    return _("Automatic ({guess})", guess=guess) if guess else _("Automatic")


def _heading(name: str, kind: Kind) -> str:
    kinds = {
        "number": _("{column} (number)", column=name),
        "category": _("{column} (category)", column=name),
        "date": _("{column} (date)", column=name),
        "duration": _("{column} (duration)", column=name),
    }
    return kinds[kind]


class ImportDialog(Dialog):
    def __init__(self, parent: QWidget, path: Path | None, table: Table | None) -> None:
        super().__init__(parent, _("Import options"))
        self._path = path
        self._table = table
        self.options = table.options if table else ImportOptions()
        titles = {name: title for name, (title, _values) in _choices().items()}
        self.choices = {name: Choice(title, least=20) for name, title in titles.items()}
        self.header = Choice(_("Headings"), least=20)
        self.keep_all = QCheckBox(_("Keep totals and notes as rows"))
        self.keep_all.setChecked(self.options.keep_all_rows)
        self.skip_hidden = QCheckBox(_("Leave out hidden rows"))
        self.skip_hidden.setChecked(self.options.skip_hidden_rows)
        sheet, *others = ((titles[name], choice) for name, choice in self.choices.items())
        self._form = form(dict([sheet, (_("Headings"), self.header), *others]))
        self.sheet = Sheet(_("Preview"))
        self.notices = label(role="small", wraps=True)
        notes = Scroller(stack(self.notices, STRETCH))
        notes.setFixedHeight(70)
        options = stack(self._form, self.keep_all, self.skip_hidden, STRETCH, gap=10)
        layout = row(options, Grow(stack(self.sheet, notes)), gap=18)
        self.hold(layout, {"ok": _("Read it this way")})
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
            names = _choices()[name][1]
            if table and name == "sheet":
                names = {sheet: name_title(sheet) for sheet in table.sheets}
            own = getattr(self.options, name)
            used = getattr(found, name)
            if own is not None:
                names.setdefault(own, own)
            guess = names.get(used, used) if used is not None and own is None else ""
            choice.offer(
                [(_automatic(guess), None), *((text, value) for value, text in names.items())]
            )
            choice.choose(own)
            choice.widen_to_fit()
            is_text_only = name in ("separator", "encoding") and table is not None and used is None
            self._form.setRowVisible(choice, bool(names) and not is_text_only)
        used = found.header_row if self.options.header_row is None else None
        guess = (
            ""
            if used is None
            else _("row {number}", number=str(used))
            if used
            else pgettext("no row of headings", "none")
        )
        rows = range(1, max(found.header_row or 0, 80) + 21)
        self.header.offer(
            [
                (_automatic(guess), None),
                (_("There are none"), 0),
                *((_("Row {number}", number=str(n)), n) for n in rows),
            ]
        )
        self.header.choose(self.options.header_row)

    def _read(self) -> None:
        chosen: dict[str, Any] = {name: choice.chosen for name, choice in self.choices.items()}
        if chosen["sheet"] != self.options.sheet:  # This is another table, with other columns.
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
        headings = [_heading(name_title(name), table.readings[name].kind) for name in frame.columns]
        show_preview(self.sheet, text, headings, table.row_numbers[: len(frame)])
        self.notices.setText("\n".join(map(str, table.notices[:30])))
        self._offer(table)
        self.complain()
