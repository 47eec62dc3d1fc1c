"""What the dialogs for a step have in common, and the simplest of them."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd
from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from cartstudio.data.preparing.planning import prepare
from cartstudio.data.steps import Filter, NewColumn, Recode, Rename, Step
from cartstudio.data.table import Table
from cartstudio.errors import CartStudioError
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.dialogs.dialog import Dialog, form
from cartstudio.ui.widgets.controls import Choice, label, named
from cartstudio.ui.widgets.frames import FrameText, show_preview
from cartstudio.ui.widgets.layouts import Grow, resize_to_fit, stack
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.lists import joined, shorten
from cartstudio.wording.names import readable_names
from cartstudio.wording.numbers import decimal, whole, with_decimal_mark
from cartstudio.wording.own_words import value_title

_PREVIEW_ROWS = 100
_PREVIEW_COLUMNS = 80
_MOST_VALUES_TOLD = 6


def titles_in(table: Table) -> Mapping[str, str]:
    return readable_names(tuple(table.readings))


def offer_columns(choice: Choice, table: Table, names: Iterable[str], chosen: str | None) -> None:
    titles = titles_in(table)
    choice.offer((titles[name], name) for name in names)
    choice.choose(chosen)


class StepDialog(Dialog):
    """`table` is as the steps before this one leave it."""

    def __init__(self, parent: QWidget, title: str, table: Table) -> None:
        super().__init__(parent, title)
        self.table = table
        self.outcome = label(role="strong", wraps=True)
        self.sheet = Sheet(_("Preview"))

    def step(self) -> Step:
        """Raises with what is still to be filled in."""
        raise NotImplementedError

    def lay_out(self, controls: QLayout, action: str, height: int, share: int = 0) -> None:
        """The controls take `share` times the spare room that the preview does."""
        self.hold(stack(Grow(controls, share), 4, self.outcome, Grow(self.sheet)), {"ok": action})
        resize_to_fit(self, 720, height)
        self.preview()

    def preview(self) -> None:
        table = self.table
        try:
            step = self.step()
        except CartStudioError as error:
            self._runner.cancel()
            self._refuse(error)
            return

        def work(job: Job) -> tuple[Table, str]:
            after = prepare(table, (*table.steps, step), job)
            if reason := after.skipped.get(len(table.steps)):
                raise CartStudioError(reason)
            return after, _outcome(step, table, after)

        def show(result: tuple[Table, str]) -> None:
            names = [*step.columns, *([step.name] if isinstance(step, NewColumn | Rename) else [])]
            others = result[0].readings if isinstance(step, Filter) else ()
            self._show_rows(result[0], [*names, *others], isinstance(step, Recode))
            self.outcome.setText(result[1])
            self.complain()

        self._runner.start(work, show, self._refuse)

    def _refuse(self, error: CartStudioError) -> None:
        self.complain(str(error))
        self.outcome.setText(_("The rows as they are now"))
        self._show_rows(self.table, list(self.table.readings))

    def _show_rows(self, table: Table, names: Sequence[str], with_old: bool = False) -> None:
        names = [name for name in dict.fromkeys(names) if name in table.readings][:_PREVIEW_COLUMNS]
        frame = table.frame[names].head(_PREVIEW_ROWS)
        headings = list(map(titles_in(table).__getitem__, names))
        if with_old:
            frame = pd.concat([self.table.frame[names].head(_PREVIEW_ROWS), frame], axis="columns")
            headings[:0] = [_("{column} (before)", column=each) for each in headings]
        text = FrameText(frame, table.readings)
        show_preview(self.sheet, text, headings, table.row_numbers[: len(frame)])


def _outcome(step: Step, before: Table, after: Table) -> str:
    if isinstance(step, Filter):
        return ngettext(
            "Keeps {kept} of {count} row",
            "Keeps {kept} of {count} rows",
            len(before.frame),
            kept=len(after.frame),
        )
    name = step.columns[0] if isinstance(step, Recode) else step.name
    column = after.frame[name]
    parts = []
    if after.readings[name].kind == "category":
        counts = column.value_counts(sort=not column.cat.ordered)
        for value, rows in counts.head(_MOST_VALUES_TOLD).items():
            title = value_title(str(value), column.cat.categories, after.readings[name])
            parts.append(f"{shorten(title, 24)} ({whole(rows)})")
        if len(counts) > _MOST_VALUES_TOLD:
            parts.append(ngettext("{count} more", "{count} more", len(counts) - _MOST_VALUES_TOLD))
    elif after.readings[name].kind == "number" and column.notna().any():
        low, high = (_seven_digits(end) for end in (column.min(), column.max()))
        parts = [_("from {low} to {high}", low=low, high=high)]
    if blanks := int(column.isna().sum()):
        parts.append(ngettext("blank in {count} row", "blank in {count} rows", blanks))
    title = titles_in(after)[name]
    return _("{column}: {values}", column=title, values=joined(parts) or _("no blanks"))


def _seven_digits(value: float) -> str:
    text = f"{value:.7g}"
    if "e" in text:
        return with_decimal_mark(text)
    return decimal(value, len(text.partition(".")[2]))


class RenameDialog(StepDialog):
    def __init__(self, parent: QWidget, table: Table, start: Rename | None) -> None:
        super().__init__(parent, _("Rename a column"), table)
        self.column = Choice(
            _("Column"), ((title, name) for name, title in titles_in(table).items())
        )
        self.name = named(QLineEdit(start.name if start else ""), _("New name"))
        if start:
            self.column.choose(start.column)
        self.column.activated.connect(self.preview)
        self.name.textChanged.connect(self.preview)
        self.lay_out(form({_("Column"): self.column, _("New name"): self.name}), _("Rename"), 380)
        self.name.setFocus()

    def step(self) -> Rename:
        name = " ".join(self.name.text().split())
        if self.column.chosen is None or name in ("", self.column.chosen):
            raise CartStudioError(_("Choose a column, and type its new name."))
        return Rename(self.column.chosen, name)
