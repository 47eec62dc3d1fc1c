"""What a single text means: a number, a date, a category or a blank."""
