"""A web page gives the rows and values that a browser shows."""

import pytest

from cartstudio import CartStudioError, read_table
from tests.data.helpers import READING, said, values

HEAD = "<tr><th>Town</th><th>Pop</th></tr>"
ROWS = "".join(f"<tr><td>T{n}</td><td>{500 + 7 * n}</td></tr>\n" for n in range(30))
TABLE = f"<table>{HEAD}{ROWS}</table>"
PAGER = "<tr><td colspan=2><table><tr><td>1</td><td>2</td></tr></table></td></tr>"


@pytest.mark.parametrize(
    ("name", "rows"), [("unclosed", 1000), ("footnote", 30), ("pager", 100), ("heading_first", 30)]
)
def test_pages_that_programs_export(name, rows):
    table = read_table(READING / f"html_{name}.xls")
    assert list(table.frame) == ["Town", "Pop", "c"]
    assert values(table, "Pop") == [500 + 7 * n for n in range(rows)]
    assert ("1 footnote mark was left out" in said(table)) == (name == "footnote")


@pytest.mark.parametrize(
    "page",
    [
        TABLE.replace("</td>", "").replace("</tr>", ""),
        TABLE.replace("<td>", "<td><b><div>"),
        TABLE.replace("<tr>", "<form><tr>").upper().replace("POP", "Pop"),
        f"<table>{PAGER}{HEAD}{ROWS}{PAGER}</table>",
        f"<table><tr><td>Menu<td>{TABLE}<tr><td>a<td>b</table>",
        TABLE.replace("<td>5", "<td><table><tr><td>5")
        .replace("</td></tr>\n", "</table></tr>")
        .replace("<td>6", "<td><table><tr><td>6")
        .replace("<td>7", "<td><table><tr><td>7"),
        f"<table><tbody>{ROWS}</tbody><thead>{HEAD}</thead></table>",
        f"<table><thead>{HEAD.replace('<th>', '<th rowspan=3>')}</thead>{ROWS}</table>",
        TABLE.replace("<td>T", "<td style='DISPLAY: none'>key</td><td>T"),
        f"<html><body><table>{HEAD}{ROWS}</body></html>",
        f"<html><body></body></html>{TABLE}",
        f"<center><b>Towns, by size</b></center>{TABLE}",
        f"Towns<br>{TABLE}",
        f"Towns, by size\n{TABLE}",
    ],
    ids=lambda _: "",
)
def test_loose_markup_gives_the_same_table(read, page):
    table = read(page)
    assert table.frame.shape == (30, 2)
    assert values(table, "Pop") == [500 + 7 * n for n in range(30)]


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("507<sup>a</sup>", 507),
        ("<b>507</b><sup><a href='#n'>[12]</a></sup>", 507),
        ("507<span style='vertical-align: super'>1,2</span>", 507),
        ("<span style='display:none'>000507</span>507", 507),
        ("5<!-- 9 -->0<i>7</i>", 507),
        ("507<script>1</script>", 507),
        ("<input value=507><input type=hidden value=1>", 507),
        ("<select><option>1<option selected>507</select>", 507),
        ("10<sup>3</sup>", None),
        ("19<sup>99</sup>", None),
        ("101<sub>2</sub>", None),
        ("5<div>7</div>", None),
    ],
)
def test_a_number_is_what_is_shown_or_a_named_blank(read, cell, number):
    table = read(TABLE.replace("507", cell))
    assert values(table, "Pop")[1] == number
    assert ("read as blank" in said(table)) == (number is None)


def test_raised_and_lowered_text_stays_so(read):
    assert "CO₂ per m²" in read(TABLE.replace("Pop", "CO<sub>2</sub> per m<sup>2</sup>")).frame


def test_a_page_without_its_end(read):
    assert "may be cut short" in said(read(TABLE.removesuffix("</table>")))
    with pytest.raises(CartStudioError, match="cut short"):
        read(f"<table>{PAGER}{HEAD}{ROWS}"[:-15])


@pytest.mark.parametrize("quote", ["", '"'])
def test_markup_in_the_cells_of_a_csv_file_is_text(read, quote):
    cell = "<table><tr><td>a</td></tr></table>"
    assert values(read("id,body\n" + f"1,{quote}{cell}{quote}\n" * 5), "body") == [cell] * 5
