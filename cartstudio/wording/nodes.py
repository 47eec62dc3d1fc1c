"""A tree's title, why a node is a leaf, and why a split was chosen."""

import math

from cartstudio.tree.core.settings import Settings
from cartstudio.tree.core.tree import Schema, Tree
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.explain.fit_warnings import why_limited, why_not_split
from cartstudio.tree.explain.split_arithmetic import are_equal_gains, gain_at
from cartstudio.tree.growing.evidence import least_leaf
from cartstudio.tree.growing.kernels.round_cuts import MOST_LOST
from cartstudio.tree.growing.splits import Split
from cartstudio.wording import conditions as say
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import listing
from cartstudio.wording.names import column_name, target_name
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.questions import denies
from cartstudio.wording.values import value_text


def tree_title(tree: Tree) -> str:
    if own := words_for(tree).title():
        return own
    name = target_name(tree)
    if name.endswith("?"):
        return _("What predicts the answer to “{question}”", question=name)
    return _("What predicts {column}?", column=name)


def split_text(split: Split, schema: Schema) -> str:
    """Return a split by its smaller or its lower side: `island is Biscoe`, `age ≤ 30`."""
    column = schema.columns[split.column]
    name = column_name(schema, column.name)
    if split.branch_count > 2:
        return _("{column}, a branch for each value", column=name)
    if split.branches:
        sides = [[code for code, to in split.branches.items() if to == side] for side in (0, 1)]
    elif column.has_categories and math.isfinite(split.threshold):
        low = math.floor(split.threshold) + 1
        sides = [list(range(low)), list(range(low, len(column.categories)))]
    else:
        is_high = column.is_flag and math.isfinite(split.threshold)
        return say.is_on_side(name, column, split.threshold, is_high).text
    codes = min(
        sides, key=lambda side: (len(side), any(denies(column.categories[code]) for code in side))
    )
    if not codes:  # Such a split parts the blanks from all the values.
        return say.is_blank(name).text
    codes.sort(key=lambda code: -split.value_rows.get(code, 0))
    values = [value_text(column, code) for code in codes]
    if not split.branches and len(values) > 2:
        return say.is_in_run(name, values[0], values[-1]).text
    return say.is_one_of(name, values, most=4).text


def why_a_leaf(tree: Tree, leaf: int, model: Model | None, can_be_split: bool) -> str:
    if tree.nodes["edited"][leaf]:
        return _("You pruned the tree here.")
    settings = model.settings if model else Settings()
    limit = why_limited(tree, leaf, settings)
    if limit or model is None:
        return str(limit) if limit else _("The tree stops here.")
    if not can_be_split:
        return str(why_not_split(tree, leaf, settings))
    if tree.nodes["edited"][tree.path(leaf)].any():
        return _("It has not been split since your edit above it.")
    return _("It could be split, but that does too little for a tree of this size.")


def working(
    tree: Tree, node: int, settings: Settings, is_sized_by_evidence: bool = False
) -> list[str]:
    """Return the lines of a split's arithmetic, and of what else bears on the split."""
    lines = words_for(tree).arithmetic(node, settings)
    if settings.blanks == "surrogates":
        columns = (tree.schema.columns[test["column"]] for test in tree.tests_of(node)[1:])
        names = [column_name(tree, column.name) for column in columns]
        if names:
            lines.append(_("Stand-ins for a blank: {columns}.", columns=listing(names)))
        else:
            lines.append(_("Stand-ins for a blank: none."))
    if reason := _why_not_greedy(settings):
        lines.append(reason)
    elif is_sized_by_evidence:
        lines.append(words_for(tree).why_gains_lose())
    return lines


def _why_evidence_refused(
    tree: Tree, own: Split, rival: Split, share: float, settings: Settings
) -> str:
    """The result is empty if no such reason holds."""
    if rival.fewest_rows < least_leaf(tree.schema.target, int(tree.rows[0])):
        return _("The rival gains more, but it leaves too few rows in a branch to be trusted.")
    # With surrogates, the gains that are shown may be of other rows than those that were compared.
    has_blanks = settings.blanks == "surrogates" and (own.blank_branch, rival.blank_branch) != (
        None,
        None,
    )
    if rival.discount > 0 or has_blanks:
        return ""
    if share >= 1 - MOST_LOST and tree.schema.columns[own.column].kind == "number":
        return _("The rival gains a little more, but only once the tree's cut is rounded.")
    return words_for(tree).why_rival_lost()


def rival_verdict(tree: Tree, rival: Tree, node: int, settings: Settings) -> str:
    """Say why the tree's split was taken, and not the rival's."""
    own = gain_at(tree, node, settings)
    other = gain_at(rival, node, settings)
    if are_equal_gains(own, other):
        return _("The two gain the same.")
    if own > other:
        return _("The rival gains less.")
    if tree.nodes["edited"][tree.path(node)].any():
        return _("The rival gains more, but the tree was edited by hand.")
    return why_passed_over(tree, Split.at(tree, node), Split.at(rival, node), own / other, settings)


def why_passed_over(tree: Tree, own: Split, rival: Split, share: float, settings: Settings) -> str:
    """Why the method took its own split, which has only `share` of the rival's gain."""
    if reason := _why_not_greedy(settings):
        return " ".join([_("The rival gains more."), reason])
    if settings.sizes_by_evidence and (
        why := _why_evidence_refused(tree, own, rival, share, settings)
    ):
        return why
    if settings.blanks == "surrogates":
        return _("The rival gains more here, but splits are chosen on the rows that have a value.")
    return _("The rival gains more, but not once the luck of its many values is allowed for.")


def _why_not_greedy(settings: Settings) -> str:
    if settings.method == "search":
        return _("The search looks ahead, so the largest gain need not win.")
    if settings.method == "c4.5":
        return _("C4.5 goes by gain ratio, so the largest gain need not win.")
    return ""
