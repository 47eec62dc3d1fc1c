"""Buffers that start full of garbage, so that reading memory that was never set shows at once."""

import sys
from functools import wraps

import numpy as np

# As bytes, 0xC5 gives a large negative integer, a huge negative float and a flag that is set.
GARBAGE = 0xC5


def fill_new_buffers(patch, byte=GARBAGE):
    """Only the project's own buffers are filled. Its kernels allocate none."""

    def spoiling(allocate):
        @wraps(allocate)
        def spoilt(*args, **kwargs):
            array = allocate(*args, **kwargs)
            is_ours = sys._getframe(1).f_globals.get("__name__", "").startswith("cartstudio")
            if is_ours and array.size and not array.dtype.hasobject:
                memory = array.ravel("K")
                if array.dtype.kind == "U":  # not every number is a character
                    memory[:] = chr(byte) * array.itemsize
                else:
                    memory.view(np.uint8)[:] = byte
            return array

        return spoilt

    for name in ("empty", "empty_like"):
        patch.setattr(np, name, spoiling(getattr(np, name)))
