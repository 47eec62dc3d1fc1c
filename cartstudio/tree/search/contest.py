"""Whether the search has found a better tree than the ordinary one, under the same rules.

Only the training rows have a say, so each fold holds the same contest among its own trees.
"""

from dataclasses import dataclass

import numpy as np

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.growing.evidence import EvidenceRule, deviance
from cartstudio.tree.growing.grower import OnProgress
from cartstudio.tree.growing.sizing import (
    as_judged,
    evidence_path,
    readable_leaves,
    usual_price,
    with_recommended,
)
from cartstudio.tree.search.rounding import with_round_cuts

_WORTH_A_CHANGE = 0.01  # A better tree adds this share to what the ordinary one gains.


@dataclass(frozen=True, eq=False)
class Contest:
    ordinary: Tree
    rule: EvidenceRule
    data: Dataset  # Unlike the rule's, its outcomes are never clipped.
    settings: Settings
    report: OnProgress

    def by_mistakes(self, annealed: list[Tree]) -> Tree:
        """Return the winner for many classes, which is the tree that makes fewer mistakes."""
        rival = self._best_annealed(annealed)
        own, theirs = (tree.node_value.risk[tree.leaves].sum() for tree in (self.ordinary, rival))
        gained = self.ordinary.node_value.risk[0] - own
        return rival if self._wins(rival, own - theirs, gained) else self.ordinary

    def by_answers(self, annealed: list[Tree], pupils: list[Tree], boosted: Floats) -> Tree:
        """Return the winner for two classes or a number.

        The training rows favour whichever tree was fitted to their luck. So an annealed tree pays
        twice for each split, and a pupil is judged by the boosted model's answers.
        """
        rival = self._best_annealed(annealed)
        lead = self._net_evidence(rival) - self._net_evidence(self.ordinary)
        if rival.size > 1 and lead > self._price_of(rival):
            return rival
        if self.ordinary.size == 1:
            return self.ordinary
        price = self.data.engine.search_loss.pupil_price(self.rule)
        pupil = self._pruned(self._within_cap(pupils)[-1], price)
        left = deviance(as_judged(self.ordinary, self.rule))
        lead = self._misfit(self.ordinary, boosted) - self._misfit(pupil, boosted)
        gained = left[0] - left[self.ordinary.leaves].sum()
        return pupil if self._wins(pupil, lead, gained) else self.ordinary

    def _wins(self, rival: Tree, lead: float, gained: float) -> bool:
        """No lead is enough if the ordinary tree has more evidence than luck could give it."""
        behind = self._evidence(self.ordinary) - self._evidence(rival)
        return lead > _WORTH_A_CHANGE * gained and behind <= self._price_of(self.ordinary)

    def _best_annealed(self, annealed: list[Tree]) -> Tree:
        """Return the one whose evidence most exceeds its price, or the ordinary tree if there is
        none.
        """
        price = usual_price(self.rule)
        paths = (evidence_path(tree, self.rule) for tree in annealed)
        trees = self._within_cap([path.at_alpha(price) for path in paths])
        if not trees:
            return self.ordinary
        best = max(trees, key=self._net_evidence)
        best = with_round_cuts(best, self.data, self.rule, self.settings, self.report)
        return self._pruned(best, price)

    def _within_cap(self, trees: list[Tree]) -> list[Tree]:
        """The cap gives way only as far as it did for the ordinary tree."""
        most = max(readable_leaves(self.ordinary), self.ordinary.leaf_count)
        return [tree for tree in trees if tree.leaf_count <= most]

    def _pruned(self, tree: Tree, price: float) -> Tree:
        path = evidence_path(as_judged(tree, self.rule), self.rule)
        path = with_recommended(path, self.rule, price).mapped(lambda _: tree)
        return path.tree(path.recommended or 0)

    def _evidence(self, tree: Tree) -> float:
        return float(self.rule.evidence(as_judged(tree, self.rule)).sum())

    def _price_of(self, tree: Tree) -> float:
        return usual_price(self.rule) * (tree.size - tree.leaf_count)

    def _net_evidence(self, tree: Tree) -> float:
        return self._evidence(tree) - self._price_of(tree)

    def _misfit(self, tree: Tree, boosted: Floats) -> float:
        """Return the deviance that the tree's answers would have if the boosted model were the
        truth.
        """
        data = self.rule.data
        rows = self.rule.rows
        weights = data.weights_or_ones(rows)
        truth = data.truth[rows]
        leaves = tree.route(data.values, rows)
        # Each leaf gets one average row more, so that no chance is 0 or 1.
        sums = np.bincount(leaves, weights * truth) + np.average(truth, weights=weights)
        answers = (sums / (np.bincount(leaves, weights) + 1))[leaves]
        return float(weights @ data.engine.search_loss.losses(boosted[rows], answers))
