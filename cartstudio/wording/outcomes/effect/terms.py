"""The names and figures that every sentence about two arms is made of."""

import math
from functools import cached_property

import numpy as np

from cartstudio.tree.core.class_value import is_yes
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.segments import Segments
from cartstudio.tree.outcomes.effect.arms import CONTROL, TREATED, Range
from cartstudio.tree.outcomes.effect.value import effect_value
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.lists import in_sentence, listing, named, quoted, shorten
from cartstudio.wording.names import column_name, target_name
from cartstudio.wording.numbers import decimal, percent, signed, whole
from cartstudio.wording.values import amount_text, range_text

_MOST_NAMED = 4
_LONGEST_RULE = 90


class Terms:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.target = tree.schema.target
        self.value = effect_value(tree)
        self.is_share = self.target.event is not None
        # Only arms that were drawn at random show what the treatment does.
        self.is_effect = self.target.confounder is None
        self.wants_less = self.target.aim == "less"

    # Names

    @property
    def subject(self) -> str:
        """What is compared: `Bought`, `Spend` or `Status = lapsed`."""
        name = in_sentence(target_name(self.tree))
        event = self.target.event
        # A statistics package may write a value after its code, as in `1_yes`.
        return name if event is None or is_yes(event.removeprefix("1_")) else f"{name} = {event}"

    @property
    def treatment(self) -> str:
        """The treated arm by its own name, or by its column's if it is a bare yes or a 1.

        A letter or another number says nothing alone, so it goes with its column: `Trt = B`."""
        column = self.target.treatment
        assert column is not None
        others = [each for each in column.categories if each != self.target.control]
        name = column_name(self.tree, column.name)
        if len(others) != 1:
            return named(name)
        (arm,) = others
        if is_yes(arm) and (arm != "1" or self.target.control == "0"):
            return named(name)
        return quoted(arm) if len(arm) > 1 and not arm.isdigit() else named(f"{name} = {arm}")

    @property
    def control(self) -> str:
        """The control arm as a condition: `Group = Control`."""
        assert self.target.treatment is not None
        return f"{column_name(self.tree, self.target.treatment.name)} = {self.target.control}"

    @property
    def noun(self) -> str:
        """The heading for a node's figure."""
        return _("Effect") if self.is_effect else _("Difference")

    # Figures

    @cached_property
    def _places(self) -> int:
        """Enough decimals to tell the overall figure from the ends of its range."""
        overall = self.value.arms.range_at(self.value.root)
        reach = (overall.high - overall.low) * (50 if self.is_share else 0.5)
        places = -math.floor(math.log10(2 * reach)) + 1 if reach > 0 else 2
        return min(max(places - 1, 1), 4) if self.is_share else max(places, 0)

    def level(self, value: float) -> str:
        """An arm's share or mean."""
        if self.is_share:
            return percent(value, self._places)
        return self._amount(value, self._places)

    def total(self, value: float) -> str:
        """A sum of many rows' amounts."""
        return self._amount(value, 0 if value >= 100 else self._places)

    def _amount(self, value: float, places: int) -> str:
        assert self.target.column is not None
        unit = next(iter(self.target.column.reading.units), "")
        return amount_text({"value": float(value), "places": places, "unit": unit})

    def size(self, value: float) -> str:
        """A difference without its sign: `4.1 points` or `$12`."""
        return self._with_points(self.digits(value))

    def bare(self, value: float) -> str:
        """A difference where the word for points is understood: `+4.1`."""
        return signed(self.digits(value), value, self.digits(0.0))

    def difference(self, value: float) -> str:
        return self._with_points(self.bare(value))

    def range(self, found: Range) -> str:
        return range_text(self.bare(found.low), self.bare(found.high))

    def with_range(self, node: int) -> str:
        found = self.value.arms.range_at(node)
        places = {"difference": self.difference(found.value), "range": self.range(found)}
        return _("{difference} (likely {range})", **places)

    def levels(self, node: int) -> dict[str, str]:
        means = self.value.arms.means[:, node]
        return {"treated": self.level(means[TREATED]), "control": self.level(means[CONTROL])}

    def both_arms(self, node: int) -> str:
        """Both arms' figures, with the rows that they rest on."""
        rows = self.value.arms.rows[:, node].astype(np.int64).tolist()
        return _(
            "{treated} in {treated_rows} treated rows, against {control} in {control_rows} "
            "control rows",
            treated_rows=whole(rows[TREATED]),
            control_rows=whole(rows[CONTROL]),
            **self.levels(node),
        )

    def digits(self, value: float) -> str:
        return decimal(abs(value) * 100, self._places) if self.is_share else self.level(abs(value))

    def _with_points(self, number: str) -> str:
        # Translators: these are percentage points, and the number always has decimals.
        return _("{number} points", number=number) if self.is_share else number

    # Sentences

    def not_random(self) -> str:
        if (column := self.target.confounder) is None:
            return ""
        return _(
            "The groups were not drawn at random, as {column} tells them apart, so other things "
            "may explain this.",
            column=named(column_name(self.tree, column)),
        )

    def basis(self) -> str:
        return _("A random half chose and ranked the segments, and the other half measured them.")

    def harm(self, segments: Segments) -> str:
        """This names the segments whose whole range lies on the unwanted side of zero."""
        if not self.is_effect or len(segments) == 1:
            return ""
        leaves = segments.leaves.tolist()
        harmed = [at for at, leaf in enumerate(leaves) if self._is_harmed(leaf)]
        if not harmed:
            return ""
        names = [str(at + 1) for at in harmed]
        if len(harmed) == 1:
            names[0] += f" ({self._who(segments, harmed[0])})"
        places = {"segments": listing(names, most=_MOST_NAMED), "subject": self.subject}
        if self.wants_less:
            return ngettext(
                "The treatment harms segment {segments}, where it raises {subject}.",
                "The treatment harms segments {segments}, where it raises {subject}.",
                len(harmed),
                **places,
            )
        return ngettext(
            "The treatment harms segment {segments}, where it lowers {subject}.",
            "The treatment harms segments {segments}, where it lowers {subject}.",
            len(harmed),
            **places,
        )

    def _is_harmed(self, leaf: int) -> bool:
        return bool(self.tree.rows[leaf]) and self.value.benefit(leaf).high < 0

    def _who(self, segments: Segments, at: int) -> str:
        # The words for segments stand on those for outcomes, so they cannot be imported first.
        from cartstudio.wording.segments import segment_rule

        rule = segment_rule(segments, at, _MOST_NAMED)
        return segments.names.get(at) or shorten(rule, _LONGEST_RULE)
