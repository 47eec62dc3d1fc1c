"""The question along the top: what to predict, which class to look for, and from what."""

from dataclasses import replace

from PySide6.QtWidgets import QFrame

from cartstudio import words
from cartstudio.data.limits import FEW_VALUES
from cartstudio.tree.core.target import suits_classes
from cartstudio.ui.dialogs.ranges import RangesDialog
from cartstudio.ui.state.document import Document
from cartstudio.ui.state.loading import with_target
from cartstudio.ui.widgets.controls import Choice, button, label, tip
from cartstudio.ui.widgets.layouts import row
from cartstudio.wording.values import class_names

_USUAL_RANGES = 3


class Question(QFrame):
    def __init__(self, document: Document) -> None:
        super().__init__()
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
        ways = self.ranges, self.as_number, self.in_ranges, self.as_classes
        target = label("Predict", "muted"), self.target, *ways
        self.setLayout(row(*target, self._wanted_caption, self.looking_for, gap=6))
        document.pending_changed.connect(self._refresh)
        document.editing.busy_changed.connect(self._refresh_if_idle)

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
