"""The split that came second."""

from cartstudio.progress import Progress
from cartstudio.project.state import Project
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.edits import Editor
from cartstudio.tree.ranking import Ranking


def with_rival(project: Project, node: int, progress: Progress) -> Tree | None:
    """Return the tree with the best split of any other column at this node, if there is one."""
    model = project.grown.model
    tree = project.tree
    for split in Ranking.of(model, tree, project.assessment.leaf_of_row, node, progress).splits:
        if split.column != tree.column_at[node]:
            return Editor(model, tree, project.assessment.leaf_of_row, progress).use_split(
                node, split
            )
    return None
