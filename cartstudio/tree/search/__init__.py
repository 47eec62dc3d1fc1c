"""The search for better small trees than greedy growing finds. Start at `searching.py`."""
