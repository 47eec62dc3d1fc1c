"""How classes and values are told apart: by colours safe for colour-blind users, and by shape."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cartstudio.diagram.shapes import MARKERS
from cartstudio.diagram.theme import DARK, GREY, LIGHT, Theme, blend
from cartstudio.diagram.value_scale import FILLS, MARKS, ValueScale, ramp
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.wording.values import class_names

_BLUE = "#0072b2"
_AMBER = "#e69f00"
# Okabe and Ito's, and two of Tol's. There are nine of them and seven markers, so 63 pairs differ.
_COLOURS = (
    *(_BLUE, _AMBER, "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#b5a800"),
    *("#882255", "#777f8c"),
)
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
        colours = list(map((own_colours or {}).get, target.classes, usual))
        if theme is DARK:
            colours = [blend(colour, theme.ink, 0.2) for colour in colours]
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


def _log_odds(shares: Floats) -> Floats:
    shares = np.clip(shares, 1e-9, 1 - 1e-9)
    return np.asarray(np.log(shares / (1 - shares)))


def _greys(count: int, darkest: int) -> list[str]:
    """All differ: most between neighbours, and between classes that share a marker."""
    order = sorted(range(count), key=lambda at: ((at - darkest) % count % 4, at != darkest, at))
    return [blend("#1a1a1a", "#c0c0c0", order.index(at) / (count - 1)) for at in range(count)]
