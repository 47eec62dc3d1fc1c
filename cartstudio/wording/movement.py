"""Why the result has moved in a newer file, in words."""

from dataclasses import dataclass

from cartstudio.project.checking import Checked
from cartstudio.project.state import Project
from cartstudio.tree.drift.movement import Change, Movement, Place
from cartstudio.tree.drift.places import Condition
from cartstudio.tree.explain.conditions import conditions_at
from cartstudio.wording import conditions as say
from cartstudio.wording.catalogue import _
from cartstudio.wording.conditions import Clause, Style
from cartstudio.wording.drift import DriftReport
from cartstudio.wording.lists import in_sentence
from cartstudio.wording.names import RowWords, column_name
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.own_words import table_title, value_titles
from cartstudio.wording.rules import condition_text
from cartstudio.wording.steps import filter_title

_MOST_VALUES = 12
_LONGEST_RULE_IN_A_TITLE = 70


@dataclass(frozen=True)
class MovementWords:
    movement: Movement
    rows: RowWords

    def figure(self, value: float) -> str:
        return words_for(self.movement.tree).fine_measure(value)

    def difference(self, value: float) -> str:
        return words_for(self.movement.tree).difference(value)

    def overall(self) -> str:
        """How the result of all the rows has changed. As a title, it has no full stop."""
        movement = self.movement
        change = movement.overall
        measure = words_for(movement.tree).measure_subject(movement.focus)
        facts = {"measure": measure, **self._figures(change)}
        if facts["then"] == facts["now"]:
            return _("{measure} stayed at {now}", measure=measure, now=facts["now"])
        if not movement.is_clear:
            return _("{measure} went from {then} to {now}, which may be chance", **facts)
        if change.now > change.then:
            return _("{measure} rose from {then} to {now}", **facts)
        return _("{measure} fell from {then} to {now}", **facts)

    def title(self) -> str:
        """Return the overall change and, if it moved the same way and is brief, the first place."""
        movement = self.movement
        if movement.is_clear and movement.places:
            place = movement.places[0]
            rule = self.rule(place)
            is_alike = _rose(place.change) == _rose(movement.overall)
            if is_alike and len(rule) <= _LONGEST_RULE_IN_A_TITLE:
                return _("{change}, most of all where {rule}", change=self.overall(), rule=rule)
        return self.overall()

    def parts(self) -> str:
        return _(
            "The mix of segments accounts for {mix}, and change within them for {within}.",
            mix=self.difference(self.movement.mix),
            within=self.difference(self.movement.within),
        )

    def rule(self, place: Place, style: Style = "prose") -> str:
        """A rule for a file, in the style "real", lists every value."""
        tree = self.movement.tree
        most = None if style == "real" else _MOST_VALUES
        if place.node is not None:
            return condition_text(tree, conditions_at(tree, place.node), most, style)
        return say.all_of([self._clause(each, most, style) for each in place.conditions])

    def no_place(self) -> str:
        if self.movement.has_searched_columns:
            return _("No group stands out by more than chance or an even change would explain.")
        return _("No segment stands out by more than chance or an even change would explain.")

    def limit(self) -> str:
        """Say what could not be searched. It is empty if every column was."""
        if self.movement.has_searched_columns:
            return ""
        return _("Only the tree's segments were searched, as other columns need the earlier rows.")

    def where(self) -> list[str]:
        """Return a sentence for each place, and one for the other rows."""
        lines = [
            _(
                "Where {rule}, it went from {then} to {now} ({rows} now).",
                rule=self.rule(place),
                rows=self.rows.counted(place.change.rows_now),
                **self._figures(place.change),
            )
            for place in self.movement.places
        ]
        if rest := self.movement.elsewhere:
            lines.append(_("Everywhere else, it went from {then} to {now}.", **self._figures(rest)))
        return lines or [self.no_place()]

    def lines(self) -> list[str]:
        """Return all of it, with the overall change first."""
        overall = _("{sentence}.", sentence=self.overall())
        return [overall, self.parts(), *self.where(), *filter(None, [self.limit()])]

    def _figures(self, change: Change) -> dict[str, str]:
        return {"then": self.figure(change.then), "now": self.figure(change.now)}

    def _clause(self, condition: Condition, most: int | None, style: Style) -> Clause:
        column, allowed = condition
        name = column.name
        if style != "real":
            name = in_sentence(column_name(self.movement.tree, name))
        if not allowed.has_values:
            return say.is_blank(name)
        if allowed.is_unbounded:
            return say.is_not_blank(name)
        if not column.has_categories:
            return say.is_within(name, column, allowed.low, allowed.high, style)
        clause = say.is_one_of(name, value_titles(column, allowed.names(column)), most)
        return say.or_blank(clause, style) if allowed.blank else clause


def _rose(change: Change) -> bool:
    return change.now > change.then


def slide_footnote(project: Project, checked: Checked, words: MovementWords) -> str:
    """Return whether the tree holds, which rows were compared, and what the slide's terms mean."""
    overall = words.movement.overall
    stated = project.source.stated_filter
    sentences = [
        DriftReport.of(checked.drift).verdict,
        _(
            "Then: {earlier}, {rows_then}. Now: {newer}, {rows_now}.",
            earlier=table_title(project.source.name) or _("the training rows"),
            rows_then=words.rows.counted(overall.rows_then),
            newer=checked.filtered.table.name,
            rows_now=words.rows.counted(overall.rows_now),
        ),
        _("{sentence}.", sentence=filter_title(stated)) if stated else "",
        _("The mix is the change if each of the tree's segments had kept its earlier result."),
        words.limit()
        or _("A group is named only if it moved more than chance or an even change would explain."),
    ]
    return " ".join(filter(None, sentences))
