"""A million rows, from the file to the classified file, against LightGBM and pandas."""

import tempfile
from copy import copy
from dataclasses import replace
from pathlib import Path

import lightgbm
import pandas as pd

from cartstudio import Settings, grow, read_table
from cartstudio.export.rows.classifying import classify_file
from cartstudio.export.rows.writing import write_rows
from cartstudio.progress import Progress
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from tests.benchmarks.timing import checked_job, faster, mixed, no_longer, seconds, table

ROWS = 1_000_000
BINNED = {"objective": "binary", "max_depth": 8, "num_leaves": 256, "num_threads": 2, "verbose": -1}


class FirstTree(Exception):
    pass


def measure():
    grow(mixed(2000), "y")
    frame = mixed(ROWS)
    yield from _against_lightgbm("the mixed table", frame)
    yield from _against_lightgbm("20 numeric columns", table(ROWS))
    with tempfile.TemporaryDirectory() as folder:
        source, fresh, output = (Path(folder, f"{name}.csv") for name in ("in", "fresh", "out"))
        frame.to_csv(source, index=False)
        _like(frame).to_csv(fresh, index=False)
        yield from _against_pandas(source, fresh, output)


def _like(frame):
    """Rows of the same kind, with their true classes, that the tree was not grown on."""
    amounts = frame.select_dtypes("float")
    return frame.assign(**(amounts + 0.01).round(2)).sample(frac=1, random_state=0)


def _against_lightgbm(name, frame):
    values = frame.drop(columns="y")
    theirs = seconds(lambda: lightgbm.train(BINNED, lightgbm.Dataset(values, frame["y"]), 1))
    one = seconds(lambda: grow(frame, "y", Settings(max_depth=8, prune="none")), 5)
    yield faster(f"One depth-8 tree on {name}", one, theirs, 5, "one LightGBM tree")
    whole = seconds(lambda: checked_job(frame))
    yield no_longer(f"The default job on {name}", whole, theirs, 1, "one LightGBM tree")


def _against_pandas(source, fresh, output):
    parsing = seconds(lambda: pd.read_csv(source))
    reading = seconds(lambda: read_table(source))
    yield no_longer("Reading the mixed table's CSV", reading, parsing, 1.5, "pandas.read_csv")
    recipe = Recipe(read_table(source), "y")
    first = seconds(lambda: _until_first_tree(recipe))
    yield no_longer("From that table to a first tree", first, reading, 0.5, "reading it")
    project = grow_project(recipe, Progress())
    theirs = seconds(lambda: pd.read_csv(fresh).to_csv(output, index=False), 1)
    ours = seconds(lambda: write_rows(classify_file(project, fresh).frame, output, [], Progress()))
    sizes = f"{output.stat().st_size / 1e6:.0f} MB from {fresh.stat().st_size / 1e6:.0f} MB"
    yield faster(
        f"Classifying as many fresh rows to CSV ({sizes})",
        ours,
        theirs,
        2,
        "pandas reads and writes them",
    )


def _until_first_tree(recipe):
    def stop(_):
        raise FirstTree

    unchecked = copy(recipe.table)  # The same table would keep its look-alikes from the last run.
    try:
        grow_project(replace(recipe, table=unchecked), Progress(), stop)
    except FirstTree:
        return
