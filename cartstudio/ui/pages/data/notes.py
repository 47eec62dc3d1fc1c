"""All that was guessed, merged, set aside or decided, each with the way to decide otherwise."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from cartstudio.data.checks.questions import Question
from cartstudio.data.table import Table
from cartstudio.notices import Notice
from cartstudio.project.growth import Recipe
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.settings import AUTO
from cartstudio.ui.commands.target_choice import TargetChoice, has_unused_order, questions_in
from cartstudio.ui.state.document import Document
from cartstudio.ui.state.unasked import Unasked
from cartstudio.ui.state.view_state import Picked
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.lists import named
from cartstudio.wording.names import readable, readable_names

_MOST_ALIKE = 2  # Of more, the first stands for the rest until they are asked for.
_USELESS = ("checkup.empty", "checkup.constant")  # No tree could split on such a column.
_FOLLOW_UP = ("checkup.follow_up_time", "checkup.ends_follow_up")
# These notices tell of cells that are blank now.
_BLANKING = (
    "values.blanks",
    "values.infinity",
    "values.blank_codes",
    "values.strays_among_numbers",
    "values.strays_among_dates",
    "values.strays_among_times",
)


@dataclass(frozen=True)
class Note:
    text: str
    remedy_label: str = ""
    remedy: Callable[[], object] | None = None
    likeness: str = ""  # It is shared by notes that say the same of different columns.
    rows: Callable[[], Picked] | None = None  # This finds the rows that it is about.
    column: str = ""  # This is where to look in those rows.
    is_warning: bool = False


def alike_together(notes: list[Note]) -> list[list[Note]]:
    counts = Counter(note.likeness for note in notes if note.likeness)
    cards: dict[object, list[Note]] = {}
    for at, note in enumerate(notes):
        key = note.likeness if counts[note.likeness] > _MOST_ALIKE else at
        cards.setdefault(key, []).append(note)
    return list(cards.values())


class Notes:
    """Gathers a project's notes, on a worker thread. Only the remedies touch the document."""

    def __init__(
        self, document: Document, project: Project, recipe: Recipe, targets: TargetChoice
    ) -> None:
        self._targets = targets
        self._document = document
        self._project = project
        self._recipe = recipe
        self._titles = readable_names(tuple(recipe.table.frame.columns.tolist()))

    def gathered(self) -> list[Note]:
        """Warnings come first, and then whatever can be decided otherwise.

        A question that the table only might be made for comes last."""
        questions = self._questions()
        notes = [
            *(self._offer(question) for question in questions if question.is_sure),
            *self._on_order(),
            *self._on_growing(),
            *self._on_roles(questions),
            *self._on_reading(),
            *self._on_blanks(),
        ]
        notes.sort(key=lambda note: (not note.is_warning, note.remedy is None))
        return [*notes, *(self._offer(question) for question in questions if not question.is_sure)]

    def _questions(self) -> list[Question]:
        """Lists the other questions that the table looks made for, the likeliest of each kind."""
        recipe = self._recipe
        source = self._project.source
        if recipe.settings.duration or recipe.settings.treatment:
            return []
        names = source.proposed if isinstance(source, Unasked) else (recipe.target,)
        offered: dict[str, Question] = {}
        for at, name in enumerate(names):
            for question in questions_in(recipe, source.roles, name):
                if question.is_sure or not at:
                    offered.setdefault(question.role, question)
        return list(offered.values())

    def _offer(self, question: Question) -> Note:
        places = {
            "column": named(self._title(question.column)),
            "target": named(self._title(question.target)),
        }
        take = partial(self._targets.pair_with, question.role, question.column, question.target)
        if question.role == "treatment":
            text = _(
                "If {column} was given at random, the tree can find for whom it changes {target}.",
                **places,
            )
            return Note(text, _("Predict its effect…"), take)
        text = _(
            "If {column} is how long each row was watched, the tree can predict how soon "
            "the event in {target} comes.",
            **places,
        )
        if name := self._set_aside_by(question):
            why = self._project.source.roles.of(name).why(name, self._recipe.target)
            text = self._text(why) if why else text
        return Note(text, _("Predict when it happens…"), take)

    def _set_aside_by(self, question: Question) -> str | None:
        """Return the half of a follow-up that is set aside, which its offer then explains."""
        for name in (question.column, question.target):
            role = self._project.source.roles.of(name)
            if question.role == "duration" and role.role == "aside" and role.reason in _FOLLOW_UP:
                return name
        return None

    def _on_order(self) -> Iterator[Note]:
        target = self._project.tree.schema.target
        settings = self._recipe.settings
        if isinstance(self._project.source, Unasked) or settings.duration or settings.treatment:
            return
        if has_unused_order(target, self._recipe.table.frame[target.name]):
            text = _(
                "The classes of {column} have an order, which the tree does not use yet.",
                column=named(self._title(target.name)),
            )
            yield Note(text, _("Use their order…"), self._targets.order_classes)

    def _on_growing(self) -> Iterator[Note]:
        for remark in self._project.source.remarks:
            if remark.kind == "growing.blank_targets" and self._tells_blanks(remark):
                continue
            action = remark.remedy_text
            is_not_random = remark.kind == "treatment.not_random"
            change = None
            if remark.remedy is not None:
                change = partial(self._document.change_settings, action, remark.remedy)
            elif is_not_random:
                action = _("It was recorded after the treatment")
                change = partial(self._document.set_role, action, remark.facts["column"], "later")
            yield Note(self._text(remark), action, change, is_warning=is_not_random)
        growth = self._project.growth
        for notice in growth.test.notices if growth and growth.test else ():
            yield Note(_("In the test file: {notice}", notice=self._text(notice)))

    def _tells_blanks(self, remark: Notice[Any]) -> bool:
        """Whether the note on the target's blanks, which can show the rows, says as much."""
        target = self._recipe.target
        blanks = len(_blank_rows(self._recipe.table, target))
        return remark.column == target and remark.facts["count"] == blanks

    def _on_roles(self, offered: list[Question]) -> Iterator[Note]:
        growth = self._project.growth
        roles = self._project.source.roles
        used = set(roles.predictors(self._titles, self._recipe.ticks))
        explained = set(filter(None, map(self._set_aside_by, offered)))
        apart = _("Treat as unrelated"), {"groups": None}
        settings: dict[str | None, tuple[str, dict[str, Any]]] = {
            roles.groups: apart,
            roles.counts: (_("Count each line once"), {"counts": None}),
            roles.weights: (_("Do not weight"), {"weights": None}),
        }
        if self._recipe.settings.groups is None:
            text = _("You chose to treat all rows as unrelated, even copies and repeated IDs.")
            yield self._with_settings(text, _("Keep them together"), {"groups": AUTO})
        for finding in growth.findings if growth else roles.findings(""):
            name = finding.column
            text = self._text(finding)
            is_used = name in used
            if is_used and finding.set_aside:
                text = _("{finding} You chose to use it.", finding=text)
            if finding.kind == "checkup.look_alikes":
                rows = None if roles.groups else self._copies
                yield replace(self._with_settings(text, *apart), rows=rows)
            elif finding.kind == "checkup.likely_treatment" or name in explained:
                continue  # The offer of the other question says as much.
            elif (role := roles.of(name).role) == "duration" or role == "treatment":
                change = partial(self._targets.pair_with, role, name)
                yield Note(text, _("Change…"), change) if growth else Note(text)
            elif name in settings:
                yield self._with_settings(text, *settings[name])
            elif finding.kind == "checkup.likely_weights":
                yield self._with_settings(text, _("Use as weights"), {"weights": name})
            elif finding.kind in _USELESS and not is_used:
                yield Note(text, likeness=finding.likeness)
            elif name:
                action = _("Leave it out") if is_used else _("Use it anyway")
                tick = partial(self._document.tick, action, {name: not is_used})
                is_leak = is_used and roles.of(name).is_leak
                likeness = "" if is_leak else finding.likeness
                yield Note(text, action, tick, likeness, is_warning=is_leak)
            else:
                yield Note(text)

    def _on_reading(self) -> Iterator[Note]:
        table = self._recipe.table
        for notice in table.notices:
            action = notice.remedy_text
            reread = rows = None
            if notice.remedy is not None:
                reread = partial(self._document.regrow, action, options=notice.remedy)
            if notice.column in self._titles and notice.kind in _BLANKING:
                rows = partial(self._blanks, notice.column)
            elif notice.kind == "values.spellings_merged" and notice.column in table.originals:
                rows = partial(self._merged, notice.column)
            yield Note(self._text(notice), action, reread, notice.likeness, rows, notice.column)

    def _on_blanks(self) -> Iterator[Note]:
        table = self._recipe.table
        roles = self._project.source.roles
        told = {notice.column for notice in table.notices if notice.kind in _BLANKING}
        for name, title in self._titles.items():
            is_target = name == self._recipe.target
            if not is_target and (name in told or roles.of(name).role != "predictor"):
                continue
            if not (count := len(_blank_rows(table, name))):
                continue
            if is_target:
                text = ngettext(
                    "{column} is blank in {count} row. The tree cannot learn from it.",
                    "{column} is blank in {count} rows. The tree cannot learn from them.",
                    count,
                    column=named(title),
                )
            else:
                text = ngettext(
                    "{column} is blank in {count} row. It stays in.",
                    "{column} is blank in {count} rows. They stay in.",
                    count,
                    column=named(title),
                )
            likeness = "" if is_target else "blank"
            yield Note(text, likeness=likeness, rows=partial(self._blanks, name), column=name)

    def _with_settings(self, text: str, action: str, changes: dict[str, Any]) -> Note:
        def change() -> None:
            settings = replace(self._document.recipe.settings, **changes)
            self._document.change_settings(action, settings)

        return Note(text, action, change)

    def _title(self, name: str) -> str:
        return self._titles.get(name) or readable(name)

    def _text(self, notice: Notice[object]) -> str:
        """Return the notice's sentence, with the readable names of its columns."""
        facts = dict(notice.facts)
        for key in filter(facts.get, ("target", "column")):
            facts[key] = self._title(facts[key])
        return replace(
            notice, column=notice.column and self._title(notice.column), facts=facts
        ).text

    def _blanks(self, name: str) -> Picked:
        about = _("where {column} is blank", column=named(self._title(name)))
        return self._picked(_blank_rows(self._recipe.table, name), about)

    def _merged(self, name: str) -> Picked:
        table = self._recipe.table
        is_merged = table.originals[name].isin(list(table.raw.readings[name].spellings))
        about = _("where {column} was spelled otherwise", column=named(self._title(name)))
        return self._picked(np.flatnonzero(is_merged), about)

    def _copies(self) -> Picked:
        """Each row is listed beside those that are like it."""
        groups = self._project.grown.data.groups
        assert groups is not None
        rows = np.flatnonzero(np.bincount(groups)[groups] > 1)
        rows = rows[np.argsort(groups[rows], kind="stable")]
        return self._picked(rows, _("that are copies or near copies"))

    def _picked(self, rows: Ints, about: str) -> Picked:
        """Before there is a tree, any change to the project may be a change to its rows."""
        return Picked(rows, about, follows_tree=not self._project.has_rows)


def _blank_rows(table: Table, name: str) -> Ints:
    return np.flatnonzero(table.frame[name].array.isna())
