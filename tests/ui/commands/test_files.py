"""Reading files again, saving and exporting, from the window."""

import pandas as pd
import pytest
from pypdf import PdfReader
from PySide6.QtPrintSupport import QPrinter

from cartstudio.ui.dialogs import prompts
from cartstudio.ui.state import recovery
from tests.tables import penguins
from tests.ui.user import CONTROL, Key, cells_of, wait_until


def column_of(user, name):
    return next(column for column in user.tree.schema.columns if column.name == name)


@pytest.fixture
def messy(user, tmp_path):
    frame = pd.DataFrame(
        {
            "Customer ID": range(1000, 1060),
            "Sex": ["Male", "male ", "Female"] * 20,
            "Size": ["low", "medium", "high", "low"] * 15,
            "Since": [f"0{n % 9 + 1}/0{n % 4 + 1}/2024" for n in range(60)],
            "Zone": [n % 5 for n in range(60)],
            "y": ["stay"] * 30 + ["go"] * 30,
        }
    )
    return user.open_frame(frame, tmp_path)


def test_each_notice_has_its_remedy_one_click_away(messy):
    notes = messy.texts(messy.page("Data").side)
    assert all(name in notes for name in ("Customer ID", "Sex", "Since"))
    assert "Customer ID" not in [column.name for column in messy.tree.schema.columns]
    messy.press("Use it anyway")
    assert messy.tree.important_columns()[0][0] == "Customer ID"
    table = messy.project.growth.recipe.table
    messy.press(next(notice.remedy_text for notice in table.notices if notice.column == "Since"))
    before, after = table.frame["Since"], messy.project.growth.recipe.table.frame["Since"]
    assert (before.dt.day == after.dt.month).all()
    messy.undo()
    assert messy.project.growth.recipe.table is table


def test_a_column_can_be_retyped_unmerged_and_ordered(messy):
    def move_low_last(dialog):
        for _ in range(2):
            messy.press("Move down", within=dialog)
        messy.press("Use this order", within=dialog)

    messy.column_menu("Zone", "Read as categories")
    messy.column_menu("Sex", "Merge spellings")
    messy.column_menu("Size", "Put the values in order", answers=[move_low_last])
    assert column_of(messy, "Zone").categories == tuple("01234")
    assert len(column_of(messy, "Sex").categories) == 3
    assert (column_of(messy, "Size").kind, column_of(messy, "Size").categories) == (
        "ordered",
        ("medium", "high", "low"),  # it arrives in the order of its scale
    )


def test_import_options_preview_live_and_mend_a_refused_file(user, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "two.xlsx") as book:
        penguins().to_excel(book, sheet_name="Birds", index=False)
        pd.DataFrame({"n": [1.5, 2.5, 7, 8], "y": list("aabb")}).to_excel(
            book, sheet_name="Few", index=False
        )

    def choose_few(dialog):
        user.choose(dialog.choices["sheet"], "Few", within=dialog)
        assert cells_of(dialog.sheet)[0] == ["2", "1.5", "a"]
        user.press("Read it this way", within=dialog)

    user.open(path, "y")
    assert "no column called y" in user.problem
    user.press("Import options…", choose_few)
    user.press("y")
    assert user.tree.rows[0] == 4
    user.open(path, "species")
    user.prepare("Import options", answers=[choose_few])
    assert "What do you want to predict?" in user.texts()
    user.press("y")
    assert user.tree.rows[0] == 4


def test_a_number_with_many_values_is_offered_in_ranges(birds):
    def own_cuts(dialog):
        birds.choose(dialog.way, "My own", within=dialog)
        birds.type(dialog.cuts, "9000", within=dialog)
        assert "No row has" in dialog.complaint.text()
        birds.type(dialog.cuts, "4000", within=dialog)
        birds.press("OK", within=dialog)

    birds.predict("body_mass_g", "In ranges…", answers=["OK"])
    assert len(birds.state.look.classes) == 3
    birds.predict(way="In ranges…", answers=[own_cuts])
    assert birds.state.look.classes == ("up to 4000", "over 4000")
    birds.predict("year", answers=["As classes"])
    assert birds.state.look.classes == ("2007", "2008", "2009")


def test_a_project_reopens_as_it_was_without_its_source(user, tmp_path):
    user.open_frame(penguins(), tmp_path, "species")
    user.click_node(1)
    user.key(Key.Key_Backspace, CONTROL)
    user.click_place(177, 52)
    view, summary = user.state.view, user.summary
    assert user.window.isWindowModified()
    user.key(Key.Key_S, CONTROL, answers=[tmp_path / "work v1.2"])
    assert not user.window.isWindowModified()
    (tmp_path / "table.csv").unlink()
    user.menu("File", "Open a sample", "Iris")
    user.open(tmp_path / "work v1.2.cart")
    assert (user.state.view, user.summary) == (view, summary)
    assert user.tree.nodes["edited"][1]


def test_a_tree_without_rows_can_be_read_traced_and_exported(birds, tmp_path):
    birds.menu("File", "Save tree only", answers=[tmp_path / "bare.cart"])
    summary = birds.summary
    birds.open(tmp_path / "bare.cart")
    assert (birds.project.growth, birds.summary) == (None, summary)
    birds.click_place(190, 55)
    assert "Chinstrap" in birds.prediction
    birds.click_node(1)
    assert "Gain =" in birds.texts(birds.box_card("Working"))
    for name in ("Check", "Data"):
        assert "saved without its rows" in birds.texts(birds.page(name))
    birds.page("Share")
    birds.press("Report: Save…", tmp_path / "bare.pdf")
    assert len(PdfReader(tmp_path / "bare.pdf").pages) >= 4


def test_reload_picks_up_a_changed_spreadsheet(user, tmp_path):
    user.open_frame(penguins(), tmp_path, "species")
    penguins().iloc[::2].to_csv(tmp_path / "table.csv", index=False)
    user.key(Key.Key_F5)
    assert user.tree.rows[0] == 172


def test_unsaved_work_is_asked_about_before_closing_or_opening(birds, tmp_path):
    birds.key(Key.Key_Left, on=birds.page("Tree").foot.sizes.slider)
    birds.menu("File", "Open a sample", "Iris", answers=["Cancel"])
    birds.menu("File", "Quit", answers=["Save", "Cancel"])
    assert birds.window.isVisible()
    assert birds.summary.startswith("3 segments")
    birds.menu("File", "Quit", answers=["Save", tmp_path / "kept.cart"])
    assert not birds.window.isVisible()
    assert (tmp_path / "kept.cart").exists()


def test_work_is_offered_back_after_a_crash_but_not_from_a_running_copy(birds, monkeypatch):
    monkeypatch.setattr(recovery, "QUIET_MILLISECONDS", 1)
    birds.option("Start from the root")
    copy = birds.space.files.safety_copy.path
    wait_until(copy.exists)
    assert recovery.leftovers() == []
    copy.with_name("work-crashed.cart").write_bytes(copy.read_bytes())
    birds.leave()
    birds.__init__()
    birds.press("Recover it")
    assert birds.project.is_edited
    assert birds.window.isWindowModified()
    assert recovery.leftovers() == []


@pytest.mark.parametrize(
    ("entry", "kind", "name"),
    [
        ("The tree", "PowerPoint", "a.pptx"),
        ("The tree", "SVG", "a.svg"),
        ("The plot", "PNG", "a.png"),
        ("A report", "Web", "a.html"),
    ],
)
def test_the_export_dialog_previews_and_saves(birds, tmp_path, entry, kind, name):
    def choose(dialog):
        birds.choose(dialog.subject, entry, within=dialog)
        birds.choose(dialog.kind, kind, within=dialog)
        if entry == "A report":
            birds.press("Next page", within=dialog)
        assert not dialog.preview.image.allGray()
        birds.press("Greyscale", within=dialog)
        assert entry == "A report" or dialog.preview.image.allGray()
        birds.press("Save…", within=dialog)

    birds.key(Key.Key_E, CONTROL, answers=[choose, (tmp_path / name).with_suffix("")])
    assert (tmp_path / name).stat().st_size > 3000
    assert birds.window.status.news.text() == f"Saved {name}"


def test_printing_draws_the_tree(birds, tmp_path, monkeypatch):
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    monkeypatch.setattr(prompts, "printer", lambda _: printer)
    birds.key(Key.Key_P, CONTROL)
    assert "Island" in PdfReader(tmp_path / "printed.pdf").pages[0].extract_text()


def test_a_nodes_rows_are_exported_but_never_over_the_source(user, tmp_path):
    user.open_frame(penguins(), tmp_path, "species")
    user.click_node(1)
    user.page("Data")
    user.press("Save these rows…", tmp_path / "rows.csv")
    assert len(pd.read_csv(tmp_path / "rows.csv")) == 214
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(prompts, "file_to_write", lambda *_: tmp_path / "table.csv")
        user.press("Save these rows…")
    assert "is being read from" in user.problem
    assert len(pd.read_csv(tmp_path / "table.csv")) == 344


def test_a_file_that_is_open_in_excel_is_told_before_the_work(
    birds, tmp_path, open_in_excel, monkeypatch
):
    path = tmp_path / "rules.xlsx"
    path.write_bytes(b"as it was")
    monkeypatch.setattr(prompts, "file_to_write", lambda *_: path)
    birds.page("Share")
    with open_in_excel(path), monkeypatch.context() as patch:
        patch.delattr("cartstudio.export.code.formula_workbook.input_columns")  # its first step
        birds.press("Excel: Save…")
    assert "close it and try again" in birds.problem
    assert path.read_bytes() == b"as it was"
    birds.press("Excel: Save…")
    assert path.read_bytes().startswith(b"PK")


def test_reload_keeps_the_settings_or_says_what_is_missing(user, tmp_path):
    user.open_frame(penguins(), tmp_path, "species")
    user.type(user.options()["max_depth"], "1", enter=True)
    penguins().rename(columns=str.upper).to_csv(tmp_path / "table.csv", index=False)
    user.key(Key.Key_F5)
    assert (user.tree.schema.target.name, user.tree.leaf_count) == ("SPECIES", 2)
    penguins().drop(columns="species").to_csv(tmp_path / "table.csv", index=False)
    user.key(Key.Key_F5)
    assert "no longer has a column called SPECIES" in user.problem


def test_the_record_keeps_its_values_when_the_columns_change(birds):
    birds.tick("bill_length_mm")
    birds.click_cell(birds.page("Data").grid, 0)
    birds.undo()
    assert birds.state.record["bill_length_mm"] == 39.1
    birds.column_menu("year", "Read as categories")
    assert birds.state.record["year"] == "2007"
