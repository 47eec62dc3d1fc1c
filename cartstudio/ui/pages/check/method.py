"""The choice of how a tree is checked: on folds, on rows held out, or on another file."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu

from cartstudio.project.growth import Recipe
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.state.document import Document
from cartstudio.ui.widgets.controls import Choice, literal, tip
from cartstudio.wording.catalogue import _
from cartstudio.wording.names import readable
from cartstudio.wording.numbers import percent
from cartstudio.wording.outcomes import words_for

_TEST_FILE = "file"
_LATEST = "latest"
_TESTED = "tested"
_USUAL_HOLDOUT = 0.2
_MOST_COLUMNS_OFFERED = 200
_HOLDOUTS = (0.1, 0.2, 0.25, 0.3, 0.5)


class CheckChoice(Choice):
    def __init__(self, document: Document) -> None:
        super().__init__(_("How it is checked"), least=27)
        self._document = document
        self._columns = QMenu(self)
        self.setToolTip(tip(_("Cross-validation, a hold-out sample, or a test set")))
        self.activated.connect(self._choose_check)
        document.recipe_changed.connect(self._show_check)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show_check()

    def test_on_a_file(self) -> None:
        if path := prompts.file_to_open(self, _("Test on another file")):
            self._document.test_on(path)

    def _show_check(self) -> None:
        if not (self.isVisible() and self._document.project.has_rows):
            return
        recipe = self._document.recipe
        share = recipe.settings.holdout
        latest = recipe.settings.latest
        shares = sorted({*_HOLDOUTS, share} - {0})
        usual = words_for(self._document.project.tree).usual_check()
        items: list[tuple[str, object]] = [(usual, (0, None))]
        items += map(_holding_out, shares)
        items += [_holding_out(each, latest) for each in shares if latest]
        if _time_columns(recipe):
            items.append((_("Hold out the latest rows by…"), _LATEST))
        items.append((_("Test on another file…"), _TEST_FILE))
        if recipe.test:
            items.append((_("Test on {file}", file=recipe.test.name), _TESTED))
        self.offer(items)
        self.choose(_TESTED if recipe.test else (share, latest))
        self.widen_to_fit()

    def _choose_check(self) -> None:
        recipe = self._document.recipe
        chosen = self.chosen
        if chosen == _TEST_FILE:
            self.test_on_a_file()
        elif chosen == _LATEST:
            self._columns.clear()
            share = recipe.settings.holdout or _USUAL_HOLDOUT
            for name in _time_columns(recipe):
                hold_out = partial(self._hold_out, share, name)
                self._columns.addAction(literal(readable(name)), hold_out)
            self._columns.popup(self.mapToGlobal(self.rect().bottomLeft()))
        elif chosen != _TESTED:
            self._hold_out(*chosen)
        self._show_check()

    def _hold_out(self, share: float, latest: str | None) -> None:
        recipe = self._document.recipe
        settings = replace(recipe.settings, holdout=float(share), latest=latest)
        if settings != recipe.settings:
            changed = replace(recipe, settings=settings, test=None)
            self._document.regrow(_("Change how the tree is checked"), changed)
        elif recipe.test is not None:
            self._document.test_on(None)


def _holding_out(share: float, latest: str | None = None) -> tuple[str, object]:
    text = _("Hold out {share} of the rows", share=percent(share))
    if latest:
        column = readable(latest)
        text = _("Hold out the latest {share} by {column}", share=percent(share), column=column)
    return text, (share, latest)


def _time_columns(recipe: Recipe) -> list[str]:
    """Return the columns that can put rows in order: dates first, and then numbers."""
    readings = recipe.table.readings
    names = [
        name for kind in ("date", "number") for name in readings if readings[name].kind == kind
    ]
    return [name for name in names if name != recipe.target][:_MOST_COLUMNS_OFFERED]
