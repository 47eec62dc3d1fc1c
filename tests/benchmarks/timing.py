"""What the sections share. Each has a `measure()` that yields (what, result, target, is met)."""

import json
import os
import statistics
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from sklearn.datasets import make_classification

from cartstudio import Settings
from cartstudio.progress import Progress
from cartstudio.tree.fitting import fit
from cartstudio.tree.training_data import training_data


def seconds(work, runs=3):
    """The median time."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def faster(what, ours, theirs, least, peer="scikit-learn"):
    result = f"{ours:.3g} s, {theirs / ours:.1f} times as fast as {peer}"
    return what, result, f"{least} times" if least else "", theirs >= least * ours


def no_longer(what, ours, theirs, most, peer):
    result = f"{ours:.3g} s, {ours / theirs:.1f} times the time of {peer}"
    return what, result, f"at most {most} times", ours <= most * theirs


def within(what, measured, most, unit="s"):
    return what, f"{measured:.3g} {unit}", f"{most} {unit}" if most else "", measured <= most


def table(rows, columns=20, **options):
    options = {"n_informative": 10, "flip_y": 0.05, "random_state": 1} | options
    values, classes = make_classification(rows, columns, **options)
    return pd.DataFrame(values).add_prefix("x").assign(y=classes)


def write_table(rows, path):
    pyarrow.csv.write_csv(pa.Table.from_pandas(table(rows).round(5), preserve_index=False), path)
    return path


def in_new_process(module, *arguments, **environment):
    """Run a module that prints its findings as JSON. It is told when it was launched."""
    settings = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    if "DISPLAY" not in settings and sys.platform == "linux":
        settings["QT_QPA_PLATFORM"] = "offscreen"
    settings |= {name: str(value) for name, value in environment.items()}
    command = [sys.executable, "-m", f"tests.benchmarks.{module}", *map(str, arguments)]
    output = subprocess.check_output(command, env=settings | {"LAUNCHED": str(time.time())})
    return json.loads(output.splitlines()[-1])


def mixed(rows):
    """As users' tables are: 10 categories, 7 small integers, 3 amounts and a class of 9%."""
    frame = table(rows, weights=[0.93], flip_y=0.045)
    random = np.random.default_rng(0)
    names = random.permutation(frame.columns[:-1])
    for name, count in zip(names, [2, 3, 4, 5, 6, 8, 12, 20, 30, 50], strict=False):
        codes = random.permutation(count)[pd.qcut(frame[name], count, labels=False)]
        frame[name] = pd.Categorical.from_codes(codes, [f"v{n}" for n in range(count)])
    for name, count in zip(names[10:], [2, 4, 5, 7, 10, 20, 60], strict=False):
        frame[name] = pd.qcut(frame[name], count, labels=False)
    for name in names[17:]:
        frame[name] = (np.exp(frame[name] / 2) * 100).round(2)
    return frame


def checked_job(frame):
    """`grow` skips the folds, which the default size does not need. The window runs them."""
    data, _ = training_data(frame, "y", Settings(), {})
    return fit(data, Settings(), Progress())
