"""Draws the manual's pictures from the real window, by following the manual's own examples."""

import gc
import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from PIL import Image
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cartstudio.progress import Progress
from cartstudio.ui.dialogs.export import usual_options
from cartstudio.ui.pages.segments.cut_off_fields import Amount
from cartstudio.ui.pages.share.previews import picture_preview
from cartstudio.ui.state.samples import SAMPLES
from cartstudio.wording.catalogue import _
from tests.ui.user import User

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"
CHURN = SAMPLES[0]


def save(picture, name):
    """A palette of 256 colours makes the file a third of the size."""
    path = FOLDER / f"{name}.png"
    picture.save(str(path))
    with Image.open(path) as full:
        colours = full.convert("RGB")
    colours.quantize(kmeans=2).save(path, optimize=True)


def save_page(user, name):
    QTest.qWait(400)  # A plot that has changed size is redrawn once it rests.
    save(user.space.grab(), name)


def draw_data(user):
    user.open(CHURN.path)
    save_page(user, "data")


def draw_tree(user, name="tree"):
    user.press(CHURN.title)
    user.page("Data")  # This takes the dot for unread notes off the top bar.
    user.page("Tree")
    user.click_place(100, 2.5)
    user.press(_("Try it"))
    save_page(user, name)


def draw_polish_tree(user):
    user.menu("Language", "Polski")
    draw_tree(user, "tree-pl")


def draw_plot(user):
    user.press("Penguins")
    user.click_place(222, 55)
    save_page(user, "plot")


def draw_editing(user):
    user.press(CHURN.title)
    user.click_node(0)
    editor = user.box_card("Edit").editor
    user.choose(editor.column, "Months with us")
    user.type(editor.cuts, "12, 36", enter=True)
    save_page(user, "editing")


def draw_segments(user):
    user.press(CHURN.title)
    user.type(user.page("Segments").findChild(Amount), "15", enter=True)
    save_page(user, "segments")


def draw_check(user):
    user.press(CHURN.title)
    user.page("Check")
    save_page(user, "check")


def draw_score(user):
    user.press(CHURN.title)
    results = user.page("Score").results
    user.press(f"Or score the rows of {CHURN.file}")
    user.choose(results.keep.choice, "the highest")
    user.type(results.keep.amount, "500", enter=True)
    user.click_cell(results.grid, 0)
    save_page(user, "score")


def draw_share(user):
    user.press(CHURN.title)
    project, view = user.page("Share").commands.exports.snapshot()
    save_page(user, "share")
    options = usual_options(project, view, "deck")
    save(picture_preview(project, view, options, ".pptx", Progress()), "slide")


def draw_steps(user):
    user.press("Circles and triangles")
    user.press("Step by step")
    user.press("Next")
    user.press("Next")
    save_page(user, "steps")


def draw_time_to_event(user):
    user.press("Subscriptions")
    user.page("Data")
    user.page("Tree")
    user.click_node(int(user.project.segments.leaves[0]))
    save_page(user, "time-to-event")


def draw_treatment_effect(user):
    user.press("A campaign")
    user.page("Data")
    user.page("Tree")
    save_page(user, "treatment-effect")


DRAWINGS = (
    draw_data,
    draw_tree,
    draw_plot,
    draw_editing,
    draw_segments,
    draw_check,
    draw_score,
    draw_share,
    draw_steps,
    draw_time_to_event,
    draw_treatment_effect,
    draw_polish_tree,  # It is last, as the window remembers its language.
)

if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = QApplication([])
    gc.disable()
    with (
        tempfile.TemporaryDirectory() as home,
        patch("platformdirs.user_data_path", return_value=Path(home)),
    ):
        for draw in DRAWINGS:
            user = User((1366, 768))
            draw(user)
            user.leave()
