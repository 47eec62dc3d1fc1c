"""The answer on one slide."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cartstudio.export.options import ExportOptions
from cartstudio.export.pictures.writing import first_page
from cartstudio.progress import Progress
from cartstudio.project.source import Origin
from cartstudio.project.view import View
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.wording.answer import action, column_bars, overall_label
from cartstudio.wording.profit import profit_sentence
from tests.export.pictures.test_pictures import assert_tidy, flattened, project_of
from tests.export.pictures.test_template import write_template
from tests.project.projects import chain_project, odd_project, random_project
from tests.project.test_segments import by_colour
from tests.tables import mixed_table, penguins

pytestmark = pytest.mark.usefixtures("qapp")


def members():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"plan": random.choice([*"abc"], 900), "age": random.integers(0, 9, 900).astype(float)}
    )
    amount = 40 * (frame["plan"] == "b") - 30 * (frame["age"] > 2) - 25 * (frame["age"] > 5)
    frame.loc[:59, "age"] = np.nan
    return frame.assign(y=amount + random.normal(0, 3, 900))


@pytest.mark.parametrize("outcome", ["number", "classes"])
def test_each_bar_is_the_outcome_of_the_rows_that_its_label_names(outcome):
    frame = members()
    amounts = frame["y"] if outcome == "number" else frame["y"] > -10
    if outcome == "classes":
        frame["y"] = np.where(amounts, "yes", "no")
    columns = {each.name: each.bars for each in column_bars(project_of(frame, outcome=outcome))}
    assert {bar.label: bar.size for bar in columns["Plan"]} == pytest.approx(
        amounts.groupby(frame["plan"]).mean().to_dict()
    )
    assert columns["Plan"][0].label == "b"
    ages = pd.cut(frame["age"], [-1, 2, 5, 9])
    assert [bar.label for bar in columns["Age"]] == ["≤ 2", "3 to 5", "≥ 6", "is blank"]
    assert [bar.size for bar in columns["Age"]] == pytest.approx(
        amounts.groupby(ages, dropna=False, observed=True).mean().tolist()
    )


def test_bars_never_say_the_opposite_of_the_split_that_they_come_from():
    random = np.random.default_rng(0)
    is_summer = random.random(900) < 0.5
    is_early = random.random(900) < np.where(is_summer, 0.8, 0.1)
    price = np.where(is_summer, 200 - 50 * is_early, 60) + random.normal(0, 3, 900)
    season = np.where(is_summer, "summer", "winter")
    frame = pd.DataFrame({"season": season, "booked": np.where(is_early, "early", "late")})
    assert price[is_early].mean() > price[~is_early].mean()
    first, second = column_bars(project_of(frame.assign(y=price), outcome="number"))
    assert (first.among, second.among) == ("", "where Season is summer")
    assert {bar.label: round(bar.size, -1) for bar in second.bars} == {"late": 200, "early": 150}


def test_a_group_of_a_few_rows_has_no_bar():
    frame = members()
    frame.loc[100:102, "plan"] = "rare"
    columns = {each.name: each.bars for each in column_bars(project_of(frame, outcome="number"))}
    assert {bar.label for bar in columns["Plan"]} == {*"abc"}


def test_a_tree_without_rows_says_which_rows_its_bars_are_among():
    alone = replace(project_of(members(), outcome="number"), source=Origin())
    assert sorted(bool(each.among) for each in column_bars(alone)) == [False, True]


def test_many_classes_have_a_card_each():
    cards = action(project_of(penguins(), "species")).cards
    assert sorted(card.answer for card in cards) == ["Adelie", "Chinstrap", "Gentoo"]


def test_a_tree_of_one_box_shows_its_figure_and_the_columns_that_were_tried():
    told = action(project_of(by_colour(red=(100, 20), blue=(100, 20))))
    assert [(card.figure, card.rows) for card in told.cards] == [("20%", "200 rows")]
    assert "Columns it could use: Colour." in told.reach


def test_the_slide_gives_the_profit_when_each_row_has_its_own_value():
    frame = by_colour(red=(100, 80), blue=(300, 30))
    project = project_of(frame.assign(bill=100 + np.arange(400) % 7))
    project = project.with_cut_off(CutOff("profit", cost=30, value_column="bill"))
    assert action(project).reach.endswith(
        profit_sentence(project.assessment.profit_curve.stop_profit)
    )


def test_no_segment_below_the_average_is_suggested_to_fill_the_usual_share():
    project = project_of(by_colour(red=(60, 54), blue=(100, 12), grey=(840, 84)), prune="none")
    assert project.segments.rows.tolist() == [60, 100, 840]
    assert action(project).reach.startswith("The top segment holds 60 rows")


def test_long_and_short_negative_bars_keep_their_figures_before_the_overall_line():
    sizes = [300, 300, 400]
    amounts = np.repeat([-100, -20, 120], sizes) + np.arange(1000) % 7
    frame = pd.DataFrame({"age": np.repeat([20, 40, 60], sizes), "y": amounts})
    project = project_of(frame, outcome="number")
    page = first_page(project, View(), ExportOptions("deck", page="slide"), Progress())
    texts = [bar.text for bar in column_bars(project)[0].bars if bar.size < 0]
    places = {}
    for shape, rect, _ in flattened(page.shapes):
        places.setdefault(getattr(shape, "text", ""), rect)
    line = places[overall_label(project.segments)].center().x()
    assert [places[text].right() < line for text in texts] == [True, True]
    assert_tidy(page)


def test_nothing_overlaps_on_any_page_or_template(tmp_path):
    question = "Thinking of the last twelve months, " * 4 + "where did you mostly live?"
    wordy = members().rename(columns={"plan": question})
    wordy[question] = "Somewhere in the far north of the province of " + wordy[question]
    projects = [
        project_of(wordy, outcome="number"),
        project_of(mixed_table(0, rows=300, classes=3), prune="none"),
        *map(random_project, range(4)),
        odd_project(),
        chain_project(40),
    ]
    template = write_template(tmp_path / "ours.potx")
    for options in (
        ExportOptions("deck", page="slide"),
        ExportOptions("deck", page="slide", template=template),
        ExportOptions("report", page="letter", greyscale=True),
    ):
        for project in projects:
            assert_tidy(first_page(project, View(), options, Progress()))
