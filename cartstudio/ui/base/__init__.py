"""What every other part of the window stands on: worker threads, preferences and the theme."""
