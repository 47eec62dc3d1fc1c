"""The pages that a deck and a report add to the tree and the plot."""

from dataclasses import replace

import numpy as np

from cartstudio.diagram.chart import ChartDiagram
from cartstudio.diagram.shapes import Group, Label, Shape
from cartstudio.diagram.text import SMALL, wrap
from cartstudio.diagram.theme import Theme
from cartstudio.export.pictures.page import NO_LEGEND, PageFormat, TitledPage
from cartstudio.export.pictures.table import PageTable
from cartstudio.project.state import Project
from cartstudio.wording.answer import deck_reach
from cartstudio.wording.catalogue import _
from cartstudio.wording.charts import Chart
from cartstudio.wording.checks import plain_checks
from cartstudio.wording.deck import (
    appendix_title,
    charts_footnote,
    segments_footnote,
    segments_title,
    top_segments_title,
)
from cartstudio.wording.methods import methods
from cartstudio.wording.names import row_words
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.segments import (
    segment_cells,
    segment_headings,
)

_MOST_SEGMENTS = 60
_MOST_TABLE_PAGES = 3
_MOST_VALUES = 6
_TYPE_SIZES = (18, 16, 14, 13)
_PROSE_SIZES = (22, 20, *_TYPE_SIZES)
_MOST_ON_A_SLIDE = 6
_FULLEST = 0.8  # The rest of a slide's height is left as air between the segments.
_MOST_COLUMNS = 6  # The running totals that come after these are left to the gains chart.
_BETWEEN = 40.0
_CHART_ZOOM = 1.25
_CAPTION_LINE = 18


def top_segments_page(project: Project, paper: PageFormat, theme: Theme) -> TitledPage:
    """As many of the first segments as can be read from across a room."""
    foot = segments_footnote(project)
    width, height = paper.room(NO_LEGEND, foot)[2:]
    segments = project.segments
    # Segments with no ranking are shown by size, as only the first few have room.
    order = (
        np.arange(len(segments))
        if segments.is_ranked
        else np.argsort(-segments.rows, kind="stable")
    )
    cells = (
        segment_cells(segments, at, _MOST_VALUES, "prose")
        for at in order[:_MOST_ON_A_SLIDE].tolist()
    )
    headings = segment_headings(segments, row_words(project))
    lines = [line[:_MOST_COLUMNS] for line in (headings, *cells)]
    tables = [PageTable.of(lines, width, size).top(height * _FULLEST) for size in _TYPE_SIZES[:2]]
    table = replace(max(tables, key=lambda each: len(each.lines)), marked=_marked(project))
    title = top_segments_title(segments, len(table.lines) - 1)
    return _table_page(table.spread(height), paper, theme, title, foot)


def segment_pages(project: Project, paper: PageFormat, theme: Theme) -> list[TitledPage]:
    """Return the appendix's table, which has more segments and all their figures."""
    foot = segments_footnote(project)
    width, height = paper.room(NO_LEGEND, foot)[2:]
    segments = project.segments
    shown = range(min(len(segments), _MOST_SEGMENTS))
    cells = (segment_cells(segments, at, _MOST_VALUES) for at in shown)
    table = _fitted([segment_headings(segments, row_words(project)), *cells], width, height, True)
    pages = []
    first = 1
    for each in replace(table, marked=_marked(project)).cut(height)[:_MOST_TABLE_PAGES]:
        last = first + len(each.lines) - 2
        title = appendix_title(segments_title(segments, first, last))
        pages.append(_table_page(each, paper, theme, title, foot))
        first = last + 1
    return pages


def _marked(project: Project) -> int:
    top = project.assessment.top_segments
    return top.count if top else 0


def checks_page(project: Project, paper: PageFormat, theme: Theme, fails_on: str) -> TitledPage:
    width, height = paper.room(NO_LEGEND, "")[2:]
    checks = plain_checks(project, deck_reach(project), fails_on)
    table = _fitted(list(checks.items()), width, height, False, _PROSE_SIZES)
    return _table_page(table.spread(height), paper, theme, _("How the tree was checked"), "")


def method_pages(project: Project, paper: PageFormat, theme: Theme) -> list[TitledPage]:
    width, height = paper.room(NO_LEGEND, "")[2:]
    tables = _fitted(list(methods(project).items()), width, height, False).cut(height)
    return [
        _table_page(table, paper, theme, appendix_title(_("The method"), at, len(tables)), "")
        for at, table in enumerate(tables, start=1)
    ]


def _table_page(
    table: PageTable, paper: PageFormat, theme: Theme, title: str, foot: str
) -> TitledPage:
    body = Group(table.shapes(theme), *paper.room(NO_LEGEND, foot)[:2])
    return TitledPage.of(paper, theme, title, body, foot, native=table)


def gains_pages(project: Project, paper: PageFormat, theme: Theme) -> list[TitledPage]:
    """Return a page with the chief chart of the unseen rows, if there is one."""
    pages = []
    for chart in words_for(project.tree).shareable_charts(project)[:1]:
        foot = chart.footnote or charts_footnote(project)
        if chart.series or not chart.headline:
            foot += f" {chart.caption}"
        left, top, width, height = paper.room(NO_LEGEND, foot)
        body = _drawn(chart, theme, left, top, width, height)
        title = chart.headline or chart.title
        native = None if chart.series else chart  # Named lines go on a slide as shapes.
        pages.append(TitledPage.of(paper, theme, title, body, foot, native=native))
    return pages


def chart_pages(project: Project, paper: PageFormat, theme: Theme) -> list[TitledPage]:
    """Return every chart side by side on one page, if there is any."""
    if not (charts := words_for(project.tree).shareable_charts(project)):
        return []
    foot = charts[0].footnote or charts_footnote(project)
    left, top, width, height = paper.room(NO_LEGEND, foot)
    span = (width + _BETWEEN) / len(charts) - _BETWEEN
    captions = [wrap(chart.caption, span, SMALL + 1, most_lines=3) for chart in charts]
    head = 28 + _CAPTION_LINE * max(map(len, captions))
    shapes = list[Shape]()
    for at, (chart, caption) in enumerate(zip(charts, captions, strict=True)):
        x = left + at * (span + _BETWEEN)
        shapes += [
            Label(x, top + 8, chart.title, 15, theme.ink, bold=True, anchor="start"),
            *(
                Label(x, top + 28 + _CAPTION_LINE * n, line, SMALL + 1, theme.muted, anchor="start")
                for n, line in enumerate(caption)
            ),
            _drawn(chart, theme, x, top + head, span, min(height - head - 6, span)),
        ]
    title = charts[0].headline if charts[0].footnote else _("How well it predicts")
    return [TitledPage.of(paper, theme, title, Group(shapes), foot)]


def _drawn(chart: Chart, theme: Theme, x: float, y: float, width: float, height: float) -> Group:
    diagram = ChartDiagram(chart, theme, width / _CHART_ZOOM, height / _CHART_ZOOM)
    return Group(diagram.picture().shapes, x, y, scale=_CHART_ZOOM)


def _fitted(
    lines: list[tuple[str, ...]],
    width: float,
    height: float,
    has_headings: bool,
    sizes: tuple[int, ...] = _TYPE_SIZES,
) -> PageTable:
    """Return the table in the largest type that takes no more pages than the smallest does.

    Type that squeezes the columns comes last, as it breaks their words and figures.
    """
    tables = [PageTable.of(lines, width, size, has_headings) for size in sizes]
    return min(tables, key=lambda table: (-table.squeeze, len(table.cut(height))))
