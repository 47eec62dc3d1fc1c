"""Resampling, choosing the size, and scores on unseen rows."""
