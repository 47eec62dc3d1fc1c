"""A checked tree's figures and charts, for the Accuracy tab and the exports."""

from dataclasses import dataclass, replace
from functools import cached_property

from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.evaluation import charts
from cartstudio.tree.evaluation.charts import Chart
from cartstudio.tree.evaluation.figures import Figure, ScoredRows, number_figures
from cartstudio.tree.evaluation.number_scores import Residuals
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
        """It needs rows and a score. An `earlier` review of the same tree lends its rows."""
        growth = project.grown
        wanted = project.segments.wanted if wanted is None else wanted
        if earlier and earlier.project.tree is project.tree and earlier.project.growth is growth:
            return cls(project, earlier.unseen, wanted)
        if project.tree.schema.target.is_number:
            residuals = project.residuals()
            assert residuals is not None
            return cls(project, residuals, None)
        outcomes = project.outcomes()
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
        return self.project.flagging if self.wanted == self.project.segments.wanted else None

    @cached_property
    def flagging_with_intervals(self) -> Flagging | None:
        return self.flagging and replace(self.flagging, figures=tuple(self.figures))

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
        return unseen.figures(self.wanted, tree.schema.target.names[self.wanted], flagged)

    @property
    def basis(self) -> str:
        """What the figures are of."""
        parts = []
        if self.flagging:
            parts.append("at your cut-off")
        elif self.wanted is not None:
            parts.append("by the tree's answers")
        return ", ".join(["Unseen rows", *parts]) + ", with 95% intervals"

    def lines(self) -> list[str]:
        return [f"{self.basis}:", *(f"  {figure}" for figure in self.figures)]

    def chart(self, kind: str) -> Chart | None:
        """`sizes`, `actual`, `roc`, `gains`, `lift` or `calibration`; None for want of rows."""
        if kind != "sizes":
            return self._of_unseen(kind)
        project = self.project
        if project.is_unchecked:
            return None
        chart = charts.size_chart(project.grown.model, project.size_index)
        if project.is_edited:
            caption = "The sizes as grown; your edited tree is none of them."
            return replace(chart, mark=None, caption=f"{caption} {chart.caption}")
        if project.grown.evaluation_set is not None:
            caption = "Solid: the check that chose the size, not the headline's."
            return replace(chart, caption=f"{caption} Dashed: training rows.")
        return chart

    def _of_unseen(self, kind: str) -> Chart | None:
        tree = self.project.tree
        if isinstance(self.unseen, Residuals):
            return charts.actual_chart(self.unseen, tree)
        tally = self.unseen.outcomes.tally
        wanted = self.wanted
        if wanted is None or tally.auc(wanted) is None:
            return None
        name = tree.schema.target.names[wanted]
        if kind == "calibration":
            rows = self.unseen.independent_rows(wanted)
            return charts.calibration_chart(tally, wanted, name, rows)
        segments = self.project.segments
        catch = self.flagging.catch if self.flagging else None
        if kind != "roc" and self.project.grown.evaluation_set and wanted == segments.wanted:
            # A cut-off can part segments of equal chance, so the curve takes them by their ranks.
            chances = tally.probabilities.copy()
            chances[:, wanted] = -segments.ranks[tree.leaves]
            tally = replace(tally, probabilities=chances)
        make = {"roc": charts.roc_chart, "gains": charts.gains_chart, "lift": charts.lift_chart}
        return make[kind](tally, wanted, name, catch.flagged if catch else None)


def cut_off_text(project: Project) -> str:
    """What the cut-off flags, finds and misses, with the intervals of the review's figures."""
    if project.gains is None or project.score is None:
        return str(project.flagging)
    return str(Review.of(project).flagging_with_intervals)
