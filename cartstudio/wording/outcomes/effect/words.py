"""What is said about a tree that compares a treated group with a control group."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from cartstudio.project.assessment import Assessment
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.fans import branches_of
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.scores import Score
from cartstudio.tree.evaluation.unseen import Lead
from cartstudio.tree.explain.cut_off import Flagging
from cartstudio.tree.explain.segments import Segments
from cartstudio.tree.outcomes.effect.arms import FEWEST_IN_AN_ARM, Arms
from cartstudio.tree.outcomes.effect.scores import EffectScore, UnseenArms
from cartstudio.tree.outcomes.effect.value import EffectValue
from cartstudio.wording.basis import Where
from cartstudio.wording.catalogue import _, ngettext, pgettext
from cartstudio.wording.charts import Chart, Scale
from cartstudio.wording.numbers import decimal, percent
from cartstudio.wording.outcomes import arithmetic as sums
from cartstudio.wording.outcomes.base import MethodTerms
from cartstudio.wording.outcomes.effect.acting import EffectActing
from cartstudio.wording.outcomes.effect.headlines import EffectHeadlines
from cartstudio.wording.outcomes.effect.terms import Terms
from cartstudio.wording.outcomes.number import NumberWords
from cartstudio.wording.values import range_text, value_text


class EffectWords(NumberWords):
    @cached_property
    def terms(self) -> Terms:
        return Terms(self.tree)

    @property
    def value(self) -> EffectValue:
        return self.terms.value

    def own_choices(self, setting: str) -> dict[str | None, str]:
        if setting != "aim" or not self.terms.is_effect:
            return {}
        # Translators: the top bar reads "Predict [Bought] looking for [a rise] from [9 columns]".
        return {"more": pgettext("question", "a rise"), "less": pgettext("question", "a fall")}

    def tree_kind(self) -> str:
        return _("causal tree") if self.terms.is_effect else _("tree of group differences")

    def title(self) -> str:
        places = {"treatment": self.terms.treatment, "subject": self.terms.subject}
        if self.terms.is_effect:
            return _("For whom does {treatment} change {subject}?", **places)
        return _("Where does the group with {treatment} differ in {subject}?", **places)

    # Nodes

    def answer(self, node: int) -> str:
        return self.measure(self.value.prediction[node])

    def measure(self, value: float) -> str:
        return self.terms.difference(value)

    def difference(self, value: float) -> str:
        return self.measure(value)

    def evidence(self, leaf: int, interval: tuple[float, float]) -> str:
        likely = range_text(*map(self.terms.bare, interval))
        return _("{arms}; likely {range}", arms=self.terms.both_arms(leaf), range=likely)

    def in_brief(self, node: int, focus: int | None) -> str:
        return self.answer(node)

    def make_up(self, node: int) -> str:
        if not self.tree.rows[node]:
            return self.counted(node)
        return _(
            "{rows}: {treated} in the treated group and {control} in the control group, a "
            "difference of {difference}",
            rows=self.counted(node),
            difference=self.terms.with_range(node),
            **self.terms.levels(node),
        )

    def node_facts(self, node: int) -> str:
        places = {"arms": self.terms.both_arms(node), "difference": self.terms.with_range(node)}
        if node:
            return _("In the half that did not choose it: {arms}, so {difference}.", **places)
        return _("In all rows: {arms}, so {difference}.", **places)

    def arrival(self, leaf: int) -> str:
        places = {"difference": self.terms.with_range(leaf), "arms": self.terms.both_arms(leaf)}
        return _("Segment: {difference}, from {arms}", **places)

    def weighing_note(self) -> str:
        return _("Figures by weight") if self._is_weighed else ""

    def shade_note(self, focus: int | None) -> str:
        return _(
            "Shade: {subject} among the treated rows there, less that among the control rows.",
            subject=self.terms.subject,
        )

    # A record's card

    def record_answer(self, leaf: int, focus: int | None, who: str, is_real: bool) -> str:
        places = {"who": who, "difference": self.answer(leaf), "subject": self.terms.subject}
        if self.terms.is_effect:
            return _("{who}: the effect on {subject} is about {difference}", **places)
        return _("{who}: the groups differ in {subject} by about {difference}", **places)

    def record_support(self, leaf: int, focus: int | None, rows: str) -> str:
        return " ".join([_("Its segment has {rows}.", rows=rows), self.node_facts(leaf)])

    def truth(self, data: Dataset, row: int) -> str:
        outcome, arm = data.responses[:, row]
        if not np.isfinite(outcome + arm):
            return _("Its outcome or its group is blank.")
        assert self.terms.target.column is not None
        answer = _("Yes") if outcome else _("No")
        if not self.terms.is_share:
            answer = value_text(self.terms.target.column, outcome)
        places = {"subject": self.terms.subject, "answer": answer}
        if arm:
            return _("It was treated. {subject}: {answer}.", **places)
        return _("It was in the control group. {subject}: {answer}.", **places)

    # Boxes

    def box_footer(self, node: int, focus: int | None) -> str:
        if self.tree.is_leaf[node]:
            return self._arms_and_rows(node)
        return f"{self.answer(node)} · {self._arms_and_rows(node)}"

    def box_figure(
        self, node: int, focus: int | None, fitted: Callable[[str], str]
    ) -> tuple[str, str]:
        arms = self._arms(node) if self.tree.rows[node] else _("no rows")
        return self.answer(node), f"· {arms}"

    def box_detail(self, node: int) -> str:
        return self._arms(node)

    def _arms(self, node: int) -> str:
        # Translators: the treated and the control group's figures, in a small box.
        return _("{treated} v {control}", **self.terms.levels(node))

    def _arms_and_rows(self, node: int) -> str:
        rows = self.counted(node)
        return f"{self._arms(node)} · {rows}"

    # Segments

    def segment_headings(self, segments: Segments) -> tuple[str, str]:
        return self.terms.noun, _("Likely range")

    def further_cells(self, leaf: int) -> dict[str, str]:
        return {_("Treated v control"): self._arms(leaf)}

    def ranking_note(self, segments: Segments) -> str:
        return self.terms.basis() if len(segments) > 1 else ""

    def bars_note(self, focus: int | None) -> str:
        return _("Each thin line is a likely range.")

    def segments_warning(self, segments: Segments) -> str:
        return self.terms.not_random() or self.terms.harm(segments)

    def cause_note(self) -> str:
        if not self.terms.is_effect:
            return self.terms.not_random()
        return _(
            "The effects are averages over many rows, and hold only if chance alone decided who "
            "was treated."
        )

    def acting(self, project: Project, top: Flagging) -> EffectActing:
        return EffectActing(project, top)

    # New rows

    def measure_subject(self, focus: int | None) -> str:
        if self.terms.is_effect:
            return _("The effect on {subject}", subject=self.terms.subject)
        return _("The difference in {subject}", subject=self.terms.subject)

    def measure_name(self, focus: int | None) -> str:
        if self.terms.is_effect:
            return _("effect on {subject}", subject=self.terms.subject)
        return _("difference in {subject}", subject=self.terms.subject)

    def measure_phrase(self, value: float, focus: int | None) -> str:
        return _("a difference of {difference}", difference=self.measure(value))

    def trend(self, is_up: bool) -> str:
        return _("difference up") if is_up else _("difference down")

    def score_on_file(self, score: Score) -> str:
        where = ngettext(
            "on the {count} row with an outcome and a group",
            "on the {count} rows with an outcome and a group",
            score.rows,
        )
        return _("{note}.", note=self._verdict(score, where))

    def lead(self, lead: Lead, leader: str | None) -> str:
        if leader is None:
            return ngettext(
                "Both rank the same {count} unseen row equally well.",
                "Both rank the same {count} unseen rows equally well.",
                lead.rows,
            )
        return ngettext(
            "{tree} ranks the same {count} unseen row better, by {gain} for each row.",
            "{tree} ranks the same {count} unseen rows better, by {gain} for each row.",
            lead.rows,
            tree=leader,
            gain=self.terms.size(lead.gain),
        )

    # Splits

    def arithmetic(self, node: int, settings: Settings, beside: Tree | None = None) -> list[str]:
        """These are the figures that chose the split, which are not those that the boxes show."""
        arms = self.value.choosing
        lines = [_("In the half of the rows that chose the split, treated less control:")]
        named = [(child, label) for _at, child, label in sums.shown_branches(self.tree, node)]
        for child, label in [(node, _("Here")), *named]:
            control, treated = map(self.terms.level, arms.means[:, child])
            lines.append(f"{label}: {treated} − {control} = {self.measure(arms.difference[child])}")
        if len(branches_of(self.tree, node)) > len(named):
            lines.append("…")
        return [*lines, _("The boxes show the other half, which that luck cannot flatter.")]

    def bars_hint(self) -> str:
        return _("Colour is the difference between the groups.")

    def why_gains_lose(self) -> str:
        return _("A split gains by how far it sets the branches' differences apart.")

    def why_rival_lost(self) -> str:
        return ""

    # Scores

    def _verdict(self, score: Score, where: str) -> str:
        say = self.headlines(None)
        return say.only_guessing() if self.tree.leaf_count == 1 else say.verdict(score, where)

    def score_phrases(self, score: Score, where: Where) -> list[str]:
        overall = self.headlines(None).overall()
        phrases = [overall] if self.terms.is_effect else [_("groups not drawn at random"), overall]
        if self.tree.leaf_count == 1:
            return phrases
        return [*phrases, self._verdict(score, where.closing)]

    def figure_names(self, focus: int | None) -> dict[str, tuple[str, str]]:
        overall = _("Average treatment effect") if self.terms.is_effect else _("Raw difference")
        return {
            "overall": (_("Overall"), overall),
            "top": (_("In the top segments"), _("Above-average group")),
            "rest": (_("In the rest"), _("Below-average group")),
            "gap": (_("The top less the rest"), _("Interaction")),
        }

    def figure_value(self, key: str, value: float) -> str:
        return self.terms.bare(value)

    def figures_note(self) -> str:
        if self.terms.is_share:
            return _("Treated less control, in points, with 95% intervals")
        return _("Treated less control, with 95% intervals")

    # Charts

    def usual_check(self) -> str:
        return _("On a half that did not choose")

    def chart_kinds(self) -> dict[str, str]:
        kinds = {"segments": _("By segment")}
        if self.terms.is_effect and self.tree.leaf_count > 1:
            return {"gains": _("Gains"), **kinds}
        return kinds

    def unseen_chart(self, review: Review, kind: str) -> Chart | None:
        assert isinstance(review.unseen, UnseenArms)
        project = review.project
        if kind == "segments":
            return self._segments_chart(project.segments, review.unseen.arms)
        top = project.assessment.top_segments
        return self.acting(project, top).chart() if top else None

    def shareable_charts(self, project: Project) -> list[Chart]:
        if self.tree.leaf_count == 1:
            return []
        top = project.assessment.top_segments
        gains = [self.acting(project, top).chart()] if top else []
        return [*gains, self._segments_chart(project.segments, self.value.arms)]

    def _segments_chart(self, segments: Segments, arms: Arms) -> Chart:
        ranks = np.flatnonzero(arms.rows[:, segments.leaves].min(axis=0) > 1)
        leaves = segments.leaves[ranks]
        low, high = (end[leaves] for end in arms.interval)
        ends = float(low.min(initial=0)), float(high.max(initial=0))
        room = (ends[1] - ends[0]) * 0.08 or 1.0

        def readout(at: int) -> str:
            found = arms.range_at(leaves[at])
            return _(
                "Segment {number}: {difference} (likely {range}).",
                number=str(ranks[at] + 1),
                difference=self.measure(found.value),
                range=self.terms.range(found),
            )

        def rank(place: float) -> str:
            return decimal(place, 0) if place % 1 == 0 and 0 < place <= len(segments) else ""

        title = _("Treated less control, in points") if self.terms.is_share else self.terms.noun
        return Chart(
            _("By segment"),
            _("Each line is a likely range. On the dashed line the groups do not differ."),
            Scale(_("Segment"), len(segments) + 0.5, 0.5, rank),
            Scale(title, ends[1] + room, ends[0] - room, self.terms.bare),
            ranks.astype(np.float64) + 1,
            arms.difference[leaves],
            (np.array([0.5, len(segments) + 0.5]), np.zeros(2)),
            readout,
            is_joined=False,
            has_dots=True,
            intervals=(low, high),
            headline=_("{measure}, by segment", measure=self.measure_subject(None)),
        )

    # Reports

    def headlines(self, focus: int | None) -> EffectHeadlines:
        return EffectHeadlines(self.tree)

    def training_fit(self, assessment: Assessment) -> str:
        overall = _("The overall figure rests on all the rows that the tree was grown on.")
        return overall if self.tree.leaf_count == 1 else f"{self.terms.basis()} {overall}"

    def rule_columns(self) -> dict[str, str]:
        return dict.fromkeys([_("Likely from"), _("Likely to")], "")

    def counts_note(self, focus: int | None) -> list[str]:
        about = _("Figures: {subject}", subject=self.terms.subject)
        return list(filter(None, [about, self.terms.not_random()]))

    def range_end(self, value: float) -> str:
        return self.terms.bare(value)

    def sample_in_terms(self) -> str:
        found = self.terms.value.arms.range_at(0)
        return _(
            "{rows}: {arms}, a difference of {difference} (95% CI {range})",
            rows=self.counted(0),
            arms=self.terms.both_arms(0),
            difference=self.measure(found.value),
            range=self.terms.range(found),
        )

    def method_terms(self, settings: Settings) -> MethodTerms:
        error = _("squared error of the transformed outcome (Nie and Wager, 2021)")
        return MethodTerms(error, error, error)

    def method_notes(self) -> list[str]:
        intervals = (
            _("Newcombe")
            if self.terms.is_share
            else _("Welch (with no arm's variance below the pooled one)")
        )
        honesty = _(
            "The control arm was {control}. A random half of the rows chose the splits, and the "
            "other half estimated each node's difference between the arms, with a 95% interval "
            "by {name} (Athey and Imbens, 2016). Each half of a leaf needed {least} rows in each "
            "arm.",
            control=self.terms.control,
            name=intervals,
            least=FEWEST_IN_AN_ARM,
        )
        balance = _(
            "The columns that were taken as known beforehand, whether predictors or not, did not "
            "predict the arm, as befits a randomised trial."
        )
        return [honesty, self.terms.not_random() or balance]

    def score_in_terms(self, score: Score) -> tuple[str, str]:
        assert isinstance(score, EffectScore)
        if score.top is None or score.rest is None:
            return _("there was no ranking to test"), ""
        contrast = _(
            "the difference between the arms was {top} in the leaves ranked above the average "
            "({share} of rows), and {rest} in the others",
            top=self.measure(score.top),
            share=percent(score.top_share),
            rest=self.measure(score.rest),
        )
        if score.is_chance:
            return contrast, _("That contrast was not significant (one-sided, at 5%).")
        return contrast, _("That contrast was significant (one-sided, at 5%).")
