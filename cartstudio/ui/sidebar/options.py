"""The growing options, in plain words; each technical term is in a tooltip."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSpinBox, QWidget

from cartstudio.project.growth import Recipe
from cartstudio.tree.core.methods import METHODS
from cartstudio.tree.core.settings import AUTO, Settings
from cartstudio.ui.dialogs.priors_and_costs import PriorsAndCostsDialog
from cartstudio.ui.state.document import Document
from cartstudio.ui.widgets.controls import Choice, button, label, tip
from cartstudio.ui.widgets.layouts import STRETCH, Scroller, framed, row, stack
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.settings import choice_words, setting_words

# Least and greatest. A least of 0 stands for "no limit", except in the seed.
_NUMBERS = {
    "max_depth": (0, 9999),
    "leaves": (0, 999_999),
    "min_split": (2, 9_999_999),
    "min_leaf": (1, 9_999_999),
    "confidence": (1, 50),
    "folds": (1, 100),
    "seed": (0, 9_999_999),
}
_COLUMNS = ("groups", "counts", "weights")
# What the least value of these stands for, which is None.
_UNSET = {"max_depth": "no limit", "leaves": "no limit", "folds": "automatic"}


class Number(QSpinBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the options must not change them


class GrowingOptions(Scroller):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.fields: dict[str, Choice | Number] = {}
        self._rows: dict[str, QWidget] = {}
        for name in (
            "method",
            "prune",
            "criterion",
            "category_splits",
            "many_values",
            "blanks",
            *_COLUMNS,
        ):
            choice = Choice(
                setting_words()[name][0],
                ((text, value) for value, text in choice_words(name).items()),
            )
            choice.activated.connect(partial(self._choose, name))
            self._add(name, choice)
        for name, (least, most) in _NUMBERS.items():
            number = Number(minimum=least, maximum=most)
            number.setKeyboardTracking(False)
            number.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            number.setAccessibleName(setting_words()[name][0])
            number.setFixedWidth(96)
            number.setSpecialValueText(_UNSET.get(name, ""))
            number.setSuffix("%" if name == "confidence" else "")
            number.valueChanged.connect(partial(self._type, name))
            self._add(name, number)
        hint = "Priors and misclassification costs"
        self.loss = button("Rare classes and costs…", self._choose_priors_and_costs, hint=hint)
        self.reset = button("Back to the usual options", self._reset, "link")
        self.fill(stack(*self._rows.values(), self.loss, self.reset, margins=(14, 2, 10, 6)))
        document.recipe_changed.connect(self._refresh)
        self._refresh(document.recipe)

    def _add(self, name: str, field: Choice | Number) -> None:
        title, term = setting_words()[name]
        caption = label(title, "small")
        layout = (
            stack(caption, field, gap=2)
            if isinstance(field, Choice)
            else row(caption, STRETCH, field, gap=0)
        )
        self.fields[name] = field
        self._rows[name] = framed(layout)
        self._rows[name].setToolTip(tip(term))

    def _refresh(self, recipe: Recipe) -> None:
        is_number = self._document.project.tree.schema.target.is_number
        self._offer_columns(recipe)
        self._offer_choices(is_number)
        for name, field in self.fields.items():
            value = getattr(recipe.settings, name)
            with QSignalBlocker(field):
                if isinstance(field, Choice):
                    field.choose(value)
                elif field.value() != (
                    shown := round(value * 100) if name == "confidence" else value or 0
                ):
                    field.setValue(min(shown, field.maximum()))
        for name, line in self._rows.items():
            line.setVisible(name not in recipe.settings.traits.ignored)
        self.loss.setVisible(not is_number)
        if is_number:
            self._rows["criterion"].hide()

    def _offer_choices(self, is_number: bool) -> None:
        methods = choice_words("method")
        sizes = choice_words("prune", words_for(self._document.project.tree))
        if is_number:
            methods = {name: methods[name] for name in METHODS if not METHODS[name].needs_classes}
        for name, texts in (("method", methods), ("prune", sizes)):
            field = self.fields[name]
            assert isinstance(field, Choice)
            field.offer((text, value) for value, text in texts.items())

    def _offer_columns(self, recipe: Recipe) -> None:
        """The automatic choice says what it came to."""
        roles = self._document.project.source.roles
        for role in _COLUMNS:
            texts = choice_words(role)
            found = getattr(roles, role) or ("Copies" if role == "groups" and roles.copies else "")
            if found and getattr(self._document.project.settings, role) == AUTO:
                texts[AUTO] = f"{found} (found)"
            for name, reading in recipe.table.readings.items():
                if name != recipe.target and (role == "groups" or reading.kind == "number"):
                    texts.setdefault(name, name)
            field = self.fields[role]
            assert isinstance(field, Choice)
            field.offer((text, value) for value, text in texts.items())

    def _choose(self, name: str, _: int) -> None:
        field = self.fields[name]
        assert isinstance(field, Choice)
        self._set(name, field.chosen)

    def _type(self, name: str, number: int) -> None:
        if name == "confidence":
            self._set(name, number / 100)
        else:
            self._set(name, None if name in _UNSET and number == _NUMBERS[name][0] else number)

    def _set(self, name: str, value: Any) -> None:
        recipe = self._document.recipe
        title = f"Change “{setting_words()[name][0]}”"
        self._document.change_settings(title, replace(recipe.settings, **{name: value}))

    def _choose_priors_and_costs(self) -> None:
        if not self._document.is_waiting:
            dialog = PriorsAndCostsDialog(
                self, self._document.project.tree, self._document.recipe.settings
            )
            if dialog.ask():
                self._document.change_settings("Change rare classes and costs", dialog.settings)

    def _reset(self) -> None:
        now = self._document.recipe.settings
        usual = Settings(outcome=now.outcome, ranges=now.ranges)
        self._document.change_settings("Go back to the usual options", usual)
