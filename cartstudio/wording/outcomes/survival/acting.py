"""How many of the events by the horizon the first segments should hold."""

import numpy as np

from cartstudio.project.state import Project
from cartstudio.tree.explain.cut_off import Flagging
from cartstudio.tree.outcomes.survival.acting import EventFlagging
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.charts import Chart, Scale
from cartstudio.wording.lists import quoted
from cartstudio.wording.names import row_words
from cartstudio.wording.numbers import percent
from cartstudio.wording.outcomes.acting import ActingWords, BigFigure, Prices
from cartstudio.wording.outcomes.survival.times import Times, event_name, survival_value
from cartstudio.wording.profit import money, profit_sentence


class EventActing(ActingWords):
    def __init__(self, project: Project, top: Flagging) -> None:
        assert isinstance(top, EventFlagging)
        self.project = project
        self.top = top
        self.caught = top.expected
        taken = self.caught.hits + self.caught.false_alarms
        self.precision = self.caught.hits / taken if taken else None
        self.event = event_name(project.tree)
        self.time = Times(project.tree.schema.target).horizon

    def headline(self) -> str:
        top = self.top
        if not top.count and top.cut_off.by == "chance":
            return _("No segment has so high a chance")
        if not top.count:
            return _("No segment pays for its contacts")
        return ngettext(
            "The top segment holds {rows} ({share}), and about {found} of those with {event} by "
            "{time}",
            "The top {count} segments hold {rows} ({share}), and about {found} of those with "
            "{event} by {time}",
            top.count,
            rows=row_words(self.project).counted(top.rows),
            share=percent(top.share),
            found=percent(self.caught.recall),
            event=self.event,
            time=self.time,
        )

    def figures(self) -> tuple[BigFigure, BigFigure]:
        return (
            BigFigure(
                percent(self.caught.recall),
                _("of the events by then found"),
                _("Sensitivity, or recall"),
            ),
            BigFigure(
                "–" if self.precision is None else percent(self.precision),
                _("of them have it by then"),
                _("Positive predictive value, or precision"),
            ),
        )

    def remarks(self) -> list[str]:
        remarks = self._basis()
        if self.project.cut_off is None:
            remarks.append(_("This is a suggestion, as no cut-off is set yet."))
        return remarks

    def _basis(self) -> list[str]:
        top = self.top
        if top.gains is None:
            said = [_("These figures are of the training rows, which flatters them.")]
        else:
            said = [_("This is estimated on unseen rows, allowing for those watched less long.")]
        if top.gains is not None and top.is_tuned:
            said.append(_("The cut-off was placed on the rows that scored it, which flatters it."))
        if not survival_value(self.project.tree).is_known[top.segments.leaves].all():
            said.append(_("Some segments were not watched that long, so events are missed."))
        return said

    def sentences(self) -> list[str]:
        reach = _("{note}.", note=self.headline())
        if not self.top.count:
            return [reach]
        return list(filter(None, [reach, self.profit(), *self._basis()]))

    def aim(self, label: str) -> str:
        cut_off = self.top.cut_off
        places = {"cut_off": label, "event": self.event, "time": self.time}
        if cut_off.cost is None:
            return _("A cut-off was set ({cut_off}) on the chance of {event} by {time}.", **places)
        value = money(cut_off.value) if cut_off.value else quoted(cut_off.value_column or "")
        if cut_off.success < 1:
            value = f"{value} × {percent(cut_off.success)}"
        return _(
            "A cut-off was set ({cut_off}), at {value} for each row with {event} by {time} and "
            "{cost} for a contact.",
            value=value,
            cost=money(cut_off.cost),
            **places,
        )

    def profit(self) -> str:
        return profit_sentence(self.top.profit) if self.top.count else ""

    def prices(self) -> Prices:
        about = _(
            "A hit is a row that you act on and that would have {event} by {time}. Give what one "
            "is worth, or choose a column with each row's own value. If one call in five wins "
            "that value, the rate of success is 20%. Every row that you act on costs a contact.",
            event=self.event,
            time=self.time,
        )
        return Prices(about, _("Value of a hit"), 100, has_rate=True)

    def chart(self) -> Chart:
        shares, found = self.top.curve

        def readout(at: int) -> str:
            places = {"share": percent(shares[at]), "found": percent(found[at])}
            return _("The top {share} hold about {found} of the events.", **places)

        diagonal = np.array([0.0, 1.0])
        return Chart(
            _("Share found"),
            _("The dashed line is acting on rows taken at random."),
            Scale(_("Rows acted on, best first")),
            Scale(_("Share found")),
            shares,
            found,
            (diagonal, diagonal),
            readout,
            has_dots=len(shares) < 40,
            mark=(float(shares[self.top.count]), float(found[self.top.count])),
            flagged=shares,
            headline=self.headline(),
        )

    def summary(self) -> dict[str, object]:
        """Return the figures under their keys in JSON."""
        return {
            "recall": self.caught.recall,
            "precision": self.precision,
            "profit_per_1000": self.top.profit,
        }
