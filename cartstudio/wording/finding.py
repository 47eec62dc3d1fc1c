"""What a tree found: the `headline` of the Tree page and the first slide, and its `score_line`."""

import numpy as np

from cartstudio.project.state import Project
from cartstudio.tree.core.tree import ROWS_TO_CHECK, Tree
from cartstudio.wording.basis import Where
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.deck import filter_note
from cartstudio.wording.lists import listing, named
from cartstudio.wording.names import column_name, row_words
from cartstudio.wording.nodes import tree_title
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.outcomes.headlines import Headlines
from cartstudio.wording.rules import conditions_in_prose

_MOST_QUESTIONS = 3
_MOST_VALUES = 3
_MOST_TRIED = 6
_ONE_LINE = 140  # This many characters fill a line of a laptop's screen.


def headline(project: Project) -> str:
    """Return the finding in one sentence.

    Its figures are those of the boxes, and it ranks nothing.
    """
    tree = project.tree
    say = words_for(tree).headlines(project.looking_for)
    if tree.leaf_count == 1 or say.leads_with_overall:
        return _weighed(tree, say.overall())
    score = None if tree.only_describes else project.assessment.score
    if score and score.is_chance:
        return say.no_better_than_chance()
    return say.separation(score) or _standout(tree, say) or tree_title(tree)


def score_line(project: Project) -> str:
    """Return the line under the headline.

    A warning comes first, as the end of a long line is cut.
    """
    caution = words_for(project.tree).segments_warning(project.segments)
    parts = caution, leak_sentence(project), how_it_did(project), filter_note(project)
    return " ".join(filter(None, parts))


def _standout(tree: Tree, say: Headlines) -> str:
    """Return the box near the root that stands out most, of those that can be told in a line.

    The excess is weighed as in a z-test, so that a few extreme rows do not make the headline."""
    nodes = np.flatnonzero((tree.depth <= _MOST_QUESTIONS) & (tree.rows > 0))[1:]
    strengths = say.excess(nodes) * np.sqrt(tree.rows[nodes])
    order = np.argsort(-strengths, kind="stable")[:_MOST_TRIED]
    # A shorter sentence is no reason to tell of a box that is much weaker.
    strong = [int(nodes[at]) for at in order if strengths[at] > max(strengths.max() / 2, 0)]
    sentences = [
        _weighed(tree, say.contrast(node, conditions_in_prose(tree, node, _MOST_VALUES)))
        for node in strong
    ]
    return min(sentences, key=lambda text: max(len(text), _ONE_LINE), default="")


def _weighed(tree: Tree, sentence: str) -> str:
    if tree.node_value.weighing and sentence.endswith(")"):  # Two brackets in a row read badly.
        if tree.node_value.weighing == "priors":
            return _("{finding}, by your class shares", finding=sentence)
        return _("{where}, by weight", where=sentence)
    if tree.node_value.weighing == "priors":
        return _("{finding} (by your class shares)", finding=sentence)
    return _("{finding} (by weight)", finding=sentence) if tree.node_value.weighing else sentence


def failure_sentence(file: str) -> str:
    """Warn that the tree failed its check on this newer file, if one is named."""
    return _("The tree no longer holds on the rows of {file}.", file=file) if file else ""


def leak_sentence(project: Project) -> str:
    names = [named(column_name(project.tree, name)) for name in project.source.roles.leaks]
    if not names:
        return ""
    return ngettext(
        "{columns} may give the answer away.",
        "{columns} may give the answer away.",
        len(names),
        columns=listing(names, most=3),
    )


def is_too_small_to_check(project: Project) -> bool:
    score = project.assessment.score
    return project.tree.only_describes and (score is None or score.rows < ROWS_TO_CHECK)


def how_it_did(project: Project) -> str:
    tree = project.tree
    assessment = project.assessment
    rows = row_words(project)
    score = assessment.score
    if is_too_small_to_check(project):
        return _(
            "The tree only describes these {rows}, which are too few to tell how it would do on "
            "others.",
            rows=rows.counted(tree.rows[0]),
        )
    say = words_for(tree).headlines(project.looking_for)
    if tree.leaf_count == 1:
        return say.one_box()
    if score is None and project.is_edited:
        return _("Not checked {where} since you edited it.", where=rows.unseen)
    if score is None:
        return _("Not yet checked {where}.", where=rows.unseen)
    where = Where.of(score, assessment)
    checked = say.checked(score, where.closing_for(rows))
    if assessment.flagging and not say.goes_by_rank(score):  # A cut-off changes no ranking.
        return " ".join([checked, _("That is without the cut-off.")])
    return checked
