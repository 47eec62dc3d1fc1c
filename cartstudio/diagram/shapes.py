"""The few shapes that every picture is made of. Units are pixels at 100%; y runs down."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.kernels.records import Floats, Ints

Point = tuple[float, float]

# Each gives the share of a label's width before its x.
ANCHORS = {"start": 0.0, "middle": 0.5, "end": 1.0}


def _star(points: int, outer: float, inner: float, turn: float = 0.0) -> tuple[Point, ...]:
    angles = [math.pi * (at / points + turn) for at in range(2 * points)]
    radii = [outer, inner] * points
    return tuple((r * math.sin(a), -r * math.cos(a)) for r, a in zip(radii, angles, strict=True))


# Outlines at radius 1. There is no square, as that marks the new record.
MARKERS: dict[str, tuple[Point, ...]] = {
    "circle": (),
    "triangle": _star(3, 1.4, 0.7),
    "diamond": _star(2, 1.35, 1.15),
    "wedge": _star(3, 1.4, 0.7, 1),
    "star": _star(5, 1.5, 0.7),
    "cross": _star(4, 1.6, 0.55, 0.25),
    "bar": ((-1.4, -0.6), (1.4, -0.6), (1.4, 0.6), (-1.4, 0.6)),
}


@dataclass(frozen=True, slots=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    fill: str | None
    stroke: str | None = None
    stroke_width: float = 1.0
    radius: float = 0.0
    _: KW_ONLY
    dashed: bool = False
    name: str = ""  # A name lets a link be glued to it in a slide.


@dataclass(frozen=True, slots=True)
class Label:
    """One line of plain text, centred on `y`."""

    x: float
    y: float
    text: str
    size: int
    colour: str
    _: KW_ONLY
    bold: bool = False
    anchor: Literal["start", "middle", "end"] = "middle"
    upright: bool = False  # An upright label reads from the bottom up.
    # It goes on after a space, in another weight. Where the typeface may differ, the two flow.
    tail: "Label | None" = None


@dataclass(frozen=True, slots=True)
class Link:
    """An S-curve that leaves and arrives downwards, or sideways."""

    start: Point
    stop: Point
    width: float
    colour: str
    _: KW_ONLY
    sideways: bool = False
    bend: float | None = None  # Sideways, the curve is this long and the rest is straight.
    is_elbow: bool = False  # It leaves upwards or downwards, and turns once to arrive sideways.
    ends: tuple[str, str] | None = None  # These are the names of the boxes it joins.

    @property
    def curve_end(self) -> Point:
        return self.stop if self.bend is None else (self.start[0] + self.bend, self.stop[1])

    @property
    def controls(self) -> tuple[Point, Point]:
        x0, y0 = self.start
        x1, y1 = self.curve_end
        if self.is_elbow:
            return (x0, y1), (x0, y1)
        if self.sideways:
            return ((x0 + x1) / 2, y0), ((x0 + x1) / 2, y1)
        return (x0, (y0 + y1) / 2), (x1, (y0 + y1) / 2)


@dataclass(frozen=True, slots=True)
class Patches:
    edges: Floats  # Each patch has its left, right, top and bottom.
    fill: str


@dataclass(frozen=True, slots=True)
class Lines:
    ends: Floats  # Each line has its first x, last x, first y and last y.
    colour: str
    width: float = 1.0
    _: KW_ONLY
    dashed: bool = False


@dataclass(frozen=True, slots=True)
class DotStyle:
    marker: str
    fill: str | None
    stroke: str
    radius: float

    @property
    def stroke_width(self) -> float:
        return 0.7 if self.fill else 1.1

    def corners(self, x: float, y: float) -> list[Point]:
        """List the corners of the marker's outline around a point. A circle has none."""
        return [(x + a * self.radius, y + b * self.radius) for a, b in MARKERS[self.marker]]


@dataclass(frozen=True, slots=True)
class Dots:
    """Drawn in order, so that no class hides the others."""

    x: Floats
    y: Floats
    style: Ints
    styles: Sequence[DotStyle]

    @classmethod
    def one(cls, x: float, y: float, style: DotStyle) -> "Dots":
        return cls(np.array([x]), np.array([y]), np.zeros(1, np.int64), [style])

    def each(self) -> Iterator[tuple[float, float, DotStyle]]:
        styles = (self.styles[number] for number in self.style.tolist())
        return zip(self.x.tolist(), self.y.tolist(), styles, strict=True)


@dataclass(frozen=True, slots=True)
class Raster:
    x: float
    y: float
    width: float
    height: float
    pixels: NDArray[np.uint32]  # ARGB, by (row, column)


@dataclass(frozen=True, slots=True)
class Group:
    """Shapes that belong together, scaled and then moved."""

    shapes: "Sequence[Shape]"
    x: float = 0.0
    y: float = 0.0
    _: KW_ONLY
    scale: float = 1.0
    name: str = ""  # A named group is one object in a slide.


Shape = Box | Label | Link | Patches | Lines | Dots | Raster | Group


@dataclass(frozen=True)
class Picture:
    width: float
    height: float
    shapes: Sequence[Shape]
