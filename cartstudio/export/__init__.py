"""One module for each format that a result can leave in."""
