"""A call list, as its caller gets it."""

import numpy as np
import pandas as pd
import pytest

from cartstudio.export.rows.call_list import CallList, usual_top
from cartstudio.export.rows.classifying import classify_file, classify_own_rows
from cartstudio.progress import Progress
from cartstudio.project.file.tree_only import without_rows
from cartstudio.wording.reasons import short_reason
from tests.project.projects import project_from
from tests.project.test_segments import by_colour, cut


def customers():
    frame = by_colour(red=(100, 86), blue=(200, 116), grey=(700, 70)).sample(frac=1, random_state=0)
    return frame.assign(customer_id=[f"C{at:04}" for at in range(1000)])


def grown(frame, folder, target="y"):
    frame.to_csv(folder / "table.csv", index=False)
    return project_from(folder / "table.csv", target), folder / "table.csv"


@pytest.mark.parametrize("saved", [lambda project: project, without_rows])
def test_it_leads_with_what_a_caller_needs_and_has_the_share_asked_for(tmp_path, saved):
    project, path = grown(customers(), tmp_path)
    project = saved(cut(project, "15%"))
    listed = CallList.of(project, classify_file(project, path), top="15%")
    calls = listed.frame
    assert list(calls.columns[:4]) == ["rank", "customer_id", "chance (%)", "reason"]
    assert "prediction" not in calls
    assert calls["rank"].tolist() == list(range(1, 151))
    assert calls["chance (%)"].tolist() == [86] * 100 + [58] * 50
    assert calls["reason"].tolist() == ["Colour is red"] * 100 + ["Colour is blue"] * 50
    assert calls["flagged"].tolist() == [1] * 100 + [0] * 50
    assert "The 200 rows of segment 2 tie, so the first 50" in listed.account


def test_the_files_own_columns_stay_whatever_they_are_called(tmp_path):
    frame = customers().drop(columns="customer_id").assign(rank="a", prediction="b", reason="c")
    project, path = grown(frame, tmp_path)
    for classified in (classify_file(project, path), classify_own_rows(project, Progress())):
        calls = CallList.of(project, classified, top="5").frame
        assert list(calls.columns[:4]) == ["rank 2", "row in file", "chance (%)", "reason 2"]
        assert calls[["rank", "prediction", "reason"]].iloc[0].tolist() == ["a", "b", "c"]
        assert "prediction 2" not in calls
        assert frame["colour"].iloc[calls["row in file"] - 2].tolist() == ["red"] * 5
        assert "prediction 2" in CallList.of(project, classified, sorts=True).frame


def test_a_list_of_amounts_leads_with_them_and_a_reason_never_pulls_the_other_way(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).choice(["a", "b"], (400, 2)), columns=["p", "q"])
    frame["y"] = (frame.p == "a") * 100 + (frame.q == "a") * 20 + np.arange(400) / 400
    project, path = grown(frame, tmp_path)
    calls = CallList.of(project, classify_file(project, path), top="5").frame
    assert list(calls.columns[2:4]) == ["prediction", "reason"]
    reasons = [short_reason(project.segments, at).lower() for at in range(4)]
    assert reasons == ["p is a; q is a", "p is a", "p is b", "p is b; q is b"]


def test_a_list_keeps_to_an_amount_that_splits_a_segment(tmp_path):
    project = grown(customers(), tmp_path)[0]
    tops = {text: usual_top(cut(project, text)) for text in ("15%", "120", "10%", "chance 50%")}
    assert tops == {"15%": "15%", "120": "120", "10%": "flagged", "chance 50%": "flagged"}


def test_the_chances_fall_down_the_list_though_a_small_segment_is_trusted_less(tmp_path):
    first = by_colour(red=(400, 316), grey=(200, 80)).assign(shop="a")
    second = by_colour(red=(900, 18), grey=(30, 24)).assign(shop="b")
    project, path = grown(pd.concat([first, second]), tmp_path)
    assert project.segments.rows.tolist() == [400, 30, 200, 900]
    scored = classify_file(project, path)
    chances = [CallList.of(project, scored, top=top).frame["chance (%)"] for top in ("432", "5")]
    assert chances[0].tolist() == [80] * 30 + [79] * 400 + [40] * 2
    assert chances[1].tolist() == [79] * 5
