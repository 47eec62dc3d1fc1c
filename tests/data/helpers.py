from pathlib import Path

import pandas as pd

from cartstudio.data.checks.checkup import decide_roles

TYPED = Path(__file__).parent / "typed"
READING = Path(__file__).parents[1] / "faults" / "reading"


def values(table, column):
    return [None if pd.isna(value) else value for value in table.frame[column]]


def said(table):
    return " ".join(map(str, table.notices))


def one_column(cells, separator="\t", heading="x"):
    """A file with the cells under `heading`, and a class beside them."""
    rows = [f"{cell}{separator}{'ab'[number % 2]}" for number, cell in enumerate(cells)]
    return "\n".join([f"{heading}{separator}class", *rows]) + "\n"


def check_up(frame, target):
    return decide_roles(frame, target).findings(target)
