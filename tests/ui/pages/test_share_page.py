"""The Share page, with real clicks and keys."""

from pptx import Presentation
from PySide6.QtGui import QGuiApplication, QImage

from cartstudio.ui.state.page_name import PageName
from tests.export.pictures.test_deck import FINDING, plans
from tests.export.pictures.test_template import write_template
from tests.ui.user import CONTROL, SHIFT, Key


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
    user.key(Key.Key_E, CONTROL | SHIFT, answers=[choose])
    user.page("Share")
    user.press("Slides: Save…", tmp_path / "b.pptx")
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
    user.page("Share")
    user.press("Journal figure: Options…", choose)
    assert QImage(tmp_path / "a.png").width() == 3000
    assert "10-fold cross-validation" in QGuiApplication.clipboard().text()


def test_a_tick_adds_the_appendix(user, tmp_path):
    def choose(dialog):
        user.press("Add an appendix, with branches and method", within=dialog)
        user.press("Save…", tmp_path / "a.pptx", within=dialog)

    user.open_frame(plans(), tmp_path)
    user.page("Share")
    user.press("Slides: Options…", choose)
    assert Presentation(tmp_path / "a.pptx").slides[-1].shapes.title.text == "Appendix: The method"


def test_a_traced_record_is_lit_on_a_deck_only_if_asked_for(birds):
    birds.state.place({})
    asked = []

    def look(dialog):
        asked.append(dialog.options.with_path)
        dialog.reject()

    birds.page("Share")
    for name in ("Slides", "Report", "Picture"):
        birds.press(f"{name}: Options…", look)
    assert asked == [False, False, True]


def test_a_click_on_each_preview_saves_it(birds, tmp_path):
    page = birds.page("Share")
    for tile in page.tiles:
        assert not tile.preview.image.isNull()
        birds.answers.append(tmp_path / tile.accessibleName())
        birds.click(tile.preview, tile.preview.rect().center())
    birds.press("Save the rules as text…", tmp_path / "Rules")
    birds.press("Save the tree without its rows…", tmp_path / "Bare")
    saved = {path.name for path in tmp_path.glob("*.*") if path.stat().st_size > 300}
    assert saved == {
        *("Slides.pptx", "Picture.png", "Report.pdf", "Journal figure.png"),
        *("Web page.html", "Excel.xlsx", "SQL.sql", "Rules.txt", "Bare.cart"),
    }


def test_previews_follow_the_tree_but_only_while_in_sight(birds):
    page = birds.page("Share")
    before = [tile.preview.image for tile in page.tiles]
    birds.choose(page.subject, "Plot")
    is_redrawn = [
        tile.preview.image is not old for tile, old in zip(page.tiles, before, strict=True)
    ]
    assert is_redrawn == [tile is page.picture for tile in page.tiles]
    birds.page("Tree")
    birds.space.document.resize(0)
    birds.settle()
    assert page.slides.preview.image is before[0]
    birds.state.open_page(PageName.SHARE)
    assert all(tile.preview.image.isNull() for tile in page.tiles)
    birds.page("Tree")
    birds.page("Share")
    for tile, old in zip(page.tiles, before, strict=True):
        assert not tile.preview.image.isNull()
        assert tile.preview.image != old


def test_pictures_rules_and_sql_are_copied_and_the_database_is_remembered(birds):
    def choose(dialog):
        birds.choose(dialog.dialect, "PostgreSQL", within=dialog)
        birds.press("Copy", within=dialog)

    clipboard = QGuiApplication.clipboard()
    page = birds.page("Share")
    for subject in ("Tree", "Plot"):
        birds.choose(page.subject, subject)
        birds.press("Picture: Copy")
        assert birds.window.status.news.text() == f"Copied the {subject.lower()}"
        assert clipboard.image().width() > 1000
        assert b"What predicts" in clipboard.mimeData().data("image/svg+xml").data()
    birds.press("SQL: Options…", choose)
    assert "PostgreSQL" in page.sql.about.text()
    birds.press("Copy the rules")
    assert "1. If " in clipboard.text()
    birds.press("SQL: Copy")
    assert "PostgreSQL" in clipboard.text()
    assert "205.5" in clipboard.text()
