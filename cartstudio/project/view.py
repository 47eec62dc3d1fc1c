"""How the user is looking at a project. It is saved with it, but lies outside undo."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cartstudio.tree.trace import Entries


@dataclass(frozen=True)
class View:
    # The tree. Numbers are nodes of the project's tree.
    selected: int | None = None
    top: int = 0  # the branch in focus
    folded: frozenset[int] | None = None  # None until the user folds or unfolds something
    sideways: bool = False
    # The record, which also fixes the plot's slice. A column left out has its typical value.
    entries: Entries = field(default_factory=dict)
    is_traced: bool = False
    traced_row: int | None = None
    locked: frozenset[str] = frozenset()
    # The plot.
    axes: tuple[str, ...] | None = None  # None picks the most telling pair
    marks_wrong_rows: bool = False
    # Both.
    focus_class: str | None = None
    colours: Mapping[str, str] = field(default_factory=dict)  # the user's own, by class
