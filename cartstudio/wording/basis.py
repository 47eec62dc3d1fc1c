"""Which rows a score was measured on, and how they were weighed."""

from dataclasses import dataclass

from cartstudio.project.assessment import Assessment
from cartstudio.tree.evaluation.scores import Basis, Score
from cartstudio.wording.catalogue import _
from cartstudio.wording.names import RowWords


@dataclass(frozen=True)
class Where:
    basis: Basis
    follows_priors: bool = False
    is_weighted: bool = False

    @classmethod
    def of(cls, score: Score, assessment: Assessment) -> "Where":
        return cls(score.basis, assessment.score_follows_priors, score.is_weighted)

    @property
    def opening(self) -> str:
        """Return the words for the start of a sentence."""
        if self.basis == "cross-validation":
            return self._weighed(_("On rows it had not seen"))
        if self.basis == "later-rows":
            return self._weighed(_("On later rows than it had seen"))
        if self.basis == "held-out rows":
            return self._weighed(_("On held-out rows it had not seen"))
        if self.basis == "measuring-half":
            return self._weighed(_("On the unseen half"))
        return self._weighed(_("On the test file"))

    @property
    def closing(self) -> str:
        """Return the words for the end of a sentence."""
        if self.basis == "cross-validation":
            return self._weighed(_("on rows it had not seen"))
        if self.basis == "later-rows":
            return self._weighed(_("on later rows than it had seen"))
        if self.basis == "held-out rows":
            return self._weighed(_("on held-out rows it had not seen"))
        if self.basis == "measuring-half":
            return self._weighed(_("on the unseen half"))
        return self._weighed(_("on the test file"))

    def closing_for(self, rows: RowWords) -> str:
        """Word it as `closing` does, but with the project's own noun for rows that were picked
        at random.
        """
        if self.basis not in ("cross-validation", "held-out rows"):  # Not translated: keys.
            return self.closing
        return self._weighed(rows.unseen)

    def _weighed(self, where: str) -> str:
        if self.follows_priors:
            return _("{where}, by your class shares", where=where)
        return _("{where}, by weight", where=where) if self.is_weighted else where
