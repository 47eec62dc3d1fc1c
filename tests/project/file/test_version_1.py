"""Projects that version 1.0.0 saved, against what it answered. See version-1/README.md."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cartstudio.data.reading import read_table
from cartstudio.export.rows.classifying import classify_file
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project

FOLDER = Path(__file__).with_name("version-1")
KINDS = FOLDER / "kinds"


def answers_and_new_file(path):
    if path.parent == FOLDER:
        return path.with_suffix(".csv"), FOLDER / "new.csv"
    name = path.stem.partition("-")[0]
    return KINDS / f"{name}.csv", next(KINDS.glob(f"{name}-new.*"))


@pytest.mark.parametrize("path", sorted(FOLDER.rglob("*.cart")), ids=lambda path: path.stem)
def test_answers_and_chances_are_the_same_also_after_saving_again(path, tmp_path):
    answers, new_file = answers_and_new_file(path)
    then = pd.read_csv(answers)
    chances = [name for name in then if name.startswith("chance of")]
    assert len(then[chances].drop_duplicates()) > 1
    opened, view = open_project(path)
    save_project(tmp_path / "again.cart", opened, view)
    for project in (opened, open_project(tmp_path / "again.cart")[0]):
        now = classify_file(project, new_file).frame
        assert now["prediction"].tolist() == then["prediction"].tolist()
        assert now["leaf"].tolist() == then["leaf"].tolist()
        np.testing.assert_allclose(now[chances], then[chances], rtol=1e-12)


@pytest.mark.parametrize("name", ["spss-saved-by-2", "values", "quotes", "headings"])
def test_columns_keep_their_names_when_a_file_is_read_with_the_saved_options(name):
    table = open_project(KINDS / f"{name}.cart")[0].source.table
    new_file = answers_and_new_file(KINDS / name)[1]
    assert list(read_table(new_file, options=table.options).frame) == list(table.frame)
    assert list(read_table(new_file).frame) != list(table.frame)
