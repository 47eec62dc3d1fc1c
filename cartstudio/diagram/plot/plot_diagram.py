"""What the plot shows and where: the rows, and their cells or the slice through one record."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from cartstudio.diagram.looks.base import Look
from cartstudio.diagram.plot.marks import MOST_DOTS, dot_radius
from cartstudio.diagram.plot.scatter import MOST_ROWS, Frame, Scatter
from cartstudio.diagram.shapes import Point
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.core.node_value import NodeValue
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.cells import value_of_cells
from cartstudio.tree.explain.projection import Projection
from cartstudio.tree.explain.regions import Regions, is_whole_in
from cartstudio.tree.explain.trace import Entries, Entry, entry_of, value_of, values_of
from cartstudio.tree.explain.typical_record import TypicalRecord
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.lists import listing
from cartstudio.wording.names import column_name
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.values import entry_text

_MOST_COUNTED = 100  # This counts the boxes of a tree that is shown whole.
_SOME_POINTS = 20_000
_MOST_TYPICAL = 2_000  # So many of a cell's rows say what is typical of it.
_LEAST_TO_AIM_AT = 2.6  # This is the radius of a dot, in pixels.
_LEAST_SHARED = 5  # A shared picture describes a cell only if it has so many rows.


@dataclass(frozen=True, eq=False)
class PlotDiagram:
    tree: Tree
    scatter: Scatter
    look: Look
    entries: Entries  # Only the columns that are not plotted matter, and only in a slice.
    data: Dataset | None
    leaf_of_row: Ints | None
    projection: Projection | None  # It is None for a slice, or a tree that the plane shows whole.
    least_rows: int = 1  # A cell with fewer says nothing about them.
    _typical: dict[int | None, TypicalRecord] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls,
        tree: Tree,
        columns: tuple[int, ...],
        look: Look,
        entries: Entries,
        data: Dataset | None,
        leaf_of_row: Ints | None,
        is_sliced: bool,
    ) -> "PlotDiagram":
        projection = None
        if data is not None and not is_sliced and not is_whole_in(tree, columns):
            projection = Projection.of(tree, data, columns)
        scatter = Scatter.of(tree, data, columns, projection.cuts if projection else tree)
        return cls(tree, scatter, look, entries, data, leaf_of_row, projection)

    def without_rows(self) -> "PlotDiagram":
        """Return the cells alone, with no dot and no figure that would give a row away."""
        return replace(self, scatter=self.scatter.without_points(), least_rows=_LEAST_SHARED)

    @cached_property
    def regions(self) -> Regions:
        """The regions' nodes are those of the projection, if there is one."""
        return self._regions_of(self.projection.cuts if self.projection else self.tree)

    def _regions_of(self, tree: Tree, codes: Sequence[Sequence[int]] = ()) -> Regions:
        codes = codes or [axis.bands.codes for axis in self.scatter.axes]
        return Regions.of(tree, values_of(tree, self.entries), self.scatter.columns, codes)

    @cached_property
    def cut_nodes(self) -> Ints:
        """Return the split that each boundary comes from."""
        nodes = self.regions.cut_nodes
        return self.projection.sources[nodes] if self.projection else nodes

    @cached_property
    def cells(self) -> NodeValue | None:
        """These sum up the rows in each box. They are None if boxes show their leaves' answers."""
        scatter = self.scatter
        boxes = self.regions.boxes
        is_few = self.look.is_shaded and len(boxes) <= _MOST_COUNTED
        is_counted = self.projection or (is_few and is_whole_in(self.tree, scatter.columns))
        if self.data is None or not is_counted:
            return None
        bands = [axis.bands for axis in scatter.axes]
        return value_of_cells(self.tree, self.data, scatter.columns, bands, boxes, self._homes())

    def _homes(self) -> Ints:
        """Blanks that have no band count in their leaf's only box, so that it matches the leaf."""
        leaves = self.regions.leaves
        homes = np.arange(len(leaves))
        is_drawn = ~np.isnan(self.boxes).any(axis=1)
        for box in np.flatnonzero(~is_drawn):
            drawn = np.flatnonzero(is_drawn & (leaves == leaves[box]))
            if len(drawn) == 1:
                homes[box] = drawn[0]
        return homes

    @cached_property
    def tints(self) -> Ints:
        """Each box has a place in the look's tints, or -1 if it is a cell without rows."""
        look = self.look
        leaves = self.regions.leaves
        if self.cells is None:
            return look.tint_numbers(self.tree, leaves)
        tints = look.cell_tints(self.cells, np.arange(len(leaves)))
        empty = -1 if self.projection else look.tint_numbers(self.tree, leaves)
        return np.where(self.cells.rows[:-1] >= self.least_rows, tints, empty)

    @cached_property
    def boxes(self) -> Floats:
        """Return the regions' boxes as places."""
        return self._places(self.regions.boxes)

    @cached_property
    def cuts(self) -> Floats:
        return self._places(self.regions.cuts)

    def _places(self, bounds: Floats) -> Floats:
        across = self.scatter.across
        up = self.scatter.up
        if len(self.scatter.columns) == 1:
            return np.hstack([across.edges(bounds[:, :2]), np.tile(up.span, (len(bounds), 1))])
        return np.hstack([across.edges(bounds[:, :2]), up.edges(bounds[:, 2:])])

    @cached_property
    def leaf_of_point(self) -> Ints:
        rows = self.scatter.rows
        return rows if self.leaf_of_row is None else self.leaf_of_row.take(rows)

    @cached_property
    def is_hollow(self) -> Flags | None:
        """A point is hollow if its leaf lies outside this slice. This is None if none can be."""
        if self.projection or is_whole_in(self.tree, self.scatter.columns):
            return None
        is_missing = np.ones(self.tree.size, dtype=bool)
        is_missing[self.regions.leaves] = False
        return is_missing.take(self.leaf_of_point)

    def shows(self, node: int) -> bool:
        return bool(self.projection or self.tree.holds(node, self.regions.leaves).any())

    def box_at(self, x: float, y: float) -> int | None:
        x0, x1, y0, y1 = self.boxes.T
        hits = np.flatnonzero((x0 < x) & (x <= x1) & (y0 < y) & (y <= y1))
        return int(hits[0]) if len(hits) else None

    def leaf_at(self, x: float, y: float) -> int | None:
        """Find the leaf at a place, or None among cells, which hold rows of several leaves."""
        box = None if self.projection else self.box_at(x, y)
        return None if box is None else int(self.regions.leaves[box])

    def dot_at(self, x: float, y: float, frame: Frame) -> int | None:
        """Return the point whose dot covers a place.

        Dots too small to aim at would only catch strays.
        """
        scatter = self.scatter
        if not scatter.is_sparse_in(frame):
            return None
        points, _, across, up = scatter.in_sight(frame)
        radius = dot_radius(len(points), frame.width * frame.height)
        if not len(points) or radius < _LEAST_TO_AIM_AT:
            return None
        distances = np.hypot(across - frame.x(x), up - frame.y(y))
        point = int(points[distances.argmin()])
        is_in_box = self.box_at(scatter.x[point], scatter.y[point]) == self.box_at(x, y)
        return point if distances.min() <= radius and is_in_box else None

    def typical_of(self, box: int | None) -> TypicalRecord:
        """Give what fills in the other columns for a click in a cell.

        An empty one takes all rows.
        """
        assert self.data is not None
        assert self.cells is not None
        if box not in self._typical:
            rows = self.scatter.rows[:_MOST_TYPICAL]
            agrees = np.ones(self.tree.size, dtype=bool)
            if box is not None and len(own := self._rows_in(box)):
                rows = own
                agrees = self.look.agreeing(self.tree, self.cells, box)
            self._typical[box] = TypicalRecord(self.tree, self.data, rows, agrees)
        return self._typical[box]

    def _rows_in(self, box: int) -> Ints:
        x0, x1, y0, y1 = self.boxes[box]
        for some in (slice(_SOME_POINTS), slice(None)):
            x, y = self.scatter.x[some], self.scatter.y[some]
            points = np.flatnonzero((x0 < x) & (x <= x1) & (y0 < y) & (y <= y1))
            if len(points) >= _LEAST_SHARED:
                break
        return self.scatter.rows[points[:_MOST_TYPICAL]]

    def entries_at(self, x: float, y: float, frame: Frame) -> dict[str, Entry]:
        """Return the plotted columns' values at a place, rounded only as far as keeps its box."""
        places = list(zip(self.scatter.axes, (x, y), frame.pixel, strict=False))
        for wholes, fineness in ((0.5, 1), (0, 1), (0, 0.01)):
            plain = {
                a.column.name: entry_of(
                    a.column, a.plain_value_at(at, max(pixel * fineness, wholes * a.is_whole))
                )
                for a, at, pixel in places
            }
            if (place := self.place_of(plain)) and self.box_at(*place) == self.box_at(x, y):
                return plain
        return {a.column.name: entry_of(a.column, a.value_at(at)) for a, at, _ in places}

    def place_of(self, entries: Entries) -> Point | None:
        """Place a record in the plot, or return None if it has a blank that no band shows."""
        axes = self.scatter.axes
        places = [
            float(a.places(np.array(value_of(a.column, entries.get(a.column.name))))) for a in axes
        ]
        x, y = [*places, sum(self.scatter.up.span) / 2][:2]
        return None if np.isnan(x + y) else (x, y)

    def shade_note(self) -> str:
        """Give what the shades mean. It is empty where they are simply the leaves' own."""
        return "" if self.cells is None else words_for(self.tree).shade_note(self.look.focus)

    def caption(self) -> str:
        return " ".join(filter(None, [self.shade_note(), self.remarks()]))

    def remarks(self) -> str:
        """Which slice this is, and which rows are not drawn solid."""
        columns = self.tree.schema.columns
        parts = []
        held = [columns[at] for at in self.tree.ranked_columns if at not in self.scatter.columns]
        if self.cells is None and held:
            facts = [
                f"{column_name(self.tree, c.name)} = {entry_text(c, self.entries.get(c.name))}"
                for c in held
            ]
            parts.append(_("Regions for {values}.", values=listing(facts, most=4)))
        if self.is_hollow is not None and self.is_hollow.any():
            if len(self.scatter.rows) > MOST_DOTS:
                parts.append(_("Faint rows end in a segment that is not in this view."))
            else:
                parts.append(_("Hollow rows end in a segment that is not in this view."))
        if blank := self.scatter.left_out:
            parts.append(
                ngettext(
                    "Not drawn: {count} row with a blank.",
                    "Not drawn: {count} rows with a blank.",
                    blank,
                )
            )
        if len(self.scatter.rows) == MOST_ROWS < self.tree.rows[0]:
            parts.append(_("A random {count} of the rows are drawn.", count=MOST_ROWS))
        return " ".join(parts)

    def points_under(self, node: int) -> Flags:
        return self.tree.holds(node, self.leaf_of_point)

    def boxes_of(self, node: int) -> Floats:
        """Return the part of the plane that reaches a node, in as few boxes as its splits allow."""
        if self.projection:
            path, leaf = Projection.of_path(self.tree, node, self.scatter.columns)
            regions = self._regions_of(path.cuts, self._codes_under(node))
            return self._places(regions.boxes[regions.leaves == leaf])
        if self.tree.is_leaf[node] or not self.shows(node):
            return self.boxes.compress(self.regions.leaves == node, axis=0)
        tree = self.tree.collapsed(np.arange(self.tree.size) == node)
        regions = self._regions_of(tree)
        return self._places(regions.boxes[regions.leaves == node])

    def _codes_under(self, node: int) -> list[list[int]]:
        """Pick a code for each axis and band. A pooled band takes it from the node's rows."""
        assert self.data is not None
        assert self.leaf_of_row is not None
        rows = self.scatter.rows[:_SOME_POINTS]
        rows = rows[self.tree.holds(node, self.leaf_of_row.take(rows))]
        by_axis = []
        for at, axis in zip(self.scatter.columns, self.scatter.axes, strict=True):
            codes = list(axis.bands.codes)
            if len(codes) < len(axis.bands.of_code):
                present = np.unique(self.data.values[at].take(rows))
                for code in present[np.isfinite(present)].astype(np.int64).tolist():
                    codes[axis.bands.of_code[code]] = code
            by_axis.append(codes)
        return by_axis
