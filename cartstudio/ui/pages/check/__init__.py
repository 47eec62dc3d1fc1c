"""The Check page: how far the tree can be trusted."""
