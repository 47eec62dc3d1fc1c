"""What is said about a tree of the time to an event. "It" is the event."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from cartstudio.project.assessment import Assessment
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.scores import Score
from cartstudio.tree.evaluation.unseen import Lead
from cartstudio.tree.explain.cut_off import Flagging
from cartstudio.tree.explain.segments import Segments
from cartstudio.tree.explain.split_arithmetic import drop_in_squares, working_of_number
from cartstudio.tree.outcomes.survival.scores import RankedRows, SurvivalScore
from cartstudio.tree.outcomes.survival.value import SurvivalValue
from cartstudio.wording.basis import Where
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.charts import Chart
from cartstudio.wording.language import in_english
from cartstudio.wording.numbers import decimal, fine_percent, percent, signed
from cartstudio.wording.outcomes import arithmetic as sums
from cartstudio.wording.outcomes.base import MethodTerms, OutcomeWords
from cartstudio.wording.outcomes.headlines import Headlines
from cartstudio.wording.outcomes.survival import curves
from cartstudio.wording.outcomes.survival.acting import EventActing
from cartstudio.wording.outcomes.survival.headlines import SurvivalHeadlines, score_places
from cartstudio.wording.outcomes.survival.times import Times, event_name, share_text, survival_value
from cartstudio.wording.values import range_text, weighed_share


class SurvivalWords(OutcomeWords):
    ignored_settings = ("criterion", "priors")

    @cached_property
    def _value(self) -> SurvivalValue:
        return survival_value(self.tree)

    @cached_property
    def _times(self) -> Times:
        return Times(self.tree.schema.target)

    @cached_property
    def _by(self) -> dict[str, str]:
        return {"event": event_name(self.tree), "time": self._times.horizon}

    def _rows(self, node: int) -> str:
        return self.counted(node) if self.tree.rows[node] else _("no rows")

    def _median(self, node: int) -> str:
        return self._times.median(*self._value.medians[:, node])

    def own_choices(self, setting: str) -> dict[str | None, str]:
        return {"auto": _("Best at telling when")} if setting == "prune" else {}

    def tree_kind(self) -> str:
        return _("survival tree")

    def title(self) -> str:
        return _("The share with {event} by {time}", **self._by)

    def answer(self, node: int) -> str:
        if not self._value.is_known[node] and not self._value.prediction[node]:
            return _("not known by {time}", time=self._times.horizon)
        return _("{share} by {time}", share=self.label(node), time=self._times.horizon)

    def label(self, node: int) -> str:
        return share_text(self._value, node)

    def measure(self, value: float) -> str:
        return percent(value)

    def measure_at(self, node: int, focus: int | None, value: NodeValue | None = None) -> str:
        assert value is None or isinstance(value, SurvivalValue)
        return share_text(value or self._value, node)

    def node_chart(self, project: Project, node: int) -> Chart:
        return curves.node_chart(project, node)

    def acting(self, project: Project, top: Flagging) -> EventActing:
        return EventActing(project, top)

    def evidence(self, leaf: int, interval: tuple[float, float]) -> str:
        return _(
            "from {rows}; likely {range}; median time {median}",
            rows=self._rows(leaf),
            range=range_text(*map(percent, interval)),
            median=self._median(leaf),
        )

    def in_brief(self, node: int, focus: int | None) -> str:
        return weighed_share(self.answer(node), self._value.weighing)

    def make_up(self, node: int) -> str:
        if not self.tree.rows[node]:
            return self._rows(node)
        places = {"share": self.in_brief(node, None), "median": self._median(node)}
        return _("{rows}: {share}; median time {median}", rows=self._rows(node), **places)

    def arrival(self, leaf: int) -> str:
        return _("Segment: {facts}", facts=self.make_up(leaf))

    def weighing_note(self) -> str:
        return _("Percentages by weight") if self._value.weighing else ""

    def shade_note(self, focus: int | None) -> str:
        return _("Shade: share with {event} by {time} among the rows there.", **self._by)

    def record_answer(self, leaf: int, focus: int | None, who: str, is_real: bool) -> str:
        if not self._value.is_known[leaf] and not self._value.prediction[leaf]:
            return _("{who}: the chance of {event} by {time} is not known", who=who, **self._by)
        places = {"who": who, "share": self.label(leaf)}
        # Translators: "who" is a phrase such as "This customer" or "Row 12".
        return _("{who}: {share} chance of {event} by {time}", **places, **self._by)

    def record_support(self, leaf: int, focus: int | None, rows: str) -> str:
        places = {"rows": rows, "median": self._median(leaf)}
        return _("Its segment has {rows}. Median time: {median}.", **places)

    def truth(self, data: Dataset, row: int) -> str:
        event, time = data.responses[:, row]
        if not np.isfinite(event + time):
            return _("What became of it is blank.")
        if event:
            return _("It really had the event, at {time}.", time=self._times.moment(time))
        return _(
            "It had not had the event when last seen, at {time}.", time=self._times.moment(time)
        )

    def would_be(self, leaf: int, focus: int | None) -> str:
        return self.answer(leaf)

    def box_footer(self, node: int, focus: int | None) -> str:
        if self.tree.is_leaf[node]:
            return self._rows(node)
        return f"{self.label(node)} · {self._rows(node)}"

    def box_figure(
        self, node: int, focus: int | None, fitted: Callable[[str], str]
    ) -> tuple[str, str]:
        return self.label(node), f"· {self._rows(node)}"

    def segment_headings(self, segments: Segments) -> tuple[str, str]:
        return _("Share by {time}", time=self._times.horizon), _("Likely range")

    def further_cells(self, leaf: int) -> dict[str, str]:
        return {_("Median time (likely range)"): self._median(leaf)}

    def running_shares(self, segments: Segments, at: int) -> list[tuple[str, float]]:
        return [
            (_("Rows so far"), segments.rows_so_far[at]),
            (_("Events so far"), segments.found_so_far[at]),
        ]

    # Not translated: this is a heading.
    def call_heading(self) -> str:
        with in_english():
            return f"chance within {self._times.horizon} of start (%)"

    def fine_measure(self, value: float) -> str:
        return fine_percent(value)

    def difference(self, value: float) -> str:
        size = signed(decimal(100 * abs(value), 1), value, decimal(0, 1))
        return _("{number} points", number=size)

    def measure_subject(self, focus: int | None) -> str:
        return _("The share with {event} by {time}", **self._by)

    def measure_name(self, focus: int | None) -> str:
        return _("share with {event} by {time}", **self._by)

    def measure_phrase(self, value: float, focus: int | None) -> str:
        return _("{share} with {event} by {time}", share=fine_percent(value), **self._by)

    def trend(self, is_up: bool) -> str:
        return _("rate up") if is_up else _("rate down")

    def score_on_file(self, score: Score) -> str:
        where = ngettext(
            "on the {count} with a true answer", "on the {count} with a true answer", score.rows
        )
        return self.headlines(None).checked(score, where)

    def lead(self, lead: Lead, leader: str | None) -> str:
        worse, better = (percent(each, 1) for each in sorted(lead.misses))
        if leader is None:
            return _("Both order as many pairs of the same unseen rows rightly.")
        return _(
            "{tree} orders {better} of the pairs of the same unseen rows rightly, against {worse}.",
            tree=leader,
            better=better,
            worse=worse,
        )

    def arithmetic(self, node: int, settings: Settings, beside: Tree | None = None) -> list[str]:
        tree = self.tree
        working = working_of_number(tree, node, beside)
        lines = [
            _(
                "Variance of the rows' earliness here = {sum}",
                sum=sums.figure(working, working.own),
            ),
        ]
        for branch, child, label in sums.shown_branches(tree, node):
            places = {
                "share": self.answer(child),
                "sum": sums.figure(working, working.parts[branch]),
            }
            lines.append(_("{branch} ({share}): variance = {sum}", branch=label, **places))
        lines += sums.mean_of_branches(working)
        share = self.gain(node, drop_in_squares(tree, node))
        gain = sums.subtraction(working)
        lines.append(_("Gain = {sum} ({share} of the error here)", sum=gain, share=share))
        lines.append(_("Earliness runs from 1, for the first event, to −1 (Peto-Peto scores)."))
        if self._value.weighing:
            lines.append(_("Rows count by their weights."))
        return lines

    def bars_hint(self) -> str:
        return _("Colour is the share by {time}.", time=self._times.horizon)

    def score_phrases(self, score: Score, where: Where) -> list[str]:
        places = score_places(score)
        headline = _(
            "Of two rows, it tells which has it first {right} of the time {where}",
            right=places["right"],
            where=where.closing,
        )
        remarks = [_("no better than chance")] if score.is_chance else []
        return [headline, *remarks, _("a guess gets {half}", half=places["half"])]

    def boosted_lead(self, boosted: str, own: str, focus: int | None) -> str:
        return _(
            "A model that cannot be drawn would order {boosted} of the pairs rightly; this tree "
            "orders {own}.",
            boosted=boosted,
            own=own,
        )

    def figure_names(self, focus: int | None) -> dict[str, tuple[str, str]]:
        return {"concordance": (_("Tells which has it first"), _("Harrell's C"))}

    def figure_value(self, key: str, value: float) -> str:
        return percent(value)

    def chart_kinds(self) -> dict[str, str]:
        return {
            "unseen_curves": _("Unseen rows over time"),
            "curves": _("The segments over time"),
            "sizes": _("Mistakes by size"),
        }

    def unseen_chart(self, review: Review, kind: str) -> Chart | None:
        if kind == "curves":
            return curves.segments_chart(review.project, is_shared=False)
        assert isinstance(review.unseen, RankedRows)
        return curves.unseen_chart(review.unseen, self.tree)

    def segment_charts(self, project: Project) -> list[Chart]:
        return [curves.segments_chart(project, is_shared=True)]

    def shareable_charts(self, project: Project) -> list[Chart]:
        return self.segment_charts(project)

    def headlines(self, focus: int | None) -> Headlines:
        return SurvivalHeadlines(self.tree)

    def training_fit(self, assessment: Assessment) -> str:
        return ngettext(
            "Its shares and median times are those of the {count} row it was grown on, which "
            "can flatter it.",
            "Its shares and median times are those of the {count} rows it was grown on, which "
            "can flatter it.",
            self.tree.rows[0],
        )

    def rule_columns(self) -> dict[str, str]:
        return dict.fromkeys([_("Likely from"), _("Likely to")], "0.0%")

    def counts_note(self, focus: int | None) -> list[str]:
        return [_("Percentages: Kaplan-Meier estimates of {event} by {time}", **self._by)]

    def method_terms(self, settings: Settings) -> MethodTerms:
        error = _("squared error of the Peto-Peto rank scores")
        return MethodTerms(error, error, error)

    def score_in_terms(self, score: Score) -> tuple[str, str]:
        assert isinstance(score, SurvivalScore)
        figures = {"value": score.concordance, "low": score.low, "high": score.high}
        error = _(
            "Harrell's C was {value} (95% interval {low} to {high})",
            **{name: decimal(figure, 3) for name, figure in figures.items()},
        )
        return error, _(
            "Follow-up time was {column}, and shares are Kaplan-Meier estimates of {event} by "
            "{time}.",
            column=self.tree.schema.target.names[1],
            **self._by,
        )
