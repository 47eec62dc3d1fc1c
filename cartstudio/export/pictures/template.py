"""An empty presentation, on our own master or the user's, and where its slides have room."""

import io
import zipfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.oxml import serialize_part_xml
from pptx.opc.package import XmlPart
from pptx.oxml import parse_xml
from pptx.oxml.ns import namespaces
from pptx.util import Emu, Pt

from cartstudio.diagram.theme import LIGHT
from cartstudio.diagram.tree.layout import Frame
from cartstudio.errors import CartStudioError
from cartstudio.export.pictures.page import MARGIN, POINTS_A_PIXEL, PageFormat
from cartstudio.wording.catalogue import _

# Arial is on almost every computer, and no wider than the typeface that was measured.
FONT = "Arial"  # Not translated
_EMU_A_PIXEL = Pt(1) * POINTS_A_PIXEL
# This is in pixels, whatever a template's size, as every slide fills the same screen.
_SLIDE_HEIGHT = 720
_LEAST_ROOM = (600, 340)
_MOST_BYTES = 500_000_000
_FOOTERS = (PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.SLIDE_NUMBER)
# Not translated: python-pptx knows its layouts by these names.
_OWN_LAYOUTS = ("Title Slide", "Title and Content", "Title Only", "Blank")
# All else that a presentation links to, such as slides and comments' authors, is not its design.
_DESIGN = (
    RELATIONSHIP_TYPE.SLIDE_MASTER,
    RELATIONSHIP_TYPE.NOTES_MASTER,
    RELATIONSHIP_TYPE.HANDOUT_MASTER,
    RELATIONSHIP_TYPE.THEME,
    RELATIONSHIP_TYPE.FONT,
    RELATIONSHIP_TYPE.TABLE_STYLES,
    RELATIONSHIP_TYPE.PRES_PROPS,
    RELATIONSHIP_TYPE.VIEW_PROPS,
)
_MAY_NAME_SHOWS = (
    CONTENT_TYPE.PML_PRES_PROPS,
    CONTENT_TYPE.PML_SLIDE_MASTER,
    CONTENT_TYPE.PML_SLIDE_LAYOUT,
)
# These name slides by number or by way of a custom show, and so have no link to follow.
_SHOWS_AND_SECTIONS = (
    "//p:custShowLst | //p:showPr/p:custShow | //p:showPr/p:sldRg"
    " | //p:ext[*[local-name()='sectionLst' or local-name()='sectionPr']]"
    " | //*[starts-with(@action, 'ppaction://customshow')]"
)


@dataclass(frozen=True)
class Template:
    deck: Any
    layout: Any
    paper: PageFormat
    is_users: bool = False

    @property
    def emu_a_pixel(self) -> float:
        return float(self.deck.slide_height / self.paper.height)

    @classmethod
    def own(cls, paper: PageFormat) -> "Template":
        """python-pptx's master, which is for 4:3 slides, refitted and restyled."""
        deck: Any = Presentation()
        _keep_only_design(deck)
        across = paper.width * _EMU_A_PIXEL / deck.slide_width
        down = paper.height * _EMU_A_PIXEL / deck.slide_height
        deck.slide_width = Emu(round(deck.slide_width * across))
        deck.slide_height = Emu(round(deck.slide_height * down))
        deck.element.xpath("p:sldSz")[0].attrib.pop("type", None)
        for layout in [each for each in deck.slide_layouts if each.name not in _OWN_LAYOUTS]:
            deck.slide_layouts.remove(layout)
        master = deck.slide_master
        for part in (master, *deck.slide_layouts):
            for place in part.element.xpath(".//p:sp//a:off | .//p:sp//a:xfrm/a:ext"):
                for name, value in place.items():
                    place.set(name, str(round(int(value) * (across if "x" in name else down))))
        title = master.placeholders.get(PP_PLACEHOLDER.TITLE)
        title.left, title.top, title.width, title.height = (
            round(each * _EMU_A_PIXEL) for each in paper.title
        )
        title.text_frame.margin_left = 0
        title.text_frame.margin_top = title.text_frame.margin_bottom = 0
        (style,) = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr")
        style.set("algn", "l")
        (font,) = master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr/a:defRPr")
        font.set("sz", str(round(paper.title_size * POINTS_A_PIXEL * 100)))
        font.set("b", "1")
        theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
        blob = theme.blob.replace(b'"Calibri"', f'"{FONT}"'.encode())
        theme.blob = blob.replace(b"4F81BD", LIGHT.accent[1:].upper().encode())
        return cls(deck, deck.slide_layouts.get_by_name("Title Only"), paper)  # Not translated

    @classmethod
    def open(cls, path: Path) -> "Template":
        """Open a .potx or .pptx file, without its slides."""
        try:
            deck: Any = Presentation(_as_presentation(path))
            _keep_only_design(deck)
            layouts = [each for master in deck.slide_masters for each in master.slide_layouts]
            usable = [(each, paper) for each in layouts if (paper := _paper_of(deck, each))]
        except OSError as error:
            cause = error.strerror.lower() if error.strerror else _("it is damaged")
            raise CartStudioError(
                _("The template {file} cannot be read: {cause}.", file=path.name, cause=cause)
            ) from error
        except Exception as error:  # python-pptx has no error of its own for a damaged file.
            raise CartStudioError(
                _(
                    "{file} is not a PowerPoint template (.potx or .pptx) that can be read.",
                    file=path.name,
                )
            ) from error
        if not usable:
            raise CartStudioError(
                _("{file} has no layout with a title and room below it.", file=path.name)
            )
        return cls(deck, *min(usable, key=lambda each: len(_fillable(each[0]))), is_users=True)


def _as_presentation(path: Path) -> io.BytesIO:
    """python-pptx refuses a .potx, which differs only in the name of its content."""
    result = io.BytesIO()
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(result, "w") as copy:
        if sum(entry.file_size for entry in source.infolist()) > _MOST_BYTES:
            raise OSError(0, _("it is too large"))
        for name in source.namelist():
            data = source.read(name)
            if name == "[Content_Types].xml":
                kinds = CONTENT_TYPE.PML_TEMPLATE_MAIN, CONTENT_TYPE.PML_PRESENTATION_MAIN
                data = data.replace(kinds[0].encode(), kinds[1].encode())
            copy.writestr(name, data)
    return result


def _keep_only_design(deck: Any) -> None:
    """Remove the slides, all that refers to them, and the file's properties and thumbnail."""
    package = deck.part.package
    for key, link in list(package._rels.items()):  # python-pptx has no public list of these.
        if link.reltype != RELATIONSHIP_TYPE.OFFICE_DOCUMENT:
            package.drop_rel(key)
    _unlink(deck.part, [key for key, link in deck.part.rels.items() if link.reltype not in _DESIGN])
    for part in list(package.iter_parts()):
        keys = [key for key, link in part.rels.items() if link.reltype == RELATIONSHIP_TYPE.SLIDE]
        if keys or part.content_type in _MAY_NAME_SHOWS:
            _unlink(part, keys)


def _unlink(part: Any, keys: list[str]) -> None:
    """Drop links with the elements that use them, which PowerPoint would offer to repair."""
    is_parsed = isinstance(part, XmlPart)
    root = part._element if is_parsed else parse_xml(part.blob)
    find = partial(root.getroottree().xpath, namespaces=namespaces("p", "r"))
    linking = [each.getparent() for each in find("//@r:*") if each in keys]
    for element in {*linking, *find(_SHOWS_AND_SECTIONS)}:
        element.getparent().remove(element)
    for key in keys:
        part.rels.pop(key)
    if not is_parsed:
        part.blob = serialize_part_xml(root)


def _fillable(layout: Any) -> list[Any]:
    return [each for each in layout.placeholders if each.placeholder_format.type not in _FOOTERS]


def _paper_of(deck: Any, layout: Any) -> PageFormat | None:
    """Return the room under the title, and above the footers and any art along the bottom."""
    unit = deck.slide_height / _SLIDE_HEIGHT
    width = deck.slide_width / unit

    def frame(shape: Any) -> Frame:
        return shape.left / unit, shape.top / unit, shape.width / unit, shape.height / unit

    titles = [s for s in layout.placeholders if s.placeholder_format.type == PP_PLACEHOLDER.TITLE]
    if not titles or titles[0].top is None:
        return None
    title = frame(titles[0])
    shapes = [*layout.shapes, *layout.slide_master.shapes]
    tops = [shape.top / unit for shape in shapes if shape.top is not None]
    bottom = min([_SLIDE_HEIGHT - MARGIN + 12, *(y for y in tops if y > 0.8 * _SLIDE_HEIGHT)]) - 12
    top = title[1] + title[3] + 4
    left = max(title[0], MARGIN / 2)
    right = max(min(title[0] + title[2], width - MARGIN / 2), width - left)
    content = left, top, right - left, bottom - top
    if content[2] < _LEAST_ROOM[0] or content[3] < _LEAST_ROOM[1]:
        return None
    sizes = [
        *titles[0].element.xpath(".//a:lvl1pPr/a:defRPr/@sz"),
        *layout.slide_master.element.xpath("p:txStyles/p:titleStyle/a:lvl1pPr/a:defRPr/@sz"),
        "1800",
    ]
    return PageFormat(width, _SLIDE_HEIGHT, title, content, round(Pt(int(sizes[0]) / 100) / unit))
