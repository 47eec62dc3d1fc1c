"""The user's work as one immutable value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from cartstudio.data.checks.row_nouns import RowNoun, hinted_noun
from cartstudio.data.preparing.identity import identity_of, new_names
from cartstudio.data.preparing.replaying import raw_readings
from cartstudio.data.table import Table
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.progress import Progress
from cartstudio.project.assessment import Assessment
from cartstudio.project.growth import Growth, Recipe, class_looked_for
from cartstudio.project.row_values import find_value_column, value_columns
from cartstudio.project.source import Source
from cartstudio.tree.core.dataset import find_columns
from cartstudio.tree.core.follow_up import with_times
from cartstudio.tree.core.settings import Aim, Settings
from cartstudio.tree.core.target import Target
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.explain.cut_off import CutOff
from cartstudio.tree.explain.segments import Segments
from cartstudio.tree.fitting import fit
from cartstudio.tree.training_data import training_data


@dataclass(frozen=True, eq=False)
class Project:
    tree: Tree
    source: Source
    size_index: int = 0  # This is the size that the tree has, or had before it was edited.
    is_edited: bool = False
    cut_off: CutOff | None = None
    # The keys come from `Segments.key`.
    segment_names: Mapping[str, str] = field(default_factory=dict)
    chosen_noun: RowNoun | None = None  # None leaves it to the identifier's heading.

    @classmethod
    def of(cls, growth: Growth, size_index: int | None = None) -> "Project":
        size_index = growth.model.chosen if size_index is None else size_index
        tree = growth.model.sequence.tree(size_index).by_horizon(growth.settings.horizon)
        return cls(tree, growth, size_index)

    def with_tree(self, edited: Tree) -> "Project":
        edited.outcome.check_edited(edited)
        # A new branch's figures are rounded only to its own spread.
        return replace(self, tree=edited.outcome.rounded(edited), is_edited=True)

    def with_test(self, test: Table | None) -> "Project":
        recipe = replace(self.grown.recipe, test=test)
        return replace(self, source=replace(self.grown, recipe=recipe))

    def with_looking_for(self, name: str | None) -> "Project":
        return replace(self, source=self.source.with_looking_for(name))

    def with_horizon(self, horizon: float) -> "Project":
        """The horizon is one of the target's times. Nothing is grown, routed or scored again."""
        tree = self.tree.by_horizon(horizon)
        moved = replace(self, tree=tree, source=self.source.with_horizon(horizon))
        vars(moved)["assessment"] = self.assessment.of_same_splits(moved.segments, moved.source)
        return moved

    def with_new_horizon(self, horizon: float) -> "Project":
        """A horizon between the target's times needs the rows.

        The splits stay, and their curves are read again.
        """
        responses = self.grown.data.responses
        target = with_times(replace(self.tree.schema.target, horizon=horizon), responses)
        return self._with_target(target, replace(self.settings, horizon=horizon))

    def with_aim(self, aim: Aim) -> "Project":
        """The splits stay, as the aim only says which way is good."""
        target = replace(self.tree.schema.target, aim=aim)
        return self._with_target(target, replace(self.settings, aim=aim))

    def _with_target(self, target: Target, settings: Settings) -> "Project":
        growth = self.grown
        model = replace(growth.model.with_target(target), settings=settings)
        growth = replace(growth, recipe=replace(growth.recipe, settings=settings), model=model)
        tree = model.sequence.tree(self.size_index)
        if self.is_edited:
            tree = self.tree.with_target(target).summarised(model.data, model.training)
        return replace(self, tree=tree, source=growth)

    def with_horizon_of(self, other: "Project") -> "Project":
        """Give this project the other's horizon, if that is one of its own times."""
        target = self.tree.schema.target
        horizon = other.tree.schema.target.horizon
        is_other = horizon != target.horizon and horizon in target.times
        return self.with_horizon(horizon) if horizon and is_other else self

    def ranked(self) -> "Project":
        """Return this project, looking for the usual one of two classes unless the user has
        chosen.
        """
        usual = self.tree.node_value.usually_wanted
        if usual is None or usual == self.looking_for or self.source.looking_for is not None:
            return self
        return self.with_looking_for(self.tree.outcome.classes[usual])

    def with_cut_off(self, cut_off: CutOff | None) -> "Project":
        project = self
        if cut_off is not None:
            project = self.ranked()
            if reason := self.tree.outcome.why_no_cut_off(project.looking_for):
                raise CartStudioError(reason)
            self.tree.outcome.flagging_type.check(cut_off)
            cut_off = project._with_values_found(cut_off)
        return project._with_marks(cut_off, self.segment_names)

    def _with_values_found(self, cut_off: CutOff) -> CutOff:
        if cut_off.value_column is None:
            return cut_off
        name = find_value_column(self.source, self.tree.schema.target.name, cut_off.value_column)
        if cut_off.by == "profit" and not self.has_rows:
            # Only rows could tell what a segment is worth, so the flags stay where they are.
            top = self.assessment.top_segments
            share = top.share if top else 0
            cut_off = cut_off.placed("share", share) if share else replace(cut_off, never_pays=True)
        return replace(cut_off, value_column=name)

    def with_segment_name(self, key: str, name: str) -> "Project":
        """The key is from `Segments.key`. An empty name removes the one that the segment had."""
        names = {**self.segment_names, key: " ".join(name.split())}
        return self._with_marks(self.cut_off, {key: text for key, text in names.items() if text})

    def with_row_noun(self, noun: RowNoun | None) -> "Project":
        if noun == self.chosen_noun:
            return self
        named = replace(self, chosen_noun=noun)
        vars(named).update(segments=self.segments, assessment=self.assessment)
        return named

    @property
    def row_noun(self) -> RowNoun:
        """What a row is called."""
        return self.chosen_noun or hinted_noun(self.source.roles)

    def marked_like(self, earlier: "Project") -> "Project":
        """Return this project, with the noun, segments' names and cut-off of the one that it
        replaces.
        """
        named = self.with_row_noun(earlier.chosen_noun)
        if self._target_identity != earlier._target_identity:
            return named
        return named._with_marks(self._cut_off_like(earlier), earlier.segment_names)

    def _cut_off_like(self, earlier: "Project") -> CutOff | None:
        """The value column may have a new name. If it is gone, money is no longer counted."""
        cut_off = earlier.cut_off
        if cut_off is None or (old := cut_off.value_column) is None or not self.has_rows:
            return cut_off
        name = new_names(earlier.source.readings, self.source.readings).get(old, old)
        if name in value_columns(self.source, self.tree.schema.target.name):
            return replace(cut_off, value_column=name)
        return None if cut_off.by == "profit" else CutOff(cut_off.by, cut_off.amount)

    @property
    def _target_identity(self) -> str:
        name = self.tree.schema.target.name
        return identity_of(name, self.source.readings.get(name))

    def _with_marks(self, cut_off: CutOff | None, names: Mapping[str, str]) -> "Project":
        if (cut_off, names) == (self.cut_off, self.segment_names):
            return self
        marked = replace(self, cut_off=cut_off, segment_names=names)
        vars(marked)["assessment"] = self.assessment.marked(marked.segments, cut_off)
        return marked

    def once_checked(self, unchecked: "Project", checked: "Project") -> "Project":
        """What becomes of this project when the check that `unchecked` lacked is done."""
        own = self.growth
        old = unchecked.growth
        new = checked.growth
        if own is None or old is None or new is None or own.model is not old.model:
            return self
        growth = replace(own, model=new.model)
        if self.is_edited:
            return replace(self, source=growth)
        if self.size_index != own.model.chosen:
            return Project.of(growth, self.size_index).marked_like(self)
        return (checked if own.recipe is old.recipe else Project.of(growth)).marked_like(self)

    @property
    def looking_for(self) -> int | None:
        """Return the class whose share is shown and ranked."""
        return class_looked_for(self.tree, self.source.looking_for)

    @property
    def settings(self) -> Settings:
        return self.source.settings

    @cached_property
    def segments(self) -> Segments:
        return Segments(self.tree, self.looking_for, self.segment_names)

    @cached_property
    def assessment(self) -> Assessment:
        """What is worked out from this project. A changed project gets one of its own."""
        size_index = None if self.is_edited else self.size_index
        return Assessment(self.segments, self.source, size_index, self.cut_off)

    def prepared(self) -> "Project":
        """Works out now, on a worker thread, what the views will ask for."""
        self.assessment.prepare()
        return self

    def lacking_in(self, table: Table) -> list[str]:
        """Return the raw columns that the tree needs, and that a table from `read_like` lacks."""
        names = (self.tree.schema.columns[at].name for at in self.tree.used_columns)
        needed = raw_readings({name: self.source.readings[name] for name in names})
        return [name for name in needed if name not in table.raw.readings]

    @property
    def growth(self) -> Growth | None:
        """Return the source, unless the tree was saved without its rows."""
        return self.source if isinstance(self.source, Growth) else None

    @property
    def is_sized_by_evidence(self) -> bool:
        return self.growth is not None and self.growth.model.is_sized_by_evidence

    @property
    def has_rows(self) -> bool:
        return self.growth is not None

    @property
    def grown(self) -> Growth:
        """Return the source, for code that is reached only when there are rows."""
        assert self.growth is not None
        return self.growth


def grow_project(
    recipe: Recipe, progress: Progress, on_first_tree: Callable[[Project], None] | None = None
) -> Project:
    progress.report(message("growing.checking_columns"))
    frame = recipe.table.frame
    recipe = replace(recipe, target=find_columns(frame, [recipe.target])[0])
    data, findings = training_data(
        recipe.table, recipe.target, recipe.settings, recipe.ticks, recipe.chosen_roles
    )

    def project_of(model: Model) -> Project:
        return Project.of(Growth(recipe, findings, model)).prepared()

    def show_first(model: Model) -> None:
        if on_first_tree is not None:
            on_first_tree(project_of(model))

    return project_of(fit(data, recipe.settings, progress, on_first_tree=show_first))
