"""The shape of a tree whose nodes are in preorder, so that every branch is a range."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.kernels import structure
from cartstudio.tree.core.kernels.records import Flags, Ints, Records


class Preorder:
    """Node 0 is the root, and the branch under node `n` is the range from `n` to `end[n]`."""

    nodes: Records

    @property
    def size(self) -> int:
        return len(self.nodes)

    @cached_property
    def parent(self) -> Ints:
        return self.nodes["parent"].astype(np.int64)

    @cached_property
    def is_leaf(self) -> Flags:
        return np.asarray(self.nodes["branch_count"] == 0)

    @cached_property
    def leaves(self) -> Ints:
        """Return the leaves from left to right, in which order users number them from 1."""
        return np.flatnonzero(self.is_leaf)

    @property
    def leaf_count(self) -> int:
        return len(self.leaves)

    @cached_property
    def _arrangement(self) -> tuple[Ints, Ints, Ints]:
        return arranged(self.parent)

    @cached_property
    def end(self) -> Ints:
        return np.arange(self.size) + self._arrangement[0]

    @property
    def depth(self) -> Ints:
        return self._arrangement[1]

    @cached_property
    def child_table(self) -> tuple[Ints, Ints]:
        """(first, children): branch `b` of node `n` leads to `children[first[n] + b]`."""
        branches = self.nodes["branch_count"].astype(np.int64)
        by_parent = np.sort(self.parent[1:] << 32 | np.arange(1, self.size))
        return np.cumsum(branches) - branches, by_parent & 0xFFFFFFFF

    def children(self, node: int) -> list[int]:
        first, children = self.child_table
        return list(children[first[node] :][: self.nodes["branch_count"][node]].tolist())

    def branch_to(self, node: int) -> int:
        """Find which of its parent's branches leads to this node."""
        return int(self._branch_numbers[node])

    @cached_property
    def _branch_numbers(self) -> Ints:
        first, children = self.child_table
        numbers = np.zeros(self.size, np.int64)
        numbers[children] = np.arange(len(children)) - first[self.parent[children]]
        return numbers

    def path(self, node: int) -> list[int]:
        """Return the nodes from the root down to this one."""
        return list(np.flatnonzero(self.end[: node + 1] > node).tolist())

    def holds(self, node: int, others: Ints) -> Flags:
        """Tell which of the other nodes lie in the branch under this one."""
        return (others >= node) & (others < int(self.end[node]))

    def counterpart(self, other: "Preorder", node: int) -> int:
        """Return the node here that the same branches lead to as lead to `node` in `other`, or
        nearest.
        """
        at = 0
        for step in other.path(node)[1:]:
            children = self.children(at)
            branch = other.branch_to(step)
            if branch >= len(children):
                break
            at = children[branch]
        return at

    def sum_below(self, per_node: NDArray[Any]) -> NDArray[Any]:
        """Add up, for each node, its own figure and those of all the nodes below it."""
        running = np.cumsum(per_node, axis=0)
        return np.asarray(running.take(self.end - 1, axis=0) - running + per_node)

    @cached_property
    def leaves_below(self) -> Ints:
        return self.sum_below(self.is_leaf)

    def hidden_by(self, closed: Flags) -> Flags:
        """Mark the nodes that lie below a closed one."""
        reach = np.maximum.accumulate(np.where(closed, self.end, 0))
        return np.concatenate([[False], reach[:-1] > np.arange(1, self.size)])


def renumbered(nodes: Records, kept: Ints) -> Records:
    place = np.empty(len(nodes), np.int32)
    place[kept] = np.arange(len(kept))
    taken = nodes.take(kept)
    taken["parent"] = place[taken["parent"]]
    taken["parent"][0] = -1
    return taken


def arranged(parent: Ints) -> tuple[Ints, Ints, Ints]:
    """Return the size of each node's branch, its depth, and its place in preorder."""
    sizes, depth, place, free = np.ones((4, len(parent)), np.int64)
    structure.arrange(parent, sizes, depth, place, free)
    return sizes, depth, place
