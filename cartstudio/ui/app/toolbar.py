"""The row of controls along the top."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from cartstudio import words
from cartstudio.data.limits import FEW_VALUES
from cartstudio.tree.core.target import suits_classes
from cartstudio.ui.app.size_control import SizeControl
from cartstudio.ui.commands.export_commands import ExportCommands
from cartstudio.ui.commands.shell import Shell
from cartstudio.ui.dialogs.ranges import RangesDialog
from cartstudio.ui.state.document import Document
from cartstudio.ui.state.loading import with_target
from cartstudio.ui.widgets.controls import Choice, button, label, tip
from cartstudio.ui.widgets.layouts import Grow, row
from cartstudio.wording.values import class_names

_LEAST_WIDTH = 860
_ROOMY_WIDTH = 1180
_USUAL_RANGES = 3


class Toolbar(QFrame):
    def __init__(
        self, document: Document, shell: Shell, save: Callable[[], None], exports: ExportCommands
    ) -> None:
        super().__init__()
        self.setObjectName("toolbar")
        self._document = document
        self.target = Choice("Column to predict", least=5)
        self.target.activated.connect(self._choose_target)
        self.ranges = button(
            "Ranges…", self._choose_ranges, "link", "How this number is divided into classes"
        )
        hint = "Predict the number itself (a regression tree)"
        self.as_number = button("As a number", self._predict_number, "link", hint)
        hint = "Predict which range the number lies in"
        self.in_ranges = button("In ranges", self._predict_ranges, "link", hint)
        hint = "Take each value as a class, as for codes"
        self.as_classes = button("As classes", self._predict_classes, "link", hint)
        self._judged: object = None  # the target that `as_classes` was last shown or hidden for
        self._wanted_caption = label("Looking for", "muted")
        self.looking_for = Choice("Class to look for", least=3)
        self.looking_for.setToolTip(
            tip("The class whose share the tree and the plot show (the positive class)")
        )
        self.looking_for.activated.connect(self._choose_class)
        self.sizes = SizeControl(document)
        self.slider = self.sizes.slider
        self.export = button("Export", lambda: None, "menu")
        self.export.setMenu(exports.menu)
        self.classify = button("Classify a file…", exports.classify.trigger)
        files = button("Open", shell.menus.open.trigger), button("Save", save)
        size_caption = label("Tree size", "muted")
        self._dispensable = *files, size_caption
        for part in (self.target, self.looking_for, self.slider):
            part.setMaximumWidth(240)
        ways = self.ranges, self.as_number, self.in_ranges, self.as_classes
        target = label("Predict", "muted"), Grow(self.target, 5), *ways
        wanted = self._wanted_caption, Grow(self.looking_for, 4)
        size = size_caption, Grow(self.slider, 6), Grow(self.sizes, 11)
        parts = *files, 6, *target, 8, *wanted, 8, *size, self.classify, self.export
        self.setLayout(row(*parts, margins=(10, 6, 10, 6), gap=6))
        self.setMinimumWidth(_LEAST_WIDTH)
        document.pending_changed.connect(self._refresh)
        document.editing.busy_changed.connect(self._refresh_if_idle)

    def resizeEvent(self, _: QResizeEvent) -> None:
        for part in self._dispensable:
            part.setVisible(self.width() >= _ROOMY_WIDTH)

    def _refresh(self) -> None:
        project = self._document.project
        recipe = self._document.recipe if project.has_rows else None
        target = project.tree.schema.target
        name = recipe.target if recipe else target.name
        self.target.offer_names(recipe.table.frame.columns.tolist() if recipe else [name], name)
        self.target.setEnabled(recipe is not None)
        self._offer_ways()
        for part in (self._wanted_caption, self.looking_for):
            part.setVisible(not target.is_number)
        self.looking_for.offer(
            [*zip(class_names(target), target.classes, strict=True), ("(none)", "")]
        )
        wanted = project.looking_for
        self.looking_for.choose("" if wanted is None else target.classes[wanted])
        self.looking_for.setEnabled(name == target.name)  # or these are the last target's classes

    def _offer_ways(self) -> None:
        """The other ways in which a column of numbers can be predicted."""
        project = self._document.project
        target = project.tree.schema.target
        table = project.source.table
        numbers = sum(type(each) in (int, float) for each in target.labels)
        is_divided = table is not None and bool(target.cuts)
        self.ranges.setVisible(is_divided or (table is not None and numbers > FEW_VALUES))
        self.as_number.setVisible(is_divided or (table is not None and numbers > 2))
        self.in_ranges.setVisible(table is not None and target.is_number)
        if table is None or not target.is_number:
            self._judged = None
            self.as_classes.hide()
        elif self._judged is not target:
            self._judged = target
            self.as_classes.setVisible(suits_classes(table.frame[target.name]))
        for link in (self.ranges, self.as_number, self.in_ranges, self.as_classes):
            link.setEnabled(self.target.chosen == target.name)

    def _predict_number(self) -> None:
        settings = self._document.recipe.settings.as_number()
        self._document.change_settings("Predict the number", settings)

    def _predict_ranges(self) -> None:
        settings = replace(self._document.recipe.settings, outcome="auto", ranges=_USUAL_RANGES)
        self._document.change_settings("Predict ranges", settings)

    def _predict_classes(self) -> None:
        settings = replace(self._document.recipe.settings, outcome="classes", ranges=None)
        self._document.change_settings("Predict classes", settings)

    def _refresh_if_idle(self) -> None:
        """A choice of class may have been cancelled."""
        if self._document.editing.job is None:
            self._refresh()

    def _choose_target(self) -> None:
        recipe = self._document.recipe
        name = self.target.chosen
        if name != recipe.target:
            self._document.regrow(f"Predict {words.shorten(name, 30)}", with_target(recipe, name))

    def _choose_class(self) -> None:
        project = self._document.project
        wanted = project.looking_for
        now = "" if wanted is None else project.tree.schema.target.classes[wanted]
        if self.looking_for.chosen != now or self._document.editing.job is not None:
            self._document.look_for(self.looking_for.chosen)

    def _choose_ranges(self) -> None:
        dialog = RangesDialog(self, self._document.recipe)
        if dialog.ask():
            self._document.change_settings("Change the ranges", dialog.settings)
