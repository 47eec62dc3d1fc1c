"""One table saved in many ways, and other projects' files, against their expected results."""

import json
from dataclasses import asdict

import pandas as pd
import pytest

from cartstudio import CartStudioError, read_table
from cartstudio.data.reading import change_options
from tests.data.helpers import TYPED, said, values

EXPECTED = json.loads((TYPED / "expected.json").read_text(encoding="utf-8"))
KINDS = {"number": "float64", "date": "datetime64[us]"}
TOLD = {
    "codes_by_number_format.xlsx": ["Branch code", "headed like a code"],
    "totals_row.csv": ["totals row", "row 62"],
    "notes_under_table.csv": ["2 lines of notes", "rows 63 and 64"],
    "no_header.csv": ["No header row"],
    "duplicate_and_empty_headers.csv": ["repeated", "empty"],
    "case_and_spaces.csv": ["merged", "Insured", "Outcome"],
    "report_layout.xlsx": ["totals row", "row 66", "notes", "row 68"],
    "error_cells.xlsx": ["8 error cells", "Amount"],
    "missing_markers.csv": ["“n/a” in row 24"],
    "short_rows.csv": ["rows 14 and 46"],
    "title_rows.csv": ["rows 1 and 2"],
    "text_after_row_1000.xlsx": ["Amount", "“pending” in row 1102"],
    "ambiguous_number.txt": ["Weight", "thousands separator or a decimal comma"],
    "ambiguous_dates.csv": ["Order date", "the day or the month may come first"],
    "western_cp1252.csv": ["encoding"],
    "polish_excel_cp1250.csv": ["Windows-1250"],
    "percent_and_currency_polish.csv": ["Windows-1250"],
    "cyrillic_cp1251.csv": ["Windows-1251"],
    "japanese_shift_jis.csv": ["Shift JIS"],
}
REFUSED = {
    "row_with_extra_field.csv": "Line 32 has 9 fields where the header has 8",
    "header_only.csv": "column names but no data rows",
}
TOLD_IN_PUBLIC = {
    "dirty_data.xlsx": "“Hire Date” mixes dates with plain numbers",
    "table-with-accents.csv": "“Date” the day or the month may come first",
}


def plain(table, column):
    cells = values(table, column)
    return [cell.date().isoformat() if isinstance(cell, pd.Timestamp) else cell for cell in cells]


@pytest.mark.parametrize("name", sorted(set(EXPECTED["files"]) - set(REFUSED)))
def test_every_way_of_saving_gives_the_table(name):
    about, clean, table = EXPECTED["files"][name], EXPECTED["clean"], read_table(TYPED / name)
    assert all(words in said(table) for words in TOLD.get(name, []))
    assert bool(table.notices) == (name in TOLD)
    assert len(table.frame) == about.get("rows", clean["rows"])
    if about["expect"] == "message":
        return
    if name == "western_cp1252.csv" and table.found.encoding != "cp1252":
        table = change_options(table, table.notices[0].remedy)
    names = about.get("columns", clean["columns"])
    for at, (found, heading) in enumerate(zip(table.frame, names, strict=True)):
        assert heading in (None, found, table.readings[found].heading)
        column = heading.replace("_", " ") if heading else clean["columns"][at]
        kind = (clean["kinds"] | about.get("kinds", {}))[column]
        assert table.frame[found].dtype == KINDS.get(kind, "category")
        assert plain(table, found) == (clean["values"] | about.get("values", {}))[column]


@pytest.mark.parametrize("name", REFUSED)
def test_broken_files_are_refused_with_the_cause(name):
    with pytest.raises(CartStudioError, match=REFUSED[name]):
        read_table(TYPED / name)


@pytest.mark.parametrize(
    ("name", "column"), [("ambiguous_number.txt", "Weight"), ("ambiguous_dates.csv", "Order date")]
)
def test_the_other_reading_is_one_click_away_with_the_file_gone(save, name, column):
    likelier, other = EXPECTED["files"][name]["readings"].values()
    path = save((TYPED / name).read_bytes(), name)
    table = read_table(path)
    path.unlink()
    changed = change_options(table, table.notices[0].remedy)
    assert (plain(table, column), plain(changed, column)) == (likelier, other)
    assert not changed.notices


@pytest.mark.parametrize("name", ["case_and_spaces.csv", "missing_markers.csv", "clean.xlsx"])
def test_a_table_can_be_kept_as_parquet_and_json(tmp_path, name):
    table = read_table(TYPED / name)
    for frame in (table.frame, table.originals):
        frame.to_parquet(tmp_path / "frame.parquet")
        back = pd.read_parquet(tmp_path / "frame.parquet")
        assert list(back) == list(frame)
        for column in frame:
            pd.testing.assert_series_equal(back[column], frame[column])
    parts = [*table.notices, *table.readings.values(), table.options, table.found]
    assert json.loads(json.dumps([asdict(part) for part in parts]))


def test_other_projects_files(shared):
    folder = shared / "spreadsheets" / "public"
    files = json.loads((folder / "expected.json").read_text(encoding="utf-8"))["files"]
    with pytest.raises(CartStudioError, match="protected by a password"):
        read_table(folder / "pass_protected.xlsx")
    del files["pass_protected.xlsx"]
    for name, about in files.items():
        table = read_table(folder / name, about["sheet"] if "picks" in about["about"] else None)
        frame = table.frame.drop(columns=about.get("empty_columns", []))
        assert TOLD_IN_PUBLIC.get(name, "") in said(table)
        assert (table.found.sheet, len(frame)) == (about["sheet"], about["rows"]), name
        assert (table.found.header_row or None) == about["header_row"], name
        for found, heading, kind in zip(frame, about["columns"], about["kinds"], strict=True):
            assert heading in (None, found, table.readings[found].heading), name
            if kind == "time":
                assert frame[found].dtype == "timedelta64[us]", (name, found)
            elif kind == "mixed":
                assert frame[found].notna().all(), name
            else:
                assert frame[found].dtype == KINDS.get(kind, "category"), (name, found)
        for spot in about["spot_values"]:
            cell = plain(table, frame.columns[spot["column"] - 1])[spot["row"] - 1]
            assert cell == pytest.approx(spot["value"], abs=1e-6), (name, spot)


def test_reference_sets_read_as_pandas_reads_them_and_without_a_word(shared):
    paths = sorted((shared / "reference").glob("*.csv"))
    assert paths
    for path in paths:
        table = read_table(path)
        theirs = pd.read_csv(path, keep_default_na=False, na_values=[""])
        kinds = {
            name: "float64" if theirs[name].dtype.kind in "if" else "category" for name in theirs
        }
        if path.stem == "soybean":
            months = ["april", "may", "june", "july", "august", "september", "october"]
            kinds["date"] = pd.CategoricalDtype(months, ordered=True)
        pd.testing.assert_frame_equal(table.frame, theirs.astype(kinds), check_exact=True)
        assert not table.notices, path.name
