"""Whether the first segment's range, and the score, are true of rows that are drawn afresh."""

from functools import partial

import numpy as np

from cartstudio import Settings
from cartstudio.progress import Progress
from cartstudio.tree.explain.segments import Segments
from cartstudio.tree.fitting import fit
from cartstudio.tree.training_data import training_data
from tests.tree import signals

_NEW_ROWS = 50_000
# Small tables need more repeats before the luck of their own rows averages out.
_TABLES_BY_ROWS = {200: 400, 1000: 200, 5000: 100}
KINDS = {
    "A plain signal": signals.events,
    "A weak signal": partial(signals.events, strength=0.45, base=-1.65),
    "A rare class": partial(signals.events, base=-4),
    "Amounts": signals.amounts,
    "Skewed amounts": signals.skewed_amounts,
}


def trial(frame, new, is_scored):
    """Whether the first range holds, and by how much the accuracy or the R² flatters the tree."""
    settings = Settings()
    data, _ = training_data(frame, "y", settings, {})
    model = fit(data, settings, Progress(), needs_score=is_scored)
    tree = model.sequence.tree(model.chosen)
    has_classes = bool(tree.outcome.classes)
    segments = Segments(tree, 1 if has_classes else None)
    leaves = tree.route(tree.encode(new))
    truth = (new["y"] == "yes" if has_classes else new["y"]).to_numpy(float)
    low, high = (end[0] for end in segments.ranges)
    holds = low <= truth[leaves == segments.leaves[0]].mean() <= high
    if not is_scored:
        return holds, np.nan
    score = tree.outcome.score_type.of_folds(model, model.chosen)
    answers = tree.node_value.prediction[leaves]
    if has_classes:
        return holds, score.right - np.mean(answers == truth)
    return holds, score.explained - (1 - np.mean((answers - truth) ** 2) / truth.var())


def trials(draw, rows, tables, is_scored=True):
    """How often the range holds, and the score's mean error."""
    random = np.random.default_rng(1)
    new = draw(_NEW_ROWS, random)
    return np.mean([trial(draw(rows, random), new, is_scored) for _ in range(tables)], axis=0)


def measure():
    for name, draw in KINDS.items():
        for rows, tables in _TABLES_BY_ROWS.items():
            held, error = trials(draw, rows, tables)
            about = f"{name}, {rows:,} rows"
            yield f"{about}: the first range holds", f"{held:.0%}", "88%", held >= 0.88
            yield f"{about}: score less truth", f"{100 * error:+.1f}", "±1", abs(error) <= 0.01
