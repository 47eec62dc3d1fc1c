"""Ten times the rows, each size in a process of its own."""

import json
import sys

import numpy as np

from cartstudio import grow
from tests.benchmarks.process import peak_gigabytes
from tests.benchmarks.timing import checked_job, in_new_process, mixed, no_longer, seconds, within


def measure():
    small, large = (in_new_process("scale", rows) for rows in (1_000_000, 10_000_000))
    what = "The default job on 10,000,000 rows of the mixed table"
    yield no_longer(what, large["time"], small["time"], 12, "1,000,000")
    yield within("Its peak memory, the table included", large["memory"], 4, "GB")


if __name__ == "__main__":
    # Drawn from a smaller table, so that making it is not the peak of memory.
    source = mixed(1_000_000)
    random = np.random.default_rng(0)
    frame = source.take(random.integers(0, len(source), int(sys.argv[1]))).reset_index(drop=True)
    for name in frame.select_dtypes("float"):
        frame[name] = (frame[name] * random.uniform(0.9, 1.1, len(frame))).round(2)
    grow(source[:2000], "y")
    time = seconds(lambda: checked_job(frame))
    print(json.dumps({"time": time, "memory": peak_gigabytes()}))
