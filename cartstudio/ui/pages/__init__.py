"""The window's six pages, one for each job."""
