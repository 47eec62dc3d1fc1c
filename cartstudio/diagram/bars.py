"""The bar in a node's box, which shows how the outcomes of its rows are spread."""

from collections.abc import Callable, Sequence

import numpy as np

from cartstudio.diagram.shapes import Box, Dots, DotStyle, Label, Shape
from cartstudio.diagram.text import width_of
from cartstudio.diagram.theme import GREY, Theme, blend
from cartstudio.tree.core.tree import Tree
from cartstudio.wording.numbers import percent

_LEAST_SPREAD = 2.0  # This is the width of a box plot of equal values.
_MIX_TEXT = 12
_SPREAD_SHARE = 0.005  # This is a share of the rows.
_MARKED_FROM = 9.0  # A part of a class bar has room for its marker from this width.

# This draws a node's bar in a frame, which is (x, y, width, height).
Bars = Callable[[int, tuple[float, float, float, float]], list[Shape]]


def class_bars(tree: Tree, theme: Theme, colours: Sequence[str], markers: Sequence[str]) -> Bars:
    """Each class has a part as wide as its share."""

    def bar(node: int, frame: tuple[float, float, float, float]) -> list[Shape]:
        x, y, width, height = frame
        shares = tree.class_value.shares(node)
        present = np.flatnonzero(shares)
        spans = np.maximum(shares[present] * width, 1.0)  # A rare class still shows.
        spans *= width / spans.sum()
        starts = x + spans.cumsum() - spans
        parts = list(zip(present.tolist(), starts.tolist(), spans.tolist(), strict=True))
        shapes: list[Shape] = [Box(at, y, span, height, colours[k]) for k, at, span in parts]
        if theme is GREY and len(colours) > 2:  # Greys alone are hard to match.
            for k, at, span in parts:
                if span >= _MARKED_FROM:
                    style = DotStyle(markers[k], colours[k], theme.paper, 3.8)
                    shapes.append(Dots.one(at + span / 2, y + height / 2, style))
        return shapes

    return bar


def mix_bar(
    parts: Sequence[tuple[float, str]], x: float, y: float, width: float, height: float
) -> list[Shape]:
    """Each part is a share and its colour. One that has room is labelled with its share."""
    shapes: list[Shape] = []
    for share, colour in parts:
        span = share * width
        if span:
            shapes.append(Box(x, y, span, height, colour))
        if width_of(text := percent(share), _MIX_TEXT) + 4 <= span:
            shapes.append(Label(x + span / 2, y + height / 2, text, _MIX_TEXT, _ink_on(colour)))
        x += span
    return shapes


def _ink_on(colour: str) -> str:
    red, green, blue = (int(colour[at : at + 2], 16) for at in (1, 3, 5))
    return "#000000" if 0.3 * red + 0.59 * green + 0.11 * blue > 125 else "#ffffff"


def spread_bars(tree: Tree, ink: str, fill_of: Callable[[int], str]) -> Bars:
    """The box plots share an axis. It ignores tiny leaves, which could squeeze the rest."""
    quantiles = tree.node_value.quantiles
    usual = quantiles[tree.rows >= _SPREAD_SHARE * tree.rows[0]]
    low, high = float(usual.min()), float(usual.max())

    def bar(node: int, frame: tuple[float, float, float, float]) -> list[Shape]:
        x, y, width, height = frame
        along = np.clip((quantiles[node] - low) / (high - low or 1), 0, 1)
        first, lower, _median, upper, last = (x + along * (width - _LEAST_SPREAD)).tolist()
        fill = fill_of(node)
        middle = y + height / 2
        return [
            Box(x, middle - 0.5, width, 1, blend(fill, ink, 0.14)),
            Box(first, middle - 0.7, last - first + _LEAST_SPREAD, 1.4, blend(fill, ink, 0.62)),
            Box(lower, y, upper - lower + _LEAST_SPREAD, height, blend(fill, ink, 0.62), radius=1),
        ]

    return bar
