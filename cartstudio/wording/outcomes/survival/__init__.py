"""What is said about a tree of the time to an event."""
