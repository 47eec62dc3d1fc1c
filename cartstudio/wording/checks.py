"""How a tree was checked, in plain words. `methods.py` says it in the field's own terms."""

from cartstudio.project.state import Project
from cartstudio.wording.catalogue import _
from cartstudio.wording.cut_off import cut_off_text
from cartstudio.wording.deck import filter_note
from cartstudio.wording.finding import failure_sentence, how_it_did, leak_sentence
from cartstudio.wording.names import row_words
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.profit import amounts_sentence
from cartstudio.wording.report import data_lines
from cartstudio.wording.scores import score_phrases


def plain_checks(project: Project, reach: str = "", fails_on: str = "") -> dict[str, str]:
    """Put each part under its heading. `reach` replaces the sentence on the likeliest rows."""
    edited = _("The tree was edited by hand.") if project.is_edited else ""
    limits = words_for(project.tree).cause_note() or _(
        "The tree shows what goes together, not what causes what. It holds for as long as new "
        "cases are like these, so check it again on newer ones."
    )
    parts = {
        _("The data"): [data_lines(project)[0], filter_note(project)],
        _("The test"): [_test(project)],
        _("The result"): _result(project, reach),
        _("The money"): [amounts_sentence(project)],
        _("Keep in mind"): [failure_sentence(fails_on), leak_sentence(project), edited, limits],
    }
    return {heading: " ".join(filter(None, each)) for heading, each in parts.items() if any(each)}


def _test(project: Project) -> str:
    if (score := project.assessment.score) is None:
        return ""
    rows = row_words(project).counted(score.rows)
    if score.basis == "cross-validation":
        return _(
            "The {rows} were dealt into parts. Each part was hidden in turn, a tree was grown in "
            "the same way on the rest, and its answers for the hidden part were compared with "
            "what really happened.",
            rows=rows,
        )
    if score.basis == "measuring-half":
        return words_for(project.tree).training_fit(project.assessment)
    if score.basis == "later-rows":
        return _(
            "Trees were grown in the same way on earlier periods only. Their answers for {rows} "
            "from later periods were compared with what really happened.",
            rows=rows,
        )
    return _(
        "The tree was grown without seeing another {rows}. Its answers for those were compared "
        "with what really happened.",
        rows=rows,
    )


def result_sentence(project: Project) -> str:
    """How the tree did on unseen rows, for a reader who is not the one that grew it."""
    if project.assessment.score is not None:
        return how_it_did(project)
    if project.is_edited:
        return _(
            "The edited tree was not tested. Its figures are of rows that guided the edits, so "
            "they flatter it."
        )
    return _("The tree was not tested, so its figures are of the training rows, and flatter it.")


def _result(project: Project, reach: str) -> list[str]:
    flagging = project.assessment.flagging
    if flagging is None:
        score = project.assessment.score
        say = words_for(project.tree).headlines(project.looking_for)
        if reach and score and say.goes_by_rank(score):
            return [reach]
        return [result_sentence(project), reach]
    if flagging.catch is None:
        return [result_sentence(project), cut_off_text(project)]
    return [_("{note}.", note="; ".join(score_phrases(project)))]
