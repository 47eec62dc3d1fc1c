"""Pictures on a paged device: a PDF file or a printer."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF, Qt
from PySide6.QtGui import QImage, QPagedPaintDevice, QPageLayout, QPageSize, QPainter, QPdfWriter

from cartstudio.diagram.painting import paint
from cartstudio.diagram.shapes import Picture
from cartstudio.errors import CartStudioError
from cartstudio.export.pictures.page import POINTS_A_PIXEL
from cartstudio.progress import Progress
from cartstudio.wording.catalogue import _

if TYPE_CHECKING:
    from PySide6.QtPrintSupport import QPrinter

_GLYPH_MAP = re.compile(rb"(?<=> )\[(?:<[0-9A-F]{4}> )+\]")
_LONGEST_SIDE = 14_400  # This is in points. Readers refuse a longer page.

Page = Picture | Callable[[QPainter], None]  # A page is a picture, or a function that paints one.


def pdf_bytes(pages: Sequence[Page], size: Picture, title: str, progress: Progress) -> bytes:
    """Every page is as large as `size`."""
    points = size.width * POINTS_A_PIXEL, size.height * POINTS_A_PIXEL
    if max(points) > _LONGEST_SIDE:
        raise CartStudioError(_("This tree is too large for one PDF page; choose a page size."))
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("CART Studio")
    turn = (
        QPageLayout.Orientation.Landscape
        if points[0] > points[1]
        else QPageLayout.Orientation.Portrait
    )
    paper = QPageSize(
        QSizeF(*sorted(points)),
        QPageSize.Unit.Point,
        matchPolicy=QPageSize.SizeMatchPolicy.ExactMatch,
    )
    writer.setPageLayout(QPageLayout(paper, turn, QMarginsF()))
    paint_pages(writer, pages, size, progress)
    # Qt labels the space's glyph as a tab, which is what copying text from the PDF would give.
    whole = bytes(buffer.data().data())
    return _GLYPH_MAP.sub(lambda found: found[0].replace(b"<0009>", b"<0020>"), whole)


def print_order(printer: "QPrinter", count: int) -> list[int]:
    """Return the page numbers to send.

    Qt leaves the range, the order and at times the copies to us.
    """
    numbers = list(range(1, count + 1))
    ranges = printer.pageRanges()
    if printer.printRange() == printer.PrintRange.PageRange and not ranges.isEmpty():
        numbers = [number for number in numbers if ranges.contains(number)]
    if not numbers:
        raise CartStudioError(
            _("Nothing was printed, as the last page is page {number}.", number=count)
        )
    if printer.pageOrder() == printer.PageOrder.LastPageFirst:
        numbers.reverse()
    copies = 1 if printer.supportsMultipleCopies() else printer.copyCount()
    if printer.collateCopies():
        return numbers * copies
    return [number for number in numbers for _ in range(copies)]


def paint_pages(
    device: QPagedPaintDevice, pages: Sequence[Page], size: Picture, progress: Progress
) -> None:
    zoom = min(device.width() / size.width, device.height() / size.height)
    with QPainter(device) as painter:
        if not painter.isActive():
            raise CartStudioError(_("The printer could not be reached."))
        for at, page in enumerate(pages):
            progress.report(_("Drawing the pages"), at / len(pages))
            if at:
                device.newPage()
            painter.resetTransform()
            painter.scale(zoom, zoom)
            paint_page(painter, page)


def paint_page(painter: QPainter, page: Page) -> None:
    if isinstance(page, Picture):
        paint(painter, page.shapes)
    else:
        page(painter)


def page_image(page: Page, size: Picture, longest: int) -> QImage:
    """Return a page on white for a preview, with at most this many pixels along its longer side."""
    zoom = min(longest / max(size.width, size.height), 2)
    width, height = (max(round(side * zoom), 1) for side in (size.width, size.height))
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.scale(zoom, zoom)
        paint_page(painter, page)
    return image
