"""The tree is grown on censored rank scores, and its nodes show Kaplan-Meier curves."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from cartstudio.errors import CartStudioError
from cartstudio.messages import Message, message
from cartstudio.notices import Notice
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.follow_up import MOST_TIMES, refuse_negative
from cartstudio.tree.core.intervals import design_effect
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.mean_value import MOMENTS, MeanValue, can_be_moments
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.target import LARGEST_OUTCOME, Target
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.measure import Measure
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.segments import OutcomeChanges
from cartstudio.tree.engines.regression import RegressionEngine
from cartstudio.tree.explain.cells import Cells
from cartstudio.tree.outcomes.base import FEWEST_SURPRISES, Headings, Outcome
from cartstudio.tree.outcomes.survival.acting import EventFlagging
from cartstudio.tree.outcomes.survival.changes import survival_changes
from cartstudio.tree.outcomes.survival.kaplan_meier import Curves, FollowUp, rank_scores
from cartstudio.tree.outcomes.survival.scores import RankedRows, SurvivalScore
from cartstudio.tree.outcomes.survival.value import (
    MEDIANS,
    SurvivalValue,
    statistics_of,
    with_rounded_medians,
)

_LATEST: "WeakKeyDictionary[Dataset, tuple[list[Any], list[Curves]]]" = WeakKeyDictionary()


class SurvivalEngine(RegressionEngine):
    def least_rows(self, data: Dataset) -> int:
        """A curve of a few rows is mostly luck, and a curve for each row would fill the memory."""
        return max(1, math.isqrt(len(data.labelled)))


class SurvivalOutcome(Outcome):
    kind = "survival"
    engine = SurvivalEngine()
    score_type = SurvivalScore
    unseen_type = RankedRows
    flagging_type = EventFlagging
    # Not translated: these are headings.
    headings = Headings("share", "share", "found so far")
    nothing_to_split = message("editing.one_course")
    has_curves = True

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        places = range(len(target.times))
        curves = (f"{figure}_{at}" for figure in ("share", "worth") for at in places)
        self.saved_names = (*MOMENTS, *MEDIANS, *curves)

    @property
    def horizon(self) -> float:
        assert self.target.horizon is not None
        return self.target.horizon

    def numbers(self, responses: Floats) -> Floats:
        events, times = responses
        refuse_negative(self.target, times)
        is_known = np.isfinite(events + times)
        if not is_known.any():
            return np.full(len(events), np.nan)
        known = FollowUp(events[is_known], times[is_known], None)
        return rank_scores(known, events, times)

    def estimated_on(self, data: Dataset, rows: Ints) -> Dataset:
        if data.is_whole and data.weights is None and len(rows) == len(data.classes):
            return data
        scores = rank_scores(FollowUp.of(data, rows), *data.responses)
        return replace(data, outcomes=scores)

    def as_column(self, class_names: tuple[str, ...]) -> Column:
        return Column(self.target.name, "number", is_whole=True, is_flag=True)

    def shown(self, data: Dataset, rows: Ints) -> Floats:
        """Return whether each row had the event by the horizon.

        It is NaN if the row left before then.
        """
        events, times = data.responses
        has_had_it = (events > 0) & (times <= self.horizon)
        # A byte for each row is quick to shuffle, which counts as the horizon is dragged.
        states = has_had_it.view(np.uint8) + (has_had_it | (times >= self.horizon))
        return np.asarray(np.array([np.nan, 0.0, 1.0]).take(states.take(rows)))

    def check_settings(self, settings: Settings) -> None:
        if setting := settings.needs_classes:
            raise CartStudioError(message("settings.not_for_an_event", setting=setting))

    def why_no_cut_off(self, wanted: int | None) -> None:
        """Any tree has a chance by the horizon to flag its rows by."""

    def class_wanted(self, label: object) -> int:
        raise CartStudioError(message("targets.looks_for_the_event", target=self.target.name))

    def node_value(self, tree: Tree) -> SurvivalValue:
        return SurvivalValue(self.target, tree.mean_value, tree.statistics, tree.rows)

    def value_of_cells(self, tree: Tree, data: Dataset, cells: Cells) -> NodeValue:
        """A cell needs its share at the horizon, but no curve."""
        target = replace(self.target, times=(self.horizon,))
        rows = cells.counts[:, 0]
        levels = _curves_of_cells(data, cells, self.target.times) if rows[-1] else []
        statistics = statistics_of(levels, rows, target, 1.0)
        moments = np.pad(cells.totals.astype(np.float64), ((0, 0), (0, len(MOMENTS) - 1)))
        sizes = MeanValue(tree.mean_value.column, cells.parent, rows, moments, None)
        return SurvivalValue(target, sizes, statistics, rows)

    def summarised(self, tree: Tree, data: Dataset, rows: Ints) -> Tree:
        times = self.target.times
        by_leaf = Curves.of(FollowUp.of(data, rows), tree.route(data.values, rows), times)
        levels = by_leaf.upwards(tree.parent, tree.depth)
        effect = group_effect(tree, data, rows)
        return replace(tree, statistics=statistics_of(levels, tree.rows, self.target, effect))

    def without_rows(self, tree: Tree) -> Tree:
        assert tree.statistics is not None
        return replace(tree, statistics=with_rounded_medians(tree.statistics))

    def blank_rows(self, data: Dataset) -> Ints:
        return np.flatnonzero(np.isnan(data.responses[0]))

    def warnings(self, root: Tree, data: Dataset, rows: Ints) -> list[Notice[Settings]]:
        """A row with an answer but no time is left out, which could hide the rows still going."""
        events, times = data.responses
        if not (count := data.rows_counted(np.flatnonzero(np.isfinite(events) & np.isnan(times)))):
            return []
        column = self.target.names[1]
        return [Notice("growing.no_follow_up", column, {"count": count, "column": column})]

    def why_pure(self, tree: Tree, leaf: int) -> Message:
        return message("growing.one_course")

    def answers(self, tree: Tree) -> Floats:
        return np.asarray(tree.node_value.prediction)

    def chances(self, tree: Tree) -> Floats:
        shares = self.answers(tree)
        return np.column_stack([1 - shares, shares])

    # Not translated: these are headings.
    def scored_columns(self, tree: Tree, leaves: Ints) -> Iterator[tuple[str, Any]]:
        # The medians are rounded, so that a tree gives the same columns with or without its rows.
        value = self.without_rows(tree).node_value
        figures = value.further_figures(leaves)
        yield "prediction", value.measure(leaves)
        yield "by time", np.full(len(leaves), self.horizon)
        yield "watched that long", figures["watched that long"].astype(np.int64)
        yield "median time", figures["median time"]

    # Not translated: this is a heading.
    def lookup_columns(self, tree: Tree) -> dict[str, list[Any]]:
        columns = super().lookup_columns(tree)
        medians = ["" if np.isnan(each) else each for each in columns["median time"]]
        return columns | {"median time": medians}

    # Not translated: this is a heading.
    def caveats(self, tree: Tree) -> dict[str, Flags]:
        return {"watched that long": self.node_value(tree).is_known}

    def summary(self) -> dict[str, object]:
        target = self.target
        return {"event": target.event, "duration": target.names[1], "horizon": target.horizon}

    def changes(
        self, tree: Tree, training: Sample | None, newer: Sample, leaves: Ints, wanted: int | None
    ) -> OutcomeChanges:
        return survival_changes(tree, self.node_value(tree), newer, leaves)

    def measure(self, tree: Tree, newer: Sample, wanted: int | None) -> Measure | None:
        """A Kaplan-Meier share is no mean over rows, so its move cannot be shared out."""
        return None

    def expects_others(self, tree: Tree, reached: Ints, only: float) -> bool:
        return bool(self.answers(tree)[reached].sum() >= FEWEST_SURPRISES)

    def remainder(self, tree: Tree, newer: Sample, reached: Ints, is_left: Flags) -> Sample | None:
        """A curve cannot be subtracted, so training's rows are taken off only if they are a run."""
        is_one_run = np.count_nonzero(np.diff(is_left)) <= 1
        return super().remainder(tree, newer, reached, is_left) if is_one_run else None

    def saved(self, tree: Tree) -> Floats:
        """The trees of folds have no curves, and need none."""
        blank = np.zeros((tree.size, len(self.saved_names) - len(MOMENTS)))
        statistics = blank if tree.statistics is None else tree.statistics
        return np.hstack([tree.mean_value.moments, statistics])

    def restored(self, tree: Tree, saved: Floats) -> Tree | None:
        moments, statistics = np.hsplit(saved, [len(MOMENTS)])
        shares, worth = np.hsplit(statistics[:, len(MEDIANS) :], 2)
        are_curves = (np.diff(shares, prepend=0, append=1) >= 0).all() and (worth >= 0).all()
        if not (are_curves and can_be_moments(moments, tree.rows)):
            return None
        return replace(tree, moments=moments, statistics=statistics)

    @property
    def is_sound(self) -> bool:
        target = self.target
        gaps = np.diff([0, *target.times, 2 * LARGEST_OUTCOME])
        has_times = target.horizon in target.times and len(gaps) <= MOST_TIMES and (gaps > 0).all()
        has_event = None not in (target.column, target.event) and target.class_count == 1
        has_event = has_event and len(target.event_labels) == 2
        is_time = target.duration is not None and target.duration.kind in ("number", "duration")
        return bool(has_times and has_event and is_time and target.treatment is None)


def _curves_of_cells(data: Dataset, cells: Cells, times: tuple[float, ...]) -> list[Curves]:
    """Return the cells' curves and that of all their rows.

    They are kept while the horizon is dragged.
    """
    boxes = cells.boxes()
    key: list[Any] = [times, len(cells.parent), cells.rows, boxes]
    known = _LATEST.get(data)
    if known is None or not all(map(np.array_equal, known[0], key)):
        own = Curves.of(FollowUp.of(data, cells.rows), boxes, times)
        known = _LATEST[data] = key, [own, own.together(len(cells.parent) - 1)]
    return known[1]


def group_effect(tree: Tree, data: Dataset, rows: Ints) -> float:
    """Return the part of the design effect that is owed to groups, as a curve allows for its
    weights.
    """
    if data.groups is None:
        return 1.0
    return max(tree.schema.design_effect / design_effect(data.weights_of(rows)), 1.0)
