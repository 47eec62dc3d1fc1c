"""What a tree found, in one line for a title that says which rows its figure is of."""

import numpy as np

from cartstudio import words
from cartstudio.project.state import Project
from cartstudio.tree.evaluation.scores import Score
from cartstudio.tree.explain.cut_off import CutOff, Flagging
from cartstudio.tree.explain.segments import Segments
from cartstudio.wording.nodes import tree_title
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.segments import segment_subject

_USUAL_CUT = CutOff("share", 0.15)
_LEAST_SHARE = 0.05  # of the rows, for a number's headline
_NUMBERS = ("One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")


def top_segments(project: Project) -> Flagging | None:
    """Those that the cut-off flags or, without one, the likeliest few."""
    if project.segments.wanted is None or project.tree.leaf_count == 1:
        return None
    return project.assessment.flagging or Flagging(
        _USUAL_CUT, project.segments, project.assessment.gains
    )


def finding(project: Project) -> str:
    tree = project.tree
    name = tree.schema.target.name
    score = project.assessment.score
    segments = project.segments
    if tree.leaf_count == 1:
        return tree_title(tree)
    if score and score.is_chance:
        return f"The tree predicts {name} no better than chance"
    if segments.is_number:
        return _highest(segments)
    if (top := top_segments(project)) is not None:
        return _held(top, f"{name} = {segment_subject(segments)}")
    if isinstance(score, Score):
        return f"The tree gets {name} right for {words.percent(score.right)} of unseen rows"
    return tree_title(tree)


def _highest(segments: Segments) -> str:
    """Of enough segments that a few extreme rows do not make the headline."""
    count = int(np.searchsorted(segments.rows_so_far, _LEAST_SHARE)) + 1
    count = min(count, len(segments) - 1)
    highest = words_for(segments.tree).measure(
        float(np.average(segments.values[:count], None, segments.weights[:count]))
    )
    which = "highest segment" if count == 1 else f"{count:,} highest segments"
    where = (
        f"In the {which} ({words.percent(segments.rows_so_far[count - 1])} of the training rows)"
    )
    overall = words_for(segments.tree).measure(segments.overall)
    return f"{where}, {segment_subject(segments)} averages {highest}, against {overall} overall"


def _held(top: Flagging, wanted: str) -> str:
    if top.count == 0:
        return "No segment pays for its contacts"
    count = _NUMBERS[top.count - 1] if top.count <= len(_NUMBERS) else f"{top.count:,}"
    hold = "segment holds" if top.count == 1 else "segments hold"
    catch = top.catch or top.training_catch
    rows = words.percent(catch.flagged)
    held = f"{count} {hold} {rows} of the rows and {words.percent(catch.recall)} of all {wanted}"
    if top.catch is None:  # this comes first, as the end of a long title is cut
        return f"On the training rows, {held[0].lower()}{held[1:]}"
    return f"{held}, on unseen rows"
