"""Prints every speed target beside what is measured. Name sections to run only those."""

import os
import platform
import sys
from importlib import import_module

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
)

chosen = sys.argv[1:] or SECTIONS
if unknown := set(chosen) - set(SECTIONS):
    sys.exit(f"There is no section {unknown.pop()}; choose from {', '.join(SECTIONS)}.")
print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
print("| Measure | Result | Target | Met |\n|---|---|---|---|")
for section in chosen:
    for what, result, target, is_met in import_module(f"tests.benchmarks.{section}").measure():
        verdict = "" if not target else "yes" if is_met else "**no**"
        print(f"| {what} | {result} | {target} | {verdict} |", flush=True)
