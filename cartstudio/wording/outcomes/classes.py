"""What is said about a tree that predicts classes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from cartstudio.data import hints
from cartstudio.project.assessment import Assessment
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.evaluation.class_scores import ClassScore
from cartstudio.tree.evaluation.figures import ScoredRows
from cartstudio.tree.evaluation.scores import TOP_SHARE, Score
from cartstudio.tree.evaluation.unseen import Lead
from cartstudio.tree.explain.segments import Segments
from cartstudio.tree.explain.split_arithmetic import (
    MOST_TERMS,
    gain_for_each_row,
    gain_places,
    working_of_classes,
)
from cartstudio.wording.basis import Where
from cartstudio.wording.catalogue import _, ngettext, pgettext
from cartstudio.wording.charts import (
    Chart,
    Scale,
    calibration_chart,
    gains_chart,
    lift_chart,
    roc_chart,
)
from cartstudio.wording.lists import answer, listing, named, one_word, shorten
from cartstudio.wording.names import column_name, readable
from cartstudio.wording.numbers import decimal, fine_percent, percent, signed
from cartstudio.wording.outcomes import arithmetic as sums
from cartstudio.wording.outcomes.base import MethodTerms, OutcomeWords
from cartstudio.wording.outcomes.headlines import ClassHeadlines, Headlines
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


class ClassWords(OutcomeWords):
    """A share that is weighed is not one "of" the rows as counted, so it is worded otherwise."""

    def tree_kind(self) -> str:
        return _("classification tree")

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
        """The share of the class that is predicted, and its rows: `80% of 120 rows`."""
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

    def answered(self, rows: int) -> str:
        return ngettext("Classified {count} row.", "Classified {count} rows.", rows)

    def score_on_file(self, score: Score) -> str:
        assert isinstance(score, ClassScore)
        return ngettext(
            "The tree is {right} right on the {count} with a true class, where always answering "
            "{answer} would get {baseline}.",
            "The tree is {right} right on the {count} with a true class, where always answering "
            "{answer} would get {baseline}.",
            score.rows,
            right=percent(score.right),
            answer=answer(self._name(score.commonest)),
            baseline=percent(score.baseline),
        )

    def lead(self, lead: Lead, leader: str | None) -> str:
        if leader is None:
            return _("Both get as many of the same unseen rows right.")
        if lead.weighing is None:
            return ngettext(
                "{tree} gets {count} more row right of the same {rows} unseen ones.",
                "{tree} gets {count} more rows right of the same {rows} unseen ones.",
                round(abs(lead.gain) * lead.rows),
                tree=leader,
                rows=lead.rows,
            )
        return ngettext(
            "{tree} gets {share} more right of the same {count} unseen row.",
            "{tree} gets {share} more right of the same {count} unseen rows.",
            lead.rows,
            tree=leader,
            share=percent(abs(lead.gain)),
        )

    def gain(self, node: int, gain: float) -> str:
        drop = gain_for_each_row(self.tree, node, gain)
        return decimal(drop, gain_places(drop))

    def arithmetic(self, node: int, settings: Settings) -> list[str]:
        is_entropy = settings.uses_entropy
        working = working_of_classes(self.tree, node, is_entropy)

        def worked(weights: Floats, impurity: float) -> str:
            return " = ".join([*_formula(weights, is_entropy), sums.figure(working, impurity)])

        own = worked(working.weights.sum(axis=0), working.own)
        if is_entropy:
            lines = [_("Entropy here = {sum}", sum=own)]
        else:
            lines = [_("Gini here = {sum}", sum=own)]
        for branch, _child, label in sums.shown_branches(self.tree, node):
            part = worked(working.weights[branch], working.parts[branch])
            if is_entropy:
                lines.append(_("{branch}: entropy = {sum}", branch=label, sum=part))
            else:
                lines.append(_("{branch}: Gini = {sum}", branch=label, sum=part))
        lines += sums.mean_of_branches(working)
        lines.append(_("Gain = {sum}", sum=sums.subtraction(working)))
        if not self.tree.schema.loss.is_plain:
            lines.append(_("Rows are weighted by the class shares and costs."))
        elif self.tree.weights is not None:
            lines.append(_("Rows count by their weights."))
        return lines

    def score_phrases(self, score: Score, where: Where) -> list[str]:
        assert isinstance(score, ClassScore)
        right = percent(score.right)
        guess = {"answer": answer(self._name(score.commonest)), "share": percent(score.baseline)}
        headline = _("{right} right {where}", right=right, where=where.closing)
        remarks = [_("always answering {answer} would get {share}", **guess)]
        if score.is_chance:
            remarks.insert(0, _("no better than chance"))
        elif score.top_recall is not None and score.looking_for is not None:
            headline = _(
                "{where}, the likeliest {top} hold {share} of all {answer}",
                where=where.opening,
                top=percent(TOP_SHARE),
                share=percent(score.top_recall),
                answer=self._sought(score.looking_for),
            )
            remarks = [
                _(
                    "{right} right; always answering {answer} would get {share}",
                    right=right,
                    **guess,
                )
            ]
        if score.rarest_found is not None:
            rarest = {"share": percent(score.rarest_found), "answer": self._name(score.rarest)}
            remarks.insert(0, _("finds {share} of {answer} rows", **rarest))
        return [headline, *remarks]

    def boosted_lead(self, boosted: str, own: str, focus: int | None) -> str:
        if focus is None:
            return _(
                "A model that cannot be drawn would get {boosted} right; this tree gets {own}.",
                boosted=boosted,
                own=own,
            )
        return _(
            "A model that cannot be drawn would find {boosted} in its likeliest {top}; this tree "
            "finds {own}.",
            boosted=boosted,
            top=percent(TOP_SHARE),
            own=own,
        )

    def figure_names(self, focus: int | None) -> dict[str, tuple[str, str]]:
        accuracy = {"accuracy": (_("Right in all"), _("Accuracy"))}
        if focus is None:
            return accuracy
        return accuracy | {
            "sensitivity": (
                _("Found, of all {answer}", answer=self._sought(focus)),
                _("Sensitivity"),
            ),
            "specificity": (_("Others passed over"), _("Specificity")),
            "ppv": (_("Right when flagged"), _("Positive predictive value")),
            "npv": (_("Right when not flagged"), _("Negative predictive value")),
            "auc": (_("How well it ranks"), _("AUC")),
        }

    def figure_value(self, key: str, value: float) -> str:
        return decimal(value, 2) if key == "auc" else percent(value)

    def chart_kinds(self) -> dict[str, str]:
        return {
            "sizes": _("Mistakes by size"),
            "roc": _("ROC curve"),
            "gains": _("Gains"),
            "lift": _("Lift"),
            "calibration": _("Calibration"),
        }

    def error_scale(self, highest: float) -> Scale:
        return Scale(_("Wrong"), highest, text=partial(percent, places=0))

    def errors_of_size(self, size: str, unseen: float, seen: float) -> str:
        places = {"size": size, "unseen": percent(unseen, 1), "seen": percent(seen, 1)}
        return _("{size}: {unseen} wrong on unseen rows, {seen} on training rows.", **places)

    def unseen_chart(self, review: Review, kind: str) -> Chart | None:
        assert isinstance(review.unseen, ScoredRows)
        tally = review.unseen.outcomes.tally
        wanted = review.wanted
        if wanted is None or tally.auc(wanted) is None:
            return None
        name = self._sought(wanted)
        if kind == "calibration":
            return calibration_chart(tally, wanted, name, review.unseen.independent_rows(wanted))
        catch = review.flagging.catch if review.flagging else None
        if kind == "roc":
            return roc_chart(tally, wanted, name, catch)
        make = {"gains": gains_chart, "lift": lift_chart}[kind]
        return make(review.tally_by_segment(), wanted, name, catch)

    def headlines(self, focus: int | None) -> Headlines:
        return ClassHeadlines(self.tree, focus)

    def shareable_charts(self, project: Project) -> list[Chart]:
        if project.assessment.gains is None:
            return []
        top = project.assessment.top_segments
        review = Review.of(project.with_cut_off(top.cut_off if top and top.count else None))
        return [chart for kind in ("gains", "roc") if (chart := self.unseen_chart(review, kind))]

    def training_fit(self, assessment: Assessment) -> str:
        return ngettext(
            "{accuracy}: {share} right on the {count} row it was grown on, which flatters it.",
            "{accuracy}: {share} right on the {count} rows it was grown on, which flatters it.",
            self.tree.rows[0],
            accuracy=_("Training accuracy at the cut-off")
            if assessment.flagging
            else _("Training accuracy"),
            share=percent(assessment.training_accuracy),
        )

    def rule_columns(self) -> dict[str, str]:
        right = pgettext("the share of correct answers", "Right")
        return dict.fromkeys([right, _("Likely from"), _("Likely to")], "0.0%")

    def counts_note(self) -> list[str]:
        return [_("Counts: rows by {column}", column=readable(self.tree.schema.target.name))]

    def method_terms(self, settings: Settings) -> MethodTerms:
        criterion = _("entropy") if settings.uses_entropy else _("the Gini index")
        if settings.method == "c4.5":
            criterion = _("gain ratio")
        return MethodTerms(
            criterion, pgettext("the share of mistakes", "error"), _("Brier score and error")
        )

    def score_in_terms(self, score: Score) -> tuple[str, str]:
        assert isinstance(score, ClassScore)
        shares = {"right": percent(score.right, 1), "baseline": percent(score.baseline, 1)}
        error = _("accuracy was {right} (majority class: {baseline})", **shares)
        if score.auc is None or score.looking_for is None:
            return error, ""
        places = {"answer": self._sought(score.looking_for), "area": decimal(score.auc, 2)}
        return error, _("The area under the ROC curve for {answer} was {area}.", **places)

    @property
    def _is_weighed(self) -> bool:
        return self.tree.class_value.weighing is not None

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


def _formula(weights: Floats, is_entropy: bool) -> list[str]:
    """The impurity written out, unless the rows are pure or have too many classes."""
    if not 1 < np.count_nonzero(weights) <= MOST_TERMS:
        return []
    shares = [sums.fraction(weight, weights.sum()) for weight in weights[weights > 0]]
    if is_entropy:
        return ["−" + " − ".join(f"{share} × ln({share})" for share in shares)]
    return [" − ".join(["1", *(f"({share})²" for share in shares)])]


def as_a_name(name: str) -> str:
    """Without quotes, a class such as `no` or `well done` would read as part of the sentence."""
    return one_word(name) if name.isalpha() and len(name) > 3 else named(name)
