"""The window with 1,000,000 rows."""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import in_new_process, within, write_table

TARGETS = {
    "Opening the 1,000,000 by 20 CSV, to a first tree on screen": (4, "s"),
    "The same, to the checked tree": (0, "s"),
    "Peak memory by then": (1.2, "GB"),
    "Longest pause of the window by then": (50, "ms"),
    "Moving the size slider one step, with Segments in sight": (50, "ms"),
    "The same with Accuracy in sight": (50, "ms"),
    "The same with the plot on This record": (50, "ms"),
    "Moving the cut-off": (50, "ms"),
    "Panning a 100,000-node tree, a frame": (16, "ms"),
    "Zooming it, a frame": (16, "ms"),
    "Dragging the record, a frame": (16, "ms"),
    "Panning and zooming the plot, a frame": (16, "ms"),
    "Selecting a node": (50, "ms"),
    "Laying out and drawing a 4,000-node tree": (50, "ms"),
    "Longest pause while each tab fills": (50, "ms"),
    "Longest pause while editing and regrowing": (50, "ms"),
    "Longest pause while saving, exporting and classifying": (50, "ms"),
    "Cancel, until the worker has stopped": (200, "ms"),
    "Moving a regression tree's size slider one step": (50, "ms"),
}


def measure():
    # Or the window would compile the other methods in the background while it is timed.
    subprocess.run(
        [sys.executable, "-m", "cartstudio.ui.app.all_kernels"], check=True, capture_output=True
    )
    with tempfile.TemporaryDirectory() as folder:
        path = write_table(1_000_000, Path(folder, "large.csv"))
        runs = [in_new_process("probe", "large", path, XDG_DATA_HOME=folder) for _ in range(3)]
        found = map(statistics.median, zip(*runs, strict=True))
        again = in_new_process("probe", "again", XDG_DATA_HOME=folder)
    for (what, (most, unit)), measured in zip(TARGETS.items(), found, strict=True):
        yield within(what, measured, most, unit)
    grown = f"{again['megabytes']:+.1f} MB, {again['threads']:+} threads"
    yield (
        "Opening and growing 200 times, after 20",
        grown,
        "no growth",
        again["megabytes"] < 5 and again["threads"] <= 0,
    )
