"""What is said of a node's classes, in boxes, cards and segments."""

from collections.abc import Callable

import numpy as np

from cartstudio.data import hints
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.lists import answer, listing, named, one_word, shorten
from cartstudio.wording.names import column_name
from cartstudio.wording.numbers import decimal, fine_percent, percent, signed
from cartstudio.wording.outcomes.base import OutcomeWords
from cartstudio.wording.values import (
    asks_yes_or_no,
    before_figure,
    class_label,
    class_name,
    share_of_class,
    sought_name,
    weighed_share,
)

_MOST_CLASSES = 6  # Any more classes in a node are only counted.
_RARE_SHARE = 0.02
_MOST_WORDS = 3  # A longer heading does not read as the name of an event.


class ClassNodeWords(OutcomeWords):
    """A share that is weighed is not one "of" the rows as counted, so it is worded otherwise."""

    def answer(self, node: int) -> str:
        return self._name(int(self.tree.class_value.prediction[node]))

    def real_answer(self, node: int) -> str:
        number = int(self.tree.class_value.prediction[node])
        return class_name(self.tree.schema.target, number, real_name=True)

    def label(self, node: int) -> str:
        return class_label(self.tree.schema.target, int(self.tree.class_value.prediction[node]))

    def measure(self, value: float) -> str:
        return percent(value)

    def evidence(self, leaf: int, interval: tuple[float, float]) -> str:
        low, high = map(percent, interval)
        support = self.support(leaf)
        return _("{support}; likely {low} to {high}", support=support, low=low, high=high)

    def support(self, node: int) -> str:
        """Return the share of the class that is predicted, and its rows: `80% of 120 rows`."""
        places = {"share": self._weighed(self._share(node)), "rows": self.counted(node)}
        if self._is_weighed:
            return _("{share}, from {rows}", **places)
        return _("{share} of {rows}", **places)

    def in_brief(self, node: int, focus: int | None) -> str:
        name = self.answer(node) if focus is None else self._sought(focus)
        return self._weighed(share_of_class(self._share(node, focus), name))

    def make_up(self, node: int) -> str:
        counts = self.tree.counts[node]
        if not self.tree.rows[node]:
            return self.counted(node)
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
        if len(order) <= _MOST_CLASSES:  # The key and the terms of the working are in this order.
            order.sort()
        # Translators: a number of rows and their class, as in "150 Adelie".
        parts = [_("{count} {answer}", count=counts[k], answer=self._name(k)) for k in order]
        classes = listing(parts, most=_MOST_CLASSES)
        text = _("{rows}: {classes}", rows=self.counted(node), classes=classes)
        if not self._is_weighed:
            return text
        share = _("{share} {answer}", share=self._share(node), answer=self.answer(node))
        return f"{text} ({self._weighed(share)})"

    def arrival(self, leaf: int) -> str:
        right = int(self.tree.counts[leaf, self.tree.class_value.prediction[leaf]])
        places = {"rows": self.counted(leaf), "answer": self.answer(leaf)}
        if not self._is_weighed:
            return ngettext(
                "Segment: {count} of its {rows} is {answer}",
                "Segment: {count} of its {rows} are {answer}",
                right,
                **places,
            )
        return ngettext(
            "Segment: {count} of its {rows} is {answer}, which is {share}",
            "Segment: {count} of its {rows} are {answer}, which is {share}",
            right,
            share=self._weighed(self._share(leaf)),
            **places,
        )

    def weighing_note(self) -> str:
        if self.tree.class_value.weighing == "priors":
            return _("Percentages by your class shares")
        return _("Percentages by weight") if self._is_weighed else ""

    def shade_note(self, focus: int | None) -> str:
        shade = _("commonest class")
        if focus is not None:
            shade = _("share of {answer}", answer=self._sought(focus))
        if self.tree.class_value.weighing == "priors":
            return _("Shade: {shade} among the rows there, by your class shares.", shade=shade)
        if self._is_weighed:
            return _("Shade: {shade} among the rows there, by weight.", shade=shade)
        return _("Shade: {shade} among the rows there.", shade=shade)

    def record_answer(self, leaf: int, focus: int | None, who: str, is_real: bool) -> str:
        if focus is None or not 0 < self.tree.class_value.share_of(focus, leaf) < 1:
            name = as_a_name(self.answer(leaf))
            if is_real:
                return _("{who} is classified as {answer}", who=who, answer=name)
            if self.tree.class_value.share[leaf] <= 0.5 or "?" in self.tree.schema.target.name:
                return _("{who}: the tree answers {answer}", who=who, answer=name)
            # Translators: "who" is a phrase such as "This customer".
            return _("{who} is {answer}", who=who, answer=name)
        share = self._share(leaf, focus)
        places = {"who": who, "share": share, "event": self._event(focus)}
        if share.startswith(("8", "11", "18")):
            # Translators: this differs from the next text only by English's "a" and "an".
            return _("{who} has an {share} chance of {event}", **places)
        return _("{who} has a {share} chance of {event}", **places)

    def record_support(self, leaf: int, focus: int | None, rows: str) -> str:
        if self._is_weighed or self.tree.rows[leaf] == 1:
            return _("Its segment has {rows}.", rows=rows)
        if self.tree.class_value.share[leaf] == 1:
            name = as_a_name(self.answer(leaf))
            return _("All {rows} in its segment are {answer}.", rows=rows, answer=name)
        name = as_a_name(self.answer(leaf) if focus is None else self._sought(focus))
        places = {"rows": rows, "share": self._share(leaf, focus), "answer": name}
        return _("Of the {rows} in its segment, {share} are {answer}.", **places)

    def truth(self, data: Dataset, row: int) -> str:
        if data.classes[row] < 0:
            return _("Its true class is blank.")
        return _("It really is {answer}.", answer=as_a_name(self._name(int(data.classes[row]))))

    def would_be(self, leaf: int, focus: int | None) -> str:
        if focus is None:
            return as_a_name(self.answer(leaf))
        return share_of_class(self._share(leaf, focus), self._sought(focus))

    def _event(self, focus: int) -> str:
        """A yes goes by its column's name, unless that is a whole question or names no event."""
        target = self.tree.schema.target
        column = column_name(self.tree, target.name)
        is_brief = len(column.split()) <= _MOST_WORDS and len(column) > 2 and "?" not in column
        no_event = hints.regex("names.no_event")
        is_event = asks_yes_or_no(target) or not no_event.fullmatch(column.lower())
        is_yes = target.classes[focus].lower() in hints.words("answers.yes")
        is_named = is_brief and is_event and is_yes and len(target.classes) == 2
        return named(column) if is_named else as_a_name(self._sought(focus))

    def box_title(self, leaf: int, focus: int | None) -> str:
        if focus is None:
            return self.answer(leaf)
        return share_of_class(self._share(leaf, focus), self._sought(focus))

    def box_footer(self, node: int, focus: int | None) -> str:
        count = int(self.tree.rows[node])
        if not self.tree.is_leaf[node]:
            if focus is None:
                return self.counted(node)
            share = share_of_class(self._share(node, focus), shorten(self._sought(focus), 12))
            return self._share_of_count(share, count)
        if focus is None and self._is_weighed:
            return f"{self._share(node)} · {self.counted(node)}"
        right = self.tree.counts[node, self.tree.class_value.prediction[node]]
        if focus is None and 1 < count == right:
            # Translators: this stands under the name of a class, which every row has.
            return _("all {rows}", rows=self.counted(node))
        if focus is None and count == right == 1:
            return self.counted(node)
        if focus is None:
            return self.support(node)
        if self._is_weighed:
            # Translators: this stands under a share, such as "80% Yes".
            return _("from {rows}", rows=self.counted(node))
        # Translators: this stands under a share, such as "80% Yes".
        return _("of {rows}", rows=self.counted(node))

    def box_figure(
        self, node: int, focus: int | None, fitted: Callable[[str], str]
    ) -> tuple[str, str]:
        count = int(self.tree.rows[node])
        if focus is not None:
            if not count:
                return "", _("no rows")
            # Translators: this follows a share, as in "80% of 120".
            rows = _("· {count}", count=count) if self._is_weighed else _("of {count}", count=count)
            return self._share(node, focus), rows
        if not self.tree.is_leaf[node]:
            return "", self.counted(node)
        answer = before_figure(fitted(self.answer(node)))
        return answer, self._share_of_count(self._share(node), count) if count else _("no rows")

    def segment_headings(self, segments: Segments) -> tuple[str, str]:
        wanted = one_word(self._wanted(segments))
        return _("Share of {answer}", answer=wanted), _("Likely range")

    def running_shares(self, segments: Segments, at: int) -> list[tuple[str, float]]:
        return [
            (_("Rows so far"), segments.rows_so_far[at]),
            (_("{answer} so far", answer=self._wanted(segments)), segments.found_so_far[at]),
        ]

    def fine_measure(self, value: float) -> str:
        return fine_percent(value)

    def difference(self, value: float) -> str:
        # A rare class moves by parts of a point, which one decimal would hide.
        places = 2 if self.tree.class_value.shares(0).min() < _RARE_SHARE else 1
        size = signed(decimal(100 * abs(value), places), value, decimal(0, places))
        # Translators: these are percentage points, always with decimals, as in "+5.6 points".
        return _("{number} points", number=size)

    def measure_subject(self, focus: int | None) -> str:
        assert focus is not None
        column = column_name(self.tree, self.tree.schema.target.name)
        if self._event(focus) == named(column):
            return column
        name = answer(self._sought(focus))
        return _("The share of {answer} in {column}", answer=name, column=named(column))

    def measure_name(self, focus: int | None) -> str:
        assert focus is not None
        return _("share of {answer}", answer=self._sought(focus))

    def measure_phrase(self, value: float, focus: int | None) -> str:
        assert focus is not None
        return _("{share} {answer}", share=fine_percent(value), answer=self._sought(focus))

    def trend(self, is_up: bool) -> str:
        return _("rate up") if is_up else _("rate down")

    def _weighed(self, share: str) -> str:
        return weighed_share(share, self.tree.class_value.weighing)

    def _name(self, number: int) -> str:
        return class_name(self.tree.schema.target, number)

    def _sought(self, number: int) -> str:
        return sought_name(self.tree.schema.target, number)

    def _wanted(self, segments: Segments) -> str:
        assert segments.wanted is not None
        return shorten(self._sought(segments.wanted), 20)

    def _share(self, node: int, focus: int | None = None) -> str:
        value = self.tree.class_value
        return percent(value.share[node] if focus is None else float(value.share_of(focus, node)))

    def _share_of_count(self, share: str, count: int) -> str:
        if self._is_weighed:
            return _("{share} · {count}", share=share, count=count)
        return _("{share} of {count}", share=share, count=count)


def as_a_name(name: str) -> str:
    """Without quotes, a class such as `no` or `well done` would read as part of the sentence."""
    return one_word(name) if name.isalpha() and len(name) > 3 else named(name)
