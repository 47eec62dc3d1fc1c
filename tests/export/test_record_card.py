"""A record's card says the same as text, as a picture and as a page."""

import pandas as pd
import pytest

from cartstudio.diagram.shapes import Label
from cartstudio.diagram.text import width_of
from cartstudio.export.record_card import SentCard
from cartstudio.export.web.card import card_html
from cartstudio.project.file.opening import open_project
from cartstudio.project.file.saving import save_project
from cartstudio.project.view import View
from cartstudio.tree.explain.trace import Trace
from tests.export.web.browser import Parsed
from tests.project.projects import project_from
from tests.tables import penguins

pytestmark = pytest.mark.usefixtures("qapp")
BIRD = {"flipper_length_mm": 190.0, "bill_length_mm": 50.0, "island": "Dream", "species": "Adelie"}


def card_of(frame, target, entries, title, folder):
    """The card comes from a tree that was saved without its rows."""
    frame.to_csv(folder / "a.csv", index=False)
    save_project(folder / "a.cart", project_from(folder / "a.csv", target), View(), tree_only=True)
    project = open_project(folder / "a.cart")[0]
    return SentCard.of(project, View(), Trace.of(project.tree, entries), title)


def test_the_text_gives_each_reason_with_its_move_and_a_change(tmp_path):
    plans = ["Basic"] * 100 + ["Plus"] * 100
    left = ["yes"] * 80 + ["no"] * 110 + ["yes"] * 10
    frame = pd.DataFrame({"plan": plans, "left": left}).sample(frac=1, random_state=0)
    lines = card_of(frame, "left", {"plan": "Basic"}, "C-7", tmp_path).text().splitlines()
    assert lines[0].startswith("C-7 ")
    assert lines[3:6] == [
        "The share of yes after each step:",
        "All rows: 45%",
        "1. Plan is Basic: 45% → 80%",
    ]
    assert lines[7].startswith("If Plan were Plus, it would be")


@pytest.mark.parametrize("target", ["species", "body_mass_g"])
def test_the_picture_and_the_page_hold_all_the_words_as_text(target, tmp_path):
    title = '<script>"x"</script> ' * 4
    card = card_of(penguins(), target, BIRD, title, tmp_path)
    assert len(card.reasons) > 2
    picture = card.picture()
    labels = [each for each in picture.shapes if isinstance(each, Label)]
    page = Parsed(card_html(card))
    assert not page.scripts
    figures = [move.figure for move in card.moves]
    for shown in (" ".join(each.text for each in labels), " ".join(page.texts)):
        for words in (card.title, card.facts, *card.reasons, *figures, *card.changes):
            assert " ".join(words.split()) in " ".join(shown.split())
    for each in labels:
        length = width_of(each.text, each.size, each.bold) if each.anchor == "start" else 0
        assert each.x + length < picture.width
        assert each.y < picture.height
