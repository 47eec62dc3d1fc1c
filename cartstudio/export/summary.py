"""What a tree found, as JSON for other programs."""

import json
import math

from cartstudio.progress import Progress
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.tree.evaluation.number_scores import NumberScore
from cartstudio.wording.catalogue import _
from cartstudio.wording.cut_off import cut_off_label
from cartstudio.wording.rules import all_rules
from cartstudio.wording.steps import filter_text


def summary_json(project: Project, progress: Progress) -> str:
    """See docs/batch-and-python.md for the keys."""
    tree = project.tree
    wanted = project.looking_for
    ranked = project.segments
    rules = dict(zip(tree.leaves.tolist(), all_rules(tree), strict=True))
    segments = []
    for at, leaf in enumerate(ranked.leaves.tolist()):
        progress.check()
        rule = rules[leaf]
        segment: dict[str, object] = {
            "leaf": rule.number,
            "rule": rule.condition or _("always"),
            "prediction": rule.prediction,
            "rows": rule.rows,
            "mean" if ranked.is_number else "share": float(ranked.values[at]),
        }
        if ranked.is_ranked:
            segment["rank"] = at + 1
            segment["name"] = ranked.names.get(at)
            segment["flagged"] = (
                project.assessment.flagging and at < project.assessment.flagging.count
            )
        segments.append(segment)
    content = {
        "target": tree.schema.target.name,
        "looking_for": None if wanted is None else tree.class_value.classes[wanted],
        **(
            {"filter": filter_text(project.source.stated_filter)}
            if project.source.stated_filter
            else {}
        ),
        "leaves": tree.leaf_count,
        "predictors": [column.name for column in tree.schema.columns],
        "notices": list(map(str, project.source.shareable_notices(project.tree))),
        "only_describes": tree.only_describes,
        "edited": project.is_edited,
        "cut_off": _cut_off(project),
        "score": _score(project),
        "figures": _figures(project),
        "segments": segments,
    }
    return json.dumps(content, ensure_ascii=False, indent=2) + "\n"


def _cut_off(project: Project) -> dict[str, object] | None:
    if (flagging := project.assessment.flagging) is None:
        return None
    return {
        "rule": cut_off_label(flagging.cut_off),
        "segments": flagging.count,
        "rows": flagging.rows,
        "share": flagging.share,
    }


def _figures(project: Project) -> dict[str, object]:
    if project.assessment.score is None or not project.has_rows:
        return {}
    return {
        figure.key: None
        if math.isnan(figure.value)
        else {"value": figure.value, "low": figure.low, "high": figure.high}
        for figure in Review.of(project).figures
    }


def _score(project: Project) -> dict[str, object] | None:
    if (score := project.assessment.score) is None:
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
    if auc is None and (outcomes := project.assessment.outcomes()) is not None:
        auc = outcomes.tally.mean_auc()
    catch = project.assessment.flagging and project.assessment.flagging.catch
    return {
        "accuracy": catch.accuracy if catch else score.right,
        "baseline": catch.baseline if catch else score.baseline,
        "at_cut_off": catch is not None,
        "auc": auc,
        "rows": score.rows,
        "basis": score.basis,
    }
