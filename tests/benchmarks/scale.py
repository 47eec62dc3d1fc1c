"""Ten times the rows, each size in a process of its own."""

import json
import sys

import numpy as np
import pandas as pd

from cartstudio import Settings, grow
from tests.benchmarks.process import peak_gigabytes
from tests.benchmarks.timing import in_new_process, seconds, table


def measure():
    small, large = (in_new_process("scale", rows) for rows in (1_000_000, 10_000_000))
    for name, most, unit in (("time", 14, "s"), ("memory", 11, "GB")):
        ratio = large[name] / small[name]
        result = f"{large[name]:.3g} {unit}, {ratio:.1f} times"
        yield (
            f"10,000,000 against 1,000,000 rows, depth 8: {name}",
            result,
            f"at most {most} times",
            ratio <= most,
        )


if __name__ == "__main__":
    # Made a column at a time from a smaller table, so that making it is not the peak of memory.
    random, source = np.random.default_rng(0), table(200_000)
    picks = random.integers(0, len(source), int(sys.argv[1]))
    columns = {name: source[name].to_numpy()[picks] for name in source}
    for name in list(columns)[:-1]:
        columns[name] += random.normal(0, 0.3, len(picks))
    frame, settings = pd.DataFrame(columns, copy=False), Settings(max_depth=8, prune="none")
    grow(source, "y", settings)
    time = seconds(lambda: grow(frame, "y", settings))
    print(json.dumps({"time": time, "memory": peak_gigabytes()}))
