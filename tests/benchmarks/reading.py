"""How fast files are read, against pandas on the same files in the same run."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import xlsxwriter

from cartstudio import read_table
from tests.benchmarks.timing import seconds


def sample_table(rows):
    """Twenty columns: measurements, counts, categories, a date and a class."""
    random = np.random.default_rng(0)
    columns = {f"measure {n}": random.normal(50, 20, rows).round(4) for n in range(13)}
    columns |= {f"count {n}": random.integers(0, 10 ** (n + 1), rows) for n in range(3)}
    columns["region"] = random.choice(["north", "south", "east", "west"], rows)
    columns["product"] = random.choice([f"product {n}" for n in range(200)], rows)
    columns["day"] = np.datetime64("2020-01-01") + random.integers(0, 1500, rows)
    columns["outcome"] = random.choice(["kept", "lost"], rows)
    return pa.table(columns)


def write_csv(table, path):
    pyarrow.csv.write_csv(table, path, pyarrow.csv.WriteOptions(quoting_style="none"))


def write_continental(clean, path):
    path.write_bytes(
        b"Orders, all branches\n\n" + clean.read_bytes().translate(bytes.maketrans(b",.", b";,"))
    )


def write_workbook(table, path):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        for at, name in enumerate(table.column_names):
            sheet.write_column(0, at, [name, *table[name].to_pylist()])


def measure() -> Iterator[tuple[str, str, str, bool]]:
    """What was timed, the result, the target, and whether it was met."""
    with tempfile.TemporaryDirectory() as folder:
        clean, continental, book = (Path(folder, name) for name in ("a.csv", "b.csv", "c.xlsx"))
        write_csv(sample_table(1_000_000), clean)
        write_continental(clean, continental)
        theirs = seconds(lambda: pd.read_csv(clean))
        for what, path, most in (
            ("Reading a clean CSV, 1,000,000 by 20", clean, 2),
            ("The same with semicolons, decimal commas and a title", continental, 4),
        ):
            ours = seconds(lambda path=path: read_table(path))
            yield (
                what,
                f"{ours:.2f} s, {ours / theirs:.1f} times the time of pandas.read_csv",
                f"at most {most} times",
                ours <= most * theirs,
            )
        write_workbook(sample_table(50_000), book)
        theirs = seconds(lambda: pd.read_excel(book, engine="openpyxl"))
        ours = seconds(lambda: read_table(book))
        yield (
            "Reading an xlsx, 50,000 by 20",
            f"{ours:.2f} s, {theirs / ours:.1f} times as fast as pandas.read_excel with openpyxl",
            "at least 8 times",
            theirs >= 8 * ours,
        )
