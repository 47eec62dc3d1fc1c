"""The ways to grow. Each gives a sequence of the same kind of tree."""

from cartstudio.tree.growing import Report, grow_tree
from cartstudio.tree.settings import Settings
from cartstudio.tree.sizes import PrunedSizes, Sizes
from cartstudio.tree.sorting import SortedRows
from cartstudio.tree.tree import Schema


def grow_sizes(
    schema: Schema, settings: Settings, rows: SortedRows, report: Report, threads: int
) -> Sizes:
    """This uses up `rows`."""
    return PrunedSizes(grow_tree(rows, schema, settings, report, threads))
