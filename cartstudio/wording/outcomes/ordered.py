"""What is said about a tree that predicts the steps of a scale."""

from collections.abc import Callable
from functools import partial

import numpy as np

from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.engines.ordered import mean_step
from cartstudio.tree.evaluation.scores import Score
from cartstudio.tree.evaluation.unseen import Lead
from cartstudio.tree.explain.split_arithmetic import working_of_number
from cartstudio.tree.outcomes.ordered import OrderedScore, OrderedValue, is_near_telling
from cartstudio.wording.basis import Where
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.charts import Scale
from cartstudio.wording.lists import answer, listing, quoted
from cartstudio.wording.numbers import decimal, percent
from cartstudio.wording.outcomes import arithmetic as sums
from cartstudio.wording.outcomes.base import MethodTerms
from cartstudio.wording.outcomes.classes.nodes import as_a_name
from cartstudio.wording.outcomes.classes.words import ClassWords
from cartstudio.wording.outcomes.headlines import Headlines, unlike_percents
from cartstudio.wording.values import class_label, share_of_class, sought_in_words

_BARELY_CLOSER = 0.95  # This is a share of the steps by which guessing is off.
_MOST_OFF_SCALE = 2


class OrderedWords(ClassWords):
    """While no class is looked for, a box names its median class, and its bar shows the mix."""

    ignored_settings = ("criterion", "priors", "costs")

    def tree_kind(self) -> str:
        return _("tree of ordered classes")

    def mix(self, node: int) -> str:
        if not self.tree.rows[node]:
            return ""
        shares = self.tree.class_value.shares(node)
        parts = (share_of_class(percent(shares[k]), self._name(k)) for k in self._present(node))
        return " · ".join(parts)

    def bars_note(self, focus: int | None) -> str:
        ends = [answer(self._name(0)), answer(self._name(len(self.tree.outcome.classes) - 1))]
        if focus is None:
            return _("Each bar runs from {first} to {last}.", first=ends[0], last=ends[1])
        first, last = ends[::-1] if self.tree.class_value.members(focus)[-1] else ends
        return _(
            "Each bar runs from {first} to {last}, and its thin line is the range to expect on "
            "new rows.",
            first=first,
            last=last,
        )

    def followed(self, shown: int) -> str:
        return self._sought(shown)

    def answer_caption(self) -> str:
        return _("the mix of answers, and the middle one")

    def evidence(self, leaf: int, interval: tuple[float, float]) -> str:
        return _("{rows}: {classes}", rows=self.counted(leaf), classes=self.mix(leaf))

    def in_brief(self, node: int, focus: int | None) -> str:
        if focus is not None:
            return super().in_brief(node, focus)
        return _("middle answer: {answer}", answer=self.answer(node))

    def make_up(self, node: int) -> str:
        if not self.tree.rows[node]:
            return super().make_up(node)
        return self._weighed(self.evidence(node, (0.0, 1.0)))

    def arrival(self, leaf: int) -> str:
        return _(
            "Segment: the middle answer of its {rows} is {answer}",
            rows=self.counted(leaf),
            answer=self.answer(leaf),
        )

    def shade_note(self, focus: int | None) -> str:
        if focus is not None:
            return super().shade_note(focus)
        if self._is_weighed:
            return _("Shade: the middle answer among the rows there, by weight.")
        return _("Shade: the middle answer among the rows there.")

    def record_answer(self, leaf: int, focus: int | None, who: str, is_real: bool) -> str:
        if focus is not None and 0 < self.tree.class_value.share_of(focus, leaf) < 1:
            return super().record_answer(leaf, focus, who, is_real)
        return _("{who}: the tree answers {answer}", who=who, answer=as_a_name(self.answer(leaf)))

    def record_support(self, leaf: int, focus: int | None, rows: str) -> str:
        if focus is not None or self.tree.class_value.share[leaf] == 1:
            return super().record_support(leaf, focus, rows)
        return _("That is the middle answer of the {rows} in its segment.", rows=rows)

    def box_footer(self, node: int, focus: int | None) -> str:
        if focus is not None:
            return super().box_footer(node, focus)
        return self.counted(node)

    def box_figure(
        self, node: int, focus: int | None, fitted: Callable[[str], str]
    ) -> tuple[str, str]:
        if focus is not None or not self.tree.is_leaf[node] or not self.tree.rows[node]:
            return super().box_figure(node, focus, fitted)
        return fitted(self.answer(node)), _("· {count}", count=int(self.tree.rows[node]))

    def score_on_file(self, score: Score) -> str:
        return ngettext(
            "Of the {count} with a true class: {phrases}.",
            "Of the {count} with a true class: {phrases}.",
            score.rows,
            phrases="; ".join(_against_guessing(self.tree, score)),
        )

    def lead(self, lead: Lead, leader: str | None) -> str:
        if leader is None:
            return _("Both are off by as many steps on the same unseen rows.")
        least, most = (decimal(each, 2) for each in sorted(lead.misses))
        return ngettext(
            "{tree} is {least} steps off on average, against {most}, on the same {count} unseen "
            "row.",
            "{tree} is {least} steps off on average, against {most}, on the same {count} unseen "
            "rows.",
            lead.rows,
            tree=leader,
            least=least,
            most=most,
        )

    def arithmetic(self, node: int, settings: Settings, beside: Tree | None = None) -> list[str]:
        working = working_of_number(self.tree, node, beside, mean_step)
        lines = [
            _("The classes count as steps 1, 2, 3 and so on."),
            _("Variance here = {sum}", sum=sums.figure(working, working.own)),
        ]
        for branch, _child, label in sums.shown_branches(self.tree, node):
            part = sums.figure(working, working.parts[branch])
            lines.append(_("{branch}: variance = {sum}", branch=label, sum=part))
        lines += sums.mean_of_branches(working)
        lines.append(_("Gain = {sum}", sum=sums.subtraction(working)))
        if self.tree.weights is not None:
            lines.append(_("Rows count by their weights."))
        return lines

    def score_phrases(self, score: Score, where: Where) -> list[str]:
        first, second = _against_guessing(self.tree, score)
        headline = _("{score} {where}", score=first, where=where.closing)
        return [headline, *([_("no better than chance")] if score.is_chance else []), second]

    def figure_names(self, focus: int | None) -> dict[str, tuple[str, str]]:
        return super().figure_names(focus) | {
            "near": (_("Within one step"), _("Adjacent accuracy")),
            "exact": (_("Exactly right"), _("Exact accuracy")),
            "miss": (_("Steps off, on average"), _("MAE")),
        }

    def figure_value(self, key: str, value: float) -> str:
        return decimal(value, 2) if key == "miss" else super().figure_value(key, value)

    def error_scale(self, highest: float) -> Scale:
        return Scale(_("Steps off, on average"), highest, text=partial(decimal, places=2))

    def errors_of_size(self, size: str, unseen: float, seen: float) -> str:
        places = {"size": size, "unseen": decimal(unseen, 2), "seen": decimal(seen, 2)}
        return _("{size}: {unseen} steps off on unseen rows, {seen} on training rows.", **places)

    def headlines(self, focus: int | None) -> Headlines:
        return OrderedHeadlines(self.tree, focus)

    def counts_note(self, focus: int | None) -> list[str]:
        median = _("Each leaf ends with its median class and its total number of rows.")
        return [*super().counts_note(focus), *([median] if focus is None else [])]

    def method_terms(self, settings: Settings) -> MethodTerms:
        loss = _("absolute error in steps")
        return MethodTerms(_("least squares on the ranks of the classes"), loss, loss)

    def score_in_terms(self, score: Score) -> tuple[str, str]:
        assert isinstance(score, OrderedScore)
        error, fit = super().score_in_terms(score)
        steps = _(
            "Each leaf predicts its median class. {near} of the predictions were within one class "
            "(best constant answer: {baseline}), and the mean absolute error was {miss} classes "
            "(overall median: {baseline_miss}).",
            near=percent(score.near, 1),
            baseline=percent(score.near_baseline, 1),
            miss=decimal(score.miss, 2),
            baseline_miss=decimal(score.baseline_miss, 2),
        )
        return error, " ".join(filter(None, [steps, fit, _off_scale_note(self.tree)]))

    def method_title(self, method: str) -> str:
        return _("{method} with ordered classes", method=method)

    def _present(self, node: int) -> list[int]:
        return list(np.flatnonzero(self.tree.counts[node]).tolist())


class OrderedHeadlines(Headlines):
    """A node is told by its median class or, if that is the root's, by a share."""

    def __init__(self, tree: Tree, focus: int | None) -> None:
        super().__init__(tree)
        self.focus = focus
        self.value = tree.class_value

    def excess(self, nodes: Ints) -> Floats:
        if self.focus is not None:
            return self.value.share_of(self.focus, nodes) - self.value.share_of(self.focus, 0)
        means = mean_step(self.tree).prediction
        return np.asarray(np.abs(means[nodes] - means[0]))

    def contrast(self, node: int, conditions: str) -> str:
        own, overall = self.value.prediction[[node, 0]].tolist()
        places = {"column": self.target, "conditions": conditions}
        # A median that lies between two commoner classes is not typical.
        if self.focus is None and own != overall and own == self.value.shares(node).argmax():
            return _(
                "{column} is typically {answer} where {conditions}, against {overall} overall",
                answer=self._name(own),
                overall=self._name(overall),
                **places,
            )
        told = self._risen_most(node) if self.focus is None else self.focus
        shares = [float(self.value.share_of(told, at)) for at in (node, 0)]
        share, of_all = unlike_percents(*shares)
        return _(
            "{column} is {answer} in {share} of cases where {conditions}, against {overall} "
            "overall",
            answer=self._sought(told),
            share=share,
            overall=of_all,
            **places,
        )

    def overall(self) -> str:
        return _(
            "{column} is typically {answer}, and the tree asks no question",
            column=self.target,
            answer=self._name(int(self.value.prediction[0])),
        )

    def checked(self, score: Score, where: str) -> str:
        first, second = _against_guessing(self.tree, score)
        told = _("{first} {where}; {second}.", first=first, where=where, second=second)
        if ranking := self._ranking(score, where):
            told = " ".join([ranking, _("{note}.", note=first)])
        return " ".join(filter(None, [told, _off_scale_note(self.tree)]))

    def _ranking(self, score: Score, where: str) -> str:
        """How well the tree ranks, where one answer is so common that its answers barely gain."""
        assert isinstance(score, OrderedScore) and isinstance(self.value, OrderedValue)
        if score.is_chance or score.tested_auc is None:
            return ""
        if score.miss < _BARELY_CLOSER * score.baseline_miss:
            return ""
        tested = self.value.halving if score.looking_for is None else score.looking_for
        return _(
            "It ranks a case of {answer} above another case {share} of the time {where}; a guess "
            "would get {half}.",
            answer=self._sought(tested),
            share=percent(score.tested_auc),
            where=where,
            half=percent(0.5),
        )

    def verdict(self, score: Score, where: str) -> str:
        assert isinstance(score, OrderedScore)
        if _is_near_telling(self.tree):
            return _(
                "The tree is within one step {near} of the time {where}, against {baseline} for "
                "always answering {answer}",
                near=percent(score.near),
                where=where,
                baseline=percent(score.near_baseline),
                answer=self._name(score.near_guess),
            )
        return _(
            "The tree is {miss} steps off on average {where}, against {baseline} for always "
            "answering {answer}",
            miss=decimal(score.miss, 2),
            where=where,
            baseline=decimal(score.baseline_miss, 2),
            answer=self._name(int(self.value.prediction[0])),
        )

    def _risen_most(self, node: int) -> int:
        members = self.value.members(np.arange(len(self.value.classes)))
        return int((members @ (self.value.shares(node) - self.value.shares(0))).argmax())

    def _name(self, number: int) -> str:
        name = class_label(self.tree.schema.target, number)
        return quoted(name, len(name))

    def _sought(self, number: int) -> str:
        return sought_in_words(self.tree.schema.target, number, self._name(number))


def _is_near_telling(tree: Tree) -> bool:
    return is_near_telling(len(tree.schema.target.classes))


def _against_guessing(tree: Tree, score: Score) -> list[str]:
    """Return the two scores, each beside that of the best single answer."""
    assert isinstance(score, OrderedScore)
    near = _(
        "{share} within one step (guessing: {baseline})",
        share=percent(score.near),
        baseline=percent(score.near_baseline),
    )
    exact = _(
        "{share} exactly right (guessing: {baseline})",
        share=percent(score.right),
        baseline=percent(score.baseline),
    )
    off = _(
        "{miss} steps off on average (guessing: {baseline})",
        miss=decimal(score.miss, 2),
        baseline=decimal(score.baseline_miss, 2),
    )
    return [near, exact] if _is_near_telling(tree) else [off, exact]


def _off_scale_note(tree: Tree) -> str:
    if not (answers := tree.schema.target.off_scale):
        return ""
    names = listing([quoted(each) for each in answers], most=_MOST_OFF_SCALE)
    return _("Left out, as off the scale: {answers}.", answers=names)
