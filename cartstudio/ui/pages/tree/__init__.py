"""The Tree page: the finding, the tree, its plot and one card."""
