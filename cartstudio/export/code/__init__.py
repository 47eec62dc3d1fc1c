"""The tree as SQL and as spreadsheet formulas."""
