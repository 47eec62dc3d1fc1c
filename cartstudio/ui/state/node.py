"""How a view names a node."""

from dataclasses import dataclass

from cartstudio.tree.core.tree import Tree


@dataclass(frozen=True)
class Node:
    """A number means nothing in another tree, so it travels with its own.

    `ViewState` and `Document` take a node in no other form, and act only on those of the tree that
    they hold now. A view, gesture or dialog that is out of date therefore cannot mislead them.
    """

    tree: Tree
    number: int = 0  # Node 0 is the root.
