"""The order of the steps that split a node."""

from collections.abc import Callable
from typing import Any

from cartstudio.tree.kernels.branching import add_children, partition
from cartstudio.tree.kernels.choosing import (
    add_split,
    add_surrogates,
    best_column,
    scan,
    scan_surrogates,
)
from cartstudio.tree.kernels.jit import helper, kernel
from cartstudio.tree.kernels.scoring import Scratch
from cartstudio.tree.kernels.workspace import MOST_SURROGATES, Sprout, Work

SCAN, CHOOSE, SCAN_SURROGATES, BRANCH, PARTITION, DONE = range(6)
SHARED_STEPS = (SCAN, SCAN_SURROGATES, PARTITION)  # these take each column on its own


@helper
def has_room(sprout: Sprout, most_branches: int) -> bool:
    """Whether any one split is sure to fit."""
    fill = sprout.fill[0]
    return bool(
        fill["nodes"] + most_branches <= len(sprout.nodes)
        and fill["tests"] + MOST_SURROGATES < len(sprout.tests)
        and fill["listed"] + most_branches * (MOST_SURROGATES + 1) <= len(sprout.listed)
    )


@helper
def next_waiting(sprout: Sprout) -> int:
    """Take the top node off the stack."""
    at = int(sprout.fill[0]["waiting"])
    sprout.fill[0]["waiting"] = sprout.spans[at]["below"]
    return at


def stepper(
    name: str, scan_columns: Callable[..., int], choose: Callable[..., int], surrogates: bool
) -> Callable[..., int]:
    """The kernel for one way of choosing splits. Only what it needs is compiled, on first use."""

    def advance(
        work: Work,
        rules: Any,
        sprout: Sprout,
        scratch: Scratch,
        at: int,
        step: int,
        share: int,
        shares: int,
        budget: int,
    ) -> int:
        """Take a step in splitting node `at`, on one share of the columns; return the next step.

        With a budget, carry on through the waiting nodes until that many keys have been scanned.
        """
        columns = range(share, len(work.keys), shares)
        carry_on = budget > 0
        while True:
            node, start, stop = (
                sprout.nodes[at],
                sprout.spans[at]["start"],
                sprout.spans[at]["stop"],
            )
            if step == SCAN:
                scan_columns(work, rules, sprout, scratch, at, columns)
                budget -= (stop - start + 32) * len(work.keys)
                step = CHOOSE
            elif step == CHOOSE:
                column, size, step = choose(sprout.found, stop - start), 0, DONE
                if column >= 0:
                    if work.is_category[column]:  # later columns have overwritten its division
                        size = scan_columns(
                            work, rules, sprout, scratch, at, range(column, column + 1, 1)
                        )
                    add_split(work, sprout, at, column, scratch.slots[:size])
                    step = BRANCH
                    if surrogates and node["branch_count"] == 2:
                        step = SCAN_SURROGATES
            elif step == SCAN_SURROGATES:
                if surrogates:
                    scan_surrogates(work, sprout, scratch, at, columns)
                step = BRANCH
            elif step == BRANCH:
                if surrogates:
                    add_surrogates(work, sprout, scratch, at)
                step = PARTITION if add_children(work, sprout, at) else DONE
            else:
                partition(work, sprout, scratch, at, columns)
                step = DONE
            if not carry_on:
                return step
            if step == DONE:
                more = budget > 0 and sprout.fill[0]["waiting"] >= 0
                if not more or not has_room(sprout, len(scratch.slots)):
                    return step
                at, step = next_waiting(sprout), SCAN

    advance.__qualname__ = name  # names its file in the cache
    return kernel(advance)


advance = stepper("advance", scan, best_column, surrogates=False)
advance_with_surrogates = stepper("surrogates_advance", scan, best_column, surrogates=True)
