"""Groups, copies, counts, weights, leaks and test rows that were seen."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from cartstudio import CartStudioError, Settings, grow, read_table
from cartstudio.batch import main
from cartstudio.data.checks.roles import Roles
from cartstudio.export.rows.classifying import classify_file
from cartstudio.export.rules import rules_text
from cartstudio.project.comparing import Comparison
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from cartstudio.tree.training_data import training_data
from cartstudio.wording.comparing import comparison_verdict
from cartstudio.wording.scores import summary_line
from tests.project.projects import project_from

FAULTS = Path(__file__).parents[1] / "faults" / "scores"


@pytest.fixture
def project(tmp_path):
    def of(frame, target="y", name="table.csv", **settings):
        frame.to_csv(tmp_path / name, index=False)
        return project_from(tmp_path / name, target, **settings)

    return of


def people(rows=600, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"a": random.normal(size=rows), "b": random.normal(size=rows)}).round(4)
    return frame.assign(y=np.where(frame["a"] + random.normal(size=rows) > 0.5, "yes", "no"))


def visits(heading, count=150, each=5):
    """The class is luck, but each person's stays the same."""
    random = np.random.default_rng(1)
    frame = people(count).assign(y=random.choice(["yes", "no"], count))
    frame[heading] = random.permutation(count) + 100
    frame = frame.loc[frame.index.repeat(each)].reset_index(drop=True)
    return frame.assign(day=random.integers(0, 999, len(frame)))


def roles_of(frame, target="y", **settings):
    return training_data(frame, target, Settings(**settings), {})[0].roles


def played(frame, target="y", **settings):
    roles = roles_of(frame, target, **settings)
    assert not roles.copies
    return {name: each.role for name, each in roles.columns.items()}


def predictors(project):
    return [column.name for column in project.tree.schema.columns]


def folds_of_each(project, keys):
    model = project.growth.model
    folds = pd.Series(model.validation.folds.fold_of_row)
    return set(folds.groupby(np.asarray(keys)[model.training]).nunique())


def test_a_repeated_identifier_is_no_predictor_and_stays_in_one_fold():
    project = project_from(FAULTS / "repeated_subjects.csv", "relapse")
    assert "Patient ID" not in predictors(project)
    assert folds_of_each(project, project.source.table.frame["Patient ID"]) == {1}
    assert project.assessment.score.right < 0.65
    assert (
        project_from(
            FAULTS / "repeated_subjects.csv", "relapse", groups=None
        ).assessment.score.right
        > 0.9
    )


def test_copies_are_named_and_share_a_fold():
    project = project_from(FAULTS / "duplicate_rows.csv", "verdict")
    assert project.tree.leaf_count == 1
    assert any(
        "210 rows are copies" in str(each)
        for each in project.source.shareable_notices(project.tree)
    )
    assert folds_of_each(project, project.source.table.frame["width"]) == {1}


def test_a_count_column_counts_the_rows():
    tree = grow(read_table(FAULTS / "count_column.csv").frame, "left")
    assert tree.rows[0] == 881
    assert [column.name for column in tree.schema.columns] == ["plan", "region"]
    assert tree.column_at[0] == 0
    assert "Count" in str(tree.notices[0])


def test_a_near_leak_is_pointed_out_beside_the_score(capsys):
    assert main(["grow", str(FAULTS / "near_leak.csv"), "--target", "survived"]) == 0
    assert "·  “rescue craft” may give the answer away" in capsys.readouterr().out
    without = project_from(FAULTS / "near_leak.csv", "survived", ticks={"rescue craft": False})
    assert "away" not in summary_line(without)


def test_a_test_file_of_training_rows_falls_back_to_the_folds(tmp_path):
    files = [str(FAULTS / "test_overlap.csv"), "--test", str(FAULTS / "test_overlap_test.csv")]
    assert main(["grow", *files, "--target", "kind", "-o", str(tmp_path / "out.json")]) == 0
    told = json.loads((tmp_path / "out.json").read_text("utf-8"))
    assert told["score"]["basis"] == "cross-validation"
    assert "All 40 rows" in told["notices"][-1]


def test_only_the_unseen_rows_of_another_file_are_scored(project, tmp_path):
    pd.concat([people().head(30), people(50, 1)]).to_csv(tmp_path / "test.csv", index=False)
    tested = project(people(), test=tmp_path / "test.csv")
    classified = classify_file(tested, tmp_path / "test.csv")
    assert tested.assessment.score.rows == classified.score.rows == 50
    assert "rows 2 to 31" in str(tested.source.remarks[-1]) == str(classified.notices[-1])


def test_people_who_are_alike_are_neither_copies_nor_seen(project, tmp_path):
    def alike(seed):
        frame = people(2000, seed).round()
        return frame.assign(c=frame["b"] > 0, y=frame["a"] > 0)

    alike(1).to_csv(tmp_path / "test.csv", index=False)
    tested = project(alike(0), test=tmp_path / "test.csv")
    assert tested.source.data.groups is None
    assert tested.assessment.score.rows == 2000


def test_copies_are_found_among_people_who_are_alike():
    frame = people(2000).round(1).assign(c=np.arange(2000) % 3)
    assert not roles_of(frame).copies
    assert roles_of(pd.concat([frame, frame])).copies
    frame = frame.assign(a=people(2000)["a"], b=frame["b"].round())
    assert not roles_of(frame).copies
    assert roles_of(pd.concat([frame, frame[frame["y"] == "yes"]])).copies


def test_shared_identifiers_are_told(project, tmp_path):
    frame = visits("customer")
    frame.iloc[::5].to_csv(tmp_path / "test.csv", index=False)
    tested = project(frame.drop(frame.index[::5]), test=tmp_path / "test.csv")
    assert "shares its “customer” with training rows in 150 rows" in str(tested.source.remarks[-1])


@pytest.mark.parametrize("heading", ["id", "PatientID", "machine_no", "Kunde", "job_ad_id"])
def test_identifiers_are_found_by_heading_or_by_structure(heading):
    assert roles_of(visits(heading)).groups == heading
    assert played(visits(heading), groups=None) == {}


@pytest.mark.parametrize("heading", ["store_id", "region_id", "product", "postcode", "job_type_id"])
def test_what_many_people_share_stays_a_predictor(heading):
    assert roles_of(visits(heading)).groups is None


def test_ordinary_columns_play_no_part():
    random = np.random.default_rng(0)
    frame = people().assign(
        count=random.integers(1, 9, 600),
        n=random.integers(1, 99, 600),
        weight=random.normal(70, 9, 600),
        household=random.poisson(2, 600),
        minutes=random.integers(0, 150, 600),
        code=random.integers(0, 150, 600),
        note=random.choice(["x", "z"], 600),
    )
    frame = frame.assign(band=frame["code"] // 10, fee=frame["code"] * 0.17)
    assert training_data(frame, "y", Settings(), {})[1] == ()


@pytest.mark.parametrize("seed", range(3))
def test_groups_count_for_less_than_their_rows(project, seed):
    grown = project(visits("patient"), seed=seed)
    assert grown.growth.model.validation.design_effect > 3
    assert grown.assessment.score.is_chance


def test_groups_stay_on_one_side_and_may_be_fewer_than_folds(project):
    frame = people().assign(site=np.arange(600) % 4, day=np.arange(600) // 7)
    model = project(frame, groups="site", holdout=0.25).growth.model
    assert (len(set(frame["site"][model.held_out])), len(model.held_out)) == (1, 150)
    assert len(model.validation.folds) == 3
    with pytest.raises(CartStudioError, match="one group of “site”"):
        project(frame.assign(site=1), groups="site")


def test_groups_and_copies_combine():
    frame = visits("id")
    frame = pd.concat([frame, frame.head(50).assign(id=lambda copy: copy["id"] + 1000)])
    data = training_data(frame, "y", Settings(), {})[0]
    assert np.array_equal(data.groups[:50], data.groups[-50:])
    assert 140 < len(set(data.groups)) <= 150


def test_the_latest_rows_are_held_out_with_their_ties_and_groups(project):
    frame = people().assign(day=pd.Timestamp("2024") + pd.to_timedelta(np.arange(600) % 85, "D"))
    model = project(frame, latest="day", holdout=0.2).growth.model
    assert frame["day"][model.training].max() < frame["day"][model.held_out].min()
    assert abs(len(model.held_out) - 120) < 7
    frame = visits("id")
    model = project(frame, latest="day", holdout=0.2).growth.model
    assert not set(frame["id"][model.training]) & set(frame["id"][model.held_out])
    with pytest.raises(CartStudioError, match="share to hold out"):
        Settings(latest="day")


@pytest.mark.parametrize("digits", [0, 4])
@pytest.mark.parametrize("settings", [{}, {"holdout": 0.3}, {"method": "c4.5"}], ids=str)
def test_counts_act_as_the_table_written_out(project, tmp_path, digits, settings):
    frame = people(200).round(digits).assign(k=np.arange(200) % 5, colour=list("rgbw") * 50)
    frame.loc[0, ["colour", "y"]] = "never", "nobody"
    counted = project(frame, counts="k", **settings)
    whole = frame.loc[frame.index.repeat(frame["k"])].drop(columns="k")
    written = project(whole, name="whole.csv", **settings)
    assert counted.assessment.score == written.assessment.score
    assert counted.tree.schema.columns == written.tree.schema.columns
    assert counted.tree.counts.tolist() == written.tree.counts.tolist()
    assert counted.growth.findings[1:] == written.growth.findings
    folds = [each.growth.model.validation.folds.fold_of_row for each in (counted, written)]
    assert np.array_equal(*folds)


def test_weights_match_scikit_learn():
    frame = people().assign(w=np.random.default_rng(2).gamma(2, 50, 600))
    frame.loc[:9, "w"] = 0
    tree = grow(frame, "y", Settings(weights="w", prune="none", max_depth=2))
    peer = DecisionTreeClassifier(max_depth=2).fit(frame[["a", "b"]], frame["y"], frame["w"])
    assert tree.rows[0] == 590 == pytest.approx(tree.totals[0].sum())
    own = tree.predict_proba(frame).to_numpy()
    assert own[10:] == pytest.approx(peer.predict_proba(frame[["a", "b"]])[10:])


@pytest.mark.parametrize("role", ["counts", "weights"])
@pytest.mark.parametrize(
    ("value", "fault"), [(np.inf, "not a number"), (-1, "negative"), ("x", "numbers")]
)
def test_bad_amounts_get_a_sentence(role, value, fault):
    with pytest.raises(CartStudioError, match=f"“k” cannot give the {role}.*{fault}"):
        grow(people(20).assign(k=[value] + [1] * 19), "y", Settings(**{role: "k"}))


def test_only_a_declared_weight_is_taken_unasked(tmp_path):
    people().assign(survey_weight=np.arange(600) % 7 + 0.5).to_csv(tmp_path / "t.csv", index=False)
    table = read_table(tmp_path / "t.csv")
    assert played(table.frame) == {"survey_weight": "aside"}
    declared = replace(table.readings["survey_weight"], is_weight=True)
    table = replace(table, readings={**table.readings, "survey_weight": declared})
    assert played(table.frame) == {"survey_weight": "weight"}


@pytest.mark.parametrize("role", ["counts", "weights"])
def test_another_file_is_scored_by_its_own_amounts(project, tmp_path, role):
    other = people(100, 1).assign(k=np.arange(100) % 9)
    other.loc[:4, "y"] = "new"
    other.to_csv(tmp_path / "test.csv", index=False)
    frame = people().assign(k=np.arange(600) % 3 + 1)
    tested = project(frame, test=tmp_path / "test.csv", **{role: "k"})
    right = np.average(tested.tree.predict(other) == other["y"], weights=other["k"])
    assert tested.assessment.score.right == pytest.approx(right)
    assert ("by weight" in summary_line(tested)) == (role == "weights")
    assert "“k”" in rules_text(tested)
    save_project(tmp_path / "tree.cart", tested, View(), tree_only=True)
    for each in (tested, open_project(tmp_path / "tree.cart")[0]):
        assert classify_file(each, tmp_path / "test.csv").score.right == pytest.approx(right)


def test_weighted_trees_are_compared_by_weight(project):
    frame = people().assign(w=np.arange(600) % 9 + 0.5)
    root, tree = (project(frame, weights="w", leaves=leaves) for leaves in (1, 2))
    lead = tree.assessment.score.right - root.assessment.score.right
    verdict = comparison_verdict(Comparison.of(root, tree), tree.tree)
    assert f"The current tree gets {lead:.0%} more" in verdict
    assert "by weight" in verdict


@pytest.mark.parametrize("settings", [{"holdout": 0.3}, {"holdout": 0.3, "latest": "day"}], ids=str)
@pytest.mark.parametrize("groups", ["auto", None])
def test_all_of_it_is_saved(project, tmp_path, settings, groups):
    frame = visits("id").assign(k=np.arange(750) % 4, w=np.arange(750) % 7 / 3)
    saved = project(frame, counts="k", weights="w", groups=groups, **settings)
    save_project(tmp_path / "work.cart", saved, View())
    opened = open_project(tmp_path / "work.cart")[0]
    assert (opened.source.roles, opened.assessment.score) == (
        saved.source.roles,
        saved.assessment.score,
    )
    one, other = opened.growth.model, saved.growth.model
    assert np.array_equal(one.training, other.training)
    assert one.validation.design_effect == pytest.approx(other.validation.design_effect)


def test_our_own_columns_are_set_aside_but_not_the_users(project, tmp_path):
    first = project(people().assign(note=list("xz") * 300))
    classified = classify_file(first, tmp_path / "table.csv").frame
    assert "note 2" in classified
    assert predictors(project(classified, name="classified.csv")) == ["a", "b", "note"]


def test_the_published_tables(shared):
    found = {
        "trial_visits": ("arm", {"patient_id": "group"}),
        "titanic_counts": ("Survived", {"Freq": "count"}),
        "telco_churn": ("Churn", {"customerID": "identifier"}),
        "bank_churn": (
            "Exited",
            {"RowNumber": "identifier", "CustomerId": "identifier", "Surname": "aside"},
        ),
    }
    folder = shared / "tables" / "as-published"
    for name, (target, roles) in found.items():
        assert played(read_table(folder / f"{name}.csv").frame, target) == roles
    hotel = roles_of(read_table(folder / "hotel_bookings.csv").frame, "is_canceled")
    assert (hotel.of("reservation_status").role, hotel.leaks) == (
        "aside",
        ("reservation_status_date",),
    )
    assert roles_of(read_table(shared / "reference" / "titanic.csv").frame, "outcome") == Roles()
