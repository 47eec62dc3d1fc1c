"""Sentences follow the language in use, and numbers follow the region."""

from datetime import date

import numpy as np
import pytest
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo

from cartstudio.messages import Message, message, some, some_rows
from cartstudio.wording import language
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.language import Language
from cartstudio.wording.lists import listing, rows_named, some_quoted
from cartstudio.wording.numbers import decimal, long_date, percent, whole, with_decimal_mark
from cartstudio.wording.sentences.template import Plural

SPACE = "\N{NO-BREAK SPACE}"


@pytest.fixture
def in_polish(tmp_path, monkeypatch):
    catalogue = Catalog("pl")
    forms = ("{count} wiersz", "{count} wiersze", "{count} wierszy")
    catalogue.add(("{count} row", "{count} rows"), forms)
    catalogue.add("“{text}”", "„{text}”")
    file = tmp_path / "pl.mo"
    with file.open("wb") as stream:
        write_mo(stream, catalogue)
    monkeypatch.setattr(language, "_in_use", Language("pl", "pl_PL", tmp_path))


def test_english():
    assert [whole(1200), decimal(-1234.5, 2), decimal(-0.001, 1)] == ["1,200", "-1,234.50", "0.0"]
    shares = [0, 0.0004, 0.125, 0.9996, 1, -1.1]
    assert list(map(percent, shares)) == ["0%", "0.04%", "12%", "99.96%", "100%", "-110%"]
    assert decimal(1e50, 0) == f"{1e50:,.0f}"
    assert long_date(date(2024, 11, 3)) == "3 November 2024"
    assert listing(["a", "b", "c"], "or") == "a, b or c"
    assert listing(list("abcdef"), most=3) == "a, b and 4 more"
    assert listing([]) == ""


def test_rows_are_named_briefly():
    named = [rows_named(some_rows(rows)) for rows in ([1004], range(1, 7), np.arange(1, 70, 2))]
    assert named == ["row 1004", "rows 1 to 6", "rows 1, 3, 5, 7 and 31 more"]


def test_another_language_has_its_own_plurals_lists_and_numbers(in_polish):
    counts = [ngettext("{count} row", "{count} rows", count) for count in (1, 22, 12_345)]
    assert counts == ["1 wiersz", "22 wiersze", f"12{SPACE}345 wierszy"]
    assert Plural("{count} row", "{count} rows").filled({"count": 5}) == "5 wierszy"
    assert some_quoted(some(["a", "b"])) == "„a” i „b”"
    assert [percent(0.9996), with_decimal_mark("2.45")] == ["99,96%", "2,45"]
    assert long_date(date(2024, 11, 3)) == "3 listopada 2024"


def test_the_users_braces_stay_text():
    assert _("No column is called {name}.", name="{0.__class__}").endswith("{0.__class__}.")
    assert listing(["{0}", "{1}", "{x}"]) == "{0}, {1} and {x}"


def test_a_message_holds_only_plain_facts_and_cannot_name_a_module():
    facts = message("files.any", rows=np.arange(2), count=np.int64(2), names=("a",)).facts
    assert facts == {"rows": [0, 1], "count": 2, "names": ["a"]}
    assert type(facts["count"]) is int
    with pytest.raises(KeyError):
        str(Message("template.Sentence"))
