"""The batch command from start to finish, on a small table and a large one."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import seconds, within, write_table

PROGRAM = Path(sys.executable).with_name("cartstudio-batch")


def measure():
    with tempfile.TemporaryDirectory() as folder:

        def time_of(*words, runs):
            command = [PROGRAM, *words]
            return seconds(
                lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True), runs
            )

        for rows, runs in ((150, 3), (1_000_000, 1)):
            write_table(rows, Path(folder, "table.csv"))
            growing = time_of("grow", "table.csv", "--target", "y", "-o", "tree.cart", runs=runs)
            yield within(f"Batch: read, default job, rules and project, {rows:,} rows", growing, 0)
            classifying = time_of("classify", "tree.cart", "table.csv", "-o", "out.csv", runs=runs)
            yield within(f"Batch: classify to CSV, {rows:,} rows", classifying, 0)
