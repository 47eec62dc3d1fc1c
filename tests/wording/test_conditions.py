"""Rules and branches do not lean on English to set their brackets or to end their lines."""

import gettext

import pandas as pd
import pytest

from cartstudio import Settings, grow
from cartstudio.tree.core.columns import Column
from cartstudio.tree.core.target import Target
from cartstudio.tree.explain.branches import Branch
from cartstudio.wording import conditions as say
from cartstudio.wording import language
from cartstudio.wording.branches import branch_pieces, branch_text, first_and_rest
from cartstudio.wording.outcomes.survival.times import Times
from cartstudio.wording.rules import all_rules


class Polish(gettext.NullTranslations):
    def gettext(self, text):
        return text.replace(" or blank", " lub brak").replace(" is ", " to ")


@pytest.fixture
def polish(monkeypatch):
    spoken = language.Language("pl", "pl_PL")
    vars(spoken)["translations"] = Polish()
    monkeypatch.setattr(language, "_in_use", spoken)


def test_alternatives_are_bracketed_in_another_language(polish):
    width = say.is_within("width", Column("width", "number"), 2.5, 3.5)
    clauses = [say.is_one_of("shop", ["a", "b"]), say.or_blank(width), say.equals("sex", "f")]
    assert say.all_of(clauses) == (
        "(shop to a lub b) and (2,5 < width ≤ 3,5 lub brak) and sex to f"
    )


def test_a_branch_may_end_a_line_between_its_values_in_another_language(polish):
    branch = Branch(Column("shop", "category"), ("Rock, Paper", "North"), takes_blanks=True)
    assert branch_pieces(branch) == ("Rock, Paper,", "North", "lub brak")
    assert branch_text(branch) == "Rock, Paper, North lub brak"


def test_a_long_first_value_can_be_cut_apart_from_the_rest():
    values = ("Strongly disagree", "Disagree", "Neutral")
    mood = Column("mood", "ordered")
    assert first_and_rest(Branch(mood, values)) == (values[0], "+2 more")
    assert first_and_rest(Branch(mood, values, is_run=True)) == (values[0], "to Neutral")


def test_a_value_that_reads_as_alternatives_is_bracketed():
    frame = pd.DataFrame({"age": ["65 or over"] * 2 + ["young"] * 2, "sex": list("fmfm")})
    frame = pd.concat([frame.assign(y=list("abbb"))] * 10, ignore_index=True)
    tree = grow(frame, "y", Settings(prune="none"), ["age", "sex"])
    assert "(age is 65 or over) and sex is f" in [rule.condition for rule in all_rules(tree)]


def test_a_run_of_categories_wraps_whole_and_uninflected_in_polish(monkeypatch):
    monkeypatch.setattr(language, "_in_use", language.Language("pl", "pl_PL"))
    days = ("poniedziałek", "wtorek", "środa", "czwartek", "piątek")
    branch = Branch(Column("dzień", "ordered", days), days, is_run=True)
    assert branch_text(branch) == "poniedziałek \N{EN DASH} piątek"
    assert " ".join(branch_pieces(branch)).split() == branch_text(branch).split()


def test_a_polish_time_is_inflected(monkeypatch):
    monkeypatch.setattr(language, "_in_use", language.Language("pl", "pl_PL"))
    months = Times(Target("y", (), duration=Column("Miesiące umowy", "number"), horizon=3))
    told = [months.length(3), months.moment(3), months.moment(1), months.length(2.5)]
    assert told == ["3 miesiące", "3 miesięcy", "1 miesiąca", "2,5 miesiąca"]


def test_a_round_cut_of_whole_numbers_stays_round():
    frame = pd.DataFrame({"x": [100, 900, 40_000, 60_000] * 20, "y": list("abbc") * 20})
    column = grow(frame, "y").schema.columns[0]
    told = [say.is_on_side(None, column, cut, True).text for cut in (0.5, 500, 50_000)]
    assert told == ["≥ 1", "≥ 501", "> 50,000"]


def test_a_range_of_dates_starts_after_its_first_and_not_over_it():
    day = Column("day", "date")
    assert say.is_within(None, day, 19_000, 19_030).text.startswith("after ")
    assert say.is_within("day", day, 19_000, 19_030, "prose").text.startswith("day is after ")
