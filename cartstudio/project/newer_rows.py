"""How another table differs from the rows that a project's tree was grown on."""

from cartstudio.data.table import Table
from cartstudio.project.state import Project
from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.drift.checking import dataset_like, drift_of
from cartstudio.tree.drift.report import Drift
from cartstudio.tree.drift.sample import Sample


def drift_in(project: Project, table: Table, values: list[Floats], leaves: Ints) -> Drift:
    """`table` was read with `read_like`; `values` and `leaves` are the tree's for its rows."""
    tree = project.tree
    growth = project.growth
    training = Sample(growth.model.data, growth.model.training) if growth else None
    data = dataset_like(tree, table.frame, values)
    return drift_of(tree, training, table.frame, data, project.looking_for, leaves)


def drift_warning(project: Project, table: Table, values: list[Floats], leaves: Ints) -> str:
    """For classifying; empty unless the rows are far from training."""
    if not len(leaves):
        return ""
    drift = drift_in(project, table, values, leaves)
    return drift.verdict if drift.status == "fails" or drift.shift else ""
