"""What a tree found, in one line for a title that says which rows its figure is of."""

from cartstudio.project.state import Project
from cartstudio.wording.catalogue import _
from cartstudio.wording.nodes import tree_title
from cartstudio.wording.outcomes import words_for


def finding(project: Project) -> str:
    tree = project.tree
    if tree.leaf_count == 1:
        return tree_title(tree)
    if (score := project.assessment.score) and score.is_chance:
        return _("The tree predicts {column} no better than chance", column=tree.schema.target.name)
    return words_for(tree).finding(project.assessment) or tree_title(tree)
