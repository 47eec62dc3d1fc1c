"""Random tables, written in random conventions, read back as they were."""

import csv
import io
from datetime import date

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from cartstudio import read_table
from cartstudio.data.reading import change_options
from tests.data.helpers import values

WORDS = ["north", "Łódź", "東京", "on time", "a, b", "x;y", 'say "hi"', "two\nlines", "None", "<15"]
CELLS = {
    "amount": st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
    "count": st.integers(0, 10**7).map(float),
    "share": st.integers(0, 1000).map(lambda tenths: tenths / 1000),
    "day": st.dates(date(1950, 1, 1), date(2039, 12, 31)).map(pd.Timestamp),
    "code": st.integers(0, 99).map("{:03}".format),
    "word": st.sampled_from(WORDS),
}
CONVENTIONS = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t|"),
        "marks": st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\u00a0", ",")]),
        "money": st.sampled_from(["{}", "${}", "{} €"]),
        "dates": st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%y"]),
        "blank": st.sampled_from(["", "n/a", "?", "NULL"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
        "line_end": st.sampled_from(["\n", "\r\n"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "title": st.sampled_from(
            [[], [["Orders, 2024"], []], [["Report"], ["Made by", "Ann"], []]]
        ),
        "notes": st.sampled_from([[], [[], ["Source: the order book"]]]),
    }
)


@st.composite
def tables(draw):
    rows = draw(st.integers(5, 25))
    kinds = draw(st.lists(st.sampled_from(sorted(CELLS)), min_size=2, max_size=6))
    columns = {}
    for letter, kind in zip("abcdef", kinds, strict=False):
        cells = draw(st.lists(CELLS[kind], min_size=rows, max_size=rows))
        blanks = draw(st.sets(st.integers(0, rows - 1), max_size=rows // 3))
        columns[f"{kind} {letter}"] = [None if n in blanks else cells[n] for n in range(rows)]
    return columns | {"class": [("yes", "no")[n % 2] for n in range(rows)]}


def written(name, value, way):
    kind, marks = name.split()[0], str.maketrans(dict(zip(",.", way["marks"], strict=True)))
    if value is None:
        return way["blank"]
    if kind == "amount":
        return way["money"].format(f"{value:,.2f}".translate(marks))
    if kind in ("count", "share"):
        return format(value, ",.0f" if kind == "count" else ".1%").translate(marks)
    return value.strftime(way["dates"]) if kind == "day" else value


@given(tables(), CONVENTIONS)
def test_a_table_reads_back_or_a_notice_offers_the_other_reading(tmp_path_factory, columns, way):
    text = io.StringIO()
    cells = [[written(name, value, way) for value in columns[name]] for name in columns]
    csv.writer(
        text, delimiter=way["separator"], lineterminator=way["line_end"], quoting=way["quoting"]
    ).writerows([*way["title"], list(columns), *zip(*cells, strict=True), *way["notes"]])
    path = tmp_path_factory.getbasetemp() / "round trip.csv"
    path.write_bytes(text.getvalue().encode(way["encoding"]))

    table = read_table(path)
    assert list(table.frame) == list(columns)
    for name, expected in columns.items():
        if values(table, name) != expected:
            doubts = [
                each for each in table.notices if each.column == name and " may " in each.text
            ]
            assert doubts, (values(table, name), expected)
            table = change_options(table, doubts[0].remedy)
        assert values(table, name) == expected
