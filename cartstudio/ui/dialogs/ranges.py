"""Dividing a number into the classes to predict."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from cartstudio.errors import CartStudioError
from cartstudio.project.growth import Recipe
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.target import NO_CLASS, Target
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.dialogs.dialog import Dialog, form
from cartstudio.ui.widgets.controls import Choice, label, named
from cartstudio.ui.widgets.layouts import stack
from cartstudio.ui.widgets.lists import Sheet
from cartstudio.wording.catalogue import _
from cartstudio.wording.names import readable
from cartstudio.wording.numbers import whole
from cartstudio.wording.typed import AmbiguousNumber, as_typed, read_cuts
from cartstudio.wording.values import class_label


class RangesDialog(Dialog):
    def __init__(self, parent: QWidget, recipe: Recipe) -> None:
        super().__init__(parent, _("Ranges"))
        self._recipe = recipe
        self.settings = recipe.settings
        ranges = recipe.settings.ranges
        ways = [
            (_("Ranges with equal numbers of rows"), "even"),
            (_("My own cut points"), "own"),
            (_("Each value is a class"), "values"),
        ]
        self.way = Choice(_("How to divide it"), ways, least=26)
        self.way.choose(
            "values" if ranges is None else "even" if isinstance(ranges, int) else "own"
        )
        self.count = named(
            QSpinBox(minimum=2, maximum=20, value=ranges if isinstance(ranges, int) else 3),
            _("Number of ranges"),
        )
        self.cuts = named(QLineEdit(placeholderText="10; 25; 100"), _("Cut points"))
        if ranges is not None and not isinstance(ranges, int):
            self.cuts.setText(self._cuts_text(ranges))
        self.classes = Sheet(_("The classes"))
        self._form = form(
            {_("Divide into"): self.way, _("Ranges"): self.count, _("Cut points"): self.cuts}
        )
        about = label(
            _("The tree predicts which range {column} lies in.", column=readable(recipe.target)),
            wraps=True,
        )
        self.hold(stack(about, self._form, self.classes, gap=10))
        for signal in (self.way.activated, self.count.valueChanged, self.cuts.textEdited):
            signal.connect(self._preview)
        self._preview()

    @property
    def _column(self) -> Column:
        name = self._recipe.target
        return Column(name, "number", reading=self._recipe.table.readings[name])

    def _cuts_text(self, cuts: Sequence[float]) -> str:
        return "; ".join(as_typed(self._column, cut) for cut in cuts)

    def _preview(self) -> None:
        way = self.way.chosen
        name = self._recipe.target
        self._form.setRowVisible(self.count, way == "even")
        self._form.setRowVisible(self.cuts, way == "own")
        try:
            cuts = tuple(read_cuts(self._column, self.cuts.text())) if way == "own" else ()
        except CartStudioError as error:
            self._runner.cancel()
            advice = _("Type numbers with a semicolon between them.")
            self.complain(str(error) if isinstance(error, AmbiguousNumber) else advice)
            return
        ranges = self.count.value() if way == "even" else cuts if way == "own" else None
        settings = replace(self.settings, ranges=ranges)
        series = self._recipe.table.frame[name]

        def work(_job: Job) -> tuple[Target, list[int]]:
            target = Target.of(name, series, settings.ranges)
            return target, np.bincount(target.encode(series) - NO_CLASS)[1:].tolist()

        def show(found: tuple[Target, list[int]]) -> None:
            target, counts = found
            if way == "even":
                self.cuts.setText(self._cuts_text(target.cuts))
            self.classes.cells.show(
                len(counts),
                [_("Class"), _("Rows")],
                lambda line, at: whole(counts[line]) if at else class_label(target, line),
                (1,),
            )
            self.classes.setColumnWidth(0, 220)
            self.complain()

        self.settings = settings
        self._runner.start(work, show)
