"""The tree as spreadsheet formulas for one row, divided among cells to fit Excel's limits."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from xlsxwriter.utility import xl_col_to_name

from cartstudio.export.logic import Among, Cut, Question, Spellings, questions_at
from cartstudio.progress import Progress
from cartstudio.project.state import Project
from cartstudio.tree.columns import SECONDS_A_DAY, Column
from cartstudio.tree.rules import leaf_number

LOOKUPS = "Lookups"
ROW = "§"  # stands for the row's number; users' text never enters a formula
# Excel allows 8,192 characters and 64 levels. The rest is room for row numbers and one more split.
_MOST_CHARACTERS = 2400
_MOST_LEVELS = 40
_MOST_CODES_INLINE = 12
_DAY_OF_1970 = 25569


@dataclass(frozen=True)
class _Part:
    text: str
    levels: int = 0


class Formulas:
    """The row's values stand in its first cells, one for each column that the tree uses."""

    def __init__(self, project: Project, first_working: int, progress: Progress) -> None:
        self._tree, self._first_working = project.tree, first_working
        self.working: list[str] = []  # the formulas of the cells from `first_working` on
        self.lookups: list[str | float] = []  # the one column of the sheet LOOKUPS
        self._columns = project.tree.schema.columns
        self._clean = {}
        for place, at in enumerate(project.tree.used_columns):
            progress.check()
            column, cell = self._columns[at], f"${xl_col_to_name(place)}{ROW}"
            if column.has_categories:
                formula = self._code(cell, Spellings.of(column, project.readings.get(column.name)))
            else:
                formula = _quantity(cell, column)
            self._clean[at] = self._in_own_cell(formula)
        self.leaf = self._leaf_number(progress)

    def listed(self, values: Sequence[str | float]) -> str:
        """A range that holds these values."""
        first = len(self.lookups) + 1
        self.lookups += values
        return f"{LOOKUPS}!$A${first}:$A${len(self.lookups)}"

    def _in_own_cell(self, formula: str) -> str:
        self.working.append(formula)
        return f"${xl_col_to_name(self._first_working + len(self.working) - 1)}{ROW}"

    def _code(self, cell: str, spellings: Spellings) -> str:
        """The category's place from 1, or less. Unlike = and MATCH, EXACT has no wildcards."""
        spaced = f'{cell}&""'
        for space in ("CHAR(9)", "CHAR(10)", "CHAR(13)", '"\u00a0"'):
            spaced = f'SUBSTITUTE({spaced},{space}," ")'
        formula = "0"
        for text, codes in (
            (f"LOWER(TRIM({spaced}))", spellings.loose),
            (f'{cell}&""', spellings.exact),
        ):
            if names := [name for name in codes if name]:
                places = self.listed(
                    [-1 if (c := codes[name]) is None else c + 1 for name in names]
                )
                found = f"SUMPRODUCT(EXACT({self.listed(names)},{text})*{places})"
                formula = found if formula == "0" else f"IF({found}<>0,{found},{formula})"
        return f"{{IF(ISERROR({cell}),0,{formula})}}"  # braces make it an array formula

    def _leaf_number(self, progress: Progress) -> str:
        """Built from the leaves up; a part that has grown long moves to a cell of its own."""
        tree, parts = self._tree, dict[int, _Part]()
        for node in reversed(range(tree.size)):
            progress.report("Writing the formula", 1 - node / tree.size)
            if tree.is_leaf[node]:
                parts[node] = _Part(str(leaf_number(tree, node)))
                continue
            last = tree.children(node)[-1]
            rest = parts.pop(last)
            for question in reversed(list(questions_at(tree, node, last))):
                asked, then = self._ask(question), parts.pop(question.child)
                rest = self._short(
                    _Part(
                        f"IF({asked.text},{then.text},{rest.text})",
                        max(asked.levels, then.levels, rest.levels) + 1,
                    )
                )
            parts[node] = rest
        return parts[0].text

    def _short(self, part: _Part) -> _Part:
        if len(part.text) <= _MOST_CHARACTERS and part.levels <= _MOST_LEVELS:
            return part
        return _Part(self._in_own_cell(part.text))

    def _ask(self, question: Question) -> _Part:
        """1 for yes and 0 for no."""
        part = _Part(str(int(question.otherwise)))
        for check in reversed(question.checks):
            ask: Callable[..., str] = self._cut if isinstance(check, Cut) else self._among
            part = self._short(_Part(ask(check, part.text), max(part.levels, 2) + 2))
        return part

    def _cut(self, check: Cut, undecided: str) -> str:
        cell, threshold = self._clean[check.column], check.threshold
        if self._columns[check.column].kind == "date":
            threshold += _DAY_OF_1970
        # <= would call numbers equal that differ only beyond their 15th digit; GESTEP does not.
        is_low = "1" if math.isinf(threshold) else f"GESTEP({repr(threshold).upper()},{cell})"
        return f'IF({cell}="",{undecided},{is_low if check.yes_if_low else f"1-{is_low}"})'

    def _among(self, check: Among, undecided: str) -> str:
        cell = self._clean[check.column]
        for says, codes in (("0", check.no), ("1", check.yes)):
            if codes and says != undecided:
                undecided = f"IF({self._is_one_of(cell, codes)},{says},{undecided})"
        return undecided

    def _is_one_of(self, cell: str, codes: list[int]) -> str:
        places = [code + 1 for code in codes]
        if len(places) <= _MOST_CODES_INLINE:
            return f"OR({','.join(f'{cell}={place}' for place in places)})"
        return f"ISNUMBER(MATCH({cell},{self.listed(places)},0))"


def _quantity(cell: str, column: Column) -> str:
    """The number, day or second, or empty text for a blank, which Excel would compare as 0."""
    value = f"IF(ISNUMBER({cell}),{cell},VALUE(TRIM({cell})))"
    if column.kind == "date":
        value = f"INT({value})"
    elif column.kind == "time":
        value = f"ROUND(({value}-{_DAY_OF_1970})*{SECONDS_A_DAY},3)"
    return f'IFERROR(IF(TRIM({cell})="","",{value}),"")'
