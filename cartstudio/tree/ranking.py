"""Each column's best split at one node, judged as the tree itself judges them."""

from dataclasses import dataclass

from cartstudio.progress import Progress
from cartstudio.tree.core.kernels.records import Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.edits import training_rows_at
from cartstudio.tree.evaluation.model import Model
from cartstudio.tree.growing.splits import Split, best_of_each_column, best_stump


@dataclass(frozen=True, eq=False)
class Ranking:
    """The first split is the one that the tree takes when left alone. The rest follow by gain."""

    rows: Ints  # These are the node's training rows.
    splits: list[Split]
    is_grown: bool = False  # The first was taken from the tree, and not found again.

    @classmethod
    def of(
        cls, model: Model, tree: Tree, leaf_of_row: Ints, node: int, progress: Progress
    ) -> "Ranking":
        rows = training_rows_at(model, tree, leaf_of_row, node)
        if len(rows) == 0:
            return cls(rows, [])
        search = model.data, rows, tree.schema, model.settings, progress, model.split_rule
        if is_as_grown(tree, node):
            taken = Split.at(tree, node)
        elif (stump := best_stump(*search)).size > 1:
            taken = Split.at(stump, 0)
        else:
            return cls(rows, [])
        others = [split for split in best_of_each_column(*search) if split.column != taken.column]
        return cls(rows, [taken, *others], is_as_grown(tree, node))

    def place_of(self, column: int) -> int | None:
        return next((at for at, split in enumerate(self.splits) if split.column == column), None)


def is_as_grown(tree: Tree, node: int) -> bool:
    """Return whether the node is a split that the method chose for the very rows that now reach
    it.
    """
    return not (tree.is_leaf[node] or tree.nodes["edited"][tree.path(node)].any())
