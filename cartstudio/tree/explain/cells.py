"""What the rows in each box of a plane come to."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints, Totals
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.bands import Bands
from cartstudio.tree.explain.kernels.slicing import add_slots


class Cells(NamedTuple):
    """The rows in each box. The arrays, and what `summed` gives, are by (box, class)."""

    rows: Ints | slice
    parent: Ints
    counts: Ints
    totals: Totals
    summed: Callable[[Floats], Totals]  # This adds up any figure of each of the rows.
    boxes: Callable[[], Ints]  # This gives each row's box. A row in none gets the last node.


def value_of_cells(
    tree: Tree,
    data: Dataset,
    axes: Sequence[int],
    bands: Sequence[Bands],
    boxes: Floats,
    homes: Ints | None = None,
) -> NodeValue:
    """Node `n` is box `n` of some `Regions`, and one more node holds all the rows.

    `homes` gives, for each box, the box that its rows are counted in.
    """
    nodes = np.append(np.arange(len(boxes)) if homes is None else homes, len(boxes))
    rows = slice(None) if data.is_whole else data.labelled
    width = tree.counts.shape[1]
    # The boxes' edges make a grid, which the rows are counted into in one pass.
    slots = data.classes[rows].astype(np.int64)
    shape = [width]
    ranges: list[list[slice]] = []
    for side, (at, own) in enumerate(zip(axes, bands, strict=True)):
        bounds = boxes[:, 2 * side : 2 * side + 2]
        edges = np.unique(bounds[~np.isnan(bounds)])[1:]
        of_code = np.searchsorted(edges, own.of_code)
        add_slots(_plain(data.values[at][rows]), edges, of_code, int(np.prod(shape)), slots)
        shape.insert(0, len(edges) + 1)
        ends = np.searchsorted(edges, bounds, side="right")
        ends[np.isnan(bounds[:, 0]), 1] += 1
        ranges.insert(0, [slice(*pair) for pair in ends.tolist()])

    def by_box(weights: Floats | None) -> Ints:
        grid = np.bincount(slots, weights, int(np.prod(shape))).reshape(shape)
        parts = [*zip(*ranges, strict=True), ()]
        sums = np.zeros((len(nodes), width), grid.dtype)
        np.add.at(sums, nodes, [grid[part].reshape(-1, width).sum(axis=0) for part in parts])
        return sums

    def box_of_row() -> Ints:
        grid = np.full(shape, len(boxes))
        for box, part in enumerate(zip(*ranges, strict=True)):
            grid[part] = nodes[box]
        return grid.take(slots)

    counts = by_box(None)
    totals = counts if data.weights is None else by_box(data.weights[rows])
    parent = np.append(np.full(len(boxes), len(boxes)), -1)
    cells = Cells(rows, parent, counts, totals, by_box, box_of_row)
    return tree.outcome.value_of_cells(tree, data, cells)


def value_of_groups(
    tree: Tree, data: Dataset, rows: Ints, group_of_row: Ints, count: int
) -> NodeValue:
    """Node `n` is group `n`, and one more node holds all the rows."""
    width = tree.counts.shape[1]
    slots = group_of_row * width + data.classes[rows]

    def summed(weights: Floats | None) -> Totals:
        by_group = np.bincount(slots, weights, count * width).reshape(count, width)
        return np.vstack([by_group, by_group.sum(axis=0)])

    parent = np.append(np.full(count, count), -1)
    counts = summed(None).astype(np.int64)
    totals = summed(data.weights_of(rows))
    cells = Cells(rows, parent, counts, totals, summed, lambda: group_of_row)
    return tree.outcome.value_of_cells(tree, data, cells)


def _plain(values: Floats) -> Floats:
    """One kind of array, whatever the table came from, so that the kernel is compiled once."""
    view = np.ascontiguousarray(values).view()
    view.flags.writeable = False
    return view
