"""The ways to grow. Each gives a sequence of the same kind of tree."""

from cartstudio.tree.c45 import grow_c45
from cartstudio.tree.growing import Report, grow_tree
from cartstudio.tree.search.searching import search
from cartstudio.tree.settings import Settings
from cartstudio.tree.sizes import PrunedSizes, Sizes
from cartstudio.tree.sorting import SortedRows
from cartstudio.tree.tree import Schema


def grow_sizes(
    schema: Schema, settings: Settings, rows: SortedRows, report: Report, threads: int
) -> Sizes:
    """This uses up `rows`."""
    if settings.method == "c4.5":
        return PrunedSizes(grow_c45(rows, schema, settings, report, threads))
    if settings.method == "search":
        return search(rows, schema, settings, report, threads)
    return PrunedSizes(grow_tree(rows, schema, settings, report, threads))
