"""What the user asked for, and the model that came of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from cartstudio.data.checks.roles import SETTING_OF_ROLE, Role, Roles
from cartstudio.data.preparing.replaying import prepared_like
from cartstudio.data.steps import StatedCondition, Step
from cartstudio.data.table import Derivation, Reading, Table
from cartstudio.messages import some
from cartstudio.notices import Notice
from cartstudio.project.overlap import UnseenRows
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.scores import (
    EvaluationSet,
)
from cartstudio.tree.explain.column_profiles import ColumnProfile, profiles_of
from cartstudio.tree.explain.fit_warnings import fit_warnings
from cartstudio.tree.explain.projection import best_pair
from cartstudio.tree.explain.regions import telling_pair

_MOST_NAMED = 40


@dataclass(frozen=True, eq=False)
class Recipe:
    """What the user asked for."""

    table: Table
    target: str
    settings: Settings = field(default_factory=Settings)
    ticks: Mapping[str, bool] = field(default_factory=dict)  # These overrule the check-up.
    test: Table | None = None  # It is read with `read_like`, by the readings of `table.raw`.
    # This names a class. "" means none, and None picks a yes or a rare class.
    looking_for: str | None = None
    # The settings name the columns of `SETTING_OF_ROLE`. Any other chosen role is kept here.
    chosen_roles: Mapping[str, Role] = field(default_factory=dict)

    def with_role(self, name: str, role: Role | None) -> "Recipe":
        """Return the recipe in which a column has this role.

        None leaves the column to the check-up.
        """
        named = self.settings.named_columns
        changes: dict[str, Any] = {
            setting: getattr(Settings, setting)
            for setting in SETTING_OF_ROLE.values()
            if named.get(setting) == name
        }
        chosen = {other: each for other, each in self.chosen_roles.items() if other != name}
        if role in SETTING_OF_ROLE:
            changes[SETTING_OF_ROLE[role]] = name
        elif role is not None:
            chosen[name] = role
        ticks = {other: tick for other, tick in self.ticks.items() if other != name}
        settings = self.settings.naming(changes)
        return replace(self, settings=settings, ticks=ticks, chosen_roles=chosen)

    def with_columns(self, names: Mapping[str, str]) -> "Recipe":
        """Return the recipe with its choices under the columns' new names.

        Those with none are dropped.
        """
        return replace(
            self,
            settings=self.settings.with_columns(names),
            ticks={names[name]: tick for name, tick in self.ticks.items() if name in names},
            chosen_roles={names[n]: role for n, role in self.chosen_roles.items() if n in names},
        )


@dataclass(frozen=True, eq=False)
class Growth:
    """A recipe and what came of it. This is the `Source` of a project that has its rows."""

    recipe: Recipe
    findings: tuple[Notice[None], ...]
    model: Model

    saved_score = None  # The rows give the score.
    is_empty_drawing = False

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def table(self) -> Table:
        return self.recipe.table

    @property
    def data(self) -> Dataset:
        return self.model.data

    @property
    def settings(self) -> Settings:
        return self.recipe.settings

    @property
    def looking_for(self) -> str | None:
        return self.recipe.looking_for

    @property
    def roles(self) -> Roles:
        return self.data.roles

    @property
    def readings(self) -> Mapping[str, Reading]:
        return self.table.readings

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.table.steps

    @property
    def scope(self) -> Derivation | None:
        return self.table.shareable.scope

    @property
    def stated_filter(self) -> tuple[StatedCondition, ...]:
        return self.table.shareable.stated

    @property
    def inputs(self) -> tuple[Path, ...]:
        """Return the files that no output may replace."""
        return tuple(each.path for each in (self.table, self.recipe.test) if each and each.path)

    @property
    def is_unchecked(self) -> bool:
        """Return whether this is a first tree, whose cross-validation has not finished."""
        return self.model.validation is None

    @property
    def remarks(self) -> list[Notice[Settings]]:
        return [*fit_warnings(self.model), *self.test_rows.notices]

    def with_looking_for(self, name: str | None) -> "Growth":
        return replace(self, recipe=replace(self.recipe, looking_for=name))

    def with_horizon(self, horizon: float) -> "Growth":
        """What has been worked out from the rows stays, as none of it goes by the horizon."""
        settings = replace(self.settings, horizon=horizon)
        moved = replace(self, recipe=replace(self.recipe, settings=settings))
        vars(moved).update(vars(self) | vars(moved))
        return moved

    def shareable_notices(self, tree: Tree) -> list[Notice[object]]:
        """Return the notices for a report.

        They show no row's own cell, and skip the unused columns.
        """
        columns = tree.schema.columns
        used = {*tree.schema.target.names, *(columns[at].name for at in tree.used_columns)}
        notices: list[Notice[object]] = []
        withheld = []
        for notice in self.table.notices:
            if not notice.column:
                notices.append(notice.without_cells())
            elif notice.column in used:
                notices.append(notice.without_examples())
            else:
                withheld.append(notice.column)
        if withheld:
            names = some(list(dict.fromkeys(withheld)), _MOST_NAMED)
            notices.append(Notice("growing.notices_withheld", facts={"columns": names}))
        notices += (each.without_examples() for each in self.findings)
        return [*notices, *(each.without_examples() for each in self.remarks)]

    def profiles(self, tree: Tree) -> tuple[ColumnProfile, ...]:
        """The profiles are those of the rows, and so the same for every tree."""
        return self._profiles

    def telling_pair(self, tree: Tree) -> tuple[int, ...]:
        """The plot keeps the first tree's pair during edits, unless no split is left on either."""
        pair = self._telling_pair
        if tree.leaf_count == 1 or any(at in tree.column_at for at in pair):
            return pair
        return telling_pair(tree, larger=self.model.sequence.tree(-1))

    @cached_property
    def evaluation_set(self) -> EvaluationSet | None:
        """Return the rows that score any tree directly, if there are some."""
        if self.test_rows.evaluation_set is not None:
            return self.test_rows.evaluation_set
        if len(self.model.held_out):
            # Not translated: this is a key.
            return EvaluationSet("held-out rows", self.model.data, self.model.held_out)
        return None

    @cached_property
    def test(self) -> Table | None:
        """Return the test file, prepared and filtered as the table was."""
        return self.recipe.test and prepared_like(self.recipe.test, self.recipe.table)

    @cached_property
    def test_rows(self) -> UnseenRows:
        if (test := self.test) is None:
            return UnseenRows(None)
        root = self.model.sequence.tree(0)
        whole = EvaluationSet.of_frame(test.frame, root, True, self.model.data.roles)
        return UnseenRows.of(whole, test, self.model, self.recipe.table)

    @cached_property
    def _telling_pair(self) -> tuple[int, ...]:
        sequence = self.model.sequence
        return best_pair(sequence.tree(self.model.chosen), self.model.data, sequence.tree(-1))

    @cached_property
    def _profiles(self) -> tuple[ColumnProfile, ...]:
        return profiles_of(self.model.sequence.tree(0), self.model.data)


def class_looked_for(tree: Tree, name: str | None) -> int | None:
    """Return the number of the class that a `Recipe.looking_for` stands for, if any."""
    if name in tree.outcome.classes:
        return tree.outcome.classes.index(name)
    return None if name == "" else tree.node_value.first_looked_for
