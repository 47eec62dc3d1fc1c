"""Reading an exported page, and running its rule in Qt's JavaScript engine."""

import json
from html.parser import HTMLParser

from PySide6.QtQml import QJSEngine

from cartstudio.export.options import ExportOptions
from cartstudio.export.web.page import page_html
from cartstudio.progress import Progress
from cartstudio.project.view import View


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements = []
        self.scripts = []
        self.texts = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        if self.cdata_elem == "script":
            self.scripts.append(data)
        elif self.cdata_elem != "style":
            self.texts.append(data)

    def values_of(self, attribute):
        return [each[attribute] for _, each in self.elements if attribute in each]


def page_of(project):
    return Parsed(page_html(project, View(), ExportOptions("page"), Progress()))


def evaluated(project, expression):
    engine = QJSEngine()
    result = engine.evaluate(f"{page_of(project).scripts[0]}\nJSON.stringify({expression})")
    assert not result.isError(), result.toString()
    return json.loads(result.toString())


def records_of(rows):
    """The rows as a JavaScript array."""
    records = rows.astype(object).where(rows.notna(), None).to_dict("records")
    return f"JSON.parse({json.dumps(json.dumps(records))})"


def in_page(project, rows, types=None):
    """Each row's prediction and notes, as the engines of SQL and formulas give them."""
    found = evaluated(project, f"{records_of(rows)}.map((row) => follow(row, () => true))")
    return [(each["prediction"], "; ".join(each["notes"]) or None) for each in found]
