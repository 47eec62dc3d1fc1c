"""Rows that are more alike than chance would make them, such as copies with small changes.

A row is linked to its exact copies, and to the neighbours that come before a gap, where the next
one is over twice as far. Each link has a chance of being a coincidence, and the links that stand
are those that Benjamini and Hochberg's rule picks. None stands if linked rows tell no more of
each other's class than their neighbours do. Nothing depends on the order of the rows.
"""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cartstudio.data.cells import Floats, Indices, Mask
from cartstudio.data.checks.neighbours import Space, neighbourhoods, sample_by_values
from cartstudio.data.checks.row_keys import ByRow, disagreement, row_keys
from cartstudio.data.checks.screening import FEWEST_ROWS_TO_TELL

_GAP = 2
_FALSE_LINKS = 0.1  # The share of links that may be coincidences.
_STANDARD_ERRORS = 2
_MOST_EXCESS = 0.05  # A few large groups could give away more than this, and yet pass for chance.
_NO_PAIRS = np.empty((2, 0), np.intp)

# These only bound the time and memory that the search takes.
_PROBES = 400
_LARGE = 20_000
_MOST_PAIRS = 8000**2
_SMALLEST_BLOCK = 200
_MOST_COMPARED = 2000
_MOST_JUDGED = 100_000  # The neighbours of about this many points are held at once.


def look_alikes(
    columns: Sequence[ByRow], is_category: Sequence[bool], rows: Indices, classes: Indices
) -> Indices:
    """Pairs of these rows that look alike, by (end, pair). `classes` covers the whole table."""
    if not columns:
        return _NO_PAIRS
    may_be_near = True
    if len(rows) > _LARGE:  # A large table is searched only for what shows in parts of it.
        sample = sample_by_values(columns, rows)
        may_be_near = any(
            are_copies(_pairs(columns, is_category, part, classes), part, classes, 0.1)
            for part in neighbourhoods(columns, rows, sample, classes)
        )
        copies = _pairs(
            columns, is_category, sample, classes, False, len(rows) / max(len(sample), 1)
        )
        if not (may_be_near or are_copies(copies, sample, classes, 0.002)):
            return _NO_PAIRS
    pairs = _pairs(columns, is_category, rows, classes, may_be_near)
    if pairs.size:
        pairs = _without_most_of_a_class(pairs, rows, classes)
    if pairs.size and _are_coincidences(pairs, columns, is_category, rows, classes):
        return _NO_PAIRS
    return pairs


def linked_groups(groups: Indices, pairs: Indices) -> NDArray[np.int64]:
    """Return the rows' groups, numbered from 0, once those that a pair links have been joined."""
    parent = np.arange(groups.max() + 1)
    ends = groups[pairs]
    while (ends := ends[:, ends[0] != ends[1]]).size:
        np.minimum.at(parent, ends.max(axis=0), ends.min(axis=0))
        while (parent[parent] != parent).any():
            parent = parent[parent]
        ends = parent[ends]
    return np.asarray(pd.factorize(parent[groups])[0])


def are_copies(pairs: Indices, rows: Indices, classes: Indices, share: float = 0.01) -> bool:
    """Return whether over this share of the rows are linked, and give away each other's class."""
    if np.count_nonzero(np.bincount(pairs.ravel())) <= share * len(rows):
        return False
    disagreeing = np.mean(classes[pairs[0]] != classes[pairs[1]])
    return bool(disagreeing <= disagreement(classes[rows]) / 3)


def _pairs(
    columns: Sequence[ByRow],
    is_category: Sequence[bool],
    rows: Indices,
    classes: Indices,
    may_be_near: bool = True,
    scale: float = 1.0,
) -> Indices:
    """`scale` is how many times larger the table is than these rows, if they are a sample."""
    # Equal rows become one point. Points stand in the order of their keys, which is as good as
    # random and is the same for any order of the rows.
    values = [column[rows] for column in columns]
    _, point_of_row, sizes = np.unique(row_keys(values), return_inverse=True, return_counts=True)
    if len(sizes) < FEWEST_ROWS_TO_TELL:
        return _NO_PAIRS
    row_of_point = np.empty(len(sizes), np.intp)
    row_of_point[point_of_row] = np.arange(len(rows))
    near = _near_pairs(Space.of(values, is_category, row_of_point)) if may_be_near else _NO_PAIRS

    def with_originals(is_linked: Mask) -> Indices:
        is_linked = is_linked & (row_of_point[point_of_row] != np.arange(len(rows)))
        originals = row_of_point[point_of_row[is_linked]]
        return np.asarray(rows[np.stack([np.flatnonzero(is_linked), originals])])

    expected = _expected_equals(values, row_of_point, sizes) * scale
    is_linked = _is_discovery(_chance_of_company(expected, sizes - 1)[point_of_row])
    # Where equal rows also share their class, it is enough that chance explains under half of them.
    is_repeated = sizes[point_of_row] > 1
    chances = -np.expm1(-expected * len(sizes) / len(rows))[point_of_row[is_repeated]]
    if 2 * chances.sum() < is_repeated.mean() * len(chances):
        is_linked |= is_repeated & are_copies(with_originals(is_repeated), rows, classes)
    copies = with_originals(is_linked | np.isin(point_of_row, near))
    return np.concatenate([copies, rows[row_of_point[near]]], axis=1)


def _expected_equals(values: Sequence[Floats], row_of_point: Indices, sizes: Indices) -> Floats:
    """Estimate how many other rows would equal each repeated point if columns were independent."""
    repeated = np.flatnonzero(sizes > 1)
    count = len(values[0])
    expected = np.full(len(repeated), float(count))
    for column in values:
        if expected.max(initial=0) < 1 / count**2:  # More columns could change nothing.
            break
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        others = np.bincount(codes)[codes[row_of_point[repeated]]] - sizes[repeated]
        expected *= (others + 1) / (count - sizes[repeated] + 1)
    by_point = np.full(len(sizes), np.inf)
    by_point[repeated] = expected
    return by_point


def _chance_of_company(expected: Floats, found: Indices) -> Floats:
    """More than two count as two, as related columns crowd more rows together than is expected."""
    return np.where(found > 1, expected**2, expected)


def _near_pairs(space: Space) -> Indices:
    everyone = np.arange(len(space))
    is_worth_probing = 2 * _PROBES < len(space) <= _LARGE
    if is_worth_probing and not _links(space, [(everyone[:_PROBES], everyone)]).size:
        return _NO_PAIRS
    if len(space) ** 2 <= _MOST_PAIRS:
        return _links(space, [(everyone, everyone)])
    most = max(_SMALLEST_BLOCK, _MOST_PAIRS // len(space) // 2)
    parts = math.ceil(len(space) / _MOST_JUDGED)
    found = []
    for turn in range(2):
        searches = [(block, block) for block in space.blocks(most, turn)]
        for start in range(parts):
            links = _links(space, searches[start::parts])
            found.append(_spanning(links) if parts > 1 else links)
    return np.concatenate(found, axis=1)


def _spanning(pairs: Indices) -> Indices:
    """Link the same points with one pair each, as ten near copies would otherwise take ninety."""
    if not pairs.size:
        return pairs
    ends, points = pd.factorize(pairs.ravel())
    groups = linked_groups(np.arange(len(points)), ends.reshape(2, -1))
    firsts = points[np.unique(groups, return_index=True)[1]][groups]
    return np.asarray(np.stack([points, firsts])[:, points != firsts])


def _links(space: Space, searches: Sequence[tuple[Indices, Indices]]) -> Indices:
    """Return the pairs that stand before a gap. Each search is for some points among others."""
    points = np.concatenate([own for own, _ in searches])
    found = (space.nearest(own, among) for own, among in searches)
    neighbours, distances = map(np.concatenate, zip(*found, strict=True))
    distances += 1  # Ranks are rounded, so no distance is known to be less.
    # Twice as many rows lie within 2 ** (1 / dimensions) times the distance.
    farthest = distances[:, -1]
    doubling = np.median(farthest / distances[:, distances.shape[1] // 2 - 1])
    dimensions = max(1, 1 / max(np.log2(doubling), 1 / len(space.points)))

    # The rows of a rare category are far from all others, but are not close to one another.
    limits = np.minimum(distances[:, 1:], int(np.median(farthest)))
    at, place = np.nonzero(distances[:, :-1] < limits // _GAP)
    count = place + 1
    # Among scattered rows, a gap after k of them has the chance ratio ** (k * dimensions). The
    # factor k (k + 1) allows for having tried every k.
    ratios = distances[at, place] / distances[at, count]
    of_gap = count * (count + 1) * ratios ** (count * dimensions)
    expected = len(space) * space.share_as_close(points[at], neighbours[at, place], count)
    chances = np.maximum(of_gap, _chance_of_company(expected, count))

    least = np.ones(len(points))
    np.minimum.at(least, at, chances)
    stands = chances <= least[_is_discovery(least)].max(initial=-1)
    reach = np.zeros(len(points), np.intp)
    np.maximum.at(reach, at[stands], count[stands])
    at, place = np.nonzero(np.arange(neighbours.shape[1]) < reach[:, None])
    return np.stack([points[at], neighbours[at, place]])


def _is_discovery(chances: Floats) -> Mask:
    """Which chances are small enough by Benjamini and Hochberg's rule."""
    ranked = np.sort(chances)
    passes = ranked <= _FALSE_LINKS * np.arange(1, len(ranked) + 1) / len(ranked)
    return np.asarray(chances <= ranked[passes].max(initial=-1))


def _without_most_of_a_class(pairs: Indices, rows: Indices, classes: Indices) -> Indices:
    """A class that lay mostly in one fold could never be learnt from the others."""
    groups = linked_groups(np.arange(len(classes)), pairs)
    totals = np.bincount(classes[rows])
    cells, sizes = np.unique(groups[rows] * len(totals) + classes[rows], return_counts=True)
    is_most = (2 * sizes > totals[cells % len(totals)]) & (sizes > 1)
    return pairs[:, ~np.isin(groups[pairs[0]], cells[is_most] // len(totals))]


def _are_coincidences(
    pairs: Indices,
    columns: Sequence[ByRow],
    is_category: Sequence[bool],
    rows: Indices,
    classes: Indices,
) -> bool:
    """Tell whether linked rows differ in class as often as from the nearest rows of other groups.

    Related columns of few values crowd rows together far more than independent ones would. Such
    rows give nothing away, as a tree learns as much about them from their neighbours.
    """
    if len(rows) > _LARGE or are_copies(pairs, rows, classes, 0):
        return False
    groups = linked_groups(np.arange(len(classes)), pairs)[rows]
    values = [column[rows] for column in columns]
    _, row_of_point, point_of_row = np.unique(
        row_keys(values), return_index=True, return_inverse=True
    )
    # A group has all the rows of its points, so its first point can stand for it.
    group_of_point = groups[row_of_point]
    points = np.sort(np.unique(group_of_point, return_index=True)[1])
    points = points[np.bincount(groups)[group_of_point[points]] > 1][:_MOST_COMPARED]
    space = Space.of(values, is_category, row_of_point)
    neighbours = space.nearest(points, np.arange(len(space)))[0]
    is_outside = group_of_point[neighbours] != group_of_point[points, None]
    nearest = neighbours[np.arange(len(points)), is_outside.argmax(axis=1)]

    own = _class_counts(groups, classes[rows])[group_of_point[points]]
    other = _class_counts(point_of_row, classes[rows])[nearest]
    sizes = own.sum(axis=1)
    within = (own * (own - 1)).sum(axis=1) / (sizes * (sizes - 1))
    beside = (own * other).sum(axis=1) / (sizes * other.sum(axis=1))
    # A group weighs as much as its rows, as that is how far it could flatter a score.
    excess = sizes * (within - beside)
    bound = min(_STANDARD_ERRORS * float(np.linalg.norm(excess)), _MOST_EXCESS * len(rows))
    return bool(is_outside.any(axis=1).all() and excess.sum() < bound)


def _class_counts(sets: Indices, classes: Indices) -> Indices:
    """Count the rows, by set and class."""
    width = int(classes.max()) + 1
    counts = np.bincount(sets * width + classes, minlength=(sets.max() + 1) * width)
    return counts.reshape(-1, width)
