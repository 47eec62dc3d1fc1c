"""The order in which a column's categories lie along an axis, with the rare ones pooled."""

from dataclasses import dataclass

import numpy as np

from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.kernels.routing import UNDECIDED
from cartstudio.tree.core.tree import Tree

_FEW = 12  # Up to this many categories all keep a band of their own.
_MOST_NAMED = 8  # Of more categories than that, this many of the commonest do.
_MOST_TESTS = 64  # If the tree has more tests on the column, nothing is pooled.


@dataclass(frozen=True)
class Bands:
    of_code: tuple[int, ...]  # This gives the band that each category lies in.
    codes: tuple[int, ...]  # This gives each band's commonest category, which stands for it.
    sizes: tuple[int, ...]  # This counts the categories that each band pools.

    @classmethod
    def plain(cls, column: Column) -> "Bands":
        codes = tuple(range(len(column.categories)))
        return cls(codes, codes, (1,) * len(codes))

    @classmethod
    def of(cls, tree: Tree, at: int, rows: Ints, is_reversed: bool = False) -> "Bands":
        """Categories that the tree treats alike lie together, and only those are pooled.

        `rows` holds the number of rows in each category."""
        column = tree.schema.columns[at]
        if column.kind != "category":
            return cls.plain(column)
        groups, is_exact = _groups(tree, at)
        by_rows = np.argsort(-rows, kind="stable")
        is_rare = np.zeros(len(rows), dtype=bool)
        order = np.arange(len(rows))
        if len(rows) > _FEW:
            order = by_rows
            is_rare[by_rows[_MOST_NAMED:]] = is_exact
        members: dict[tuple[int, int], list[int]] = {}
        for code in order[np.argsort(groups[order], kind="stable")].tolist():
            members.setdefault((groups[code], -1 if is_rare[code] else code), []).append(code)
        bands = list(members.values())[:: -1 if is_reversed else 1]
        of_code = np.zeros(len(rows), np.int64)
        for band, codes in enumerate(bands):
            of_code[codes] = band
        sizes = tuple(map(len, bands))
        return cls(tuple(of_code.tolist()), tuple(codes[0] for codes in bands), sizes)


def _groups(tree: Tree, at: int) -> tuple[Ints, bool]:
    """Return a number for each category, by the branches it takes; and whether all tests had a
    say.
    """
    owners = np.repeat(np.arange(tree.size), tree.nodes["test_count"])
    own = np.flatnonzero(tree.tests["column"][tree.live_tests] == at)
    groups = np.zeros(len(tree.schema.columns[at].categories), np.int64)
    for number in own[np.argsort(-tree.rows[owners[own]], kind="stable")[:_MOST_TESTS]]:
        node = tree.nodes[owners[number]]
        listed = tree.values_of(tree.tests[tree.live_tests[number]])
        unlisted = node["blank_branch"] if node["test_count"] == 1 else UNDECIDED
        branches = np.full(len(groups), unlisted)
        branches[listed["code"]] = listed["branch"]
        groups = np.unique(groups * (node["branch_count"] + 1) + branches, return_inverse=True)[1]
    return groups, len(own) <= _MOST_TESTS
