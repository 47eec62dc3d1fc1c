"""Whether a tree still holds on newer rows."""
