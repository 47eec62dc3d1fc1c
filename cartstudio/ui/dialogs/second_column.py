"""Choosing a follow-up time or a treatment, and the values that go with it."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from cartstudio.data.checks.questions import SecondRole, could_be, marks_no_event
from cartstudio.project.growth import Recipe
from cartstudio.tree.core.paired_targets import Offered, usual_values
from cartstudio.tree.core.settings import Settings
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.dialogs.dialog import Dialog, form
from cartstudio.ui.dialogs.values import with_its_rows
from cartstudio.ui.widgets.controls import Choice, label
from cartstudio.ui.widgets.layouts import STRETCH, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import named
from cartstudio.wording.names import readable_names

_WIDTH = 520


class SecondColumnDialog(Dialog):
    """With a `question`, it asks which is meant, and its action "plain" is the other answer."""

    def __init__(
        self,
        parent: QWidget,
        recipe: Recipe,
        role: SecondRole,
        column: str | None,
        question: str = "",
        plain: str = "",
    ) -> None:
        is_time = role == "duration"
        title = _("When it happens") if is_time else _("Effect of a treatment")
        super().__init__(parent, _("Which question do you mean?") if question else title)
        self._recipe = recipe
        self._role = role
        frame = recipe.table.frame
        titles = readable_names(tuple(frame.columns.tolist()))
        others = [name for name in titles if name != recipe.target]
        names = could_be(frame, role, others)
        caption = _("Follow-up time") if is_time else _("Treatment")
        listed = [name for name in others if name in names or name == column]
        self.column = Choice(caption, [(titles[name], name) for name in listed], least=26)
        self.column.choose(column)
        self.control = Choice(_("Control group"), least=26)
        self.event_value = Choice(_("The event") if is_time else _("The result to count"), least=26)
        fields = (self.column, self.control, self.event_value)
        self._form = form({each.accessibleName(): each for each in fields})
        self._form.setRowVisible(self.control, not is_time)
        target = named(titles[recipe.target])
        about = _when_text(target) if is_time else _effect_text(target)
        texts = [label(text, wraps=True) for text in (question, about) if text]
        actions = {"plain": plain} if plain else {}
        self.hold(stack(*texts, self._form, STRETCH, gap=10), actions | {"ok": title})
        self.setMinimumWidth(_WIDTH)
        self.column.activated.connect(self._list_values)
        self.control.activated.connect(self._check)
        self.event_value.activated.connect(self._check)
        self._list_values()

    @property
    def settings(self) -> Settings:
        settings = self._recipe.settings
        is_same = getattr(settings, self._role) == self.column.chosen
        if not is_same:
            settings = settings.without_second_column()
        settings = replace(settings.as_number(), method="cart", outcome="auto")
        settings = settings.naming({self._role: self.column.chosen})
        return replace(settings, control=self.control.chosen, event=self.event_value.chosen)

    def _list_values(self) -> None:
        recipe = self._recipe
        name = self.column.chosen if self._role == "treatment" else None
        if self.column.chosen is None:
            self._form.setRowVisible(self.event_value, False)
            self._check()
            return

        def work(_job: Job) -> tuple[Offered, Offered]:
            return usual_values(recipe.table.frame, recipe.target, name)

        def show(found: tuple[Offered, Offered]) -> None:
            (events, event), (arms, control) = found
            now = recipe.settings
            if marks_no_event(recipe.target) and name is None:
                event = None  # Files write such a column both ways round, so the user must say.
            _offer(self.event_value, events, self.event_value.chosen or now.event or event)
            _offer(self.control, arms, now.control if now.control in arms else control)
            self._form.setRowVisible(self.event_value, bool(events))
            self._check()

        self.buttons["ok"].setEnabled(False)
        self._runner.start(work, show)

    def _check(self) -> None:
        """The "plain" button needs none of the fields, so only "ok" is ever disabled."""
        text = ""
        if self.column.chosen is None:
            text = _("Choose a column.")
        elif self._role == "treatment" and self.control.count() != 2:
            text = _("A treatment needs a column with two values.")
        elif any(each.count() and each.chosen is None for each in (self.control, self.event_value)):
            text = _("Choose a value.")
        self.complaint.setText(text)
        self.buttons["ok"].setEnabled(not text)


def _offer(choice: Choice, rows: dict[str, int], chosen: object) -> None:
    choice.offer((with_its_rows(value, count), value) for value, count in rows.items())
    choice.choose(chosen)


def _when_text(target: str) -> str:
    return _(
        "The tree can predict how soon the event in {column} comes. A row without it counts for "
        "as long as it was watched.",
        column=target,
    )


def _effect_text(target: str) -> str:
    return _(
        "The tree can find for whom a treatment changes {column}, against a control group. The "
        "groups must have been drawn at random.",
        column=target,
    )
