"""What is said about a tree that predicts a number."""

from collections.abc import Callable

import numpy as np

from cartstudio.project.assessment import Assessment
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.number_scores import NumberScore, Residuals, training_explained
from cartstudio.tree.evaluation.scores import Score
from cartstudio.tree.evaluation.unseen import Lead
from cartstudio.tree.explain.segments import Segments
from cartstudio.tree.explain.split_arithmetic import drop_in_squares, working_of_number
from cartstudio.wording.basis import Where
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.charts import Chart, actual_chart, averages_chart
from cartstudio.wording.lists import named, shorten
from cartstudio.wording.names import column_name, target_name
from cartstudio.wording.numbers import decimal, percent
from cartstudio.wording.outcomes import arithmetic as sums
from cartstudio.wording.outcomes.base import MethodTerms, OutcomeWords
from cartstudio.wording.outcomes.headlines import Headlines
from cartstudio.wording.values import entry_text, mean_text, range_text


class NumberWords(OutcomeWords):
    ignored_settings = ("criterion", "priors")

    def own_choices(self, setting: str) -> dict[str | None, str]:
        return {"auto": _("Best at averages")} if setting == "prune" else {}

    def tree_kind(self) -> str:
        return _("regression tree")

    def answer(self, node: int) -> str:
        return self.measure(self.tree.mean_value.prediction[node])

    def measure(self, value: float) -> str:
        return mean_text(self.tree.mean_value, value)

    def typical_range(self, node: int) -> str:
        quantiles = self.tree.mean_value.quantiles[node]
        return range_text(self.measure(quantiles[0]), self.measure(quantiles[-1]))

    def evidence(self, leaf: int, interval: tuple[float, float]) -> str:
        rows = int(self.tree.rows[leaf])
        typical = range_text(*map(self.measure, interval))
        if self._is_weighed:
            return ngettext(
                "weighted average of {count} row; typically {range}",
                "weighted average of {count} rows; typically {range}",
                rows,
                range=typical,
            )
        return ngettext(
            "average of {count} row; typically {range}",
            "average of {count} rows; typically {range}",
            rows,
            range=typical,
        )

    def in_brief(self, node: int, focus: int | None) -> str:
        if self._is_weighed:
            return _("weighted average {mean}", mean=self.answer(node))
        return _("average {mean}", mean=self.answer(node))

    def make_up(self, node: int) -> str:
        if not self.tree.rows[node]:
            return self.counted(node)
        if self._is_weighed:
            return _("{rows}: weighted average {mean}, typically {range}", **self._facts(node))
        return _("{rows}: average {mean}, typically {range}", **self._facts(node))

    def arrival(self, leaf: int) -> str:
        told = self._facts(leaf)
        if self._is_weighed:
            return _("Segment: {mean} is the weighted average of {rows}, typically {range}", **told)
        return _("Segment: {mean} is the average of {rows}, typically {range}", **told)

    def _facts(self, node: int) -> dict[str, str]:
        rows = self.counted(node)
        return {"rows": rows, "mean": self.answer(node), "range": self.typical_range(node)}

    def weighing_note(self) -> str:
        return _("Averages by weight") if self._is_weighed else ""

    def shade_note(self, focus: int | None) -> str:
        name = target_name(self.tree)
        if self._is_weighed:
            return _("Shade: average {column} among the rows there, by weight.", column=name)
        return _("Shade: average {column} among the rows there.", column=name)

    def record_answer(self, leaf: int, focus: int | None, who: str, is_real: bool) -> str:
        column = shorten(column_name(self.tree, self.tree.schema.target.name), 40)
        places = {"who": who, "column": column, "mean": self.answer(leaf)}
        # Translators: "who" is a phrase such as "This customer" or "Row 12".
        return _("{who}: {column} is about {mean}", **places)

    def record_support(self, leaf: int, focus: int | None, rows: str) -> str:
        typical = self.typical_range(leaf)
        return _("Its segment has {rows}, typically {range}.", rows=rows, range=typical)

    def truth(self, data: Dataset, row: int) -> str:
        assert data.outcomes is not None
        if not np.isfinite(data.outcomes[row]):
            return _("Its true value is blank.")
        value = entry_text(self.tree.mean_value.column, float(data.outcomes[row]))
        return _("It really is {answer}.", answer=value)

    def would_be(self, leaf: int, focus: int | None) -> str:
        return _("about {number}", number=self.answer(leaf))

    def box_footer(self, node: int, focus: int | None) -> str:
        rows = self.counted(node)
        return rows if self.tree.is_leaf[node] else f"{self.answer(node)} · {rows}"

    def box_figure(
        self, node: int, focus: int | None, fitted: Callable[[str], str]
    ) -> tuple[str, str]:
        counted = self.counted(node) if self.tree.rows[node] else _("no rows")
        return self.answer(node), f"· {counted}"

    def segment_headings(self, segments: Segments) -> tuple[str, str]:
        name = target_name(self.tree)
        return _("Average {column}", column=name), _("Typical range")

    def brief_heading(self, segments: Segments) -> str:
        return _("Average")

    def scored_heading(self, segments: Segments) -> str:
        return _("Predicted")

    def running_shares(self, segments: Segments, at: int) -> list[tuple[str, float]]:
        so_far = segments.found_so_far
        return [
            (_("Share of total"), so_far[at] - (so_far[at - 1] if at else 0)),
            (_("Rows so far"), segments.rows_so_far[at]),
            (_("Total so far"), so_far[at]),
        ]

    def measure_subject(self, focus: int | None) -> str:
        return _("The average of {column}", column=named(target_name(self.tree)))

    def measure_name(self, focus: int | None) -> str:
        return _("average {column}", column=target_name(self.tree))

    def measure_phrase(self, value: float, focus: int | None) -> str:
        return _("an average of {mean}", mean=self.measure(value))

    def trend(self, is_up: bool) -> str:
        return _("average up") if is_up else _("average down")

    def score_on_file(self, score: Score) -> str:
        assert isinstance(score, NumberScore)
        return ngettext(
            "The tree is typically {miss} off on the {count} with a true value, where always "
            "answering the average would be {baseline} off.",
            "The tree is typically {miss} off on the {count} with a true value, where always "
            "answering the average would be {baseline} off.",
            score.rows,
            miss=self.measure(score.miss),
            baseline=self.measure(score.baseline_miss),
        )

    def lead(self, lead: Lead, leader: str | None) -> str:
        closer, further = map(self.measure, sorted(lead.misses))
        if leader is None:
            return ngettext(
                "Both are typically {miss} off on the same {count} unseen row.",
                "Both are typically {miss} off on the same {count} unseen rows.",
                lead.rows,
                miss=closer,
            )
        return ngettext(
            "{tree} is typically {gain} closer on the same {count} unseen row ({closer} off, "
            "against {further}).",
            "{tree} is typically {gain} closer on the same {count} unseen rows ({closer} off, "
            "against {further}).",
            lead.rows,
            tree=leader,
            gain=self.measure(abs(lead.gain)),
            closer=closer,
            further=further,
        )

    def arithmetic(self, node: int, settings: Settings, beside: Tree | None = None) -> list[str]:
        tree = self.tree
        working = working_of_number(tree, node, beside)
        mean = float(tree.mean_value.prediction[node])
        sign = "+" if round(mean, tree.mean_value.places(mean)) < 0 else "−"
        distance = f"{shorten(target_name(tree), 24)} {sign} {self.measure(abs(mean))}"
        lines = [
            _(
                "Squared error here = average of ({distance})² = {error}",
                distance=distance,
                error=sums.figure(working, working.own),
            )
        ]
        for branch, child, label in sums.shown_branches(tree, node):
            lines.append(
                _(
                    "{branch} (average {mean}): squared error = {error}",
                    branch=label,
                    mean=self.answer(child),
                    error=sums.figure(working, working.parts[branch]),
                )
            )
        lines += sums.mean_of_branches(working)
        share = self.gain(node, drop_in_squares(tree, node))
        gain = sums.subtraction(working)
        lines.append(_("Gain = {sum} ({share} of the error here)", sum=gain, share=share))
        if self._is_weighed:
            lines.append(_("Rows count by their weights."))
        return lines

    def bars_hint(self) -> str:
        return _("Colour is the average.")

    def why_gains_lose(self) -> str:
        return _(
            "Cuts are rounded, and a gain that rests on a few rows or extremes is passed over."
        )

    def why_rival_lost(self) -> str:
        return _("The rival gains more, but it owes that to a few extreme values.")

    def score_phrases(self, score: Score, where: Where) -> list[str]:
        assert isinstance(score, NumberScore)
        baseline = self.measure(score.baseline_miss)
        phrases = [
            _("Typically {miss} off {where}", miss=self.measure(score.miss), where=where.closing),
            _("always answering the average would be {miss} off", miss=baseline),
        ]
        if score.is_chance:
            phrases.insert(1, _("no better than chance"))
        elif score.explained is not None and score.explained < 0:
            share = percent(score.explained)
            phrases.append(
                _("explains {share}, which is less than none of the variation", share=share)
            )
        elif score.explained is not None:
            phrases.append(_("explains {share} of the variation", share=percent(score.explained)))
        return phrases

    def boosted_lead(self, boosted: str, own: str, focus: int | None) -> str:
        return _(
            "A model that cannot be drawn would explain {boosted} of the variation; this tree "
            "explains {own}.",
            boosted=boosted,
            own=own,
        )

    def figure_names(self, focus: int | None) -> dict[str, tuple[str, str]]:
        return {
            "mae": (_("Typical miss"), _("MAE")),
            "baseline_mae": (_("Miss of the average"), _("Baseline MAE")),
            "rmse": (_("Miss, stressing big ones"), _("RMSE")),
            "r2": (_("Variation explained"), _("R²")),
        }

    def figure_value(self, key: str, value: float) -> str:
        if key != "r2":
            return self.measure(value)
        share = round(value, 9)  # A root explains nothing, but for rounding.
        return percent(share, 0 if share < 0 else None)

    def chart_kinds(self) -> dict[str, str]:
        return {"actual": _("Predicted against actual"), "sizes": _("Mistakes by size")}

    def unseen_chart(self, review: Review, kind: str) -> Chart | None:
        assert isinstance(review.unseen, Residuals)
        return actual_chart(review.unseen, self.tree)

    def headlines(self, focus: int | None) -> Headlines:
        return NumberHeadlines(self.tree)

    def shareable_charts(self, project: Project) -> list[Chart]:
        if (unseen := project.assessment.unseen()) is None:
            return []
        assert isinstance(unseen, Residuals)
        return [averages_chart(unseen, self.tree)]

    def training_fit(self, assessment: Assessment) -> str:
        return ngettext(
            "It explains {share} of the variation in the {count} row it was grown on, which "
            "can flatter it.",
            "It explains {share} of the variation in the {count} rows it was grown on, which "
            "can flatter it.",
            self.tree.rows[0],
            share=percent(training_explained(self.tree)),
        )

    def rule_columns(self) -> dict[str, str]:
        return dict.fromkeys([_("Typically from"), _("Typically to")], "")

    def method_terms(self, settings: Settings) -> MethodTerms:
        error = _("squared error")
        return MethodTerms(error, error, error)

    def score_in_terms(self, score: Score) -> tuple[str, str]:
        assert isinstance(score, NumberScore)
        misses = {"miss": self.measure(score.miss), "baseline": self.measure(score.baseline_miss)}
        error = _("the mean absolute error was {miss} (baseline: {baseline})", **misses)
        if score.explained is None:
            return error, ""
        return error, _("R² was {share}.", share=decimal(score.explained, 2))


class NumberHeadlines(Headlines):
    def excess(self, nodes: Ints) -> Floats:
        means = self.tree.mean_value.prediction
        return np.asarray(means[nodes] - means[0])

    def contrast(self, node: int, conditions: str) -> str:
        return _(
            "{column} averages {mean} where {conditions}, against {overall} overall",
            column=self.target,
            mean=self._mean(node),
            conditions=conditions,
            overall=self._mean(0),
        )

    def overall(self) -> str:
        return _(
            "{column} averages {mean}, and the tree asks no question",
            column=self.target,
            mean=self._mean(0),
        )

    def checked(self, score: Score, where: str) -> str:
        assert isinstance(score, NumberScore)
        return _(
            "Typically {miss} off {where}; always answering the average would be {baseline} off.",
            miss=mean_text(self.tree.mean_value, score.miss),
            where=where,
            baseline=mean_text(self.tree.mean_value, score.baseline_miss),
        )

    def verdict(self, score: Score, where: str) -> str:
        assert isinstance(score, NumberScore)
        return _(
            "The tree is typically {miss} off {where}, against {baseline} for always answering "
            "the average",
            miss=mean_text(self.tree.mean_value, score.miss),
            where=where,
            baseline=mean_text(self.tree.mean_value, score.baseline_miss),
        )

    def _mean(self, node: int) -> str:
        return mean_text(self.tree.mean_value, self.tree.mean_value.prediction[node])
