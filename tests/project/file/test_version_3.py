"""Projects that version 3.0.0 saved, against what it gave for them. See version-3/README.md."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

from cartstudio.export.rows.classifying import classify_file
from cartstudio.export.summary import summary_json
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from tests.project.file.test_version_2 import assert_holds

FOLDER = Path(__file__).with_name("version-3")


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.cart")), ids=lambda path: path.stem)
def test_it_gives_what_it_gave(path):
    project = open_project(path)[0]
    then = json.loads(path.with_suffix(".json").read_text("utf-8"))
    assert_holds(json.loads(summary_json(project, Progress())), then, ())
    answers = pd.read_csv(path.with_suffix(".csv"))
    assert answers["leaf"].nunique() > 1
    scored = classify_file(project.ranked(), FOLDER / "new.csv").frame
    now = pd.read_csv(io.StringIO(scored[answers.columns].to_csv(index=False)))
    pd.testing.assert_frame_equal(now, answers, check_dtype=False, rtol=1e-9)
