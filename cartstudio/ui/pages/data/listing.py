"""The rows that the grid lists, in their order, and the text of their cells."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from cartstudio.data.finding import rows_holding
from cartstudio.project.state import Project
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.target import NO_CLASS
from cartstudio.ui.pages.data.columns import Columns
from cartstudio.ui.state.unasked import Unasked
from cartstudio.ui.state.view_state import Picked
from cartstudio.ui.widgets.frames import FrameText
from cartstudio.wording.catalogue import _
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.typed import sought_exactly

ROW_NUMBER = 0  # The grid starts with the row's number in the file, and then its prediction.
PREDICTION = 1
_MOST_ANSWERS = 30  # No more than these are measured for the width of their column.


class Sorting(NamedTuple):
    by: str | int = ROW_NUMBER  # This is a column's name, or one of the grid's own two columns.
    descends: bool = False


class Answers(NamedTuple):
    """What the tree says of every row of a table."""

    data: Dataset
    leaves: Ints


@dataclass(frozen=True, eq=False)
class Listing:
    project: Project
    columns: Columns
    answers: Answers | None  # There are none until the user has said what to predict.
    rows: Ints
    sorting: Sorting
    found_column: str  # It matches a search that no row does. Otherwise this is empty.

    @classmethod
    def of(
        cls,
        project: Project,
        node: int | None,
        picked: Picked | None,
        sorting: Sorting,
        sought: str,
        earlier: Columns | None,
    ) -> "Listing":
        """The `earlier` columns are used again if they still hold, as they have their sketches."""
        source = project.source
        if isinstance(source, Unasked):
            table = source.recipe.table
            target = answers = None
        else:
            growth = project.grown
            table = growth.table
            target = growth.recipe.target
            answers = Answers(growth.data, project.assessment.leaf_of_row)
            if picked and picked.in_test_file and growth.test and growth.evaluation_set:
                table = growth.test
                data = growth.evaluation_set.data
                answers = Answers(data, project.tree.route(data.values))
        if earlier is None or earlier.table is not table or earlier.roles is not source.roles:
            earlier = Columns(table, source.roles, target)
        found = _found(earlier, sought) if sought else np.arange(0)
        found_column = earlier.first_called(sought) if sought and not len(found) else ""
        if sought and not found_column:
            rows = found
        elif picked:
            rows = picked.rows
        elif node and answers:
            rows = np.flatnonzero(project.tree.holds(node, answers.leaves))
        else:
            rows = np.arange(len(table.frame))

        keys = None
        if sorting.by == PREDICTION and answers:
            keys = project.tree.node_value.prediction[answers.leaves]
        elif isinstance(sorting.by, str) and sorting.by in table.frame:
            keys = FrameText(table.frame[[sorting.by]]).sort_key(0)
        if keys is not None:
            rows = rows[np.argsort(-keys[rows] if sorting.descends else keys[rows], kind="stable")]
        elif sorting == Sorting(ROW_NUMBER, True):
            rows = rows[::-1]
        return cls(project, earlier, answers, rows, sorting, found_column)

    @cached_property
    def keys(self) -> list[str | int]:
        """Give what each column of the grid shows. The target stands beside its prediction."""
        target = self.columns.target
        names = sorted(self.columns.titles, key=lambda name: name != target)
        return [ROW_NUMBER, PREDICTION, *names] if self.answers else [ROW_NUMBER, *names]

    @cached_property
    def titles(self) -> list[str]:
        own = [_("Row"), _("Predicted")]
        return [own[key] if isinstance(key, int) else self.columns.titles[key] for key in self.keys]

    @cached_property
    def numeric(self) -> set[int]:
        """Return the columns of the grid to set flush right."""
        numbers = self._text.numeric()
        places = (self._places.get(key) for key in self.keys)
        return {ROW_NUMBER, *(at for at, place in enumerate(places) if place in numbers)}

    @cached_property
    def count(self) -> int:
        """Work out how many rows the listed lines stand for."""
        frequencies = self.columns.frequencies
        return len(self.rows) if frequencies is None else int(frequencies[self.rows].sum())

    def cell(self, line: int, at: int) -> str:
        key = self.keys[at]
        row = self.rows[line]
        if isinstance(key, str):
            return self._text.cell(row, self._places[key])
        if key == ROW_NUMBER or self.answers is None:
            return str(self.columns.table.row_numbers[row])
        return self._answer(self.answers.leaves[row], self.is_wrong(line))

    def possible_answers(self) -> set[str]:
        """What the column of predictions may hold, with one leaf standing for each answer."""
        tree = self.project.tree
        firsts = np.unique(tree.node_value.prediction[tree.leaves], return_index=True)[1]
        leaves = tree.leaves[firsts[-_MOST_ANSWERS:]].tolist()
        return {self._answer(leaf, tree.outcome.is_right_or_wrong) for leaf in leaves}

    def _answer(self, leaf: int, is_wrong: bool) -> str:
        answer = words_for(self.project.tree).label(leaf)
        return f"{answer}  ✗" if is_wrong else answer

    def identifier(self, line: int) -> str:
        """What the row is called, if a column names the rows."""
        name = self.columns.roles.having("identifier")
        return self._text.cell(self.rows[line], self._places[name]) if name in self._places else ""

    def is_wrong(self, line: int) -> bool:
        if self.answers is None or not self.project.tree.outcome.is_right_or_wrong:
            return False
        data, leaves = self.answers
        row = self.rows[line]
        predicted = self.project.tree.node_value.prediction[leaves[row]]
        is_counted = data.rows_counted(np.array([row])) > 0
        return is_counted and data.classes[row] not in (NO_CLASS, predicted)

    @cached_property
    def _text(self) -> FrameText:
        return FrameText(self.columns.table.frame, self.columns.table.readings)

    @cached_property
    def _places(self) -> dict[str | int, int]:
        return {name: at for at, name in enumerate(self.columns.titles)}


def _found(columns: Columns, sought: str) -> Ints:
    """Rows that are found by their identifier come before those found by any other value."""
    frame = columns.table.frame
    naming = [n for n in columns.titles if columns.roles.of(n).role in ("identifier", "group")]
    parts = frame[naming], frame.drop(columns=naming)
    found = [rows_holding(part, sought, sought_exactly(sought)) for part in parts]
    return np.asarray(pd.unique(np.concatenate(found)))
