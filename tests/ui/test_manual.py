import pytest
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cartstudio.ui.base.style import theme
from cartstudio.ui.dialogs.manual import Manual
from cartstudio.ui.dialogs.manual_pages import PAGES, blocks, passages
from tests.ui.user import CONTROL, NO_KEYS, SHIFT, Key, wait_until


@pytest.fixture
def manual(user):
    user.key(Key.Key_F1, on=user.window)
    manual = user.window.findChild(Manual)
    wait_until(manual.isActiveWindow)
    yield manual
    manual.close()


def write(text):
    QTest.keyClicks(QApplication.focusWidget(), text)
    QApplication.processEvents()


def press(key, modifier=NO_KEYS):
    QTest.keyClick(QApplication.focusWidget(), key, modifier)
    QApplication.processEvents()


def page_title(manual):
    return manual.text.document().firstBlock().text()


def is_in_sight(manual, cursor):
    return manual.text.viewport().rect().contains(manual.text.cursorRect(cursor))


def matches_in_sight(manual):
    """The strongly highlighted words that can be seen."""
    return [
        each.cursor.selectedText()
        for each in manual.text.extraSelections()
        if each.format.background().color().name() == theme().accent
        and is_in_sight(manual, each.cursor)
    ]


def test_every_page_opens_with_its_text_where_the_search_expects_it(user, manual):
    for at, page in enumerate(PAGES):
        user.click_cell(manual.contents, at)
        assert page_title(manual) == manual.contents.item(at).text()
        shown = manual.text.toPlainText()
        for each in passages(page):
            assert shown[each.position :][: len(each.text)].split() == each.text.split()


def test_typing_finds_a_word_far_down_another_page(manual):
    write("mcnem")
    assert manual.outcome.text() == "Found in 1 place"
    *place, excerpt = manual.results.item(0).text().split("\n")
    assert place == ["Other figures", "The method"]
    assert "McNemar's" in excerpt
    assert page_title(manual) == "The method"
    assert matches_in_sight(manual) == ["McNem"]


def test_keys_and_clicks_go_through_the_results(user, manual):
    write("surrogate")
    count = manual.results.count()
    titles = set()
    for at in range(count):
        assert manual.results.currentRow() == at
        assert page_title(manual) in manual.results.item(at).text().splitlines()
        assert matches_in_sight(manual)[0].lower() == "surrogate"
        titles.add(page_title(manual))
        press(Key.Key_Return)
    assert len(titles) >= 3
    assert manual.results.currentRow() == 0
    press(Key.Key_Return, SHIFT)
    press(Key.Key_Up)
    assert manual.results.currentRow() == count - 2
    user.click_cell(manual.results, 0)
    press(Key.Key_F, CONTROL)
    press(Key.Key_PageDown)
    assert matches_in_sight(manual) == []
    user.click_cell(manual.results, 0)
    assert matches_in_sight(manual)


@pytest.mark.parametrize(
    ("typed", "place"),
    [
        ("cutoff", "Set a cut-off"),
        ("CUT OFF", "Set a cut-off"),
        ('"call list"', "Make a call list"),
        ("millimetres dpi journal", "A figure for a journal"),
        ("min_split rows", "Settings"),
        ("(12)", "Numbers"),
    ],
)
def test_the_best_place_comes_first(manual, typed, place):
    write(typed)
    assert manual.results.item(0).text().partition("\n")[0] == place
    assert matches_in_sight(manual)


@pytest.mark.parametrize("typed", ["giraffe", "tree giraffe", "[a-z]+\\", "?", "pictures/start"])
def test_it_says_when_nothing_is_found(user, manual, typed):
    write(typed)
    press(Key.Key_Return)
    assert "Nothing found" in user.texts(manual)
    assert manual.contents.isVisible()
    assert manual.text.extraSelections() == []


def test_escape_clears_the_search_but_keeps_the_page_and_then_closes(user, manual):
    write("mcnemar")
    press(Key.Key_Escape)
    assert (manual.search.text(), user.texts(manual).strip()) == ("", "")
    assert manual.contents.isVisible()
    assert manual.contents.currentItem().text() == page_title(manual) == "The method"
    assert manual.text.extraSelections() == []
    press(Key.Key_Escape)
    assert not manual.isVisible()


def test_a_link_leads_to_its_section(user, manual):
    user.click_cell(manual.contents, PAGES.index("tree"))
    link = manual.text.document().find("searche")
    link.clearSelection()
    manual.text.setTextCursor(link)
    user.click(manual.text.viewport(), manual.text.cursorRect(link).center())
    assert page_title(manual) == "The method"
    (heading,) = [b for b in blocks(manual.text.document()) if b.text() == "The search"]
    assert is_in_sight(manual, QTextCursor(heading))


def test_pictures_fit_a_page_that_is_opened_again(user, manual):
    for page in ("checking", "tour"):
        user.click_cell(manual.contents, PAGES.index(page))
        assert manual.text.horizontalScrollBar().maximum() == 0
