"""The sentences that sum up a tree of two arms."""

from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.scores import Score
from cartstudio.tree.outcomes.effect.scores import EffectScore
from cartstudio.wording.catalogue import _
from cartstudio.wording.numbers import percent
from cartstudio.wording.outcomes.effect.terms import Terms
from cartstudio.wording.outcomes.headlines import Headlines
from cartstudio.wording.values import range_text


class EffectHeadlines(Headlines):
    leads_with_overall = True

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self.terms = Terms(tree)

    def overall(self) -> str:
        terms = self.terms
        found = terms.value.arms.range_at(0)
        places = {"treatment": terms.treatment, "subject": terms.subject}
        if not terms.is_effect:
            return _(
                "The group with {treatment} differs in {subject} by {difference} overall",
                difference=terms.with_range(0),
                **places,
            )
        if not found.is_clear:
            return _(
                "{treatment} has no clear effect on {subject} overall: {difference}",
                difference=terms.with_range(0),
                **places,
            )
        ends = sorted([abs(found.low), abs(found.high)])
        places |= {"size": terms.size(found.value), "range": range_text(*map(terms.digits, ends))}
        if found.value > 0:
            return _("{treatment} raises {subject} by {size} overall (likely {range})", **places)
        return _("{treatment} lowers {subject} by {size} overall (likely {range})", **places)

    def excess(self, nodes: Ints) -> Floats:
        value = self.terms.value
        return value.yields(nodes, None) - value.benefit(0).value

    def contrast(self, node: int, conditions: str) -> str:
        return _(
            "The difference is {difference} where {conditions}, against {overall} overall",
            difference=self.terms.difference(self.terms.value.prediction[node]),
            conditions=conditions,
            overall=self.terms.difference(self.terms.value.prediction[0]),
        )

    def one_box(self) -> str:
        return _(
            "{subject}: {arms} ({control}). No segment is shown to differ.",
            subject=self.terms.subject,
            arms=self.terms.both_arms(0),
            control=self.terms.control,
        )

    def only_guessing(self) -> str:
        return _("The tree has one box, so there is no ranking to check")

    def no_better_than_chance(self) -> str:
        return _("The ranking of the segments could well be luck")

    def goes_by_rank(self, score: Score) -> bool:
        return True

    def checked(self, score: Score, where: str) -> str:
        assert isinstance(score, EffectScore)
        if self.tree.leaf_count == 1:
            return self.one_box()
        return _("{note}.", note=self.verdict(score, where))

    def verdict(self, score: Score, where: str) -> str:
        assert isinstance(score, EffectScore)
        if score.top is None or score.rest is None:
            return _("The ranking cannot be checked {where}, for want of both groups", where=where)
        places = {
            "where": where,
            "top": self.terms.difference(score.top),
            "share": percent(score.top_share),
            "rest": self.terms.bare(score.rest),
        }
        if score.is_chance:
            return _(
                "The ranking is not borne out {where}: {top} in the top {share}, against {rest} "
                "in the rest",
                **places,
            )
        return _(
            "The ranking holds {where}: {top} in the top {share}, against {rest} in the rest",
            **places,
        )
