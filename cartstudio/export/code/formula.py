"""The tree as spreadsheet formulas for one row, divided among cells to fit Excel's limits."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlglot import exp
from xlsxwriter.utility import xl_col_to_name

from cartstudio.data.preparing.replaying import raw_inputs
from cartstudio.data.table import Derivation
from cartstudio.data.type_inference.numbers import label_codes
from cartstudio.export.code.derived_steps import (
    Match,
    as_in_file,
    column_of,
    derived_steps,
    matches,
    tree_places,
    words_in,
)
from cartstudio.export.code.formula_steps import step_formula
from cartstudio.export.code.questions import (
    MOST_NOTE_CHARACTERS,
    Among,
    Cut,
    Question,
    Spellings,
    questions_at,
)
from cartstudio.export.code.value_steps import blank_texts, steps_for, tick_steps
from cartstudio.progress import Progress
from cartstudio.project.new_row_filter import NewRowFilter
from cartstudio.project.state import Project
from cartstudio.tree.core.columns import Column
from cartstudio.tree.explain.leaves import leaf_number
from cartstudio.wording.catalogue import _
from cartstudio.wording.row_notes import never_seen_note, outside_note, unreadable_note

LOOKUPS = "Lookups"  # Not translated: the formulas name this sheet.
# Users' names and values stay on that sheet. Only units and a date's words enter a formula.
ROW = "§"  # This stands for the row's number, and is in no unit.
# Excel allows 8,192 characters and 64 levels. The rest is room for row numbers and one more split.
_MOST_PART_CHARACTERS = 2400
_MOST_PART_LEVELS = 40
_MOST_CODES_INLINE = 12
_MOST_NOTES_IN_A_CELL = 50


@dataclass(frozen=True)
class _Part:
    text: str
    levels: int = 0


def input_columns(project: Project) -> dict[str, Column]:
    """By heading, the raw columns that are typed in. A tick-all answer's options share one cell."""
    tree = project.tree
    columns: list[Column] = []
    for column in (as_in_file(tree.schema.columns[at]) for at in tree.used_columns):
        derivation = column.reading.derivation
        columns += map(column_of, raw_inputs(derivation)) if derivation else [column]
    if scope := NewRowFilter.of(project).scope:
        columns += map(column_of, raw_inputs(scope))
    return {input_name(column): column for column in columns}


def input_name(column: Column) -> str:
    """Return the name of the raw column that is filled in for this one."""
    return column.reading.tick.question if column.reading.tick else column.name


class Formulas:
    """The row's values stand in its first cells, one for each of `input_columns`."""

    def __init__(self, project: Project, first_working: int, progress: Progress) -> None:
        self._tree = project.tree
        self._first_working = first_working
        self.working: list[str] = []  # These are the formulas of the cells from `first_working` on.
        self.lookups: list[str | float] = []  # This is the one column of the sheet LOOKUPS.
        self._columns = project.tree.schema.columns
        self._clean = {}
        self._is_unreadable: list[str] = []
        self._notes: list[str] = []
        self._quantities: dict[tuple[str, str], str] = {}
        self._inputs = list(input_columns(project))
        for at in project.tree.used_columns:
            progress.check()
            self._clean[at] = self._column(self._columns[at])
        self.is_inside = ""  # This is the cell that holds 1 or 0, if a filter bears on new rows.
        if scope := NewRowFilter.of(project).scope:
            self.is_inside = self._derived(scope, is_needed=False)
            self._add_note(f"{self.is_inside}=0", outside_note())
        self.note = f"MID({self._concatenated(self._notes)},3,{MOST_NOTE_CHARACTERS})"
        self.leaf = self._leaf_number(progress)
        if self._is_unreadable:
            flags = [f'IF({cell},"x","")' for cell in self._is_unreadable]
            self.leaf = f'IF({self._concatenated(flags)}="",{self.leaf},"")'

    def _concatenated(self, texts: list[str]) -> str:
        step = _MOST_NOTES_IN_A_CELL
        parts = ["&".join(texts[at : at + step]) for at in range(0, len(texts), step)]
        return "&".join(map(self._in_own_cell, parts) if len(parts) > 1 else parts) or '""'

    def listed(self, values: Sequence[str | float]) -> str:
        """Return a range that holds these values."""
        first = len(self.lookups) + 1
        self.lookups += values
        return f"{LOOKUPS}!$A${first}:$A${len(self.lookups)}"

    def _in_own_cell(self, formula: str) -> str:
        self.working.append(formula)
        return f"${xl_col_to_name(self._first_working + len(self.working) - 1)}{ROW}"

    def _tidy_text(self, cell: str) -> str:
        spaced = f'{cell}&""'
        for space in ("CHAR(9)", "CHAR(10)", "CHAR(13)", '"\u00a0"'):
            spaced = f'SUBSTITUTE({spaced},{space}," ")'
        return self._in_own_cell(f'IFERROR(LOWER(TRIM({spaced})),"")')

    def _is_not_blank(self, text: str, blanks: Sequence[str]) -> str:
        listed = self.listed([blank for blank in blanks if blank])
        return f'AND({text}<>"",SUMPRODUCT(EXACT({listed},{text})*1)=0)'

    def _follow(
        self, steps: Mapping[str, exp.Expr], cells: dict[str, str], own: Collection[str]
    ) -> None:
        """Adds each step's cell to `cells`. Texts with any of the user's `own` are looked up."""
        for name, step in steps.items():
            for text in (each.name for each in step.find_all(exp.Literal) if each.is_string):
                if any(part.lower() in text.lower() for part in own):
                    cells[f"'{text}"] = self.listed([text]).partition(":")[0]
            cells[name] = self._in_own_cell(step_formula(step, cells))

    def _add_note(self, condition: str, text: str) -> None:
        self._notes.append(f'IF({condition},{self.listed([f"; {text}"]).partition(":")[0]},"")')

    def _input_cell(self, column: Column) -> str:
        return f"${xl_col_to_name(self._inputs.index(input_name(column)))}{ROW}"

    def _column(self, column: Column) -> str:
        """Return the cell that the tree asks about."""
        raw = as_in_file(column)
        derivation = raw.reading.derivation
        if not column.has_categories:
            return self._derived(derivation) if derivation else self._quantity(raw)
        if derivation:
            place = self._matched(self._derived(derivation), tree_places(column, derivation))
            is_unseen = f'{place}&""="0"'
        else:
            place, is_unseen = self._category(raw)[:2]
        self._add_note(is_unseen, never_seen_note(column.name))
        return place

    def _derived(self, derivation: Derivation, is_needed: bool = True) -> str:
        cells = {}
        for at, source in enumerate(derivation.inputs):
            if source.reading.derivation:
                cell = self._derived(source.reading.derivation, is_needed)
            elif source.scale == "category":
                place, is_unseen, cells[f"text{at}"] = self._category(column_of(source))
                cell = self._in_own_cell(f'IF({place}>0,{place},IF({is_unseen},0,""))')
            else:
                cell = self._quantity(column_of(source), is_needed)
            cells[f"in{at}"] = cell
        for at, match in matches(derivation).items():
            cells[f"found{at}"] = self._matched(cells[f"in{at}"], match)
        self._follow(derived_steps(derivation), cells, words_in(derivation))
        return cells["value"]

    def _matched(self, cell: str, match: Match) -> str:
        found = str(match.otherwise)
        if match.results:
            place = f"MATCH({cell},{self.listed(list(match.results))},0)"
            found = f"IFERROR(INDEX({self.listed(list(match.results.values()))},{place}),{found})"
        return self._in_own_cell(f'IF({cell}="","",{found})')

    def _quantity(self, column: Column, is_needed: bool = True) -> str:
        """Return the cell of its number, day or second.

        If needed and unreadable, there is no answer.
        """
        if known := self._quantities.get((column.name, column.kind)):
            return known
        cell = self._input_cell(column)
        cells = {
            "text": self._tidy_text(cell),
            "stored": self._in_own_cell(f'IF(ISNUMBER({cell}),{cell},"")'),
        }
        self._follow(steps_for(column, stores_serials=True), cells, label_codes(column.reading))
        understood = cells.get("understood", cells["value"])
        is_filled = self._is_not_blank(cells["text"], blank_texts(column.reading))
        if is_needed:
            is_unreadable = self._in_own_cell(f'{{IF({understood}="",{is_filled},FALSE)}}')
            self._is_unreadable.append(is_unreadable)
            self._add_note(is_unreadable, unreadable_note(column.name))
        self._quantities[column.name, column.kind] = cells["value"]
        return cells["value"]

    def _category(self, column: Column) -> tuple[str, str, str]:
        """Return the cells of its place from 1, or less, of whether it was never seen, and of
        its text.
        """
        cell = self._input_cell(column)
        spellings = Spellings.of(column)
        text = self._tidy_text(cell)
        if tick := column.reading.tick:
            cells = {"text": text}
            self._follow(tick_steps(tick), cells, [tick.option])
            cell = text = cells["value"]
        formula = "0"
        if by_number := column.lookup.by_number:
            places = self.listed([code + 1 for code in by_number.values()])
            is_near = f"(ABS({self.listed(list(by_number))}-{cell})<1E-8)"
            formula = f"IF(ISNUMBER({cell}),SUMPRODUCT({is_near}*{places}),0)"
        typed = f'TRIM({cell}&"")' if column.reading.declared.keeps_case else f'{cell}&""'
        # Unlike = and MATCH, EXACT has no wildcards.
        for sought, codes in ((text, spellings.loose), (typed, spellings.exact)):
            if names := [name for name in codes if name]:
                places = self.listed([-1 if (c := codes[n]) is None else c + 1 for n in names])
                found = f"SUMPRODUCT(EXACT({self.listed(names)},{sought})*{places})"
                formula = found if formula == "0" else f"IF({found}<>0,{found},{formula})"
        # Braces make an array formula.
        code = self._in_own_cell(f"{{IF(ISERROR({cell}),0,{formula})}}")
        is_filled = self._is_not_blank(text, [*spellings.blanks, "n/a"])
        return code, self._in_own_cell(f"{{IF({code}=0,{is_filled},FALSE)}}"), text

    def _leaf_number(self, progress: Progress) -> str:
        """Built from the leaves up; a part that has grown long moves to a cell of its own."""
        tree = self._tree
        parts = dict[int, _Part]()
        for node in reversed(range(tree.size)):
            progress.report(_("Writing the formula"), 1 - node / tree.size)
            if tree.is_leaf[node]:
                parts[node] = _Part(str(leaf_number(tree, node)))
                continue
            last = tree.children(node)[-1]
            rest = parts.pop(last)
            for question in reversed(list(questions_at(tree, node, last))):
                asked = self._ask(question)
                then = parts.pop(question.child)
                rest = self._short(
                    _Part(
                        f"IF({asked.text},{then.text},{rest.text})",
                        max(asked.levels, then.levels, rest.levels) + 1,
                    )
                )
            parts[node] = rest
        return parts[0].text

    def _short(self, part: _Part) -> _Part:
        if len(part.text) <= _MOST_PART_CHARACTERS and part.levels <= _MOST_PART_LEVELS:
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
        cell = self._clean[check.column]
        threshold = check.threshold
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
