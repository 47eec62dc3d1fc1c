"""Ten times the rows, and rows with near copies. Each table has a process of its own."""

import json
import sys

import numpy as np
import pandas as pd

from cartstudio import grow
from tests.benchmarks.process import peak_gigabytes
from tests.benchmarks.timing import checked_job, in_new_process, mixed, no_longer, seconds, within


def measure():
    small, large = (in_new_process("scale", "fresh", rows) for rows in (1_000_000, 10_000_000))
    what = "The default job on 10,000,000 rows of the mixed table"
    yield no_longer(what, large["time"], small["time"], 12, "1,000,000")
    yield within("Its peak memory, the table included", large["memory"], 4, "GB")
    copied = in_new_process("scale", "copied", 1_000_000)
    what = "The default job on 1,000,000 rows, most with near copies"
    yield no_longer(what, copied["time"], small["time"], 5, "rows with none")


def fresh(source, rows, random):
    """Each value comes from a row of its own, of the same class, so that no two rows look alike."""
    source = source.sort_values("y")
    sizes = np.bincount(source["y"])
    classes = random.choice(source["y"], rows)
    ends = sizes.cumsum()[classes]
    starts = ends - sizes[classes]
    return pd.DataFrame(
        {name: source[name].array[random.integers(starts, ends)] for name in source}, copy=False
    )


def copied(source, rows, random):
    frame = source.take(random.integers(0, len(source), rows)).reset_index(drop=True)
    for name in frame.select_dtypes("float"):
        frame[name] = (frame[name] * random.uniform(0.9, 1.1, len(frame))).round(2)
    return frame


if __name__ == "__main__":
    # Drawn from a smaller table, so that making it is not the peak of memory.
    source = mixed(1_000_000)
    draw = {"fresh": fresh, "copied": copied}[sys.argv[1]]
    frame = draw(source, int(sys.argv[2]), np.random.default_rng(0))
    grow(source[:2000], "y")
    time = seconds(lambda: checked_job(frame))
    print(json.dumps({"time": time, "memory": peak_gigabytes()}))
