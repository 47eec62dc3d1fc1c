"""Draws the manual's pictures from the real window."""

import gc
import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from PySide6.QtCore import QRect
from PySide6.QtWidgets import QApplication

from tests.ui.user import User

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"


def draw():
    user = User((1366, 768))

    def save(name, widget=user.window, area=None):
        widget.grab(area or widget.rect()).save(str(FOLDER / f"{name}.png"))

    def export(dialog):
        save("export", dialog)
        dialog.reject()

    save("start", area=QRect(283, 80, 800, 590))
    user.press("Customer churn")
    user.type(user.tab("Segments").cut_off.field.lineEdit(), "15%", enter=True)
    user.tree_view.setFocus()
    save("window")
    user.menu("File", "Share as slides", answers=[export])
    user.tab("Accuracy")
    save("accuracy", user.space.tabs)
    user.click_node(1)
    save("node", user.box_card())
    user.leave()


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    FOLDER.mkdir(exist_ok=True)
    app = QApplication([])
    gc.disable()
    with (
        tempfile.TemporaryDirectory() as home,
        patch("platformdirs.user_data_path", return_value=Path(home)),
    ):
        draw()
