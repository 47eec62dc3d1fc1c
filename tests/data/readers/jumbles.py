"""Random cells, and what must hold for any table that is read from them."""

import pandas as pd

from cartstudio import read_table
from cartstudio.data.matching import read_like
from cartstudio.data.reading import change_options
from cartstudio.data.table import ColumnChoice, ImportOptions

WORDS = """
    0 1 7 12 007 2024 45385 20240403 90071992547409931 . , - + % $ € ( ) / : e E T kg NA n/a ? inf
    nan Total Source: Jan may pm yes No a b date id # * \\ ' ９ ² ٣ İ ß 年 1,234 1.234 03/04/2024
    2024-02-30 1e999 23:59
"""
PIECES = [*WORDS.split(), "", " ", "\u00a0", "\u2060", "\ufeff", "\x00"]
DTYPES = {"number": "float64", "date": "datetime64[us]", "duration": "timedelta64[us]"}


def cell(random):
    return "".join(random.choices(PIECES, k=random.choice([1, 1, 1, 2, 3, 5])))


def jumbled_lines(random):
    separator, width = random.choice(",;\t| "), random.randint(1, 6)
    cells = [cell(random) for _ in range(5)] + ["", "", "1", "2.5", "x"]
    cells += random.choice([[], [], ['"', '"a\nb"', "\r", ";", ","]])
    lines = [
        separator.join(
            random.choices(cells, k=width if random.random() < 0.9 else random.randint(0, 7))
        )
        for _ in range(random.choice([1, 2, 3, 8, 30]))
    ]
    text = random.choice(["\n", "\r\n", "\r"]).join(lines) + random.choice(["", "\n"])
    content = text.encode(random.choice(["utf-8"] * 6 + ["utf-16", "cp1252"]), errors="replace")
    options = ImportOptions(header_row=random.choice([None] * 6 + [0, 1, 3]))
    return content[: random.randint(0, len(content))] if random.random() < 0.1 else content, options


def jumbled_cells(random):
    usual = ["1", "2.5", "3,5", "1,234", "03/04/2024", "2024-04-03", "45385", "5%", "yes", "NA", ""]
    kinds = [
        [cell(random) for _ in range(3)] + random.choices(usual, k=2) * random.choice([0, 1, 9])
        for _ in "abc"
    ]
    rows = ["\t".join(map(random.choice, kinds)) for _ in range(random.choice([1, 3, 25]))]
    options = ImportOptions(header_row=1, separator="\t", encoding="utf-8", keep_all_rows=True)
    return "\n".join(["a\tdate\tc", *rows]).encode(), options


def assert_sound(table):
    frame = table.frame
    assert len(frame) == len(table.row_numbers) == len(table.originals) > 0
    assert frame.columns.is_unique and list(frame) == list(table.readings)
    for name, reading in table.readings.items():
        assert frame[name].dtype == DTYPES.get(reading.kind, "category")
        assert reading.kind != "number" or not frame[name].abs().eq(float("inf")).any()


def exercise(path, options, random):
    table = read_table(path, options=options)
    assert_sound(table)
    choice = ColumnChoice(
        random.choice([None, "number", "date", "category"]), (), random.random() < 0.5
    )
    columns = {random.choice(list(table.frame)): choice}
    changed = change_options(table, ImportOptions(**vars(options) | {"columns": columns}))
    assert_sound(changed)
    pd.testing.assert_frame_equal(change_options(changed, options).frame, table.frame)
    for notice in random.sample(table.notices, min(len(table.notices), 1)):
        assert_sound(change_options(table, notice.remedy or options))
    again, untouched = read_like(path, table.readings, options=options)
    assert len(again.frame) == len(untouched)
    return table
