"""Each file format as a grid of cells."""
