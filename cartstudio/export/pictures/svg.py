"""Shapes as SVG, with text kept as text."""

import base64
from collections.abc import Iterable, Iterator
from html import escape

from cartstudio.diagram.painting import BASELINE, DASHES, image_of, png_bytes
from cartstudio.diagram.shapes import (
    Box,
    Dots,
    Group,
    Label,
    Lines,
    Link,
    Patches,
    Picture,
    Raster,
    Shape,
)
from cartstudio.diagram.text import FAMILY, width_of


def svg_text(picture: Picture, millimetres: float | None = None) -> str:
    """`millimetres` is its width on paper, if that is set."""
    size = _n(picture.width), _n(picture.height)
    outer = size
    if millimetres:
        outer = f"{_n(millimetres)}mm", f"{_n(millimetres * picture.height / picture.width)}mm"
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{outer[0]}" height="{outer[1]}" '
        f'viewBox="0 0 {size[0]} {size[1]}" font-family="{FAMILY}, Helvetica, Arial, sans-serif">'
    )
    return "\n".join([opening, *_elements(picture.shapes), "</svg>\n"])


def _elements(shapes: Iterable[Shape]) -> Iterator[str]:
    for shape in shapes:
        match shape:
            case Group():
                yield f'<g transform="translate({_n(shape.x, shape.y)}) scale({shape.scale:.4g})">'
                yield from _elements(shape.shapes)
                yield "</g>"
            case Box():
                look = _paint(shape.fill, shape.stroke, shape.stroke_width, shape.dashed)
                yield f'<rect {_frame(shape)} rx="{_n(shape.radius)}" {look}/>'
            case Label():
                yield _label(shape)
            case Link():
                bend = _n(*shape.controls[0], *shape.controls[1], *shape.curve_end)
                curve = f"M{_n(*shape.start)}C{bend}L{_n(*shape.stop)}"
                yield f'<path d="{curve}" {_paint(None, shape.colour, shape.width)}/>'
            case Patches():
                boxes = "".join(
                    f"M{_n(a, c)}H{_n(b)}V{_n(d)}H{_n(a)}Z" for a, b, c, d in shape.edges.tolist()
                )
                yield f'<path d="{boxes}" fill="{shape.fill}" shape-rendering="crispEdges"/>'
            case Lines() if len(shape.ends):
                lines = "".join(f"M{_n(a, c)}L{_n(b, d)}" for a, b, c, d in shape.ends.tolist())
                yield f'<path d="{lines}" {_paint(None, shape.colour, shape.width, shape.dashed)}/>'
            case Dots():
                yield from _dots(shape)
            case Raster():
                data = base64.b64encode(png_bytes(image_of(shape))).decode()
                yield (
                    f'<image {_frame(shape)} preserveAspectRatio="none" '
                    f'href="data:image/png;base64,{data}"/>'
                )


def _label(label: Label) -> str:
    turn = f' transform="rotate(-90 {_n(label.x, label.y)})"' if label.upright else ""
    weight = ' font-weight="600"' if label.bold else ""
    text = escape(label.text, quote=False)
    if tail := label.tail:
        look = f'fill="{tail.colour}" font-weight="{600 if tail.bold else 400}"'
        text += f"<tspan {look}> {escape(tail.text, quote=False)}</tspan>"
    last = label.tail or label
    # Whatever typeface stands in is fitted to the length that was measured.
    length = last.x - label.x + width_of(last.text, last.size, last.bold)
    return (
        f'<text x="{_n(label.x)}" y="{_n(label.y + BASELINE * label.size)}" '
        f'font-size="{label.size}" fill="{label.colour}" text-anchor="{label.anchor}"'
        f' textLength="{_n(length)}" lengthAdjust="spacingAndGlyphs"'
        f"{weight}{turn}>{text}</text>"
    )


def _dots(dots: Dots) -> Iterator[str]:
    for x, y, style in dots.each():
        look = _paint(style.fill, style.stroke, style.stroke_width)
        if corners := " ".join(_n(*corner) for corner in style.corners(x, y)):
            yield f'<polygon points="{corners}" {look}/>'
        else:
            yield f'<circle cx="{_n(x)}" cy="{_n(y)}" r="{_n(style.radius)}" {look}/>'


def _frame(shape: Box | Raster) -> str:
    return (
        f'x="{_n(shape.x)}" y="{_n(shape.y)}" width="{_n(shape.width)}" height="{_n(shape.height)}"'
    )


def _paint(fill: str | None, stroke: str | None, width: float, dashed: bool = False) -> str:
    text = f'fill="{fill or "none"}"'
    if stroke:
        text += f' stroke="{stroke}" stroke-width="{_n(width)}"'
    return text + (f' stroke-dasharray="{_n(*(width * d for d in DASHES))}"' if dashed else "")


def _n(*numbers: float) -> str:
    return " ".join(f"{number:.2f}".rstrip("0").rstrip(".") for number in numbers)
