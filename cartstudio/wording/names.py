"""What people read in place of a column's real name, and in place of the word "row".

A page calls these at the time of showing, and keeps the real name for everything else:

    column_name(project.tree, "MonthlyCharges")  # Monthly charges
    readable_names(tuple(table.frame.columns))   # the same for a whole table, by real name
    rows = row_words(project)
    rows.counted(238), rows.heading, rows.all, rows.this, rows.unseen
    # 238 customers, Customers, All customers, This customer, on customers it had not seen

A sentence takes one of these phrases whole, as in `_("{rows} are flagged", rows=...)`. There is no
bare noun to build with, because other languages inflect it. `ROW_WORDS` lists the nouns, of which
the user can choose one through `Document.call_rows`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from cartstudio.data import hints
from cartstudio.data.checks.row_nouns import RowNoun
from cartstudio.project.state import Project
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.wording.language import in_use
from cartstudio.wording.lists import name_title
from cartstudio.wording.sentences.template import Plural, Sentence

_LETTER = r"[^\W\d_]"
# An underscore or a dot parts two words, unless it is between digits, as in Q1_2 and PM2.5.
_SEPARATOR = re.compile(rf"(?<={_LETTER})[_.]+(?=[^\W_])|(?<=\d)[_.]+(?={_LETTER})")
# A capital starts a word, but not within the likes of pH, eGFR, HbA1c and McCabe.
_CAPITAL = re.compile(
    r"(?<=[A-Za-z\d]{2})(?<!Mc)(?=[A-Z][a-z](?<![A-Z]{2}s))"
    r"|(?<=[a-z]{2})(?=[A-Z]{2})|(?<=[a-z]{3})(?=[A-Z])"
)
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
# A survey grid's heading is a question and then an item: "How do you rate: Price", "… [Price]".
_GRID = re.compile(r"(.+)(?:: | [-\u2013\u2014] |\? |\.\.\. ?|… ?)(?!\[)(.+)|(.+?) ?\[(.+)\]")
_FEWEST_WORDS_OF_A_QUESTION = 4


def readable(name: str) -> str:
    """`total_day_minutes` as `Total day minutes`. A name with spaces or signs stays as typed."""
    if not re.fullmatch(r"[\w.-]+", name):
        return " ".join(_LINE_BREAK.sub(" ", name_title(name)).split()) or name
    words = [word for part in _SEPARATOR.split(name) for word in _CAPITAL.split(part)]
    if name.endswith(".") or all(len(word) == 1 for word in words):  # U.S. and x_1 are symbols.
        return name
    first, *rest = map(_in_sentence_case, words)
    if rest and words[-1] in hints.words("names.units") and "per" not in rest:
        rest[-1] = f"({rest[-1]})"
    return " ".join([first[0].upper() + first[1:] if first.islower() else first, *rest])


def _in_sentence_case(word: str) -> str:
    if word.lower() in hints.words("names.acronyms"):
        return word.upper()
    return word.lower() if len(word) > 1 and word[1:].islower() and word.isalpha() else word


def readable_names(names: tuple[str, ...]) -> Mapping[str, str]:
    """Return the readable name of each column of a table. No two of them read the same."""
    return _readable_names(names, in_use().code)


@lru_cache(maxsize=8)
def _readable_names(names: tuple[str, ...], _language: str) -> Mapping[str, str]:
    shown = {name: readable(name) for name in names}
    items = _grid_items(shown.values())
    shortest = {name: items.get(text, text) for name, text in shown.items()}
    # Columns that would read the same go back to their longer names, and then to their real ones.
    for longer in (shown, {name: name for name in names}):
        while clashing := [name for name in _clashing(shortest) if shortest[name] != longer[name]]:
            shortest |= {name: longer[name] for name in clashing}
    return shortest


def _clashing(shown: Mapping[str, str]) -> list[str]:
    uses = Counter(text.casefold() for text in shown.values())
    return [name for name, text in shown.items() if uses[text.casefold()] > 1]


def _grid_items(headings: Iterable[str]) -> dict[str, str]:
    """Return the item of each heading whose question is shared with another heading."""
    grids: dict[str, dict[str, str]] = defaultdict(dict)
    for heading in headings:
        if found := _GRID.fullmatch(heading):
            question, item = filter(None, found.groups())
            if len(question.split()) >= _FEWEST_WORDS_OF_A_QUESTION and re.search(_LETTER, item):
                grids[question][heading] = item[0].upper() + item[1:] if item.islower() else item
    shared = (grid for grid in grids.values() if len(grid) > 1)
    return {heading: item for grid in shared for heading, item in grid.items()}


def column_name(tree: Tree | Schema, name: str) -> str:
    """Return the readable name of the tree's target, or of a column of the table that it was
    grown on.
    """
    schema = tree.schema if isinstance(tree, Tree) else tree
    return _names_in(schema, in_use().code).get(name) or readable(name)


def target_name(tree: Tree) -> str:
    return column_name(tree, tree.schema.target.name)


@lru_cache(maxsize=8)
def _names_in(schema: Schema, _language: str) -> Mapping[str, str]:
    return readable_names((schema.target.name, *(column.name for column in schema.columns)))


@dataclass(frozen=True)
class RowWords:
    """The phrases for one noun. Each is whole, so that a translator can inflect it."""

    _counted: Plural
    _heading: Sentence
    _all: Sentence
    _this: Sentence
    _unseen: Sentence

    def counted(self, count: int) -> str:
        return self._counted.filled({"count": int(count)})

    @property
    def heading(self) -> str:
        return self._heading.filled({})

    @property
    def all(self) -> str:
        return self._all.filled({})

    @property
    def this(self) -> str:
        return self._this.filled({})

    @property
    def unseen(self) -> str:
        return self._unseen.filled({})


ROW_WORDS: Mapping[RowNoun, RowWords] = {
    "row": RowWords(
        Plural("{count} row", "{count} rows"),
        Sentence("Rows"),
        Sentence("All rows"),
        Sentence("This row"),
        Sentence("on rows it had not seen"),
    ),
    "customer": RowWords(
        Plural("{count} customer", "{count} customers"),
        Sentence("Customers"),
        Sentence("All customers"),
        Sentence("This customer"),
        Sentence("on customers it had not seen"),
    ),
    "patient": RowWords(
        Plural("{count} patient", "{count} patients"),
        Sentence("Patients"),
        Sentence("All patients"),
        Sentence("This patient"),
        Sentence("on patients it had not seen"),
    ),
    "respondent": RowWords(
        Plural("{count} respondent", "{count} respondents"),
        Sentence("Respondents"),
        Sentence("All respondents"),
        Sentence("This respondent"),
        Sentence("on respondents it had not seen"),
    ),
    "employee": RowWords(
        Plural("{count} employee", "{count} employees"),
        Sentence("Employees"),
        Sentence("All employees"),
        Sentence("This employee"),
        Sentence("on employees it had not seen"),
    ),
    "student": RowWords(
        Plural("{count} student", "{count} students"),
        Sentence("Students"),
        Sentence("All students"),
        Sentence("This student"),
        Sentence("on students it had not seen"),
    ),
    "person": RowWords(
        Plural("{count} person", "{count} people"),
        Sentence("People"),
        Sentence("All people"),
        Sentence("This person"),
        Sentence("on people it had not seen"),
    ),
    "loan": RowWords(
        Plural("{count} loan", "{count} loans"),
        Sentence("Loans"),
        Sentence("All loans"),
        Sentence("This loan"),
        Sentence("on loans it had not seen"),
    ),
    "order": RowWords(
        Plural("{count} order", "{count} orders"),
        Sentence("Orders"),
        Sentence("All orders"),
        Sentence("This order"),
        Sentence("on orders it had not seen"),
    ),
}


def row_words(project: Project) -> RowWords:
    """Return the phrases for the project's rows."""
    return ROW_WORDS[project.row_noun]
