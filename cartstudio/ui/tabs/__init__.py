"""The tabs under the tree."""
