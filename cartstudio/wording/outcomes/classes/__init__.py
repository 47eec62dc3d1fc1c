"""What is said about a tree that predicts classes."""
