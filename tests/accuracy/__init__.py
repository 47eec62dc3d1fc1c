"""Measures how good, how small and how honest the default tree is."""
