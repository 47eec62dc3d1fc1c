"""A checked tree's figures and the rows behind them, for the Accuracy tab and the exports."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.evaluation.tally import Tally
from cartstudio.tree.evaluation.unseen import Figure, Unseen
from cartstudio.tree.explain.cut_off import Flagging


@dataclass(frozen=True, eq=False)
class Review:
    project: Project
    unseen: Unseen
    wanted: int | None  # This is the class that is set against the rest.

    @classmethod
    def of(
        cls, project: Project, wanted: int | None = None, earlier: "Review | None" = None
    ) -> "Review":
        """The project needs rows and a score. An `earlier` review of its tree lends its rows."""
        growth = project.grown
        wanted = project.segments.wanted if wanted is None else wanted
        if earlier and earlier.project.tree is project.tree and earlier.project.growth is growth:
            return cls(project, earlier.unseen, wanted)
        unseen = project.assessment.unseen()
        assert unseen is not None
        return cls(project, unseen, wanted)

    def prepared(self) -> "Review":
        """Work out now, on a worker thread, what the tab will ask for."""
        _ = self.figures, self.confusion
        return self

    @property
    def flagging(self) -> Flagging | None:
        """This is what the cut-off does, or None if the cut-off is about another class."""
        return (
            self.project.assessment.flagging
            if self.wanted == self.project.segments.wanted
            else None
        )

    @cached_property
    def confusion(self) -> Ints | None:
        by_class = self.unseen.by_class
        return by_class.confusion() if by_class else None

    @cached_property
    def figures(self) -> list[Figure]:
        return self.unseen.figures(self.wanted, self.flagged)

    @cached_property
    def flagged(self) -> Floats | None:
        """Work out how much of each leaf's unseen rows the cut-off takes; see `Tally.taken`."""
        if (flagging := self.flagging) is None or self.wanted is None:
            return None
        if self.project.grown.evaluation_set:
            return np.outer(flagging.is_flagged[self.project.tree.leaves], np.ones(2))
        # The folds' trees have other segments; see `Gains.at_cuts`.
        if catch := flagging.catch:
            return self._tally.taken(self.wanted, catch.hits, catch.false_alarms)
        weight = flagging.share * self._tally.totals.sum()  # The unseen rows are all of one side.
        return self._tally.taken(self.wanted, weight, weight)

    @property
    def _tally(self) -> Tally:
        assert self.unseen.by_class is not None
        return self.unseen.by_class.tally

    def tally_by_segment(self) -> Tally:
        """Return the unseen rows, ranked as a cut-off takes them.

        It can part segments of equal chance.
        """
        tally = self._tally
        segments = self.project.segments
        if self.project.source.evaluation_set is None or self.wanted != segments.wanted:
            return tally
        assert self.wanted is not None
        chances = tally.probabilities.copy()
        chances[:, tally.members(self.wanted)] = -segments.ranks[segments.tree.leaves, None]
        return replace(tally, probabilities=chances)
