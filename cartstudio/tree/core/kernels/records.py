"""The flat records that a tree is made of."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Codes = NDArray[np.uint8]
Totals = NDArray[Any]  # of rows by class: counts, or sums of weights if rows have weights
Records = NDArray[Any]
Record = Any

RELATIVE_TIE = 1e-10  # gains or risks that differ by a smaller share are equal

NODE = np.dtype(
    [
        ("parent", "i4"),  # -1 at the root
        ("branch_count", "i4"),  # 0 in a leaf
        ("first_test", "i4"),  # the split's own test, followed by its surrogates
        ("test_count", "i4"),
        ("blank_branch", "i4"),  # taken when no test can decide
        ("saw_blank", "?"),  # some training row here was blank in the split's column
        ("edited", "?"),  # split or pruned by hand
    ],
    align=True,
)

TEST = np.dtype(
    [
        ("threshold", "f8"),  # at or below it is branch 0; unused when the test lists values
        ("gain", "f8"),  # the drop in impurity times rows that the column is credited with
        ("discount", "f8"),  # how much of that its many values would gain by chance
        ("column", "i4"),
        ("first_value", "i4"),  # the listed values, in order of their codes
        ("value_count", "i4"),
        ("flipped", "?"),  # a surrogate may send its low values to branch 1
    ],
    align=True,
)

# `rows` counts the training rows with the value at that split; 0 where it is not known.
VALUE = np.dtype([("code", "i4"), ("branch", "i4"), ("rows", "i4")], align=True)
