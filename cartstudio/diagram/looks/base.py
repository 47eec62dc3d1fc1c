"""How classes and values are told apart: by colours safe for colour-blind users, and by shape."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from cartstudio.diagram.bars import Bars
from cartstudio.diagram.shapes import Picture
from cartstudio.diagram.theme import Theme, blend
from cartstudio.diagram.value_scale import ValueScale
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.tree import Tree
from cartstudio.wording.catalogue import ngettext

_PALER = 0.45  # A region of the plot keeps this much of a shade, so that its dots stand out.
SHADE_STEPS = 16  # There are so many shades on either side of the overall share.
VALUE_COLOURS = 13
MOST_BOOST = 2.5  # This caps a rare class's extra weight in the colour of a pixel.


@dataclass(frozen=True)
class Look(ABC):
    """Each way of colouring a tree is a subclass, so views need not ask which they have."""

    theme: Theme
    classes: tuple[str, ...]  # These are as the data has them.
    names: tuple[str, ...]  # These are as people read them.
    colours: tuple[str, ...]  # There is one for each class, or each step of the scale.
    focus: int | None = None  # The share of this class shades everything.
    overall: float = 0.0  # This is the share of all rows that have that class.
    scale: ValueScale | None = None  # Only a regression tree has one.
    sought: str = ""  # This is what is looked for, as people read it.

    most_boost: ClassVar[float] = 1.0  # How much stronger a rare colour may be in a dense cloud.
    needs_key: ClassVar[bool] = False  # The boxes cannot be read without the legend.

    @classmethod
    @abstractmethod
    def made(
        cls, tree: Tree, theme: Theme, own_colours: Mapping[str, str], looking_for: int | None
    ) -> "Look":
        """See `look_of`, which picks the class."""

    @property
    def is_shaded(self) -> bool:
        """Return whether fills say how much, of a share or a mean, and not which class."""
        return True

    @property
    def names_in_bars(self) -> bool:
        """Return whether the boxes' bars need a key to the classes, even where there are no
        dots.
        """
        return self.focus is None or self.needs_key

    # Markers

    @abstractmethod
    def colour_numbers(self, outcomes: NDArray[Any]) -> Ints:
        """Return the places in `colours` of predictions, or of the outcomes of rows."""

    def colour_number(self, tree: Tree, node: int) -> int:
        """Return the place in `colours` of a node's prediction."""
        return int(self.answer_colours(tree.node_value, np.array([node]))[0])

    def answer_colours(self, value: NodeValue, nodes: Ints) -> Ints:
        """Do the same for the nodes of any value."""
        return self.colour_numbers(value.prediction[nodes])

    def is_upper(self, measure: float, overall: float) -> bool:
        """Whether a bar of this measure takes the last of the `tints`, rather than the first."""
        return measure >= overall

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
        """Return the colours of a rise and of a fall in a class's share, or in the mean."""

    # Fills

    @property
    @abstractmethod
    def tints(self) -> list[str]:
        """Return the fills of boxes and regions. The theme's ink can be read on every one."""

    @cached_property
    def region_tints(self) -> list[str]:
        """Return the `tints` as the plot has them, where dots of the same hue lie on top."""
        kept = _PALER if self.is_shaded else 0.85
        return [blend(self.theme.paper, tint, kept) for tint in self.tints]

    @abstractmethod
    def cell_tints(self, value: NodeValue, cells: Ints) -> Ints:
        """Return the places in `tints` that show what the rows of these cells come to."""

    def tint_numbers(self, tree: Tree, nodes: Ints) -> Ints:
        """Return the places in `tints` of these nodes' fills."""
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
        """Return the ways to label a cell, each as bold and then plain words, with the fullest
        first.
        """

    def mix(self, tree: Tree, node: int) -> list[tuple[float, str]]:
        """Return the share and colour of each part of a segment's bar, if that shows its whole
        mix.
        """
        return []

    def levels(self, value: NodeValue) -> Floats:
        """Return the height of each node's line, where the target goes up the side.

        NaN has none.
        """
        return np.full(len(value.rows), np.nan)

    # The legend

    @abstractmethod
    def keys(
        self, width: float, longest: float, with_markers: bool, with_scale: bool
    ) -> list[Picture]:
        """Return the scales that come before the classes' markers."""

    def legend(self) -> list[tuple[str, str, str]]:
        """(marker, colour, name) for each class."""
        return [
            (self.marker(at), self.marker_colour(at), name) for at, name in enumerate(self.names)
        ]

    def bar_notes(self) -> list[str]:
        return []

    def ring_notes(self) -> tuple[str, ...]:
        return ()


def with_rows(text: str, value: NodeValue, cell: int) -> list[tuple[str, str]]:
    """Return the `cell_wordings` of one figure, with the cell's rows and without."""
    rows = ngettext(" · {count} row", " · {count} rows", int(value.rows[cell]))
    return [(text, rows), (text, "")]
