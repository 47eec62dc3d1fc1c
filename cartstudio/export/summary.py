"""What a tree found, as JSON for other programs."""

import json
import math

import numpy as np

from cartstudio.progress import Progress
from cartstudio.project.review import Review
from cartstudio.project.state import Project
from cartstudio.wording.catalogue import _
from cartstudio.wording.cut_off import cut_off_label
from cartstudio.wording.language import in_english
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.rules import all_rules
from cartstudio.wording.steps import filter_text


@in_english()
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
            tree.outcome.headings.key: float(ranked.values[at]),
        }
        further = tree.node_value.further_figures(np.array([leaf]))
        for name, (figure,) in further.items():
            segment[name.replace(" ", "_")] = None if math.isnan(figure) else float(figure)
        if ranked.is_ranked:
            segment["rank"] = at + 1
            segment["name"] = ranked.names.get(at)
            segment["flagged"] = (
                project.assessment.flagging and at < project.assessment.flagging.count
            )
        segments.append(segment)
    is_reviewed = project.assessment.score is not None and project.has_rows
    review = Review.of(project) if is_reviewed else None
    content = {
        "target": tree.schema.target.name,
        **tree.outcome.summary(),
        "looking_for": None if wanted is None else tree.outcome.classes[wanted],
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
        "score": _score(project, review),
        "figures": _figures(review) if review else {},
        "segments": segments,
    }
    return json.dumps(content, ensure_ascii=False, indent=2) + "\n"


def _cut_off(project: Project) -> dict[str, object] | None:
    if (flagging := project.assessment.flagging) is None:
        return None
    return {
        **words_for(project.tree).acting(project, flagging).summary(),
        "rule": cut_off_label(flagging.cut_off),
        "segments": flagging.count,
        "rows": flagging.rows,
        "share": flagging.share,
    }


def _figures(review: Review) -> dict[str, object]:
    return {
        figure.key: None
        if math.isnan(figure.value)
        else {"value": figure.value, "low": figure.low, "high": figure.high}
        for figure in review.figures
    }


def _score(project: Project, review: Review | None) -> dict[str, object] | None:
    if (score := project.assessment.score) is None:
        return None
    figures = score.summary(review.unseen.by_class if review else None)
    if (flagging := project.assessment.flagging) and (catch := flagging.catch):
        figures |= {"accuracy": catch.accuracy, "baseline": catch.baseline, "at_cut_off": True}
    return figures | {"rows": score.rows, "basis": score.basis}
