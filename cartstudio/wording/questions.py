"""A split in two as a question whose answer is yes or no."""

from typing import NamedTuple

from cartstudio.data import hints
from cartstudio.tree.core.fans import branches_of, head_of
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.explain.branches import Branch
from cartstudio.wording import conditions as say
from cartstudio.wording.catalogue import _, pgettext
from cartstudio.wording.names import column_name
from cartstudio.wording.own_words import value_titles

_MOST_VALUES = 3


class Question(NamedTuple):
    condition: str
    answers: dict[int, str]  # They are keyed by the node that each leads to.

    @property
    def text(self) -> str:
        # Translators: the condition is a statement, such as "Age ≤ 30" or "Island is Biscoe".
        return _("{condition}?", condition=self.condition)


def yes_or_no(tree: Tree, node: int) -> Question | None:
    """`Age ≤ 30?`, or None if the split reads better with its values on the branches."""
    children = tree.children(node)
    if len(branches_of(tree, head_of(tree, node))) != 2:
        return None
    branches = {child: Branch.to(tree, child) for child in children}
    column = branches[children[0]].column
    name = column_name(tree, column.name)
    if name.endswith("?"):  # A survey's question needs no second one around it.
        return None
    if column.has_categories:
        # Values that no row here had go the other way, where "no" is true of them as well.
        named = [
            child
            for child, branch in branches.items()
            if 0 < len(branch.values) <= _MOST_VALUES and not branch.takes_unseen
        ]
        if not named:
            return None
        yes = min(
            named,
            key=lambda child: (len(branches[child].values), denies(branches[child].values[0])),
        )
        clause = say.is_one_of(name, value_titles(column, branches[yes].values))
    else:
        yes = children[column.is_flag]
        clause = say.is_on_side(name, column, branches[yes].threshold, branches[yes].is_high)
    answers = {child: _answer(child == yes, branches[child].takes_blanks) for child in children}
    return Question(clause.text, answers)


def denies(value: str) -> bool:
    """A question about such a value, "Windy is no?", would be answered by a double negative."""
    return value.lower() in hints.words("answers.no")


def _answer(is_yes: bool, takes_blanks: bool) -> str:
    text = pgettext("on a branch", "yes") if is_yes else pgettext("on a branch", "no")
    return say.or_blank(say.Clause(text)).text if takes_blanks else text
