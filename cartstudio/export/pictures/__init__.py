"""The tree, the plot and the report as pictures, slides and pages."""
