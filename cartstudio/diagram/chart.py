"""A chart of accuracy as shapes, for the window and the exports."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from cartstudio.diagram.plot.axis import number_ticks
from cartstudio.diagram.shapes import Box, Dots, DotStyle, Label, Lines, Patches, Picture, Shape
from cartstudio.diagram.text import SMALL, elide, width_of
from cartstudio.diagram.theme import DARK, GREY, LIGHT, Theme, blend
from cartstudio.diagram.value_scale import ramp
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.wording.charts import Chart, Scale

_TOP = 9.0
_BELOW = 38.0  # This is the room for the ticks and the title of the lower axis.
_LOW = 130.0  # A chart under this height has that title between the two end ticks.
_BELOW_LOW = 21.0
_LOWEST_TITLED = 110.0
_TITLE = 22.0
_MANY_DOTS = 60
_NAME_GAP = 5.0
_NAME_LINE = 13.0
_SERIES_COLOURS = {
    LIGHT: ("#b8480a", "#d99000", "#2f9e7d", "#0072b2", "#332288"),
    DARK: ("#f0764a", "#f0b840", "#7fe0b8", "#56b4e9", "#c0b4ff"),
    GREY: ("#000000", "#8c8c8c"),
}


@dataclass(frozen=True, eq=False)
class ChartDiagram:
    chart: Chart
    theme: Theme
    width: float
    height: float

    def picture(self) -> Picture:
        """The picture leaves out the chart's title and caption."""
        chart = self.chart
        theme = self.theme
        shapes: list[Shape] = [Box(0, 0, self.width, self.height, theme.paper), *self._axes()]
        shapes[1:1] = self._band()
        if chart.upright is not None:
            at = float(self.across(chart.upright))
            shapes.append(Lines(np.array([[at, at, _TOP, self._bottom]]), theme.branch))
        shapes.append(Lines(self._joined(*chart.reference, 8), theme.muted, 1.1, dashed=True))
        x = self.across(chart.x)
        if chart.intervals is not None:
            ends = np.column_stack([x, x, *map(self.up, chart.intervals)])
            shapes.append(Lines(ends, blend(theme.paper, theme.accent, 0.5), 1.5))
        if chart.is_joined:
            shapes.append(Lines(self._joined(chart.x, chart.y, 3), theme.accent, 2))
        shapes += self._series()
        if chart.has_dots:
            style = DotStyle("circle", theme.accent, theme.accent, 3)
            if len(x) > _MANY_DOTS:
                style = DotStyle("circle", None, blend(theme.paper, theme.accent, 0.7), 1.6)
            shapes.append(Dots(x, self.up(chart.y), np.zeros(len(x), np.int64), [style]))
        if chart.notch is not None:
            style = DotStyle("triangle", theme.muted, theme.muted, 3)
            shapes.append(Dots.one(float(self.across(chart.notch)), self._bottom, style))
        if chart.mark is not None:
            shapes += self.ring(*chart.mark, theme.accent)
        return Picture(self.width, self.height, shapes)

    def _band(self) -> list[Shape]:
        if self.chart.band is None:
            return []
        own = self.across(self.chart.x)
        x = np.arange(round(own[0]), round(own[-1]))  # Patches on whole pixels show no seam.
        low, high = (np.interp(x + 0.5, own, self.up(each)) for each in self.chart.band)
        edges = np.column_stack([x, x + 1, high, low])
        return [Patches(edges, blend(self.theme.paper, self.theme.accent, 0.16))]

    def _series(self) -> list[Shape]:
        """Each name stands at its line's end, or just low enough to be clear of the others."""
        series = self.chart.series
        colours = ramp(_SERIES_COLOURS, self.theme, len(series))
        lines: list[Shape] = []
        names: list[Label] = []
        for at in np.argsort([-each.y[-1] for each in series], kind="stable").tolist():
            name, x, y = series[at]
            lines.append(Lines(self._joined(x, y, 2), colours[at], 2))
            left = float(self.across(x[-1])) + _NAME_GAP
            level = float(self.up(y[-1]))
            for other in names:
                if other.x - width_of(name, SMALL, True) < left < other.x + self._name_width:
                    level = max(level, other.y + _NAME_LINE)
            names.append(Label(left, level, name, SMALL, colours[at], bold=True, anchor="start"))
        return [*lines, *names]

    @cached_property
    def _name_width(self) -> float:
        widths = (width_of(each.name, SMALL, True) + _NAME_GAP for each in self.chart.series)
        return max(widths, default=0.0)

    def ring(self, x: float, y: float, colour: str) -> list[Shape]:
        centre = float(self.across(x)), float(self.up(y))
        return [
            Dots.one(*centre, DotStyle("circle", fill, fill, radius))
            for fill, radius in ((colour, 6), (self.theme.paper, 3))
        ]

    def across(self, values: ArrayLike) -> Floats:
        """Convert values on the lower axis to pixels."""
        return self._left + _shares(self.chart.across, values) * (self._right - self._left)

    def up(self, values: ArrayLike) -> Floats:
        return self._bottom - _shares(self.chart.up, values) * (self._bottom - _TOP)

    def nearest(self, x: float, y: float) -> int:
        """Return the point that a pixel means.

        Along a line, height counts only where it is steep.
        """
        chart = self.chart
        weight = 0.02 if chart.flagged is None else 0.5
        rise = (self.up(chart.y) - y) * (weight if chart.is_joined else 1)
        return int(np.hypot(self.across(chart.x) - x, rise).argmin())

    @property
    def _bottom(self) -> float:
        return max(self.height - (_BELOW_LOW if self.height < _LOW else _BELOW), _TOP + 1)

    @cached_property
    def _left(self) -> float:
        ticks = max((width_of(text, SMALL) for _, text in self._ticks_up), default=0)
        return _TITLE * bool(self._title_up) + ticks + 6

    @cached_property
    def _title_up(self) -> str:
        """A low chart has no room for one."""
        return (
            ""
            if self.height < _LOWEST_TITLED
            else elide(self.chart.up.title, self.height - 4, SMALL)
        )

    @cached_property
    def _right(self) -> float:
        return max(self.width - max(self._tick_width / 2, self._name_width) - 2, self._left + 1)

    @cached_property
    def _tick_width(self) -> float:
        scale = self.chart.across
        return max(width_of(scale.text(end), SMALL) for end in (scale.low, scale.high))

    @cached_property
    def _ticks_up(self) -> list[tuple[float, str]]:
        return _ticks(self.chart.up, (self._bottom - _TOP) / 30)

    def _axes(self) -> list[Shape]:
        theme = self.theme
        left = self._left
        right = self._right
        bottom = self._bottom
        heights = self.up([at for at, _ in self._ticks_up]).tolist()
        grid = [(left, right, y, y) for y in {*heights, bottom}] + [(left, left, _TOP, bottom)]
        shapes: list[Shape] = [Lines(np.array(grid), theme.line)]
        for y, (_, text) in zip(heights, self._ticks_up, strict=True):
            shapes.append(Label(left - 6, y, text, SMALL, theme.muted, anchor="end"))
        scale = self.chart.across
        ticks = _ticks(scale, (right - left) / (self._tick_width + 16))
        across = elide(scale.title, self.width - 4, SMALL)
        drop = 29
        if self.height < _LOW:
            ticks = [(end, scale.text(end)) for end in (scale.low, scale.high)]
            across = elide(scale.title, right - left - self._tick_width - 6, SMALL)
            drop = 13
        for at, text in ticks:
            shapes.append(Label(float(self.across(at)), bottom + 13, text, SMALL, theme.muted))
        centre = min((left + right) / 2, self.width - width_of(across, SMALL) / 2 - 2)
        up = self._title_up
        middle = max((_TOP + bottom) / 2, width_of(up, SMALL) / 2 + 2)
        return [
            *shapes,
            Label(centre, bottom + drop, across, SMALL, theme.ink),
            Label(8, middle, up, SMALL, theme.ink, upright=True),
        ]

    def _joined(self, x: Floats, y: Floats, least: float) -> Floats:
        """Steps much shorter than `least` pixels would be drawn faint, and lose their dashes."""
        x = self.across(x)
        y = self.up(y)
        travelled = np.append(0, np.hypot(np.diff(x), np.diff(y)).cumsum())
        kept = np.union1d(np.unique(travelled // least, return_index=True)[1], [len(x) - 1])
        x = x[kept]
        y = y[kept]
        return np.column_stack([x[:-1], x[1:], y[:-1], y[1:]])


def _shares(scale: Scale, values: ArrayLike) -> Floats:
    """Work out how far along the axis they lie, from 0 to 1."""
    if scale.is_log:
        shares = np.log(np.divide(values, scale.low)) / np.log(scale.high / scale.low)
    else:
        shares = np.subtract(values, scale.low) / (scale.high - scale.low)
    return np.asarray(np.clip(shares, 0, 1))


def _ticks(scale: Scale, most: float) -> list[tuple[float, str]]:
    places: list[float]
    if scale.is_log:
        places = [f * 10**p for p in range(8) for f in (1, 2, 5) if f * 10**p <= scale.high]
        places = places if len(places) <= most else places[::3]
    else:
        low, high = scale.low / scale.unit, scale.high / scale.unit
        gap = (high - low) / min(max(most, 2.5), 8)
        ticks = number_ticks(low, high, gap)
        if len(ticks) < 2:  # One tick gives no scale.
            ticks = number_ticks(low, high, gap / 2)
        places = [float(f"{at:.14g}") * scale.unit for at, _ in ticks]
    return [(at, scale.text(at)) for at in places]
