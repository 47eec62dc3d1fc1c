"""Each language's catalogue is whole, sound and compiled. `run.py translations` mends the last."""

import gettext
from io import BytesIO

import pytest
from babel.messages.catalog import Catalog

from cartstudio.batch import main
from cartstudio.wording.choosing import offered
from cartstudio.wording.language import TRANSLATIONS, Language, in_use
from tests.wording.translations import ROOT, messages, task

FILES = sorted(TRANSLATIONS.glob("*.po"))
ROWS = ("{count} row of {file}", "{count} rows of {file}")


def spoken(compiled):
    return gettext.GNUTranslations(BytesIO(compiled))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_language_has_every_message_with_its_places_and_is_compiled(path):
    catalogue = task.read(path)
    assert path.stem in offered()
    shipped = spoken(path.with_suffix(".mo").read_bytes())
    fresh = spoken(task.compiled(catalogue))
    assert shipped._catalog | {"": ""} == fresh._catalog | {"": ""}, "The .mo file is stale."
    catalogue.update(messages(), no_fuzzy_matching=True)
    assert task.faults(catalogue) == []


@pytest.mark.parametrize(
    ("english", "polish", "flags", "fault"),
    [
        ("Rows", "", [], "not translated"),
        ("Rows", "Wiersze", ["fuzzy"], "fuzzy"),
        ("Saved {file}", "Zapisano {plik}", [], "other places"),
        ("Saved {file}", "Zapisano {file", [], "stray brace"),
        (ROWS, ("wiersz {file}", "{count} wiersze {file}"), [], "needs 3 forms"),
        (ROWS, ("wiersz {file}", "{count} wiersze {file}", "wierszy {file}"), [], "other places"),
    ],
)
def test_a_faulty_message_is_named_and_stays_in_english(english, polish, flags, fault):
    catalogue = Catalog("pl")
    catalogue.add(english, polish, flags=flags)
    assert fault in task.faults(catalogue)[0]
    assert list(spoken(task.compiled(catalogue))._catalog) == [""]


def test_a_new_language_takes_one_file(tmp_path):
    source = Catalog()
    source.add("Rows")
    source.add(ROWS)
    path = tmp_path / "de.po"
    assert len(task.faults(task.update(path, source))) == 2
    path.write_text(path.read_text().replace('"Rows"\nmsgstr ""', '"Rows"\nmsgstr "Zeilen"'))
    assert len(task.faults(task.update(path, source))) == 1
    assert Language("de", "de", tmp_path).translations.gettext("Rows") == "Zeilen"
    before = path.read_bytes()
    task.update(path, source)
    assert path.read_bytes() == before


def test_the_batch_command_is_english_unless_asked_and_its_data_never_changes(
    tmp_path, monkeypatch, capsys
):
    def run(*flags):
        table = ROOT / "resources" / "samples" / "iris.csv"
        outputs = [f"-o={tmp_path}/tree.{kind}" for kind in ("json", "sql", "cart")]
        assert main(["grow", str(table), "--target", "species", *outputs, *flags]) == 0
        scored = tmp_path / "rows.csv"
        assert main([*flags, "classify", f"{tmp_path}/tree.cart", str(table), f"-o={scored}"]) == 0
        data = [(tmp_path / f"tree.{kind}").read_text("utf-8") for kind in ("json", "sql")]
        return capsys.readouterr().out, [*data, scored.read_text("utf-8").splitlines()[0]]

    monkeypatch.setenv("LC_ALL", "pl_PL.UTF-8")
    english, data = run()
    polish, same = run("--language", "pl")
    assert "50 rows" in english and "≤ 2.4" in english
    assert "50 wiersz" in polish and "≤ 2,4" in polish
    assert same == data
    assert in_use() == Language()
