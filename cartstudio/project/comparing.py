"""Two trees on the same unseen rows."""

import math
from dataclasses import dataclass

import numpy as np

from cartstudio import words
from cartstudio.project.state import Project
from cartstudio.tree.kernels.records import Ints

_Z_95 = 1.96


@dataclass(frozen=True, eq=False)
class Comparison:
    verdict: str
    disagreeing: Ints | None  # rows of the table; None if the trees are of different tables
    answers: tuple[Ints, Ints] | None

    @classmethod
    def of(cls, pinned: Project, current: Project) -> "Comparison":
        one, other = pinned.growth, current.growth
        if (
            one is None
            or other is None
            or not (
                pinned.tree.schema.target == current.tree.schema.target
                and np.array_equal(one.model.data.classes, other.model.data.classes)
            )
        ):
            return cls("These trees do not predict the same classes of the same rows.", None, None)
        answers = pinned.tree.answer[pinned.leaf_of_row], current.tree.answer[current.leaf_of_row]
        return cls(_verdict(pinned, current), np.flatnonzero(answers[0] != answers[1]), answers)


def _verdict(pinned: Project, current: Project) -> str:
    if any(each.score and each.score.before_edits for each in (pinned, current)):
        return (
            "An edited tree has no score of its own from the folds; hold out rows or test on "
            "another file to compare it."
        )
    first, second = pinned.outcomes(), current.outcomes()
    if first is None or second is None:
        return "The scores can be compared once both trees have been checked."
    if _check_of(pinned) != _check_of(current):
        return (
            "The trees were checked on different rows, so their scores cannot be compared; "
            "check both in the same way."
        )
    # McNemar's test: only the rows that just one of them gets right tell them apart.
    was_right, is_right = first.answers == first.truth, second.answers == second.truth
    gained, lost = int((is_right & ~was_right).sum()), int((was_right & ~is_right).sum())
    if gained == lost:
        return "Both get as many of the same unseen rows right."
    better = "current" if gained > lost else "pinned"
    lead = (
        f"The {better} tree gets {words.count(abs(gained - lost), 'more row')} right of the same "
        f"{len(first.rows):,} unseen ones"
    )
    if abs(gained - lost) - 1 > _Z_95 * math.sqrt(gained + lost):
        return f"{lead}, which is more than luck would explain."
    return f"{lead}. That is within noise: neither is clearly better."


def _check_of(project: Project) -> tuple[object, ...]:
    """What decides which rows go unseen."""
    assert project.growth is not None
    test, settings = project.growth.recipe.test, project.settings
    if test is not None:
        return test.path, len(test.frame)
    return settings.seed, settings.holdout, 0 if settings.holdout else settings.folds
