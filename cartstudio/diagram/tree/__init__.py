"""The tree as shapes."""
