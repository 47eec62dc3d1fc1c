"""A raw row gets the same class wherever it is classified."""

import shutil
import subprocess
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cartstudio import CartStudioError, Settings, grow, read_table
from cartstudio.data.preparing.planning import prepare
from cartstudio.data.preparing.wording import OUTSIDE
from cartstudio.data.steps import DATE_PARTS, Condition, Filter, NewColumn, Recode, Rename
from cartstudio.data.table import ColumnChoice, ImportOptions
from cartstudio.progress import Progress
from cartstudio.project.classifying import classify_file
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.tree.explain.trace import Trace, entry_of
from tests.export.code import engines
from tests.export.code.engines import in_duckdb, in_sqlite, in_workbook, raw_rows
from tests.local_styles import STYLES, random_table
from tests.project.projects import bare_project, project_from
from tests.tables import seeds

ANSWERS = Path(__file__).parents[2] / "faults" / "answers"


@pytest.fixture(scope="module", params=["sqlite", "duckdb", "workbook", "postgres", "spark"])
def engine(request):
    if request.param in ("postgres", "spark"):
        if not request.config.getoption("--databases"):
            pytest.skip("python3 packaging/run.py check-databases runs these")
        with getattr(engines, request.param)() as run:
            yield run
    else:
        yield getattr(engines, f"in_{request.param}")


def classes(answers):
    return [prediction for prediction, *_ in answers]


def classified(project, path):
    return classify_file(project, path).frame["prediction"].tolist()


def typed_in(tree, rows):
    """As the record form reads each field."""
    columns = [tree.schema.columns[at] for at in tree.used_columns]
    entries = (
        {c.name: entry_of(c, c.read(row[c.name])) for c in columns} for _, row in rows.iterrows()
    )
    return [Trace.of(tree, each).prediction for each in entries]


def unpruned(path, target="y", **more):
    names = read_table(path).frame.columns
    return project_from(
        path,
        target,
        ticks=dict.fromkeys(names, True),
        prune="none",
        many_values="plain",
        folds=2,
        **more,
    )


def with_cut_off(project, share):
    looking = project.with_looking_for(project.tree.schema.target.classes[0])
    return looking.with_cut_off(CutOff("share", share))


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


@pytest.mark.parametrize(
    "pattern",
    [
        "%Y/%m/%d",
        "%Y年%m月%d日",
        "%d%b%Y",
        "%Y%m%d",
        "%dth of %B %Y",
        "%b %Y",
        "%m/%Y",
        "%d. %m. %Y",
    ],
)
def test_other_ways_to_write_a_date(engine, pattern, tmp_path):
    days = pd.date_range("1999-01-14", periods=30, freq="37D")
    rows = pd.DataFrame({"date": days.strftime(pattern), "y": list("ab") * 15})
    rows.to_csv(tmp_path / "days.csv", index=False)
    project = unpruned(tmp_path / "days.csv")
    assert project.tree.schema.columns[0].kind == "date"
    assert classes(engine(project, rows)) == rows["y"].tolist()


def test_strays_that_training_read_as_blanks_are_blanks(engine, tmp_path):
    rows = pd.DataFrame(
        {"x": [*map(str, range(30)), "pending"], "y": list("a" * 15 + "b" * 15 + "c")}
    )
    rows.to_csv(tmp_path / "x.csv", index=False)
    assert classes(engine(unpruned(tmp_path / "x.csv"), rows)) == rows["y"].tolist()


def test_a_databases_own_types(engine, request):
    frame = pd.DataFrame({"pay": [5, 1500.5] * 2, "flag": [0, 0, 1, 1], "y": list("abcd")})
    kinds = {
        "postgres": {"pay": "money", "flag": "boolean"},
        "spark": {"pay": "decimal(9,2)", "flag": "boolean"},
    }.get(request.node.callspec.params["engine"])
    rows = frame.astype({"flag": bool})
    found = engine(bare_project(frame), rows, *filter(None, [kinds]))
    assert classes(found) == list("abcd")


def test_text_like_a_variable_stays_text(engine):
    frame = pd.DataFrame({"x": ["${java:user.name}", "b"], "y": ["${env:HOME}", "$\\{x}"]})
    assert classes(engine(bare_project(frame), frame)) == frame["y"].tolist()


def grown_on(name, target):
    return project_from(ANSWERS / f"{name}_train.csv", target)


@pytest.mark.parametrize(("name", "target"), [("decimal", "size"), ("date", "half")])
def test_a_new_files_own_evidence_beats_trainings_habit(name, target):
    project, path = grown_on(name, target), ANSWERS / f"{name}_new.csv"
    expected = project.tree.predict(read_table(path).frame).tolist()
    assert classified(project, path) == expected
    assert len(set(expected)) == 2


def test_trainings_habit_settles_a_doubt_in_a_file_written_the_same_way(tmp_path):
    (tmp_path / "new.csv").write_text("signed\n11/3/2024\n2/10/2024\n")
    assert classified(grown_on("date", "half"), tmp_path / "new.csv") == ["late", "early"]


def test_a_lost_percent_sign_is_resolved_and_said(tmp_path):
    project, path = grown_on("percent", "risk"), ANSWERS / "percent_new.csv"
    expected = read_table(ANSWERS / "percent_train.csv").frame["risk"].tolist()
    save_project(tmp_path / "tree.cart", project, View(), tree_only=True)
    for each in (project, open_project(tmp_path / "tree.cart")[0]):
        result = classify_file(each, path)
        assert result.frame["prediction"].tolist() == expected
        assert "“rate” has no percent sign" in str(result.notices[-1])
    assert project.tree.predict(pd.read_csv(path)).tolist() == expected
    assert project.tree.predict(pd.read_csv(path).eval("rate = rate / 100")).tolist() == expected


def weights(folder, name, pattern, factor=1):
    sizes = [40 + at for at in range(60)]
    rows = {
        "weight": [pattern.format(size * factor) for size in sizes],
        "y": ["a"] * 30 + ["b"] * 30,
    }
    pd.DataFrame(rows).to_csv(folder / name, index=False)
    return folder / name


@pytest.mark.parametrize(
    ("trained", "new", "factor"),
    [
        ("{} kg", "{} lb", 2),
        ("${}", "€{}", 1),
        ("{} kg", "{}", 1000),
        ("{}", "{} g", 1000),
        ("{}", "{}", 0.01),
    ],
)
def test_another_unit_or_scale_is_refused_by_name(trained, new, factor, tmp_path):
    project = unpruned(weights(tmp_path, "train.csv", trained))
    path = weights(tmp_path, "new.csv", new, factor)
    for attempt in (
        lambda: classify_file(project, path),
        lambda: project.tree.predict(read_table(path).frame),
        lambda: project_from(tmp_path / "train.csv", "y", test=path, ticks={"weight": True}),
    ):
        with pytest.raises(CartStudioError, match="“weight” is"):
            attempt()


@pytest.mark.parametrize(
    ("trained", "new"), [("{} kg", "{}"), ("{}", "{}%"), ("{}", "${}"), ("{} h", "{} hours")]
)
def test_the_same_scale_under_another_sign_is_taken(trained, new, tmp_path):
    project = unpruned(weights(tmp_path, "train.csv", trained))
    assert classified(project, weights(tmp_path, "new.csv", new)) == ["a"] * 30 + ["b"] * 30


def test_a_column_that_its_owner_has_converted_is_taken(tmp_path):
    project = unpruned(weights(tmp_path, "train.csv", "{} kg"))
    frame = read_table(weights(tmp_path, "new.csv", "{} g", 1000)).frame
    frame["weight"] /= 1000
    assert project.tree.predict(frame).tolist() == frame["y"].tolist()


def test_yes_and_no_have_one_answer():
    project, path = grown_on("yes_no", "risk"), ANSWERS / "yes_no_new.csv"
    rows, expected = raw_rows(path), ["high", "low", "high"]
    assert classified(project, path) == typed_in(project.tree, rows) == expected
    assert project.tree.predict(read_table(path).frame).tolist() == expected
    for engine in (in_sqlite, in_duckdb, in_workbook):
        assert classes(engine(project, rows)) == expected


def test_a_file_is_decoded_so_that_the_tree_knows_its_values():
    project, path = grown_on("code_page", "y"), ANSWERS / "code_page_new.csv"
    frame = classify_file(project, path).frame
    assert set(zip(frame["país"], frame["prediction"], strict=True)) == {
        ("España", "a"),
        ("Perú", "b"),
    }
    assert project.tree.predict(read_table(path).frame).tolist() == frame["prediction"].tolist()


def test_a_final_full_stop_does_not_hide_the_true_class():
    test = ANSWERS / "full_stop_test.csv"
    assert project_from(ANSWERS / "full_stop_train.csv", "pay", test=test).score.rows == 20


def test_the_formula_knows_a_sheets_own_times():
    path = ANSWERS / "time_slots.xlsx"
    project, rows = project_from(path, "y"), pd.read_excel(path, engine="openpyxl")
    assert classes(in_workbook(project, rows)) == classified(project, path)
    assert set(classified(project, path)) == {"busy", "quiet"}


def test_sql_runs_on_a_heading_with_a_stray_space():
    path = ANSWERS / "heading_with_space.csv"
    project = project_from(path, "size")
    expected = classified(project, path)
    assert classes(in_sqlite(project, pd.read_csv(path))) == expected
    assert classes(in_duckdb(project, pd.read_csv(path))) == expected
    assert classes(in_duckdb(project, duckdb.read_csv(str(path)).df())) == expected


READING = ANSWERS.parent / "reading"
TOOLS = ["Email", "App", "Émail shop", "Post, first class"]
RAW_COLUMNS = {
    "limits": ["<0.5", ">9.0", "0.5", "9.0", *(f"{n / 2}" for n in range(2, 16))],
    "blank codes": ["999", *map(str, range(20, 35))],
    "odd unit": ["9 months", *map(str, range(1, 16))],
    "ticks": [";".join(t for at, t in enumerate(TOOLS) if n >> at & 1) for n in range(16)],
    "clock": [f"{hour}:05 {half}" for hour in (12, 1, 9, 11) for half in ("AM", "p.m.")],
    "lengths": [
        "-0:05",
        "0:00:01.5",
        "26:10",
        "1 day, 3:00:00",
        "1 h 20 min",
        "45 min",
        "1:23.4",
        "-1 days +23:55:00",
    ],
    "races": ["48:00", "59:30", "1:00:10", "1:05:00", "51:15"],
    "polish": [f"{day}.02.2024{ending}" for day, ending in enumerate([" r.", "r."] * 4, 11)],
    "polish months": [f"{day} października 2024 r." for day in range(1, 9)],
    "forms": [f"2024/05/01 {hour}:42:07 PM GMT+1" for hour in range(1, 13)],
    "case": ["BB", "Bb", "bb"],
}


@pytest.mark.parametrize("kind", RAW_COLUMNS)
def test_a_raw_column_is_read_as_training_read_it(engine, kind, tmp_path):
    cells = RAW_COLUMNS[kind]
    rows = pd.DataFrame({"x": cells, "y": [f"c{at}" for at in range(len(cells))]})
    pd.concat([rows] * 8).to_csv(tmp_path / "train.csv", index=False)
    options = ImportOptions(
        columns={"x": ColumnChoice(blank_codes=(999,))} if "codes" in kind else {}
    )
    table = read_table(tmp_path / "train.csv", options=options)
    plain = Settings(prune="none", many_values="plain", folds=2)
    project = grow_project(Recipe(table, "y", plain, dict.fromkeys(table.frame, True)), Progress())
    column = project.tree.schema.columns[0]
    assert column.has_categories == (kind in ("ticks", "case"))
    expected = [project.tree.class_value.label(leaf) for leaf in project.leaf_of_row[: len(rows)]]
    assert len(set(expected)) >= len(cells) - 1
    assert classes(engine(project, rows[["x"]])) == expected
    if engine is not in_sqlite:  # the rest needs no engine, so once is enough
        return
    rows.to_csv(tmp_path / "new.csv", index=False)
    for tree_only in (False, True):
        save_project(tmp_path / "p.cart", project, View(), tree_only=tree_only)
        assert classified(open_project(tmp_path / "p.cart")[0], tmp_path / "new.csv") == expected
    assert project.tree.predict(rows).tolist() == expected
    assert project.tree.predict(read_table(tmp_path / "train.csv").frame).tolist() == expected * 8
    if kind != "ticks":  # the form asks about each option
        assert typed_in(project.tree, rows) == expected


def test_labels_and_codes_are_the_same_values(engine, tmp_path):
    codes = pd.DataFrame({"q1": [0.0, 1, 2, 3] * 3, "q2": [1.0] * 4 + [2.0] * 4 + [3.0] * 4})
    codes["y"] = [f"c{at}" for at in range(12)]
    labels = {"q1": {0: "None"}, "q2": {1: "Red", 2: "Blue", 3: "Green"}}
    titles = ["Children", "Colour", None]
    pyreadstat.write_sav(
        codes, tmp_path / "a.sav", column_labels=titles, variable_value_labels=labels
    )
    project = unpruned(tmp_path / "a.sav")
    expected = codes["y"].tolist()
    assert list(project.table.frame) == ["Children", "Colour", "y"]
    assert project_from(tmp_path / "a.sav", "q2").tree.schema.target.name == "Colour"
    assert classified(project, tmp_path / "a.sav") == expected
    for rows in (codes, codes.replace(labels).astype(str)):
        titled = rows.rename(columns={"q1": "Children", "q2": "Colour"})
        assert classes(engine(project, titled if engine is in_workbook else rows)) == expected
        for each in (rows, titled):
            each.to_csv(tmp_path / "new.csv", index=False)
            assert classified(project, tmp_path / "new.csv") == expected
            assert project.tree.predict(each).tolist() == expected


@pytest.mark.parametrize(
    ("name", "target"),
    [("qualtrics.csv", "Q3"), ("surveymonkey.csv", "Age"), ("orange_tab.tab", "thrives")],
)
def test_further_headings_are_not_classified(name, target):
    project = unpruned(READING / name, target)
    assert classified(project, READING / name) == project.tree.predict(project.table.frame).tolist()


def test_the_formula_reads_a_sheets_own_lengths_of_time():
    project = project_from(READING / "durations.xlsx", "y")
    rows = pd.read_excel(READING / "durations.xlsx", engine="openpyxl", dtype=object)[:40]
    assert project.tree.schema.columns[project.tree.used_columns[0]].kind == "duration"
    assert (
        classes(in_workbook(project, rows)) == classified(project, READING / "durations.xlsx")[:40]
    )


def raw_table(seed, rows):
    random = np.random.default_rng(seed)
    moments = pd.Timestamp("1968-01-01") + pd.to_timedelta(random.integers(0, 6e5, (rows,)), "h")
    frame = pd.DataFrame(
        {
            "a": random.choice(["", "0", "-2.5", "1,200.25", "7", "999"], rows),
            "b": random.choice(["", "0", "1", "2", "3"], rows),
            "from": moments.strftime("%Y-%m-%d %H:%M"),
            "to": random.choice(["", "29/02/2000", "31/12/1999", "13/03/2024"], rows),
            "land": random.choice(["", "PRT", "prt ", "ESP", "FRA", "Côte d'Or", "N/A"], rows),
            "said": random.choice(["", "It's late", "too LATE", "Él no", "fine"], rows),
        }
    )
    return frame.assign(y=random.choice(list("pqrs"), rows))


# Each makes or changes the column x.
PREPARATIONS = [
    *([NewColumn("x", how, ("a", "b"))] for how in ("sum", "difference", "ratio", "product")),
    *([NewColumn("x", part, ("from",))] for part in DATE_PARTS),
    [NewColumn("x", "days", ("from", "to"))],
    [NewColumn("r", "ratio", ("a", "b")), NewColumn("x", "ranges", ("r",), (-1, 0, 3.5))],
    *([NewColumn("x", "blank", (name,))] for name in ("to", "land")),
    *([NewColumn("x", "contains", ("said",), word=word)] for word in ("'s Late", "él")),
    *([Rename(name, "x")] for name in ("a", "land")),
    [Rename("a", "x"), Recode(("x",), {"999": None})],
    [Recode(("b",), {"0": "few", "1": "few", "3": None}), Rename("b", "x")],
    [Rename("land", "x"), Recode(("x",), {"PRT": "Iberia", "ESP": "Iberia", "FRA": None})],
    [Recode(("land",), {"PRT": "PRT", "Côte d'Or": "it's"}, "Other"), Rename("land", "x")],
    [NewColumn("x", "weekday", ("from",)), Recode(("x",), {"Sunday": "off"}, "on")],
]
CONDITIONS = [
    Condition("a", ">=", number=0, or_blank=True),
    Condition("b", "<>", number=1),
    Condition("land", "not in", ("PRT",)),
    Condition("said", "in", ("fine", "too LATE"), or_blank=True),
    Condition("to", "filled"),
    Condition("from", "<", number=18_000, scale="date"),
]


def check_prepared(engine, folder, seed, steps, conditions):
    raw_table(seed, 120).to_csv(folder / "train.csv", index=False)
    table = prepare(read_table(folder / "train.csv"), [Filter(tuple(conditions)), *steps])
    assert not table.skipped
    settings = Settings(prune="none", many_values="plain", folds=2, groups=None)
    ticks = {name: name == "x" for name in table.frame}
    project = grow_project(Recipe(table, "y", settings, ticks), Progress())
    own = classify_file(project, folder / "train.csv").frame.iloc[table.row_numbers - 2]
    assert own["prediction"].tolist() == list(
        map(project.tree.class_value.label, project.leaf_of_row)
    )

    rows = raw_table(seed + 1, 24).drop(columns="y")
    rows.loc[:1, "land"] = ["Narnia", "Iberia"]
    rows.to_csv(folder / "new.csv", index=False)
    save_project(folder / "p.cart", project, View(), tree_only=True)
    shared = open_project(folder / "p.cart")[0]
    expected = classify_file(project, folder / "new.csv").frame
    assert classified(shared, folder / "new.csv") == expected["prediction"].tolist()
    found = engine(shared, rows)
    assert classes(found) == expected["prediction"].tolist()
    assert [OUTSIDE in str(n) for _, n in found] == [OUTSIDE in str(n) for n in expected["note"]]
    return project


@pytest.mark.parametrize("at", range(len(PREPARATIONS)))
def test_each_prepared_column_has_one_answer(engine, at, tmp_path):
    condition = CONDITIONS[(at + 2) % len(CONDITIONS)]
    assert check_prepared(engine, tmp_path, at, PREPARATIONS[at], [condition]).tree.used_columns


@settings(max_examples=4)
@given(
    st.integers(0, 10**6),
    st.sampled_from(PREPARATIONS),
    st.lists(st.sampled_from(CONDITIONS), min_size=1, max_size=2),
)
def test_prepared_columns_of_random_tables(engine, tmp_path_factory, seed, steps, conditions):
    check_prepared(engine, tmp_path_factory.mktemp("prepared"), seed, steps, conditions)
