"""Filters, new columns and changed values: made once, and replayed on any other file."""
