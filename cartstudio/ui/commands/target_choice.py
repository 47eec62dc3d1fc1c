"""Choosing the column to predict, and the way in which it is predicted."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from cartstudio.project.growth import Recipe
from cartstudio.tree.core.target import is_in_doubt, suits_classes
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.dialogs.ranges import RangesDialog
from cartstudio.ui.state.loading import with_target
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import literal
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import named
from cartstudio.wording.names import readable

_USUAL_RANGES = 3


class Way(NamedTuple):
    """One way to predict the target, such as in ranges."""

    title: str
    hint: str
    is_in_use: bool
    take: Callable[[], None]


class TargetChoice(QObject):
    def __init__(self, parent: QWidget, state: ViewState) -> None:
        super().__init__(parent)
        self._parent = parent
        self._document = state.document
        self._runner = state.runner(self)

    def predict(self, name: str) -> None:
        """If the column's values could be a number or classes, the user is asked which."""
        recipe = self._document.recipe
        if name != recipe.target and name in recipe.table.frame:
            series = recipe.table.frame[name]
            self._runner.start(lambda _job: is_in_doubt(series), partial(self._grow, name))

    def ways(self) -> list[Way]:
        """The ways to predict the tree's target. There are none if there is no choice."""
        recipe = self._document.recipe
        target = self._document.project.tree.schema.target
        series = recipe.table.frame[recipe.target]
        is_two_valued = len(target.classes) == 2 and not target.cuts
        if recipe.target != target.name or series.dtype.kind not in "fiu" or is_two_valued:
            return []
        ways = [
            Way(
                _("As a number"),
                _("Predict the number itself (a regression tree)"),
                not target.classes,
                partial(self._change, _("Predict the number"), _as_number),
            ),
            Way(
                _("In ranges…"),
                _("Predict which range the number lies in"),
                bool(target.cuts),
                self._choose_ranges,
            ),
        ]
        if suits_classes(series):
            take = partial(self._change, _("Predict classes"), _as_classes)
            is_in_use = bool(target.classes) and not target.cuts
            ways.append(Way(_("As classes"), _("Take each value as a class"), is_in_use, take))
        return ways

    def _grow(self, name: str, must_ask: bool) -> None:
        answer = None
        if must_ask:
            question = _(
                "{column} could be a number or classes. As a number, the tree predicts its "
                "average. As classes, it predicts which of the values a row has.",
                column=named(readable(name)),
            )
            answer = prompts.ask(self._parent, question, _("As a number"), classes=_("As classes"))
            if answer is None or name not in self._document.recipe.table.frame:
                return
        recipe = with_target(self._document.recipe, name)
        if answer is not None:
            recipe = _as_classes(recipe) if answer == "classes" else _as_number(recipe)
        self._document.regrow(_("Predict {column}", column=literal(readable(name), 30)), recipe)

    def _change(self, title: str, change: Callable[[Recipe], Recipe]) -> None:
        self._document.change_settings(title, change(self._document.recipe).settings)

    def _choose_ranges(self) -> None:
        recipe = self._document.recipe
        settings = replace(recipe.settings, outcome="classes")
        settings = replace(settings, ranges=settings.ranges or _USUAL_RANGES)
        dialog = RangesDialog(self._parent, replace(recipe, settings=settings))
        if dialog.ask():
            self._document.change_settings(_("Predict ranges"), dialog.settings)


def _as_number(recipe: Recipe) -> Recipe:
    return replace(recipe, settings=recipe.settings.as_number())


def _as_classes(recipe: Recipe) -> Recipe:
    return replace(recipe, settings=replace(recipe.settings, outcome="classes", ranges=None))
