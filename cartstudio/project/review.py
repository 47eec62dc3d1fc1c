"""A checked tree's figures and the rows behind them, for the Accuracy tab and the exports."""

from dataclasses import dataclass, replace
from functools import cached_property

from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.evaluation.tally import Tally
from cartstudio.tree.evaluation.unseen import Figure, Unseen
from cartstudio.tree.explain.cut_off import Flagging


@dataclass(frozen=True, eq=False)
class Review:
    project: Project
    unseen: Unseen
    wanted: int | None  # the class that is set against the rest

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
        """The cut-off, if it is about this class."""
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
        flagged = None
        if (flagging := self.flagging) and self.project.grown.evaluation_set:
            flagged = flagging.is_flagged[self.project.tree.leaves].astype(float)
        elif flagging and self.wanted is not None:  # See `Gains.at_cuts`.
            flagged = self._tally.taken(self.wanted, flagging.share)
        return self.unseen.figures(self.wanted, flagged)

    @property
    def _tally(self) -> Tally:
        assert self.unseen.by_class is not None
        return self.unseen.by_class.tally

    def tally_by_segment(self) -> Tally:
        """The unseen rows, ranked as a cut-off takes them. It can part segments of equal chance."""
        tally = self._tally
        segments = self.project.segments
        if self.project.source.evaluation_set is None or self.wanted != segments.wanted:
            return tally
        chances = tally.probabilities.copy()
        chances[:, self.wanted] = -segments.ranks[segments.tree.leaves]
        return replace(tally, probabilities=chances)
