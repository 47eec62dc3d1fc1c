"""The scatter plot and its regions as shapes."""
