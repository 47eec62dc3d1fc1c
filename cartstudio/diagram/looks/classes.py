"""The colours and markers of classes."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.values.ordered_scales import on_scale, scale_order
from cartstudio.diagram.bars import Bars, class_bars
from cartstudio.diagram.keys import share_key
from cartstudio.diagram.looks.base import MOST_BOOST, SHADE_STEPS, Look
from cartstudio.diagram.shapes import MARKERS, Picture
from cartstudio.diagram.theme import DARK, GREY, Theme, blend
from cartstudio.diagram.value_scale import MARKS, ramp
from cartstudio.tree.core.class_value import ClassValue
from cartstudio.tree.core.few_numbers import may_be_score
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Tree
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import shorten
from cartstudio.wording.numbers import percent
from cartstudio.wording.values import class_names, share_of_class, sought_name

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
_TINT = 0.145  # This is the share of a class's colour in the fill of its leaves.
_SCALE_PARTS = 28  # A legend's scale of shares has so many parts.
_LEAST_REACH = 3.0  # This is in log-odds, from the overall share to the deepest shade.


class ClassLook(Look):
    """Each class has a colour and a marker. If one is looked for, its share shades the fills."""

    most_boost = MOST_BOOST

    @classmethod
    def made(
        cls, tree: Tree, theme: Theme, own_colours: Mapping[str, str], looking_for: int | None
    ) -> Look:
        target = tree.schema.target
        usual = cls._usual_colours(target, theme, looking_for)
        colours = list(map(own_colours.get, target.classes, usual))
        if theme is DARK:
            colours = [_ON_DARK.get(colour) or blend(colour, theme.ink, 0.2) for colour in colours]
        if theme is GREY:
            colours = cls._in_grey(len(usual), looking_for)
        look = cls(theme, target.classes, class_names(target), tuple(colours))
        if looking_for is None:
            return look
        overall = float(tree.class_value.share_of(looking_for, 0))
        sought = sought_name(target, looking_for)
        return replace(look, focus=looking_for, overall=overall, sought=sought)

    @staticmethod
    def yes_and_no(theme: Theme) -> tuple[str, ...]:
        """Return the colours of the rest, and of what is looked for."""
        if theme is GREY:
            return tuple(_greys(2, darkest=1))
        return tuple(blend(each, theme.ink, 0.2 * (theme is DARK)) for each in (_BLUE, _AMBER))

    @staticmethod
    def _usual_colours(target: Target, theme: Theme, looking_for: int | None) -> list[str]:
        numbers = range(len(target.classes))
        if looking_for is not None:
            return [_AMBER if at == looking_for else _BLUE for at in numbers]
        if order := _in_order(target):
            steps_by_class = dict(zip(order, ramp(MARKS, theme, len(order)), strict=True))
            return [steps_by_class.get(name, _UNRANKED) for name in target.classes]
        return [_COLOURS[at % len(_COLOURS)] for at in numbers]

    @staticmethod
    def _in_grey(count: int, looking_for: int | None) -> list[str]:
        return _greys(count, darkest=looking_for or 0)

    @property
    def is_shaded(self) -> bool:
        return self.focus is not None

    def colour_numbers(self, outcomes: NDArray[Any]) -> Ints:
        return outcomes

    def marker(self, number: int) -> str:
        return list(MARKERS)[number % len(MARKERS)]

    def ringed(self, tree: Tree, leaves: Ints, outcomes: NDArray[Any]) -> Flags:
        return np.asarray(tree.class_value.prediction.take(leaves) != outcomes)

    def rise_and_fall(self, number: int) -> tuple[str, str]:
        if len(self.colours) == 2:
            return self.colours[number], self.colours[1 - number]
        return self.colours[number], _UNRANKED if self.focus is None else _BLUE

    @cached_property
    def tints(self) -> list[str]:
        paper = self.theme.paper
        if self.focus is None:
            return [blend(paper, colour, _TINT) for colour in self.colours]
        steps = np.linspace(0, 1, SHADE_STEPS + 1).tolist()
        if self.theme is GREY:  # Grey has no hue to diverge in, so darker is simply more.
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
        return np.asarray(
            np.rint((np.clip(apart / reach, -1, 1) + 1) * SHADE_STEPS), dtype=np.int64
        )

    def cell_tints(self, value: NodeValue, cells: Ints) -> Ints:
        assert isinstance(value, ClassValue)
        if self.focus is None:
            return self._told(value, cells)
        return self.shades(value.share_of(self.focus, cells))

    def _told(self, value: ClassValue, cells: Ints) -> Ints:
        """Return the class that each cell is named after."""
        return np.asarray(value.shares(cells).argmax(axis=-1))

    def tint_numbers(self, tree: Tree, nodes: Ints) -> Ints:
        """Under costs, a node may predict a class that is not its commonest."""
        if self.focus is None:
            return tree.class_value.prediction[nodes]
        return super().tint_numbers(tree, nodes)

    def agreeing(self, tree: Tree, cells: NodeValue, cell: int) -> Flags:
        """They name the cell's class or, if one is looked for, lie on its side of a half."""
        own = np.array([cell])
        if self.focus is None:
            return np.asarray(tree.node_value.prediction == self.cell_tints(cells, own))
        shares = tree.node_value.measure(np.arange(tree.size), self.focus)
        return np.asarray((shares > 0.5) == (cells.measure(own, self.focus) > 0.5))

    def bars(self, tree: Tree) -> Bars:
        markers = list(map(self.marker, range(len(self.colours))))
        return class_bars(tree, self.theme, self.colours, markers)

    def cell_wordings(self, value: NodeValue, cell: int) -> list[tuple[str, str]]:
        assert isinstance(value, ClassValue)
        rows = int(value.rows[cell])
        if self.focus is None:
            told = int(self._told(value, np.array([cell]))[0])
            name, share = shorten(self.names[told], 24), percent(value.shares(cell)[told])
        else:
            name, share = shorten(self.sought, 24), percent(float(value.share_of(self.focus, cell)))
        both = share_of_class(share, name)
        # Translators: each of these counts of rows follows a share, as in "80% of 120".
        if value.weighing:  # A weighted share is not one "of" the rows.
            rest = _(" from {count}", count=rows)
        elif self.focus is None:
            rest = _(", of {count}", count=rows)
        else:
            rest = _(" of {count}", count=rows)
        if self.focus is None:
            return [(both, rest), (both, ""), (name, "")]
        return [(share, rest), (both, ""), (share, "")]

    def keys(
        self, width: float, longest: float, with_markers: bool, with_scale: bool
    ) -> list[Picture]:
        if self.focus is None or not with_scale:
            return []
        shades = self.shades((np.arange(_SCALE_PARTS) + 0.5) / _SCALE_PARTS).tolist()
        fills = [self.tints[shade] for shade in shades]
        return [share_key(self.theme, self.sought, self.overall, fills, width, longest)]

    def ring_notes(self) -> tuple[str, ...]:
        return (_("Ringed: classified wrongly"),)


@lru_cache(maxsize=8)
def _in_order(target: Target) -> tuple[str, ...]:
    """Return the classes from low to high, if there are several and they have an order."""
    if len(target.classes) < 3:
        return ()
    if target.has_numbered_classes:
        return target.classes if may_be_score(pd.Series(1, list(target.labels))) else ()
    if target.cuts:
        return target.classes
    return on_scale(scale_order(target.classes))


def _log_odds(shares: Floats) -> Floats:
    shares = np.clip(shares, 1e-9, 1 - 1e-9)
    return np.asarray(np.log(shares / (1 - shares)))


def _greys(count: int, darkest: int) -> list[str]:
    """All differ: most between neighbours, and between classes that share a marker."""
    order = sorted(range(count), key=lambda at: ((at - darkest) % count % 4, at != darkest, at))
    return [blend("#1a1a1a", "#c0c0c0", order.index(at) / (count - 1)) for at in range(count)]
