"""How classes and values are told apart: by colours safe for colour-blind users, and by shape."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from cartstudio.data.values.ordered_scales import is_non_answer, scale_order
from cartstudio.diagram.shapes import MARKERS
from cartstudio.diagram.theme import DARK, GREY, LIGHT, Theme, blend
from cartstudio.diagram.value_scale import FILLS, MARKS, ValueScale, ramp
from cartstudio.tree.core.few_numbers import may_be_score
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Tree
from cartstudio.wording.values import class_names

_BLUE = "#0072b2"
_AMBER = "#e69f00"
# The first six stay far apart under each kind of colour blindness, as the tests simulate it. There
# are nine colours and seven markers, so 63 pairs differ.
_COLOURS = (
    *(_BLUE, _AMBER, "#2fb58f", "#8e1b5b", "#cc3311", "#332288"),
    *("#56b4e9", "#cc79a7", "#777f8c"),
)
_ON_DARK = {"#2fb58f": "#7fe0b8", "#8e1b5b": "#a8457a", "#cc3311": "#e0553a", "#332288": "#d8d0ff"}
_UNRANKED = "#9aa0aa"  # This is for an answer such as "don't know" among ordered classes.
_PALER = 0.55  # A region of the plot keeps this much of a shade, so that its dots stand out.
_TINT = 0.145  # the share of a class's colour in the fill of its leaves
_STEPS = 16  # shades on either side of the overall share
_VALUE_COLOURS = 13
_LEAST_REACH = 3.0  # in log-odds, from the overall share to the deepest shade


@dataclass(frozen=True)
class Look:
    theme: Theme
    classes: tuple[str, ...]  # as the data has them
    names: tuple[str, ...]  # as people read them
    colours: tuple[str, ...]  # by class, or by step of the scale
    focus: int | None = None  # the class looked for, whose share shades everything
    overall: float = 0.0  # its share of all rows
    scale: ValueScale | None = None  # of a regression tree, which has no classes

    @classmethod
    def of(
        cls,
        tree: Tree,
        theme: Theme = LIGHT,
        own_colours: Mapping[str, str] | None = None,
        looking_for: int | None = None,
    ) -> "Look":
        target = tree.schema.target
        if target.is_number:
            steps = tuple(ramp(MARKS, theme, _VALUE_COLOURS))
            return cls(theme, (), (), steps, scale=ValueScale.of(tree))
        numbers = range(len(target.classes))
        usual = [_COLOURS[at % len(_COLOURS)] for at in numbers]
        if looking_for is not None:
            usual = [_AMBER if at == looking_for else _BLUE for at in numbers]
        elif order := _in_order(target):
            steps_by_class = dict(zip(order, ramp(MARKS, theme, len(order)), strict=True))
            usual = [steps_by_class.get(name, _UNRANKED) for name in target.classes]
        colours = list(map((own_colours or {}).get, target.classes, usual))
        if theme is DARK:
            colours = [_ON_DARK.get(colour) or blend(colour, theme.ink, 0.2) for colour in colours]
        if theme is GREY:
            colours = _greys(len(numbers), darkest=looking_for or 0)
        overall = 0.0 if looking_for is None else float(tree.class_value.shares(0)[looking_for])
        return cls(theme, target.classes, class_names(target), tuple(colours), looking_for, overall)

    @property
    def is_shaded(self) -> bool:
        """Whether fills say how much, of a share or a mean, and not which class."""
        return self.focus is not None or self.scale is not None

    def colour_number(self, tree: Tree, node: int) -> int:
        """The place in `colours` of a node's prediction."""
        if self.scale:
            return int(self.scale.steps(tree.mean_value.prediction[node], len(self.colours)))
        return int(tree.class_value.prediction[node])

    def marker(self, number: int) -> str:
        return "circle" if self.scale else list(MARKERS)[number % len(MARKERS)]

    def marker_colour(self, number: int) -> str:
        """Stronger for the class looked for, whose rows lie on its own shade."""
        colour = self.colours[number]
        return blend(colour, self.theme.ink, 0.15) if number == self.focus else colour

    def rise_and_fall(self, number: int) -> tuple[str, str]:
        """The colours of a rise and of a fall in a class's share, or in the mean."""
        if self.scale:
            return self.colours[-3], self.colours[1]
        if len(self.colours) == 2:
            return self.colours[number], self.colours[1 - number]
        return self.colours[number], _UNRANKED if self.focus is None else _BLUE

    @cached_property
    def tints(self) -> list[str]:
        """The fills of boxes and regions. The theme's ink can be read on every one."""
        paper = self.theme.paper
        if self.scale:
            return ramp(FILLS, self.theme, 2 * _STEPS + 1)
        if self.focus is None:
            return [blend(paper, colour, _TINT) for colour in self.colours]
        steps = np.linspace(0, 1, _STEPS + 1).tolist()
        if self.theme is GREY:  # which has no hue to diverge in, so darker is simply more
            middle = "#e6e6e6"
            below = paper
            above = "#949494"
        else:
            middle = paper
            rest = self.colours[1 - self.focus] if len(self.colours) == 2 else _BLUE
            below = blend(paper, rest, 0.5 if self.theme is DARK else 0.32)
            above = blend(paper, self.colours[self.focus], 0.48 if self.theme is DARK else 0.68)
        return [
            *(blend(middle, below, step) for step in reversed(steps)),
            *(blend(middle, above, step) for step in steps[1:]),
        ]

    @cached_property
    def region_tints(self) -> list[str]:
        """The `tints` as the plot has them, where dots of the same hue lie on top."""
        kept = _PALER if self.is_shaded else 0.85
        return [blend(self.theme.paper, tint, kept) for tint in self.tints]

    def shades(self, shares: Floats) -> Ints:
        """Places in `tints` for shares of the class looked for.

        They go by log-odds, so that a rare class is shaded as plainly as a common one, and a
        share keeps its shade whatever the size of the tree."""
        overall = _log_odds(np.array(self.overall))
        apart = _log_odds(shares) - overall
        reach = np.maximum(_LEAST_REACH, 1 - np.sign(apart) * overall)
        return np.asarray(np.rint((np.clip(apart / reach, -1, 1) + 1) * _STEPS), dtype=np.int64)

    def tint_numbers(self, tree: Tree, nodes: Ints) -> Ints:
        """The places in `tints` of these nodes' fills."""
        if self.scale:
            return self.scale.steps(tree.mean_value.prediction[nodes], len(self.tints))
        if self.focus is None:
            return tree.class_value.prediction[nodes]
        return self.shades(tree.class_value.shares(nodes)[..., self.focus])

    def legend(self) -> list[tuple[str, str, str]]:
        """(marker, colour, name) for each class."""
        return [
            (self.marker(at), self.marker_colour(at), name) for at, name in enumerate(self.names)
        ]


@lru_cache(maxsize=8)
def _in_order(target: Target) -> tuple[str, ...]:
    """The classes from low to high, if there are several and they have an order."""
    if len(target.classes) < 3:
        return ()
    if target.has_numbered_classes:
        return target.classes if may_be_score(pd.Series(1, list(target.labels))) else ()
    if target.cuts:
        return target.classes
    return tuple(name for name in scale_order(target.classes) if not is_non_answer(name))


def _log_odds(shares: Floats) -> Floats:
    shares = np.clip(shares, 1e-9, 1 - 1e-9)
    return np.asarray(np.log(shares / (1 - shares)))


def _greys(count: int, darkest: int) -> list[str]:
    """All differ: most between neighbours, and between classes that share a marker."""
    order = sorted(range(count), key=lambda at: ((at - darkest) % count % 4, at != darkest, at))
    return [blend("#1a1a1a", "#c0c0c0", order.index(at) / (count - 1)) for at in range(count)]
