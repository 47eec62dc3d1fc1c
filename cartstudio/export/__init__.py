"""Every format that a result can leave in. Start at `formats.py`."""
