"""The web page answers as the tree does, reaches nothing, and keeps users' text as text."""

import base64
import hashlib

import numpy as np
import pandas as pd
import pytest

from cartstudio.batch import main
from cartstudio.export.rows.classifying import classify_file
from cartstudio.tree.explain.leaves import leaf_number
from tests.export.code.answers import ANSWERS, classes, classified, unpruned
from tests.export.code.engines import raw_rows
from tests.export.code.test_one_answer import styled
from tests.export.code.test_prepared_columns import CONDITIONS, PREPARATIONS, check_prepared
from tests.export.web.browser import Parsed, evaluated, in_page, page_of, records_of
from tests.local_styles import STYLES
from tests.project.projects import bare_project, project_from
from tests.tables import penguins
from tests.tree.test_fans import FLIPPER, birds, cut

pytestmark = pytest.mark.usefixtures("qapp")


def predicted(project, rows):
    return evaluated(project, f"{records_of(rows)}.map(predict)")


@pytest.mark.parametrize(
    ("target", "settings"),
    [
        ("species", {}),
        ("species", {"blanks": "surrogates"}),
        ("species", {"method": "c4.5"}),
        ("body_mass_g", {"blanks": "surrogates"}),
    ],
)
def test_predict_is_the_trees_own_with_blanks_and_unseen_values(target, settings, tmp_path):
    penguins().to_csv(tmp_path / "a.csv", index=False)
    project = project_from(tmp_path / "a.csv", target, prune="none", folds=2, **settings)
    tree = project.tree
    rows = penguins().drop(columns=target).astype({"island": object})
    rows.loc[::7, "island"] = "Atlantis"
    rows = rows.mask(np.random.default_rng(0).random(rows.shape) < 0.25)
    found = predicted(project, rows)
    assert [each["prediction"] for each in found] == tree.predict(rows).tolist()
    rows.to_csv(tmp_path / "new.csv", index=False)
    leaves = classify_file(project, tmp_path / "new.csv").leaves
    assert [each["leaf"] for each in found] == [leaf_number(tree, leaf) for leaf in leaves]
    assert len(set(leaves)) > 5
    assert (tree.nodes["test_count"] > 1).any() == ("blanks" in settings)


@pytest.mark.parametrize("at", range(len(STYLES)))
def test_values_are_read_in_the_training_files_style(at, tmp_path):
    project, new = styled(at, STYLES[at], tmp_path)
    rows = STYLES[at].rows(new)
    assert in_page(project, rows) == [(each, None) for each in project.tree.predict(rows)]


@pytest.mark.parametrize("at", range(0, len(PREPARATIONS), 2))
def test_prepared_columns_are_made_from_raw_ones(at, tmp_path):
    condition = CONDITIONS[(at + 2) % len(CONDITIONS)]
    project = check_prepared(in_page, tmp_path, at, PREPARATIONS[at], [condition])
    asked = evaluated(project, "RULE.values.map((value) => value.inputs)")
    assert set(page_of(project).values_of("data-column")) == {n for names in asked for n in names}


def test_messy_rows():
    project = project_from(ANSWERS / "messy_train.csv", "Outcome")
    found = in_page(project, raw_rows(ANSWERS / "messy_new.csv"))
    assert classes(found) == classified(project, ANSWERS / "messy_new.csv")


def test_ticked_options_share_one_field(tmp_path):
    random = np.random.default_rng(0)
    options = np.array(["Email", "Post", "Phone", "Text"])
    said = [";".join(options[random.random(4) < 0.5]) for _ in range(200)]
    answers = [f"{'Post' in each}, {'Text' in each}" for each in said]
    pd.DataFrame({"ways": said, "y": answers}).to_csv(tmp_path / "a.csv", index=False)
    project = unpruned(tmp_path / "a.csv")
    assert project.tree.schema.columns[project.tree.used_columns[0]].reading.tick
    assert page_of(project).values_of("data-column") == ["ways"]
    assert classes(in_page(project, pd.DataFrame({"ways": said}))) == answers


def test_a_path_stops_at_a_value_that_is_lacking_or_unreadable():
    frame = pd.DataFrame({"a": [1, 1, 1, 9, 9], "b": [1, 1, 1, 1, 9], "y": list("pppqr")})
    project = bare_project(frame)
    partly = evaluated(project, "follow({a: '9'}, (name) => name === 'a')")
    assert (partly["path"], partly["wanted"], partly["leaf"]) == ([0, 2], ["b"], None)
    assert evaluated(project, "predict({a: 9, b: '9'})") == {"prediction": "r", "leaf": 3}
    assert evaluated(project, "predict({a: 1, b: 'soon'})") == {"prediction": None, "leaf": None}


def test_a_split_at_several_cuts_is_drawn_as_one():
    project = cut(birds(leaves=1), 0, FLIPPER, [190, 210])
    page = page_of(project)
    drawn = [each for each in page.values_of("id") if each.startswith("node")]
    assert drawn == ["node0", "node1", "node3", "node4"]
    rows = pd.DataFrame({"flipper_length_mm": [190, 191, 210, 211]})
    assert [each["leaf"] for each in predicted(project, rows)] == [1, 2, 2, 3]


def test_users_text_stays_text():
    texts = ["</script><img src=x>", "<!--<script>", "\"'&amp;\\", "__proto__", "a\u2028b"]
    frame = pd.DataFrame({texts[0]: texts * 2, "y": texts[::-1] * 2})
    project = bare_project(frame)
    page = page_of(project)
    assert len(page.scripts) == 2
    assert "img" not in dict(page.elements)
    assert set(texts) <= set(page.values_of("value"))
    assert classes(in_page(project, frame)) == frame["y"].tolist()


def test_the_batch_command_writes_a_page_that_may_reach_nothing(tmp_path, capsys):
    penguins().to_csv(tmp_path / "a.csv", index=False)
    asked = ["grow", str(tmp_path / "a.csv"), "--target", "species", "--subject", "page"]
    assert main([*asked, "--title", "Birds", "-o", str(tmp_path / "a.html")]) == 0
    page = Parsed((tmp_path / "a.html").read_text(encoding="utf-8"))
    assert page.texts.count("Birds") == 2
    (policy,) = [each["content"] for _, each in page.elements if "http-equiv" in each]
    assert policy.startswith("default-src 'none'; ")
    for script in page.scripts:
        assert base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() in policy
    assert not page.values_of("src")
    assert all(link.startswith("#") for link in page.values_of("href"))
    segments = [each for each in page.values_of("id") if each[-1].isdigit() and "segment" in each]
    assert len(segments) == len(page.values_of("data-answer")) > 2
    assert main([*asked, "-o", str(tmp_path / "a.png")]) != 0
    assert "A web page is written as .html." in capsys.readouterr().err
