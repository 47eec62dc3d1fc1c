"""The colours of amounts."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.diagram.bars import Bars, spread_bars
from cartstudio.diagram.keys import dots_key, scale_key
from cartstudio.diagram.looks.base import SHADE_STEPS, VALUE_COLOURS, Look, with_rows
from cartstudio.diagram.shapes import Picture
from cartstudio.diagram.theme import Theme
from cartstudio.diagram.value_scale import FILLS, MARKS, ValueScale, ramp
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.tree import Tree
from cartstudio.wording.catalogue import _


class ScaleLook(Look):
    """Amounts are coloured along one scale."""

    scale: ValueScale
    needs_key = True

    @classmethod
    def made(
        cls, tree: Tree, theme: Theme, own_colours: Mapping[str, str], looking_for: int | None
    ) -> Look:
        steps = tuple(ramp(MARKS, theme, VALUE_COLOURS))
        return cls(theme, (), (), steps, scale=ValueScale.of(tree))

    def colour_numbers(self, outcomes: NDArray[Any]) -> Ints:
        return self.scale.steps(outcomes, len(self.colours))

    def rise_and_fall(self, number: int) -> tuple[str, str]:
        return self.colours[-3], self.colours[1]

    @cached_property
    def tints(self) -> list[str]:
        return ramp(FILLS, self.theme, 2 * SHADE_STEPS + 1)

    def cell_tints(self, value: NodeValue, cells: Ints) -> Ints:
        return self.scale.steps(value.measure(cells), len(self.tints))

    def bars(self, tree: Tree) -> Bars:
        def fill_of(node: int) -> str:
            return self.tints[int(self.tint_numbers(tree, np.array([node]))[0])]

        return spread_bars(tree, self.theme.ink, fill_of)

    def cell_wordings(self, value: NodeValue, cell: int) -> list[tuple[str, str]]:
        mean = self.scale.text(value.prediction[cell])
        return with_rows(mean, value, cell)

    def levels(self, value: NodeValue) -> Floats:
        return value.prediction

    def keys(
        self, width: float, longest: float, with_markers: bool, with_scale: bool
    ) -> list[Picture]:
        keys = []
        if with_scale:
            keys.append(scale_key(self.theme, self.scale, self.tints, width, longest))
        if with_markers:
            keys.append(dots_key(self.theme, self.scale, self.colours[::3], with_scale, width))
        return keys

    def bar_notes(self) -> list[str]:
        return [_("Bars: the middle 50% and 80% of rows")]
