"""The Score page: the tree's answers for another file."""
