"""The pages that a deck and a report add to the tree and the plot."""

from dataclasses import replace

from cartstudio.diagram.chart import ChartDiagram
from cartstudio.diagram.shapes import Group, Label, Shape
from cartstudio.diagram.text import SMALL, elide
from cartstudio.diagram.theme import Theme
from cartstudio.export.pictures.page import NO_LEGEND, PageFormat, TitledPage
from cartstudio.export.pictures.table import PageTable
from cartstudio.project.state import Project
from cartstudio.wording.catalogue import _
from cartstudio.wording.charts import Chart
from cartstudio.wording.deck import charts_footnote, segments_footnote, segments_title
from cartstudio.wording.methods import methods
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.segments import (
    segment_cells,
    segment_headings,
)

_MOST_SEGMENTS = 60
_MOST_TABLE_PAGES = 3
_MOST_VALUES = 6
_TYPE_SIZES = (18, 16, 14, 13)
_BETWEEN = 40.0
_CHART_ZOOM = 1.25


def segment_pages(project: Project, paper: PageFormat, theme: Theme) -> list[TitledPage]:
    segments = project.segments
    shown = range(min(len(segments), _MOST_SEGMENTS))
    lines = [
        segment_headings(segments),
        *(segment_cells(segments, at, _MOST_VALUES) for at in shown),
    ]
    foot = segments_footnote(project)
    top = project.assessment.top_segments
    left, y, width, height = paper.room(NO_LEGEND, foot)
    table = replace(_fitted(lines, width, height, True), marked=top.count if top else 0)
    tables = table.cut(height)[:_MOST_TABLE_PAGES]
    pages = []
    first = 1
    for each in tables:
        last = first + len(each.lines) - 2
        heading = segments_title(segments, first, last)
        body = Group(each.shapes(theme), left, y)
        pages.append(TitledPage.of(paper, theme, heading, body, foot, native=each))
        first = last + 1
    return pages


def method_pages(project: Project, paper: PageFormat, theme: Theme) -> list[TitledPage]:
    left, top, width, height = paper.room(NO_LEGEND, "")
    table = _fitted(list(methods(project).items()), width, height, False)
    title = _("How the tree was grown and checked")
    return [
        TitledPage.of(paper, theme, title, Group(each.shapes(theme), left, top), "", native=each)
        for each in table.cut(height)
    ]


def gains_pages(project: Project, paper: PageFormat, theme: Theme) -> list[TitledPage]:
    """A page with the chief chart of the unseen rows, if there is one."""
    pages = []
    for chart in words_for(project.tree).shareable_charts(project)[:1]:
        foot = charts_footnote(project)
        if not chart.headline:
            foot += f" {chart.caption}"
        left, top, width, height = paper.room(NO_LEGEND, foot)
        body = _drawn(chart, theme, left, top, width, height)
        title = chart.headline or chart.title
        pages.append(TitledPage.of(paper, theme, title, body, foot, native=chart))
    return pages


def chart_pages(project: Project, paper: PageFormat, theme: Theme) -> list[TitledPage]:
    """Every chart side by side on one page, if there is any."""
    if not (charts := words_for(project.tree).shareable_charts(project)):
        return []
    foot = charts_footnote(project)
    left, top, width, height = paper.room(NO_LEGEND, foot)
    span = (width + _BETWEEN) / len(charts) - _BETWEEN
    shapes = list[Shape]()
    for at, chart in enumerate(charts):
        x = left + at * (span + _BETWEEN)
        caption = elide(chart.caption, span, SMALL + 1)
        shapes += [
            Label(x, top + 8, chart.title, 15, theme.ink, bold=True, anchor="start"),
            Label(x, top + 28, caption, SMALL + 1, theme.muted, anchor="start"),
            _drawn(chart, theme, x, top + 46, span, min(height - 52, span)),
        ]
    return [TitledPage.of(paper, theme, _("How well it predicts"), Group(shapes), foot)]


def _drawn(chart: Chart, theme: Theme, x: float, y: float, width: float, height: float) -> Group:
    diagram = ChartDiagram(chart, theme, width / _CHART_ZOOM, height / _CHART_ZOOM)
    return Group(diagram.picture().shapes, x, y, scale=_CHART_ZOOM)


def _fitted(
    lines: list[tuple[str, ...]], width: float, height: float, has_headings: bool
) -> PageTable:
    """The table in the largest type that takes no more pages than the smallest does."""
    tables = [PageTable.of(lines, width, size, has_headings) for size in _TYPE_SIZES]
    return min(tables, key=lambda table: len(table.cut(height)))
