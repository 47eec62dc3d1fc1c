"""How the user is looking at a project. It is saved with it, but lies outside undo."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cartstudio.project.state import Project
from cartstudio.tree.explain.trace import Entries, entry_of


@dataclass(frozen=True)
class View:
    # The tree. Numbers are nodes of the project's tree.
    selected: int | None = None
    top: int = 0  # This is the top node of the branch in focus.
    folded: frozenset[int] | None = None  # It is None until the user folds or unfolds something.
    sideways: bool | None = None  # None takes the direction that gives larger type.
    # The record also fixes the plot's slice. A column left out has its typical value.
    entries: Entries = field(default_factory=dict)
    is_traced: bool = False
    traced_row: int | None = None
    locked: frozenset[str] = frozenset()
    # These belong to the plot.
    axes: tuple[str, ...] | None = None  # None picks the most telling pair.
    is_sliced: bool = False  # It shows the slice through the record, not the cells of all rows.
    marks_wrong_rows: bool = False
    # The tree and the plot share the colours that the user gave to classes.
    colours: Mapping[str, str] = field(default_factory=dict)

    def record(self, project: Project) -> Entries:
        """Give the record an entry for every column, with a typical value where it has none."""
        pairs = zip(project.tree.schema.columns, project.assessment.profiles, strict=True)
        return {c.name: self.entries.get(c.name, entry_of(c, p.typical)) for c, p in pairs}

    def shows_slice(self, project: Project) -> bool:
        return self.is_sliced or not project.has_rows

    def plotted(self, project: Project) -> tuple[int, ...]:
        """Return the column across and, unless it is the same or the only one, the column up."""
        names = [column.name for column in project.tree.schema.columns]
        if self.axes and all(name in names for name in self.axes):
            return tuple(dict.fromkeys(map(names.index, self.axes)))
        return project.source.telling_pair(project.tree)
