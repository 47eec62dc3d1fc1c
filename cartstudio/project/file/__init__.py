"""The .cart format. See docs/project-format.md."""
