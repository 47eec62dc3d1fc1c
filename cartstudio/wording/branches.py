"""The words on a branch, which are true in any room and as full as the room allows."""

import math
from collections.abc import Sequence

from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.branches import Branch
from cartstudio.wording import conditions as say
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.conditions import Clause
from cartstudio.wording.names import column_name
from cartstudio.wording.own_words import value_titles

_FEW = 3  # This counts values.
_BRIEF = 24  # A few values with no more characters than this are never cut.
_BREAK = "\ufdd0"  # This marks a good place to end a line. Unicode keeps it out of real text.


def branch_label(tree: Tree, node: int, most_values: int | None = None) -> str:
    """Return the words on the branch that leads to a node: `≤ 30 or blank`, `Dream, Torgersen`."""
    return branch_text(Branch.to(tree, node), most_values, stands_alone=True)


def step_text(tree: Tree, node: int) -> str:
    """Return the last step into a node: `Age ≤ 30`, `Island: Biscoe`."""
    column = tree.schema.columns[tree.column_at[tree.parent[node]]]
    places = {"column": column_name(tree, column.name), "branch": branch_label(tree, node, _FEW)}
    if column.has_categories or column.is_flag:
        return _("{column}: {branch}", **places)
    # Translators: the branch is a comparison, such as "≤ 30" or "is blank".
    return _("{column} {branch}", **places)


def branch_text(branch: Branch, shown: int | None = None, stands_alone: bool = False) -> str:
    """Return the words for at most `shown` values, with a count of the rest.

    "any other" needs its sibling beside it, so a text that stands alone says "not"."""
    return _marked(branch, shown, stands_alone).replace(_BREAK, "")


def branch_pieces(branch: Branch, shown: int | None = None) -> tuple[str, ...]:
    """Return the same words as `branch_text`, in the pieces between which a line may end."""
    return tuple(piece.strip() for piece in _marked(branch, shown, False).split(_BREAK))


def first_and_rest(branch: Branch) -> tuple[str, str]:
    """Return the briefest words in two parts, such as `Dream` and `+2 more`, so that one can be
    cut.
    """
    if branch.values:
        rest = _marked(branch, 1, stands_alone=False, has_first=False)
        return value_titles(branch.column, branch.values[:1])[0], rest.replace(_BREAK, "").strip()
    first, *others = branch_pieces(branch)
    return first, " ".join(others)


def complement(branch: Branch) -> str:
    """`any other`, if the sibling's values are few enough to say that. Otherwise it is empty."""
    if not _are_brief(branch.excluded):
        return ""
    return _("any other or blank") if branch.takes_blanks else _("any other")


def _marked(branch: Branch, shown: int | None, stands_alone: bool, has_first: bool = True) -> str:
    values = tuple(value_titles(branch.column, branch.values))
    if math.isfinite(branch.floor):
        return _with_blanks(branch, say.between(branch.column, branch.floor, branch.threshold).text)
    if not branch.column.has_categories:
        side = say.is_on_side(None, branch.column, branch.threshold, branch.is_high)
        return _with_blanks(branch, side.text)
    if not values:
        if not branch.takes_unseen:
            return say.is_blank(None).text
        # Translators: "other" stands for the values that no training row had.
        return _("is blank or other") if branch.takes_blanks else _("is other")
    is_cut = shown is not None and len(values) > shown and not _are_brief(values)
    is_long = is_cut or (not stands_alone and len(values) + branch.takes_unseen > _FEW)
    if not has_first:
        values = ("", *values[1:])
    if is_long and _are_brief(branch.excluded):
        if not stands_alone:
            return complement(branch)
        if not branch.takes_blanks:
            return say.is_none_of(None, value_titles(branch.column, branch.excluded)).text
    if is_long and branch.is_run:
        ends = values[0], values[-1]
        run = say.is_in_run(None, *ends) if len(values) > 2 else say.is_one_of(None, ends)
        return _with_blanks(branch, run.text)
    if is_cut and shown:
        first = _listed(values[:shown]) + _BREAK
        rest = len(values) - shown
        cut = ngettext("{values} +{count} more", "{values} +{count} more", rest, values=first)
        return _with_blanks(branch, cut)
    text = _with_blanks(branch, _listed(values))
    # Translators: "other" stands for the values that no training row had.
    return _("{values} or other", values=text + _BREAK) if branch.takes_unseen else text


def _with_blanks(branch: Branch, text: str) -> str:
    return say.or_blank(Clause(text + _BREAK)).text if branch.takes_blanks else text


def _listed(values: Sequence[str]) -> str:
    return f",{_BREAK} ".join(values)


def _are_brief(values: Sequence[str]) -> bool:
    return len(values) == 1 or (0 < len(values) <= _FEW and sum(map(len, values)) <= _BRIEF)
