"""Columns that should not be grown on, and the likely target."""
