"""Text that is not Unicode is read in the encoding that it was saved in."""

import pytest

from cartstudio import read_table
from tests.data.helpers import READING, one_column, said, values


def test_western_capitals_are_not_chinese():
    table = read_table(READING / "wrong_encoding.csv")
    assert "EM ANÁLISE" in values(table, "situacao")
    assert "Windows-1252" in said(table)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "CRÉDITO|DÉBITO"),
        ("cp1252", "NÃO|CONCLUÍDO|SÃO PAULO"),
        ("cp1252", "MÜNCHEN|KÖLN"),
        ("cp1252", "TÉCNICO|MÉDICO"),
        ("cp1252", "RÉSILIÉ|DÉCÈS"),
        ("cp1250", "Dąbrowa|mąż|Elbląg"),
        ("cp1250", "Plzeň|žena|střední"),
        ("iso8859-2", "Gdańsk|średnie|wyższe"),
        ("cp1251", "Москва|да|нет"),
        ("cp932", "山田太郎|東京|男性|女性"),
        ("cp950", "台北|高雄|客戶|已完成"),
        ("gb18030", "北京|上海|客户"),
        ("cp949", "서울|부산|남자"),
    ],
)
def test_a_few_words_that_repeat(read, encoding, words):
    cells = words.split("|") * 60
    assert values(read(one_column(cells, ";").encode(encoding)), "x") == cells


def test_a_web_page_declares_its_encoding_or_gets_a_notice(read):
    page = "<table>\n<tr><th>x<th>y\n" + "<tr><td>{0}<td>1\n" * 5 + "</table>"
    table = read(('<meta charset="windows-1257">' + page).format("Rīga").encode("cp1257"))
    assert (values(table, "x")[0], said(table)) == ("Rīga", "")
    assert "“Köln”" in said(read(page.format("Köln").encode("cp1252")))
