"""Growing, pruning, judging and editing classification trees."""
