"""How classes and values are told apart: by colours safe for colour-blind users, and by shape."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.values.ordered_scales import on_scale, scale_order
from cartstudio.diagram.bars import Bars, class_bars, spread_bars
from cartstudio.diagram.keys import dot_key, dots_key, scale_key, share_key
from cartstudio.diagram.shapes import MARKERS, Picture
from cartstudio.diagram.theme import DARK, GREY, LIGHT, Theme, blend
from cartstudio.diagram.two_arms import ArmScale
from cartstudio.diagram.value_scale import FILLS, MARKS, ValueScale, ramp
from cartstudio.tree.core.class_value import ClassValue
from cartstudio.tree.core.few_numbers import may_be_score
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.sought import and_beyond
from cartstudio.tree.core.target import Kind, Target
from cartstudio.tree.core.tree import Tree
from cartstudio.wording.catalogue import _, ngettext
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
_PALER = 0.45  # A region of the plot keeps this much of a shade, so that its dots stand out.
_TINT = 0.145  # the share of a class's colour in the fill of its leaves
_RAMP_TINT = 0.22  # Neighbours on a ramp need more, to be told apart.
_STEPS = 16  # shades on either side of the overall share
_VALUE_COLOURS = 13
_INK_IN_DOTS = (0.28, 0.42, 0.58, 0.74, 0.9)  # These dots must not be taken for differences.
SCALE_PARTS = 28  # of the scale of shares in a legend
MOST_BOOST = 2.5  # of a rare class's say in the colour of a pixel
_LEAST_REACH = 3.0  # in log-odds, from the overall share to the deepest shade


@dataclass(frozen=True)
class Look(ABC):
    """Each way of colouring a tree is a subclass, so views need not ask which they have."""

    theme: Theme
    classes: tuple[str, ...]  # as the data has them
    names: tuple[str, ...]  # as people read them
    colours: tuple[str, ...]  # by class, or by step of the scale
    focus: int | None = None  # the class looked for, whose share shades everything
    overall: float = 0.0  # its share of all rows
    scale: ValueScale | None = None  # of a regression tree, which has no classes
    sought: str = ""  # what is looked for, as people read it

    most_boost: ClassVar[float] = 1.0  # How much stronger a rare colour may be in a dense cloud.
    needs_key: ClassVar[bool] = False  # The boxes cannot be read without the legend.

    @staticmethod
    def of(
        tree: Tree,
        theme: Theme = LIGHT,
        own_colours: Mapping[str, str] | None = None,
        looking_for: int | None = None,
    ) -> "Look":
        from cartstudio.diagram.event_look import EventLook  # It stands on this module.

        looks: dict[Kind, type[Look]] = {**_LOOKS, "survival": EventLook}
        return looks[tree.outcome.kind].made(tree, theme, own_colours or {}, looking_for)

    @classmethod
    @abstractmethod
    def made(
        cls, tree: Tree, theme: Theme, own_colours: Mapping[str, str], looking_for: int | None
    ) -> "Look":
        """See `of`, which picks the class."""

    @property
    def is_shaded(self) -> bool:
        """Whether fills say how much, of a share or a mean, and not which class."""
        return True

    @property
    def names_in_bars(self) -> bool:
        """Whether the boxes' bars need a key to the classes, even where there are no dots."""
        return self.focus is None or self.needs_key

    # Markers

    @abstractmethod
    def colour_numbers(self, outcomes: NDArray[Any]) -> Ints:
        """The places in `colours` of predictions, or of the outcomes of rows."""

    def colour_number(self, tree: Tree, node: int) -> int:
        """The place in `colours` of a node's prediction."""
        return int(self.answer_colours(tree.node_value, np.array([node]))[0])

    def answer_colours(self, value: NodeValue, nodes: Ints) -> Ints:
        """The same for the nodes of any value."""
        return self.colour_numbers(value.prediction[nodes])

    def marker(self, number: int) -> str:
        return "circle"

    def marker_colour(self, number: int) -> str:
        """Stronger for the class looked for, whose rows lie on its own shade."""
        colour = self.colours[number]
        return blend(colour, self.theme.ink, 0.15) if number == self.focus else colour

    def ringed(self, tree: Tree, leaves: Ints, outcomes: NDArray[Any]) -> Flags | None:
        """Marks the rows that the tree gets wrong, if an answer is either right or wrong."""
        return None

    @abstractmethod
    def rise_and_fall(self, number: int) -> tuple[str, str]:
        """The colours of a rise and of a fall in a class's share, or in the mean."""

    # Fills

    @property
    @abstractmethod
    def tints(self) -> list[str]:
        """The fills of boxes and regions. The theme's ink can be read on every one."""

    @cached_property
    def region_tints(self) -> list[str]:
        """The `tints` as the plot has them, where dots of the same hue lie on top."""
        kept = _PALER if self.is_shaded else 0.85
        return [blend(self.theme.paper, tint, kept) for tint in self.tints]

    @abstractmethod
    def cell_tints(self, value: NodeValue, cells: Ints) -> Ints:
        """The places in `tints` that show what the rows of these cells come to."""

    def tint_numbers(self, tree: Tree, nodes: Ints) -> Ints:
        """The places in `tints` of these nodes' fills."""
        return self.cell_tints(tree.node_value, nodes)

    def agreeing(self, tree: Tree, cells: NodeValue, cell: int) -> Flags:
        """Marks the nodes whose answer does not contradict what a cell shows."""
        return np.ones(tree.size, dtype=bool)

    # What is drawn in a box or a cell

    @abstractmethod
    def bars(self, tree: Tree) -> Bars:
        """What draws the bar of each node that has rows."""

    @abstractmethod
    def cell_wordings(self, value: NodeValue, cell: int) -> list[tuple[str, str]]:
        """The ways to label a cell, each as bold and then plain words, with the fullest first."""

    def mix(self, tree: Tree, node: int) -> list[tuple[float, str]]:
        """The share and colour of each part of a segment's bar, if that shows its whole mix."""
        return []

    def levels(self, value: NodeValue) -> Floats:
        """The height of each node's line, where the target goes up the side. NaN has none."""
        return np.full(len(value.rows), np.nan)

    # The legend

    @abstractmethod
    def keys(
        self, width: float, longest: float, with_markers: bool, with_scale: bool
    ) -> list[Picture]:
        """The scales that come before the classes' markers."""

    def legend(self) -> list[tuple[str, str, str]]:
        """(marker, colour, name) for each class."""
        return [
            (self.marker(at), self.marker_colour(at), name) for at, name in enumerate(self.names)
        ]

    def bar_notes(self) -> list[str]:
        return []

    def ring_notes(self) -> tuple[str, ...]:
        return ()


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
        """The colours of the rest, and of what is looked for."""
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

    def cell_tints(self, value: NodeValue, cells: Ints) -> Ints:
        assert isinstance(value, ClassValue)
        if self.focus is None:
            return self._told(value, cells)
        return self.shades(value.share_of(self.focus, cells))

    def _told(self, value: ClassValue, cells: Ints) -> Ints:
        """The class that each cell is named after."""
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
        shades = self.shades((np.arange(SCALE_PARTS) + 0.5) / SCALE_PARTS).tolist()
        fills = [self.tints[shade] for shade in shades]
        return [share_key(self.theme, self.sought, self.overall, fills, width, longest)]

    def ring_notes(self) -> tuple[str, ...]:
        return (_("Ringed: classified wrongly"),)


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
        fills = ramp(FILLS, self.theme, 2 * _STEPS + 1)
        return fills if self._runs_upwards(self.focus) else fills[::-1]

    def _told(self, value: ClassValue, cells: Ints) -> Ints:
        return value.prediction[cells]

    def cell_wordings(self, value: NodeValue, cell: int) -> list[tuple[str, str]]:
        if self.focus is not None:
            return super().cell_wordings(value, cell)
        name = shorten(self.names[int(value.prediction[cell])], 24)
        rows = ngettext(" · {count} row", " · {count} rows", int(value.rows[cell]))
        return [(name, rows), (name, "")]

    def mix(self, tree: Tree, node: int) -> list[tuple[float, str]]:
        """The classes that are looked for come first, so that their share can be read off."""
        parts = list(zip(tree.class_value.shares(node).tolist(), self.colours, strict=True))
        return parts[::-1] if self.focus is not None and self._runs_upwards(self.focus) else parts

    def ring_notes(self) -> tuple[str, ...]:
        return (_("Ringed: more than one step off"),)

    def _runs_upwards(self, number: int) -> bool:
        return bool(and_beyond(number, len(self.classes))[-1])


class ScaleLook(Look):
    """Amounts are coloured along one scale."""

    scale: ValueScale
    needs_key = True

    @classmethod
    def made(
        cls, tree: Tree, theme: Theme, own_colours: Mapping[str, str], looking_for: int | None
    ) -> Look:
        steps = tuple(ramp(MARKS, theme, _VALUE_COLOURS))
        return cls(theme, (), (), steps, scale=ValueScale.of(tree))

    def colour_numbers(self, outcomes: NDArray[Any]) -> Ints:
        return self.scale.steps(outcomes, len(self.colours))

    def rise_and_fall(self, number: int) -> tuple[str, str]:
        return self.colours[-3], self.colours[1]

    @cached_property
    def tints(self) -> list[str]:
        return ramp(FILLS, self.theme, 2 * _STEPS + 1)

    def cell_tints(self, value: NodeValue, cells: Ints) -> Ints:
        return self.scale.steps(value.measure(cells), len(self.tints))

    def bars(self, tree: Tree) -> Bars:
        def fill_of(node: int) -> str:
            return self.tints[int(self.tint_numbers(tree, np.array([node]))[0])]

        return spread_bars(tree, self.theme.ink, fill_of)

    def cell_wordings(self, value: NodeValue, cell: int) -> list[tuple[str, str]]:
        mean = self.scale.text(value.prediction[cell])
        rows = ngettext(" · {count} row", " · {count} rows", int(value.rows[cell]))
        return [(mean, rows), (mean, "")]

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
        marks = arms.shades(_VALUE_COLOURS, 1, blend(theme.paper, theme.ink, 0.3))
        dots = [blend(theme.paper, theme.ink, part) for part in _INK_IN_DOTS]
        return cls(theme, (), (), (*marks, *dots), arms=arms)

    def colour_numbers(self, outcomes: NDArray[Any]) -> Ints:
        return _VALUE_COLOURS + self.arms.dot_steps(outcomes, len(_INK_IN_DOTS))

    def answer_colours(self, value: NodeValue, nodes: Ints) -> Ints:
        known = value.prediction[nodes] * (value.rows[nodes] > 0)
        return self.arms.steps(known, _VALUE_COLOURS)

    def rise_and_fall(self, number: int) -> tuple[str, str]:
        rise, fall = self.arms.steps(np.array([np.inf, -np.inf]), _VALUE_COLOURS)
        return self.colours[rise], self.colours[fall]

    @cached_property
    def tints(self) -> list[str]:
        return self.arms.shades(2 * _STEPS + 1, 0.5, self.theme.paper)

    def cell_tints(self, value: NodeValue, cells: Ints) -> Ints:
        return self.arms.steps(value.measure(cells), len(self.tints))

    def bars(self, tree: Tree) -> Bars:
        return self.arms.bars(tree)

    def cell_wordings(self, value: NodeValue, cell: int) -> list[tuple[str, str]]:
        text = self.arms.terms.difference(value.prediction[cell])
        rows = ngettext(" · {count} row", " · {count} rows", int(value.rows[cell]))
        return [(text, rows), (text, ""), (self.arms.terms.bare(value.prediction[cell]), "")]

    def keys(
        self, width: float, longest: float, with_markers: bool, with_scale: bool
    ) -> list[Picture]:
        keys = self.arms.keys(self.tints, width) if with_scale else []
        if with_markers:
            ends = self.colours[_VALUE_COLOURS], self.colours[-1]
            keys += map(partial(dot_key, self.theme), ends, self.arms.dot_names())
        return keys


_LOOKS: dict[Kind, type[Look]] = {
    "classes": ClassLook,
    "number": ScaleLook,
    "effect": EffectLook,
    "ordered": OrderedLook,
}


@lru_cache(maxsize=8)
def _in_order(target: Target) -> tuple[str, ...]:
    """The classes from low to high, if there are several and they have an order."""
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
