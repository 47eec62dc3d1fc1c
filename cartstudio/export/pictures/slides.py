"""Pages as PowerPoint slides, in titles, shapes, tables and charts that can be edited."""

import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pptx.chart.data import XyChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE, XL_MARKER_STYLE, XL_TICK_LABEL_POSITION, XL_TICK_MARK
from pptx.enum.dml import MSO_LINE
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.enum.text import PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Emu, Pt

from cartstudio.diagram.plot.axis import number_ticks
from cartstudio.diagram.shapes import Box
from cartstudio.diagram.text import one_line, wrap_whole
from cartstudio.diagram.theme import Theme
from cartstudio.export.pictures.page import TitledPage, ends_on_lone_word
from cartstudio.export.pictures.slide_shapes import draw_shapes, fill_xml
from cartstudio.export.pictures.table import PADDING, PageTable
from cartstudio.export.pictures.template import Template
from cartstudio.progress import Progress
from cartstudio.wording.catalogue import _
from cartstudio.wording.charts import Chart, Scale
from cartstudio.wording.language import in_use
from cartstudio.wording.numbers import percent

_PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"  # This is PowerPoint's "No Style, No Grid".
_HYPHEN_AS_MINUS = re.compile(r"(?<=[≤≥<>] )-(?=\d)")  # A line could break after it.
# A title fills only this share of its box, as the master's typeface may be wider than ours.
_TITLE_SHARE = 0.82
_TYPEFACE_STEPS = 18  # In steps of 2% from that share, these reach the narrowest usual typeface.
_LEAST_TITLE_SIZE = 14
_CHART_TYPE_SIZE = 17


def write_slides(
    pages: Sequence[TitledPage], template: Template, path: Path, progress: Progress
) -> None:
    deck = template.deck
    unit = template.emu_a_pixel
    properties = deck.core_properties
    properties.title = pages[0].title[:250]
    properties.language = in_use().tag
    properties.author = ""
    properties.last_modified_by = ""
    properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    for at, page in enumerate(pages):
        progress.report(_("Making the slides"), at / len(pages))
        slide = deck.slides.add_slide(template.layout)
        for holder in list(slide.placeholders):
            if holder.placeholder_format.type == PP_PLACEHOLDER.TITLE and page.title:
                _title(holder, page, template)
            else:
                holder.element.getparent().remove(holder.element)
        left, top, width, height = template.paper.content
        # The colours are for white paper, which a template may not have.
        ground = Box(left - 8, top - 2, width + 16, height + 12, page.theme.paper)
        draw_shapes(slide, [*[ground] * template.is_users, *page.content], unit)
        if page.native:
            native, frame = page.native
            place = [round(each * unit) for each in frame]
            if isinstance(native, PageTable):
                _table(slide, native, place, page.theme, unit)
            else:
                _chart(slide, native, place, page.theme, unit)
        # Otherwise PowerPoint would check the spelling in another language, and mark every word.
        for run in slide.element.xpath(".//a:r"):
            run.get_or_add_rPr().set("lang", in_use().tag)
    deck.save(str(path))


def _title(holder: Any, page: TitledPage, template: Template) -> None:
    """In the master's type, made smaller only if it would not fit."""
    paper = page.paper
    unit = template.emu_a_pixel
    if paper.title != template.paper.title:
        holder.left, holder.top, holder.width, holder.height = (
            round(each * unit) for each in paper.title
        )
    size = paper.fitted_title_size(page.title, _LEAST_TITLE_SIZE, _TITLE_SHARE)
    holder.text = _without_lone_word(page.title, paper.title[2], size)
    if size < paper.title_size:
        holder.text_frame.paragraphs[0].runs[0].font.size = Emu(round(size * unit))


def _without_lone_word(title: str, width: float, size: int) -> str:
    """Tie the last two words together if, in some typeface, the last could stand alone."""
    shares = (_TITLE_SHARE + step / 50 for step in range(_TYPEFACE_STEPS))
    if any(ends_on_lone_word(wrap_whole(title, width * share, size, True)) for share in shares):
        return "\N{NO-BREAK SPACE}".join(title.rsplit(" ", 1))
    return title


def _table(slide: Any, table: PageTable, place: list[int], theme: Theme, unit: float) -> None:
    frame = slide.shapes.add_table(len(table.lines), len(table.widths), *place)
    frame.element.xpath(".//a:tableStyleId")[0].text = _PLAIN_TABLE
    grid = frame.table
    grid.first_row = table.has_headings
    grid.horz_banding = False
    for column, width in zip(grid.columns, table.widths, strict=True):
        column.width = round(width * unit)
    for line, (row, texts) in enumerate(zip(grid.rows, table.lines, strict=True)):
        row.height = round(table.heights[line] * unit)
        for column, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            cell.margin_left = cell.margin_right = round(PADDING * unit)
            cell.margin_top = cell.margin_bottom = round(table.inset * unit)
            paragraph = cell.text_frame.paragraphs[0]
            paragraph.alignment = PP_ALIGN.LEFT if column < 2 else PP_ALIGN.RIGHT
            run = paragraph.add_run()
            # An empty cell would be as high as 18-point type.
            run.text = _HYPHEN_AS_MINUS.sub("\N{MINUS SIGN}", one_line(text)) or " "
            _font(run.font, table.size * unit, theme.ink)
            run.font.bold = table.is_heading(line, column)
        for look in frame.element.xpath(f".//a:tr[{line + 1}]/a:tc/a:tcPr"):
            rule = f'<a:lnB w="{round(unit)}">{fill_xml(theme.line)}</a:lnB>'
            fill = fill_xml(table.fill(line, theme))
            look.extend(list(parse_xml(f"<a:tcPr {nsdecls('a')}>{rule}{fill}</a:tcPr>")))


def _chart(slide: Any, chart: Chart, place: list[int], theme: Theme, unit: float) -> None:
    """The series have fixed names, as their workbook would take a user's text for a formula."""
    # The longest comes first, or LibreOffice loses those before it.
    points: dict[str, Any] = {_("Tree"): (chart.x, chart.y), _("Reference"): chart.reference}
    bars = list(zip(chart.x, *chart.intervals, strict=True)) if chart.intervals else []
    for number, (x, low, high) in enumerate(bars, start=1):
        points[_("Bar {number}", number=number)] = [x, x], [low, high]
    if chart.mark is not None:
        points["Cut-off"] = [chart.mark[0]], [chart.mark[1]]
    data = XyChartData()  # type: ignore[no-untyped-call]
    for name, (across, up) in points.items():
        numbers = data.add_series(name)  # type: ignore[no-untyped-call]
        for x, y in zip(across, up, strict=True):
            numbers.add_data_point(float(x), float(y))
    drawn = slide.shapes.add_chart(XL_CHART_TYPE.XY_SCATTER_LINES, *place, data).chart
    drawn.has_legend = False
    drawn.has_title = False
    _font(drawn.font, _CHART_TYPE_SIZE * unit, theme.muted)
    _axis(drawn.category_axis, chart.across, float(chart.x.min()), theme, unit)
    lowest = chart.intervals[0] if chart.intervals else chart.y
    _axis(drawn.value_axis, chart.up, float(min(lowest.min(), chart.y.min())), theme, unit)
    curve, reference, *marks = drawn.plots[0].series
    _series(reference, theme.muted, line=1.0)
    reference.format.line.dash_style = MSO_LINE.DASH
    _series(curve, theme.accent, line=2.5 * chart.is_joined, dot=7 * chart.has_dots)
    for bar in marks[: len(bars)]:
        _series(bar, theme.accent, line=1.0)
    for mark in marks[len(bars) :]:
        _series(mark, theme.accent, dot=11)


def _axis(axis: Any, scale: Scale, least: float, theme: Theme, unit: float) -> None:
    # PowerPoint counts its ticks from the least value, which must therefore be round.
    ticks = [at for at, _ in number_ticks(scale.low, scale.high, (scale.high - scale.low) / 10)]
    step = ticks[1] - ticks[0]
    axis.major_unit = step
    axis.minimum_scale = math.floor(round(min(max(scale.low, 0), least) / step, 9)) * step
    axis.maximum_scale = scale.high
    axis.major_tick_mark = XL_TICK_MARK.NONE
    axis.tick_label_position = XL_TICK_LABEL_POSITION.LOW
    axis.format.line.color.rgb = _colour(theme.branch)
    axis.major_gridlines.format.line.color.rgb = _colour(theme.line)
    numbers = "#,##0" if scale.high - scale.low > 100 else "General"  # Not translated
    axis.tick_labels.number_format = "0%" if scale.text is percent else numbers
    run = axis.axis_title.text_frame.paragraphs[0].add_run()
    run.text = one_line(scale.title)
    run.font.bold = False
    _font(run.font, _CHART_TYPE_SIZE * unit, theme.ink)


def _series(series: Any, colour: str, line: float = 0.0, dot: int = 0) -> None:
    """Sizes are in points."""
    series.smooth = False
    if line:
        series.format.line.color.rgb = _colour(colour)
        series.format.line.width = Pt(line)
    else:
        series.format.line.fill.background()
    series.marker.style = XL_MARKER_STYLE.CIRCLE if dot else XL_MARKER_STYLE.NONE
    if dot:
        series.marker.size = dot
        series.marker.format.fill.solid()
        series.marker.format.fill.fore_color.rgb = _colour(colour)
        series.marker.format.line.fill.background()


def _font(font: Any, size: float, colour: str) -> None:
    font.size = Emu(round(size))
    font.color.rgb = _colour(colour)


def _colour(colour: str) -> RGBColor:
    return RGBColor(*bytes.fromhex(colour[1:]))  # type: ignore[no-untyped-call]
