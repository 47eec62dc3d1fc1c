"""How far a project's tree can be trusted, in words."""

from cartstudio.project.state import Project
from cartstudio.wording.basis import Where
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.cut_off import cut_off_label, flagging_phrases
from cartstudio.wording.lists import listing, quoted
from cartstudio.wording.names import column_name
from cartstudio.wording.numbers import percent
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.steps import filter_text


def summary_line(project: Project, score: str = "") -> str:
    """Return the line that sums up a tree. It starts with the number of segments.

    Any `score` stands in place of the usual phrases."""
    phrases = [score] if score else score_phrases(project)
    if rows := filter_text(project.source.stated_filter):
        phrases.insert(1, rows)
    if project.tree.only_describes:
        phrases.insert(0, _("only describes these few rows"))
    if warning := leak_warning(project):  # It comes first, as the end of a long line is cut.
        phrases.insert(0, warning)
    loss = project.tree.schema.loss
    if loss.balanced:
        phrases.append(_("rare classes weigh more"))
    elif loss.has_priors and not project.assessment.score_follows_priors:
        phrases.append(_("grown with your class shares"))
    if (loss.costs != project.tree.outcome.usual_costs()).any():
        phrases.append(_("your costs apply"))
    size = ngettext("{count} segment", "{count} segments", project.tree.leaf_count)
    return "  ·  ".join([size, *phrases])


def score_phrases(project: Project) -> list[str]:
    """Return a headline and then remarks on the score, at the cut-off if one is set."""
    assessment = project.assessment
    if (score := assessment.score) is None:
        if project.is_edited:
            return [_("not checked since you edited it")]
        return [_("not yet checked on unseen rows")]
    where = Where.of(score, assessment)
    flagging = assessment.flagging
    if flagging and flagging.catch:
        headline, accuracy = flagging_phrases(flagging, flagging.catch, where)
        if score.is_chance:
            return [headline, _("no better than chance"), accuracy]
        return [headline, accuracy]
    phrases = words_for(project.tree).score_phrases(score, where)
    if flagging and project.segments.wanted is not None:
        label = cut_off_label(flagging.cut_off)
        phrases.append(_("that is without the cut-off ({cut_off})", cut_off=label))
    return phrases


def leak_warning(project: Project) -> str:
    """Return a warning to stand beside the score, if a column that gives the answer away spoils
    it.
    """
    names = [quoted(column_name(project.tree, name), 30) for name in project.source.roles.leaks]
    if not names:
        return ""
    return ngettext(
        "{columns} may give the answer away",
        "{columns} may give the answer away",
        len(names),
        columns=listing(names, most=3),
    )


def readability_note(project: Project) -> str:
    """Say what a searched tree gives up by being readable. It is empty for any other tree."""
    if (cost := project.assessment.readability) is None:
        return ""
    boosted, own = map(percent, (cost.boosted, cost.own))
    note = _("A model that cannot be drawn would do no better than this tree.")
    if cost.boosted > cost.own and boosted != own:
        note = words_for(project.tree).boosted_lead(boosted, own, project.looking_for)
    if project.source.evaluation_set is None:
        return note
    return " ".join([note, _("That was checked on the training rows, a part at a time.")])
