"""The sequential scale on which a regression tree's values are coloured."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from cartstudio.diagram.theme import DARK, GREY, LIGHT, Theme, blend
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.wording.names import target_name
from cartstudio.wording.values import mean_text

# Higher values differ steadily more from the paper in lightness, so that hue is never needed.
FILLS = {
    LIGHT: ("#fefef2", "#e0f2cc", "#b4e2cf", "#95cee4", "#8fb3ea"),
    DARK: ("#20232f", "#25385a", "#1f5064", "#215f5c", "#2c6e4c"),
    GREY: ("#ffffff", "#a4a4a4"),
}
MARKS = {
    LIGHT: ("#d2c23a", "#55b15f", "#1a8c8c", "#2159a0", "#1b1f66"),
    DARK: ("#5560a8", "#3f8fc0", "#3cb9a0", "#8fd862", "#fdf06a"),
    GREY: ("#c0c0c0", "#000000"),
}
_TAIL = 8  # This is a multiple of the gap from the median to the mean.
_LONGEST_TAIL = 2  # This is in standard deviations.


@dataclass(frozen=True)
class ValueScale:
    """It is linear and goes by the root, so a value keeps its shade at any size of the tree."""

    name: str
    low: float
    high: float
    mean: float
    text: Callable[[float], str] = field(compare=False)

    @classmethod
    def of(cls, tree: Tree) -> "ValueScale":
        """The scale runs over the typical range, and some way into a long tail."""
        value = tree.mean_value
        mean = float(value.prediction[0])
        deviation = math.sqrt(value.variance[0])
        low, _, median, _, high = value.quantiles[0].tolist()
        furthest = _LONGEST_TAIL * deviation
        tail = mean + min(max(_TAIL * (mean - median), -furthest), furthest)
        low = min(low, tail)
        high = max(high, tail)
        if high - low <= deviation * 1e-6:  # Nearly all rows have one value.
            low = mean - deviation
            high = mean + deviation
        return cls(target_name(tree), low, high, mean, partial(mean_text, value))

    def places(self, values: Floats | float) -> Floats:
        """Find where the values lie on the scale, from 0 to 1."""
        return np.asarray(np.clip((values - self.low) / (self.high - self.low or 1), 0, 1))

    def steps(self, values: Floats, count: int) -> Ints:
        return np.asarray(np.rint(self.places(values) * (count - 1)), dtype=np.int64)


def ramp(stops: dict[Theme, tuple[str, ...]], theme: Theme, count: int) -> list[str]:
    """Pick `count` colours, spaced evenly along FILLS or MARKS."""
    own = stops[theme]
    colours = []
    for place in np.linspace(0, len(own) - 1, count).tolist():
        before = min(int(place), len(own) - 2)
        colours.append(blend(own[before], own[before + 1], place - before))
    return colours
