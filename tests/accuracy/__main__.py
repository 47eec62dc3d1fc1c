"""Prints every accuracy target beside what is measured. Name sections to run only those."""

from tests.benchmarks.table import print_sections

print_sections(
    "tests.accuracy",
    ("public_tables", "simulations", "new_rows", "scales", "offers", "trials", "follow_up"),
)
