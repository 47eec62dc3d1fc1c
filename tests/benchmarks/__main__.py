"""Prints every speed target beside what is measured. Name sections to run only those."""

from tests.benchmarks.table import print_sections

SECTIONS = (
    "whole_job",
    "growing",
    "shapes",
    "scale",
    "reading",
    "launching",
    "window",
    "batch",
    "searching",
    "scales",
    "trials",
    "follow_up",
)

print_sections("tests.benchmarks", SECTIONS)
