"""The ways to grow. Each gives a sequence of the same kind of tree."""

from cartstudio.tree.c45.grower import grow_c45
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Schema
from cartstudio.tree.growing.grower import OnProgress, grow_tree
from cartstudio.tree.growing.pruning_path import PruningPath, TreeSequence
from cartstudio.tree.growing.sorting import SortedRows
from cartstudio.tree.search.searching import search


def grow_sequence(
    schema: Schema, settings: Settings, rows: SortedRows, report: OnProgress, threads: int
) -> TreeSequence:
    """This uses up `rows`."""
    if settings.method == "c4.5":
        return PruningPath(grow_c45(rows, schema, settings, report, threads))
    if settings.method == "search":
        return search(rows, schema, settings, report, threads)
    return PruningPath(grow_tree(rows, schema, settings, report, threads))
