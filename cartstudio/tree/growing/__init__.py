"""Growing a CART tree, and its pruning path."""
