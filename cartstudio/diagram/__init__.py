"""The tree and the plot as shapes, for the screen and every picture format."""
