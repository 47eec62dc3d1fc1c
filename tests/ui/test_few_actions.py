"""From a raw file to what is sent on, in few actions."""

import pandas as pd
from pptx import Presentation
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QWidget

from tests.tables import SAMPLES


class Actions(QObject):
    """It counts the clicks and keys in the window. Naming a file goes with the click that asks."""

    def __init__(self, window):
        super().__init__()
        self.window = window
        self.count = 0

    def eventFilter(self, watched, event):
        is_press = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.KeyPress)
        if is_press and isinstance(watched, QWidget) and watched.window() is self.window:
            self.count += 1
        return False


def test_the_slide_and_the_call_list_take_eight_actions_or_fewer(user, tmp_path):
    actions = Actions(user.window)
    QApplication.instance().installEventFilter(actions)
    try:
        user.press("Open a file…", SAMPLES / "churn.csv")
        user.press("Churn")
        user.page("Share")
        user.press("Slides: Save…", tmp_path / "answer.pptx")
        user.page("Segments")
        user.press("Make a call list…")
        user.press("Or score the rows of churn.csv")
        user.press(user.space.pages.current.results.keep.save.text(), tmp_path / "calls.xlsx")
    finally:
        QApplication.instance().removeEventFilter(actions)
    assert 0 < actions.count <= 8
    assert "Churn" in Presentation(tmp_path / "answer.pptx").slides[0].shapes.title.text
    calls = pd.read_excel(tmp_path / "calls.xlsx", engine="openpyxl")
    assert len(calls) == user.project.assessment.flagging.rows
    assert list(calls.columns[[0, 2, 3]]) == ["rank", "chance (%)", "reason"]
