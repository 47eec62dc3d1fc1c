"""How classes are told apart: by colours that are safe for colour-blind users, and by shape."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cartstudio import words
from cartstudio.diagram.shapes import MARKERS
from cartstudio.diagram.theme import DARK, GREY, LIGHT, Theme, blend
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.tree import Tree

# Okabe and Ito's, and two of Tol's. There are nine of them and seven markers, so 63 pairs differ.
_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#b5a800"),
    *("#882255", "#777f8c"),
)
_TINT = 0.145  # the share of a class's colour in the fill of its leaves
_RATE_LEVELS = 12


@dataclass(frozen=True)
class Look:
    theme: Theme
    classes: tuple[str, ...]
    colours: tuple[str, ...]
    focus: int | None = None  # the class whose rate colours everything
    top_rate: float = 1.0  # the rate that gets the deepest shade

    @classmethod
    def of(
        cls,
        tree: Tree,
        theme: Theme = LIGHT,
        own_colours: Mapping[str, str] | None = None,
        focus_class: str | None = None,
    ) -> "Look":
        classes = tree.schema.target.classes
        colours = [
            (own_colours or {}).get(name, _COLOURS[at % len(_COLOURS)])
            for at, name in enumerate(classes)
        ]
        if theme is DARK:
            colours = [blend(colour, theme.ink, 0.2) for colour in colours]
        if theme is GREY:
            count = min(len(classes), 4)
            colours = [
                blend("#222222", "#bbbbbb", at % count / (count - 1)) for at in range(len(classes))
            ]
        if focus_class is None or focus_class not in classes:
            return cls(theme, classes, tuple(colours))
        focus = classes.index(focus_class)
        colours = [colour if at == focus else theme.branch for at, colour in enumerate(colours)]
        top = float(_rates(tree, tree.leaves, focus).max())
        return cls(theme, classes, tuple(colours), focus, top or 1.0)

    def marker(self, number: int) -> str:
        return list(MARKERS)[number % len(MARKERS)]

    def marker_colour(self, number: int) -> str:
        """Stronger for the class in focus, whose rows lie on its own shade."""
        colour = self.colours[number]
        return blend(colour, self.theme.ink, 0.4) if number == self.focus else colour

    @property
    def tints(self) -> list[str]:
        """The fills of leaves and their regions; `tint_numbers` says which is whose."""
        if self.focus is None:
            return [blend(self.theme.paper, colour, _TINT) for colour in self.colours]
        shares = np.linspace(0.02, 0.5, _RATE_LEVELS + 1)
        return [blend(self.theme.paper, self.colours[self.focus], share) for share in shares]

    def tint_numbers(self, tree: Tree, nodes: Ints) -> Ints:
        if self.focus is None:
            return tree.value.prediction[nodes]
        levels = np.minimum(_rates(tree, nodes, self.focus) / self.top_rate, 1) * _RATE_LEVELS
        return np.asarray(np.rint(levels), dtype=np.int64)

    def legend(self) -> list[tuple[str, str, str]]:
        """(marker, colour, text) for each entry; no marker means a patch of tint."""
        entries = [
            (self.marker(at), self.marker_colour(at), name) for at, name in enumerate(self.classes)
        ]
        if self.focus is None:
            return entries
        name = self.classes[self.focus]
        top = f"{words.percent(self.top_rate)} {name}"
        return [entries[self.focus], ("", self.tints[0], f"0% {name}"), ("", self.tints[-1], top)]


def _rates(tree: Tree, nodes: Ints, wanted: int) -> np.ndarray:
    return tree.value.shares(nodes)[..., wanted]
