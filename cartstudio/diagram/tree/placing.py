"""Where the nodes lie across a tree, given how broad each one is. Nodes are in preorder."""

import numpy as np

from cartstudio.diagram.tree.kernels.reingold_tilford import tidy
from cartstudio.tree.core.kernels.records import Floats, Ints


def tidy_places(parent: Ints, end: Ints, breadth: Floats) -> Floats:
    """Each branch lies as near to the next as its outline allows. The root is at 0."""
    count = len(parent)
    places = np.empty(count)
    tidy(parent, end, breadth, places, np.full((count, 2), -1), np.zeros((count, 2)))
    return places


def in_bands(parent: list[int], breadth: list[float]) -> Floats:
    """No two branches share any of the breadth, and a parent is centred on its children."""
    children = _children(parent)
    # This is how far a node's branch reaches to either side.
    before = [each / 2 for each in breadth]
    after = before.copy()
    places = [0.0] * len(parent)  # At first, each is measured from its parent.
    for slot in reversed(range(len(parent))):
        if own := children[slot]:
            total = 0.0
            for child in own:
                places[child] = total + before[child]
                total = places[child] + after[child]
            middle = (places[own[0]] + places[own[-1]]) / 2
            for child in own:
                places[child] -= middle
            before[slot] = max(before[slot], middle)
            after[slot] = max(after[slot], total - middle)
    places[0] = before[0]
    for slot, above in enumerate(parent[1:], start=1):
        places[slot] += places[above]
    return np.array(places)


def between_ends(parent: list[int], breadth: list[float]) -> Floats:
    """Each split lies in the gap between the two halves of its branch.

    A gap has only one split, so a split can reach over the columns of its children. The ends are
    far enough apart for their links to pass on either side of it."""
    children = _children(parent)
    split_before = {own[len(own) // 2]: slot for slot, own in enumerate(children) if own}
    places = np.zeros(len(parent))
    last_end = None
    splits = list[int]()
    for slot, own in enumerate(children):
        if slot in split_before:
            splits.append(split_before[slot])
        if own:
            continue
        needed = sum(breadth[split] for split in splits)
        start = 0.0 if last_end is None else places[last_end]
        before = 0.0 if last_end is None else breadth[last_end]
        step = max((before + breadth[slot]) / 2, needed)
        places[slot] = start + step
        at = start + (step - needed) / 2
        for split in splits:
            places[split] = at + breadth[split] / 2
            at += breadth[split]
        last_end = slot
        splits = []
    return places


def _children(parent: list[int]) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in parent]
    for slot, above in enumerate(parent[1:], start=1):
        children[above].append(slot)
    return children
