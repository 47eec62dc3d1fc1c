"""The effect of a treatment, against a control group. Start at `outcome.py`."""
