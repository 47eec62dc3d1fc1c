"""From a table to a tree of the right size."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from cartstudio.data.checks.roles import Role
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.progress import Progress
from cartstudio.threads import CORES
from cartstudio.tree.c45.grower import grow_c45
from cartstudio.tree.core.class_loss import ClassLoss
from cartstudio.tree.core.dataset import Dataset, find_columns, with_text_names
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.tree.evaluation.cross_validation import cross_validate
from cartstudio.tree.evaluation.dependence import design_effect_of
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.evaluation.resampling import Folds, hold_out
from cartstudio.tree.explain.fit_warnings import fit_warnings
from cartstudio.tree.growing.grower import OnProgress, grow_tree
from cartstudio.tree.growing.pruning_path import PruningPath, TreeSequence
from cartstudio.tree.growing.sizing import grow_by_evidence, shrinkage_for
from cartstudio.tree.growing.sorting import SortedRows
from cartstudio.tree.search.searching import search
from cartstudio.tree.training_data import training_data

# One for each of `core.methods.METHODS`. A single tree stands for its pruning path.
GROWERS: dict[str, Callable[[SortedRows, Schema, Settings, OnProgress, int], Tree | TreeSequence]]
GROWERS = {"cart": grow_tree, "search": search, "c4.5": grow_c45}


def grow(
    frame: pd.DataFrame,
    target: Hashable,
    settings: Settings | None = None,
    predictors: Sequence[Hashable] | None = None,
    after_treatment: Sequence[Hashable] = (),
) -> Tree:
    """Grow a tree that predicts `target`.

    Its `notices` say what was set aside or decided on the way.

    Without `predictors`, it uses every column that passes the check-up, as the window does.
    The columns in `after_treatment` are neither used nor tested for telling the arms apart.
    """
    frame = with_text_names(frame)
    settings = settings or Settings()
    (goal,) = find_columns(frame, [target])
    ticks = {}
    if predictors is not None:
        wanted = set(_found(frame, predictors))
        if goal in wanted:
            raise CartStudioError(message("growing.predicts_itself", name=goal))
        ticks = {name: name in wanted for name in frame.columns}
    later: dict[str, Role] = dict.fromkeys(_found(frame, after_treatment), "later")
    ticks = {name: tick for name, tick in ticks.items() if name not in later}
    data, findings = training_data(frame, goal, settings, ticks, later)
    if ticks:  # The user has settled which columns are set aside.
        roles = data.roles
        told = ("", roles.counts, roles.weights, roles.groups, *roles.leaks)
        findings = tuple(finding for finding in findings if finding.column in told)
    model = fit(data, settings, Progress(), needs_score=False)
    return replace(model.sequence.tree(model.chosen), notices=(*findings, *fit_warnings(model)))


def _found(frame: pd.DataFrame, names: Sequence[Hashable]) -> list[str]:
    return find_columns(frame, [names] if isinstance(names, str) else names)


def fit(
    data: Dataset,
    settings: Settings,
    progress: Progress,
    *,
    needs_score: bool = True,
    on_first_tree: Callable[[Model], None] | None = None,
) -> Model:
    """Grow, prune and check. Without `needs_score`, check only if the size depends on it."""
    progress.report(message("growing.sorting"))
    training, held_out = hold_out(data, settings)
    data = data.target.outcome.prepared(data, training, settings)
    rows = SortedRows.of(data, training, progress, settings)
    loss = ClassLoss.of(data.target, rows.totals, settings)
    schema = Schema(data.columns, data.target, loss, design_effect_of(data, training))
    grow_from = partial(grow_sequence, schema, settings)
    report = partial(progress.report, message("growing.growing"))
    # A drawing may have a single row, which leaves none to check on.
    checks = (needs_score or settings.needs_folds) and len(training) > 1
    sequence = grow_from(rows.subset() if checks else rows, report, CORES)
    sequence = sequence.mapped(lambda tree: tree.summarised(data, training))
    if sequence.recommended is not None:
        sequence = sequence.with_shrinkage(shrinkage_for(sequence.tree(sequence.recommended)))
    model = Model(data, settings, training, held_out, sequence, None)
    if not checks:
        return model
    if on_first_tree:
        on_first_tree(model)
    folds = Folds.of(data, training, settings)
    return replace(model, validation=cross_validate(rows, sequence, grow_from, folds, progress))


def grow_sequence(
    schema: Schema, settings: Settings, rows: SortedRows, report: OnProgress, threads: int
) -> TreeSequence:
    """This uses up `rows`."""
    if settings.method == "cart" and settings.sizes_by_evidence:
        return grow_by_evidence(rows, schema, settings, report, threads)
    grown = GROWERS[settings.method](rows, schema, settings, report, threads)
    return PruningPath(grown) if isinstance(grown, Tree) else grown
