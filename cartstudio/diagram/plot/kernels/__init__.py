"""The plot's loops that numba compiles."""
