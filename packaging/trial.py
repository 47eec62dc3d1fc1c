"""What every way of installing is put through, away from the checkout."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
from common import RESOURCES, require, run

# Runs an installed program in a folder with some arguments, and gives what it prints.
Start = Callable[[str, Path, list[str]], str]

_WORKBOOK = "Квіти é.xlsx"
_LARGE = 150_000  # rows; some kernels serve only large tables
_WAYS_TO_GROW = """
    people.parquet --target buys --method search --leaves 4
    people.parquet --target spend --method search --leaves 4
    people.sav --target buys --method c4.5
    people.sav --target buys --method c4.5 --blanks surrogates --weights weight
    people.csv --target buys --blanks surrogates --criterion entropy --priors equal
    people.csv --target buys --weights weight --category-splits per-value --holdout 0.2
    people.csv --target spend --blanks surrogates --counts visits
    people.csv --target region --method search --leaves 4 --weights weight
    large.parquet --target buys
    large.parquet --target spend --weights weight
    people.csv --target buys --duration age
    people.csv --target buys --treatment arm --control control
    people.csv --target visits --outcome ordered
"""


class Trial:
    def __init__(self, start: Start, folder: Path) -> None:
        self._start = start
        self.folder = folder

    def expect(self, words: list[str], program: str, *arguments: str) -> None:
        print(program, *arguments, flush=True)
        output = self._start(program, self.folder, list(arguments))
        missing = [word for word in words if word not in output]
        require(not missing, f"The output lacks {missing}:\n{output}")

    def main_job(self, is_compiled: bool) -> None:
        """Opens a workbook, grows, traces, exports, reopens the project and classifies."""
        flowers = pd.read_csv(RESOURCES / "samples" / "iris.csv")
        flowers["species"] = "ірис " + flowers["species"]
        flowers.to_excel(self.folder / _WORKBOOK, index=False)
        first = "earlier: yes" if is_compiled else "earlier: no"
        self.expect([first, "ірис"], "cartstudio", _WORKBOOK, "--self-test", "out")
        self.expect(["earlier: yes"], "cartstudio", "out/tree.cart", "--self-test", "again")
        classify = ["classify", "out/tree.cart", _WORKBOOK, "-o", "out/rows.xlsx"]
        self.expect(["150 rows"], "cartstudio-batch", *classify)
        grow = ["grow", _WORKBOOK, "--target", "species", "-o", "out/batch.pdf"]
        self.expect(["ірис", "Wrote"], "cartstudio-batch", *grow)
        self.expect(["wiersz"], "cartstudio-batch", "--language", "pl", *classify)
        polish = ["out/tree.cart", "--language", "pl", "--self-test", "polish"]
        self.expect(["segmenty"], "cartstudio", *polish)
        empty = [path for path in self.folder.glob("out/*") if path.stat().st_size < 100]
        require(not empty, f"These exports are empty: {empty}")

    def every_method(self, shipped: Path, home: Path) -> None:
        """Nothing may be compiled: that would add kernels to `shipped` or to `home`."""
        before = _kernels_in(shipped)
        require(before, "No kernels were shipped.")
        self.main_job(is_compiled=True)
        people = _people(300)
        people.to_csv(self.folder / "people.csv", index=False)
        people.to_parquet(self.folder / "people.parquet")
        pyreadstat.write_sav(people.drop(columns="joined"), self.folder / "people.sav")
        _people(_LARGE).to_parquet(self.folder / "large.parquet")
        for number, way in enumerate(_WAYS_TO_GROW.strip().splitlines()):
            self.expect(["Wrote"], "cartstudio-batch", "grow", *way.split(), "-o", f"{number}.cart")
        for project in ("1.cart", "3.cart", "8.cart", "10.cart", "11.cart", "12.cart"):
            self.expect(["earlier: yes"], "cartstudio", project, "--self-test", "again")
        classify = ["classify", "6.cart", "large.parquet", "-o", "rows.csv"]
        self.expect(["150,000 rows"], "cartstudio-batch", *classify)
        added = (_kernels_in(shipped) | _kernels_in(home)) - before
        require(not added, f"These kernels had to be compiled: {sorted(dict(added))}")


def starter(programs: Path, home: Path, *prefix: str) -> Start:
    """For programs of this system, with nothing of this user's own."""
    own = ("PYTHON", "XDG_", "NUMBA")
    settings = {name: value for name, value in os.environ.items() if not name.startswith(own)}
    settings["HOME"] = str(home)

    def start(program: str, folder: Path, arguments: list[str]) -> str:
        screen = {}
        if program == "cartstudio-batch":
            screen = {"DISPLAY": ""}
        elif sys.platform == "linux" and "DISPLAY" not in settings:
            screen = {"QT_QPA_PLATFORM": "offscreen"}
        command = [*prefix, programs / program, *arguments]
        return run(*command, folder=folder, settings=settings | screen)

    return start


def _kernels_in(folder: Path) -> set[tuple[str, bytes]]:
    return {(path.name, path.read_bytes()) for path in folder.rglob("*.nbc")}


def _people(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(1)
    age = random.integers(18, 80, rows)
    income = random.lognormal(10, 0.5, rows)
    region = random.choice(["north", "south", "east"], rows)
    leaning = age / 20 + (region == "north") + random.normal(size=rows)
    days = pd.to_timedelta(random.integers(900, size=rows), "D")
    return pd.DataFrame(
        {
            "age": age,
            "income": np.where(random.random(rows) < 0.1, np.nan, income),
            "region": region,
            "joined": pd.Timestamp("2020-01-01", tz="Europe/Paris") + days,
            "visits": random.integers(1, 5, rows),
            "arm": random.choice(["control", "treated"], rows),
            "weight": random.uniform(0.5, 2, rows),
            "spend": leaning * 100 + random.normal(0, 100, rows),
            "buys": np.where(leaning > 4, "yes", "no"),
        }
    )
