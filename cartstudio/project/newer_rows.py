"""How another table differs from the rows that a project's tree was grown on."""

import numpy as np

from cartstudio.data.table import Table
from cartstudio.errors import CartStudioError
from cartstudio.project.growth import Growth
from cartstudio.project.overlap import UnseenRows
from cartstudio.project.state import Project
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.drift.checking import dataset_like, drift_of
from cartstudio.tree.drift.report import Drift
from cartstudio.tree.drift.sample import Sample
from cartstudio.tree.drift.training_rows import leaving_out
from cartstudio.tree.evaluation.scores import EvaluationSet


def drift_in(
    project: Project,
    table: Table,
    values: list[Floats],
    leaves: Ints,
    unseen: UnseenRows | None = None,
) -> tuple[Drift, list[str]]:
    """With notes. `values` and `leaves` are the tree's for the rows, as read by `read_like`.

    `unseen` saves looking for training rows again.
    """
    tree = project.tree
    data = dataset_like(tree, table.frame, project.roles, values)
    training = None
    notes: list[str] = []
    if growth := project.growth:
        training = Sample(growth.model.data, growth.model.training)
        data, notes = _less_training_rows(data, table, growth, unseen)
    drift = drift_of(project.segments, training, table.frame, data, leaves)
    return drift, [*notes, *drift.notes]


def drift_warning(
    project: Project, table: Table, values: list[Floats], leaves: Ints, unseen: UnseenRows | None
) -> str:
    """For classifying; empty unless the rows are far from training."""
    try:
        drift, _ = drift_in(project, table, values, leaves, unseen)
    except CartStudioError:  # rows that cannot be checked can still be classified
        return ""
    return drift.warning


def _less_training_rows(
    data: Dataset, table: Table, growth: Growth, unseen: UnseenRows | None
) -> tuple[Dataset, list[str]]:
    """In a file that has grown since training, the old rows would hide a change."""
    if len(data.labelled) == 0:
        return data, []
    whole = EvaluationSet("test file", data, data.labelled)
    unseen = unseen or UnseenRows.of(whole, table, growth.model, growth.recipe.table)
    if unseen.evaluation_set is None:
        raise CartStudioError(f"{table.name} cannot check a tree that was grown on these rows.")
    if len(unseen.evaluation_set.rows) < len(whole.rows):
        data = leaving_out(data, np.setdiff1d(whole.rows, unseen.evaluation_set.rows))
    return data, [str(notice) for notice in unseen.notices]
