"""Ordered classes: the splits use the order, a leaf answers its median, and scores are honest."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cartstudio import CartStudioError, Settings, grow, segments
from cartstudio.data.reading import read_pasted
from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.progress import Progress
from cartstudio.project.comparing import Comparison
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.growth import Recipe
from cartstudio.project.review import Review
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.wording.answer import action, column_bars
from cartstudio.wording.comparing import comparison_verdict
from cartstudio.wording.figures import review_chart
from cartstudio.wording.finding import score_line
from cartstudio.wording.outcomes import words_for

STEPS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
ORDERED = Settings(outcome="ordered")


def survey(rows=600, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "wait": random.normal(size=rows).round(2),
            "shop": random.choice(list("abcd"), rows),
            "w": random.integers(1, 4, rows),
        }
    )
    mood = -1.2 * frame.wait + (frame.shop == "a") + random.normal(size=rows)
    frame["y"] = np.array(STEPS)[np.searchsorted([-1.5, -0.5, 0.5, 1.5], mood)]
    frame.loc[::20, "y"] = "Don't know"
    return frame


def steps_of(answers):
    return pd.Series(answers).map({name: at for at, name in enumerate(STEPS)}).to_numpy(float)


def table_of(frame):
    return read_pasted(frame.to_csv(sep="\t", index=False))


@pytest.fixture(scope="module")
def tested():
    recipe = Recipe(table_of(survey()), "y", ORDERED, test=table_of(survey(400, seed=1)))
    return grow_project(recipe, Progress())


@pytest.mark.parametrize("weights", [None, "w"])
def test_it_splits_as_a_regression_tree_on_the_steps_and_answers_the_median(weights):
    frame = survey()
    plain = Settings(prune="none", max_depth=3, weights=weights)
    tree = grow(frame, "y", replace(plain, outcome="ordered"))
    steps = steps_of(frame.y)
    twin = grow(frame.assign(y=steps), "y", replace(plain, outcome="number"))
    leaves = tree.route(tree.encode(frame))
    assert tree.leaf_count == 8
    assert (leaves == twin.route(twin.encode(frame))).all()
    assert tree.importance == pytest.approx(twin.importance)
    answers = steps_of(tree.predict(frame))
    for leaf in tree.leaves:
        own = (leaves == leaf) & ~np.isnan(steps)
        written_out = np.repeat(steps[own], frame.w[own] if weights else 1)
        assert answers[own][0] == np.quantile(written_out, 0.5, method="inverted_cdf")


def test_chances_come_in_the_order_of_the_scale_and_agree_with_the_answer():
    frame = survey()
    tree = grow(frame, "y", ORDERED)
    chances = tree.predict_proba(frame)
    assert list(chances.columns) == STEPS
    assert chances.sum(axis=1).to_numpy() == pytest.approx(1)
    medians = (chances.cumsum(axis=1) >= 0.5 - 1e-9).idxmax(axis=1)
    assert (medians == tree.predict(frame)).all()


def test_answers_off_the_scale_are_left_out_and_told_apart_from_blanks(tested):
    frame = survey()
    frame.loc[1:3, "y"] = None
    tree = grow(frame, "y", ORDERED)
    told = " ".join(map(str, tree.notices))
    assert tree.rows[0] == 567
    assert "off its scale in 30 rows, which are left out: Don't know" in told
    assert "3 rows with a blank" in told
    assert "Left out, as off the scale: “Don't know”" in score_line(tested)


def test_the_score_is_that_of_the_unseen_rows_beside_the_best_guess(tested):
    test = survey(400, seed=1).query("y in @STEPS")
    truth = steps_of(test.y)
    off = np.abs(steps_of(tested.tree.predict(test)) - truth)
    known = steps_of(survey().query("y in @STEPS").y)
    guess = max(range(5), key=lambda step: np.mean(np.abs(known - step) <= 1))
    score = tested.assessment.score
    assert score.rows == len(test)
    assert (score.right, score.near, score.miss) == pytest.approx(
        (np.mean(off == 0), np.mean(off <= 1), off.mean())
    )
    assert score.near_baseline == pytest.approx(np.mean(np.abs(truth - guess) <= 1))
    assert score.near > score.near_baseline + 0.1


@pytest.mark.parametrize(("name", "taken"), [("Agree", STEPS[3:]), ("Disagree", STEPS[:2])])
def test_a_class_that_is_looked_for_takes_in_those_beyond_it(tested, name, taken):
    frame = survey().query("y in @STEPS")
    tree = tested.tree
    shares = frame.y.isin(taken).groupby(tree.route(tree.encode(frame))).mean()
    table = segments(tree, name).sort_values("leaf")
    assert table.share.to_numpy() == pytest.approx(shares.to_numpy())
    assert (table["likely from"] <= table.share).all() and (table.share <= table["likely to"]).all()

    project = tested.with_looking_for(name).with_cut_off(CutOff("share", 0.3))
    test = survey(400, seed=1).query("y in @STEPS")
    is_flagged = project.assessment.flagging.is_flagged[tree.route(tree.encode(test))]
    figures = {figure.key: figure.value for figure in Review.of(project).figures}
    assert figures["ppv"] == pytest.approx(test.y.isin(taken)[is_flagged].mean())
    assert figures["sensitivity"] == pytest.approx(is_flagged[test.y.isin(taken)].mean())


@pytest.mark.parametrize("tree_only", [False, True])
def test_it_is_saved_with_its_own_scale(tmp_path, tree_only):
    settings = replace(ORDERED, scale=STEPS[:0:-1], folds=2)
    project = grow_project(Recipe(table_of(survey()), "y", settings), Progress())
    save_project(tmp_path / "a.cart", project, View(), tree_only=tree_only)
    opened = open_project(tmp_path / "a.cart", Progress())[0]
    assert opened.tree.schema.target.classes == tuple(STEPS[:0:-1])
    assert opened.assessment.score == project.assessment.score
    assert (opened.tree.predict(survey()) == project.tree.predict(survey())).all()


def test_the_order_comes_from_numbers_ranges_or_a_categorical():
    frame = survey()[["wait", "shop"]]

    def labels(y, **settings):
        return grow(frame.assign(y=y), "y", replace(ORDERED, **settings)).schema.target.labels

    assert labels(np.resize([10, 2, 3], 600)) == (2, 3, 10)
    assert labels(np.arange(600.0), ranges=[9, 99]) == ("up to 9", "over 9 to 99", "over 99")
    assert labels(pd.Categorical(np.resize(list("xyz"), 600), list("zxy"), True)) == tuple("zxy")


@pytest.mark.parametrize(
    ("target", "settings", "complaint"),
    [
        ("shop", {}, "no known order"),
        ("shop", {"scale": ["a", "b", "typo"]}, "at least three steps"),
        ("y", {"scale": ["Agree", "Agree"]}, "each value given once"),
        ("y", {"method": "search"}, "only be grown by the method cart"),
        ("y", {"priors": "equal"}, "class shares"),
        ("y", {"duration": "w"}, "follow-up time"),
    ],
)
def test_what_has_no_meaning_is_refused(target, settings, complaint):
    with pytest.raises(CartStudioError, match=complaint):
        grow(survey(), target, replace(ORDERED, **settings))


def test_a_scale_is_plain_classes_unless_asked():
    assert "Don't know" in grow(survey(), "y").schema.target.classes


def test_a_median_between_two_commoner_classes_is_not_called_typical():
    steps = ["Too little", "About right", "Too much"]
    answers = np.repeat(steps * 2, [300, 80, 20, 70, 50, 80])
    frame = pd.DataFrame({"land": ["a"] * 400 + ["b"] * 200, "y": answers})
    tree = grow(frame, "y", Settings(outcome="ordered", groups=None))
    (smaller,) = np.flatnonzero(tree.rows == 200)
    told = words_for(tree).headlines(None).contrast(smaller, "land is b")
    assert "typically" not in told and "65% of cases" in told


@pytest.mark.parametrize("weights", [None, "w"])
def test_the_chart_of_sizes_shows_the_steps_off_that_the_score_gives(weights):
    recipe = Recipe(table_of(survey()), "y", replace(ORDERED, weights=weights))
    project = grow_project(recipe, Progress())
    score = project.assessment.score
    chart = review_chart(Review.of(project), "sizes")
    assert chart.mark[1] == pytest.approx(score.miss)
    assert f"{score.baseline_miss:.2f} steps off on unseen rows" in chart.readout(0)


def test_the_first_slide_shows_each_whole_mix(tested):
    tree = tested.tree
    bars = [bar for column in column_bars(tested) for bar in column.bars]
    assert {bar.size for bar in bars} == {1}
    assert [STEPS[np.searchsorted(np.cumsum(bar.mix), 0.5)] for bar in bars] == [
        bar.text for bar in bars
    ]
    for card in action(tested).cards:
        assert card.mix == pytest.approx(tree.counts[card.leaf] / tree.rows[card.leaf])


def test_it_is_compared_with_plain_classes_by_the_measure_of_each():
    frame, test = (each[each.y != "Don't know"] for each in (survey(), survey(400, seed=1)))
    plain, ordered = (
        grow_project(Recipe(table_of(frame), "y", settings, test=table_of(test)), Progress())
        for settings in (Settings(), replace(ORDERED, scale=(*STEPS[1:], STEPS[0])))
    )
    scale = ordered.tree.schema.target.classes
    assert plain.tree.schema.target.classes != scale
    offs = [
        np.abs([scale.index(a) - scale.index(b) for a, b in zip(said, test.y, strict=True)])
        for said in (plain.tree.predict(test), ordered.tree.predict(test))
    ]
    comparison = Comparison.of(plain, ordered)
    assert comparison.lead.misses == pytest.approx([each.mean() for each in offs])
    exact = np.mean(offs[1] == 0) - np.mean(offs[0] == 0)
    assert comparison.second_lead[1].gain == pytest.approx(exact)
    assert Comparison.of(ordered, plain).lead.gain == pytest.approx(-exact)
    differs = plain.tree.predict(frame) != ordered.tree.predict(frame)
    assert comparison.disagreeing.tolist() == np.flatnonzero(differs).tolist()
    verdict = comparison_verdict(comparison, ordered.tree)
    assert "steps off" in verdict and "right" in verdict


def test_three_steps_are_not_praised_for_being_within_one():
    recipe = Recipe(table_of(survey()), "y", replace(ORDERED, scale=tuple(STEPS[1:4])))
    assessment = grow_project(recipe, Progress()).assessment
    miss, exact = assessment.unseen().figures()
    assert (miss.key, exact.key) == ("miss", "exact")
    assert miss.low < miss.value == pytest.approx(assessment.score.miss)


def test_every_box_and_segment_of_the_web_page_shows_its_mix(tested, tmp_path):
    export(tested, View(), tmp_path / "page.html", ExportOptions(subject="page"))
    bars = (tmp_path / "page.html").read_text("utf-8").count('class="mix"')
    assert bars == tested.tree.size + tested.tree.leaf_count
