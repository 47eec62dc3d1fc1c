"""Pictures as PowerPoint slides, in native shapes and connectors that can be edited."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_LINE
from pptx.enum.shapes import MSO_CONNECTOR, MSO_SHAPE
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.util import Emu, Pt

from cartstudio.diagram.painting import image_of, png_bytes
from cartstudio.diagram.shapes import (
    ANCHORS,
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
from cartstudio.diagram.text import one_line, width_of
from cartstudio.export.pictures.pages import POINTS_A_PIXEL
from cartstudio.progress import Progress

_EMU_A_PIXEL = Pt(1) * POINTS_A_PIXEL
_FONT = "Arial"  # on every computer, and never wider than the typeface that was measured
_BLANK_LAYOUT = 6
_SPARE = 1.2  # a text box is wider than its text, in case another typeface stands in
_ALIGNMENTS = {"start": PP_ALIGN.LEFT, "middle": PP_ALIGN.CENTER, "end": PP_ALIGN.RIGHT}
_LINE_HEIGHT = 1.4  # in font sizes
_TOP, _LEFT, _BOTTOM, _RIGHT = range(4)  # a box's connection sites


def write_slides(pages: Sequence[Picture], path: Path, title: str, progress: Progress) -> None:
    deck = Presentation()
    deck.slide_width = Emu(round(pages[0].width * _EMU_A_PIXEL))
    deck.slide_height = Emu(round(pages[0].height * _EMU_A_PIXEL))
    properties = deck.core_properties
    properties.title = title[:250]
    properties.author = ""
    properties.last_modified_by = ""
    properties.comments = ""
    for at, page in enumerate(pages):
        progress.report("Making the slides", at / len(pages))
        slide = deck.slides.add_slide(deck.slide_layouts[_BLANK_LAYOUT])
        _Pen(slide.shapes, progress).draw_whole(page.shapes)
    deck.save(str(path))


@dataclass(frozen=True)
class _Pen:
    """Adds shapes to a slide or a group, moved and scaled."""

    shapes: Any
    progress: Progress
    x: float = 0.0
    y: float = 0.0
    scale: float = 1.0
    boxes: dict[str, Any] = field(default_factory=dict)
    links: list[tuple[list[Any], Link]] = field(default_factory=list)

    def draw_whole(self, shapes: Iterable[Shape]) -> None:
        """Draw, then glue the links to their boxes so that they follow when a box is moved."""
        pen = replace(self, boxes={}, links=[])
        pen.draw(shapes)
        for parts, link in pen.links:
            if link.ends is not None:
                sites = (_RIGHT, _LEFT) if link.sideways else (_BOTTOM, _TOP)
                parts[0].begin_connect(pen.boxes[link.ends[0]], sites[0])
                parts[-1].end_connect(pen.boxes[link.ends[1]], sites[1])

    def draw(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            self.progress.check()
            match shape:
                case Group():
                    self._group(shape)
                case Box() if shape.name != "page":
                    self._box(shape)
                case Label():
                    self._label(shape)
                case Link():
                    self._link(shape)
                case Patches():
                    for a, b, c, d in shape.edges.tolist():
                        self._box(Box(a, c, b - a, d - c, fill=shape.fill))
                case Lines():
                    for a, b, c, d in shape.ends.tolist():
                        line = self.shapes.add_connector(
                            MSO_CONNECTOR.STRAIGHT, *self._at(a, c), *self._at(b, d)
                        )
                        self._outline(line, shape.colour, shape.width, shape.dashed)
                case Dots():
                    self._dots(shape)
                case Raster():
                    self.shapes.add_picture(
                        io.BytesIO(png_bytes(image_of(shape))),
                        *self._frame(shape.x, shape.y, shape.width, shape.height),
                    )

    def _group(self, group: Group) -> None:
        x = self.x + group.x * self.scale
        y = self.y + group.y * self.scale
        pen = replace(self, x=x, y=y, scale=self.scale * group.scale)
        if group.name:
            holder = self.shapes.add_group_shape()
            holder.name = one_line(group.name)[:100]
            replace(pen, shapes=holder.shapes).draw(group.shapes)
        else:
            pen.draw_whole(group.shapes)

    def _box(self, box: Box) -> None:
        kind = MSO_SHAPE.ROUNDED_RECTANGLE if box.radius else MSO_SHAPE.RECTANGLE
        shape = self.shapes.add_shape(kind, *self._frame(box.x, box.y, box.width, box.height))
        if box.radius:
            shape.adjustments[0] = min(box.radius / min(box.width, box.height), 0.5)
        self._fill(shape, box.fill)
        self._outline(shape, box.stroke, box.stroke_width, box.dashed)
        self.boxes[box.name] = shape

    def _label(self, label: Label) -> None:
        height = label.size * _LINE_HEIGHT
        last = label.tail or label
        width = (last.x - label.x + width_of(last.text, last.size, last.bold)) * _SPARE + 4
        shape = self.shapes.add_textbox(
            *self._frame(
                label.x - width * ANCHORS[label.anchor], label.y - height / 2, width, height
            )
        )
        shape.rotation = -90 if label.upright else 0
        frame = shape.text_frame
        frame.word_wrap = label.anchor == "start"  # LibreOffice would centre it otherwise
        frame.vertical_anchor = MSO_ANCHOR.MIDDLE
        frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
        frame.paragraphs[0].alignment = _ALIGNMENTS[label.anchor]
        for part in filter(None, (label, label.tail)):
            run = frame.paragraphs[0].add_run()
            run.text = part.text if part is label else f" {part.text}"
            run.font.name = _FONT
            run.font.bold = part.bold
            run.font.size = Pt(round(part.size * self.scale * POINTS_A_PIXEL, 1))
            run.font.color.rgb = _colour(part.colour)

    def _link(self, link: Link) -> None:
        """Not curved, as every program would route a glued curve its own way. For the same reason
        a long link is two, joined where it has turned."""
        kind = MSO_CONNECTOR.ELBOW if link.sideways else MSO_CONNECTOR.STRAIGHT
        parts = [
            self.shapes.add_connector(kind, *self._at(*link.start), *self._at(*link.curve_end))
        ]
        if link.bend is not None:
            ends = *self._at(*link.curve_end), *self._at(*link.stop)
            parts.append(self.shapes.add_connector(MSO_CONNECTOR.STRAIGHT, *ends))
        for connector in parts:
            self._outline(connector, link.colour, max(link.width * 0.7, 1.2))
        self.links.append((parts, link))

    def _dots(self, dots: Dots) -> None:
        for x, y, style in dots.each():
            self.progress.check()
            radius = style.radius
            if corners := style.corners(x, y):
                first, *rest = (self._at(*corner) for corner in corners)
                outline = self.shapes.build_freeform(*first).add_line_segments(rest)
                shape = outline.convert_to_shape()
            else:
                shape = self.shapes.add_shape(
                    MSO_SHAPE.OVAL, *self._frame(x - radius, y - radius, 2 * radius, 2 * radius)
                )
            self._fill(shape, style.fill)
            self._outline(shape, style.stroke, style.stroke_width)

    def _fill(self, shape: Any, colour: str | None) -> None:
        if colour is None:
            shape.fill.background()
        else:
            shape.fill.solid()
            shape.fill.fore_color.rgb = _colour(colour)

    def _outline(self, shape: Any, colour: str | None, width: float, dashed: bool = False) -> None:
        # The template's style would add a shadow.
        for style in shape.element.xpath("p:style"):
            shape.element.remove(style)
        self._fill(shape.line, colour)
        shape.line.width = self._length(width)
        if dashed:
            shape.line.dash_style = MSO_LINE.DASH

    def _length(self, pixels: float) -> int:
        return round(pixels * self.scale * _EMU_A_PIXEL)

    def _at(self, x: float, y: float) -> tuple[int, int]:
        left = round(self.x * _EMU_A_PIXEL) + self._length(x)
        top = round(self.y * _EMU_A_PIXEL) + self._length(y)
        return left, top

    def _frame(self, x: float, y: float, width: float, height: float) -> tuple[int, int, int, int]:
        return *self._at(x, y), self._length(width), self._length(height)


def _colour(colour: str) -> RGBColor:
    return RGBColor(*bytes.fromhex(colour[1:]))  # type: ignore[no-untyped-call]
