"""The colours of the differences that a treatment makes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.diagram.bars import Bars
from cartstudio.diagram.keys import dot_key
from cartstudio.diagram.looks.base import SHADE_STEPS, VALUE_COLOURS, Look, with_rows
from cartstudio.diagram.shapes import Picture
from cartstudio.diagram.theme import Theme, blend
from cartstudio.diagram.two_arms import ArmScale
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.tree import Tree

_INK_IN_DOTS = (0.28, 0.42, 0.58, 0.74, 0.9)  # These dots must not be taken for differences.


@dataclass(frozen=True)
class EffectLook(Look):
    """Fills diverge from no difference. The `colours` are for differences, and then for dots."""

    arms: ArmScale = field(kw_only=True)
    needs_key = True

    @classmethod
    def made(
        cls, tree: Tree, theme: Theme, own_colours: Mapping[str, str], looking_for: int | None
    ) -> Look:
        arms = ArmScale.of(tree, theme)
        marks = arms.shades(VALUE_COLOURS, 1, blend(theme.paper, theme.ink, 0.3))
        dots = [blend(theme.paper, theme.ink, part) for part in _INK_IN_DOTS]
        return cls(theme, (), (), (*marks, *dots), arms=arms)

    def colour_numbers(self, outcomes: NDArray[Any]) -> Ints:
        return VALUE_COLOURS + self.arms.dot_steps(outcomes, len(_INK_IN_DOTS))

    def answer_colours(self, value: NodeValue, nodes: Ints) -> Ints:
        known = value.prediction[nodes] * (value.rows[nodes] > 0)
        return self.arms.steps(known, VALUE_COLOURS)

    def is_upper(self, measure: float, overall: float) -> bool:
        """The colours say help or harm, so a gain that is below the average is still a gain."""
        return self.arms.terms.value.sign * measure >= 0

    def rise_and_fall(self, number: int) -> tuple[str, str]:
        rise, fall = self.arms.steps(np.array([np.inf, -np.inf]), VALUE_COLOURS)
        return self.colours[rise], self.colours[fall]

    @cached_property
    def tints(self) -> list[str]:
        return self.arms.shades(2 * SHADE_STEPS + 1, 0.5, self.theme.paper)

    def cell_tints(self, value: NodeValue, cells: Ints) -> Ints:
        return self.arms.steps(value.measure(cells), len(self.tints))

    def bars(self, tree: Tree) -> Bars:
        return self.arms.bars(tree)

    def cell_wordings(self, value: NodeValue, cell: int) -> list[tuple[str, str]]:
        text = self.arms.terms.difference(value.prediction[cell])
        return [*with_rows(text, value, cell), (self.arms.terms.bare(value.prediction[cell]), "")]

    def keys(
        self, width: float, longest: float, with_markers: bool, with_scale: bool
    ) -> list[Picture]:
        keys = self.arms.keys(self.tints, width) if with_scale else []
        if with_markers:
            ends = self.colours[VALUE_COLOURS], self.colours[-1]
            keys += map(partial(dot_key, self.theme), ends, self.arms.dot_names())
        return keys
