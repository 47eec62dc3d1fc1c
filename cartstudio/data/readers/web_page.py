"""A web page's tables, with the rows and the text that a browser shows."""

import re
from collections.abc import Iterator
from itertools import groupby

from selectolax.lexbor import LexborHTMLParser, LexborNode

from cartstudio.data.readers.spans import Cell, Row
from cartstudio.data.table import ImportOptions
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.notices import Notice

# They are shown in this order, whatever their order in the file.
_SECTIONS = ("thead", "tbody", "tfoot")
_CELLS = ("td", "th")
_UNSEEN = ("script", "style", "noscript", "datalist")
_BLOCKS = ("br", "p", "div", "li", "hr", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6")
_NOT_PLAIN = (
    *(*_UNSEEN, *_BLOCKS, "table", "sup", "sub", "input", "select"),
    *("[hidden]", "[colspan]", "[rowspan]", "[style*=display i]", "[style*=super i]"),
)
_HIDDEN = re.compile(r"(?i)display\s*:\s*none")
_SUPER = re.compile(r"(?i)vertical-align\s*:\s*super")
_SPAN = re.compile(r"\s*\+?([0-9]{1,9})")
_MOST_COLUMN_SPAN = 1000  # Browsers have the same limit.
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_REFERENCE = re.compile(r"(\[[^\]]*\])+|[*†‡§]+")
_MARK = re.compile(r"\(?[1-9a-z](, ?[1-9a-z])*\)?")
_ENDS_IN_NUMBER = re.compile(r"[\d%](?<!\b10)\s*$")  # What is raised after 10 may be a power.
_LAST_ROW = re.compile(rb"(?is).*<t[rdh][\s>]")


class WebPage:
    def __init__(self, text: bytes) -> None:
        page = LexborHTMLParser(text)
        # Most cells are just their text, and looking into each would take twice as long.
        self._intricate = _with_ancestors(page.css(",".join(_NOT_PLAIN)))
        tables = page.css("table")
        # One that holds others may be the data, with page numbers in it, or only the layout.
        tables.sort(key=lambda table: len(table.css("table")) > 1)
        rows = filter(None, map(_own_rows, tables))
        # Not translated: projects and scripts choose a table by this name.
        self.tables = {f"Table {number}": each for number, each in enumerate(rows, start=1)}
        self._footnotes = 0
        last = _LAST_ROW.match(text) if self.tables else None
        rest = text[last.end() :].lower() if last else b"</table"
        self._is_closed = any(tag in rest for tag in (b"</table", b"</body", b"</html"))
        if not self._is_closed and b"</tr" not in rest:
            raise CartStudioError(message("reading.page_cut_short"))

    @staticmethod
    def count_cells(row: LexborNode) -> int:
        return sum(cell.tag in _CELLS for cell in row.iter())

    def rows(self, table: str) -> Iterator[Row]:
        for section in _by_section(self.tables[table]):
            for at, row in enumerate(section):
                is_hidden = _is_hidden(row) or _is_hidden(row.parent or row)
                yield Row(self._cells(row, len(section) - at), is_hidden)

    def notices(self) -> list[Notice[ImportOptions]]:
        """Gives the notices about the rows that have been read."""
        notices: list[Notice[ImportOptions]] = []
        if not self._is_closed:
            notices.append(Notice("reading.table_never_ends"))
        if self._footnotes:
            notices.append(Notice("reading.footnote_marks", facts={"count": self._footnotes}))
        return notices

    def _cells(self, row: LexborNode, rows_left: int) -> Iterator[Cell]:
        cells = [cell for cell in row.iter() if cell.tag in _CELLS]
        if len(cells) == 1 and cells[0].css_first("table"):
            return  # Such a row holds page numbers, or details of the row above.
        for cell in cells:
            if cell.mem_id not in self._intricate:
                yield " ".join(cell.text().split()) or None, None, 1, 1
            elif not _is_hidden(cell):
                attributes = cell.attributes
                width = min(_span(attributes.get("colspan")) or 1, _MOST_COLUMN_SPAN)
                height = min(_span(attributes.get("rowspan")) or rows_left, rows_left)
                yield " ".join(self._text(cell).split()) or None, None, width, height

    def _text(self, cell: LexborNode) -> str:
        parts = [""]
        waiting: list[LexborNode | None] = [cell]  # None stands for the end of a block.
        while waiting:
            node = waiting.pop()
            if node is None:
                parts.append(" ")
            elif node.is_text_node:
                parts.append(node.text_content or "")
            elif node.is_element_node and node.tag not in _UNSEEN and not _is_hidden(node):
                if (shown := self._shown(node, parts)) is not None:
                    parts.append(shown)
                    continue
                if node.tag in _BLOCKS or node.tag in _CELLS:
                    parts.append(" ")
                    waiting.append(None)
                waiting += reversed(list(node.iter(include_text=True)))
        return "".join(parts)

    def _shown(self, node: LexborNode, before: list[str]) -> str | None:
        """What an element shows, if that is not simply the text inside it."""
        attributes = node.attributes
        if node.tag == "input":
            kind = (attributes.get("type") or "").lower()
            if kind in ("checkbox", "radio"):
                return "TRUE" if "checked" in attributes else "FALSE"
            return "" if kind in ("hidden", "password") else attributes.get("value") or ""
        if node.tag == "select":
            option = node.css_first("option[selected]") or node.css_first("option")
            return option.text() if option else ""
        if node.tag == "sub":
            return node.text().translate(_LOWERED)
        if node.tag != "sup" and not _SUPER.search(attributes.get("style") or ""):
            return None
        text = node.text().strip()
        follows_number = _ENDS_IN_NUMBER.search("".join(before[-5:]))
        if _REFERENCE.fullmatch(text) or (follows_number and _MARK.fullmatch(text)):
            self._footnotes += 1
            return ""
        return text.translate(_RAISED)


def _with_ancestors(nodes: list[LexborNode]) -> set[int]:
    found: set[int] = set()
    node: LexborNode | None
    for node in nodes:
        while node is not None and node.mem_id not in found:
            found.add(node.mem_id)
            node = node.parent
    return found


def _own_rows(table: LexborNode) -> list[LexborNode]:
    sections = [each for tag in _SECTIONS for each in table.iter() if each.tag == tag]
    return [row for section in sections for row in section.iter() if row.tag == "tr"]


def _by_section(rows: list[LexborNode]) -> Iterator[list[LexborNode]]:
    """Groups the rows by their section, as no cell reaches down into the next one."""
    for _, section in groupby(rows, key=lambda row: (row.parent or row).mem_id):
        yield list(section)


def _is_hidden(node: LexborNode) -> bool:
    attributes = node.attributes
    return "hidden" in attributes or bool(_HIDDEN.search(attributes.get("style") or ""))


def _span(text: str | None) -> int:
    found = _SPAN.match(text or "")
    return int(found[1]) if found else 1
