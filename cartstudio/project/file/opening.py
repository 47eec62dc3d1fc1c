"""Reading a .cart file. Nothing in it is trusted until it has been checked."""

import os
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa

from cartstudio.data.assembly import with_styles
from cartstudio.data.guarded import guarded
from cartstudio.data.preparing.planning import prepare
from cartstudio.data.table import Reading
from cartstudio.drafts import clear_stale_drafts
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.progress import Progress
from cartstudio.project.file import manifest, old_segment_names
from cartstudio.project.file.archive import MOST_JSON_BYTES, Damaged, Unpacker, array_of, require
from cartstudio.project.file.folds import SavedFolds, checked
from cartstudio.project.file.manifest import Manifest, SavedOrigin, SavedRows
from cartstudio.project.file.sequences import saved_sequence
from cartstudio.project.file.tables import unpack_table
from cartstudio.project.file.trees import SavedTrees, check_counts
from cartstudio.project.growth import Growth, Recipe
from cartstudio.project.source import Origin
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.target import LARGEST_OUTCOME
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.training_data import with_resampling_columns

_MOST_SHRINKAGE = 100
# What the libraries raise at bytes that are not what they claim to be.
_SIGNS_OF_DAMAGE = (
    *(Damaged, zipfile.BadZipFile, zlib.error, struct.error, msgspec.MsgspecError),
    *(pa.ArrowException, OSError, EOFError, RuntimeError),
    *(LookupError, AttributeError, TypeError, ValueError, OverflowError),
)


def open_project(
    path: str | os.PathLike[str], progress: Progress | None = None
) -> tuple[Project, View]:
    file = Path(path)
    clear_stale_drafts(Path(os.path.realpath(file)).parent)

    def work(progress: Progress) -> tuple[Project, View]:
        with _unpacking(file, progress) as (unpacker, saved):
            project, folds = _unpack(unpacker, saved)
            if folds is not None and saved.rows is not None:
                model = checked(project.grown.model, folds, saved.rows.design_effect, progress)
                project = replace(project, source=replace(project.grown, model=model))
            return project.prepared(), _fitted(saved.view, project)

    return guarded(work, file, progress)


def check_project(file: Path, progress: Progress) -> None:
    """Put a file through every check of opening, without working out its scores."""
    try:
        with _unpacking(file, progress) as (unpacker, saved):
            folds = _unpack(unpacker, saved)[1]
            for sequence in folds.sequences if folds else ():
                sequence()
    finally:
        pa.default_memory_pool().release_unused()


def has_edits(file: Path) -> bool:
    """Return whether there is a project here whose tree was changed by hand."""
    with suppress(CartStudioError, OSError), _unpacking(file, Progress()) as (_, saved):
        return saved.is_edited
    return False


@contextmanager
def _unpacking(file: Path, progress: Progress) -> Iterator[tuple[Unpacker, Manifest]]:
    with file.open("rb") as stream:
        if stream.read(2) != b"PK":
            raise CartStudioError(message("projects.not_a_project", name=file.name))
        try:
            with zipfile.ZipFile(stream) as archive:
                if manifest.NAME not in archive.namelist():
                    raise CartStudioError(message("projects.not_a_project", name=file.name))
                unpacker = Unpacker(archive, progress)
                content = unpacker.read(manifest.NAME, MOST_JSON_BYTES)
                yield unpacker, Manifest.decoded(content, file.name)
        except MemoryError:
            raise
        except _SIGNS_OF_DAMAGE as error:
            raise CartStudioError(message("projects.damaged", name=file.name)) from error


def _unpack(unpacker: Unpacker, saved: Manifest) -> tuple[Project, SavedFolds | None]:
    """Return the project as it was before its folds were scored, and those folds."""
    folds = None
    if saved.rows is not None:
        project, folds = _with_rows(unpacker, saved, saved.rows)
    elif saved.origin is not None:
        tree = _trees(unpacker, saved, saved.origin.readings)[0]
        project = _tree_only(saved, saved.origin, replace(tree, shrinkage=saved.shrinkage))
    else:
        raise Damaged("rows or an origin")
    project = replace(
        project,
        cut_off=saved.cut_off,
        segment_names=saved.segment_names,
        chosen_noun=saved.row_noun,
    )
    if saved.version <= 2:
        # Those versions always looked for one of two classes.
        project = old_segment_names.with_names_by_conditions(project).ranked()
    return project, folds


def _trees(unpacker: Unpacker, saved: Manifest, readings: Mapping[str, Reading]) -> SavedTrees:
    require(readings.keys() >= set(saved.target.names), "a reading for the target")
    columns = tuple(column.restored(readings[column.name]) for column in saved.columns)
    loss = saved.stakes.restored(saved.settings.restored())
    require(0 <= saved.shrinkage <= _MOST_SHRINKAGE, "the shrinkage")
    require(0.5 < saved.design_effect < 1e15, "the design effect")
    return SavedTrees(unpacker, Schema(columns, saved.target, loss, saved.design_effect))


def _tree_only(saved: Manifest, origin: SavedOrigin, tree: Tree) -> Project:
    score = origin.score_for(saved.target)
    require(score is None or (score.rows > 0 and score.is_sound(saved.target)), "the score")
    kept = Origin(
        origin.name, saved.settings.restored(), origin.readings, saved.looking_for, saved.roles
    )
    kept = replace(kept, steps=saved.steps, scope=origin.scope, saved_filter=origin.stated_filter)
    kept = replace(kept, is_empty_drawing=origin.is_empty_drawing)
    return Project(tree, replace(kept, saved_score=score), 0, saved.is_edited)


def _with_rows(
    unpacker: Unpacker, saved: Manifest, rows: SavedRows
) -> tuple[Project, SavedFolds | None]:
    table = unpack_table(unpacker, "table", rows.table)
    test = unpack_table(unpacker, "test", rows.test) if rows.test else None
    if saved.version == 1:
        table = with_styles(table, unpacker.progress)
        test = test and with_styles(test, unpacker.progress)
        saved = replace(
            saved, columns=tuple(each.worded_for(table.frame[each.name]) for each in saved.columns)
        )
    table = prepare(table, saved.steps, unpacker.progress)
    trees = _trees(unpacker, saved, table.readings)
    shown = replace(trees[0], shrinkage=saved.shrinkage)
    columns = shown.schema.columns
    unpacker.progress.report(message("projects.checking"))
    names = [column.name for column in columns]
    data = Dataset.of(table.frame, saved.target, names, readings=table.readings, roles=saved.roles)
    require(data.columns == columns, "the table's columns")
    require((np.abs(data.truth[data.labelled]) <= LARGEST_OUTCOME).all(), "the outcomes")
    data = with_resampling_columns(replace(data, columns=columns), table.frame)

    held_out = array_of(unpacker.table("check/held-out"), "row", np.int64)
    lines = len(data.classes)
    require(((held_out >= 0) & (held_out < lines)).all(), "the held-out rows")
    # A line with a count can be partly held out.
    left = np.bincount(data.labelled, minlength=lines) - np.bincount(held_out, minlength=lines)
    require((left >= 0).all(), "the held-out rows")
    training = np.repeat(np.arange(lines), left)
    settings = saved.settings.restored()
    data = data.target.outcome.prepared(data, training, settings)
    prices = None
    if rows.sizes.first_price is not None:
        prices = array_of(unpacker.table("trees/prices"), "price", np.float64)
    sequence_of = partial(saved_sequence, trees, prices, settings)
    sequence = sequence_of(rows.sizes).with_shrinkage(saved.shrinkage)
    require(0 <= rows.step < len(sequence.leaves), "the step")
    tree = shown if saved.is_edited else sequence.tree(rows.step)
    require(np.array_equal(tree.counts, shown.counts), "the tree of that step")
    for each in (*[shown] * saved.is_edited, *sequence.trees):
        unpacker.progress.check()
        check_counts(each, data, training)

    require((rows.earlier_choice or 0) in range(len(sequence.leaves)), "the recommended size")
    model = Model(data, settings, training, held_out, sequence, None, rows.earlier_choice)
    folds = None
    if rows.folds:
        require({fold.kind for fold in rows.folds} == {rows.sizes.kind}, "one kind of sequence")
        sequences = [partial(sequence_of, fold) for fold in rows.folds]
        folds = SavedFolds.unpacked(unpacker, sequences, model)
    recipe = Recipe(table, saved.target.name, settings, rows.ticks, test, saved.looking_for)
    recipe = replace(recipe, chosen_roles=rows.chosen_roles)
    return Project(tree, Growth(recipe, rows.findings, model), rows.step, saved.is_edited), folds


def _fitted(view: View, project: Project) -> View:
    """A view is not worth losing a project over: what does not fit is simply let go."""
    nodes = range(project.tree.size)
    schema = project.tree.schema
    rows = range(len(project.growth.model.data.classes) if project.growth else 0)
    axes = view.axes or ()
    names = {column.name for column in schema.columns}
    return replace(
        view,
        selected=view.selected if (view.selected or 0) in nodes else None,
        top=view.top if view.top in nodes else 0,
        folded=view.folded and frozenset(node for node in view.folded if node in nodes),
        traced_row=view.traced_row if (view.traced_row or 0) in rows else None,
        axes=axes if 0 < len(axes) <= 2 and set(axes) <= names else None,
        colours={k: v for k, v in view.colours.items() if re.fullmatch("#[0-9A-Fa-f]{3,8}", v)},
    )
