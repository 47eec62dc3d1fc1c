"""The user's work as one immutable value, and its file."""
