"""The ticks and the columns' names around the plot."""

import math

from cartstudio.diagram.plot.axis import TICK
from cartstudio.diagram.plot.plot_diagram import PlotDiagram
from cartstudio.diagram.plot.scatter import Frame, Scatter
from cartstudio.diagram.shapes import Label
from cartstudio.diagram.text import elide, width_of
from cartstudio.wording.names import column_name

_NAME_SIZE = 13
BOTTOM_GUTTER = 40  # So many pixels hold the ticks and the name under the frame.


def left_gutter(scatter: Scatter, span: tuple[float, float], height: float) -> int:
    """Pixels for the ticks and the name beside the frame; in tens, to keep still in a pan."""
    if _has_upright_ticks(scatter, span, height):
        return 42
    return 22 + 10 * math.ceil(_widest_tick(scatter, span, height) / 10 + 0.3)


def _widest_tick(scatter: Scatter, span: tuple[float, float], height: float) -> float:
    ticks = scatter.up.ticks(span, height, is_across=False)
    return max((width_of(text, TICK) for _, text in ticks), default=0)


def _has_upright_ticks(scatter: Scatter, span: tuple[float, float], height: float) -> bool:
    """Names that fit along their bands leave the width to the rows."""
    up = scatter.up
    band = height / (span[1] - span[0])
    is_banded = up.column.has_categories or up.is_yes_no
    return is_banded and 30 < _widest_tick(scatter, span, height) <= band - 10


def axis_labels(plot: PlotDiagram, frame: Frame) -> list[Label]:
    scatter = plot.scatter
    theme = plot.look.theme
    across = scatter.across
    up = scatter.up
    labels = []
    for at, text in across.ticks(frame.across, frame.width, is_across=True):
        labels.append(Label(frame.x(at), frame.height + 13, text, TICK, theme.muted))
    is_upright = _has_upright_ticks(scatter, frame.up, frame.height)
    for at, text in up.ticks(frame.up, frame.height, is_across=False):
        if is_upright:
            labels.append(Label(-12, frame.y(at), text, TICK, theme.muted, upright=True))
        else:
            labels.append(Label(-7, frame.y(at), text, TICK, theme.muted, anchor="end"))
    name = elide(column_name(plot.tree, across.column.name), frame.width, _NAME_SIZE)
    labels.append(Label(frame.width / 2, frame.height + 31, name, _NAME_SIZE, theme.ink))
    name = elide(column_name(plot.tree, up.column.name), frame.height, _NAME_SIZE)
    x = 8 - left_gutter(scatter, frame.up, frame.height)
    return [*labels, Label(x, frame.height / 2, name, _NAME_SIZE, theme.ink, upright=True)]
