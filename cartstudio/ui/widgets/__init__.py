"""Parts that know nothing of a project."""
