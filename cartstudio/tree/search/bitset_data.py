"""Laying out a sample as sets of bits."""

import numpy as np
from numpy.random import Generator

from cartstudio.tree.core.kernels.records import Flags, Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.growing.grower import OnProgress
from cartstudio.tree.growing.kernels.keys import BLANK, CLASS_MASK, RANK_SHIFT, ROW_SHIFT
from cartstudio.tree.growing.sorting import row_numbers
from cartstudio.tree.search.kernels.row_sets import BINS, BLANK_BIN, WHOLE_ROW, BitsetData, Words
from cartstudio.tree.search.subsample import Subsample

_MEAN_WEIGHT = 16  # Weights are whole numbers, so this sets their precision.


def bitset_data(
    sample: Subsample, settings: Settings, random: Generator, report: OnProgress
) -> BitsetData:
    width, rows = sample.rows.keys.shape
    class_loss = sample.schema.loss
    classes = len(sample.sampling_weights)
    class_starts, bits = _assign_bits(sample.classes, classes, random)
    words = int(class_starts[-1])
    class_of_bit = np.full(64 * words, -1)
    class_of_bit[bits] = sample.classes
    costs = class_loss.costs * (class_loss.weights * sample.sampling_weights)[:, None]
    # The last digits of a sum of weights depend on the rows' order, and would steer the annealing.
    costs = costs.astype(np.float32).astype(np.float64)
    weights = costs.sum(axis=1)
    weights = np.ceil(weights * _MEAN_WEIGHT / weights[sample.classes].mean() - 0.5).clip(1)
    parts = np.round(WHOLE_ROW * sample.sampling_weights)
    bitsets = BitsetData(
        all_rows=_packed(class_of_bit >= 0),
        of_class=_packed(class_of_bit == np.arange(classes)[:, None]),
        class_starts=class_starts,
        costs=costs,
        weights=np.repeat(weights, np.diff(class_starts)).astype(np.int32),
        row_parts=np.repeat(parts, np.diff(class_starts)).astype(np.int32),
        is_category=np.array([column.kind == "category" for column in sample.schema.columns]),
        is_per_value=np.zeros(width, dtype=bool),
        bin_counts=np.zeros(width, np.int64),
        bins=np.empty((64 * words, width), np.uint8),
        below=np.zeros((width, BINS, words), np.uint64),
        blanks=np.empty((width, words), np.uint64),
        counted=np.full((width, words), ~np.uint64(0)),
        keys=np.empty((width, rows), np.int64),
        bin_starts=np.zeros((width, BINS), np.int64),
    )
    for column, keys in enumerate(sample.rows.keys):
        report(1)
        ranks = _ranks_to_search(bitsets, column, keys, bits, settings, random)
        _bin_column(bitsets, column, ranks, bits)
    return bitsets


def _ranks_to_search(
    bitsets: BitsetData, column: int, keys: Ints, bits: Ints, settings: Settings, random: Generator
) -> Ints:
    """Return the column's rank by row. It notes in `bitsets` how the column may be split."""
    ranks = np.empty(len(keys), np.int64)
    ranks[row_numbers(keys)] = keys >> RANK_SHIFT
    is_blank = ranks == BLANK
    if settings.blanks == "surrogates" and not is_blank.all():
        # Surrogates will send blanks either way, so the search must not lean on them.
        ranks[is_blank] = random.choice(ranks[~is_blank], np.count_nonzero(is_blank))
        bitsets.counted[column] = _packed(np.bincount(bits[is_blank], None, len(bitsets.bins)) == 0)
    if not bitsets.is_category[column]:
        return ranks
    values = len(np.unique(ranks))
    bitsets.is_per_value[column] = settings.category_splits == "per-value" and values > 2
    if bitsets.is_per_value[column] and values > BLANK_BIN:
        ranks[:] = BLANK  # The column would make too many branches for a small tree.
    return places_of_values(keys)[np.where(ranks == BLANK, -1, ranks)]


def places_of_values(keys: Ints) -> Ints:
    """By code, and last for a blank: a category's order, in which like values are neighbours.

    Too many values for a bin each must share them. A value that no row has counts as a blank.
    """
    keys = keys[keys >> RANK_SHIFT != BLANK]
    codes = keys >> RANK_SHIFT
    classes = keys & CLASS_MASK
    present, nth = np.unique(codes, return_inverse=True)
    counts = np.zeros((len(present), classes.max(initial=0) + 1))
    np.add.at(counts, (nth, classes), 1)
    lift = counts / counts.sum(axis=1, keepdims=True) - counts.sum(axis=0) / max(len(keys), 1)
    places = np.full(codes.max(initial=0) + 2, BLANK)
    places[present[np.lexsort((lift.max(axis=1), lift.argmax(axis=1)))]] = np.arange(len(present))
    return places


def _assign_bits(classes: Ints, count: int, random: Generator) -> tuple[Ints, Ints]:
    """Return the first word of each class, and each row's bit.

    Any few bits of a word are a fair draw.
    """
    sizes = np.bincount(classes, minlength=count)
    starts = np.append(0, np.cumsum(-(-sizes // 64)))
    shifts = np.repeat(64 * starts[:-1] - (np.cumsum(sizes) - sizes), sizes)
    bits = np.empty(len(classes), np.int64)
    bits[np.lexsort((random.random(len(classes)), classes))] = np.arange(len(classes)) + shifts
    return starts, bits


def _bin_column(bitsets: BitsetData, column: int, ranks: Ints, bits: Ints) -> None:
    edges = _bin_edges(np.sort(ranks[ranks != BLANK]))
    bins = np.full(len(bitsets.bins), BLANK_BIN, np.uint8)
    bins[bits] = np.where(ranks == BLANK, BLANK_BIN, np.searchsorted(edges, ranks, "right") - 1)
    count = len(edges)
    bitsets.bins[:, column] = bins
    bitsets.bin_counts[column] = count
    bitsets.below[column, : count + 1] = _packed(
        bins < np.arange(count + 1, dtype=np.uint8)[:, None]
    )
    bitsets.blanks[column] = _packed(bins == BLANK_BIN) & bitsets.all_rows
    keys = bitsets.keys[column] = np.sort(ranks << RANK_SHIFT | bits << ROW_SHIFT)
    bitsets.bin_starts[column, : count + 1] = keys.searchsorted(
        np.append(edges, BLANK) << RANK_SHIFT
    )


def _bin_edges(ranks: Ints) -> Ints:
    """Return the lowest of the sorted ranks in each bin.

    A very common value has a bin to itself.
    """
    if len(distinct := np.unique(ranks)) <= BLANK_BIN:
        return distinct
    quantiles = ranks[np.arange(BLANK_BIN) * len(ranks) // BLANK_BIN]
    after_common = np.searchsorted(ranks, quantiles[1:][quantiles[1:] == quantiles[:-1]], "right")
    return np.union1d(quantiles, ranks[after_common[after_common < len(ranks)]])


def _packed(flags: Flags) -> Words:
    return np.packbits(flags, axis=-1, bitorder="little").view("<u8").astype(np.uint64)
