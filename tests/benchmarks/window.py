"""The window with 1,000,000 rows."""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.timing import in_new_process, within, write_table

# Each is under the name that the probe gives it.
TARGETS = {
    "question": ("Opening the 1,000,000 by 20 CSV, to the question of what to predict", 0, "s"),
    "chosen": ("From the answer to a first tree on screen", 0, "s"),
    "asking pause": ("Longest pause of the window over both", 50, "ms"),
    "first tree": ("Opening it with a target, to a first tree on screen", 4, "s"),
    "checked tree": ("The same, to the checked tree", 0, "s"),
    "memory": ("Peak memory by then", 1.2, "GB"),
    "opening pause": ("Longest pause of the window by then", 50, "ms"),
    "first visit": ("Longest pause while each page is first made and filled", 50, "ms"),
    "page": ("A later change of page, to the slowest one", 50, "ms"),
    "step": ("Moving the size slider one step", 50, "ms"),
    "sliced step": ("The same with a record's card and its regions in sight", 50, "ms"),
    "number step": ("Moving a regression tree's size slider one step", 50, "ms"),
    "cut-off": ("Moving the cut-off, on the Segments page", 50, "ms"),
    "plot click": ("A click in the plot", 50, "ms"),
    "box click": ("A click on a box", 50, "ms"),
    "drawing": ("Adding a point to a drawing of up to 60", 50, "ms"),
    "drag": ("Dragging the record, a frame", 16, "ms"),
    "cut drag": ("Dragging the root's cut, from one recount to the next", 50, "ms"),
    "plot zoom": ("Zooming the plot, a frame", 16, "ms"),
    "tree pan": ("Panning a 100,000-node tree, a frame", 16, "ms"),
    "tree zoom": ("Zooming it, a frame", 16, "ms"),
    "layout": ("Laying out and drawing a 4,000-node tree", 50, "ms"),
    "editing": ("Longest pause while editing and regrowing", 50, "ms"),
    "writing": ("Longest pause while saving, exporting and scoring", 50, "ms"),
    "cancel": ("Cancel, until the worker has stopped", 200, "ms"),
}


def probe(*arguments):
    """Each run has a folder of its own, or it would be offered the safety copy of the last."""
    with tempfile.TemporaryDirectory() as home:
        return in_new_process("probe", *arguments, XDG_DATA_HOME=home)


def measure():
    # Or the window would compile the other methods in the background while it is timed.
    subprocess.run(
        [sys.executable, "-m", "cartstudio.ui.app.all_kernels"], check=True, capture_output=True
    )
    with tempfile.TemporaryDirectory() as folder:
        path = write_table(1_000_000, Path(folder, "large.csv"))
        runs = [probe("asking", path) | probe("large", path) | probe("drawing") for _ in range(3)]
    assert runs[0]["nodes"] > 100_000
    for name, (what, most, unit) in TARGETS.items():
        yield within(what, statistics.median(run[name] for run in runs), most, unit)
    again = probe("again")
    grown = f"{again['megabytes']:+.1f} MB, {again['threads']:+} threads"
    yield (
        "Opening and growing 200 times, after 20",
        grown,
        "no growth",
        again["megabytes"] < 5 and again["threads"] <= 0,
    )
