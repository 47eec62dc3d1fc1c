"""The exact slice of a tree through one record, in the plane of two columns."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.kernels.slicing import NODE, slice_plane

FAR = sys.float_info.max


@dataclass(frozen=True, eq=False)
class Regions:
    """Boxes are (x low, x high, y low, y high) and hold `low < value <= high`; NaN holds blanks."""

    boxes: Floats
    leaves: Ints  # This gives each box's leaf. A leaf may have several boxes.
    cuts: Floats  # These are the boundaries, as boxes without width or height.
    cut_nodes: Ints

    @classmethod
    def of(
        cls, tree: Tree, values: Floats, axes: Sequence[int], codes: Sequence[Sequence[int]] = ()
    ) -> "Regions":
        """`axes` names one column or two; the others are held at `values`.

        With `codes`, an axis of categories runs over the bands that these stand for."""
        columns = [tree.schema.columns[axis] for axis in axes]
        codes = codes or [range(len(column.categories)) for column in columns]
        spans = list(map(_spans, columns, map(len, codes)))
        across_codes, up_codes = (np.array(each, np.int64) for each in (codes[0], codes[-1]))
        across, up = spans if len(spans) == 2 else (spans[0], [(-FAR, FAR)])
        start = [(*x, *y, 0) for x, y in product(across, up)]
        first, children = tree.child_table
        room = 256
        count = -1
        while count < 0:
            room *= 8
            cells, cuts = np.empty((2, room, NODE + 1))
            cells[: len(start)] = start
            probe = values.reshape(-1, 1).copy()
            count = slice_plane(
                tree.nodes, tree.tests, tree.listed, first, children,
                np.array(axes, np.int64), across_codes, up_codes,
                probe, cells, len(start), cuts,
            )  # fmt: skip
        cells = cells[:count]
        cuts = cuts[len(start) : count]
        leaves = cells[:, NODE].astype(np.int64)
        cut_nodes = cuts[:, NODE].astype(np.int64)
        return cls(cells[:, :NODE], leaves, cuts[:, :NODE], cut_nodes)


def _spans(column: Column, bands: int) -> list[tuple[float, float]]:
    values = (-1.0, bands - 1.0) if column.has_categories else (-FAR, FAR)
    return [values, (np.nan, np.nan)]


def is_whole_in(tree: Tree, axes: Sequence[int]) -> bool:
    """Return whether the tree asks about these columns alone, so that any slice shows all of it."""
    return set(tree.used_columns) <= set(axes)


def telling_pair(tree: Tree, node: int = 0, larger: Tree | None = None) -> tuple[int, ...]:
    """Return the two columns that do most of the work under a node, or the only one there is.

    Where that branch has fewer, the splits above it and then a larger tree fill in.
    """
    # Splits that only the top one's column leads to are sure to be seen in any slice.
    branch = np.arange(node, tree.end[node])
    top = int(tree.column_at[node])
    is_other = tree.holds(node, np.arange(tree.size)) & (tree.column_at != top)
    near = set(tree.column_at[branch[~tree.hidden_by(is_other)[branch]]].tolist())
    ranked = [column for column in _by_gain(tree, branch) if column in near]
    ranked = [top, *ranked] if top >= 0 else []
    ranked += [int(tree.column_at[above]) for above in reversed(tree.path(node)[:-1])]
    if larger is not None:
        ranked += _by_gain(larger, np.arange(larger.size))
    ranked += range(len(tree.schema.columns))
    return tuple(list(dict.fromkeys(ranked))[:2])


def _by_gain(tree: Tree, nodes: Ints) -> list[int]:
    splits = nodes[~tree.is_leaf[nodes]]
    own = tree.tests[tree.nodes["first_test"][splits]]
    gains = np.bincount(own["column"], own["gain"] + 1e-9)
    return list(np.argsort(-gains, kind="stable")[: np.count_nonzero(gains)].tolist())
