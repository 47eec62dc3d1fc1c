"""The files of words that give hints about a file."""

import pytest
from babel.dates import get_month_names

from cartstudio.data import hints
from cartstudio.data.values.date_text import MONTHS

LANGUAGES = hints.by_language()
WITH_MONTHS = [code for code, file in LANGUAGES.items() if "months" in file.get("dates", {})]


def lists_in(table, prefix=""):
    for name, value in table.items():
        if isinstance(value, list):
            yield prefix + name
        elif isinstance(value, dict) and (not prefix or name == "within"):
            yield from lists_in(value, f"{prefix}{name}.")


def test_no_language_has_a_key_that_is_not_explained():
    explained = {*lists_in(LANGUAGES["en"]), *lists_in(LANGUAGES["international"])}
    assert {key for file in LANGUAGES.values() for key in lists_in(file)} == explained


@pytest.mark.parametrize("language", WITH_MONTHS)
def test_the_months_are_those_of_the_unicode_locale_data(language):
    for context in ("format", "stand-alone"):
        names = get_month_names("wide", context, language)
        assert [MONTHS.get(names[month].lower()) for month in range(1, 13)] == [*range(1, 13)]


def test_a_start_that_two_months_share_is_neither():
    assert "jui" not in MONTHS
    assert (MONTHS["juin"], MONTHS["juil"]) == (6, 7)


def test_all_languages_apply_at_once():
    assert {"yes", "tak", "oui"} <= set(hints.words("answers.yes"))
    assert all(map(hints.regex("rows.totals").fullmatch, ["grand total", "razem", "合計"]))


def test_a_mistyped_key_is_an_error():
    with pytest.raises(KeyError):
        hints.pattern("rows.totls")
