"""The question that is asked when a file has no column by a name that the tree needs."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches

from PySide6.QtWidgets import QWidget

from cartstudio.data.matching import match_columns
from cartstudio.data.preparing.replaying import raw_readings
from cartstudio.project.classifying import MissingColumns
from cartstudio.project.state import Project
from cartstudio.ui.dialogs.dialog import form
from cartstudio.ui.widgets.controls import Choice, button, label
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Scroller, row, stack
from cartstudio.wording.catalogue import _

_LEAST_LIKENESS = 0.7


class Matching(QWidget):
    def __init__(self, matched: Callable[[Mapping[str, str]], None]) -> None:
        super().__init__()
        self.choices: dict[str, Choice] = {}
        self._form = Scroller()
        self._form.setMinimumWidth(520)
        self.complaint = label(role="muted", wraps=True)
        self.score = button(_("Score the file"), lambda: matched(self._renames()), "primary")
        middle = stack(self._form, row(self.score, Grow(self.complaint), gap=12), STRETCH, gap=14)
        self.setLayout(row(middle, STRETCH, margins=(20, 20, 20, 20)))

    def ask(self, lack: MissingColumns, project: Project) -> None:
        # A column that training had too is never suggested, however alike the two names are.
        known = raw_readings(project.source.readings, project.source.scope)
        taken = set(match_columns(list(known), lack.present).values())
        strangers = [heading for heading in lack.present if heading not in taken]
        self.choices = {}
        for name in lack.missing:
            choice = Choice(_("The column that holds {column}", column=name), least=22)
            likest = get_close_matches(name, strangers, 1, _LEAST_LIKENESS)
            choice.offer_names(lack.present, next(iter(likest), None))
            choice.activated.connect(self._check)
            self.choices[name] = choice
        self._form.fill(form(self.choices))
        self.setTabOrder(self.choices[lack.missing[-1]], self.score)
        self._check()

    def _renames(self) -> dict[str, str]:
        return {name: choice.chosen for name, choice in self.choices.items()}

    def _check(self) -> None:
        renames = self._renames()
        complaint = ""
        if unmatched := [name for name, heading in renames.items() if heading is None]:
            complaint = _("Choose a column for {column}.", column=unmatched[0])
        elif len(set(renames.values())) < len(renames):
            complaint = _("One column is chosen twice.")
        self.complaint.setText(complaint)
        self.score.setEnabled(not complaint)
