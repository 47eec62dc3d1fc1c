"""What is worked out from a project: its scores, its gains, and what its cut-off flags."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cartstudio.notices import Notice
from cartstudio.project.growth import Growth
from cartstudio.project.row_values import values_in
from cartstudio.project.source import Source
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.class_scores import ClassScore, training_share
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.readability import Readability, cost_of_readability
from cartstudio.tree.evaluation.scores import Outcomes, Score
from cartstudio.tree.evaluation.unseen import Unseen
from cartstudio.tree.explain.column_profiles import ColumnProfile
from cartstudio.tree.explain.cut_off import CutOff, Flagging, Gains
from cartstudio.tree.explain.fit_warnings import why_only_a_root
from cartstudio.tree.explain.profit import ProfitCurve
from cartstudio.tree.explain.segments import Segments

# These are slow to work out, and depend on neither the cut-off nor the segments' names.
_KEPT_WHEN_MARKED = ("leaf_of_row", "score", "profiles", "gains", "readability")


@dataclass(frozen=True, eq=False)
class Assessment:
    """Each figure is worked out when it is first asked for, and is then kept."""

    segments: Segments
    source: Source
    # An edited tree is none of the model's sizes. It has None, so it cannot reach their scores.
    size_index: int | None
    cut_off: CutOff | None

    @property
    def tree(self) -> Tree:
        return self.segments.tree

    def marked(self, segments: Segments, cut_off: CutOff | None) -> "Assessment":
        """Return the same tree's assessment under other names or another cut-off."""
        assert segments.tree is self.tree and segments.wanted == self.segments.wanted
        marked = replace(self, segments=segments, cut_off=cut_off)
        known = vars(self)
        vars(marked).update({name: known[name] for name in _KEPT_WHEN_MARKED if name in known})
        return marked

    def of_same_splits(self, segments: Segments, source: Source) -> "Assessment":
        """Reuse this assessment for a tree that differs only in its horizon."""
        moved = replace(self, segments=segments, source=source)
        vars(moved).update(
            {name: each for name, each in vars(self).items() if name in _KEPT_WHEN_MARKED}
        )
        return moved

    def prepare(self) -> None:
        """Works out now, on a worker thread, what the views will ask for."""
        _ = self.score, self.profiles, self.gains, self.readability
        _ = self.tree.used_columns, self.tree.end, self.tree.node_value.risk, self.segments.leaves
        if (model := self.source.model) is not None:
            _ = self.leaf_of_row, model.training_errors

    @cached_property
    def leaf_of_row(self) -> Ints:
        """Return the leaf that each row of the table reaches. The source must have rows."""
        model = self.source.model
        assert model is not None
        if self.size_index is None:
            return self.tree.route(model.data.values)
        return model.leaf_of_row(self.size_index)

    def rows_at(self, node: int) -> Ints:
        """Return the rows of the table that pass through a node."""
        return np.flatnonzero(self.tree.holds(node, self.leaf_of_row))

    @cached_property
    def profiles(self) -> tuple[ColumnProfile, ...]:
        return self.source.profiles(self.tree)

    @property
    def _folds(self) -> tuple[Model, int] | None:
        """Return the model and this tree's size in it, if its cross-validation measured this
        tree.
        """
        model = self.source.model
        if model is None or model.validation is None or self.size_index is None:
            return None
        return model, self.size_index

    @cached_property
    def score(self) -> Score | None:
        """Work out how this very tree did on rows that it had not seen, or None without such
        rows.
        """
        if saved := self.source.saved_score:
            # Older files keep, beside an edited tree, the folds' score of the tree before it.
            return None if self.size_index is None and saved.basis == "cross-validation" else saved
        score_type = self.tree.outcome.score_type
        if (unseen := self.source.evaluation_set) is not None:
            return score_type.of_set(self.tree, unseen, self.segments.wanted)
        return score_type.of_folds(*self._folds, self.segments.wanted) if self._folds else None

    def unseen(self) -> Unseen | None:
        """Return the rows behind the score, one by one."""
        unseen_type = self.tree.outcome.unseen_type
        if (apart := self.source.evaluation_set) is not None:
            return unseen_type.of_set(self.tree, apart)
        return unseen_type.of_folds(*self._folds) if self._folds else None

    def outcomes(self) -> Outcomes | None:
        """Return the same rows by their true and predicted class, if they have a confusion
        matrix.
        """
        unseen = self.unseen()
        return unseen.by_class if unseen else None

    @cached_property
    def gains(self) -> Gains | None:
        """Return the gains curve of the class that is looked for, on the rows behind the score."""
        if self.segments.wanted is None:
            return self.tree.outcome.flagging_type.gains_of(self.segments, self.unseen)
        if (unseen := self.source.evaluation_set) is not None:
            return Gains.of(self.segments, unseen.tally(self.tree), is_own=True)
        if self._folds is None:
            return None
        model, size_index = self._folds
        return Gains.of(self.segments, model.tally(size_index), is_own=False)

    @cached_property
    def flagging(self) -> Flagging | None:
        """Give what the cut-off does. It rests while no class is looked for."""
        if self.cut_off is None or not self._can_flag:
            return None
        flagging_type = self.tree.outcome.flagging_type
        if self.cut_off.by not in flagging_type.ways:
            return None
        return flagging_type(self.cut_off, self.segments, self.gains, self._mean_values())

    @property
    def _can_flag(self) -> bool:
        return self.tree.outcome.why_no_cut_off(self.segments.wanted) is None

    @property
    def value_column(self) -> str | None:
        """Return the column of each row's own value. Like the cut-off, it rests without a class."""
        if self.cut_off is None or not self._can_flag:
            return None
        return self.cut_off.value_column

    def _mean_values(self) -> Floats | None:
        """Return each segment's mean value among the training rows, or NaN if none of them has
        one.
        """
        values = values_in(self.source.table, self.value_column)
        if values is None or (model := self.source.model) is None:
            return None
        rows = model.training[np.isfinite(values[model.training])]
        weights = model.data.weights_or_ones(rows)
        places = self.segments.ranks[self.leaf_of_row[rows]] - 1
        sizes = np.bincount(places, weights, len(self.segments))
        totals = np.bincount(places, weights * values[rows], len(self.segments))
        return np.asarray(totals / np.where(sizes > 0, sizes, np.nan))

    @cached_property
    def profit_curve(self) -> ProfitCurve | None:
        """Give what ranking by expected gain earns on the rows behind the score."""
        source = self.source
        if self.value_column is None or not isinstance(source, Growth):
            return None
        apart = source.evaluation_set
        data = apart.data if apart else source.data
        values = values_in(source.table if data is source.data else source.test, self.value_column)
        if values is None or (unseen := self.outcomes()) is None:
            return None
        assert self.cut_off is not None and self.segments.wanted is not None
        rows = unseen.rows
        weights = data.weights_or_ones(rows)
        return ProfitCurve.of(self.cut_off, unseen, self.segments.wanted, values[rows], weights)

    @property
    def top_segments(self) -> Flagging | None:
        """Return the segments that the cut-off flags or, without one, the likeliest few."""
        fewest = self.tree.outcome.flagging_type.fewest_segments
        if not self._can_flag or self.tree.leaf_count < fewest:
            return None
        return self.flagging or self._suggested

    @cached_property
    def _suggested(self) -> Flagging:
        return self.tree.outcome.flagging_type.suggested(self.segments, self.gains)

    @property
    def score_follows_priors(self) -> bool:
        if self.score is None or not self.tree.schema.loss.has_priors:
            return False
        assert isinstance(self.score, ClassScore)  # Only classes have priors.
        # A tree-only file from 1.0.0 holds a score of the rows as counted, as its baseline shows.
        largest = self.tree.class_value.shares(0).max()
        return self.source.saved_score is None or math.isclose(self.score.baseline, largest)

    @property
    def training_accuracy(self) -> float:
        """Return the share of its own training rows that the tree, or its cut-off, gets right."""
        return self.flagging.training_catch.accuracy if self.flagging else training_share(self.tree)

    @cached_property
    def readability(self) -> Readability | None:
        """Give what a searched tree gives up by being readable."""
        return cost_of_readability(*self._folds, self.segments.wanted) if self._folds else None

    @property
    def why_only_a_root(self) -> Notice[Settings] | None:
        """There is a notice only if growing itself, not the user, left the tree without a split."""
        model = self.source.model
        if model is None or self.size_index != 0 or model.chosen:
            return None
        return why_only_a_root(model)
