"""The window in other languages: nothing stays in English, nothing is cut, and no work is lost."""

import math
import re
import string
import zipfile
from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from babel.messages.catalog import Catalog
from pptx import Presentation
from PySide6.QtWidgets import QDoubleSpinBox, QMessageBox, QPushButton, QTabBar

from cartstudio.data.steps import Condition, Filter, NewColumn
from cartstudio.data.table import Reading
from cartstudio.progress import Progress
from cartstudio.project.file.opening import open_project
from cartstudio.ui.base.languages import saved_choice
from cartstudio.ui.dialogs.manual import Manual
from cartstudio.ui.state.loading import load, with_target
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.samples import SAMPLES
from cartstudio.wording import language
from cartstudio.wording.catalogue import _
from cartstudio.wording.language import Language
from cartstudio.wording.own_words import value_title
from cartstudio.wording.typed import read_value
from cartstudio.wording.values import class_label
from tests.ui.reader import Reader
from tests.ui.user import CONTROL, Key, plain, pump, wait_until
from tests.wording.translations import messages, task

ACCENTED = str.maketrans(
    string.ascii_letters, "áḃçďéḟğĥíĵķĺṁñóṗɋŕšţúṽŵẋýžÁḂÇĎÉḞĞĤÍĴĶĹṀÑÓṖɊŔŠŢÚṼŴẊÝŽ"
)
# These are the same in every language: products, formats and our own name.
NAMES = {"CART", "Studio", "PowerPoint", "SQLite", "Excel", "Parquet", "csv", "pptx", "cart"}


def made_up(text):
    """Accented, and 40% longer. The places stay as they are."""
    parts = re.split(r"(\{\w+\}|%%|&.)", text)
    parts[::2] = [re.sub(r"[A-Za-z]+", _longer, part) for part in parts[::2]]
    return re.sub(r"&\w", lambda key: key[0].translate(ACCENTED), "".join(parts))


def _longer(word):
    extra = math.floor(len(word[0]) * 0.4 + 0.75)  # It also makes up for the spaces.
    return (word[0] + word[0].lower()[:extra]).translate(ACCENTED)


@pytest.fixture
def in_made_up(tmp_path):
    """It poses as Ukrainian, so that Qt's and Babel's own words have no Latin letters either."""
    catalogue = Catalog("uk")
    for message in list(messages())[1:]:
        one, *many = map(made_up, message.id if message.pluralizable else [message.id])
        catalogue.add(message.id, (one, *many * 2) if many else one, context=message.context)
    (tmp_path / "uk.mo").write_bytes(task.compiled(catalogue))
    language.use(Language("uk", "uk_UA", tmp_path))


def customers(names, plans, answers):
    random = np.random.default_rng(1)
    age = random.integers(18, 80, 300)
    bill = random.uniform(20, 120, 300).round(2)
    plan = random.choice(plans, 300)
    leaves = (bill > 75) & (age < 50) | (plan == plans[0]) & (random.random(300) < 0.7)
    columns = age, np.where(random.random(300) < 0.05, np.nan, bill), plan
    return pd.DataFrame(dict(zip(names, [*columns, np.take(answers, leaves * 1)], strict=True)))


def look_at_tabs(user, reader, within):
    tabs = within.findChild(QTabBar)
    for at in filter(tabs.isTabVisible, range(tabs.count())):
        user.click(tabs, tabs.tabRect(at).center())
        reader.look()


def trace_step_and_share(user, reader, deck):
    """Goes from the Tree page to a traced point, through Step by step, to the slides."""
    reader.look()
    (left, right), (bottom, top) = user.plot.box.viewRange()
    user.click_place((left + right) / 2, (bottom + top) / 2)
    assert user.state.trace is not None
    reader.look()
    user.menu(plain(_("&View")), plain(_("Ste&p by step")))
    for _step in range(2):
        reader.look()
        user.press(_("Next"))
    user.press(_("Done"))
    tile = user.page("Share").slides
    reader.look()
    user.answers.append(deck)
    user.click(tile.preview, tile.preview.rect().center())
    runs = [run for slide in Presentation(deck).slides for run in slide.element.xpath(".//a:r")]
    reader.texts |= {run.text for run in runs}
    return runs


def test_a_longer_language_is_neither_cut_nor_mixed_with_english(
    in_made_up, user, monkeypatch, tmp_path
):
    reader = Reader(user, monkeypatch)
    reader.look()
    table = customers(["вік", "рахунок", "план", "пішов"], ["малий", "сім", "про"], ["nie", "tak"])
    table.to_csv(tmp_path / "дані.csv", index=False)
    user.open(tmp_path / "дані.csv", "пішов")
    runs = trace_step_and_share(user, reader, tmp_path / "слайди.pptx")
    assert [run.text for run in runs if run.text.endswith("…")] == []
    for name in ("Data", "Segments", "Score"):
        user.page(name)
        reader.look()
    user.press(_("Or score the rows of {file}", file="дані.csv"))
    reader.look()
    look_at_tabs(user, reader, user.page("Check"))
    page = user.page("Tree")
    user.click_node(0)
    look_at_tabs(user, reader, page.plot_side.box_card)
    user.option(plain(_("&Growing options…")))
    reader.look()
    user.press(_("Rare classes and costs…"), reader.look_and_leave)
    space = user.space
    for action in (*space.preparing.adding, space.files.options, *space.exports.sharing[:2]):
        user.answers.append(reader.look_and_leave)
        action.trigger()
        user.settle()
    about = plain(_("&Help")), plain(_("&About CART Studio"))
    user.menu(*about, answers=[reader.look_and_leave])

    assert reader.cut == set()
    assert len(reader.words()) > 500
    reader.texts = {text.replace(str(tmp_path), "") for text in reader.texts}
    english = {word for word in reader.words() if re.search("[A-Za-z]", word)} - NAMES
    english -= {"nie", "tak"}  # These answers make the tree look for a class, as most do.
    assert {text for text in reader.texts if english & set(re.findall(r"\w+", text))} == set()


def test_a_polish_sheet_goes_to_a_deck_with_no_english(user, monkeypatch, tmp_path):
    user.menu("Language", "Polski")
    reader = Reader(user, monkeypatch)
    reader.look()
    names = ["wiek", "opłata", "umowa", "odejście"]
    table = customers(names, ["miesięczna", "roczna", "stała"], ["nie", "tak"])
    path = tmp_path / "klienci.csv"
    table.to_csv(path, sep=";", decimal=",", encoding="cp1250", index=False)
    user.open(path, "odejście")
    runs = trace_step_and_share(user, reader, tmp_path / "slajdy.pptx")
    assert {run.rPr.get("lang") for run in runs} == {"pl-PL"}

    def words(texts):
        return set(re.findall(r"[^\W\d_]{2,}", re.sub(r"\{\w+\}|&", "", " ".join(texts)).lower()))

    polish = words(language.in_use().translations._catalog.values())
    english = words(str(message.id) for message in list(messages())[1:]) - polish
    assert "opłata" in words(reader.texts)
    assert words(reader.words() - NAMES) & english == set()
    assert not [text for text in reader.texts if re.search(r"\d\.\d+\b(?!\.\d)", text)]
    assert reader.cut == set()


def test_the_language_changes_at_once_and_no_work_is_lost(birds, tmp_path):
    birds.menu("File", "Save", answers=[tmp_path / "birds.cart"])
    saved = birds.project
    birds.option("Pin this tree")
    birds.click_node(1)
    birds.key(Key.Key_Backspace, CONTROL)
    edited = birds.project
    birds.page("Score")
    birds.press("Or score the rows of penguins.csv")

    birds.menu("Language", "Polski")
    assert (saved_choice(), birds.project, birds.state.page) == ("pl", edited, PageName.SCORE)
    assert birds.space.pages.current.results.isVisible()
    assert birds.space.edits.comparing.pinned is saved
    assert (birds.space.files.path.name, birds.window.isWindowModified()) == ("birds.cart", True)
    assert "344 wiersze" in birds.texts()
    assert QDoubleSpinBox(value=2.5).text() == "2,50"
    assert QMessageBox().addButton(QMessageBox.StandardButton.Cancel).text() == "Anuluj"
    birds.page("Tree")
    birds.undo()
    assert (birds.project, birds.window.isWindowModified()) == (saved, False)

    birds.menu("Język", _("Follow the system"))
    assert (saved_choice(), language.in_use().code) == ("", "en_GB")
    assert QMessageBox().addButton(QMessageBox.StandardButton.Cancel).text() == "Cancel"
    birds.menu("Edit", "Redo")
    assert birds.project is edited


def test_the_language_waits_for_a_tree_and_changes_even_before_there_is_a_target(user, tmp_path):
    user.open_frame(customers(["age", "bill", "plan", "left"], ["a", "b"], [0, 1]), tmp_path, None)
    user.menu("Language", "Polski")
    assert user.space.document.unasked and user.state.page == PageName.DATA
    user.menu("Widok", plain(_("&Theme")), _("Light"))
    document = user.space.document
    document.regrow("", with_target(document.recipe, "left"))
    user.window.menus.languages.chose.emit(Language())
    wait_until(lambda: user.space.document is not document)
    user.settle()
    assert user.tree.schema.target.name == "left" and "segments" in user.summary


def test_the_values_that_the_program_makes_read_as_polish(user, monkeypatch, tmp_path):
    user.menu("Language", "Polski")
    reader = Reader(user, monkeypatch)
    user.press(_("Circles and triangles"))
    user.click_place(5, 5)
    for page in ("Tree", "Data", "Segments"):
        user.page(page)
        reader.look()
    days = pd.date_range("2024-01-01", periods=280)
    table = pd.DataFrame({"data": days, "y": np.where(days.day_of_week < 5, "praca", "wolne")})
    user.open_frame(table, tmp_path)
    steps = (NewColumn("dzień", "weekday", ("data",)),)
    user.space.document.regrow("", steps=steps)
    user.settle()
    user.click_node(0)
    for page in ("Data", "Tree"):
        user.page(page)
        reader.look()
    assert {"kółko", "trójkąt", "sobota"} <= reader.words()
    assert [text for text in reader.texts if re.search("circle|triangle|day", text)] == []
    column = next(each for each in user.tree.schema.columns if each.name == "dzień")
    assert column.categories[int(read_value(column, "sobota"))] == "Saturday"
    assert value_title("Saturday", column.categories, Reading("category")) == "Saturday"


def test_made_names_and_classes_read_as_polish_and_are_saved_in_english(
    user, monkeypatch, tmp_path
):
    user.menu("Language", "Polski")
    reader = Reader(user, monkeypatch)
    days = pd.date_range("2024-01-01", periods=280)
    table = pd.DataFrame({"data": days, "": days.day_of_week, "y": days.day_of_week < 5})
    user.open_frame(table, tmp_path)
    no_mondays = Filter((Condition("dzień", "not in", ("Monday",)),))
    steps = NewColumn("dzień", "weekday", ("data",)), no_mondays
    user.space.document.regrow("", steps=steps)
    user.settle()
    user.press = partial(_in_polish, user.press)
    user.predict("dzień")
    user.prepare("Zmień nazwę", answers=[reader.look_and_leave])
    user.menu("Plik", "Otwórz…", answers=[reader.look_and_leave])
    user.page("Score")
    user.press(_("Or score the rows of {file}", file="table.csv"))
    for page in ("Score", "Data", "Tree", "Segments"):
        user.page(page)
        reader.look()
    assert "Kolumna 2" in reader.texts and "sobota" in reader.words()
    assert "Tylko wiersze, w których dzień ≠ poniedziałek" in reader.texts
    assert [text for text in reader.texts if re.search(r"Column|day\b|Look in|of type", text)] == []
    user.menu("Plik", "Zapisz jako", answers=[tmp_path / "days.cart"])
    saved = open_project(tmp_path / "days.cart")[0]
    target = saved.tree.schema.target
    assert "Column 2" in saved.source.readings
    assert class_label(target, target.classes.index("Saturday")) == "sobota"


def _in_polish(press, words, *answers, **places):
    press(_(words), *answers, **places)


@pytest.mark.parametrize("sample", SAMPLES[:3], ids=lambda sample: sample.file)
def test_a_sample_in_polish_has_polish_names_and_the_same_tree(user, sample):
    def tree():
        return load(sample, None, Progress(), lambda _first: None).project.tree

    english = tree()
    user.menu("Language", "Polski")
    polish = tree()
    assert sorted(polish.rows) == sorted(english.rows)
    assert polish.schema.target.horizon == english.schema.target.horizon
    assert polish.schema.target.name in ("Odejście", "Zakup", "Rezygnacja")
    assert "Wiek" in [column.name for column in polish.schema.columns]


def test_the_tour_is_in_polish_and_the_other_pages_say_that_they_are_not(user):
    user.menu("Help", "Manual")
    user.menu("Language", "Polski")
    user.menu("Pomoc", plain(_("&Manual")))
    manual = user.window.findChild(Manual)
    assert "drzew" in manual.text.toPlainText() and not manual.english.isVisible()
    user.click_cell(manual.contents, 1, within=manual)
    assert manual.english.isVisible()


@pytest.mark.parametrize("way", ["paste", "draw"])
def test_a_project_is_the_same_file_in_any_language(user, tmp_path, way):
    def saved(name):
        if way == "paste":
            table = customers(["age", "bill", "plan", "left"], ["a", "b"], ["no", "yes"])
            user.window.open(table.to_csv(sep="\t", index=False), "left")
            user.settle()
        else:
            user.menu(plain(_("&File")), plain(_("&Draw your own data")))
            user.click_place(2, 2)
        user.menu(plain(_("&File")), plain(_("Save &as…")), answers=[tmp_path / name])
        with zipfile.ZipFile(tmp_path / name) as archive:
            return {part: archive.read(part) for part in archive.namelist()}

    english = saved("english.cart")
    user.menu("Language", "Polski")
    assert saved("polish.cart") == english


def test_the_long_notes_of_the_polish_campaign_show_whole(user):
    user.menu("Language", "Polski")
    user.press("Kampania")

    def is_whole(note):
        return note.wordWrap() and note.heightForWidth(note.width()) <= note.height()

    assert is_whole(user.page("segments").headline.detail)
    page = user.page("check")
    assert is_whole(page.headline.detail)
    user.click(page.tabs, page.tabs.tabRect(page.tabs.count() - 1).center())
    user.press(_("Pin this tree"))
    assert page.comparing.isVisible()
    assert [is_whole(side.score) for side in page.comparing.sides] == [True, True]


def test_a_long_link_under_a_note_shows_whole(user, tmp_path):
    user.menu("Language", "Polski")
    rows = "Płeć;Wynik\n" + "mężczyzna;tak\nkobieta;nie\n" * 20
    (path := tmp_path / "t.csv").write_text(rows, "cp1250")
    user.open(path)
    (link,) = (each for each in user.window.findChildren(QPushButton) if "1252" in each.text())
    assert link.width() >= link.sizeHint().width()


def test_the_note_of_work_widens_at_once_for_a_longer_stage(user):
    status = user.window.status
    job = SimpleNamespace(stage="", fraction=None)
    status._runners.insert(0, SimpleNamespace(job=job))
    for stage in ("Short", "A stage with a very much longer name"):
        job.stage = stage
        status._show_progress()
        pump()
        is_whole = status.stage.width() >= status.stage.sizeHint().width()
    status._runners.pop(0)
    assert is_whole
