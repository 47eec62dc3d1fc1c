"""The first page of each export as an image. These run off the window's thread."""

from dataclasses import replace
from itertools import islice

from PySide6.QtGui import QColor, QFontDatabase, QImage, QPainter

from cartstudio.diagram.shapes import Box, Group, Label, Picture, Shape
from cartstudio.diagram.text import elide
from cartstudio.diagram.theme import LIGHT
from cartstudio.export.options import ExportOptions
from cartstudio.export.pictures.paper import page_image
from cartstudio.export.pictures.table import PageTable
from cartstudio.export.pictures.writing import first_page, settled
from cartstudio.progress import Progress
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.wording.catalogue import _
from cartstudio.wording.finding import headline
from cartstudio.wording.lists import shorten
from cartstudio.wording.numbers import whole
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.report import rules_title
from cartstudio.wording.rules import ranked_rules

_PIXELS = 1100
_SHEET = Picture(760, 428, [])
_MARGIN = 24
_MOST_RULES = 12
_MOST_VALUES = 6
_LONGEST_LINE = 200
_FORM_WIDTH = 180
_MOST_FIELDS = 5
_CODE_TYPE = 14
_CODE_LINE = 19


def picture_preview(
    project: Project, view: View, options: ExportOptions, suffix: str, progress: Progress
) -> QImage:
    page = first_page(project, view, settled(options, suffix), progress)
    return page_image(page, page, _PIXELS)


def web_preview(project: Project, view: View, progress: Progress) -> QImage:
    """Draw a sketch of the web page, with its tree beside its form.

    Qt cannot draw the page itself.
    """
    from cartstudio.export.web.form import fields_of

    options = ExportOptions(scope="unfolded", page="slide", title="")
    tree = first_page(project, view, options, progress)
    left = _SHEET.width - _MARGIN - _FORM_WIDTH
    scale = (left - _MARGIN) / tree.width
    title = elide(headline(project), _SHEET.width - 2 * _MARGIN, 18, True)
    shapes: list[Shape] = [
        Label(_MARGIN, 34, title, 18, LIGHT.ink, bold=True, anchor="start"),
        Group(
            tree.shapes, _MARGIN / 2, (_SHEET.height + 40 - tree.height * scale) / 2, scale=scale
        ),
        Box(left, 64, _FORM_WIDTH, _SHEET.height - 88, LIGHT.panel, LIGHT.line, radius=10),
        Label(left + 14, 88, _("Try it"), 16, LIGHT.ink, bold=True, anchor="start"),
    ]
    for at, field in enumerate(fields_of(project)[:_MOST_FIELDS]):
        y = 118 + 56 * at
        name = elide(field.label, _FORM_WIDTH - 28, 13)
        edge = LIGHT.branch if at else LIGHT.accent
        shapes += [
            Label(left + 14, y, name, 13, LIGHT.muted, anchor="start"),
            Box(left + 14, y + 11, _FORM_WIDTH - 28, 28, LIGHT.paper, edge, 1.5, radius=6),
        ]
    return page_image(replace(_SHEET, shapes=shapes), _SHEET, _PIXELS)


def workbook_preview(project: Project, progress: Progress) -> QImage:
    """Draw the title and the first rules of the workbook's first sheet."""
    segments = project.segments
    words = words_for(project.tree)
    lines = [(_("Segment"), _("If"), _("Then"), _("Rows"))]
    for at, rule in enumerate(islice(ranked_rules(segments, _MOST_VALUES), _MOST_RULES)):
        progress.check()
        condition = shorten(rule.condition or _("always"), _LONGEST_LINE)
        lines.append((str(at + 1), condition, words.label(segments.leaves[at]), whole(rule.rows)))
    width = _SHEET.width - 2 * _MARGIN
    title = elide(rules_title(project), width, 20, True)
    shapes: list[Shape] = [
        Label(_MARGIN, 34, title, 20, LIGHT.ink, bold=True, anchor="start"),
        Group(PageTable.of(lines, width, 14).shapes(LIGHT), _MARGIN, 60),
    ]
    return page_image(replace(_SHEET, shapes=shapes), _SHEET, _PIXELS)


def sql_preview(project: Project, options: ExportOptions, progress: Progress) -> QImage:
    from cartstudio.export.code.sql import sql_text

    count = int(_SHEET.height // _CODE_LINE)
    lines = sql_text(project, options, progress).split("\n", count)[:count]

    def paint(painter: QPainter) -> None:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPixelSize(_CODE_TYPE)
        painter.setFont(font)
        for at, line in enumerate(lines):
            painter.setPen(QColor(LIGHT.muted if line.startswith("--") else LIGHT.ink))
            painter.drawText(_MARGIN, _MARGIN + 10 + at * _CODE_LINE, line[:_LONGEST_LINE])

    return page_image(paint, _SHEET, _PIXELS)
