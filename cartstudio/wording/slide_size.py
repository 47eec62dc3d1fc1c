"""What a tree gives up when it is cut down to fit a slide."""

from cartstudio.project.state import Project
from cartstudio.tree.evaluation.scores import TOP_SHARE, Score
from cartstudio.wording.catalogue import _
from cartstudio.wording.numbers import percent
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.segments import segment_subject


def slide_tradeoff(project: Project) -> str:
    """A clause such as `it gets 78% right, not 80%`. It is empty if the usual size fits."""
    if not (scores := project.growth.slide_scores if project.growth else ()):
        return ""
    figures = []
    for score in scores:
        if not isinstance(score, Score):
            figure = words_for(project.tree).measure(score.miss)
            claim = _("it is typically {miss} off", miss=figure)
        elif score.top_recall is None:
            figure = percent(score.right)
            claim = _("it gets {right} right", right=figure)
        else:
            figure = percent(score.top_recall)
            places = {"top": percent(TOP_SHARE), "answer": segment_subject(project.segments)}
            claim = _("its likeliest {top} hold {share} of all {answer}", share=figure, **places)
        figures.append((figure, claim))
    (own, claim), (other, _claim) = figures
    if own == other:
        return _("{claim}, as before", claim=claim)
    return _("{claim}, not {other}", claim=claim, other=other)
