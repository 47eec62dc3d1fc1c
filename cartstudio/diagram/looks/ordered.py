"""The colours of the steps of a scale."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.diagram.looks.base import SHADE_STEPS, with_rows
from cartstudio.diagram.looks.classes import ClassLook
from cartstudio.diagram.theme import GREY, Theme, blend
from cartstudio.diagram.value_scale import FILLS, MARKS, ramp
from cartstudio.tree.core.class_value import ClassValue
from cartstudio.tree.core.kernels.records import Flags, Ints
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.sought import and_beyond
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Tree
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import shorten

_RAMP_TINT = 0.22  # Neighbours on a ramp need more, to be told apart.


class OrderedLook(ClassLook):
    """The classes keep their places on one ramp, whichever is looked for."""

    needs_key = True

    @staticmethod
    def _usual_colours(target: Target, theme: Theme, looking_for: int | None) -> list[str]:
        return ramp(MARKS, theme, len(target.classes))

    @staticmethod
    def _in_grey(count: int, looking_for: int | None) -> list[str]:
        return ramp(MARKS, GREY, count)

    def ringed(self, tree: Tree, leaves: Ints, outcomes: NDArray[Any]) -> Flags:
        return np.asarray(np.abs(tree.class_value.prediction.take(leaves) - outcomes) > 1)

    def rise_and_fall(self, number: int) -> tuple[str, str]:
        ends = self.colours[-1], self.colours[0]
        return ends if self._runs_upwards(number) else (ends[1], ends[0])

    @cached_property
    def tints(self) -> list[str]:
        """A fill is deeper towards the top of the scale, as the classes' own colours are."""
        if self.focus is None:
            return [blend(self.theme.paper, colour, _RAMP_TINT) for colour in self.colours]
        fills = ramp(FILLS, self.theme, 2 * SHADE_STEPS + 1)
        return fills if self._runs_upwards(self.focus) else fills[::-1]

    def _told(self, value: ClassValue, cells: Ints) -> Ints:
        return value.prediction[cells]

    def cell_wordings(self, value: NodeValue, cell: int) -> list[tuple[str, str]]:
        if self.focus is not None:
            return super().cell_wordings(value, cell)
        name = shorten(self.names[int(value.prediction[cell])], 24)
        return with_rows(name, value, cell)

    def mix(self, tree: Tree, node: int) -> list[tuple[float, str]]:
        """The classes that are looked for come first, so that their share can be read off."""
        parts = list(zip(tree.node_value.mix(node), self.colours, strict=True))
        return parts[::-1] if self.focus is not None and self._runs_upwards(self.focus) else parts

    def ring_notes(self) -> tuple[str, ...]:
        return (_("Ringed: more than one step off"),)

    def _runs_upwards(self, number: int) -> bool:
        return bool(and_beyond(number, len(self.classes))[-1])
