"""A screening rule's sentence, counts, measures, figure and methods all agree."""

import math
from dataclasses import replace

import pytest

from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.export.pictures.writing import pictures_of
from cartstudio.progress import Progress
from cartstudio.project.review import Review
from cartstudio.project.screening import Screening
from cartstudio.project.source import Origin
from cartstudio.project.view import View
from cartstudio.tree.core.intervals import ratio_of_shares
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.wording.figures import figure_cells
from cartstudio.wording.methods import journal_text, methods_paragraph
from cartstudio.wording.screening import rule_sentence
from tests.export.pictures.test_deck import plans
from tests.export.pictures.test_pictures import assert_tidy, flattened, project_of, text_of
from tests.export.test_one_figure import customers

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture(scope="module")
def screened():
    return project_of(plans()).with_cut_off(CutOff.parse("find 90%"))


@pytest.mark.parametrize("holdout", [0, 0.4])
def test_the_windows_figures_follow_from_the_whole_counts(holdout):
    grown = project_of(customers()[:130], holdout=holdout, leaves=6)
    for cut_off in ("10%", "35%", "100%", *(f"find {share}%" for share in range(50, 100, 7))):
        project = grown.with_cut_off(CutOff.parse(cut_off))
        screening = Screening.of(project)
        hits, alarms, missed, passed = screening.unseen
        assert sum(screening.unseen) == project.assessment.score.rows
        figures = {figure.key: figure.value for figure in screening.figures}
        sensitivity = hits / (hits + missed)
        assert figures["sensitivity"] == pytest.approx(sensitivity)
        assert figures["specificity"] == pytest.approx(passed / (passed + alarms))
        assert project.assessment.flagging.catch.recall == pytest.approx(sensitivity)
        if alarms:
            assert figures["positive_lr"] == pytest.approx(sensitivity * (passed + alarms) / alarms)
        if project.cut_off.by == "recall":
            assert sensitivity >= project.cut_off.amount
        methods = methods_paragraph(project)
        assert f"{hits} of {hits + missed} with yes were flagged" in methods
        for key in ("sensitivity", "specificity"):
            value, interval = figure_cells(Review.of(project))[key][2:]
            assert f"{value} ({interval})" in methods.replace("95% CI ", "")


def test_a_ratio_has_the_interval_of_the_log_method():
    reach = math.exp(1.96 * math.sqrt(1 / 38 - 1 / 41 + 1 / 36 - 1 / 72))
    ratio = 38 / 41 / 0.5
    expected = ratio, ratio / reach, ratio * reach
    assert ratio_of_shares(38 / 41, 41, 0.5, 72) == pytest.approx(expected, rel=1e-4)
    value, low, high = ratio_of_shares(0.8, 20, 0, 50)
    assert 1 < low < value == high == math.inf
    value, low, high = ratio_of_shares(0, 20, 0.5, 50)
    assert 0 == value == low < high < 1


def test_the_rule_is_told_the_shorter_way(screened):
    def told(cut_off):
        return rule_sentence(screened.with_cut_off(CutOff.parse(cut_off)).assessment.flagging)

    assert told("15%") == "The rule flags a row for y = yes if Plan is a."
    assert told("find 90%") == "The rule flags a row for y = yes unless Plan is c."
    assert told("100%") == "The rule flags every row."


def test_the_figure_marks_the_flagged_leaves_and_the_report_has_the_tables(screened, tmp_path):
    (figure,) = pictures_of(screened, View(), ExportOptions("figure"), Progress())
    assert_tidy(figure)
    heavy = [each for each, *_ in flattened(figure.shapes) if getattr(each, "stroke_width", 0) == 2]
    assert len(heavy) == screened.assessment.flagging.count == 2
    export(screened, View(), tmp_path / "a.html")
    for words in ("unless Plan is c", "1,000 unseen rows", "Negative likelihood ratio"):
        assert words in text_of(tmp_path / "a.html")


def test_a_tree_without_rows_gives_only_the_training_counts(screened):
    text = journal_text(replace(screened, source=Origin()))
    assert "Flagged\t220\t280\t500\nNot flagged\t20\t480\t500" in text
    assert "1,000 training rows" in text
    assert "unseen" not in text
