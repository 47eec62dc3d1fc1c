"""The plot on screen."""
