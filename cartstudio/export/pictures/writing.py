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
from cartstudio.export.pictures.pages import Pages
from cartstudio.export.pictures.paper import Page, paint_pages, pdf_bytes, print_order
from cartstudio.export.pictures.report import Report
from cartstudio.export.pictures.svg import svg_text
from cartstudio.files import replacing
from cartstudio.progress import Progress
from cartstudio.project.state import Project
from cartstudio.project.view import View

if TYPE_CHECKING:
    from PySide6.QtPrintSupport import QPrinter

_USUAL_PAGES: dict[str, PageSize] = {
    ".svg": "natural",
    ".png": "natural",
    ".pdf": "a4",
    ".pptx": "slide",
    ".html": "a4",
}
_LONGEST_SIDE = 32_000  # pixels; Qt paints no further than 32,767
_IMAGE_SCALE = 2.0
_SCREEN_DPI = 96
_METRES_AN_INCH = 0.0254
_MOST_PIXELS = 150_000_000


def settled(options: ExportOptions, suffix: str) -> ExportOptions:
    """The options as this format can honour them."""
    if suffix == ".html":
        options = replace(options, subject="report")
    elif options.subject == "report" and suffix != ".pdf":
        raise CartStudioError("A report is written as .html or .pdf.")
    needs_pages = suffix == ".pptx" or options.subject == "report"
    if options.page == "auto" or (options.page == "natural" and needs_pages):
        return replace(options, page=_USUAL_PAGES[suffix])
    return options


def pictures_of(
    project: Project, view: View, options: ExportOptions, progress: Progress
) -> list[Picture]:
    pages = Pages(project, view, options, progress)
    tree = [] if options.subject == "plot" else pages.tree()
    return tree if options.subject == "tree" else [*tree, pages.plot()]


def pages_of(
    project: Project, pictures: Sequence[Picture], options: ExportOptions, progress: Progress
) -> Sequence[Page]:
    if options.subject == "report":
        return Report.of(project, pictures, progress).pages(progress)
    return pictures


def print_pictures(
    project: Project,
    view: View,
    printer: "QPrinter",
    options: ExportOptions,
    progress: Progress,
) -> None:
    """On the printer's own paper, whatever page the options name."""
    is_letter = printer.pageLayout().pageSize().id() == QPageSize.PageSizeId.Letter
    options = replace(options, page="letter" if is_letter else "a4")
    pictures = pictures_of(project, view, options, progress)
    pages = pages_of(project, pictures, options, progress)
    chosen = [pages[number - 1] for number in print_order(printer, len(pages))]
    paint_pages(printer, chosen, pictures[0], progress)


def write_picture(
    project: Project, view: View, path: Path, options: ExportOptions, progress: Progress
) -> None:
    _ensure_qt()
    suffix = path.suffix.lower()
    options = settled(options, suffix)
    title = one_line(project.tree.title)
    progress.report("Drawing")
    pictures = pictures_of(project, view, options, progress)
    with replacing(path, project.inputs) as draft:
        if suffix == ".pptx":
            from cartstudio.export.pictures.slides import write_slides

            write_slides(pictures, draft, title, progress)
        elif suffix == ".pdf":
            pages = pages_of(project, pictures, options, progress)
            draft.write_bytes(pdf_bytes(pages, pictures[0], title, progress))
        elif suffix == ".png":
            draft.write_bytes(png_bytes(image_for(stacked(pictures))))
        elif suffix == ".html":
            draft.write_text(Report.of(project, pictures, progress).html(), "utf-8")
        else:
            draft.write_text(svg_text(stacked(pictures)), "utf-8")
        progress.check()


def stacked(pictures: Sequence[Picture]) -> Picture:
    """The pages one under another, for a format that has none."""
    height = pictures[0].height
    groups = [Group(picture.shapes, y=at * height) for at, picture in enumerate(pictures)]
    return Picture(pictures[0].width, height * len(pictures), groups)


def image_for(picture: Picture) -> QImage:
    """At twice the screen's fineness, or as near to that as an image can hold."""
    longest = max(picture.width, picture.height)
    area = picture.width * picture.height
    scale = min(_IMAGE_SCALE, _LONGEST_SIDE / longest, math.sqrt(_MOST_PIXELS / area))
    if scale < 1:
        raise CartStudioError(
            "This tree is too large for one image; choose PDF, SVG or one branch."
        )
    image = render(picture, scale)
    image.setDotsPerMeterX(round(_SCREEN_DPI * scale / _METRES_AN_INCH))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def _ensure_qt() -> None:
    """Measuring text needs a Qt application, but no display."""
    if QGuiApplication.instance() is None:
        # Only on Linux can Qt find the system's fonts without its usual platform.
        QGuiApplication(
            ["cartstudio", *(["-platform", "offscreen"] if sys.platform == "linux" else [])]
        )
