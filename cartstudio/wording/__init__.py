"""Every sentence that the user reads, and how numbers, dates and lists are written in it."""
