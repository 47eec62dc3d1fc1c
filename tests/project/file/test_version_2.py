"""Projects that version 2.0.0 saved, against what it gave for them. See version-2/README.md."""

import io
import json
from pathlib import Path

import msgspec
import pandas as pd
import pytest

from cartstudio.export.rows.classifying import classify_file
from cartstudio.export.summary import summary_json
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project

FOLDER = Path(__file__).with_name("version-2")


def assert_holds(now, then, where):
    """Later versions may add keys, but must keep all that there was."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_holds(now[key], value, (*where, key))
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for at, value in enumerate(then):
            assert_holds(now[at], value, (*where, at))
    else:
        assert now == (pytest.approx(then, rel=1e-9) if type(then) is float else then), where


def described(project):
    growth = project.growth
    notices = (*project.source.table.notices, *growth.findings) if growth else ()
    # The score under a cut-off is now that of the cut-off, as the changelog says.
    uncut = json.loads(summary_json(project.with_cut_off(None), Progress()))
    return json.loads(summary_json(project, Progress())) | {
        "score": uncut["score"],
        "steps": msgspec.to_builtins(project.source.steps),
        "cut_off": msgspec.to_builtins(project.cut_off),
        "sizes": growth.model.sequence.leaves.tolist() if growth else None,
        "notices": list(map(str, notices)),
    }


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.cart")), ids=lambda path: path.stem)
def test_it_gives_what_it_gave_also_after_saving_again(path, tmp_path):
    then = json.loads(path.with_suffix(".json").read_text("utf-8"))
    answers = pd.read_csv(path.with_suffix(".csv"))
    assert answers["leaf"].nunique() > 2
    assert answers["segment name"].nunique() > 1
    opened, view = open_project(path)
    save_project(tmp_path / "again.cart", opened, view)
    for when, project in {
        "first": opened,
        "again": open_project(tmp_path / "again.cart")[0],
    }.items():
        assert_holds(described(project), then, (when,))
        scored = classify_file(project, FOLDER / "new.csv")
        if scored.is_inside is not None:  # Rows outside the filter are no longer flagged.
            answers["flagged"] *= scored.is_inside
        now = pd.read_csv(io.StringIO(scored.frame[answers.columns].to_csv(index=False)))
        pd.testing.assert_frame_equal(now, answers, check_dtype=False, rtol=1e-9)
