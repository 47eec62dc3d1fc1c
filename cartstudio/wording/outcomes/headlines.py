"""The sentences in which each kind of outcome sums up a tree. `finding.py` chooses among them."""

from abc import ABC, abstractmethod

from cartstudio.tree.core.kernels.records import Floats, Ints
from cartstudio.tree.core.tree import Tree
from cartstudio.tree.evaluation.scores import Score
from cartstudio.wording.catalogue import _
from cartstudio.wording.lists import in_sentence
from cartstudio.wording.names import target_name
from cartstudio.wording.numbers import fine_percent, percent


def unlike_percents(*shares: float) -> list[str]:
    """Shares that would read alike as whole percentages get decimals."""
    written = percent if len(set(map(percent, shares))) > 1 else fine_percent
    return list(map(written, shares))


class Headlines(ABC):
    leads_with_overall = False  # The root's figure is the finding, whatever the tree.

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.target = in_sentence(target_name(tree))

    def one_box(self) -> str:
        return _("One box gives every row the same answer.")

    def only_guessing(self) -> str:
        return _("The tree gives every row the same answer, so it is only guessing")

    def no_better_than_chance(self) -> str:
        return _(
            "The tree predicts {column} no better than chance",
            column=in_sentence(target_name(self.tree)),
        )

    def separation(self, score: Score | None) -> str:
        """Return a sentence on the whole tree. It is empty where one node tells more."""
        return ""

    def goes_by_rank(self, score: Score) -> bool:
        """Return whether `checked` tells how well the tree ranks the rows, rather than answers
        them.
        """
        return False

    @abstractmethod
    def excess(self, nodes: Ints) -> Floats:
        """How far the figure that each node's box shows is above the root's."""

    @abstractmethod
    def contrast(self, node: int, conditions: str) -> str:
        """Return a sentence that sets the node's figure against the root's."""

    @abstractmethod
    def overall(self) -> str:
        """Return a sentence on the root's figure, for a tree that has no split."""

    @abstractmethod
    def checked(self, score: Score, where: str) -> str:
        """How the tree did on unseen rows. `where` says which those were."""

    @abstractmethod
    def verdict(self, score: Score, where: str) -> str:
        """Return one sentence that sets the tree's score against that of guessing."""
