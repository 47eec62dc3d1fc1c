"""A checked tree's figures and the rows behind them, for the Accuracy tab and the exports."""

from dataclasses import dataclass, replace
from functools import cached_property

from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.evaluation.figures import Figure, ScoredRows, number_figures
from cartstudio.tree.evaluation.number_scores import Residuals
from cartstudio.tree.evaluation.tally import Tally
from cartstudio.tree.explain.cut_off import Flagging


@dataclass(frozen=True, eq=False)
class Review:
    project: Project
    unseen: ScoredRows | Residuals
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
        if project.tree.schema.target.is_number:
            residuals = project.assessment.residuals()
            assert residuals is not None
            return cls(project, residuals, None)
        outcomes = project.assessment.outcomes()
        assert outcomes is not None
        if (apart := growth.evaluation_set) is None:
            return cls(project, ScoredRows.of(outcomes, growth.model.data), wanted)
        return cls(project, ScoredRows.of(outcomes, apart.data, apart.unknown_class_weight), wanted)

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
        return self.unseen.outcomes.confusion() if isinstance(self.unseen, ScoredRows) else None

    @cached_property
    def figures(self) -> list[Figure]:
        tree = self.project.tree
        unseen = self.unseen
        if isinstance(unseen, Residuals):
            return number_figures(unseen, tree)
        if self.wanted is None:
            return [unseen.accuracy()]
        flagged = None
        if (flagging := self.flagging) and self.project.grown.evaluation_set:
            flagged = flagging.is_flagged[tree.leaves].astype(float)
        elif flagging:  # see `Gains.at_cuts`
            flagged = unseen.outcomes.tally.taken(self.wanted, flagging.share)
        return unseen.figures(self.wanted, flagged)

    def tally_by_segment(self) -> Tally:
        """The unseen rows, ranked as a cut-off takes them. It can part segments of equal chance."""
        assert isinstance(self.unseen, ScoredRows)
        tally = self.unseen.outcomes.tally
        segments = self.project.segments
        if self.project.source.evaluation_set is None or self.wanted != segments.wanted:
            return tally
        chances = tally.probabilities.copy()
        chances[:, self.wanted] = -segments.ranks[segments.tree.leaves]
        return replace(tally, probabilities=chances)
