import threading

import pytest

from cartstudio.export.formats import export
from cartstudio.export.options import ExportOptions
from cartstudio.export.pictures.paper import page_image
from cartstudio.export.pictures.report import Report
from cartstudio.export.pictures.writing import pictures_of
from cartstudio.progress import Progress
from cartstudio.project.view import View
from tests.export.pictures.test_deck import FINDING
from tests.export.pictures.test_pictures import text_of

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.mark.parametrize("suffix", [".html", ".pdf"])
def test_the_report_has_the_same_with_the_roc_curve(churn, tmp_path, suffix):
    export(churn, View(), path := tmp_path / f"report{suffix}", ExportOptions("report"))
    for words in (FINDING, "Segments", "Lift", "Gains", "ROC curve", "Breiman"):
        assert words in text_of(path)


def test_a_report_opens_with_the_answer_and_ends_on_no_stray_page(churn):
    options = ExportOptions("report", page="a4")
    pictures = pictures_of(churn, View(), options, Progress())
    assert pictures[0].title == FINDING
    for lines in range(28, 42, 2):  # The text ends just before a page does, and just after.
        report = Report("", pictures[:1], "<p>A line of text</p>" * lines)
        image = page_image(report.pages(Progress())[-1], pictures[0], 200)
        inked = [y for y in range(image.height()) if image.pixelColor(12, y).name() != "#ffffff"]
        assert inked[-1] > image.height() / 5


def test_a_long_report_is_laid_out_on_a_worker_without_a_warning(large, tmp_path, qtlog):
    path = tmp_path / "report.pdf"
    worker = threading.Thread(target=export, args=(large, View(), path, ExportOptions("report")))
    worker.start()
    worker.join()
    assert path.exists()
    assert not qtlog.records
