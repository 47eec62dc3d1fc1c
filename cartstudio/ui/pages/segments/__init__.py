"""The Segments page: every segment, the cut-off and what acting on it brings."""
