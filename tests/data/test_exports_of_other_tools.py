"""What other tools export is read as its author meant it."""

import bz2
import gzip
import struct
import zipfile
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest

from cartstudio import CartStudioError, read_table
from cartstudio.data import limits
from cartstudio.data.checks.proposed_target import propose_targets
from cartstudio.data.matching import read_like
from cartstudio.data.reading import change_options, read_pasted
from cartstudio.data.table import ColumnChoice, ImportOptions
from cartstudio.wording.rules import all_rules
from tests.data.helpers import one_column, said, values
from tests.project.projects import project_from

READING = Path(__file__).parents[1] / "faults" / "reading"


def read(name):
    return read_table(READING / name)


def column(cells, heading="x"):
    return read_pasted(one_column(cells, heading=heading))


def remedied(table, label):
    (notice,) = [each for each in table.notices if each.remedy_text == label]
    return change_options(table, notice.remedy)


def rules(project):
    return " ".join(map(str, all_rules(project.tree)))


@pytest.mark.parametrize(
    ("name", "shape", "heading", "kind"),
    [
        ("surveymonkey.csv", (50, 5), "Do you own a car?", "category"),
        ("qualtrics.csv", (45, 6), "How old are you?", "number"),
        ("orange_tab.tab", (40, 3), "soil", "category"),
        ("year_headings.xls", (30, 2), "2019", "number"),
        ("spaces_and_tab.data", (40, 5), "Column 4", "number"),
        ("single_quotes.csv", (50, 3), "dose", "number"),
        ("compressed.zip", (50, 3), "items", "number"),
        ("markup_xls.xls", (30, 3), "Sales", "number"),
        ("arff.arff", (40, 4), "wind", "number"),
        ("forms_timestamp.csv", (56, 3), "Timestamp", "date"),
        ("codes_as_numbers.csv", (100, 3), "Ticket", "category"),
        ("times.csv", (150, 3), "arrived", "duration"),
        ("durations.xlsx", (300, 7), "over24", "duration"),
    ],
)
def test_the_table_is_found_with_no_value_lost(name, shape, heading, kind):
    table = read(name)
    assert table.frame.shape == shape
    assert table.readings[heading].kind == kind
    assert table.frame[heading].notna().all()


def test_quotes_and_entities_do_not_stay_in_values():
    assert set(read("single_quotes.csv").frame["result"]) <= {"better", "same", "worse"}
    assert values(read("markup_xls.xls"), "Branch")[0] == "Hill & Dale"
    assert values(read("spaces_and_tab.data"), "Column 5")[0] == "lamu van"
    assert values(column(["'tis", "O'Neil", "'90s"]), "x") == ["'tis", "O'Neil", "'90s"]


def test_options_under_a_question_name_their_columns():
    rows = [f"{n},{'Bus' * (n % 2)},{'Car' * (n % 3 > 0)},{'ab'[n % 2]}" for n in range(20)]
    table = read_pasted("\n".join(["ID,How?,,Happy?", ",Bus,Car,Response", *rows]))
    assert list(table.frame) == ["ID", "How?: Bus", "How?: Car", "Happy?"]
    assert len(table.frame) == 20


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress])
def test_a_compressed_table_opens_within_the_limit(compress, tmp_path, monkeypatch):
    path = tmp_path / "rows.csv.gz"
    path.write_bytes(packed := compress(one_column(range(500)).encode()))
    assert values(read_table(path), "x") == list(range(500))
    path.write_bytes(packed[:-20])
    with pytest.raises(CartStudioError, match="cut short"):
        read_table(path)
    path.write_bytes(packed)
    monkeypatch.setattr(limits, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(CartStudioError, match="Unpacked"):
        read_table(path)


def test_an_archives_other_table_is_one_click_away(tmp_path):
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        archive.writestr("test.csv", one_column(range(5)))
        archive.writestr("data/train.csv", one_column(range(9)))
    table = read_table(tmp_path / "both.zip")
    assert len(table.frame) == 9
    assert len(remedied(table, "Read “test.csv”").frame) == 5


def test_excels_xml_opens_unless_it_defines_entities(tmp_path):
    def cell(kind, text, more=""):
        return f'<Cell {more}><Data ss:Type="{kind}">{text}</Data></Cell>'

    space = "urn:schemas-microsoft-com:office:spreadsheet"
    book = (
        f'<Workbook xmlns="{space}" xmlns:ss="{space}"><Worksheet ss:Name="S"><Table>'
        f"<Row>{cell('String', 'x')}{cell('String', 'y')}</Row>"
        f"<Row>{cell('Number', '1.234')}{cell('String', 'a')}</Row>"
        f"<Row>{cell('String', 'b', 'ss:Index=' + repr('2'))}</Row></Table></Worksheet></Workbook>"
    )
    path = tmp_path / "book.xls"
    path.write_text(f'<?xml version="1.0"?>{book}')
    assert values(read_table(path), "x") == [1.234, None]
    path.write_text(f'<?xml version="1.0"?><!DOCTYPE Workbook [<!ENTITY a "b">]>{book}')
    with pytest.raises(CartStudioError, match="entities"):
        read_table(path)


def test_arff_with_quotes_blanks_and_sparse_rows(tmp_path):
    (tmp_path / "a.arff").write_text(
        "% note\n@RELATION r\n@ATTRIBUTE 'the x' REAL\n@attribute y {'a, b', 2}\n@data\n"
        "1.5, 'a, b'\n?,2\n{1 2}\n{0 7}\n"
    )
    table = read_table(tmp_path / "a.arff")
    assert values(table, "the x") == [1.5, None, 0, 7]
    assert values(table, "y") == ["a, b", "2", "2", "a, b"]


def test_hidden_rows_are_left_out_with_one_click():
    table = read("hidden_rows.xlsx")
    assert len(table.frame) == 60
    assert values(remedied(table, "Leave hidden rows out"), "year") == [2024] * 30


def test_times_are_cut_like_numbers_and_shown_as_times():
    project = project_from(READING / "times.csv", "late")
    assert "arrived ≤ 1" in rules(project)
    assert project.tree.schema.columns[0].show(54_000) == "15:00"
    assert project.assessment.score.right > 0.9
    first = read("durations.xlsx").frame.iloc[1]
    assert (first["handle"].total_seconds(), first["over24"]) == (8252, pd.Timedelta(hours=39))


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        (["12:05 AM", "3:00 pm", "26:00:01"], [300, 54_000, 93_601]),
        (["1 h 20 min", "45 min", "2h 5s"], [4800, 2700, 7205]),
        (["59:30", "48:00", "1:00:10"], [3570, 2880, 3610]),
        (["1:23.45", "-0:05", "1 day, 0:00:01"], [83.45, -300, 86_401]),
    ],
)
def test_ways_to_write_a_time(cells, seconds):
    assert column(cells).frame["x"].dt.total_seconds().tolist() == seconds


def test_day_counts_are_offered_as_dates():
    table = remedied(read("date_serials.csv"), "Read as dates")
    assert values(table, "Joined")[0] == pd.Timestamp("2024-07-22")


def test_polish_dates():
    table = column(["07.02.2024 r.", "16 października 2024 r.", "25.03.2023r."])
    assert table.frame["x"].astype(str).tolist() == ["2024-02-07", "2024-10-16", "2023-03-25"]


def test_limits_keep_their_side():
    table = column(["<70", ">190", "≤70", *range(70, 191, 10)])
    assert values(table, "x")[:3] == [69, 191, 70]
    assert column(["1", "2", "3", ">3"] * 9).readings["x"].kind == "category"


def test_an_odd_unit_is_a_named_blank():
    table = read("odd_unit.csv")
    assert table.frame["Years in job"].isna().sum() == 1
    assert "“9 months” in row 9" in said(table)
    assert values(column(["3 years", *range(20)], "Years in job"), "Years in job")[0] == 3


def test_case_is_kept_where_it_tells_rows_apart():
    counts = read("case_classes.csv").frame["genotype"].value_counts()
    assert counts.to_dict() == {"BB": 25, "Bb": 25, "bb": 25}
    assert column(["Male", "male", "Female", "female"] * 20).frame["x"].nunique() == 2


def test_a_code_for_blank_is_blanked_and_kept_with_one_click():
    table = read("missing_codes.csv")
    kept = remedied(table, "Keep as numbers")
    assert table.frame["age"].isna().any()
    assert table.frame["age"].isna().tolist() == (kept.frame["age"] == 999).tolist()


def test_ticks_become_a_column_for_each_option():
    project = project_from(READING / "multi_select.csv", "Renew")
    assert (project.tree.leaf_count, project.assessment.score.right) == (2, 1)
    assert values(project.source.table, "Which do you use?: Chat")[:2] == ["no", "yes"]
    assert remedied(project.source.table, "Keep as one column").frame.shape == (120, 3)
    assert not column(["Yes, often", "Yes, once", "No", "No, never"] * 9).notices


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly agree|Don't know",
        "Very dissatisfied|Somewhat dissatisfied|Somewhat satisfied|Very satisfied",
        "Not at all important|Slightly important|Very important",
        "Poor|Fair|Good|Excellent",
        "Never|Rarely|Sometimes|Often|Always|Prefer not to say",
        "Under 18|18-24|25 to 34|100+",
        "Less than 6 months|1-2 years|More than 2 years",
        "Jan|Feb|Apr|Dec",
        "Monday|Tuesday|Friday",
    ],
)
def test_common_scales_are_ordered_unasked(scale):
    steps = scale.split("|")
    table = column(sorted(steps) * 3)
    assert table.frame["x"].cat.ordered
    assert list(table.frame["x"].cat.categories) == steps
    assert not table.notices
    plain = ImportOptions(columns={"x": ColumnChoice("category")})
    assert not change_options(table, plain).frame["x"].cat.ordered


@pytest.mark.parametrize("names", ["Good|Poor|Blue", "1 North|2 South|3 West", "10-30|20-40|5-50"])
def test_other_categories_have_no_order(names):
    assert not column(names.split("|") * 3).frame["x"].cat.ordered


def test_the_last_column_of_two_values_beats_a_doubtful_word():
    assert propose_targets(read("proposed_target.csv").frame)[0] == "subscribe"
    frame = pd.DataFrame({"default": [0, 1] * 5, "signed": [0, 1] * 5})
    assert propose_targets(frame)[0] == "signed"


def test_a_statistics_file_as_its_author_meant():
    table = read("partly_labelled.sav")
    stored, _ = pyreadstat.read_sav(READING / "partly_labelled.sav")
    for name, code in (("Trust in parliament", "trust"), ("kids", "kids"), ("age", "age")):
        assert values(table, name) == stored[code].tolist()
    order = ["Very poor", "Poor", "Fair", "Good", "Very good"]
    assert table.frame["sat"].cat.ordered
    assert list(table.frame["sat"].cat.categories) == order
    assert table.readings["region"].kind == "category"
    numbers = change_options(table, ImportOptions(columns={"sat": ColumnChoice("number")}))
    assert values(numbers, "sat") == stored["sat"].tolist()


def weighted_sav(path):
    frame = pd.DataFrame({"y": ["a long class name", "b"] * 10, "w": [0.5, 2.0] * 10})
    pyreadstat.write_sav(frame.assign(x=range(20)), path)
    content = bytearray(path.read_bytes())
    struct.pack_into("<i", content, 76, 4)  # y takes three cells of eight bytes
    path.write_bytes(content)
    return path


def test_a_declared_weight_is_known(tmp_path):
    readings = read_table(weighted_sav(tmp_path / "w.sav")).readings
    assert [each.is_weight for each in readings.values()] == [False, True, False]


@pytest.mark.parametrize(
    ("suffix", "first"), [("dta", "2024-01-25"), ("xpt", "2024-01-25"), ("sav", "2024-03-16")]
)
def test_every_date_format_gives_the_same_dates(suffix, first):
    frame = read(f"date_formats.{suffix}").frame
    assert (frame.nunique(axis="columns") == 1).all()
    assert str(frame.iloc[0, 0].date()) == first


def test_stored_values_are_as_the_user_sees_them(tmp_path):
    assert read("int96.parquet").frame["t"].max().date().isoformat() == "9999-12-31"
    assert 0.7 in values(read("float32.dta"), "x")
    assert "Zürich" in values(read("code_page.xpt"), "t")
    sizes = pd.Categorical(["b", "c", "a"], ["c", "a", "b"], ordered=True)
    frame = pd.DataFrame({"size": sizes, "x": pd.Series([0.7, 0.1, 2], dtype="float32")})
    frame.to_parquet(tmp_path / "a.parquet")
    table = read_table(tmp_path / "a.parquet")
    assert table.frame["size"].cat.ordered
    assert list(table.frame["size"].cat.categories) == ["c", "a", "b"]
    assert values(table, "x") == [0.7, 0.1, 2]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("partly_labelled.sav", ImportOptions(plain_headings=True)),
        ("single_quotes.csv", ImportOptions(quote='"')),
        ("float32.dta", ImportOptions(ignore_formats=True)),
    ],
)
def test_new_files_are_read_by_the_options_that_decide_names_and_values(name, options):
    table = read_table(READING / name, options=options)
    again, _ = read_like(READING / name, table.readings)
    assert again.frame.equals(table.frame)
    assert not table.frame.equals(read(name).frame)
