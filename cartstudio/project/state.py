"""The user's work as one immutable value."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from cartstudio import words
from cartstudio.data.checks.roles import Roles
from cartstudio.data.preparing.identity import identity_of
from cartstudio.data.preparing.replaying import raw_readings
from cartstudio.data.preparing.wording import filter_text
from cartstudio.data.steps import Filter, Step
from cartstudio.data.table import Derivation, Reading, Table
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.notices import Notice
from cartstudio.progress import Progress
from cartstudio.project.growth import Growth, Origin, Recipe, class_looked_for
from cartstudio.tree.core.dataset import Dataset, find_columns
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.number_scores import NumberScore, Residuals
from cartstudio.tree.evaluation.readability import cost_of_readability
from cartstudio.tree.evaluation.scores import (
    BY_PRIORS,
    WHERE,
    Outcomes,
    Score,
    training_share,
)
from cartstudio.tree.explain.column_profiles import ColumnProfile, profiles_of
from cartstudio.tree.explain.cut_off import CutOff, Flagging, Gains
from cartstudio.tree.explain.fit_warnings import fit_warnings, why_only_a_root
from cartstudio.tree.explain.segments import Segments
from cartstudio.tree.fitting import fit
from cartstudio.tree.training_data import training_data

_MOST_NAMED = 40
_SLOW_TO_WORK_OUT = ("leaf_of_row", "score", "profiles", "gains")


@dataclass(frozen=True, eq=False)
class Project:
    tree: Tree
    growth: Growth | None  # None for a tree that was saved without its rows
    size_index: int = 0  # the size that the tree has, or had before it was edited
    is_edited: bool = False
    saved_score: Score | NumberScore | None = None  # stands in for a tree-only file's rows
    origin: Origin = field(default_factory=Origin)  # stands in for its recipe
    cut_off: CutOff | None = None
    segment_names: Mapping[str, str] = field(default_factory=dict)  # by `Segments.key`

    @classmethod
    def of(cls, growth: Growth, size_index: int | None = None) -> "Project":
        size_index = growth.model.chosen if size_index is None else size_index
        return cls(growth.model.sequence.tree(size_index), growth, size_index)

    def with_tree(self, edited: Tree) -> "Project":
        if edited.quantiles is not None:  # a new branch's are rounded only to its own spread
            edited = replace(edited, quantiles=edited.mean_value.rounded(edited.quantiles))
        return replace(self, tree=edited, is_edited=True)

    def with_test(self, test: Table | None) -> "Project":
        return self._with_recipe(replace(self.grown.recipe, test=test))

    def with_looking_for(self, name: str | None) -> "Project":
        if self.growth is None:
            return replace(self, origin=replace(self.origin, looking_for=name))
        return self._with_recipe(replace(self.growth.recipe, looking_for=name))

    def with_cut_off(self, cut_off: CutOff | None) -> "Project":
        if cut_off is not None and self.segments.wanted is None:
            target = self.tree.schema.target
            raise CartStudioError(
                f"A cut-off needs a class to look for, and {target.name} is a number."
                if target.is_number
                else f"A cut-off needs a class to look for: choose one of {target.name}."
            )
        return self._with_marks(cut_off, self.segment_names)

    def with_segment_name(self, key: str, name: str) -> "Project":
        """See `Segments.key`. An empty name removes the one that it had."""
        names = {**self.segment_names, key: " ".join(name.split())}
        return self._with_marks(self.cut_off, {key: text for key, text in names.items() if text})

    def marked_like(self, earlier: "Project") -> "Project":
        """With the segments' names and the cut-off of the project that this one replaces."""
        if self._target_identity != earlier._target_identity:
            return self
        return self._with_marks(earlier.cut_off, earlier.segment_names)

    @property
    def _target_identity(self) -> str:
        name = self.tree.schema.target.name
        return identity_of(name, self.readings.get(name))

    def _with_marks(self, cut_off: CutOff | None, names: Mapping[str, str]) -> "Project":
        if (cut_off, names) == (self.cut_off, self.segment_names):
            return self
        marked = replace(self, cut_off=cut_off, segment_names=names)
        known = vars(self)
        vars(marked).update({name: known[name] for name in _SLOW_TO_WORK_OUT if name in known})
        return marked

    def _with_recipe(self, recipe: Recipe) -> "Project":
        """For a change that needs no growing."""
        return replace(self, growth=replace(self.grown, recipe=recipe))

    def once_checked(self, unchecked: "Project", checked: "Project") -> "Project":
        """What becomes of this project when the check that `unchecked` lacked is done."""
        own = self.growth
        old = unchecked.growth
        new = checked.growth
        if own is None or old is None or new is None or own.model is not old.model:
            return self
        growth = replace(own, model=new.model)
        if self.is_edited:
            tree = replace(self.tree, shrinkage=new.model.shrinkage)
            return replace(self, tree=tree, growth=growth)
        if self.size_index != own.model.chosen:
            return Project.of(growth, self.size_index).marked_like(self)
        return (checked if own.recipe is old.recipe else Project.of(growth)).marked_like(self)

    @property
    def looking_for(self) -> int | None:
        """The class whose share is shown and ranked."""
        return class_looked_for(
            self.tree, (self.growth.recipe if self.growth else self.origin).looking_for
        )

    @property
    def source_name(self) -> str:
        return self.growth.recipe.table.name if self.growth else self.origin.name

    @property
    def settings(self) -> Settings:
        return self.growth.recipe.settings if self.growth else self.origin.settings

    @property
    def roles(self) -> Roles:
        return self.growth.model.data.roles if self.growth else self.origin.roles

    @property
    def leak_warning(self) -> str:
        """For beside the score, which a column that gives the answer away makes worthless."""
        names = [words.quoted(name, 30) for name in self.roles.leaks]
        return f"{words.listing(names, most=3)} may give the answer away" if names else ""

    @property
    def readings(self) -> Mapping[str, Reading]:
        """How each column was read, for reading other files the same way."""
        return self.growth.recipe.table.readings if self.growth else self.origin.readings

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.growth.recipe.table.steps if self.growth else self.origin.steps

    @property
    def scope(self) -> Derivation | None:
        """The filters that chose the training rows, but for those that picked single rows."""
        return self.table.shareable.scope if self.table else self.origin.scope

    @property
    def filter_text(self) -> str:
        if self.table:
            return self.table.shareable.filter_text
        step = self.scope.step if self.scope else None
        return self.origin.filter_text or (filter_text(step) if isinstance(step, Filter) else "")

    def lacking_in(self, table: Table) -> list[str]:
        """The raw columns that the tree needs, and that a table from `read_like` lacks."""
        names = (self.tree.schema.columns[at].name for at in self.tree.used_columns)
        needed = raw_readings({name: self.readings[name] for name in names})
        return [name for name in needed if name not in table.raw.readings]

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that no output may replace."""
        tables = (self.growth.recipe.table, self.growth.recipe.test) if self.growth else ()
        return tuple(table.path for table in tables if table and table.path)

    def prepared(self) -> "Project":
        """Work out now, on a worker thread, what the views will ask for."""
        _ = self.score, self.profiles, self.tree.used_columns, self.tree.end
        _ = self.tree.node_value.risk
        if self.growth is not None:
            _ = self.leaf_of_row, self.growth.model.training_errors, self.slide_tradeoff
            _ = self.gains, self.readability_note
        return self

    @cached_property
    def leaf_of_row(self) -> Ints:
        """For every row of the table."""
        assert self.growth is not None
        model = self.growth.model
        return (
            self.tree.route(model.data.values)
            if self.is_edited
            else model.leaf_of_row(self.size_index)
        )

    def rows_at(self, node: int) -> Ints:
        """The rows of the table that pass through a node."""
        return np.flatnonzero(self.tree.holds(node, self.leaf_of_row))

    @cached_property
    def profiles(self) -> tuple[ColumnProfile, ...]:
        return self.growth.profiles if self.growth else profiles_of(self.tree, None)

    @property
    def _folds(self) -> Model | None:
        """The model, if its cross-validation measured this tree.

        The folds grow trees of their own, one for each size, and none of them has the user's edits.
        Every figure from the folds comes by this way, so none can be another tree's.
        """
        if self.growth is None or self.is_unchecked or self.is_edited:
            return None
        return self.growth.model

    @cached_property
    def score(self) -> Score | NumberScore | None:
        """Always of this tree, on rows that it had not seen; None if there are no such rows."""
        if self.growth is None:
            # Older files keep, beside an edited tree, the folds' score of the tree before it.
            saved = self.saved_score
            return None if saved and self.is_edited and saved.basis == "cross-validation" else saved
        if residuals := self.residuals():
            return NumberScore.of(self.tree, residuals)
        if self.growth.evaluation_set is not None:
            return Score.of_set(self.tree, self.growth.evaluation_set, self.looking_for)
        return (
            Score.of_folds(self._folds, self.size_index, self.looking_for) if self._folds else None
        )

    def outcomes(self) -> Outcomes | None:
        """The rows behind `score`, one by one."""
        if self.growth is None or self.tree.schema.target.is_number:
            return None
        if self.growth.evaluation_set is not None:
            return Outcomes.of_set(self.tree, self.growth.evaluation_set)
        return Outcomes.of_folds(self._folds, self.size_index) if self._folds else None

    @cached_property
    def segments(self) -> Segments:
        wanted = None if self.tree.schema.target.is_number else self.looking_for
        return Segments(self.tree, wanted, self.segment_names)

    @cached_property
    def gains(self) -> Gains | None:
        """Of the class looked for, on the rows behind `score`."""
        if self.growth is None or self.segments.wanted is None:
            return None
        if (unseen := self.growth.evaluation_set) is not None:
            return Gains.of(self.segments, unseen.tally(self.tree), is_own=True)
        if (folds := self._folds) is None:
            return None
        return Gains.of(self.segments, folds.tally(self.size_index), is_own=False)

    @cached_property
    def flagging(self) -> Flagging | None:
        """What the cut-off does. It rests while no class is looked for."""
        if self.cut_off is None or self.segments.wanted is None:
            return None
        where = "on rows it had not seen"
        if self.score and self.score.basis == "test file":
            where = "on the test file"
        return Flagging(self.cut_off, self.segments, self.gains, where)

    def residuals(self) -> Residuals | None:
        """As `outcomes`, for a regression tree."""
        if self.growth is None or not self.tree.schema.target.is_number:
            return None
        if self.growth.evaluation_set is not None:
            return Residuals.of_set(self.tree, self.growth.evaluation_set)
        return Residuals.of_folds(self._folds, self.size_index) if self._folds else None

    @property
    def score_follows_priors(self) -> bool:
        if not isinstance(self.score, Score) or not self.tree.schema.loss.has_priors:
            return False
        # A tree-only file from 1.0.0 holds a score of the rows as counted, as its baseline shows.
        largest = self.tree.class_value.shares(0).max()
        return self.growth is not None or math.isclose(self.score.baseline, largest)

    @property
    def score_phrases(self) -> list[str]:
        """At the cut-off, if one is set. The first is the headline."""
        if (score := self.score) is None:
            return [
                "not checked since you edited it"
                if self.is_edited
                else "not yet checked on unseen rows"
            ]
        weighing = BY_PRIORS if self.score_follows_priors else "by weight" * score.is_weighted
        if (flagging := self.flagging) is None:
            return score.phrases(weighing)
        if flagging.catch is None:
            without = f"that is without the cut-off ({flagging.cut_off})"
            return [*score.phrases(weighing), without]
        headline, accuracy = flagging.phrases(
            ", ".join(filter(None, [WHERE[score.basis], weighing]))
        )
        return [headline, *["no better than chance"] * score.is_chance, accuracy]

    @property
    def training_accuracy(self) -> float:
        """At the cut-off, if one is set."""
        return self.flagging.training_catch.accuracy if self.flagging else training_share(self.tree)

    @property
    def slide_tradeoff(self) -> str:
        return self.growth.slide_tradeoff if self.growth else ""

    @cached_property
    def readability_note(self) -> str:
        """What a searched tree gives up by being readable, as a sentence; often empty."""
        if self._folds is None:
            return ""
        if not (cost := cost_of_readability(self._folds, self.size_index, self.looking_for)):
            return ""
        is_scored_apart = self.grown.evaluation_set is not None
        where = "checked on the training rows, a part at a time, " * is_scored_apart
        return f"{words.sentence(where + cost)}."

    @property
    def summary(self) -> str:
        phrases = self.score_phrases
        if self.score:
            phrases[0] = words.sentence(phrases[0])
        if self.filter_text:
            phrases.insert(1, self.filter_text)
        if self.leak_warning:  # first, as the end of a long line is cut
            phrases.insert(0, self.leak_warning)
        loss = self.tree.schema.loss
        if loss.balanced:
            phrases.append("rare classes weigh more")
        elif loss.has_priors and not self.score_follows_priors:
            phrases.append("grown with your class shares")
        if not loss.equal_costs:
            phrases.append("your costs apply")
        return "  ·  ".join([words.leaves(self.tree.leaf_count), *phrases])

    @property
    def remarks(self) -> list[Notice[Settings]]:
        if self.growth is None:
            return []
        return [*fit_warnings(self.growth.model), *self.growth.test_rows.notices]

    @property
    def shareable_notices(self) -> list[str]:
        """Only those about a column that the tree uses may show cells, and no row's own."""
        if self.growth is None:
            return []
        columns = self.tree.schema.columns
        used = {self.tree.schema.target.name, *(columns[at].name for at in self.tree.used_columns)}
        texts = []
        withheld = {}
        for notice in self.growth.recipe.table.notices:
            if not notice.column:
                texts.append(str(notice.without_cells()))
            elif notice.column in used:
                texts.append(str(notice.without_examples()))
            else:
                withheld[notice.column] = words.named(notice.column)
        if withheld:
            names = words.listing(list(withheld.values()), most=_MOST_NAMED)
            texts.append(f"Notices about {names}, which the tree does not use, are left out.")
        texts += (str(each.without_examples()) for each in self.growth.findings)
        return [*texts, *(str(each.without_examples()) for each in self.remarks)]

    @property
    def why_only_a_root(self) -> Notice[Settings] | None:
        """None unless growing itself, not the user, left the tree without a split."""
        if self.growth is None or self.is_edited or self.size_index or self.growth.model.chosen:
            return None
        return why_only_a_root(self.growth.model)

    @property
    def has_rows(self) -> bool:
        return self.growth is not None

    @property
    def grown(self) -> Growth:
        """`growth`, for code that is reached only when there are rows."""
        assert self.growth is not None
        return self.growth

    @property
    def data(self) -> Dataset | None:
        return self.growth.model.data if self.growth else None

    @property
    def table(self) -> Table | None:
        return self.growth.recipe.table if self.growth else None

    @property
    def is_unchecked(self) -> bool:
        """Whether this is a first tree, whose cross-validation has not finished."""
        return self.growth is not None and self.growth.model.validation is None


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
