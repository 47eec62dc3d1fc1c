"""A tree from afar: plain blocks in the colour of their prediction, or in their shade."""

import numpy as np

from cartstudio.diagram.shapes import Lines, Patches, Raster, Shape
from cartstudio.diagram.tree.tree_diagram import TreeDiagram
from cartstudio.tree.core.kernels.records import Floats

_MOST_BLOCKS = 700  # More nodes than this are drawn as pixels.
_MOST_LINES = 300
_CELL = 2.0  # This is the side of such a pixel.
_OPAQUE = 255 << 24


def overview(
    diagram: TreeDiagram, area: tuple[float, ...], zoom_x: float, zoom_y: float
) -> list[Shape]:
    """Draw what lies in the (x, y, width, height) area, with its places multiplied by the zooms."""
    layout = diagram.layout
    look = diagram.look
    left, top, width, height = area
    x, y = layout.centres
    x0, x1, y0, y1 = layout.bounds
    seen = np.flatnonzero((x0 <= left + width) & (x1 >= left) & (y0 <= top + height) & (y1 >= top))
    colours = [*(look.tints if look.is_shaded else look.colours), look.theme.branch]
    inks = np.where(layout.is_end[seen], diagram.tint_numbers[seen], len(colours) - 1)

    def lines(slots: np.ndarray, colour: str, weight: float) -> Lines:
        above = layout.parent[slots]
        ends: Floats = np.stack([x[above], x[slots], y[above], y[slots]], axis=1)
        return Lines(ends * [zoom_x, zoom_x, zoom_y, zoom_y], colour=colour, width=weight)

    largest = seen
    if len(seen) > _MOST_LINES:
        rows = layout.tree.rows[layout.nodes[seen]]
        largest = seen[np.argpartition(-rows, _MOST_LINES)[:_MOST_LINES]]
    lit = np.array([s for node in diagram.lit if (s := layout.slot_of(node)) is not None], np.int64)
    shapes: list[Shape] = [lines(largest, look.theme.branch, 1.0)]
    if len(seen) <= _MOST_BLOCKS:
        half_x = np.maximum(layout.sizes[0][seen] / 2, 1 / zoom_x)
        half_y = np.maximum(layout.sizes[1][seen] / 2, 1 / zoom_y)
        edges = np.stack(
            [x[seen] - half_x, x[seen] + half_x, y[seen] - half_y, y[seen] + half_y], axis=1
        )
        edges *= [zoom_x, zoom_x, zoom_y, zoom_y]
        shapes += [Patches(edges[inks == ink], colours[ink]) for ink in np.unique(inks)]
    else:
        columns, lines_down = (int(side / _CELL) + 1 for side in (width * zoom_x, height * zoom_y))
        across = np.clip(((x[seen] - left) * (zoom_x / _CELL)).astype(np.int32), 0, columns - 1)
        down = np.clip(((y[seen] - top) * (zoom_y / _CELL)).astype(np.int32), 0, lines_down - 1)
        pixels = np.zeros((lines_down, columns), np.uint32)
        palette = np.array([_OPAQUE | int(colour[1:], 16) for colour in colours], np.uint32)
        pixels[down, across] = palette[inks]
        shapes.append(
            Raster(left * zoom_x, top * zoom_y, columns * _CELL, lines_down * _CELL, pixels)
        )
    return [*shapes, lines(lit, look.theme.accent, 2.0)]
