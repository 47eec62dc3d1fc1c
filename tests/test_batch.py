import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pandas as pd
import pytest

from cartstudio import Settings, files, grow, read_table
from cartstudio.batch import growing, main
from cartstudio.project.file.opening import open_project
from cartstudio.wording.scores import summary_line
from tests.tables import SAMPLES, penguins

GROW = "grow penguins.csv --target species"
MANUAL = (Path(__file__).parents[1] / "docs" / "batch-and-python.md").read_text(encoding="utf-8")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    shutil.copy(SAMPLES / "penguins.csv", tmp_path)
    monkeypatch.chdir(tmp_path)

    def run(line):
        status = main(shlex.split(line))
        return status, *capsys.readouterr()

    return run


def started(line, **environment):
    variables = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "QT_QPA_PLATFORM")}
    return subprocess.Popen(
        [sys.executable, "-m", "cartstudio.batch", *shlex.split(line)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=variables | {"PYTHONPATH": os.pathsep.join(sys.path)} | environment,
    )


def test_grow_prints_what_it_found_and_writes_each_output(run):
    frame = penguins().assign(ID=range(344))
    frame.loc[0, "sex"], frame.loc[1, "species"] = "MALE", None
    frame.to_csv("messy.csv", index=False)
    status, out, err = run("grow messy.csv --target Species -o a.cart -o a.TXT -o a.sql -o a.xlsx")
    assert (status, err) == (0, "")
    project, _ = open_project("a.cart")
    for part in ("were merged", "identifier", "1 row with a blank", "Training accuracy: "):
        assert part in out
    assert "with 95% intervals:" in out and "  Accuracy (Right in all): " in out
    assert summary_line(project) in Path("a.TXT").read_text(encoding="utf-8") in out
    assert len(re.findall(r"^\d+\. If ", out, re.MULTILINE)) == project.tree.leaf_count
    table = read_table("messy.csv").frame
    assert (grow(table, "species").predict(table) == project.tree.predict(table)).all()


def test_every_setting_has_a_flag(run):
    flags = (
        "--method cart --criterion entropy --category-splits per-value --max-depth 4 --min-split 5 "
        "--min-leaf 2 --prune best --leaves 6 --blanks surrogates --folds 3 --seed 7 --holdout 20% "
        "--priors 'up to 4000=1, over 4000=2' --costs 'over 4000:up to 4000=2.5' --ranges 4000, "
        "--confidence 0.1"
    )
    assert run(f"grow penguins.csv --target body_mass_g {flags} -o a.cart")[0] == 0
    priors, costs = {"up to 4000": 1, "over 4000": 2}, {("over 4000", "up to 4000"): 2.5}
    assert open_project("a.cart")[0].settings == Settings(
        "cart", "entropy", "per-value", 4, 5, 2, "best", 6, "surrogates", priors, costs,
        3, 7, 0.2, (4000,), 0.1,
    )  # fmt: skip
    for name in (each.name for each in fields(Settings)):
        assert f"| `{name}` |" in MANUAL


def test_predictors_import_options_and_a_test_file(run):
    others = penguins()
    others["bill_depth_mm"] += 0.01  # training rows would not be scored
    others.to_csv("semi.csv", sep=";", decimal=",", index=False)
    line = "grow semi.csv --target species --separator semicolon --decimal , --test penguins.csv"
    line += " --predictors ISLAND,year bill_depth_mm --type year=category"
    status, out, _ = run(f"{line} --order island=Dream,Biscoe,Torgersen --tree-only -o a.cart")
    project, _ = open_project("a.cart")
    kinds = {column.name: column.kind for column in project.tree.schema.columns}
    assert kinds == {"island": "ordered", "bill_depth_mm": "number", "year": "category"}
    assert (status, project.growth) == (0, None)
    assert "right on the test file" in out


def test_pictures_need_no_display(run):
    process = started(f"{GROW} --subject plot --greyscale --page a4 -o a.svg")
    assert process.communicate(timeout=300)[1] == b""
    assert "Flipper length (mm)" in Path("a.svg").read_text(encoding="utf-8")


def test_classify_adds_answers_to_every_row(run):
    run(f"{GROW} --tree-only -o a.cart")
    penguins().rename(columns={"island": "place"}).to_excel("new.xlsx", index=False)
    status, _, err = run("classify a.cart new.xlsx -o out.csv")
    assert (status, err) == (1, "new.xlsx has no column called island, which the tree needs.\n")
    status, out, _ = run("classify a.cart new.xlsx --match island=place -o out.csv")
    assert status == 0
    assert "Classified 344 rows" in out
    result, tree = pd.read_csv("out.csv"), open_project("a.cart")[0].tree
    assert result["prediction"].tolist() == tree.predict(penguins()).tolist()
    assert result.iloc[:, 1:8].equals(penguins().iloc[:, 1:])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "needs grow, classify or check"),
        ("grow penguins.csv", "needs --target"),
        (f"{GROW} --max-depth deep", "--max-depth: needs a whole number"),
        (f"{GROW} --max-depth -1", "greatest depth"),
        (f"{GROW} --prune hard", "one-se, best or none"),
        (f"{GROW} --costs Adelie=3", "TRUTH:ANSWER=COST"),
        (f"{GROW} --dialect oracle", "sqlite"),
        (f"{GROW} --fast", "does not understand --fast"),
        (f"{GROW} --predictors species", "predict itself"),
        (f"{GROW} --type nothing=number", "no column"),
        (f"{GROW} --test {shlex.quote(str(SAMPLES / 'weather.csv'))}", "to score against"),
        (f"{GROW} --tree-only", ".cart"),
        ("grow penguins.csv --target kind", "no column called kind"),
        ("grow none.csv --target y", "no file"),
        ("grow none.csv --target y -o a.doc", "must end in .cart"),
        ("grow none.csv --target y -o none/a.sql", "no folder none"),
        ("classify none.cart penguins.csv -o penguins.csv", "being read from"),
        ("classify penguins.csv penguins.csv -o a.csv", "not a CART Studio project"),
    ],
)
def test_an_error_is_one_sentence(run, line, cause):
    status, out, err = run(line)
    assert (status, out) == (1, "")
    assert cause in err
    assert err.endswith(".\n")
    assert err.count("\n") == 1


def test_running_out_of_memory_is_one_sentence(run, monkeypatch):
    monkeypatch.setattr(growing, "export", lambda *_: bytearray(2**60))
    assert run(f"{GROW} -o a.sql")[::2] == (1, "There is not enough free memory for this work.\n")


def test_a_narrow_console_and_a_closed_pipe_do_not_stop_the_work(run):
    narrow, closed = started(GROW, PYTHONIOENCODING="ascii"), started(f"{GROW} -o a.txt")
    closed.stdout.close()
    out, err = narrow.communicate(timeout=300)
    assert (narrow.returncode, err) == (0, b"")
    assert b"flipper_length_mm <= 205" in out
    with closed:
        assert (closed.stderr.read(), closed.wait()) == (b"", 0)
    assert "≤" in Path("a.txt").read_text(encoding="utf-8")


def test_a_pipe_gets_utf_8_whatever_the_systems_own_encoding(run):
    penguins().replace("Adelie", "Аделі").to_csv("penguins.csv", index=False)
    process = started(GROW, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert "Аделі" in process.communicate(timeout=300)[0].decode()


def test_an_output_that_is_open_in_excel_is_refused_before_the_table_is_read(run, open_in_excel):
    with open_in_excel(Path("a.xlsx")):
        status, out, err = run("grow absent.csv --target y -o a.xlsx")
    assert (status, out) == (1, "")
    assert err == "a.xlsx is open in another program, such as Excel; close it and try again.\n"
    assert run(f"{GROW} -o a.xlsx")[0] == 0


@pytest.mark.parametrize("name", ["con.txt", "NUL.tree.txt", "com1.sql", "why?.txt"])
def test_a_name_that_windows_forbids_is_refused_at_once(run, monkeypatch, name):
    monkeypatch.setattr(files, "_ON_WINDOWS", True)
    status, out, err = run(f"{GROW} -o {name}")
    assert (status, out) == (1, "")
    assert err.startswith(f"{name} cannot be written: ")
    assert run(f"{GROW} -o contract.txt")[0] == 0


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_is_one_sentence_and_leaves_no_file(run):
    rows = [f"{at},{'ab'[at % 2]}" for at in range(20_000)]
    Path("slow.csv").write_text("\n".join(["age,y", "n/a,a", *rows]))
    process = started("grow slow.csv --target y --prune none -o a.cart")
    assert b"n/a" in process.stdout.readline()
    process.send_signal(signal.SIGINT)
    _, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (130, b"Stopped before the work was finished.\n")
    assert {path.name for path in Path().iterdir()} == {"penguins.csv", "slow.csv"}


def test_help_loads_no_heavy_library():
    out, err = started("grow --help", PYTHONPROFILEIMPORTTIME="1").communicate(timeout=60)
    assert b"--min-leaf" in out
    assert b"argparse" in err
    assert not re.search(b"numpy|pandas|PySide6", err)


def test_the_manuals_examples_run(run):
    blocks = re.findall(r"```(sh|python)\n(.*?)```", MANUAL, re.DOTALL)
    assert {language for language, _ in blocks} == {"sh", "python"}
    for language, block in blocks:
        if language == "python":
            exec(block, {})
            continue
        for line in block.replace("\\\n", "").splitlines():
            assert run(line.removeprefix("cartstudio-batch"))[::2] == (0, ""), line
