"""The samples' slides and reports in Polish, whose longer words must still show whole."""

import platformdirs
import pytest

from cartstudio.data.reading import read_table
from cartstudio.diagram.shapes import Label
from cartstudio.diagram.text import width_of
from cartstudio.export.options import ExportOptions
from cartstudio.export.pictures.report import Report
from cartstudio.export.pictures.table import PADDING, PageTable
from cartstudio.export.pictures.writing import first_page, pictures_of
from cartstudio.progress import Progress
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from cartstudio.project.view import View
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.ui.state.samples import SAMPLES
from cartstudio.wording import language
from cartstudio.wording.answer import action
from tests.export.pictures.test_pictures import assert_tidy, flattened

DECK = ExportOptions("deck", page="slide", appendix=True)
REPORT = ExportOptions("report", page="a4")


@pytest.fixture
def sample(qapp, monkeypatch, tmp_path):
    monkeypatch.setattr(platformdirs, "user_data_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(language, "_in_use", language.Language("pl", "pl_PL"))

    def grown(name):
        file = next(each for each in SAMPLES if each.path.stem == name).translated()
        recipe = Recipe(read_table(file.path), file.target, Settings(**file.settings))
        return grow_project(recipe, Progress())

    return grown


def texts_on(page):
    return [shape.text for shape, *_ in flattened(page.shapes) if isinstance(shape, Label)]


def test_the_text_under_the_cards_is_whole_with_a_cut_off_and_money(sample):
    project = sample("campaign").with_cut_off(CutOff("share", 0.4, value=120, cost=5))
    for options in (DECK, REPORT):
        page = first_page(project, View(), options, Progress())
        assert action(project).reach in " ".join(texts_on(page))
        assert_tidy(page)


@pytest.mark.parametrize("name", ["churn", "campaign", "subscriptions"])
def test_no_text_is_shortened_and_no_word_of_a_table_is_broken(sample, name):
    project = sample(name)
    for options in (DECK, REPORT):
        for page in pictures_of(project, View(), options, Progress()):
            assert not [text for text in texts_on(page) if "…" in text]
            if page.native and isinstance(table := page.native[0], PageTable):
                for heading, width in zip(table.lines[0], table.widths, strict=True):
                    widest = max(width_of(word, table.size, True) for word in heading.split())
                    assert widest <= width - 2 * PADDING


def test_a_wide_table_of_the_report_folds_its_headings_and_prints_whole(sample):
    html = Report.of(sample("subscriptions"), [], None, Progress()).html()
    assert "Wiersze <br>narastająco" in html
    assert "break-after: avoid" in html
    assert html.count("<table") == html.count('<table class="short">')
