"""The verdict on whether a tree still holds on newer rows, and the figures behind it."""

import math
from dataclasses import fields
from functools import cached_property

import pandas as pd

from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.checking import drift_on
from cartstudio.tree.drift.columns import ColumnShift
from cartstudio.tree.drift.report import Drift
from cartstudio.tree.drift.segments import Changes, OutcomeChanges
from cartstudio.tree.explain.conditions import conditions_at
from cartstudio.wording.catalogue import _, ngettext, pgettext
from cartstudio.wording.conditions import Style
from cartstudio.wording.lists import listing, named, quoted, shorten
from cartstudio.wording.numbers import fine_percent
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.rules import condition_text
from cartstudio.wording.segments import segment_title
from cartstudio.wording.values import entry_text, value_text

_MOST_VALUES = 20
_MOST_COLUMNS = 3
_MOST_SEGMENTS_TOLD = 200
_ROOM_FOR_A_VALUE = 200
# Not translated: scripts read the table by these headings.
_HEADINGS = ("part", "rows", "figure", "then", "now", "change")


def check(
    tree: Tree,
    frame: pd.DataFrame,
    training: pd.DataFrame | None = None,
    settings: Settings | None = None,
    looking_for: object = None,
) -> "DriftReport":
    """Return whether the tree still holds on `frame`.

    With `training`, also which columns have shifted.

    `settings` are those that it was grown with, for their counts, weights and groups.
    """
    return DriftReport.of(drift_on(tree, frame, training, settings, looking_for))


class DriftReport(Drift):
    """The figures of a check, together with their words."""

    @classmethod
    def of(cls, drift: Drift) -> "DriftReport":
        return cls(**{each.name: getattr(drift, each.name) for each in fields(drift)})

    def __str__(self) -> str:
        return self.verdict

    def __repr__(self) -> str:
        return f"<Drift: {self.verdict}>"  # Not translated: it is Python's name.

    @cached_property
    def verdict(self) -> str:
        if self.doubt:
            return str(self.doubt)
        if self.outcomes is None or self.status in ("unclear", "shifted"):
            return self._without_results()
        return self._of_results(self.outcomes)

    @property
    def warning(self) -> str:
        """What is said beside classified rows. It is empty unless something is amiss."""
        return self.verdict if self.status in ("fails", "shifted") else self._unlike_training()

    @cached_property
    def table(self) -> pd.DataFrame:
        """Return a line for each figure: the segments' sizes and outcomes, then the shifted
        columns.
        """
        lines = []
        words = words_for(self.tree)
        of_rows = _("share of rows")
        for leaf in self.leaves.tolist():
            about = self.name(leaf), self.rule(leaf, "real")
            size = self.sizes.then[leaf], self.sizes.now[leaf], self.size_change(leaf)
            lines.append((*about, of_rows, *size))
            if outcomes := self.outcomes:
                outcome = outcomes.then[leaf], outcomes.now[leaf], self.outcome_change(leaf)
                lines.append((*about, words.measure_name(outcomes.class_at(leaf)), *outcome))
        for shift in self.columns or ():
            part = _("column") if shift.is_used else _("unused column")
            rows = f"{shift.column.name}: {shifted_values(shift)}"
            lines.append((part, rows, of_rows, shift.then, shift.now, column_change(shift)))
        return pd.DataFrame(lines, columns=list(_HEADINGS))

    def lines(self) -> list[str]:
        """Return the figures as plain text.

        Of a large tree, only the segments that changed are told.
        """
        heading = _("Segments, then and now:")
        leaves = self.leaves.tolist()
        if (total := len(leaves)) > _MOST_SEGMENTS_TOLD:
            leaves = [at for at in leaves if self.size_change(at) or self.outcome_change(at)]
            heading = _(
                "Segments that changed, {count} of {total}:", count=len(leaves), total=total
            )
        lines = [heading]
        for leaf in leaves:
            lines += [
                f"  {self.name(leaf)}: {self.rule(leaf, 'real')}",
                f"      {self._moves(leaf)}",
            ]
        if self.columns is not None:
            lines += [
                "",
                _("Columns, then and now:") if self.columns else _("No column has shifted."),
            ]
        for shift in self.columns or ():
            name = shift.column.name
            name = name if shift.is_used else _("{column} (not used by the tree)", column=name)
            shares = map(fine_percent, (shift.then, shift.now))
            lines.append(
                f"  {name}: {_moved(shifted_values(shift), column_change(shift), *shares)}"
            )
        return lines

    def name(self, leaf: int) -> str:
        return segment_title(self.segments, leaf)

    def rule(self, node: int, style: Style = "signs") -> str:
        conditions = conditions_at(self.tree, node)
        return condition_text(self.tree, conditions, _MOST_VALUES, style) or _("always")

    def outcome_text(self, value: float) -> str:
        return "–" if math.isnan(value) else words_for(self.tree).fine_measure(value)

    def size_change(self, leaf: int) -> str:
        if not self.sizes.is_changed[leaf]:
            return ""
        return _("more rows") if _is_up(self.sizes, leaf) else _("fewer rows")

    def outcome_change(self, leaf: int) -> str:
        if self.outcomes is None or not self.outcomes.is_changed[leaf]:
            return ""
        return words_for(self.tree).trend(_is_up(self.outcomes, leaf))

    def _moves(self, leaf: int) -> str:
        shares = map(fine_percent, (self.sizes.then[leaf], self.sizes.now[leaf]))
        moves = [_moved(_("rows"), self.size_change(leaf), *shares)]
        if outcomes := self.outcomes:
            name = words_for(self.tree).measure_name(outcomes.class_at(leaf))
            figures = map(self.outcome_text, (outcomes.then[leaf], outcomes.now[leaf]))
            moves.append(_moved(name, self.outcome_change(leaf), *figures))
        return "; ".join(moves)

    def _without_results(self) -> str:
        """Return the verdict when the true answers are missing, or are too few to judge the tree
        by.
        """
        has_answers = self.outcomes is not None
        if self.status == "unclear" and has_answers:
            return _(
                "There are too few rows with true answers to tell whether the tree still holds."
            )
        if self.status == "unclear":
            return _("There are too few rows to tell whether the tree still holds.")
        if self.has_shifted:
            likeness = self._unlike_training()
        elif self.columns is None:
            likeness = _("These rows look like training in the sizes of the segments.")
        elif self.columns:
            likeness = _("These rows look like training in the columns that the tree uses.")
        else:
            likeness = _("These rows look like training.")
        if has_answers:
            lack = _("With so few true answers, the tree's own cannot be checked.")
        else:
            lack = _("Without true answers, the tree's own cannot be checked.")
        return f"{likeness} {lack}"

    def _of_results(self, outcomes: OutcomeChanges) -> str:
        if self.status == "fails":
            said = [_("The tree no longer holds: {change}.", change=self._worst(outcomes))]
            if (others := int(outcomes.is_changed[self.tree.leaves].sum()) - 1) > 0:
                said.append(
                    ngettext(
                        "{count} other segment changed too.",
                        "{count} other segments changed too.",
                        others,
                    )
                )
            return " ".join(said)
        if outcomes.is_changed.any():
            change = self._worst(outcomes)
            return _("The tree still holds for nearly all rows, but {change}.", change=change)
        if self.has_shifted:
            return _(
                "The tree still holds: no segment's result has clearly changed, though {change}.",
                change=self._shift(),
            )
        return _("The tree still holds: no segment's result has clearly changed.")

    def _unlike_training(self) -> str:
        if not self.has_shifted:
            return ""
        return _("These rows are unlike training: {change}.", change=self._shift())

    def _shift(self) -> str:
        """Return a clause on how the rows differ from training, where that matters to the tree."""
        clauses = []
        for is_outside in dict.fromkeys(shift.is_outside for shift in self.used_shifts):
            names = [named(s.column.name) for s in self.used_shifts if s.is_outside == is_outside]
            clauses.append(_columns_changed(names, is_outside))
        return listing(clauses) or ngettext(
            "{count} segment has changed in size",
            "{count} segments have changed in size",
            self.resized_count,
        )

    def _worst(self, outcomes: OutcomeChanges) -> str:
        """Return a clause on the node whose result has changed most."""
        node = self.worst_node(outcomes)
        then = words_for(self.tree).measure_phrase(outcomes.then[node], outcomes.class_at(node))
        places = {"then": then, "now": self.outcome_text(outcomes.now[node])}
        if node == 0:
            return _("over all rows it promised {then} and delivered {now}", **places)
        if self.tree.is_leaf[node]:
            name = self.name(node)
            return _("{segment} promised {then} and delivered {now}", segment=name, **places)
        rule = shorten(self.rule(node), 100)
        return _("where {rule}, it promised {then} and delivered {now}", rule=rule, **places)


def column_change(shift: ColumnShift) -> str:
    return _("left the training range") if shift.is_outside else _("shifted")


def shifted_values(shift: ColumnShift) -> str:
    """Return the values whose share of the rows has moved most."""
    column = shift.column
    bounds = [value_text(column, bound) for bound in shift.values.bounds]
    match shift.values.kind:
        case "blank":
            return pgettext("a missing value", "blank")
        case "filled":
            return _("not blank")
        case "rare":
            return _("a rare value")
        case "new":
            return _("a value that training never had")
        case "equal":
            return quoted(bounds[0], _ROOM_FOR_A_VALUE)
        case "up_to" if column.has_categories:
            return _("up to {value}", value=quoted(bounds[0], _ROOM_FOR_A_VALUE))
        case "up_to":
            return f"≤ {bounds[0]}"
    low, high = (entry_text(column, bound) for bound in shift.values.bounds)
    return _("outside {low} to {high}", low=low, high=high)


def _columns_changed(names: list[str], is_outside: bool) -> str:
    columns = listing(names, most=_MOST_COLUMNS)
    if is_outside:
        return ngettext(
            "{columns} has left the training range",
            "{columns} have left the training range",
            len(names),
            columns=columns,
        )
    return ngettext("{columns} has shifted", "{columns} have shifted", len(names), columns=columns)


def _is_up(changes: Changes, node: int) -> bool:
    return bool(changes.now[node] > changes.then[node])


def _moved(what: str, change: str, *figures: str) -> str:
    move = f"{what} {' -> '.join(figures)}"
    return f"{move} ({change})" if change else move
