"""What is said of a whole tree of classes: its splits, scores, charts and method."""

from functools import partial

import numpy as np

from cartstudio.project.assessment import Assessment
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.class_scores import ClassScore
from cartstudio.tree.evaluation.figures import ScoredRows
from cartstudio.tree.evaluation.scores import TOP_SHARE, Score
from cartstudio.tree.evaluation.unseen import Lead
from cartstudio.tree.explain.cut_off import Flagging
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
from cartstudio.wording.lists import answer
from cartstudio.wording.names import readable
from cartstudio.wording.numbers import decimal, percent
from cartstudio.wording.outcomes import arithmetic as sums
from cartstudio.wording.outcomes.acting import ActingWords
from cartstudio.wording.outcomes.base import MethodTerms
from cartstudio.wording.outcomes.classes.headlines import ClassHeadlines
from cartstudio.wording.outcomes.classes.nodes import ClassNodeWords
from cartstudio.wording.outcomes.headlines import Headlines


class ClassWords(ClassNodeWords):
    def tree_kind(self) -> str:
        return _("classification tree")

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

    def arithmetic(self, node: int, settings: Settings, beside: Tree | None = None) -> list[str]:
        is_entropy = settings.uses_entropy
        working = working_of_classes(self.tree, node, is_entropy, beside)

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

    def acting(self, project: Project, top: Flagging) -> ActingWords:
        # The words for figures and segments stand on these, so they cannot be imported first.
        from cartstudio.wording.outcomes.classes.acting import HitActing

        return HitActing(project, top)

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
            "{accuracy}: {share} right on the {count} row it was grown on, which can flatter it.",
            "{accuracy}: {share} right on the {count} rows it was grown on, which can flatter it.",
            self.tree.rows[0],
            accuracy=_("Training accuracy at the cut-off")
            if assessment.flagging
            else _("Training accuracy"),
            share=percent(assessment.training_accuracy),
        )

    def rule_columns(self) -> dict[str, str]:
        right = pgettext("the share of correct answers", "Right")
        return dict.fromkeys([right, _("Likely from"), _("Likely to")], "0.0%")

    def counts_note(self, focus: int | None) -> list[str]:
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


def _formula(weights: Floats, is_entropy: bool) -> list[str]:
    """Return the impurity written out, unless the rows are pure or have too many classes."""
    if not 1 < np.count_nonzero(weights) <= MOST_TERMS:
        return []
    shares = [sums.fraction(weight, weights.sum()) for weight in weights[weights > 0]]
    if is_entropy:
        return ["−" + " − ".join(f"{share} × ln({share})" for share in shares)]
    return [" − ".join(["1", *(f"({share})²" for share in shares)])]
