import numpy as np
import pandas as pd
import pytest

from cartstudio import CartStudioError, Settings, check
from cartstudio.batch import main
from cartstudio.export.rows.classifying import classify_file
from cartstudio.project.checking import check_file
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from tests.project.projects import project_from, project_of
from tests.tree.drift.test_drift import customers


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project = project_of(customers(0), tmp_path, leaves=4)
    save_project("a.cart", project, View())
    save_project("bare.cart", project, View(), tree_only=True)
    customers(1).to_csv("same.csv", index=False)
    customers(1, high=0.1).to_csv("changed.csv", index=False)
    customers(1).drop(columns="y").eval("x = x + 0.5").to_csv("far.csv", index=False)
    customers(1, 10).to_csv("few.csv", index=False)
    return project


def test_the_exit_status_follows_the_verdict_on_the_first_line(project, capsys):
    for file, status, opening in (
        ("same", 0, "The tree still holds"),
        ("changed", 2, "The tree no longer holds"),
        ("far", 2, "These rows are unlike training"),
        ("few", 3, "There are too few rows"),
    ):
        for saved in ("a.cart", "bare.cart"):
            assert main(["check", saved, f"{file}.csv", "-o", "out.csv"]) == status
            out, err = capsys.readouterr()
            assert (out[: len(opening)], err) == (opening, "")
            assert ("columns cannot be compared" in out) == (saved == "bare.cart")
            assert pd.read_csv("out.csv").rows[0] == out.splitlines()[0]


def test_a_bad_file_gets_one_sentence(project, tmp_path, capsys):
    (tmp_path / "empty.csv").write_text("")
    (tmp_path / "headings.csv").write_text("x,z,noise,plan,y\n")
    (tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04 and no more")
    customers(1).rename(columns={"x": "ex"}).to_csv("renamed.csv", index=False)
    for file in ("empty.csv", "headings.csv", "broken.xlsx", "absent.csv", "renamed.csv"):
        assert main(["check", "a.cart", file]) == 1
        out, err = capsys.readouterr()
        assert (out, err.count("\n"), "fault of its own" in err) == ("", 1, False)
    assert main(["check", "a.cart", "renamed.csv", "--match", "x=ex"]) == 0
    assert main(["check", "a.cart", "same.csv", "-o", "same.csv"]) == 1


def test_classifying_warns_only_of_a_file_far_from_training(project, capsys):
    assert classify_file(project, "same.csv").warning == ""
    assert classify_file(project, "few.csv").warning == ""
    assert "no longer holds" in classify_file(project, "changed.csv").warning
    assert main(["classify", "a.cart", "far.csv", "-o", "out.csv"]) == 0
    assert "“x” has left the training range" in capsys.readouterr().out


def test_classes_that_training_never_had_are_told_and_count_against_it(project):
    customers(1).replace("yes", "left").to_csv("other.csv", index=False)
    checked = check_file(project, "other.csv")
    assert checked.drift.status == "fails"
    assert "never seen" in str(checked.notes[0])


def test_late_bank_rows_fail_and_a_random_half_passes(shared, tmp_path):
    rows = pd.read_csv(shared / "tables/as-published/bank_marketing.csv", sep=";")
    half = len(rows) // 2
    for frame, status in ((rows, "fails"), (rows.sample(frac=1, random_state=0), "holds")):
        frame[:half].to_csv(tmp_path / "then.csv", index=False)
        frame[half:].to_csv(tmp_path / "now.csv", index=False)
        drift = check_file(project_from(tmp_path / "then.csv", "y"), tmp_path / "now.csv").drift
        assert (drift.status, drift.has_shifted) == (status, status == "fails")


def test_training_rows_do_not_hide_a_change_and_are_no_check_alone(project):
    pd.concat([customers(0), customers(1, 300, high=0.1)]).to_csv("grown.csv", index=False)
    checked = check_file(project, "grown.csv")
    assert (checked.drift.status, checked.drift.rows) == ("fails", 300)
    assert "1,500 rows" in str(checked.notes[0])
    with pytest.raises(CartStudioError, match="grown on these rows"):
        check_file(project, "source.csv")
    assert classify_file(project, "source.csv").warning == ""


def test_the_weights_and_groups_of_training_apply_to_the_newer_file(tmp_path):
    def survey(seed):
        frame = customers(seed)
        return frame.assign(w=1 + 4 * (frame.y == "yes"), home=frame.index // 2)

    settings = {"weights": "w", "groups": "home", "leaves": 3}
    survey(0).to_csv(tmp_path / "then.csv", index=False)
    project = project_from(tmp_path / "then.csv", "y", **settings)
    for newer, share in (
        (survey(1), np.average(survey(1).y == "yes", weights=survey(1).w)),
        (customers(1), (customers(1).y == "yes").mean()),
    ):
        newer.to_csv(tmp_path / "now.csv", index=False)
        for drift in (
            check_file(project, tmp_path / "now.csv").drift,
            check(project.tree, newer, survey(0), Settings(**settings)),
        ):
            own = share if drift.looking_for else 1 - share
            assert (drift.status, drift.has_shifted) == ("holds", False)
            assert drift.outcomes.now[0] == pytest.approx(own)
        assert classify_file(project, tmp_path / "now.csv").warning == ""

    visits = survey(2)[:80:2].sample(1500, replace=True, random_state=0)
    visits.to_csv(tmp_path / "now.csv", index=False)
    assert check_file(project, tmp_path / "now.csv").drift.status != "fails"
    visits.drop(columns="home").to_csv(tmp_path / "now.csv", index=False)
    assert check_file(project, tmp_path / "now.csv").drift.has_shifted


def test_a_placeholder_gets_no_verdict_and_no_score(project, capsys):
    customers(1).assign(y="no").to_csv("filled.csv", index=False)
    assert main(["check", "a.cart", "filled.csv"]) == 3
    assert "placeholder" in capsys.readouterr().out.splitlines()[0]
    classified = classify_file(project, "filled.csv")
    assert (classified.score, classified.warning) == (None, "")
    assert "placeholder" in str(classified.notices[-1])


def test_the_files_that_2_0_0_misjudged(shared, tmp_path, capsys):
    work = shared / "faults-2.0/work"
    for cart, file, status in (
        ("drift_full", "drift_old_plus_new", 2),
        ("drift_tree_only", "drift_old_plus_new", 2),
        ("drift_full", "drift_shuffled40", 3),
    ):
        assert main(["check", str(work / f"{cart}.cart"), str(work / f"{file}.csv")]) == status
    tree = open_project(work / "drift_full.cart")[0].tree
    for training in (None, pd.read_csv(work / "drift_old.csv")):
        assert check(tree, pd.read_csv(work / "drift_old_plus_new.csv"), training).status == "fails"

    project = project_from(work / "placeholder_answers.csv", "quit")
    assert "placeholder" in str(
        check_file(project, work / "placeholder_answers_new.csv").drift.doubt
    )

    rows = pd.read_csv(shared / "tables/as-published/medical_spending.csv")
    rows = rows.sample(frac=1, random_state=0)
    rows[:3000].to_csv(tmp_path / "then.csv", index=False)
    project = project_from(tmp_path / "then.csv", "med")
    for scale, status in ((1, "holds"), (0.1, "fails")):
        rows[3000:].assign(med=rows.med * scale).to_csv(tmp_path / "now.csv", index=False)
        assert check_file(project, tmp_path / "now.csv").drift.status == status
