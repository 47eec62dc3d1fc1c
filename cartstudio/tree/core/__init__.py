"""The tree itself, what it is grown from, and how it routes a row."""
