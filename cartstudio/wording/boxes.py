"""What the card of a box says: who is in it, why it is split as it is, and about its rivals."""

from cartstudio.project.state import Project
from cartstudio.tree.core.fans import cuts_of
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.conditions import conditions_at
from cartstudio.tree.growing.evidence import least_leaf
from cartstudio.tree.growing.splits import Split, are_tied
from cartstudio.tree.ranking import Ranking, is_as_grown
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import in_sentence
from cartstudio.wording.names import column_name, row_words
from cartstudio.wording.nodes import split_text, why_a_leaf, why_passed_over
from cartstudio.wording.numbers import percent
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.rules import condition_text

_MOST_VALUES = 6


def box_title(project: Project, node: int, name: str = "") -> str:
    """`1,036 customers, 69% Yes`, after any name that the user gave the segment."""
    tree = project.tree
    text = row_words(project).counted(int(tree.rows[node]))
    if tree.rows[node]:
        figure = words_for(tree).in_brief(node, project.looking_for)
        # Translators: as in "1,036 customers, 69% Yes".
        text = _("{rows}, {figure}", rows=text, figure=figure)
    return _("{segment}: {facts}", segment=name, facts=text) if name else text


def box_rule(project: Project, node: int) -> str:
    tree = project.tree
    return condition_text(tree, conditions_at(tree, node), _MOST_VALUES) or row_words(project).all


def box_reason(project: Project, node: int, ranking: Ranking | None) -> str:
    """Why a box is split as it is, or not at all. It says less until there is a ranking."""
    facts = words_for(project.tree).node_facts(node) if project.tree.rows[node] else ""
    if project.tree.is_leaf[node]:
        reasons = _why_it_stopped(project, node, ranking)
    else:
        reasons = _why_it_split(project, node, ranking.splits if ranking else [])
    return " ".join(filter(None, [facts, *reasons]))


def rival_note(project: Project, node: int, ranking: Ranking, place: int) -> str:
    """Say how one split of a ranking stands against the first."""
    tree = project.tree
    first = ranking.splits[0]
    split = ranking.splits[place]
    if place:
        note = _against(project, first, split)
    elif ranking.is_grown and not tree.is_leaf[node]:
        note = _("The tree chose this split.")
    else:
        note = _("Split once would choose this split.")
    if place and split.discount > 0:
        luck = _(
            "With so many values, it would gain about {gain} by luck alone, so it is ranked by "
            "its gain less that.",
            gain=words_for(tree).gain(node, split.discount),
        )
        return " ".join([note, luck])
    return note


def rival_mark(tree: Tree, node: int, ranking: Ranking, place: int) -> str:
    """Return the word beside a split of a ranking, if its place needs one."""
    split = ranking.splits[place]
    first = ranking.splits[0]
    neighbours = ranking.splits[max(place - 1, 0) : place + 2]
    if is_in_use(tree, node, split):
        return _("in use")
    if sum(are_tied(each, split) for each in neighbours) > 1:
        return _("tie")
    if split.discount > 0:
        return _("discounted")
    return _("passed over") if split.gain > first.gain else ""


def is_in_use(tree: Tree, node: int, split: Split) -> bool:
    if tree.column_at[node] != split.column:
        return False
    if split.branches:
        return Split.at(tree, node).branches == split.branches
    return cuts_of(tree, node) == [split.threshold]


def _why_it_split(project: Project, node: int, splits: list[Split]) -> list[str]:
    tree = project.tree
    column = in_sentence(column_name(tree, tree.schema.columns[tree.column_at[node]].name))
    plain = _("It splits on {column}.", column=column)
    if not (splits and is_in_use(tree, node, splits[0])):
        if tree.nodes["edited"][node]:
            plain = _("You split it on {column} by hand.", column=column)
        elif splits and not is_as_grown(tree, node):
            plain = _("It splits on {column}, as it did before your edit above it.", column=column)
        if not splits or is_as_grown(tree, node):
            return [plain]
        best = split_text(splits[0], tree.schema)
        return [plain, _("Its best split would be “{split}”.", split=best)]
    if len(splits) == 1:
        return [_("It splits on {column}, as no other column divides this box.", column=column)]
    own, rival = splits[:2]
    name = in_sentence(column_name(tree, tree.schema.columns[rival.column].name))
    if are_tied(own, rival):
        return [plain, _("A split on {column} would do just as well.", column=name)]
    if rival.gain >= own.gain:
        closest = _("Its closest rival is {column}.", column=name)
        return [plain, closest, _against(project, own, rival)]
    return [
        _("It splits on {column}, which separates the answers best.", column=column),
        _(
            "Next comes {column}, which gains {share} as much.",
            column=name,
            share=percent(max(rival.gain, 0) / own.gain),
        ),
    ]


def _against(project: Project, first: Split, rival: Split) -> str:
    if are_tied(first, rival):
        return _("It gains the same as the first.")
    if rival.gain < first.gain:
        share = percent(max(rival.gain, 0) / first.gain)
        return _("It gains {share} as much as the first.", share=share)
    kept = first.gain / rival.gain if rival.gain else 1.0
    return why_passed_over(project.tree, first, rival, kept, project.settings)


def _why_it_stopped(project: Project, leaf: int, ranking: Ranking | None) -> list[str]:
    tree = project.tree
    model = project.growth.model if project.growth else None
    reason = why_a_leaf(tree, leaf, model, ranking is None or bool(ranking.splits))
    if ranking is None or not ranking.splits:
        return [reason]
    best = ranking.splits[0]
    text = split_text(best, tree.schema)
    sentences = [reason, _("Its best split would be “{split}”.", split=text)]
    is_small = best.fewest_rows < least_leaf(tree.schema.target, int(tree.rows[0]))
    if is_small and project.is_sized_by_evidence:
        rows = row_words(project).counted(best.fewest_rows)
        sentences.append(_("That leaves only {rows} in a branch.", rows=rows))
    return sentences
