"""A Polish file is understood as an English one is."""

import numpy as np
import pandas as pd
import pytest

from cartstudio import Settings, read_table
from cartstudio.data import hints
from cartstudio.data.values.headings import hints_at_identifier, hints_at_measurement
from cartstudio.data.values.ordered_scales import non_answers, on_scale, scale_order
from cartstudio.progress import Progress
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from tests.data.test_hints import LANGUAGES, lists_in
from tests.export.code.engines import in_sqlite, in_workbook, raw_rows
from tests.export.web.browser import in_page

AGREEMENT = "Zdecydowanie się nie zgadzam; Raczej się nie zgadzam; {}; Raczej się zgadzam"


def sheet(folder, lines):
    path = folder / "arkusz.csv"
    path.write_text("\n".join(lines), encoding="cp1250")
    return path


def test_polish_has_every_key():
    assert set(lists_in(LANGUAGES["en"])) <= set(lists_in(LANGUAGES["pl"]))


@pytest.mark.parametrize(
    "scale",
    [
        AGREEMENT.format("Trudno powiedzieć"),
        AGREEMENT.format("Ani się zgadzam, ani się nie zgadzam") + "; Trudno powiedzieć",
        "zdecydowanie sie nie zgadzam; nie zgadzam sie; nie mam zdania; zgadzam sie",
        "zdecydowanie nie; raczej nie; raczej tak; zdecydowanie tak; odmowa odpowiedzi",
        "nigdy; rzadko; czasami; często; zawsze; trudno powiedzieć",
        "bardzo źle; źle; średnio; dobrze; bardzo dobrze",
        "bardzo niezadowolony; raczej niezadowolony; trudno powiedzieć; zadowolony",
        "ndst; dop; dst; db; bdb; cel",
        "podstawowe; zasadnicze zawodowe; średnie; wyższe; inne",
        "niska; srednia; wysoka",
        "poniżej 18 lat; od 18 do 24 lat; 25-64 lata; 65 lat i więcej",
        "do 999 zł; 1 000 - 2 999 zł; powyżej 3 000 zł",
        "wieś; do 20 tys.; 20-100 tys.; ponad 100 tys.",
        "pn; wt; śr; czw; pt",
        "styczen; luty; wrzesień; paź",
    ],
)
def test_a_scale_is_put_in_order(scale):
    steps = scale.split("; ")
    assert scale_order(sorted(steps)) == scale_order(steps[::-1]) == tuple(steps)


def test_hard_to_say_is_an_answer_only_where_its_code_lies_between_others():
    assert non_answers(["tak", "trudno powiedzieć", "nie", "odmowa"]) == ["odmowa"]
    assert on_scale(["tak", "nie mam zdania", "nie", "inne"]) == ("tak", "nie mam zdania", "nie")
    assert non_answers(["tak", "nie", "trudno powiedzieć"]) == ["trudno powiedzieć"]


def test_a_survey_opens_with_its_scale_in_order_and_without_its_total(tmp_path):
    steps = AGREEMENT.format("Trudno powiedzieć").split("; ")
    rows = [f"{['niska', 'średnia'][at % 2]};{steps[at % 4]};{at},5" for at in range(12)]
    lines = ["Ocena;Pytanie;Kwota", "niska;;brak danych", *rows]
    for foot in ([], ["Ogółem;;72"]):
        frame = read_table(sheet(tmp_path, lines + foot)).frame
        assert (len(frame), frame["Kwota"].sum()) == (13, 72)
        assert frame["Pytanie"].cat.ordered and list(frame["Pytanie"].cat.categories) == steps


@pytest.mark.parametrize(
    "written",
    [
        "{day} IX 2024 r.",
        "{day}.IX.2024",
        "Środa, {day} WRZEŚNIA 2024 roku",
        "{day} wrzesnia 2024",
        "{day}.09.2024 r. godz. 14:05",
    ],
)
def test_every_export_reads_a_date_as_python_does(written, tmp_path, qapp):
    rows = [
        f"{written.format(day=at % 28 + 1)};{'tak' if at % 28 > 15 else 'nie'}" for at in range(84)
    ]
    path = sheet(tmp_path, ["Kiedy;Zakup", *rows])
    table = read_table(path)
    assert table.frame["Kiedy"][2].date() == pd.Timestamp("2024-09-03").date()
    project = grow_project(Recipe(table, "Zakup", Settings(folds=2)), Progress())
    assert project.looking_for == 1
    raw = raw_rows(path, ";", "cp1250")[13:19]
    for engine in (in_sqlite, in_page, in_workbook):
        assert engine(project, raw) == [("nie", None)] * 3 + [("tak", None)] * 3


@pytest.mark.parametrize("written", [("tak", "nie"), ("1", "0")])
def test_every_export_knows_the_polish_for_true_and_false(written, tmp_path, qapp):
    rows = [f"{written[at % 2]};{'ab'[at % 2]}" for at in range(60)]
    table = read_table(sheet(tmp_path, ["Pali;y", *rows]))
    project = grow_project(Recipe(table, "y", Settings(folds=2)), Progress())
    raw = pd.DataFrame({"Pali": ["PRAWDA", "FAŁSZ", "Tak", "falsz"]})
    assert np.asarray(project.tree.predict(raw)).tolist() == list("abab")
    for engine in (in_sqlite, in_page, in_workbook):
        assert engine(project, raw) == [(each, None) for each in "abab"]


def test_every_export_reads_hours_and_minutes(tmp_path, qapp):
    rows = [f"{at // 20 + 1} godz. {at % 20} minut;{'ab'[at >= 40]}" for at in range(80)]
    path = sheet(tmp_path, ["Czas;y", *rows])
    table = read_table(path)
    assert table.frame["Czas"][5] == pd.Timedelta(minutes=65)
    project = grow_project(Recipe(table, "y", Settings(folds=2)), Progress())
    for engine in (in_sqlite, in_page, in_workbook):
        assert engine(project, raw_rows(path, ";", "cp1250")[39:41]) == [("a", None), ("b", None)]


def test_no_data_is_a_blank_but_a_dose_is_not(tmp_path):
    rows = ["tak;o.d.", "nie;t.d.s.", "Brak danych;b.d.", "b.d.;o.d.", "#DZIEL/0!;b.d."]
    frame = read_table(sheet(tmp_path, ["Pali;Dose", *rows * 3])).frame
    assert frame.isna().sum().tolist() == [9, 0]


def test_headings_hint_with_and_without_accents():
    assert all(map(hints_at_identifier, ["id_pacjenta", "Nr", "Lp.", "PESEL", "NIP", "zamowienie"]))
    assert all(map(hints_at_measurement, ["Czas", "Długość", "dlugosc"]))
    assert hints.regex("headings.within.date").search("Data urodzenia")


@pytest.mark.parametrize("heading", ["data", "data usage", "data_quality", "stroke", "broker"])
def test_an_english_heading_is_not_taken_for_a_polish_date(heading):
    assert not any(
        hints.regex(f"headings.within.{key}").search(heading) for key in ("date", "period")
    )
