"""Deciding whether each column holds numbers, dates or categories."""
