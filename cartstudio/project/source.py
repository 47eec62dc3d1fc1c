"""Where a project's tree came from.

A `Growth` has the rows, and an `Origin` stands in for them in a tree-only file. Both answer the
same questions, so most code need not ask which of them it has.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from cartstudio.data.checks.roles import Roles
from cartstudio.data.preparing.periods import clauses_of, stated_whole
from cartstudio.data.steps import StatedCondition, Step
from cartstudio.data.table import Derivation, Reading
from cartstudio.notices import Notice
from cartstudio.project.growth import Growth
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.scores import Score
from cartstudio.tree.explain.column_profiles import ColumnProfile, profiles_of
from cartstudio.tree.explain.regions import telling_pair


@dataclass(frozen=True, eq=False)
class Origin:
    """What a tree keeps of its growth when it is saved without its rows."""

    name: str = ""
    settings: Settings = field(default_factory=Settings)
    # Other files are read as these say that each column was.
    readings: Mapping[str, Reading] = field(default_factory=dict)
    looking_for: str | None = None  # See `Recipe.looking_for`.
    roles: Roles = field(default_factory=Roles)
    steps: tuple[Step, ...] = ()
    # These are the filters that chose the training rows, but for any that picked single rows.
    scope: Derivation | None = None
    saved_filter: tuple[StatedCondition, ...] = ()  # It may be empty if `scope` tells it all.
    saved_score: Score | None = None
    is_empty_drawing: bool = False  # It has no points yet, so its tree is only a stand-in.

    # Only rows could give these.
    table = None
    data = None
    model = None
    evaluation_set = None
    is_unchecked = False

    @property
    def stated_filter(self) -> tuple[StatedCondition, ...]:
        return self.saved_filter or stated_whole(clauses_of(self.scope))

    @property
    def inputs(self) -> tuple[Path, ...]:
        return ()

    @property
    def remarks(self) -> list[Notice[Settings]]:
        return []

    def with_looking_for(self, name: str | None) -> "Origin":
        return replace(self, looking_for=name)

    def with_horizon(self, horizon: float) -> "Origin":
        return replace(self, settings=replace(self.settings, horizon=horizon))

    def shareable_notices(self, tree: Tree) -> list[Notice[object]]:
        return []

    def profiles(self, tree: Tree) -> tuple[ColumnProfile, ...]:
        return profiles_of(tree, None)

    def telling_pair(self, tree: Tree) -> tuple[int, ...]:
        return telling_pair(tree)


Source = Growth | Origin
