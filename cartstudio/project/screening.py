"""A cut-off taken as a screening test: its two-by-two tables, and its measures of accuracy."""

from dataclasses import dataclass
from typing import NamedTuple

from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.evaluation.figures import ScoredRows
from cartstudio.tree.evaluation.unseen import Figure
from cartstudio.tree.explain.cut_off import Flagging


class TwoByTwo(NamedTuple):
    """These are numbers of rows, whatever their weights."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int


@dataclass(frozen=True, eq=False)
class Screening:
    project: Project
    flagging: Flagging
    training: TwoByTwo  # The tree's own leaves add up to this.
    unseen: TwoByTwo | None
    figures: list[Figure]  # These are of the unseen rows, so there are none without them.

    @staticmethod
    def suits(project: Project) -> bool:
        """Return whether the project has a cut-off that looks for a class."""
        return project.assessment.flagging is not None and project.segments.wanted is not None

    @classmethod
    def of(cls, project: Project) -> "Screening":
        """The project must have a cut-off."""
        flagging = project.assessment.flagging
        wanted = project.segments.wanted
        assert flagging is not None and wanted is not None
        counts = project.tree.counts[:, project.tree.class_value.members(wanted)]
        hits = int(counts[flagging.is_flagged].sum())
        missed = int(counts[0].sum()) - hits
        passed = int(project.tree.rows[0]) - flagging.rows - missed
        training = TwoByTwo(hits, flagging.rows - hits, missed, passed)
        if flagging.catch is None:
            return cls(project, flagging, training, None, [])
        review = Review.of(project)
        rows = review.unseen
        assert isinstance(rows, ScoredRows) and review.flagged is not None
        unseen = TwoByTwo(*rows.two_by_two(wanted, review.flagged))
        figures = [*review.figures, *rows.likelihood_ratios(wanted, review.flagged)]
        return cls(project, flagging, training, unseen, figures)
