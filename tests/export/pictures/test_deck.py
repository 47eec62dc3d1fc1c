import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pptx import Presentation

from cartstudio import __version__
from cartstudio.diagram.shapes import Group
from cartstudio.diagram.theme import LIGHT
from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.export.pictures.page import PageFormat, TitledPage
from cartstudio.export.pictures.writing import pictures_of
from cartstudio.progress import Progress
from cartstudio.project.source import Origin
from cartstudio.project.view import View
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.wording.answer import action
from cartstudio.wording.finding import headline
from cartstudio.wording.methods import methods_paragraph
from tests.export.pictures.test_pictures import assert_tidy, project_of, text_of
from tests.tables import penguins

pytestmark = pytest.mark.usefixtures("qapp")
DECK = ExportOptions("deck")
FINDING = "y is yes in 80% of cases where Plan is a, against 24% overall"
WITH_APPENDIX = replace(DECK, appendix=True)


def plans():
    """Of 240 who say yes, 120 are among the 150 rows of plan a."""
    counts = {"a": (120, 30), "b": (100, 250), "c": (20, 480)}
    rows = [(plan, y) for plan, (yes, no) in counts.items() for y in ["yes"] * yes + ["no"] * no]
    return pd.DataFrame(rows, columns=["plan", "y"])


@pytest.fixture(scope="module")
def prices():
    price = np.repeat([100, 500], [150, 50]) + np.tile(np.arange(-12, 13), 8)
    return project_of(pd.DataFrame({"size": [1] * 150 + [2] * 50, "y": price}), outcome="number")


def deck_of(project, folder, options=DECK):
    export(project, View(), folder / "deck.pptx", options)
    return Presentation(folder / "deck.pptx")


def cells_of(slide):
    (table,) = (shape.table for shape in slide.shapes if shape.has_table)
    return [[cell.text for cell in row.cells] for row in table.rows]


def series_of(slide):
    (chart,) = (shape.chart for shape in slide.shapes if shape.has_chart)
    return {series.name: list(series.values) for series in chart.plots[0].series}


def titles_of(deck):
    return [slide.shapes.title.text for slide in deck.slides]


def test_a_deck_has_the_answer_tree_segments_gains_and_checks_as_native_objects(churn, tmp_path):
    named = churn.with_segment_name(churn.segments.key(0), "<b>R&D")
    answer, tree, segments, gains, checks = slides = deck_of(named, tmp_path).slides
    assert answer.shapes.title.text == FINDING
    assert {"<b>R&D", "80%", "150 rows", "24% overall"} <= {*answer.element.xpath("//a:t/text()")}
    assert "3.3×" in tree.element.xpath("//a:t/text()")
    assert cells_of(segments)[1][:4] == ["1", "<b>R&D: Plan is a", "150", "80%"]
    assert "15% of rows hold 50% of all yes" in gains.shapes.title.text
    assert series_of(gains)["Tree"] == pytest.approx(churn.assessment.gains.found)
    assert series_of(gains)["Cut-off"] == pytest.approx([0.5])
    assert "hidden in turn" in dict(cells_of(checks))["The test"]
    assert not any(slide.element.xpath("//p:pic") for slide in slides)
    assert not re.search("Gini|Breiman", text_of(tmp_path / "deck.pptx"))


def test_the_appendix_has_the_plot_and_the_method(churn, tmp_path):
    *_, plot, method = deck_of(churn, tmp_path, WITH_APPENDIX).slides
    assert plot.shapes.title.text == "Appendix: y by Plan"
    assert " ".join(text for _, text in cells_of(method)) == methods_paragraph(churn)


def test_a_large_tree_keeps_to_five_slides_and_no_title_comes_twice(large, tmp_path):
    brief = titles_of(deck_of(large, tmp_path))
    assert len(brief) <= 5
    assert "see branch" not in text_of(tmp_path / "deck.pptx")
    whole = titles_of(deck_of(large, tmp_path, WITH_APPENDIX))
    assert "see branch 1" in text_of(tmp_path / "deck.pptx")
    assert whole[: len(brief)] == brief
    assert all(title.startswith("Appendix: ") for title in whole[len(brief) :])
    assert len(set(whole)) == len(whole)


def test_the_master_is_16_by_9_throughout(churn, tmp_path):
    deck = deck_of(churn, tmp_path)
    assert deck.slide_width * 9 == deck.slide_height * 16
    assert not deck.element.xpath("p:sldSz/@type")
    for part in (deck.slide_master, *deck.slide_layouts):
        right = max(shape.left + shape.width for shape in part.placeholders)
        assert 0.9 < right / deck.slide_width <= 1


def test_the_reach_follows_the_cut_off_and_never_flatters(churn):
    assert action(churn.with_cut_off(CutOff("share", 0.5))).reach == (
        "The top 2 segments hold 500 rows (50%). Reaching them finds 92% of the cases where y is "
        "yes on rows it had not seen: 1.8 times as many as a random pick."
    )
    noisy = plans().assign(noise=np.random.default_rng(0).random(1000))
    overgrown = project_of(noisy, prune="none").with_cut_off(CutOff("share", 0.15))
    flagging = overgrown.assessment.flagging
    assert flagging.catch.recall < flagging.training_catch.recall - 0.1
    assert f"finds {flagging.catch.recall:.0%} of" in action(overgrown).reach
    noise = project_of(noisy.drop(columns="plan"), prune="none")
    assert headline(noise) == "The tree predicts y no better than chance"
    assert not any(card.is_taken for card in action(noise).cards)


@pytest.mark.parametrize("cut_off", [None, CutOff("share", 0.2)])
def test_every_slide_gives_the_same_reach(churn, tmp_path, cut_off):
    deck_of(churn.with_cut_off(cut_off), tmp_path)
    told = " ".join(text_of(tmp_path / "deck.pptx").split())
    assert set(re.findall(r"(?:finds?|hold) (?:about )?(\d+)%", told)) == {"50"}


def test_a_numbers_top_segments_are_summed_up():
    size = np.repeat([1, 2, 3, 4], [880, 100, 20, 50])
    price = np.array([0, 100, 200, 900, np.nan])[size] + np.tile([-1, 1], 525)
    project = project_of(pd.DataFrame({"size": size, "y": price}), outcome="number")
    reach = action(project).reach
    assert reach.startswith("These 120 rows (12%) have an average of 31")
    assert reach.endswith(f"They make up {38_000 / 126_000:.0%} of the total.")
    assert "50 rows with no outcome were left out" in methods_paragraph(project)


def test_a_number_has_its_means_and_its_predictions_against_the_truth(prices, tmp_path):
    answer, _, segments, chart, *_, method = deck_of(prices, tmp_path, WITH_APPENDIX).slides
    assert answer.shapes.title.text.startswith("y averages 500 where Size is 2")
    assert cells_of(segments)[1][2:4] == ["50", "500"]
    averages = series_of(chart)["Tree"]
    assert 2 <= len(averages) <= len(prices.source.data.outcomes) / 20
    assert (min(averages), max(averages)) == pytest.approx((100, 500), abs=5)
    assert "mean absolute error" in dict(cells_of(method))["Validation"]
    export(prices, View(), tmp_path / "a.html")
    assert "Predicted against actual" in text_of(tmp_path / "a.html")
    export(prices, View(), tmp_path / "a.svg", ExportOptions("figure"))
    assert "150 rows" in text_of(tmp_path / "a.svg")


@pytest.mark.parametrize("kind", ["classes", "root", "no rows"])
def test_a_deck_without_gains_leaves_them_out(churn, tmp_path, kind):
    project = {
        "classes": lambda: project_of(penguins(), "species", leaves=4),
        "root": lambda: churn.of(churn.growth, 0).with_looking_for(""),
        "no rows": lambda: replace(churn, source=Origin(saved_score=churn.assessment.score)),
    }[kind]()
    slides = deck_of(project, tmp_path).slides
    assert len(slides) == 4
    assert len(cells_of(slides[2])) == project.tree.leaf_count + 1


def test_a_long_table_runs_on_in_order_and_says_what_it_leaves_out(large, tmp_path):
    deck = deck_of(large, tmp_path, WITH_APPENDIX)
    slides = [s for s in deck.slides if s.shapes.title.text.startswith("Appendix: The rules")]
    ranks = [int(cells[0]) for slide in slides for cells in cells_of(slide)[1:]]
    assert len(slides) > 1
    assert ranks == list(range(1, len(ranks) + 1))
    assert slides[-1].shapes.title.text.endswith(f"to {ranks[-1]} of {large.tree.leaf_count})")
    assert all(s.top + s.height <= deck.slide_height for slide in slides for s in slide.shapes)


def test_nothing_overlaps_on_the_slides_that_a_deck_adds(churn):
    answer, tree, segments, _, checks = pictures_of(
        churn, View(), replace(DECK, page="slide"), Progress()
    )
    for page in (answer, tree, segments, checks):
        assert_tidy(page)


def test_the_methods_say_what_was_done(churn):
    text = methods_paragraph(churn)
    for words in ("1,000 rows: 760 no and 240 yes", "Gini", "10-fold", "85.0%", __version__):
        assert words in text
    assert "by hand" not in text
    assert "size was chosen by hand" in methods_paragraph(churn.of(churn.growth, 1))
    text = methods_paragraph(project_of(plans(), method="c4.5", holdout=0.2, seed=7))
    for words in ("C4.5", "gain ratio", "factor of 0.25", "200 rows held out", "seed 7"):
        assert words in text


def test_the_legend_tells_of_bars_in_the_boxes_only_if_they_are_drawn(tmp_path):
    at = np.arange(320)
    frame = pd.DataFrame({f"Rooms {bit}": at // 2**bit % 2 + 5 for bit in range(4)})
    for leaves, has_bars in ((2, True), (16, False)):
        deck_of(project_of(frame.assign(y=at % leaves * 1000.5), outcome="number"), tmp_path)
        assert ("Bars: the middle" in text_of(tmp_path / "deck.pptx")) == has_bars


def test_no_title_ends_on_a_lone_word(prices, tmp_path):
    paper = PageFormat.sized(1280, 720, 28).with_tall_title()
    for count in range(10, 24):
        page = TitledPage.of(paper, LIGHT, "word " * count + "end", Group([]), "")
        assert not any(getattr(shape, "text", "") == "end" for shape in page.shapes)
    options = replace(DECK, title="word " * 15 + "end")
    assert titles_of(deck_of(prices, tmp_path, options))[0].endswith("word\N{NO-BREAK SPACE}end")
