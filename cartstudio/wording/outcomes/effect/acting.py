"""What acting on the first segments brings, against acting on nobody."""

from functools import partial

import numpy as np

from cartstudio.project.state import Project
from cartstudio.tree.explain.cut_off import Flagging
from cartstudio.tree.outcomes.effect.acting import EffectFlagging
from cartstudio.tree.outcomes.effect.arms import Range
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.charts import Chart, Scale
from cartstudio.wording.lists import quoted
from cartstudio.wording.names import row_words
from cartstudio.wording.numbers import decimal, percent, signed
from cartstudio.wording.outcomes.acting import ActingWords, BigFigure, Prices
from cartstudio.wording.outcomes.effect.terms import Terms
from cartstudio.wording.profit import money
from cartstudio.wording.values import range_text

_WORTH_SAYING = 0.005  # A smaller share of the profit goes unmentioned.


class EffectActing(ActingWords):
    def __init__(self, project: Project, top: Flagging) -> None:
        assert isinstance(top, EffectFlagging)
        self.project = project
        self.top = top
        self.terms = Terms(project.tree)
        self.extra = top.extra(top.count)
        self.everyone = top.extra(len(top.segments))

    def headline(self) -> str:
        top = self.top
        if not top.count and top.cut_off.cost is None:
            return _("No segment seems to gain from the treatment")
        if not top.count:
            return _("No segment pays for its contacts")
        rows = row_words(self.project).counted(top.rows)
        results = self._results(self.extra.value)
        if top.count == len(top.segments):
            return _("Acting on all {rows} brings about {results}", rows=rows, results=results)
        return ngettext(
            "Acting on the top segment, with {rows} ({share}), brings about {results}",
            "Acting on the top {count} segments, with {rows} ({share}), brings about {results}",
            top.count,
            rows=rows,
            share=percent(top.share),
            results=results,
        )

    def figures(self) -> tuple[BigFigure, BigFigure]:
        hint = _("The uplift: each segment's effect times its rows, adjusted to the overall effect")
        own = _("extra in total"), _("less in total")
        of_all = _("extra, if you act on all"), _("less, if you act on all")
        if self.terms.is_share:
            own = _("extra cases"), _("fewer cases")
            of_all = _("extra, if you act on all"), _("fewer, if you act on all")
        first, second = (
            BigFigure(self._total(abs(found.value)), captions[self._is_fewer(found.value)], hint)
            for found, captions in ((self.extra, own), (self.everyone, of_all))
        )
        return first, second

    def remarks(self) -> list[str]:
        likely = self._range(self.extra)
        total = self._total(abs(self.extra.value))
        remarks = [_("The {total} is likely {range}.", total=total, range=likely)]
        if self.project.cut_off is None:
            remarks.append(_("This is a suggestion, as no cut-off is set yet."))
        return list(filter(None, [*remarks, self._adjustment()]))

    def sentences(self) -> list[str]:
        reach = _(
            "{finding} (likely {range}), against {everyone} from acting on all.",
            finding=self.headline(),
            range=self._range(self.extra),
            everyone=self._results(self.everyone.value),
        )
        if not self.top.count:
            reach = _("{note}.", note=self.headline())
        elif self.top.count == len(self.top.segments):
            likely = self._range(self.extra)
            reach = _("{finding} (likely {range}).", finding=self.headline(), range=likely)
        harm = self.terms.harm(self.top.segments)
        return list(filter(None, [reach, self.profit(), harm, self._adjustment()]))

    def aim(self, label: str) -> str:
        cut_off = self.top.cut_off
        if cut_off.cost is None:
            return _("A cut-off was set to flag about {rows}.", rows=label)
        value = money(cut_off.value) if cut_off.value else quoted(cut_off.value_column or "")
        if cut_off.success < 1:
            value = f"{value} × {percent(cut_off.success)}"
        return _(
            "A cut-off was set ({cut_off}), at {value} for each result that acting brings and "
            "{cost} for a contact.",
            cut_off=label,
            value=value,
            cost=money(cut_off.cost),
        )

    def profit(self) -> str:
        if (earnings := self.top.earnings) is None or not self.top.count:
            return ""
        low, high = (signed(money(abs(end)), end, money(0)) for end in earnings[1:])
        places = {"amount": money(abs(earnings.value)), "range": range_text(low, high)}
        if earnings.value < 0:
            return _("Loss: {amount} per 1,000 rows (the profit is likely {range}).", **places)
        if self.top.optimism * 1000 / self.top.sizes.sum() > _WORTH_SAYING * earnings.value:
            return _(
                "Profit: {amount} per 1,000 rows (likely {range}), after allowing for luck in "
                "placing the line.",
                **places,
            )
        return _("Profit: {amount} per 1,000 rows (likely {range}).", **places)

    def _adjustment(self) -> str:
        """Why a total is not quite its segments' effects times their rows."""
        value = self.terms.value
        average = self.terms.difference(value.prediction[0] + value.sign * self.top.excess)
        overall = self.terms.difference(value.prediction[0])
        if average == overall or not self.top.count:
            return ""
        return _(
            "The segments rest on half of the rows and average {average}, so totals are adjusted "
            "to the overall {overall}.",
            average=average,
            overall=overall,
        )

    def prices(self) -> Prices:
        subject = self.terms.subject
        if not self.terms.is_share and self.terms.wants_less:
            about = _("Give what it is worth to lower {subject} by one unit.", subject=subject)
        elif not self.terms.is_share:
            about = _("Give what one more unit of {subject} is worth.", subject=subject)
        elif self.terms.wants_less:
            about = _("Give what it is worth to prevent one case of {subject}.", subject=subject)
        else:
            about = _("Give what one extra case of {subject} is worth.", subject=subject)
        rest = _(
            "Only what acting changes is counted, and not what would have happened anyway. Every "
            "row that you act on costs a contact."
        )
        return Prices(f"{about} {rest}", _("Value of a result"), 100 if self.terms.is_share else 1)

    def chart(self) -> Chart:
        top = self.top
        shares = np.append(0, top.segments.rows_so_far)
        totals = np.append(0, np.cumsum(top.brought))

        def brought(at: int) -> str:
            places = {"share": percent(shares[at]), "results": self._results(totals[at])}
            return _("Acting on the top {share} brings about {results}.", **places)

        title = _("Results prevented") if self.terms.wants_less else _("Extra results")
        room = float(np.ptp(totals)) * 0.08 or 1.0
        low = float(totals.min())
        text = partial(decimal, places=0 if np.ptp(totals) > 10 else 2)
        return Chart(
            title,
            _("The dashed line is acting on rows taken at random."),
            Scale(_("Rows acted on, best first")),
            Scale(title, float(totals.max()) + room, low - room * (low < 0), text),
            shares,
            totals,
            (np.array([0.0, 1.0]), totals[[0, -1]]),
            brought,
            has_dots=len(shares) < 40,
            mark=(float(shares[top.count]), float(totals[top.count])),
            flagged=shares,
            headline=self.headline(),
        )

    def summary(self) -> dict[str, object]:
        """Return the figures under their keys in JSON."""
        earnings = self.top.earnings
        return {
            "extra": self.extra._asdict(),
            "profit_per_1000": None if earnings is None else earnings._asdict(),
        }

    def _is_fewer(self, good: float) -> bool:
        return bool(good < 0) != self.terms.wants_less

    def _results(self, amount: float) -> str:
        """Return a total of good done, in the outcome's own direction: `120 fewer cases of
        Churn`.
        """
        terms = self.terms
        is_fewer = self._is_fewer(amount)
        if not terms.is_share:
            places = {"amount": self._total(abs(amount)), "subject": terms.subject}
            if is_fewer:
                return _("{amount} less in total {subject}", **places)
            return _("{amount} extra in total {subject}", **places)
        count = round(abs(amount))
        if is_fewer:
            return ngettext(
                "{count} fewer case of {subject}",
                "{count} fewer cases of {subject}",
                count,
                subject=terms.subject,
            )
        return ngettext(
            "{count} extra case of {subject}",
            "{count} extra cases of {subject}",
            count,
            subject=terms.subject,
        )

    def _total(self, amount: float) -> str:
        size = decimal(abs(amount), 0) if self.terms.is_share else self.terms.total(abs(amount))
        return size if amount > 0 or not size.strip("0") else f"\N{MINUS SIGN}{size}"

    def _range(self, found: Range) -> str:
        """Return the range of a total whose direction is given in words."""
        _value, low, high = found.times(-1 if found.value < 0 else 1)
        return range_text(self._total(low), self._total(high))
