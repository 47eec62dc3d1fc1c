from pptx import Presentation
from PySide6.QtGui import QGuiApplication, QImage

from tests.export.pictures.test_deck import FINDING, plans, write_template


def test_a_deck_is_saved_with_its_own_title_on_a_template_that_is_remembered(user, tmp_path):
    (tmp_path / "bad.potx").write_text("no")

    def choose(dialog):
        assert dialog.title.text() == FINDING
        assert dialog.page_count == 5
        user.choose(dialog.template, "Your own", tmp_path / "bad.potx", within=dialog)
        assert "bad.potx is not a PowerPoint template" in dialog.complaint.text()
        assert not dialog.buttons["save"].isEnabled()
        ours = write_template(tmp_path / "ours.potx")
        user.choose(dialog.template, "Your own", ours, within=dialog)
        user.type(dialog.title, "Call plan a", within=dialog)
        user.press("Save…", tmp_path / "a.pptx", within=dialog)

    user.open_frame(plans(), tmp_path)
    user.menu("File", "Export", "A deck", answers=[choose])
    user.menu("File", "Export", "A deck", answers=["Save…", tmp_path / "b.pptx"])
    for name, title in (("a.pptx", "Call plan a"), ("b.pptx", FINDING)):
        slide = Presentation(tmp_path / name).slides[0]
        assert (slide.shapes.title.text, slide.slide_layout.name) == (title, "Ours")


def test_a_figure_is_saved_at_its_width_and_its_methods_are_copied(user, tmp_path):
    def choose(dialog):
        assert not dialog.title.text()
        user.type(dialog.millimetres, "127", within=dialog)
        user.choose(dialog.dpi, "600", within=dialog)
        user.press("Copy the methods paragraph", within=dialog)
        user.press("Save…", tmp_path / "a.png", within=dialog)

    user.open_frame(plans(), tmp_path)
    user.menu("File", "Export", "A figure", answers=[choose])
    assert QImage(tmp_path / "a.png").width() == 3000
    assert "10-fold cross-validation" in QGuiApplication.clipboard().text()


def test_a_traced_record_is_lit_on_a_deck_only_if_asked_for(birds):
    birds.state.place({})
    asked = []

    def look(dialog):
        asked.append(dialog.options.with_path)
        dialog.reject()

    for name in ("A deck", "The tree"):
        birds.menu("File", "Export", name, answers=[look])
    assert asked == [False, True]
