"""The outcome is compared between a treated and a control arm, and a node predicts the gap."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from cartstudio.data import hints
from cartstudio.data.values.spelling import heading_words
from cartstudio.errors import CartStudioError
from cartstudio.messages import Message, message
from cartstudio.notices import Notice
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.mean_value import MOMENTS, MeanValue, can_be_moments
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.settings import Aim, Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.drift.measure import Measure
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.segments import OutcomeChanges
from cartstudio.tree.explain.cells import Cells
from cartstudio.tree.outcomes.base import Headings, Outcome
from cartstudio.tree.outcomes.effect.acting import EffectFlagging
from cartstudio.tree.outcomes.effect.arms import (
    FEWEST_IN_AN_ARM,
    FIGURES,
    Arms,
    Summed,
    summed_by_node,
)
from cartstudio.tree.outcomes.effect.balance import confounder
from cartstudio.tree.outcomes.effect.changes import effect_changes
from cartstudio.tree.outcomes.effect.engine import EffectEngine, transformed
from cartstudio.tree.outcomes.effect.halves import drawn_halves
from cartstudio.tree.outcomes.effect.scores import EffectScore, UnseenArms
from cartstudio.tree.outcomes.effect.value import EffectValue, effect_value, halves_of
from cartstudio.tree.outcomes.number import NumberOutcome

_FEWEST_IN_ALL = 5  # Each arm of the whole table needs this many rows.
_FEWEST_LIKE_OUTCOMES = 10


class EffectOutcome(Outcome):
    kind = "effect"
    engine = EffectEngine()
    score_type = EffectScore
    unseen_type = UnseenArms
    flagging_type = EffectFlagging
    # Not translated: these are headings. They hold whether or not the arms were drawn at random.
    headings = Headings("difference", "difference", "")
    nothing_to_split = message("treatment.nothing_to_split")
    saved_names = (
        *MOMENTS,
        *(
            f"{half}_{arm}_{figure}"
            for half in ("choosing", "measuring")
            for figure in FIGURES
            for arm in ("control", "treated")
        ),
    )

    @property
    def column(self) -> Column:
        assert self.target.column is not None
        return self.target.column

    def numbers(self, responses: Floats) -> Floats:
        """These stand in until the data is `prepared`."""
        return np.asarray(responses[0])

    def as_column(self, class_names: tuple[str, ...]) -> Column:
        return self.column if self.target.event is None else Column(self.target.name, "number")

    def prepared(self, data: Dataset, training: Ints, settings: Settings) -> Dataset:
        """The rows are dealt into halves, and the choosing half gets its transformed outcomes."""
        treated = int(data.responses[1][training].sum())
        if min(treated, len(training) - treated) < _FEWEST_IN_ALL:
            sizes = {"treated": treated, "control": len(training) - treated}
            raise CartStudioError(message("treatment.small_arm", least=_FEWEST_IN_ALL, **sizes))
        rows, is_measuring = drawn_halves(data, training, settings.seed)
        lines = len(data.classes)
        copies = np.bincount(rows, minlength=lines).clip(1)
        data = replace(data, measuring=np.bincount(rows, is_measuring, lines) / copies)
        target = self.target
        if target.aim is None:  # A saved target has been judged already.
            found = confounder(data, rows, is_measuring)
            aim = "more" if found else _aim(data, training, settings)
            target = replace(target, aim=aim, confounder=found)
        return replace(data, target=target, outcomes=transformed(data, rows[~is_measuring]))

    def check_settings(self, settings: Settings) -> None:
        if settings.method != "cart" or settings.needs_classes:
            raise CartStudioError(message("treatment.plain_cart_only"))

    def why_no_cut_off(self, wanted: int | None) -> Message | None:
        column = self.target.confounder
        return message("treatment.no_cut_off", column=column) if column else None

    def check_edited(self, tree: Tree) -> None:
        if (~effect_value(tree).is_measured & (tree.rows > 0)).any():
            raise CartStudioError(message("treatment.thin_branch", least=FEWEST_IN_AN_ARM))

    def class_wanted(self, label: object) -> int:
        raise CartStudioError(message("treatment.nothing_to_look_for"))

    def node_value(self, tree: Tree) -> NodeValue:
        return EffectValue(self.target, tree.parent, tree.rows, *halves_of(tree), tree.mean_value)

    def value_of_cells(self, tree: Tree, data: Dataset, cells: Cells) -> NodeValue:
        """A cell that has too few rows to compare the arms is given as if it had none."""
        halves = _halves(data, cells.rows, lambda terms: cells.summed(terms)[:, 0])
        choosing, measuring = (replace(a, design_effect=tree.schema.design_effect) for a in halves)
        grown = NumberOutcome(self.target).value_of_cells(tree, data, cells)
        assert isinstance(grown, MeanValue)
        own = effect_value(tree)
        is_root = (measuring.rows == own.measuring.rows[:, :1]).all(axis=0)
        # The cells count held-out rows too, which must not move a figure that a box shows.
        choosing.figures[..., is_root] = own.choosing.figures[..., :1]
        value = EffectValue(self.target, cells.parent, grown.rows, choosing, measuring, grown)
        return replace(value, rows=grown.rows * value.is_measured)

    def summarised(self, tree: Tree, data: Dataset, rows: Ints) -> Tree:
        halves = _halves(data, rows, summed_by_node(tree, tree.route(data.values, rows)))
        figures = np.stack([each.figures for each in halves]).reshape(-1, tree.size)
        return replace(tree, statistics=np.ascontiguousarray(figures.T))

    def blank_rows(self, data: Dataset) -> Ints:
        return np.flatnonzero(~np.isfinite(data.responses[0]))

    def warnings(self, root: Tree, data: Dataset, rows: Ints) -> list[Notice[Settings]]:
        notices: list[Notice[Settings]] = []
        if column := self.target.confounder:
            notices.append(Notice("treatment.not_random", facts={"column": column}))
        has_outcome, has_arm = np.isfinite(data.responses)
        if count := data.rows_counted(np.flatnonzero(has_outcome & ~has_arm)):
            name = self.target.names[1]
            notices.append(Notice("growing.blank_targets", name, {"count": count, "target": name}))
        return notices

    def why_pure(self, tree: Tree, leaf: int) -> Message:
        return message("treatment.no_variation")

    def why_no_split(self, settings: Settings) -> Message:
        return message("treatment.too_few_to_split")

    def answers(self, tree: Tree) -> Floats:
        return effect_value(tree).prediction

    def chances(self, tree: Tree) -> Floats:
        raise CartStudioError(message("treatment.no_chances"))

    # Not translated: these are headings.
    def scored_columns(self, tree: Tree, leaves: Ints) -> Iterator[tuple[str, Any]]:
        value = effect_value(tree)
        low, high = value.interval(leaves)
        yield "prediction", value.measure(leaves)
        yield "likely from", low
        yield "likely to", high
        yield from value.further_figures(leaves).items()

    def changes(
        self, tree: Tree, training: Sample | None, newer: Sample, leaves: Ints, wanted: int | None
    ) -> OutcomeChanges:
        return effect_changes(tree, newer, leaves)

    def measure(self, tree: Tree, newer: Sample, wanted: int | None) -> Measure | None:
        """A difference between two arms is no mean over rows, so its move is not taken apart."""
        return None

    def expects_others(self, tree: Tree, reached: Ints, only: float) -> bool:
        arms = effect_value(tree).arms
        if not arms.is_share:
            return len(reached) >= _FEWEST_LIKE_OUTCOMES
        return bool(
            np.abs(arms.means[:, reached] - only).min(axis=0).sum() >= _FEWEST_LIKE_OUTCOMES
        )

    def saved(self, tree: Tree) -> Floats:
        figures = np.stack([each.figures for each in halves_of(tree)]).reshape(-1, tree.size)
        return np.hstack([tree.mean_value.moments, figures.T])

    def restored(self, tree: Tree, saved: Floats) -> Tree | None:
        moments, statistics = np.hsplit(saved, [len(MOMENTS)])
        tree = replace(tree, moments=moments, statistics=statistics)
        amounts = [np.delete(each.figures, FIGURES.index("mean"), 0) for each in halves_of(tree)]
        return tree if can_be_moments(moments, tree.rows) and np.min(amounts) >= 0 else None

    @property
    def is_sound(self) -> bool:
        target = self.target
        if None in (target.column, target.control, target.aim) or target.class_count > 1:
            return False
        return target.event is not None or NumberOutcome(target).is_sound


def _halves(data: Dataset, rows: Ints | slice, summed: Summed) -> tuple[Arms, Arms]:
    measuring = data.measuring[rows]
    return Arms.of(data, rows, 1 - measuring, summed), Arms.of(data, rows, measuring, summed)


def _aim(data: Dataset, rows: Ints, settings: Settings) -> Aim:
    """Return the user's aim, or else what the outcome's name suggests, or else where it plainly
    moves.
    """
    if settings.aim != "auto":
        return settings.aim
    aims: tuple[Aim, ...] = ("less", "more")
    for name in filter(None, (data.target.event, data.target.name)):
        for aim in aims:
            if any(map(hints.regex(f"aims.{aim}").fullmatch, heading_words(name).split())):
                return aim
    overall = Arms.of(data, rows, 1.0, lambda terms: terms.sum(keepdims=True))
    return "less" if overall.range_at(0).high < 0 else "more"
