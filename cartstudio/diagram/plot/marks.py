"""How rows are drawn: a few as markers, many as their density."""

import math

import numpy as np

from cartstudio.diagram.looks.base import MOST_BOOST, Look
from cartstudio.diagram.plot.kernels import density
from cartstudio.diagram.shapes import Dots, DotStyle, Raster, Shape
from cartstudio.diagram.theme import LIGHT, blend
from cartstudio.tree.core.kernels.records import Floats, Ints

MOST_DOTS = 8_000
SOLID, HOLLOW, FAINT = range(3)  # A point's style is three times its colour, plus one of these.
_STRENGTHS = (1.0, 0.12, 0.03)  # These are the strengths of those three in a picture of density.
_RUST = "#a83c00"
_MOST_RARE = 500
_MOST_PIXELS = 300_000


def _colour(look: Look, number: int) -> str:
    """Small marks of the class looked for must stand out from its deepest shade."""
    colour = look.marker_colour(number)
    is_on_own_shade = number == look.focus and look.theme is LIGHT
    return blend(colour, _RUST, 0.3) if is_on_own_shade else colour


def dot_radius(count: int, area: float) -> float:
    """Dots are as large as they can be without running together."""
    return float(np.interp(count / area, [0.0003, 0.001, 0.003, 0.01, 0.05], [6, 4.4, 3.3, 2.3, 1]))


def dots(look: Look, x: Floats, y: Floats, style: Ints, rings: Ints, area: float) -> list[Shape]:
    radius = dot_radius(len(x), area)
    order = np.argsort(-(style % 3), kind="stable")
    ring = DotStyle("circle", None, look.theme.warning, radius + min(radius, 3))
    return [
        Dots(x[order], y[order], style[order], _styles(look, radius)),
        Dots(x[rings], y[rings], np.zeros(len(rings), np.int64), [ring]),
    ]


def rare_dots(look: Look, x: Floats, y: Floats, classes: Ints, style: Ints) -> list[Shape]:
    """Return the rows of the class looked for, if they are so few that a cloud would lose them."""
    if look.focus is None or look.overall * len(x) > 2 * _MOST_RARE:
        return []
    rare = np.flatnonzero(classes == look.focus)
    if not 0 < len(rare) <= _MOST_RARE:
        return []
    return [Dots(x[rare], y[rare], style[rare], _styles(look, 2.1))]


def _styles(look: Look, radius: float) -> list[DotStyle]:
    paper = look.theme.paper
    styles = []
    for at in range(len(look.colours)):
        marker = look.marker(at)
        colour = _colour(look, at)
        faint = blend(paper, colour, 0.35)
        # A dimmed dot must still be seen on a region of its own colour.
        faint_rim = blend(paper, colour, 0.6) if radius > 3 else faint
        rim = paper if radius > 2 else blend(paper, colour, 1.0 if at == look.focus else 0.6)
        styles += [
            DotStyle(marker, colour, rim, radius + 0.3),
            DotStyle(marker, None, blend(paper, colour, 0.8 if radius > 2 else 0.4), radius * 0.9),
            DotStyle(marker, faint, faint_rim, radius * 0.85),
        ]
    return styles


def cloud(
    look: Look, x: Floats, y: Floats, style: Ints, marked: Ints, size: tuple[float, float]
) -> Raster:
    """Stronger where there are more rows, in the mean of their classes' colours."""
    scale = min(math.sqrt(_MOST_PIXELS / (size[0] * size[1])), 1.0)
    columns, rows = (max(round(side * scale), 1) for side in size)
    inks = _inks(look, style[:20_000] // 3)
    style[marked] = len(inks) - 1
    sums, blurred = np.zeros((2, rows + 2, columns + 2, density.INK + 1), np.float32)
    density.add_points(x, y, style, inks, scale, sums)
    density.spread(sums.ravel(), sums.shape[2], blurred.ravel())
    density.spread(blurred.ravel(), sums[0].size, sums.ravel())
    some = sums[::3, ::3, density.INK]
    densest = float(np.quantile(np.append(some[some > 0], 1), 0.97))
    pixels = np.zeros((rows, columns), np.uint32)
    density.colour_pixels(sums, max(densest, 8.0), pixels)
    return Raster(0, 0, *size, pixels)


def _inks(look: Look, classes: Ints) -> density.Sums:
    """There is one ink for each style, and one more for marked rows."""
    counts = np.bincount(classes, minlength=len(look.colours)) + 1
    boosts = np.minimum((counts.max() / counts) ** 0.25, look.most_boost)
    kinds = [
        (_colour(look, at), boost, strength)
        for at, boost in enumerate(boosts)
        for strength in _STRENGTHS
    ]
    inks = []
    for colour, boost, strength in [*kinds, (look.theme.warning, MOST_BOOST, 1.0)]:
        say = boost * strength
        inks.append([*(part * say for part in bytes.fromhex(colour[1:7])), say, strength])
    return np.array(inks, np.float32)
