"""Projects that version 1.0.0 saved, against what it answered. See version-1/README.md."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from cartstudio.project.classifying import classify_file
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project

FOLDER = Path(__file__).with_name("version-1")


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.cart")), ids=lambda path: path.stem)
def test_answers_and_chances_are_the_same_also_after_saving_again(path, tmp_path):
    then = pd.read_csv(path.with_suffix(".csv"))
    chances = [name for name in then if name.startswith("chance of")]
    assert len(then[chances].drop_duplicates()) > 1
    opened, view = open_project(path)
    save_project(tmp_path / "again.cart", opened, view)
    for project in (opened, open_project(tmp_path / "again.cart")[0]):
        now = classify_file(project, FOLDER / "new.csv").frame
        assert now["prediction"].tolist() == then["prediction"].tolist()
        assert now["leaf"].tolist() == then["leaf"].tolist()
        np.testing.assert_allclose(now[chances], then[chances], rtol=1e-12)
