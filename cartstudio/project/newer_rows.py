"""How another table differs from the rows that a project's tree was grown on."""

from typing import Any

import numpy as np

from cartstudio.data.table import Table
from cartstudio.errors import CartStudioError
from cartstudio.messages import message
from cartstudio.notices import Notice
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
) -> tuple[Drift, tuple[Notice[Any], ...]]:
    """Return the drift of a table from `read_like`, and notices on any training rows that it holds.

    Its rows have these encoded `values` and reach these `leaves`. If `unseen` is given, that
    saves looking for training rows again.
    """
    tree = project.tree
    data = dataset_like(tree, table.frame, project.source.roles, values)
    training = None
    notices: tuple[Notice[Any], ...] = ()
    if growth := project.growth:
        training = Sample(growth.model.data, growth.model.training)
        data, notices = _less_training_rows(data, table, growth, unseen)
    drift = drift_of(project.segments, training, table.frame, data, leaves)
    return drift, notices


def _less_training_rows(
    data: Dataset, table: Table, growth: Growth, unseen: UnseenRows | None
) -> tuple[Dataset, tuple[Notice[Any], ...]]:
    """Leave out the rows that training saw, which would hide a change in a file that has grown."""
    if len(data.labelled) == 0:
        return data, ()
    whole = EvaluationSet("test file", data, data.labelled)  # Not translated: it is a key.
    unseen = unseen or UnseenRows.of(whole, table, growth.model, growth.recipe.table)
    if unseen.evaluation_set is None:
        raise CartStudioError(message("scoring.cannot_check_itself", file=table.name))
    if len(unseen.evaluation_set.rows) < len(whole.rows):
        data = leaving_out(data, np.setdiff1d(whole.rows, unseen.evaluation_set.rows))
    return data, unseen.notices
