"""Dialogs for classifying a file: matching its columns, and the result."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from cartstudio import words
from cartstudio.data.table import ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.export.rows.call_list import FLAGGED, CallList
from cartstudio.export.rows.classifying import Classified
from cartstudio.project.state import Project
from cartstudio.ui.dialogs.dialog import Dialog, form
from cartstudio.ui.widgets.controls import Choice, TypedChoice, button, label
from cartstudio.ui.widgets.frames import FrameText
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Part, Scroller, resize_to_fit, row, stack
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.outcomes import words_for

_MOST_NOTICES = 20
_ALL = "all rows"


class MatchDialog(Dialog):
    def __init__(
        self, parent: QWidget, file: str, missing: Sequence[str], present: Sequence[str]
    ) -> None:
        super().__init__(parent, "Match the columns")
        self.choices = {name: Choice(f"Column that holds {name}", least=22) for name in missing}
        for name, choice in self.choices.items():
            choice.offer_names(present, next(iter(get_close_matches(name, present, 1, 0.7)), None))
            choice.activated.connect(self._check)
        about = label(
            f"The tree needs these columns, and {file} has none by that name. Which of its "
            "columns holds each?",
            wraps=True,
        )
        self.hold(stack(about, Scroller(form(self.choices)), gap=12), {"ok": "Classify"})
        resize_to_fit(self, 500, min(170 + 36 * len(missing), 560))
        self._check()

    @property
    def renames(self) -> dict[str, str]:
        return {name: choice.chosen for name, choice in self.choices.items()}

    def _check(self) -> None:
        unmatched = [name for name, column in self.renames.items() if column is None]
        is_doubled = len(set(self.renames.values())) < len(self.renames)
        if unmatched:
            self.complain(f"Choose a column for {unmatched[0]}.")
        else:
            self.complain("One column is chosen twice." if is_doubled else "")


class ResultDialog(Dialog):
    def __init__(
        self, parent: QWidget, file: str, project: Project, result: Classified, as_call_list: bool
    ) -> None:
        super().__init__(parent, f"Classified: {file}")
        self.remedy: ImportOptions | None = None
        self.call_list = CallList.of(project, result)
        classes = project.tree.schema.target.classes
        self.summary = label(result.summary, "strong", wraps=True)
        notes: list[Part] = []
        for notice in result.notices[:_MOST_NOTICES]:
            notes.append(label(notice.text, "small", wraps=True))
            # A column's kind is the tree's to say.
            if notice.remedy and not any(choice.kind for choice in notice.remedy.columns.values()):
                notes.append(
                    button(notice.remedy_text, partial(self._read_again, notice.remedy), "link")
                )
        # The answer comes first here, though it follows the file's own columns when saved.
        count = result.frame.shape[1]
        own = result.own_columns
        wanted = project.segments.wanted
        first = own + 1 + wanted if as_call_list and wanted is not None else own
        places = [first, *range(first), *range(first + 1, count)]
        frame = result.frame.iloc[:, places]
        text = FrameText(frame)
        self.sheet = Sheet("The classified rows")

        def cell(line: int, at: int) -> str:
            if self.call_list.rows is not None:
                line = self.call_list.rows[line]
            is_value = own <= places[at] <= own + 2  # a number's, or an end of its range
            if project.segments.tree.schema.target.is_number and is_value:
                return words_for(project.segments.tree).measure(float(text.cell(line, at)))
            is_chance = own < places[at] <= own + len(classes)
            return words.percent(float(text.cell(line, at))) if is_chance else text.cell(line, at)

        self.sheet.cells.show(len(frame), list(map(str, frame.columns)), cell, text.numeric())
        self.sorts = QCheckBox(
            "Highest first" if project.segments.tree.schema.target.is_number else "Likeliest first"
        )
        flagged = [f"{FLAGGED} rows"] if project.assessment.flagging else []
        self.top = TypedChoice("Rows to keep", [_ALL, *flagged, "top 10%", "top 500"], _ALL)
        self.top.setMinimumWidth(130)
        self.account = label(role="small", wraps=True)
        order = row(self.sorts, 8, label("Keep", "muted"), self.top, Grow(self.account))
        self.sheet.fit_columns(is_sortable=False)
        told = Scroller(stack(*notes, STRETCH, gap=2))
        told.setMaximumHeight(110)
        warning = [label(result.warning, "warning", wraps=True)] if result.warning else []
        layout = stack(self.summary, *warning, *[told] * bool(notes), Grow(self.sheet), gap=10)
        if project.segments.is_ranked:
            layout.addLayout(order)
        self.hold(layout, {"save": "Save the classified rows…"}, leave="Close")
        resize_to_fit(self, 980, 520)
        self.sorts.toggled.connect(self._arrange)
        self.top.editTextChanged.connect(self._arrange)
        if as_call_list:
            self.top.show_text("".join(flagged))
            self.sorts.setChecked(True)

    def _arrange(self) -> None:
        old = self.call_list
        top = self.top.currentText().strip()
        top = "" if top in (_ALL, "all") else top
        if top and not self.sorts.isChecked():
            self.sorts.setChecked(True)  # which comes back here
            return
        try:
            self.call_list = CallList.of(old.project, old.classified, self.sorts.isChecked(), top)
        except CartStudioError as error:
            self.complain(str(error))
            return
        self.complain()
        self.account.setText(self.call_list.account)
        rows = self.call_list.rows
        cells = self.sheet.cells
        count = len(old.classified.frame if rows is None else rows)
        cells.show(count, cells.headings, cells.text, cells.numeric)
        self.sheet.fit_columns(is_sortable=False)

    def _read_again(self, options: ImportOptions) -> None:
        self.remedy = options
        self.accept()
