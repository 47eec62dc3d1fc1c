"""From a project to a picture file, in any format."""

import math
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication, QImage, QPageSize

from cartstudio.diagram.painting import png_bytes, render
from cartstudio.diagram.shapes import Group, Picture
from cartstudio.diagram.text import one_line
from cartstudio.errors import CartStudioError
from cartstudio.export.options import ExportOptions, PageSize
from cartstudio.export.pictures import deck
from cartstudio.export.pictures.page import PageFormat, TitledPage
from cartstudio.export.pictures.pages import Pages
from cartstudio.export.pictures.paper import Page, paint_pages, pdf_bytes, print_order
from cartstudio.export.pictures.report import Report
from cartstudio.export.pictures.svg import svg_text
from cartstudio.files import replacing
from cartstudio.progress import Progress
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import listing
from cartstudio.wording.nodes import tree_title

if TYPE_CHECKING:
    from PySide6.QtPrintSupport import QPrinter

    from cartstudio.export.pictures.template import Template

_USUAL_PAGES: dict[str, PageSize] = {
    ".svg": "natural",
    ".png": "natural",
    ".pdf": "a4",
    ".pptx": "slide",
    ".html": "a4",
}
_ONLY_AS = {
    "report": (".html", ".pdf"),
    "deck": (".pptx", ".pdf"),
    "figure": (".png", ".pdf", ".svg"),
}
_LONGEST_SIDE = 32_000  # This is in pixels. Qt paints no further than 32,767.
_IMAGE_SCALE = 2.0
_SCREEN_DPI = 96
_METRES_AN_INCH = 0.0254
_MOST_PIXELS = 150_000_000


def settled(options: ExportOptions, suffix: str) -> ExportOptions:
    """Return the options as this format can honour them."""
    if suffix == ".html":
        options = replace(options, subject="report")
    elif suffix not in (allowed := _ONLY_AS.get(options.subject, (suffix,))):
        formats = listing(allowed, "or")
        raise CartStudioError(
            {
                "deck": _("A deck is written as {formats}.", formats=formats),
                "report": _("A report is written as {formats}.", formats=formats),
                "figure": _("A figure is written as {formats}.", formats=formats),
            }[options.subject]
        )
    if suffix != ".pptx":
        options = replace(options, template=None)
    if options.subject in ("deck", "figure"):
        return replace(options, page="slide" if options.subject == "deck" else "natural")
    needs_pages = suffix == ".pptx" or options.subject == "report"
    if options.page == "auto" or (options.page == "natural" and needs_pages):
        return replace(options, page=_USUAL_PAGES[suffix])
    return options


def pictures_of(
    project: Project, view: View, options: ExportOptions, progress: Progress
) -> list[Picture]:
    if options.subject == "figure":
        return [Pages(project, view, options, None, progress).figure()]
    return [*_titled_pages(project, view, options, _paper(options), progress)]


def first_page(project: Project, view: View, options: ExportOptions, progress: Progress) -> Picture:
    """Return an export's first page, without the work of the others."""
    if options.subject in ("deck", "report"):
        return Pages(project, view, options, _paper(options), progress).answer()
    return pictures_of(project, view, options, progress)[0]


def _paper(options: ExportOptions) -> PageFormat | None:
    if options.template:
        return _template(options).paper
    return None if options.page == "natural" else PageFormat.named(options.page)


def _titled_pages(
    project: Project,
    view: View,
    options: ExportOptions,
    paper: PageFormat | None,
    progress: Progress,
) -> list[TitledPage]:
    pages = Pages(project, view, options, paper, progress)
    if options.subject in ("tree", "plot"):
        return pages.tree() if options.subject == "tree" else [pages.plot()]
    assert paper is not None
    theme = pages.look.theme
    if options.subject == "report":
        charts = deck.chart_pages(project, paper, theme)
        return [pages.answer(), *pages.tree(), *charts, pages.plot()]
    overview, *branches = pages.tree()
    slides = [
        pages.answer(),
        overview,
        deck.top_segments_page(project, paper, theme),
        *deck.gains_pages(project, paper, theme),
        deck.checks_page(project, paper, theme, options.fails_on),
    ]
    if not options.appendix:
        return slides
    return [
        *slides,
        *branches,
        *deck.segment_pages(project, paper, theme),
        pages.plot(),
        *deck.method_pages(project, paper, theme),
    ]


def _template(options: ExportOptions) -> "Template":
    from cartstudio.export.pictures.template import Template

    if options.template:
        return Template.open(Path(options.template))
    return Template.own(PageFormat.named(options.page))


def pages_of(
    project: Project, pictures: Sequence[Picture], options: ExportOptions, progress: Progress
) -> Sequence[Page]:
    if options.subject == "report":
        return Report.of(project, pictures, options.title, progress).pages(progress)
    return pictures


def print_pictures(
    project: Project,
    view: View,
    printer: "QPrinter",
    options: ExportOptions,
    progress: Progress,
) -> None:
    """Print on the printer's own paper, whatever page the options name."""
    is_letter = printer.pageLayout().pageSize().id() == QPageSize.PageSizeId.Letter
    options = replace(options, page="letter" if is_letter else "a4", template=None)
    pictures = pictures_of(project, view, options, progress)
    pages = pages_of(project, pictures, options, progress)
    chosen = [pages[number - 1] for number in print_order(printer, len(pages))]
    paint_pages(printer, chosen, pictures[0], progress)


def write_picture(
    project: Project, view: View, path: Path, options: ExportOptions, progress: Progress
) -> None:
    ensure_qt()
    suffix = path.suffix.lower()
    options = settled(options, suffix)
    progress.report(_("Drawing"))
    inputs = [*project.source.inputs, *filter(None, [options.template])]
    with replacing(path, inputs) as draft:
        if suffix == ".pptx":
            from cartstudio.export.pictures.slides import write_slides

            template = _template(options)
            slides = _titled_pages(project, view, options, template.paper, progress)
            write_slides(slides, template, draft, progress)
        else:
            draft.write_bytes(_picture_bytes(project, view, suffix, options, progress))
        progress.check()


def _picture_bytes(
    project: Project, view: View, suffix: str, options: ExportOptions, progress: Progress
) -> bytes:
    pictures = pictures_of(project, view, options, progress)
    if suffix == ".pdf":
        pages = pages_of(project, pictures, options, progress)
        title = one_line(options.title or tree_title(project.tree))
        return pdf_bytes(pages, pictures[0], title, progress)
    if suffix == ".png":
        return png_bytes(image_for(stacked(pictures), options))
    if suffix == ".html":
        return Report.of(project, pictures, options.title, progress).html().encode()
    return svg_for(stacked(pictures), options).encode()


def svg_for(picture: Picture, options: ExportOptions) -> str:
    return svg_text(picture, options.width if options.subject == "figure" else None)


def stacked(pictures: Sequence[Picture]) -> Picture:
    """Return the pages one under another, for a format that has none."""
    height = pictures[0].height
    groups = [Group(picture.shapes, y=at * height) for at, picture in enumerate(pictures)]
    return Picture(pictures[0].width, height * len(pictures), groups)


def image_for(picture: Picture, options: ExportOptions | None = None) -> QImage:
    """At a figure's dpi; otherwise at twice the screen's, or as near as an image can hold."""
    longest = max(picture.width, picture.height)
    area = picture.width * picture.height
    scale = min(_IMAGE_SCALE, _LONGEST_SIDE / longest, math.sqrt(_MOST_PIXELS / area))
    if options and options.subject == "figure":
        scale = options.dpi / _SCREEN_DPI
    if scale < 1:
        raise CartStudioError(
            _("This tree is too large for one image; choose PDF, SVG or one branch.")
        )
    image = render(picture, scale)
    image.setDotsPerMeterX(round(_SCREEN_DPI * scale / _METRES_AN_INCH))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def ensure_qt() -> None:
    """Measuring text needs a Qt application, but no display."""
    if QGuiApplication.instance() is None:
        # Only on Linux can Qt find the system's fonts without its usual platform.
        QGuiApplication(
            ["cartstudio", *(["-platform", "offscreen"] if sys.platform == "linux" else [])]
        )
