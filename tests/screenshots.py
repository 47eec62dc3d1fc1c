"""Draws the manual's pictures from the real window, by following the manual's own examples."""

import gc
import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cartstudio.ui.pages.segments.cut_off_fields import Amount
from cartstudio.ui.state.samples import SAMPLES
from tests.ui.user import Key, User

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"
CHURN = SAMPLES[0]


def save(user, name, widget=None):
    QTest.qWait(400)  # A plot that has changed size is redrawn once it rests.
    (widget or user.space).grab().save(str(FOLDER / f"{name}.png"))


def draw_pages(user):
    user.open(CHURN.path)
    save(user, "data")
    user.press(CHURN.target)
    user.click_place(100, 2.5)
    user.press("Try it")
    save(user, "tree")
    user.key(Key.Key_Escape)
    user.click_node(0)
    save(user, "box", user.box_card())
    user.key(Key.Key_Escape)
    amount = user.page("Segments").findChild(Amount)
    user.type(amount, "15", enter=True)
    save(user, "segments")
    user.page("Check")
    save(user, "check")
    user.page("Segments")
    user.press("Make a call list…")
    page = user.page("Score")
    user.press(f"Or score the rows of {CHURN.file}")
    user.click_cell(page.results.grid, 0)
    save(user, "score")
    user.page("Share")
    save(user, "share")


def draw_plot(user):
    user.press("Penguins")
    user.click_place(222, 55)
    save(user, "plot")


def draw_steps(user):
    user.press("Circles and triangles")
    user.press("Step by step")
    user.press("Next")
    user.press("Next")
    save(user, "steps")


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = QApplication([])
    gc.disable()
    with (
        tempfile.TemporaryDirectory() as home,
        patch("platformdirs.user_data_path", return_value=Path(home)),
    ):
        for draw in (draw_pages, draw_plot, draw_steps):
            user = User((1366, 768))
            draw(user)
            user.leave()
