"""Shapes as PowerPoint's own. They are written as XML, as adding them through python-pptx takes
a millisecond each, and longer on a full slide."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from itertools import count
from typing import Any

from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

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
    Point,
    Raster,
    Shape,
)
from cartstudio.diagram.text import one_line, width_of
from cartstudio.export.pictures.template import FONT
from cartstudio.wording.catalogue import _

_SPARE = 6.0  # This space beside a label's text is less than a box's padding.
_ALIGNMENTS = {"start": "l", "middle": "ctr", "end": "r"}
_LINE_HEIGHT = 1.4  # This is in font sizes.
_TOP, _LEFT, _BOTTOM, _RIGHT = range(4)  # These are a box's connection sites.
_RECTANGLE = '<a:prstGeom prst="rect"/>'

_Edges = tuple[int, int, int, int]  # These are the left, top, right and bottom.


def draw_shapes(slide: Any, shapes: Sequence[Shape], emu_a_pixel: float) -> None:
    ids = count(max(map(int, slide.element.xpath("//p:cNvPr/@id"))) + 1)
    boxes = {name: next(ids) for name in _box_names(shapes)}
    pen = _Pen(slide, ids, boxes, emu_a_pixel)
    pen.draw(shapes)
    drawn = parse_xml(f"<p:spTree {nsdecls('p', 'a', 'r')}>{''.join(pen.parts)}</p:spTree>")
    slide.shapes.element.extend(list(drawn))


def fill_xml(colour: str | None) -> str:
    if colour is None:
        return "<a:noFill/>"
    return f'<a:solidFill><a:srgbClr val="{colour[1:].upper()}"/></a:solidFill>'


def _box_names(shapes: Iterable[Shape]) -> set[str]:
    names = set()
    for shape in shapes:
        if isinstance(shape, Group):
            names |= _box_names(shape.shapes)
        elif isinstance(shape, Box) and shape.name:
            names.add(shape.name)
    return names


@dataclass(frozen=True)
class _Pen:
    """Writes shapes for a slide or a group, moved and scaled."""

    slide: Any
    ids: "count[int]"
    boxes: dict[str, int]  # This gives the identity of each box that a link may be glued to.
    scale: float  # So many of PowerPoint's units (EMU) make a pixel.
    x: float = 0.0
    y: float = 0.0
    parts: list[str] = field(default_factory=list)
    edges: list[_Edges] = field(default_factory=list)
    taken: set[str] = field(default_factory=set)

    def draw(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            match shape:
                case Group():
                    self._group(shape)
                case Box():
                    self._box(shape)
                case Label():
                    self._label(shape)
                case Link():
                    self._link(shape)
                case Patches():
                    for a, b, c, d in shape.edges.tolist():
                        self._box(Box(a, c, b - a, d - c, fill=shape.fill))
                case Lines():
                    outline = self._outline(shape.colour, shape.width, shape.dashed)
                    for a, b, c, d in shape.ends.tolist():
                        self._connector("line", (a, c), (b, d), outline)
                case Dots():
                    self._dots(shape)
                case Raster():
                    self._raster(shape)

    def _group(self, group: Group) -> None:
        x = self.x + group.x * self.scale
        y = self.y + group.y * self.scale
        pen = replace(self, x=x, y=y, scale=self.scale * group.scale)
        if not group.name:
            pen.draw(group.shapes)
            return
        pen = replace(pen, parts=[], edges=[])
        pen.draw(group.shapes)
        if not pen.parts:
            return
        lefts, tops, rights, bottoms = zip(*pen.edges, strict=True)
        self.edges.append((min(lefts), min(tops), max(rights), max(bottoms)))
        place = f'x="{min(lefts)}" y="{min(tops)}"'
        size = f'cx="{max(rights) - min(lefts)}" cy="{max(bottoms) - min(tops)}"'
        self.parts.append(
            f"<p:grpSp><p:nvGrpSpPr>{self._identity(group.name)}<p:cNvGrpSpPr/><p:nvPr/>"
            f"</p:nvGrpSpPr><p:grpSpPr><a:xfrm><a:off {place}/><a:ext {size}/><a:chOff {place}/>"
            f"<a:chExt {size}/></a:xfrm></p:grpSpPr>{''.join(pen.parts)}</p:grpSp>"
        )

    def _box(self, box: Box) -> None:
        geometry = _RECTANGLE
        if box.radius:
            share = min(box.radius / max(min(box.width, box.height), 1), 0.5)
            geometry = (
                '<a:prstGeom prst="roundRect"><a:avLst>'
                f'<a:gd name="adj" fmla="val {round(share * 100_000)}"/></a:avLst></a:prstGeom>'
            )
        look = fill_xml(box.fill) + self._outline(box.stroke, box.stroke_width, box.dashed)
        place = self._place((box.x, box.y), (box.x + box.width, box.y + box.height))
        # A split with very many branches can show twice on a slide.
        number = None if box.name in self.taken else self.boxes.get(box.name)
        self.taken.add(box.name)
        self._shape(self._identity(_("Box"), number), place + geometry + look)

    def _label(self, label: Label) -> None:
        """Its box is as wide as its text, so that a wider typeface is shrunk and cannot overrun."""
        last = label.tail or label
        width = last.x - label.x + width_of(last.text, last.size, last.bold) + _SPARE
        half = label.size * _LINE_HEIGHT / 2
        left = label.x - width * ANCHORS[label.anchor]
        turn = ' rot="16200000"' if label.upright else ""
        place = self._place((left, label.y - half), (left + width, label.y + half), turn)
        runs = "".join(
            f'<a:r><a:rPr sz="{round(part.size * self.scale / Pt(1) * 10) * 10}" '
            f'b="{part.bold:d}">{fill_xml(part.colour)}<a:latin typeface="{FONT}"/></a:rPr>'
            f"<a:t>{' ' * (part is not label)}{escape(one_line(part.text))}</a:t></a:r>"
            for part in filter(None, (label, label.tail))
        )
        self._shape(
            self._identity(_("Text")),
            f"{place}{_RECTANGLE}<a:noFill/>",
            '<p:txBody><a:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="ctr">'
            f'<a:normAutofit/></a:bodyPr><a:p><a:pPr algn="{_ALIGNMENTS[label.anchor]}"/>{runs}'
            "</a:p></p:txBody>",
        )

    def _link(self, link: Link) -> None:
        """Glued, to follow a box that is moved. Not curved, as every program would route a glued
        curve its own way. For the same reason a long link is two, joined where it has turned."""
        start = end = ""
        if link.ends is not None:
            sites = (_RIGHT, _LEFT) if link.sideways else (_BOTTOM, _TOP)
            if link.is_elbow:
                sites = _BOTTOM if link.stop[1] > link.start[1] else _TOP, _LEFT
            start = f'<a:stCxn id="{self.boxes[link.ends[0]]}" idx="{sites[0]}"/>'
            end = f'<a:endCxn id="{self.boxes[link.ends[1]]}" idx="{sites[1]}"/>'
        kind = "bentConnector3" if link.sideways else "line"
        outline = self._outline(link.colour, max(link.width * 0.7, 1.2))
        if link.is_elbow:
            corner = link.controls[0]
            self._connector("line", link.start, corner, outline, start)
            self._connector("line", corner, link.stop, outline, end)
        elif link.bend is None:
            self._connector(kind, link.start, link.stop, outline, start + end)
        else:
            self._connector(kind, link.start, link.curve_end, outline, start)
            self._connector("line", link.curve_end, link.stop, outline, end)

    def _dots(self, dots: Dots) -> None:
        for x, y, style in dots.each():
            reach = style.radius
            geometry = '<a:prstGeom prst="ellipse"/>'
            if corners := style.corners(0, 0):
                reach = max(abs(each) for corner in corners for each in corner)
                first, *rest = (
                    f'<a:pt x="{round((a / reach + 1) * 500)}" y="{round((b / reach + 1) * 500)}"/>'
                    for a, b in corners
                )
                lines = "".join(f"<a:lnTo>{point}</a:lnTo>" for point in rest)
                geometry = (
                    f'<a:custGeom><a:pathLst><a:path w="1000" h="1000"><a:moveTo>{first}</a:moveTo>'
                    f"{lines}<a:close/></a:path></a:pathLst></a:custGeom>"
                )
            place = self._place((x - reach, y - reach), (x + reach, y + reach))
            look = fill_xml(style.fill) + self._outline(style.stroke, style.stroke_width)
            self._shape(self._identity(_("Dot")), place + geometry + look)

    def _raster(self, raster: Raster) -> None:
        _part, link = self.slide.part.get_or_add_image_part(io.BytesIO(png_bytes(image_of(raster))))
        place = self._place(
            (raster.x, raster.y), (raster.x + raster.width, raster.y + raster.height)
        )
        identity = self._identity(_("Rows"))
        self.parts.append(
            f"<p:pic><p:nvPicPr>{identity}<p:cNvPicPr/><p:nvPr/></p:nvPicPr>"
            f'<p:blipFill><a:blip r:embed="{link}"/><a:stretch><a:fillRect/></a:stretch>'
            f"</p:blipFill><p:spPr>{place}{_RECTANGLE}</p:spPr></p:pic>"
        )

    def _shape(self, identity: str, properties: str, text: str = "") -> None:
        self.parts.append(
            f'<p:sp><p:nvSpPr>{identity}<p:cNvSpPr txBox="{bool(text):d}"/><p:nvPr/></p:nvSpPr>'
            f"<p:spPr>{properties}</p:spPr>{text}</p:sp>"
        )

    def _connector(
        self, kind: str, start: Point, stop: Point, outline: str, glue: str = ""
    ) -> None:
        flips = f' flipH="{int(start[0] > stop[0])}" flipV="{int(start[1] > stop[1])}"'
        identity = self._identity(_("Line"))
        self.parts.append(
            f"<p:cxnSp><p:nvCxnSpPr>{identity}<p:cNvCxnSpPr>{glue}</p:cNvCxnSpPr>"
            f"<p:nvPr/></p:nvCxnSpPr><p:spPr>{self._place(start, stop, flips)}"
            f'<a:prstGeom prst="{kind}"><a:avLst/></a:prstGeom>{outline}</p:spPr></p:cxnSp>'
        )

    def _identity(self, name: str, number: int | None = None) -> str:
        return f'<p:cNvPr id="{number or next(self.ids)}" name="{escape(one_line(name)[:100])}"/>'

    def _outline(self, colour: str | None, width: float, dashed: bool = False) -> str:
        dashes = '<a:prstDash val="dash"/>' * dashed
        return f'<a:ln w="{round(width * self.scale)}">{fill_xml(colour)}{dashes}</a:ln>'

    def _place(self, corner: Point, opposite: Point, attributes: str = "") -> str:
        left, right = sorted(round(self.x + each[0] * self.scale) for each in (corner, opposite))
        top, bottom = sorted(round(self.y + each[1] * self.scale) for each in (corner, opposite))
        self.edges.append((left, top, right, bottom))
        return (
            f'<a:xfrm{attributes}><a:off x="{left}" y="{top}"/>'
            f'<a:ext cx="{right - left}" cy="{bottom - top}"/></a:xfrm>'
        )
