"""Choosing the column to predict, and the way in which it is predicted."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from cartstudio.data.checks.questions import (
    Question,
    SecondRole,
    can_pair,
    could_be,
    questions_about,
)
from cartstudio.data.checks.roles import Roles
from cartstudio.project.growth import Recipe
from cartstudio.tree.core.ordered_target import Scale, looks_ordered
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import Target, is_in_doubt, suits_classes
from cartstudio.tree.core.tree import Tree
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.dialogs.ranges import RangesDialog
from cartstudio.ui.dialogs.scale import ScaleDialog
from cartstudio.ui.dialogs.second_column import SecondColumnDialog
from cartstudio.ui.state.loading import with_target
from cartstudio.ui.state.unasked import NO_TARGET
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import literal
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import named
from cartstudio.wording.names import column_name, readable

_USUAL_RANGES = 3
_FIRST_ROWS = 1000  # So many rows usually show that a column has more than two values.
_FREE_ROLES = ("predictor", "aside", "duration", "treatment")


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
        """If the table or the column's values could mean several things, the user is asked."""
        recipe = self._document.recipe
        if name == recipe.target or name not in recipe.table.frame:
            return
        roles = self._document.project.source.roles

        def work(_job: Job) -> tuple[Question | None, bool]:
            return _question_to_ask(recipe, roles, name), is_in_doubt(recipe.table.frame[name])

        self._runner.start(work, lambda found: self._grow(name, *found))

    def ways(self) -> list[Way]:
        """Return the ways to predict the tree's target. There are none if there is no choice."""
        recipe = self._document.recipe
        target = self._document.project.tree.schema.target
        if recipe.target != target.name:
            return []
        ways = [*self._plain_ways(recipe, target), *self._paired_ways(recipe, target)]
        return ways if len(ways) > 1 else []

    def pair_with(self, role: SecondRole, column: str | None, target: str | None = None) -> None:
        """Ask for a follow-up time or a treatment, starting from this column."""
        recipe = self._document.recipe
        target = target or recipe.target
        if target not in recipe.table.frame:
            return
        own = recipe if target == recipe.target else with_target(recipe, target)
        dialog = SecondColumnDialog(self._parent, own, role, column)
        if dialog.ask():
            self._apply(_pairing_title(role), target, dialog.settings)

    def order_classes(self) -> None:
        recipe = self._document.recipe
        series = recipe.table.frame[recipe.target]
        is_amount = series.dtype.kind in "fiu" and not suits_classes(series)
        if is_amount or recipe.settings.ranges is not None:
            self._choose_ranges(recipe.settings.as_ordered())
        else:
            self._ask_for_scale(recipe, _("Predict ordered classes"))

    def _plain_ways(self, recipe: Recipe, target: Target) -> Iterator[Way]:
        series = recipe.table.frame[recipe.target]
        is_numeric = series.dtype.kind in "fiu"
        kind = target.outcome.kind
        is_two_valued = series.iloc[:_FIRST_ROWS].nunique() <= 2 and series.nunique() == 2
        if is_numeric and not is_two_valued:
            hint = _("Predict the number itself (a regression tree)")
            take = partial(self._change, _("Predict the number"), _as_number)
            yield Way(_("As a number"), hint, kind == "number", take)
            hint = _("Predict which range the number lies in")
            take = partial(self._choose_ranges, _as_classes(recipe, keeps_ranges=True).settings)
            yield Way(_("In ranges…"), hint, kind == "classes" and bool(target.cuts), take)
        if not is_numeric or suits_classes(series):
            take = partial(self._change, _("Predict classes"), _as_classes)
            is_in_use = kind == "classes" and not target.cuts
            yield Way(_("As classes"), _("Take each value as a class"), is_in_use, take)
        if not is_two_valued:
            hint = _("Use the order of the classes, as of a rating or a grade (an ordinal tree)")
            yield Way(_("Ordered classes…"), hint, kind == "ordered", self.order_classes)

    def _paired_ways(self, recipe: Recipe, target: Target) -> Iterator[Way]:
        frame = recipe.table.frame
        series = frame[recipe.target]
        others = [name for name in frame.columns if name != recipe.target]
        if can_pair(series, "duration") and could_be(frame, "duration", others, most=1):
            hint = _("Predict the time to an event, from a follow-up time (a survival tree)")
            take = partial(self._pair_with_likeliest, "duration")
            yield Way(_("When it happens…"), hint, target.duration is not None, take)
        if can_pair(series, "treatment") and could_be(frame, "treatment", others, most=1):
            hint = _("Find whom a treatment changes, against a control group (an uplift tree)")
            take = partial(self._pair_with_likeliest, "treatment")
            yield Way(_("Effect of a treatment…"), hint, target.treatment is not None, take)

    def _pair_with_likeliest(self, role: SecondRole) -> None:
        recipe = self._document.recipe
        roles = self._document.project.source.roles

        def work(_job: Job) -> str | None:
            found = questions_in(recipe, roles, recipe.target)
            own = (
                each.column for each in found if (each.role, each.target) == (role, recipe.target)
            )
            return getattr(recipe.settings, role) or next(own, None)

        self._runner.start(work, partial(self.pair_with, role))

    def _grow(self, name: str, question: Question | None, is_doubtful: bool) -> None:
        recipe = self._document.recipe
        needed = {name, question.target, question.column} if question else {name}
        if not needed <= set(recipe.table.frame.columns):
            return
        title = _("Predict {column}", column=literal(readable(name), 30))
        if question is not None:
            paired = with_target(recipe, question.target)
            texts = _question_texts(question, name)
            dialog = SecondColumnDialog(
                self._parent, paired, question.role, question.column, *texts
            )
            if not dialog.ask():
                return
            if dialog.action == "ok":
                self._apply(title, question.target, dialog.settings)
                return
        recipe = with_target(recipe, name)
        answer = self._number_or_classes(name) if is_doubtful else ""
        if answer == "ordered":
            self._ask_for_scale(recipe, title)
        elif answer is not None:
            change = {"agree": _as_number, "classes": _as_classes}.get(answer)
            self._apply(title, name, (change(recipe) if change else recipe).settings)

    def _number_or_classes(self, name: str) -> str | None:
        question = _(
            "{column} could be a number or classes. As a number, the tree predicts its "
            "average. As classes, it predicts which of the values a row has. Ordered classes "
            "suit a rating or a grade.",
            column=named(readable(name)),
        )
        others = {"classes": _("As classes"), "ordered": _("Ordered classes…")}
        return prompts.ask(self._parent, question, _("As a number"), **others)

    def _ask_for_scale(self, recipe: Recipe, title: str) -> None:
        name = recipe.target

        def ask(scale: Scale) -> None:
            dialog = ScaleDialog(self._parent, readable(name), scale, recipe.table.readings[name])
            if not dialog.ask():
                return
            # The column's own order needs no list, and so survives a step that renames values.
            steps = None if dialog.steps == scale.known else dialog.steps
            self._apply(title, name, recipe.settings.as_ordered(steps))

        self._runner.start(
            lambda _job: Scale.of(name, recipe.table.frame[name], recipe.settings), ask
        )

    def _apply(self, title: str, target: str, settings: Settings) -> None:
        """The recipe is taken afresh, as an earlier change may have ended behind a dialog."""
        recipe = self._document.recipe
        if target == recipe.target:
            self._document.change_settings(title, settings)
        elif target in recipe.table.frame:
            self._document.regrow(title, replace(with_target(recipe, target), settings=settings))

    def _change(self, title: str, change: Callable[[Recipe], Recipe]) -> None:
        self._document.change_settings(title, change(self._document.recipe).settings)

    def _choose_ranges(self, settings: Settings) -> None:
        settings = replace(settings, ranges=settings.ranges or _USUAL_RANGES)
        dialog = RangesDialog(self._parent, replace(self._document.recipe, settings=settings))
        if dialog.ask():
            self._document.change_settings(_("Predict ranges"), dialog.settings)


def questions_in(recipe: Recipe, roles: Roles, target: str) -> list[Question]:
    """List what else the table could ask about a target. An identifier or a weight has no part."""
    frame = recipe.table.frame
    usable = (name for name in frame.columns if roles.of(name).role in _FREE_ROLES)
    return questions_about(frame, target, list(usable))


def has_unused_order(target: Target, series: "pd.Series[Any]") -> bool:
    return target.outcome.kind == "classes" and looks_ordered(target, series)


def question_title(tree: Tree) -> str:
    """Word the Predict control, with the target and the question that is asked about it."""
    target = tree.schema.target
    title = column_name(tree, target.name)
    if target.duration:
        return _("{column}: when", column=title)
    if target.treatment:
        treatment = column_name(tree, target.treatment.name)
        if target.confounder:  # Groups that were not drawn at random show no effect.
            return _("{column}: difference by {treatment}", column=title, treatment=treatment)
        return _("{column}: effect of {treatment}", column=title, treatment=treatment)
    return title


def _question_to_ask(recipe: Recipe, roles: Roles, name: str) -> Question | None:
    """A chosen treatment carries over to any target, but a follow-up time belongs to its event."""
    settings = recipe.settings
    series = recipe.table.frame[name]
    is_event = can_pair(series, "duration")
    if settings.treatment not in (None, name) and can_pair(series, "treatment"):
        return Question(name, "treatment", str(settings.treatment), True)
    if settings.duration not in (None, name) and recipe.target == NO_TARGET and is_event:
        return Question(name, "duration", str(settings.duration), True)
    return next((each for each in questions_in(recipe, roles, name) if each.is_sure), None)


def _question_texts(question: Question, chosen: str) -> tuple[str, str]:
    """Say what was noticed, and word the button that predicts the chosen column as it stands."""
    column = named(readable(question.column))
    if question.role == "treatment":
        return _("{column} looks like the groups of a trial.", column=column), _("Just predict it")
    text = _("{column} looks like how long each row was watched.", column=column)
    if chosen == question.target:
        return text, _("Only whether it happens")
    return text, _("Just predict the number")


def _pairing_title(role: SecondRole) -> str:
    return _("Predict when it happens") if role == "duration" else _("Predict the effect")


def _alone(settings: Settings) -> Settings:
    return replace(settings.without_second_column(), scale=None)


def _as_number(recipe: Recipe) -> Recipe:
    return replace(recipe, settings=_alone(recipe.settings).as_number())


def _as_classes(recipe: Recipe, keeps_ranges: bool = False) -> Recipe:
    ranges = recipe.settings.ranges if keeps_ranges else None
    settings = replace(_alone(recipe.settings), outcome="classes", ranges=ranges)
    return replace(recipe, settings=settings)
