"""What the two halves of the board say at each step of a tree's growing."""

from collections.abc import Sequence
from typing import NamedTuple

from cartstudio.project.state import Project
from cartstudio.tree.core.fans import branches_of
from cartstudio.tree.core.tree import Tree
from cartstudio.wording.branches import step_text
from cartstudio.wording.catalogue import _, ngettext
from cartstudio.wording.finding import headline, score_line
from cartstudio.wording.names import column_name, row_words
from cartstudio.wording.nodes import rival_verdict
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.questions import yes_or_no


class Panel(NamedTuple):
    title: str
    remark: str = ""
    lines: Sequence[str] = ()


def first_step(project: Project) -> tuple[Panel, Panel]:
    aim = _("Each split asks one question, to make the rows on either side more alike.")
    gain = _("Its gain says how much more alike they become.")
    keys = _("Page Down or → shows the next split, Page Up or ← goes back, and Esc leaves.")
    return (
        Panel(
            _("Before any split"), words_for(project.tree, row_words(project)).make_up(0), [keys]
        ),
        Panel(_("How a tree grows"), aim, [gain]),
    )


def own_split(project: Project, rival: Tree | None, node: int) -> Panel:
    tree = project.tree
    say = words_for(tree, row_words(project))
    title = _("The tree's split: {split}", split=_split_name(tree, node))
    return Panel(title, say.make_up(node), say.arithmetic(node, project.settings, rival))


def rival_split(project: Project, rival: Tree | None, node: int) -> Panel:
    """`rival` is the tree with the best split of any other column at this node."""
    if rival is None:
        return Panel(_("No rival"), _("No other column can divide these rows."))
    return Panel(
        _("Its best rival: {split}", split=_split_name(rival, node)),
        rival_verdict(project.tree, rival, node, project.settings),
        words_for(rival).arithmetic(node, project.settings, project.tree),
    )


def last_step(project: Project) -> tuple[Panel, Panel]:
    size = ngettext(
        "The whole tree, with {count} segment",
        "The whole tree, with {count} segments",
        project.tree.leaf_count,
    )
    invitation = _("Click in the plot, and the tree answers for a new record there.")
    return (
        Panel(size, headline(project), [score_line(project)]),
        Panel(_("Try it"), invitation),
    )


def _split_name(tree: Tree, node: int) -> str:
    """A split on named values is called as a box would ask it, which may be by its second side."""
    column = tree.schema.columns[tree.column_at[node]]
    if len(branches_of(tree, node)) > 2:
        return column_name(tree, column.name)
    if (column.has_categories or column.is_flag) and (question := yes_or_no(tree, node)):
        return question.condition
    return step_text(tree, node + 1)
