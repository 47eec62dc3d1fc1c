"""What a tree found, as JSON for other programs."""

import json
import math

import numpy as np

from cartstudio.progress import Progress
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.evaluation.number_scores import NumberScore
from cartstudio.tree.explain.rules import all_rules


def summary_json(project: Project, progress: Progress) -> str:
    """See docs/batch-and-python.md for the keys."""
    tree = project.tree
    wanted = project.looking_for
    if tree.schema.target.is_number:
        key = "mean"
        shares = tree.mean_value.prediction[tree.leaves]
    else:
        key = "share"
        value = tree.value
        shares = (
            value.share[tree.leaves] if wanted is None else value.shares(tree.leaves)[:, wanted]
        )
    segments = []
    for rule, share in zip(all_rules(tree), shares.tolist(), strict=True):
        progress.check()
        segments.append(
            {
                "leaf": rule.number,
                "rule": rule.condition or "always",
                "prediction": rule.prediction,
                "rows": rule.rows,
                key: share,
            }
        )
    if project.segments.is_ranked:
        for segment, leaf in zip(segments, tree.leaves.tolist(), strict=True):
            segment["rank"] = rank = int(project.segments.ranks[leaf])
            segment["name"] = project.segments.names.get(rank - 1)
            segment["flagged"] = project.flagging and rank <= project.flagging.count
    best_first = np.lexsort((-tree.rows[tree.leaves], -shares, tree.rows[tree.leaves] == 0))
    content = {
        "target": tree.schema.target.name,
        "looking_for": None if wanted is None else tree.value.classes[wanted],
        **({"filter": project.filter_text} if project.scope else {}),
        "leaves": tree.leaf_count,
        "predictors": [column.name for column in tree.schema.columns],
        "notices": project.shareable_notices,
        "score": _score(project),
        "figures": _figures(project),
        "segments": [segments[at] for at in best_first],
    }
    return json.dumps(content, ensure_ascii=False, indent=2) + "\n"


def _figures(project: Project) -> dict[str, object]:
    if project.score is None or not project.has_rows:
        return {}
    return {
        figure.key: None
        if math.isnan(figure.value)
        else {"value": figure.value, "low": figure.low, "high": figure.high}
        for figure in Review.of(project).figures
    }


def _score(project: Project) -> dict[str, object] | None:
    if (score := project.score) is None:
        return None
    if isinstance(score, NumberScore):
        return {
            "typical_miss": score.miss,
            "baseline": score.baseline_miss,
            "explained": score.explained,
            "rows": score.rows,
            "basis": score.basis,
        }
    auc = score.auc
    if auc is None and (outcomes := project.outcomes()) is not None:
        auc = outcomes.tally.mean_auc()
    return {
        "accuracy": score.right,
        "baseline": score.baseline,
        "auc": auc,
        "rows": score.rows,
        "basis": score.basis,
    }
