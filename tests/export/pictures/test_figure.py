import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from PySide6.QtGui import QImage

from cartstudio import CartStudioError
from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.export.pictures.svg import svg_text
from cartstudio.export.pictures.writing import pictures_of
from cartstudio.progress import Progress
from cartstudio.project.view import View
from tests.export.pictures.test_pictures import assert_tidy, project_of, text_of
from tests.project.projects import project_from

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.mark.parametrize(("dpi", "pixels"), [(300, 1004), (600, 2008)])
def test_a_figure_has_its_width_in_every_format(churn, tmp_path, dpi, pixels):
    for suffix in ("png", "pdf", "svg"):
        export(churn, View(), tmp_path / f"a.{suffix}", ExportOptions("figure", width=85, dpi=dpi))
    image = QImage(tmp_path / "a.png")
    assert (image.width(), round(image.dotsPerMeterX() * 0.0254)) == (pixels, dpi)
    (page,) = PdfReader(tmp_path / "a.pdf").pages
    assert page.mediabox.width / 72 * 25.4 == pytest.approx(85, abs=0.2)
    drawing = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert drawing.get("width") == "85mm"
    assert all(text.get("textLength") for text in drawing.findall(".//{*}text"))


@pytest.mark.parametrize("title", [None, "Figure 2"])
def test_a_figure_has_class_counts_no_footnote_and_only_its_own_title(churn, tmp_path, title):
    options = ExportOptions("figure", title=title)
    export(churn, View(), tmp_path / "a.svg", options)
    text = text_of(tmp_path / "a.svg")
    for counts in ("no: 760", "yes: 240", "no: 30", "yes: 120"):
        assert counts in text
    assert "What predicts" not in text
    assert "had not seen" not in text
    assert ("Figure 2" in text) == bool(title)
    assert_tidy(*pictures_of(churn, View(), options, Progress()))


def figure_text(project, view, **options):
    (picture,) = pictures_of(project, view, ExportOptions("figure", **options), Progress())
    assert_tidy(picture)
    text = " ".join(" ".join(ElementTree.fromstring(svg_text(picture)).itertext()).split())
    assert not re.search(r"…|\+\d+ more", text)
    return text


@pytest.mark.parametrize("sideways", [False, True])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_figure_cuts_no_question_value_or_class(sideways, classes):
    question = "Thinking of the last twelve months, " * 4 + "where did you mostly live?"
    places = [f"Somewhere in the province numbered {at}" for at in range(18)]
    answers = [f"Would on the whole rather agree with statement {at}" for at in range(classes)]
    rows = [(place, answers[at % classes]) for at, place in enumerate(places)]
    project = project_of(pd.DataFrame(rows * 20, columns=[question, "y"]))
    text = figure_text(project, View(sideways=sideways))
    assert all(each in text for each in (question, *places, *answers))


def test_a_figure_of_a_branch_says_how_it_is_reached(churn):
    (node,) = np.flatnonzero(~churn.tree.is_leaf)[1:]
    assert "Where Plan is c or b" in figure_text(churn, View(selected=int(node)), scope="branch")


def test_a_surveys_figure_is_whole(shared):
    path = shared / "faults-2.0/exports/survey_figure.sav"
    text = figure_text(project_from(path, "Should abortion be banned?"), View())
    assert "PE, SK, MB, AB, NB, NL" in text
    assert "Not very important, Somewhat important" in text


def test_a_figure_that_could_not_be_read_is_refused(churn, tmp_path):
    with pytest.raises(CartStudioError, match="under 5 points"):
        export(churn, View(), tmp_path / "a.png", ExportOptions("figure", width=30))
    with pytest.raises(CartStudioError, match="30 to 500 millimetres"):
        ExportOptions("figure", width=float("nan"))
