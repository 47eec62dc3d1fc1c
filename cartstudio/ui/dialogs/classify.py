"""Dialogs for classifying a file: matching its columns, and the result."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import partial

from PySide6.QtWidgets import QWidget

from cartstudio import words
from cartstudio.data.table import ImportOptions
from cartstudio.project.classifying import Classified
from cartstudio.tree.core.tree import Tree
from cartstudio.ui.dialogs.dialog import Dialog, form
from cartstudio.ui.widgets.controls import Choice, button, label
from cartstudio.ui.widgets.frames import FrameText
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Part, Scroller, resize_to_fit, stack
from cartstudio.ui.widgets.lists import Sheet

_MOST_NOTICES = 20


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
    def __init__(self, parent: QWidget, file: str, result: Classified, tree: Tree) -> None:
        super().__init__(parent, f"Classified: {file}")
        self.remedy: ImportOptions | None = None
        self.summary = label(result.summary, "strong", wraps=True)
        notes: list[Part] = []
        for notice in result.notices[:_MOST_NOTICES]:
            notes.append(label(notice.text, "small", wraps=True))
            # A column's kind is the tree's to say.
            if notice.remedy and not any(choice.kind for choice in notice.remedy.columns.values()):
                notes.append(
                    button(notice.remedy_label, partial(self._read_again, notice.remedy), "link")
                )
        # The answer comes first here, though it follows the file's own columns when saved.
        count = result.frame.shape[1]
        own = result.own_columns
        frame = result.frame.iloc[:, [own, *range(own), *range(own + 1, count)]]
        text = FrameText(frame)
        self.sheet = Sheet("The classified rows")

        def cell(line: int, at: int) -> str:
            target = tree.schema.target
            if target.is_number and (at == 0 or own < at <= own + 2):  # the value and its range
                return tree.mean_value.text(float(text.cell(line, at)))
            is_chance = own < at <= own + len(target.classes)
            return words.percent(float(text.cell(line, at))) if is_chance else text.cell(line, at)

        self.sheet.cells.show(len(frame), list(map(str, frame.columns)), cell, text.numeric())
        self.sheet.fit_columns(is_sortable=False)
        told = Scroller(stack(*notes, STRETCH, gap=2))
        told.setMaximumHeight(110)
        warning = [label(result.warning, "warning", wraps=True)] if result.warning else []
        layout = stack(self.summary, *warning, *[told] * bool(notes), Grow(self.sheet), gap=10)
        self.hold(layout, {"save": "Save the classified rows…"}, leave="Close")
        resize_to_fit(self, 980, 520)

    def _read_again(self, options: ImportOptions) -> None:
        self.remedy = options
        self.accept()
