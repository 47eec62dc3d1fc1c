"""The order of the steps that split a node."""

from collections.abc import Callable
from typing import Any

from cartstudio.compiling.jit import helper, kernel
from cartstudio.tree.growing.kernels.branching import (
    add_children,
    count_branches,
    partition,
    smaller_child,
)
from cartstudio.tree.growing.kernels.buffers import MOST_SURROGATES, GrowContext, TreeBuffers
from cartstudio.tree.growing.kernels.choosing import (
    add_split,
    add_surrogates,
    best_column,
    scan,
    scan_surrogates,
)
from cartstudio.tree.growing.kernels.early_stopping import judge_split
from cartstudio.tree.growing.kernels.histograms import fill_histogram
from cartstudio.tree.growing.kernels.least_squares import standardise
from cartstudio.tree.growing.kernels.round_cuts import round_off
from cartstudio.tree.growing.kernels.scoring import Scratch
from cartstudio.tree.growing.kernels.small_leaves import (
    LAST_SCAN,
    WITH_LEAST_LEAF,
    for_this_scan,
    is_refused,
    take_back,
)

START, COUNT, SCAN, CHOOSE, SCAN_SURROGATES, BRANCH, PARTITION, COUNT_CHILD, DONE = range(9)
SHARED_STAGES = (COUNT, SCAN, SCAN_SURROGATES, PARTITION, COUNT_CHILD)  # columns each on their own


@helper
def has_room(buffers: TreeBuffers, most_branches: int) -> bool:
    """Whether any one split is sure to fit."""
    fill = buffers.fill[0]
    return bool(
        fill["nodes"] + most_branches <= len(buffers.nodes)
        and fill["tests"] + MOST_SURROGATES < len(buffers.tests)
        and fill["listed"] + most_branches * (MOST_SURROGATES + 1) <= len(buffers.listed)
    )


@helper
def next_waiting(buffers: TreeBuffers) -> int:
    """Take the top node off the stack."""
    at = int(buffers.fill[0]["waiting"])
    buffers.fill[0]["waiting"] = buffers.spans[at]["below"]
    return at


def stepper(
    name: str, scan_columns: Callable[..., int], choose: Callable[..., int], surrogates: bool
) -> Callable[..., int]:
    """The kernel for one way of choosing splits. Only what it needs is compiled, on first use."""
    is_cart = scan_columns is scan

    def advance(
        context: GrowContext,
        rules: Any,
        buffers: TreeBuffers,
        scratch: Scratch,
        at: int,
        stage: int,
        share: int,
        shares: int,
        budget: int,
    ) -> int:
        """Take a step in splitting node `at`, on one share of the columns; return the next step.

        With a budget, carry on through the waiting nodes until that many keys have been scanned.
        """
        columns = range(share, len(buffers.found), shares)
        has_codes = is_cart and len(context.first_bins) > 1
        carry_on = budget > 0
        while True:
            node = buffers.nodes[at]
            start = buffers.spans[at]["start"]
            stop = buffers.spans[at]["stop"]
            if stage == START:
                stage = COUNT if has_codes and not buffers.spans[at]["has_histogram"] else SCAN
                stage = stage if standardise(context, buffers, at) else DONE
            elif stage in (COUNT, COUNT_CHILD):
                if is_cart:
                    counted = at if stage == COUNT else smaller_child(buffers)
                    fill_histogram(context, buffers, scratch, counted, share, shares)
                stage = SCAN if stage == COUNT else DONE
            elif stage in (SCAN, CHOOSE):  # one call of `scan_columns`, so it is compiled once
                column = -1
                scanned = columns
                if stage == CHOOSE:
                    column = choose(buffers.found, stop - start)
                    # Later columns have overwritten a category's division.
                    is_divided = column >= 0 and context.is_category[column]
                    scanned = range(column, column + is_divided, 1)
                own_rules = for_this_scan(context, rules, buffers, at) if is_cart else rules
                size = scan_columns(context, own_rules, buffers, scratch, at, scanned)
                if stage == SCAN:
                    budget -= (stop - start + 32) * len(buffers.found)
                    stage = CHOOSE
                elif column < 0 and buffers.spans[at]["scan"] == WITH_LEAST_LEAF:
                    buffers.spans[at]["scan"] = LAST_SCAN
                    stage = SCAN
                elif column < 0:
                    stage = DONE
                else:
                    if is_cart:
                        round_off(context, own_rules, buffers, scratch, at, column)
                    add_split(context, buffers, at, column, scratch.slots[:size])
                    stage = SCAN_SURROGATES if surrogates and node["branch_count"] == 2 else BRANCH
            elif stage == SCAN_SURROGATES:
                if surrogates:
                    scan_surrogates(context, buffers, scratch, at, columns)
                stage = BRANCH
            elif stage == BRANCH:
                if surrogates:
                    add_surrogates(context, buffers, scratch, at)
                count_branches(context, buffers, scratch, at)
                if is_cart and is_refused(context, buffers, at):
                    take_back(buffers, at)
                    stage = SCAN
                else:
                    if is_cart and context.stops_early:
                        judge_split(context, rules, buffers, at)
                    stage = PARTITION if add_children(context, buffers, at) else DONE
            else:
                partition(context, buffers, scratch, at, range(share, len(context.keys), shares))
                newest = buffers.spans[buffers.fill[0]["nodes"] - 1]
                stage = COUNT_CHILD if newest["has_histogram"] else DONE
            if not carry_on:
                return stage
            if stage == DONE:
                more = budget > 0 and buffers.fill[0]["waiting"] >= 0
                if not more or not has_room(buffers, len(scratch.slots)):
                    return stage
                at = next_waiting(buffers)
                stage = START

    advance.__qualname__ = name  # names its file in the cache
    return kernel(advance)


advance = stepper("advance", scan, best_column, surrogates=False)
advance_with_surrogates = stepper("surrogates_advance", scan, best_column, surrogates=True)
