"""A split by hand at several cuts, which is kept as a chain of two-way splits and read as one fan.

Each cut after the first is a joint: a cut by hand in the upper branch of another on its column.
Routing, rules, SQL and files see only ordinary splits.
"""

from cartstudio.tree.core.tree import Tree


def is_joint(tree: Tree, node: int) -> bool:
    above = int(tree.parent[node])
    return bool(
        node > 0
        and _is_cut_by_hand(tree, node)
        and _is_cut_by_hand(tree, above)
        and tree.column_at[node] == tree.column_at[above]
        and tree.branch_to(node) == 1
    )


def joints(tree: Tree) -> list[int]:
    """List the tree's joints in preorder."""
    return [node for node in tree.nodes["edited"].nonzero()[0].tolist() if is_joint(tree, node)]


def head_of(tree: Tree, node: int) -> int:
    """Find the split that a joint is part of. Any other node is its own head."""
    while is_joint(tree, node):
        node = int(tree.parent[node])
    return node


def branches_of(tree: Tree, node: int) -> list[int]:
    """Return a node's children as people see them, with a joint's branches in its place."""
    children = tree.children(node)
    while children and is_joint(tree, children[-1]):
        children += tree.children(children.pop())
    return children


def cuts_of(tree: Tree, node: int) -> list[float]:
    """Return the thresholds of a split and of its joints, in ascending order."""
    splits = (tree.parent[branch] for branch in branches_of(tree, node)[:-1])
    return [float(tree.tests_of(split)[0]["threshold"]) for split in splits]


def _is_cut_by_hand(tree: Tree, node: int) -> bool:
    if tree.is_leaf[node] or not tree.nodes["edited"][node]:
        return False
    own = tree.tests_of(node)[0]
    return bool(own["value_count"] == 0 and own["threshold"] < float("inf"))
