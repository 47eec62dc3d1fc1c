"""How the hot loops, in folders called `kernels`, are compiled by numba and cached."""
