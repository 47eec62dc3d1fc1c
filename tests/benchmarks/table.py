"""The table that a package of measurements prints."""

import os
import platform
import sys
from importlib import import_module


def print_sections(package, sections):
    """Each section is a module with a `measure`. The command line may name only some."""
    chosen = sys.argv[1:] or sections
    if unknown := set(chosen) - set(sections):
        sys.exit(f"There is no section {unknown.pop()}; choose from {', '.join(sections)}.")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Measure | Result | Target | Met |\n|---|---|---|---|")
    for section in chosen:
        for what, result, target, is_met in import_module(f"{package}.{section}").measure():
            verdict = "" if not target else "yes" if is_met else "**no**"
            print(f"| {what} | {result} | {target} | {verdict} |", flush=True)
