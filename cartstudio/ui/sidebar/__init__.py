"""The columns, the growing options and the check-up."""
