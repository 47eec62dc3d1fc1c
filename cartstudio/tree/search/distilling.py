"""Small trees that imitate a boosted model, whose answers hold far less luck than the rows do.

The idea is that of Breiman and Shang, "Born again trees" (1996). Imitating it on made-up
rows too, or with look-ahead, earns only about 0.1 points of AUC.
"""

from dataclasses import replace

import numpy as np

from cartstudio.tree.core.arrays import stacked
from cartstudio.tree.core.kernels.records import Floats
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.tree.growing.evidence import EvidenceRule
from cartstudio.tree.growing.grower import OnProgress, grow_tree
from cartstudio.tree.growing.pruning_path import PruningPath
from cartstudio.tree.growing.rescoring import rescored
from cartstudio.tree.growing.sorting import SortedRows
from cartstudio.tree.search.boosting import as_regression


def distilled(
    rows: SortedRows,
    boosted: Floats,
    schema: Schema,
    settings: Settings,
    sizes: list[int],
    report: OnProgress,
    threads: int,
    rule: EvidenceRule | None,
) -> list[Tree]:
    """Nested trees of up to these numbers of leaves. Only their splits come from `boosted`.

    With a rule, their cuts are round. This uses up `rows`.
    """
    data = rows.data
    weights = np.ones(len(boosted)) if data.weights is None else data.weights
    outcomes, weights = data.engine.search_loss.lesson(boosted, weights, rows.used, schema)
    # A small tree never gets as far as the tiny nodes of a large table.
    limits = replace(settings, min_split=max(settings.min_split, len(rows.used) // 1000))
    pupil = grow_tree(*as_regression(rows, outcomes, weights), limits, report, threads, rule)
    counts = np.zeros((pupil.size, schema.target.class_count), np.int32)
    tests = stacked([pupil.tests])
    tests["discount"] = 0
    used = np.sort(rows.used)  # Rows are routed fastest in the order of the table.
    real = Tree(schema, pupil.nodes, counts, tests, pupil.listed).counted(data, used)
    # Weakest links last, and parents before children. Rows that all agree need no dividing.
    own = pupil.tests.take(pupil.nodes["first_test"][~pupil.is_leaf])
    worth = np.zeros(pupil.size)
    worth[~pupil.is_leaf] = np.maximum(own["gain"] - own["discount"], 0)
    order = np.argsort(-PruningPath.by_worth(pupil, worth).cut_at, kind="stable")
    order = order[~real.is_leaf[order] & (real.node_value.deviance[order] > 0)]
    leaves = np.full(real.size, np.inf)
    leaves[order] = 1 + np.cumsum(real.nodes["branch_count"][order] - 1)
    is_closed = leaves > sizes[-1]
    largest = rescored(real.collapsed(is_closed), data, used, settings, report)
    leaves = leaves[~real.hidden_by(is_closed)]
    return [largest.collapsed(leaves > size) for size in sizes]
