"""Figures by (node, class), which for a large tree of many classes could fill the memory."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cartstudio.tree.core.arrays import index_ranges
from cartstudio.tree.core.kernels.records import Ints, Totals

CELLS_A_BLOCK = 250_000
_FEW_CLASSES = 8  # Up to this, leaving out the zeros would cost time and save little.


def blocks(count: int, cells_each: int) -> list[slice]:
    """Ranges that cover `count` items, each small enough to copy freely. There is always one."""
    step = max(CELLS_A_BLOCK // cells_each, 1)
    return [slice(start, min(start + step, count)) for start in range(0, max(count, 1), step)]


def in_blocks(work: Callable[[slice], NDArray[Any]], totals: Totals) -> NDArray[Any]:
    """Run `work` on each block of the nodes, and join the results end to end."""
    return np.concatenate([work(block) for block in blocks(*totals.shape)])


@dataclass(frozen=True, eq=False)
class SparseTotals:
    """Without the zeros, as most nodes hold few of the classes. Indexing gives a plain array."""

    class_count: int
    starts: Ints  # These say where each node's entries start, and where the last node's end.
    classes: NDArray[np.uint8]
    values: Totals

    def __getitem__(self, nodes: Ints | slice) -> Totals:
        starts = self.starts[:-1][nodes]
        lengths = self.starts[1:][nodes] - starts
        entries = index_ranges(starts, lengths)
        totals = np.zeros((len(starts), self.class_count), self.values.dtype)
        places = np.repeat(np.arange(len(starts)), lengths)
        totals[places, self.classes[entries]] = self.values[entries]
        return totals


StoredTotals = Totals | SparseTotals


def stored(parts: Iterable[Totals]) -> StoredTotals:
    """Join the parts end to end, in the form that suits the number of classes."""
    dense = []
    sparse = []
    for part in parts:
        class_count = part.shape[1]
        if class_count <= _FEW_CLASSES:
            dense.append(part)
            continue
        nodes, classes = np.divmod(np.flatnonzero(part != 0), class_count)
        lengths = np.bincount(nodes, minlength=len(part))
        sparse.append((lengths, classes.astype(np.uint8), part[nodes, classes]))
    if dense:
        return np.concatenate(dense)
    lengths, classes, values = map(np.concatenate, zip(*sparse, strict=True))
    return SparseTotals(class_count, np.append(0, lengths.cumsum()), classes, values)
