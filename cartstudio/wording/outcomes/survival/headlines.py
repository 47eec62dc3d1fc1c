"""The sentences that sum up a tree of the time to an event."""

import numpy as np

from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.scores import Score
from cartstudio.tree.outcomes.survival.scores import SurvivalScore
from cartstudio.wording.catalogue import _
from cartstudio.wording.numbers import percent
from cartstudio.wording.outcomes.headlines import Headlines
from cartstudio.wording.outcomes.survival.times import Times, event_name, share_text, survival_value


def score_places(score: Score) -> dict[str, str]:
    """Return the figures that a sentence on the score is filled with."""
    assert isinstance(score, SurvivalScore)
    shares = {"right": score.concordance, "low": score.low, "high": score.high, "half": 0.5}
    return {name: percent(share) for name, share in shares.items()}


class SurvivalHeadlines(Headlines):
    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self._value = survival_value(tree)
        self._places = {
            "time": Times(tree.schema.target).horizon,
            "event": event_name(tree),
            "overall": share_text(self._value, 0),
        }

    def goes_by_rank(self, score: Score) -> bool:
        return True

    def excess(self, nodes: Ints) -> Floats:
        shares = self._value.prediction
        return np.asarray(shares[nodes] - shares[0])

    def contrast(self, node: int, conditions: str) -> str:
        return _(
            "By {time}, {event} reaches {share} where {conditions}, against {overall} overall",
            share=share_text(self._value, node),
            conditions=conditions,
            **self._places,
        )

    def overall(self) -> str:
        return _(
            "By {time}, {event} reaches {overall}, and the tree asks no question", **self._places
        )

    def checked(self, score: Score, where: str) -> str:
        return _(
            "Of two rows, it tells which has it first {right} of the time {where} (likely {low} "
            "to {high}); a guess gets {half}.",
            where=where,
            **score_places(score),
        )

    def verdict(self, score: Score, where: str) -> str:
        places = score_places(score)
        return _(
            "Of two rows, the tree tells which has the event first {right} of the time {where}, "
            "against {half} for a guess",
            where=where,
            right=places["right"],
            half=places["half"],
        )
