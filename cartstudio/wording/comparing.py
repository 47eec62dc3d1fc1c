"""The verdict on two trees that were scored on the same unseen rows."""

from cartstudio.project.comparing import Comparison
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.unseen import Lead, LeadWeighing
from cartstudio.wording.catalogue import _
from cartstudio.wording.outcomes import words_for


def comparison_verdict(comparison: Comparison, current: Tree) -> str:
    lead = comparison.lead
    if not isinstance(lead, Lead):
        return str(lead)
    sentences = _lead_sentences(current, lead)
    if comparison.second_lead:
        sentences += _lead_sentences(*comparison.second_lead)
    if lead.weighing:
        sentences.append(_weighing_note(lead.weighing))
    return " ".join(sentences)


def _lead_sentences(judge: Tree, lead: Lead) -> list[str]:
    # Translators: each of these is the subject that starts a sentence.
    leader = _("The current tree") if lead.gain > 0 else _("The pinned tree")
    sentences = [words_for(judge).lead(lead, leader if lead.gain else None)]
    if lead.is_clear:
        sentences.append(_("That is more than luck would explain."))
    elif lead.gain:
        sentences.append(_("That is within noise: neither is clearly better."))
    return sentences


def _weighing_note(weighing: LeadWeighing) -> str:
    return {
        "weights": _("Both are judged by weight."),
        "unweighted": _("Both are judged without weights."),
        "priors": _("Both are judged by your class shares."),
        "current_priors": _("Both are judged by the current tree's class shares."),
        "pinned_priors": _("Both are judged by the pinned tree's class shares."),
    }[weighing]
