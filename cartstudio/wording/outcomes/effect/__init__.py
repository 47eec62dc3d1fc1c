"""What is said about a treatment and its control group. Start at `words.py`."""
