import re
import shutil
import subprocess
import zipfile
from itertools import accumulate

import ironcalc
import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.utils.datetime import to_excel

from cartstudio.export.code import formula_workbook
from cartstudio.export.code.formula import Formulas
from cartstudio.export.formats import export
from cartstudio.progress import Progress
from cartstudio.project.view import View
from cartstudio.wording.rules import all_rules
from tests.project.projects import (
    ODD_CLASSES,
    ODD_NAME,
    ODD_VALUES,
    bare_project,
    chain_project,
    odd_project,
    project_of,
    random_project,
    with_empty_leaf,
)
from tests.tables import awkward_rows, mixed_table

ROWS = 50
CASES = 12


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    """Workbooks with awkward rows typed into them, and the answers that those should get."""
    folder, cases = tmp_path_factory.mktemp("workbooks"), {}
    projects = [random_project(seed) for seed in range(4)]
    projects.append(with_empty_leaf(project_of(mixed_table(2, blanks=0), folder)))
    problems = [(each, awkward_rows(each.tree, 0, ROWS)) for each in projects]
    others = ["AB ", "ŁÓDŹ", " Two \u00a0 words\t", "twowords", 7, "a", "*", "xx", "=1+1", None]
    problems.append((odd_project(), pd.DataFrame({ODD_NAME: ODD_VALUES + others})))
    cased = pd.DataFrame({"x": ["ab", "AB", "c", "c"], "y": [1, 2, 3, 3]})
    problems.append((bare_project(cased), pd.DataFrame({"x": ["ab", "AB", "Ab", "C", None]})))
    blanks = pd.DataFrame({"x": [-1, 0, 5, None], "y": list("abcd")})
    problems.append((bare_project(blanks), pd.DataFrame({"x": [0, None, "n/a", " 5", "#N/A"]})))
    problems.append((chain_project(300), pd.DataFrame({"x": np.arange(0, 300, 37.5)})))
    many = pd.DataFrame({"x": [f"v{at}" for at in range(200)], "y": list("abcde") * 40})
    for splits in ("two-way", "per-value"):
        problems.append((bare_project(many, category_splits=splits), many[::23]))
    problems.append((bare_project(cased.assign(x=1)), cased[:2]))
    for number, (project, rows) in enumerate(problems):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(formula_workbook, "_MOST_READY_ROWS", len(rows))
            export(project, View(), folder / f"{number}.xlsx")
        type_in(rows, folder / f"{number}.xlsx")
        cases[folder / f"{number}.xlsx"] = project.tree.predict(rows).tolist()
    return cases


def type_in(rows, path):
    book = openpyxl.load_workbook(path)
    sheet = book["Classify"]
    for at, heading in enumerate((cell.value for cell in sheet[1]), start=1):
        for row, value in enumerate(rows.get(heading, ()), start=2):
            value = to_excel(value) if isinstance(value, pd.Timestamp) else value
            cell = sheet.cell(row, at, None if pd.isna(value) else value)
            if isinstance(cell.value, float):  # openpyxl would drop the 17th digit
                cell.value, cell.data_type = repr(value), "n"
            elif cell.data_type == "f":
                cell.data_type = "s"
    book.save(path)


def formulas_in(path):
    cells = openpyxl.load_workbook(path)["Classify"][2]
    formulas = [getattr(cell.value, "text", cell.value) for cell in cells if cell.data_type == "f"]
    assert len(formulas) >= 4  # the prediction, its chance, the leaf and the note
    return formulas


def is_typable(row):
    """The library compares 15 digits, which is all that can be typed into Excel."""
    return not any(isinstance(v, float) and 0 < abs(v - float(f"{v:.15g}")) < 1e-13 for v in row)


def test_a_formula_library_gets_predicts_answers(cases):
    assert len(cases) == CASES
    for path, expected in cases.items():
        book = ironcalc.load_from_xlsx(str(path), "en", "UTC", "en")
        book.evaluate()
        at = next(n for n in range(1, 20) if book.get_cell_value(1, 1, n) == "prediction")
        rows = [
            [book.get_cell_value(1, row + 2, n + 1) for n in range(at)]
            for row in range(len(expected))
        ]
        pairs = [
            (row[-1], answer) for row, answer in zip(rows, expected, strict=True) if is_typable(row)
        ]
        assert len(pairs) >= len(rows) / 4
        assert all(found == answer for found, answer in pairs), path.name


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_gets_predicts_answers(cases, tmp_path):
    assert len(cases) == CASES
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", tmp_path]
    subprocess.run([*command, *cases], check=True, capture_output=True, timeout=300)
    for path, expected in cases.items():
        sheet = pd.read_excel(tmp_path / path.name, "Classify", engine="openpyxl")
        assert sheet["prediction"].tolist()[: len(expected)] == expected, path.name


def test_formulas_stay_within_excels_limits(cases):
    assert len(cases) == CASES
    for path in cases:
        for formula in formulas_in(path):
            levels = accumulate((each == "(") - (each == ")") for each in formula)
            assert len(formula) <= 8192
            assert max(levels) <= 64


@pytest.mark.parametrize("odd", ["\x01", "\x0b", "\x1f", "\x7f", "\x85", "§"], ids=ascii)
@pytest.mark.parametrize(
    "pattern",
    ["v{n}{odd}x", "{n} k{odd}g", "{n}{odd}kg", "{n} kg{odd}", "{n} {odd}", "{n}{odd}March 2024"],
)
def test_no_control_character_of_a_value_or_unit_reaches_a_formula(pattern, odd, tmp_path):
    numbers = np.arange(60) % 20 + 1
    frame = pd.DataFrame({"x": [pattern.format(n=n, odd=odd) for n in numbers], "y": numbers > 9})
    project = project_of(frame, tmp_path, prune="none")
    formulas = Formulas(project, first_working=5, progress=Progress())
    written = "".join([formulas.leaf, formulas.note, *formulas.working])
    assert project.tree.size > 1
    assert not re.search(r"[\x00-\x1f\x7f-\x9f]", written)
    assert not re.search(r"(?<![A-Z])§", written)  # the row's number follows a column's letters


def test_a_unit_does_reach_a_formula(tmp_path):
    frame = pd.DataFrame({"x": [f"{n} kg" for n in range(40)], "y": np.arange(40) > 9})
    project = project_of(frame, tmp_path, prune="none")
    assert '"kg"' in "".join(Formulas(project, first_working=5, progress=Progress()).working)


def test_the_rules_sheet_follows_the_ranks_of_the_segments(tmp_path):
    frame = pd.DataFrame(
        {"x": np.arange(60), "y": np.repeat([20, 10, 30], 20) + np.arange(60) % 20 / 100}
    )
    project = project_of(frame, tmp_path, leaves=3)
    export(project, View(), tmp_path / "tree.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "tree.xlsx")["Rules"].values)[-3:]
    assert [(*row[:2], round(row[3])) for row in rows] == [(1, 3, 30), (2, 1, 20), (3, 2, 10)]


def test_the_rules_sheet_holds_users_text_as_text(tmp_path):
    project = odd_project(category_splits="per-value")
    export(project, View(), tmp_path / "tree.xlsx")
    book = openpyxl.load_workbook(tmp_path / "tree.xlsx", read_only=True)
    rows = list(book["Rules"].iter_rows(min_row=7, max_col=5))
    ranks = project.segments.ranks[project.tree.leaves].tolist()
    expected = sorted(
        (rank, r.number, r.condition, r.prediction, r.rows)
        for rank, r in zip(ranks, all_rules(project.tree), strict=True)
    )
    assert [tuple(cell.value for cell in row) for row in rows] == expected
    assert {row[3].value for row in rows} == set(ODD_CLASSES)
    book.close()
    with zipfile.ZipFile(tmp_path / "tree.xlsx") as archive:
        rules, classify, lookups = (archive.read(f"xl/worksheets/sheet{n}.xml") for n in (1, 2, 3))
    assert b"</f>" not in rules + lookups
    assert not any(b"1+1" in formula for formula in re.findall(b"<f.*?</f>", classify))
