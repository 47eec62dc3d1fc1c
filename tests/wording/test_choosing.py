"""The language follows the system unless the user asks for another, and numbers the region."""

import platformdirs
import pytest
from PySide6.QtCore import QLocale

from cartstudio.batch import main
from cartstudio.ui import launch
from cartstudio.ui.base import languages
from cartstudio.wording.choosing import first_offered
from cartstudio.wording.language import Language, in_use, use
from cartstudio.wording.numbers import decimal


@pytest.fixture
def start(monkeypatch, tmp_path):
    """Goes as far as the window's command does before it makes the window."""
    monkeypatch.setattr(platformdirs, "user_data_path", lambda *_, **__: tmp_path)

    def start(*flags, system=("C",), region="C", saved="", variable=""):
        monkeypatch.setattr("sys.argv", ["cartstudio", *flags])
        monkeypatch.setattr(QLocale, "uiLanguages", lambda _: system)
        monkeypatch.setenv("LC_ALL", region)
        monkeypatch.setenv("CARTSTUDIO_LANGUAGE", variable)
        languages.save_choice(saved)
        launch._choose_language(launch._read_arguments().language)
        return in_use().code, in_use().region

    return start


def test_each_way_of_asking_overrides_the_one_before(start):
    polish = {"system": ["szl-PL", "pl-PL", "en-US"], "region": "pl_PL.UTF-8"}
    assert start(**polish) == ("pl", "pl_PL")
    assert start(**polish, saved="en") == ("en_GB", "pl_PL")
    assert start(**polish, saved="en", variable="pl") == ("pl", "pl_PL")
    assert start("--language", "en", **polish, variable="pl") == ("en_GB", "pl_PL")
    assert start(system=["de-DE", "en-US", "pl"], region="de_DE@euro") == ("en_GB", "de_DE")
    assert start(**polish, saved="a language that has gone") == ("pl", "pl_PL")


def test_without_a_region_numbers_are_as_the_language_writes_them(start):
    assert start() == ("en_GB", "en_GB")
    assert start("--language=PL", region="POSIX") == ("pl", "pl")
    assert decimal(2.5, 1) == "2,5"


def test_a_language_is_known_by_any_usual_name():
    assert {first_offered([name]) for name in ("pl", "pl-Latn-PL", "pl_PL.UTF-8")} == {"pl"}
    assert first_offered(["../pl", "polish", "C", ""]) is None


@pytest.mark.parametrize(
    ("region", "mark"),
    [("pl", ","), ("en_US", "."), ("ja_PL", ","), ("ar_EG", "."), ("zh_TW", "."), ("qq", ".")],
)
def test_qt_and_the_sentences_agree_on_any_region(qapp, region, mark):
    use(Language(region=region))
    languages.tell_qt()
    written = {decimal(2.5, 1), QLocale().toString(2.5)}
    use(Language())
    languages.tell_qt()
    assert written == {f"2{mark}5"}


def test_an_unknown_language_is_refused_with_those_on_offer(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["cartstudio", "--language", "xx", "--self-test", "out"])
    with pytest.raises(SystemExit, match="2"):
        launch.main()
    assert main(["grow", "table.csv", "--language", "xx"]) == 1
    sentence = "CART Studio has no language called “xx”. It offers en (English) and pl (Polski)."
    assert capsys.readouterr().err.splitlines() == [sentence] * 2
