"""The growing options, in plain words; each technical term is in a tooltip."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QSpinBox, QWidget

from cartstudio.tree.core.methods import METHODS
from cartstudio.tree.core.settings import Settings
from cartstudio.ui.dialogs.priors_and_costs import PriorsAndCostsDialog
from cartstudio.ui.state.document import Document
from cartstudio.ui.widgets.controls import Choice, button, icon_button, label, tip
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Part, Scroller, framed, row, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.settings import choice_words, setting_words

# Each number's least and greatest value.
_NUMBERS = {
    "leaves": (0, 999_999),
    "max_depth": (0, 9999),
    "min_leaf": (1, 9_999_999),
    "min_split": (2, 9_999_999),
    "confidence": (1, 50),
    "folds": (1, 100),
    "seed": (0, 9_999_999),
}
_MAY_BE_UNSET = ("leaves", "max_depth", "folds")  # Their least value stands for None.
_LEAST_WIDTH = 420
_CHOICE_WIDTH = 216
_NUMBER_WIDTH = 110


def _groups() -> dict[str, tuple[str, ...]]:
    return {
        _("Size"): ("prune", "confidence", "leaves", "max_depth", "min_leaf", "min_split"),
        _("Questions"): ("method", "criterion", "category_splits", "many_values", "blanks"),
        _("Checking"): ("folds", "seed"),
    }


class Number(QSpinBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the options must not change them.


class GrowingOptions(QFrame):
    """A sheet over the plot, so that the tree and its score are in sight as it regrows."""

    def __init__(self, page: QWidget, under: QWidget, document: Document) -> None:
        super().__init__(page)
        self.setObjectName("sheet")
        self._page = page
        self._under = under
        under.installEventFilter(self)
        self._document = document
        self.fields: dict[str, Choice | Number] = {}
        self._rows: dict[str, QWidget] = {}
        document.recipe_changed.connect(self._refresh)
        document.changed.connect(self._close_without_rows)
        self.hide()

    def begin(self) -> None:
        if not self.fields:
            self._build()
        self._cover()
        self.show()
        self.raise_()
        self.fields["prune" if self.fields["prune"].isVisible() else "method"].setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._cover()
        return False

    def _cover(self) -> None:
        top = self._under.mapTo(self._page, QPoint()).y()
        width = max(self._under.width() + 1, _LEAST_WIDTH)
        self.setGeometry(self._page.width() - width, top, width, self._page.height() - top)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _build(self) -> None:
        parts = list[Part]()
        for title, names in _groups().items():
            parts += [8, label(title, "strong"), *map(self._line, names)]
        hint = _("Priors and misclassification costs")
        self._loss = button(_("Rare classes and costs…"), self._choose_priors_and_costs, hint=hint)
        reset = button(_("Back to the usual options"), self._reset, "link")
        last = row(self._loss, STRETCH, reset, gap=0)
        form = Scroller(stack(*parts, 10, last, STRETCH, margins=(20, 0, 16, 8), gap=3))
        close = icon_button("x", _("Close the options"), self.hide, "bare")
        head = row(label(_("Growing options"), "title"), STRETCH, close, margins=(20, 14, 14, 0))
        self.setLayout(stack(head, Grow(form), gap=2))

    def _line(self, name: str) -> QWidget:
        title, term = setting_words()[name]
        field = self.fields[name] = self._number(name) if name in _NUMBERS else self._choice(name)
        field.setAccessibleName(title)
        line = self._rows[name] = framed(row(Grow(label(title, "muted", wraps=True)), field))
        line.setToolTip(tip(term))
        return line

    def _choice(self, name: str) -> Choice:
        choice = Choice(name)
        choice.activated.connect(lambda: self._set(name, choice.chosen))
        return choice

    def _number(self, name: str) -> Number:
        least, most = _NUMBERS[name]
        number = Number(minimum=least, maximum=most)
        number.setKeyboardTracking(False)
        number.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        number.setFixedWidth(_NUMBER_WIDTH)
        if name in _MAY_BE_UNSET:
            number.setSpecialValueText(_("automatic") if name == "folds" else _("no limit"))
        number.setSuffix("%" if name == "confidence" else "")
        number.valueChanged.connect(partial(self._type, name))
        return number

    def _align_choices(self) -> None:
        """Make every choice as wide as the longest text that is chosen in any."""
        choices = [field for field in self.fields.values() if isinstance(field, Choice)]
        width = max(_CHOICE_WIDTH, *(each.width_for(each.currentText()) for each in choices))
        for each in choices:
            each.setFixedWidth(min(width, self.width() * 3 // 5))

    def _close_without_rows(self) -> None:
        if not self._document.project.has_rows:
            self.hide()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        settings = self._document.recipe.settings
        tree = self._document.project.tree
        ignored = {*settings.traits.ignored, *words_for(tree).ignored_settings}
        for name, field in self.fields.items():
            value = getattr(settings, name)
            with QSignalBlocker(field):
                if isinstance(field, Choice):
                    field.offer(self._offered(name))
                    field.choose(value)
                else:
                    shown = round(value * 100) if name == "confidence" else value or 0
                    if field.value() != shown:
                        field.setValue(min(shown, field.maximum()))
            self._rows[name].setVisible(name not in ignored)
        self._loss.setVisible(tree.outcome.allows(Settings(priors="equal")))
        self._align_choices()

    def _offered(self, name: str) -> list[tuple[str, str | None]]:
        tree = self._document.project.tree
        texts = choice_words(name, words_for(tree))
        if name == "method":
            allowed = (each for each in METHODS if tree.outcome.allows(Settings(method=each)))
            texts = {each: texts[each] for each in allowed}
        return [(text, value) for value, text in texts.items()]

    def _type(self, name: str, number: int) -> None:
        if name == "confidence":
            self._set(name, number / 100)
        else:
            is_unset = name in _MAY_BE_UNSET and number == _NUMBERS[name][0]
            self._set(name, None if is_unset else number)

    def _set(self, name: str, value: Any) -> None:
        title = _("Change “{setting}”", setting=setting_words()[name][0])
        settings = replace(self._document.recipe.settings, **{name: value})
        self._document.change_settings(title, settings)

    def _choose_priors_and_costs(self) -> None:
        document = self._document
        if not document.is_waiting:
            dialog = PriorsAndCostsDialog(self, document.project.tree, document.recipe.settings)
            if dialog.ask():
                document.change_settings(_("Change rare classes and costs"), dialog.settings)

    def _reset(self) -> None:
        """The settings that other pages hold, such as the roles of columns, stay as they are."""
        usual = {name: getattr(Settings(), name) for name in (*self.fields, "priors", "costs")}
        settings = replace(self._document.recipe.settings, **usual)
        self._document.change_settings(_("Go back to the usual options"), settings)
