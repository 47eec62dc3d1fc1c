"""Writing a project as one .cart file."""

import math
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from cartstudio.errors import CartStudioError
from cartstudio.files import replacing
from cartstudio.messages import message
from cartstudio.progress import Progress
from cartstudio.project.file import manifest
from cartstudio.project.file.archive import Packer, TooLarge
from cartstudio.project.file.manifest import (
    Manifest,
    SavedColumn,
    SavedLoss,
    SavedOrigin,
    SavedRows,
    SavedSequence,
    SavedSettings,
)
from cartstudio.project.file.opening import check_project
from cartstudio.project.file.tables import pack_table
from cartstudio.project.file.tree_only import without_rows
from cartstudio.project.file.trees import pack_trees
from cartstudio.project.growth import Growth
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.growing.pruning_path import PruningPath, TreeSequence

# Any other part of a view may hold a row's values.
_SHARED_VIEW = ("selected", "top", "folded", "sideways", "colours")


def save_project(
    path: Path,
    project: Project,
    view: View,
    *,
    tree_only: bool = False,
    progress: Progress | None = None,
) -> None:
    progress = progress or Progress()
    with replacing(Path(path), project.source.inputs) as draft:
        if tree_only:
            project = without_rows(project)
            view = View(**{name: getattr(view, name) for name in _SHARED_VIEW})
        with zipfile.ZipFile(draft, "w") as archive:
            _pack(archive, project, view, progress)
        _check_that_it_opens(draft, progress)


def _check_that_it_opens(draft: Path, progress: Progress) -> None:
    """Only opening a file proves that it opens, and one that does not must replace no other."""
    try:
        check_project(draft, _Checking(progress))
    except CartStudioError as error:
        is_large = isinstance(error, TooLarge)
        kind = "projects.too_large_to_save" if is_large else "projects.would_not_open"
        raise CartStudioError(message(kind)) from error


class _Checking(Progress):
    """Words every stage of opening as a part of saving."""

    def __init__(self, saving: Progress) -> None:
        super().__init__()
        self._saving = saving

    def check(self) -> None:
        self._saving.report(message("projects.checking_saved_file"))


def _pack(archive: zipfile.ZipFile, project: Project, view: View, progress: Progress) -> None:
    packer = Packer(archive, progress)
    schema = project.tree.schema
    growth = project.growth
    score = project.source.saved_score
    saved_score = None if score is None else dict(vars(score))
    origin = SavedOrigin(project.source.name, dict(project.source.readings), saved_score)
    origin = replace(origin, scope=project.source.scope, stated_filter=project.source.stated_filter)
    origin = replace(origin, is_empty_drawing=project.source.is_empty_drawing)
    entries = {
        name: entry if isinstance(entry, str) or math.isfinite(entry or 0) else None
        for name, entry in view.entries.items()
    }
    content = Manifest(
        columns=tuple(map(SavedColumn.of, schema.columns)),
        target=schema.target,
        stakes=SavedLoss.of(schema.loss),
        settings=SavedSettings.of(project.settings),
        is_edited=project.is_edited,
        view=replace(view, entries=entries),
        rows=_pack_rows(packer, growth, project.size_index) if growth else None,
        origin=None if growth else origin,
        looking_for=project.source.looking_for,
        shrinkage=project.tree.shrinkage,
        design_effect=schema.design_effect,
        roles=project.source.roles,
        cut_off=project.cut_off,
        segment_names=dict(project.segment_names),
        row_noun=project.chosen_noun,
        steps=project.source.steps,
    ).encoded()
    pack_trees(packer, _all_trees(project))
    archive.writestr(manifest.NAME, content, zipfile.ZIP_DEFLATED)


def _all_trees(project: Project) -> Iterator[Tree]:
    """Yield the one that is shown, those of the sizes, and those of each fold."""
    yield project.tree
    if project.growth is not None:
        model = project.growth.model
        yield from model.sequence.trees
        for fit in model.validation.fits if model.validation else ():
            yield from fit.trees()


def _pack_rows(packer: Packer, growth: Growth, size_index: int) -> SavedRows:
    places = count(1)  # These are places in `_all_trees`.
    prices = [np.zeros(0)]

    def saved(sequence: TreeSequence) -> SavedSequence:
        own = [next(places) for _ in sequence.trees]
        if not isinstance(sequence, PruningPath):
            return SavedSequence("listed", own, None, sequence.recommended, sequence.is_ordinary)
        if sequence.prices is None:
            return SavedSequence("pruned", own)
        first = sum(map(len, prices))
        prices.append(sequence.prices[~sequence.grown.is_leaf])
        return SavedSequence("pruned", own, first, sequence.recommended)

    recipe = growth.recipe
    model = growth.model
    check = growth.model.validation
    packer.put("check/held-out", {"row": model.held_out.astype(np.int64)})
    if check is not None:
        boosted = {} if check.boosted is None else {"boosted": check.boosted}
        packer.put("check/folds", {"fold": check.folds.fold_of_row.astype(np.int64), **boosted})
    sizes = saved(model.sequence)
    folds = [saved(fit.outline) for fit in check.fits] if check else []
    if sizes.first_price is not None:
        packer.put("trees/prices", {"price": np.concatenate(prices)})
    return SavedRows(
        table=pack_table(packer, "table", recipe.table.raw),
        test=pack_table(packer, "test", recipe.test) if recipe.test else None,
        ticks=dict(recipe.ticks),
        chosen_roles=dict(recipe.chosen_roles),
        findings=growth.findings,
        sizes=sizes,
        folds=folds,
        earlier_choice=model.earlier_choice,
        design_effect=check.design_effect if check else None,
        step=size_index % len(model.sequence.leaves),
    )
