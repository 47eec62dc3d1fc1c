"""An event and lengths of time, as people read them."""

import math
import re
from collections.abc import Callable

from cartstudio.errors import CartStudioError
from cartstudio.tree.core.class_value import is_yes
from cartstudio.tree.core.columns import SECONDS_A_DAY, Column, number_text
from cartstudio.tree.core.follow_up import TimeUnit, time_unit
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.outcomes.survival.value import SurvivalValue
from cartstudio.wording.catalogue import _, ngettext, npgettext, pgettext
from cartstudio.wording.lists import in_sentence, shorten
from cartstudio.wording.names import readable, target_name
from cartstudio.wording.numbers import decimal, group_mark, percent
from cartstudio.wording.typed import read_number

_SECONDS_IN: dict[TimeUnit, int] = {"days": SECONDS_A_DAY, "hours": 3600, "minutes": 60}
_FEWEST_UNITS = 21  # Clock times are told in the longest unit of which the curves span this many.


def survival_value(tree: Tree) -> SurvivalValue:
    assert isinstance(tree.node_value, SurvivalValue)
    return tree.node_value


def event_name(tree: Tree) -> str:
    """A yes goes by its column's name, as in `Cancelled`. Any other is named: `Status = 1`."""
    event = tree.schema.target.event or ""
    name = shorten(target_name(tree), 40)
    return in_sentence(name) if is_yes(event) and event != "1" else f"{name} = {shorten(event, 20)}"


def share_text(value: SurvivalValue, node: int) -> str:
    """A share is only a lower bound if nobody was watched up to the horizon."""
    share = percent(value.prediction[node])
    if value.is_known[node]:
        return share
    return f"≥ {share}" if value.prediction[node] else "?"


class Times:
    """The lengths of time of one target, in the unit of its file."""

    def __init__(self, target: Target) -> None:
        assert target.duration is not None and target.horizon is not None
        self._column = target.duration
        self._horizon = target.horizon
        self._unit = time_unit(target.duration)
        self.size = 1  # The file's values are divided by this.
        if target.duration.kind == "duration":
            longest = target.times[-1] / _FEWEST_UNITS
            fitting = (unit for unit, size in _SECONDS_IN.items() if size <= longest)
            self._unit = next(fitting, "minutes")
            self.size = _SECONDS_IN[self._unit]

    def number(self, time: float) -> str:
        shown = float(f"{time / self.size:.{6 if self.size == 1 else 3}g}")
        return decimal(shown, len(number_text(shown).partition(".")[2]))

    def length(self, time: float) -> str:
        """`12 months`, or the bare number if the file gives no unit."""
        return self._in_units(time, _length)

    def _in_units(self, time: float, whole: Callable[[TimeUnit, int, str], str]) -> str:
        number = self.number(time)
        if self._unit is None:
            return " ".join([number, *self._column.reading.units[:1]])
        if not number.replace(group_mark(), "").isdigit():
            return _fraction(self._unit, number)
        return whole(self._unit, round(time / self.size), number)

    def read(self, text: str) -> float:
        """Read a length of time as it is typed, with or without its unit.

        Anything else is refused.
        """
        typed = re.fullmatch(r"\s*([\d.,\s]*\d)(\D*)", text)
        is_time = typed and time_unit(Column(typed[2], "number")) in (None, self._unit)
        if typed and is_time and (number := read_number(typed[1])):
            return number * self.size
        raise CartStudioError(_("Type the time as a number above 0, in the unit that is shown."))

    def moment(self, time: float) -> str:
        """Return a time as it follows "by": `12 months` or, without a unit, `500 time units`."""
        if self._unit or self._column.reading.units:
            return self._in_units(time, _moment)
        number = self.number(time)
        if time % 1:
            return pgettext("a fraction", "{number} time units", number=number)
        return npgettext(
            "after by", "{number} time unit", "{number} time units", int(time), number=number
        )

    @property
    def horizon(self) -> str:
        return self.moment(self._horizon)

    @property
    def title(self) -> str:
        """Return the title of an axis of these times."""
        names = {
            "minutes": _("Minutes"),
            "hours": _("Hours"),
            "days": _("Days"),
            "weeks": _("Weeks"),
            "months": _("Months"),
            "years": _("Years"),
        }
        return names[self._unit] if self._unit else readable(self._column.name)

    def median(self, median: float, low: float, high: float) -> str:
        """`14 months (11 to 18)`. What lies beyond the follow-up is "not reached"."""
        text = _("not reached") if math.isinf(median) else self.length(median)
        if math.isinf(low) or (math.isinf(median) and not low):
            return text
        if math.isinf(high):
            return _("{median} ({low} or more)", median=text, low=self.number(low))
        ends = {"low": self.number(low), "high": self.number(high)}
        return _("{median} ({low} to {high})", median=text, **ends)


def _length(unit: TimeUnit, count: int, number: str) -> str:
    return {
        "minutes": ngettext("{number} minute", "{number} minutes", count, number=number),
        "hours": ngettext("{number} hour", "{number} hours", count, number=number),
        "days": ngettext("{number} day", "{number} days", count, number=number),
        "weeks": ngettext("{number} week", "{number} weeks", count, number=number),
        "months": ngettext("{number} month", "{number} months", count, number=number),
        "years": ngettext("{number} year", "{number} years", count, number=number),
    }[unit]


def _moment(unit: TimeUnit, count: int, number: str) -> str:
    """Other languages inflect a time that follows a preposition."""
    return {
        "minutes": npgettext(
            "after by", "{number} minute", "{number} minutes", count, number=number
        ),
        "hours": npgettext("after by", "{number} hour", "{number} hours", count, number=number),
        "days": npgettext("after by", "{number} day", "{number} days", count, number=number),
        "weeks": npgettext("after by", "{number} week", "{number} weeks", count, number=number),
        "months": npgettext("after by", "{number} month", "{number} months", count, number=number),
        "years": npgettext("after by", "{number} year", "{number} years", count, number=number),
    }[unit]


def _fraction(unit: TimeUnit, number: str) -> str:
    """A fraction may take a form that no whole number has, as in the Polish `2,5 roku`."""
    return {
        "minutes": pgettext("a fraction", "{number} minutes", number=number),
        "hours": pgettext("a fraction", "{number} hours", number=number),
        "days": pgettext("a fraction", "{number} days", number=number),
        "weeks": pgettext("a fraction", "{number} weeks", number=number),
        "months": pgettext("a fraction", "{number} months", number=number),
        "years": pgettext("a fraction", "{number} years", number=number),
    }[unit]
