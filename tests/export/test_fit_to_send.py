"""What leaves the program can be read without the window beside it."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from cartstudio.export.pictures.flowing import flowed
from cartstudio.export.pictures.paper import pdf_bytes
from cartstudio.progress import Progress
from cartstudio.wording.finding import headline, score_line
from cartstudio.wording.methods import methods_paragraph
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.report import data_lines
from cartstudio.wording.segments import segment_cells
from tests.export.pictures.test_pictures import project_of, text_of


def test_a_trial_names_its_arm_and_gives_a_journal_its_interval():
    at = np.arange(400)
    frame = pd.DataFrame({"arm": np.where(at % 2, "B", "A"), "x": at // 20 % 3, "w": 1 + at // 200})
    frame["y"] = np.where(at // 2 % 10 < np.where(at % 2, 7, 3), "yes", "no")
    project = project_of(frame, treatment="arm", control="A", weights="w")
    assert headline(project).startswith("“Arm = B” raises")
    assert headline(project).endswith("), by weight")
    assert "points (95% CI +" in methods_paragraph(project)
    assert "likely" not in methods_paragraph(project)
    assert " ".join(segment_cells(project.segments, 0)).count("points") == 1


def test_a_scale_with_one_common_answer_is_scored_by_its_ranking():
    at = np.arange(1000)
    answers = np.where(at // 2 % 10 < 7, "mid", np.where(at % 2, "high", "low"))
    frame = pd.DataFrame({"x": np.where(at % 2, "a", "b"), "y": answers})
    project = project_of(frame, outcome="ordered", scale=["low", "mid", "high"])
    assert score_line(project).startswith("It ranks a case of")
    assert "0.30 steps off on average (guessing: 0.30)" in score_line(project)
    assert words_for(project.tree).method_title("CART") == "CART with ordered classes"


def test_no_row_of_a_table_is_broken_across_pages(qapp, tmp_path):
    size = SimpleNamespace(width=600, height=400)
    rows = "<tr><td>opens<br>a<br>b<br>c<br>closes</td></tr>" * 12
    html = f"<table cellpadding=3><thead><tr><th>Who</th></tr></thead>{rows}</table>"
    pages = flowed(html, "", size, Progress())
    assert len(pages) > 2
    for page in pages:
        (path := tmp_path / "page.pdf").write_bytes(pdf_bytes([page], size, "", Progress()))
        text = text_of(path)
        assert "Who" in text
        assert text.count("opens") == text.count("closes") > 0


@pytest.mark.parametrize(
    ("opening", "rows"), [("<p>opens</p>", 3), ("<h2>opens</h2><p>a</p><p>b</p>", 7)]
)
def test_a_caption_or_a_short_section_is_on_the_page_of_its_table(qapp, tmp_path, opening, rows):
    size = SimpleNamespace(width=600, height=500)
    table = f"<table cellpadding=3>{'<tr><td>row</td></tr>' * rows}</table>"
    for lines in range(7, 15):
        html = f"{'<p>text</p>' * lines}{opening}{table}<h2>Next</h2>{'<p>text</p>' * 6}"
        pages = flowed(html, "", size, Progress())
        (path := tmp_path / "t.pdf").write_bytes(pdf_bytes(pages, size, "", Progress()))
        for text in (page.extract_text() for page in PdfReader(path).pages):
            assert text.count("row") == rows * ("opens" in text)


def test_a_question_is_set_apart_in_the_list_of_columns():
    frame = pd.DataFrame({"Do you smoke?": ["a", "b"] * 50, "y": ["yes", "no"] * 50})
    assert data_lines(project_of(frame))[-1] == "Columns it could use: “Do you smoke?”."
