"""From launch to first paint, to a sample's tree and to the tree of a large file."""

import statistics
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

from tests.benchmarks.timing import in_new_process, mixed, no_longer, seconds, within, write_table

ROWS = 1_000_000


def measure():
    yield from to_a_sample()
    yield from to_a_large_tree()


def to_a_large_tree():
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: Path(folder, f"{name}.csv") for name in ("mixed", "numeric")}
        mixed(ROWS).to_csv(paths["mixed"], index=False)
        write_table(ROWS, paths["numeric"])
        for name, path in paths.items():
            ours = statistics.median(_launched(path) for _ in range(5))
            theirs = seconds(partial(pd.read_csv, path), 5)
            what = f"Launch to a tree on the {name} CSV of 1,000,000 rows"
            yield no_longer(what, ours, theirs, 5, "pandas.read_csv")


def _launched(path):
    with tempfile.TemporaryDirectory() as home:
        return in_new_process("window_launch", path, "--target", "y", XDG_DATA_HOME=home)


def to_a_sample():
    firsts, later = [], []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as folder:
            places = {"NUMBA_CACHE_DIR": folder, "XDG_DATA_HOME": folder}
            firsts.append(in_new_process("probe", "sample", **places))
            later += [in_new_process("probe", "sample", **places) for _ in range(2)]
    first = {name: statistics.median(run[name] for run in firsts) for name in ("tree", "pause")}
    for what, name, most in (("first paint", "painted", 0.4), ("a sample's tree", "tree", 1.5)):
        yield within(f"Launch to {what}", statistics.median(run[name] for run in later), most)
    yield within("The very first launch, compiling, to a sample's tree", first["tree"], 10)
    yield within("Longest pause of the window while it compiles", first["pause"], 50, "ms")
