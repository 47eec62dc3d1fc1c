"""A raw row gets the same class wherever it is classified."""

import shutil
import subprocess

import pandas as pd
import pyreadstat
import pytest
import sqlglot
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sqlglot import exp

from cartstudio import Settings, grow, read_table
from cartstudio.export.code.dialects import SPOKEN
from cartstudio.export.code.sql import sql_text
from cartstudio.export.options import ExportOptions
from cartstudio.export.rows.classifying import classify_file
from tests.export.code import engines
from tests.export.code.answers import (
    ANSWERS,
    classes,
    classified,
    typed_in,
    unpruned,
    with_cut_off,
)
from tests.export.code.engines import in_sqlite, in_workbook, raw_rows
from tests.local_styles import STYLES, random_table
from tests.project.projects import bare_project, project_from
from tests.tables import seeds


def styled(seed, style, folder):
    """A tree grown in one style, and new rows."""
    table = random_table(seed, 130)
    return unpruned(style.save(table[:90], folder / "train.csv")), table[90:]


@settings(max_examples=8)
@given(seeds, st.permutations(STYLES))
def test_python_reads_any_style_alike(tmp_path_factory, seed, styles):
    folder = tmp_path_factory.mktemp("styles")
    own, other = styles[:2]
    project, new = styled(seed, own, folder)
    expected = classified(project, own.save(new, folder / "own.csv"))
    assert len(set(expected)) > 1
    from_python = grow(
        read_table(folder / "train.csv").frame,
        "y",
        Settings(prune="none", many_values="plain"),
        list(new)[:-1],
    )
    for style in (own, other):
        path = style.save(new, folder / "new.csv")
        assert classified(project, path) == expected
        assert from_python.predict(read_table(path).frame).tolist() == expected
        assert from_python.predict(style.rows(new)).tolist() == expected
    assert typed_in(project.tree, own.rows(new)[:12]) == expected[:12]
    # Alone in a field, 03/04/2024 follows the table, so these dates show their own order.
    clear = (~(new["signed"].dt.day <= 12) & ~(new["seen"].dt.day <= 12)).to_numpy()
    assert typed_in(project.tree, other.rows(new)[clear]) == list(pd.Series(expected)[clear])


@pytest.mark.parametrize("style", range(len(STYLES)))
def test_exports_read_the_training_style(engine, style, tmp_path):
    project, new = styled(style, STYLES[style], tmp_path)
    assert len(project.tree.used_columns) >= 6
    expected = classified(project, STYLES[style].save(new, tmp_path / "new.csv"))
    assert engine(project, STYLES[style].rows(new)) == [(each, None) for each in expected]


@settings(max_examples=3)
@example(0, STYLES[2])
@given(seeds, st.sampled_from(STYLES))
def test_exports_of_random_tables(engine, tmp_path_factory, seed, style):
    folder = tmp_path_factory.mktemp("exports")
    project, new = styled(seed, style, folder)
    project = with_cut_off(project, 0.2 + seed % 5 / 10)
    expected = classify_file(project, style.save(new, folder / "new.csv")).frame
    answers = engine(project, style.rows(new))
    assert classes(answers) == expected["prediction"].tolist()
    assert [flag for *_, flag in answers] == expected["flagged"].tolist()
    assert set(expected["flagged"]) == {0, 1}


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_reads_the_training_style(tmp_path):
    expected = {}
    for number, style in enumerate(STYLES):
        project, new = styled(number, style, tmp_path)
        path = tmp_path / f"{number}.xlsx"
        engines.filled_workbook(project, style.rows(new[:15]), path)
        expected[path] = classified(project, style.save(new, tmp_path / "new.csv"))[:15]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        tmp_path / "out",
    ]
    subprocess.run([*command, *expected], check=True, capture_output=True, timeout=300)
    for path, answers in expected.items():
        sheet = pd.read_excel(tmp_path / "out" / path.name, "Classify", engine="openpyxl")
        assert sheet["prediction"].tolist() == answers


@pytest.fixture(scope="module")
def messy():
    return project_from(ANSWERS / "messy_train.csv", "Outcome")


def test_messy_raw_rows(engine, messy):
    rows = raw_rows(ANSWERS / "messy_new.csv")
    assert classes(engine(messy, rows)) == classified(messy, ANSWERS / "messy_new.csv")


def test_what_cannot_be_read_gets_no_class_and_a_reason(engine, tmp_path):
    project, new = styled(1, STYLES[1], tmp_path)
    odd = {
        "income": ["8.626,29", "£5", "soon", "7,5"],
        "rate": ["19", "19 kg"],
        "weight": ["1,030"],
        "signed": ["0000-00-00", "30/02/2024", "12/25/2024", "03.04.2024", "last week"],
    }
    cases = [(name, text) for name, texts in odd.items() for text in texts]
    row = STYLES[1].rows(new[:1])
    rows = pd.concat([row.assign(**{name: text}) for name, text in cases], ignore_index=True)
    assert engine(project, rows) == [(None, f"{name} could not be read") for name, _ in cases]
    assert engine(with_cut_off(project, 0.5), rows[:1]) == [
        (None, "income could not be read", None)
    ]
    unseen = row.assign(code="999")
    note = "code has a value that the tree has never seen"
    assert engine(project, unseen) == [(project.tree.predict(unseen)[0], note)]


def test_a_databases_own_types(engine, request):
    frame = pd.DataFrame({"pay": [5, 1500.5] * 2, "flag": [0, 0, 1, 1], "y": list("abcd")})
    kinds = {
        "postgres": {"pay": "money", "flag": "boolean"},
        "spark": {"pay": "decimal(9,2)", "flag": "boolean"},
    }.get(request.node.callspec.params["engine"])
    rows = frame.astype({"flag": bool})
    found = engine(bare_project(frame), rows, *filter(None, [kinds]))
    assert classes(found) == list("abcd")


def test_true_is_not_taken_for_1_where_training_had_minus_1(tmp_path):
    pd.DataFrame({"x": [-1, 0] * 30, "y": list("ab") * 30}).to_csv(tmp_path / "a.csv", index=False)
    project = unpruned(tmp_path / "a.csv")
    rows = pd.DataFrame({"x": ["TRUE", "-1"], "other": 1})
    rows.to_csv(tmp_path / "new.csv", index=False)
    assert classify_file(project, tmp_path / "new.csv").frame["note"][0] == "x was read as blank"
    assert in_sqlite(project, rows) == [(None, "x could not be read"), ("a", None)]


def test_text_like_a_variable_stays_text(engine):
    frame = pd.DataFrame({"x": ["${java:user.name}", "b"], "y": ["${env:HOME}", "$\\{x}"]})
    assert classes(engine(bare_project(frame), frame)) == frame["y"].tolist()


QUESTION = "Thinking about your most recent visit to one of our shops, how satisfied were you? " * 2


@pytest.mark.parametrize(
    "labels",
    [
        (f"{QUESTION}Price", f"{QUESTION}Staff"),
        ("満足" * 20 + "一", "満足" * 20 + "二"),
        ("Größe?", "GRÖSSE!"),
    ],
)
def test_long_questions_get_short_aliases(engine, labels, tmp_path):
    rows = pd.DataFrame({"q1": [1.0, 1, 7, 7] * 5, "q2": [1.0, 7] * 10, "y": list("abcd") * 5})
    pyreadstat.write_sav(rows, tmp_path / "a.sav", column_labels=[*labels, None])
    project = unpruned(tmp_path / "a.sav")
    assert list(project.source.table.frame)[:2] == list(labels)
    if engine is not in_workbook:
        assert classes(engine(project, rows)) == rows["y"].tolist()
        return
    for name, dialect in SPOKEN.items():  # this needs no engine, so once is enough
        text = sql_text(project, ExportOptions(dialect=name))
        names = sqlglot.parse_one(text, dialect.sqlglot_name).find_all(exp.Identifier)
        assert max(len(each.name.encode()) for each in names) <= 30


@pytest.mark.parametrize("engine", ["sqlite", "duckdb", "postgres", "spark"], indirect=True)
@pytest.mark.parametrize("kind", ["numeric(12,2)", "double", "text"])
@pytest.mark.parametrize("codes", [("007", "012", "10000000"), ("1.5", "7", "x"), ("yes", "no")])
def test_a_code_is_known_however_its_type_prints_it(engine, codes, kind, request):
    project = bare_project(pd.DataFrame({"x": codes, "y": list("abc")[: len(codes)]}))
    cells = ["7.00", "12.00", "10000000.00", "1.50", "1.00", "0.00", "70.00", None]
    rows = pd.DataFrame({"x": cells})
    expected = project.tree.predict(rows.astype(float)).tolist()
    is_postgres = request.node.callspec.params["engine"] == "postgres"
    own = {"double": "float8"} if is_postgres else {"text": "string"}
    found = engine(project, rows, {"x": kind if engine is in_sqlite else own.get(kind, kind)})
    assert classes(found) == expected
    assert [note for _, note in found].count(None) == 1 + len(set(codes) - {"x"})
