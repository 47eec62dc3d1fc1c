"""Sets of rows as bits, 64 to a word, so that the search moves and counts many rows at once."""

from typing import Any, NamedTuple

import numpy as np
from numba import int64, uint64
from numba.extending import intrinsic
from numpy.typing import NDArray

from cartstudio.compiling.jit import helper
from cartstudio.tree.core.kernels.records import Flags, Floats, Ints
from cartstudio.tree.growing.kernels.keys import row_of

Word = Any
Words = NDArray[np.uint64]

BINS = 64  # so that a set of bins is one word
BLANK_BIN = BINS - 1
WHOLE_ROW = 16  # `BitsetData.row_parts` and the limits on rows are in parts of a row
ONE: Word = np.uint64(1)
NONE: Word = np.uint64(0)


class BitsetData(NamedTuple):
    """The rows that the search works on, numbered by their bits.

    Each class starts on a new word. A column's values fall into bins, in order.
    """

    all_rows: Words
    of_class: Words  # by (class, word)
    class_starts: Ints  # words, and the end of the last class
    costs: Floats  # by (true class, prediction), priors included
    weights: NDArray[np.int32]  # by word: about in proportion to what a mistake on a row loses
    row_parts: NDArray[np.int32]  # by word: sampling weight × WHOLE_ROW
    is_category: Flags  # by column
    is_per_value: Flags
    bin_counts: Ints
    bins: NDArray[np.uint8]  # by (row, column)
    below: Words  # by (column, bin, word): the rows in all lower bins
    blanks: Words  # by (column, word)
    counted: Words  # by (column, word): the rows that count towards the limits on a split
    keys: Ints  # by (column, place), sorted
    bin_starts: Ints  # by (column, bin): a place in `keys`


def _count_bits(_: Any, word: Any) -> Any:
    return int64(uint64), lambda context, builder, signature, values: builder.ctpop(values[0])


count_bits = intrinsic(_count_bits)


@helper
def lowest_bit(word: Word) -> int:
    return int(count_bits(~word & (word - ONE)))


@helper
def bit(place: int) -> Word:
    return ONE << np.uint64(place & 63)


@helper
def word_of(key: int) -> Word:
    return np.uint64(row_of(key) >> 6)  # an unsigned index skips the check for a negative one


@helper
def count_rows(rows: Words) -> int:
    count = 0
    for at in range(len(rows)):
        count += count_bits(rows[at])
    return count


@helper
def copy_rows(rows: Words, copy: Words) -> None:
    for at in range(len(rows)):
        copy[at] = rows[at]


@helper
def toggle_rows(rows: Words, changed: Words) -> None:
    for at in range(len(rows)):
        changed[at] ^= rows[at]


@helper
def rows_before(bitsets: BitsetData, column: int, cut: int, rows: Words) -> None:
    """Fill `rows` with those that come before a place in a column's order."""
    starts = bitsets.bin_starts[column]
    edge = bitsets.bin_counts[column]
    while starts[edge] > cut:
        edge -= 1
    copy_rows(bitsets.below[column, edge], rows)
    for key in bitsets.keys[column][starts[edge] : cut]:
        rows[word_of(key)] |= bit(row_of(key))


@helper
def rows_in(bitsets: BitsetData, column: int, bins: Word, rows: Words) -> None:
    """Fill `rows` with those in a set of a column's bins."""
    copy_rows(bitsets.below[column, 0], rows)
    edges = bins ^ (bins << ONE)
    while edges:
        toggle_rows(bitsets.below[column, lowest_bit(edges)], rows)
        edges &= edges - ONE


@helper
def bins_among(bitsets: BitsetData, column: int, rows: Words) -> Word:
    """The set of bins in which these rows lie."""
    bins = NONE
    below = bitsets.below[column]
    blanks = bitsets.blanks[column]
    for word in range(len(bitsets.row_parts)):
        if rows[word] & blanks[word]:
            bins |= bit(BLANK_BIN)
        for at in range(bitsets.bin_counts[column]):
            if rows[word] & (below[at, word] ^ below[at + 1, word]):
                bins |= bit(at)
    return bins
