"""The rows that the Score page shows. All of this is worked out off the window's thread."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from cartstudio.data.cells import TEXT
from cartstudio.data.finding import rows_holding
from cartstudio.data.matching import MatchedFile
from cartstudio.data.table import ImportOptions, Table
from cartstudio.data.values.number_text import scan_numbers
from cartstudio.errors import CartStudioError
from cartstudio.export.rows.classifying import Classified, classify_own_rows, classify_routed
from cartstudio.progress import Progress
from cartstudio.project.checking import Checked, check_opened
from cartstudio.project.classifying import RoutedFile
from cartstudio.project.state import Project
from cartstudio.tree.core.dataset import encode_columns
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.explain.trace import Entries, entry_of
from cartstudio.ui.widgets.frames import FrameText
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import shorten
from cartstudio.wording.new_rows import scoring_headline
from cartstudio.wording.typed import sought_exactly

_ROWS_TO_ALIGN_BY = 50


@dataclass(frozen=True, eq=False)
class Request:
    """Which rows to score. It names no tree, so it is asked again whenever the tree changes."""

    path: Path | None  # None asks for the open table's own rows.
    renames: Mapping[str, str] = field(default_factory=dict)
    options: ImportOptions | None = None


@dataclass(frozen=True, eq=False)
class Scored:
    """Some rows with one project's answers. A file's verdict is added later, by `with_check`."""

    project: Project
    request: Request
    classified: Classified
    headline: str
    row_numbers: NDArray[np.int32]
    values: Sequence[Floats]  # These are by column, as the tree encodes them.
    numeric: set[int]  # These are the places of the file's columns that hold numbers.
    file: MatchedFile | None = None
    checked: Checked | None = None
    why_unchecked: str = ""

    @classmethod
    def of(cls, project: Project, request: Request, progress: Progress) -> "Scored":
        file = None
        if request.path is None:
            classified = classify_own_rows(project, progress)
            table = project.grown.recipe.table
            values: Sequence[Floats] = ()
        else:
            routed = RoutedFile.open(
                project, request.path, request.renames, request.options, progress
            )
            classified = classify_routed(routed, progress)
            file = routed.file
            table = routed.filtered.table
            values = routed.values
        headline = scoring_headline(
            project, classified.leaves, classified.is_inside, classified.gains
        )
        numeric = FrameText(classified.cells).numeric()
        if file:
            numeric |= _written_as_numbers(classified.cells)
        return cls(project, request, classified, headline, table.row_numbers, values, numeric, file)

    def with_check(self, progress: Progress) -> "Scored":
        """Checking reads the columns that the tree does not ask about, so a card gains those."""
        assert self.file is not None
        try:
            checked = check_opened(self.project, self.file, progress)
        except CartStudioError as error:
            return replace(self, why_unchecked=str(error))
        return replace(self, checked=checked, values=self._all_values(checked.filtered.table))

    @property
    def identifier(self) -> int | None:
        """Return the place of the column that names each row, if there is one."""
        return self.classified.identifier

    def title(self, row: int) -> str:
        """Give what a card calls the row."""
        at = self.identifier
        name = "" if at is None else FrameText(self.classified.frame).cell(row, at).strip()
        return shorten(name, 40) or _("Row {number}", number=str(self.row_numbers[row]))

    def entries(self, row: int) -> Entries:
        pairs = zip(self.project.tree.schema.columns, self.values, strict=True)
        return {column.name: entry_of(column, values[row]) for column, values in pairs}

    def rows_holding(self, text: str) -> Ints:
        """Return the rows whose identifier holds the text or, if none does, those with any such
        cell.
        """
        cells = self.classified.cells
        at = self.identifier
        if at is not None and len(rows := rows_holding(cells.iloc[:, [at]], text)):
            return rows
        return rows_holding(cells, text, sought_exactly(text))

    def _all_values(self, table: Table) -> list[Floats]:
        tree = self.project.tree
        values = list(self.values)
        for at, column in enumerate(tree.schema.columns):
            if at not in tree.used_columns:
                with suppress(CartStudioError):  # An absent or unreadable column stays blank.
                    (values[at],) = encode_columns(table.frame, [column], [0])
        return values


def _written_as_numbers(cells: pd.DataFrame) -> set[int]:
    """Find the columns whose first cells are mostly numbers, as a file's own cells stay text."""
    first = cells.head(_ROWS_TO_ALIGN_BY).to_numpy(object)
    texts = [each.strip() if isinstance(each, str) else "" for each in first.ravel()]
    numbers = scan_numbers(pa.array(texts, TEXT)).readable.reshape(first.shape).sum(axis=0)
    filled = np.array(list(map(bool, texts))).reshape(first.shape).sum(axis=0)
    return set(np.flatnonzero(2 * numbers > filled).tolist())
