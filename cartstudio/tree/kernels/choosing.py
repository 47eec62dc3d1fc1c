"""Choosing a node's split and its surrogates. Threads may each scan a share of the columns."""

import math

from cartstudio.tree.kernels.branching import branch_of_rank
from cartstudio.tree.kernels.jit import helper
from cartstudio.tree.kernels.keys import BLANK, RANK_SHIFT, count_valued, is_constant, row_of
from cartstudio.tree.kernels.records import Ints, Record, Records
from cartstudio.tree.kernels.routing import UNDECIDED
from cartstudio.tree.kernels.scoring import Criterion, Scratch, tie_margin
from cartstudio.tree.kernels.subsets import best_division, tabulate
from cartstudio.tree.kernels.surrogates import Sides, agreeing_threshold, agreeing_values
from cartstudio.tree.kernels.thresholds import best_threshold
from cartstudio.tree.kernels.workspace import MOST_BRANCHES, MOST_SURROGATES, Sprout, Work


@helper
def scan(
    work: Work, criterion: Criterion, sprout: Sprout, scratch: Scratch, at: int, columns: range
) -> int:
    """Find each column's best split. Return how many slots hold the last column's division."""
    start, stop = sprout.spans[at]["start"], sprout.spans[at]["stop"]
    bar, size = -math.inf, 0
    for column in columns:
        keys, found = work.keys[column][start:stop], sprout.found[column]
        found["gain"], found["cut"], found["blank_branch"] = -math.inf, 0, -1
        found["flipped"] = False
        if is_constant(keys):
            continue
        if work.is_category[column]:
            size = tabulate(keys[: count_valued(keys) if work.surrogates else len(keys)], scratch)
            if size <= MOST_BRANCHES or not work.per_value:
                found["gain"] = best_division(criterion, size, work.per_value, bar, scratch)
            if scratch.slots[size - 1]["code"] == BLANK:
                size -= 1
                found["blank_branch"] = scratch.slots[size]["branch"]
        else:
            counts, left, right = sprout.counts[at], scratch.left, scratch.right
            best_threshold(criterion, keys, counts, not work.surrogates, bar, left, right, found)
        # Later columns need not report what cannot come near to a tie.
        bar = max(bar, found["gain"] - 4 * tie_margin(found["gain"], len(keys)))
    return size


@helper
def scan_surrogates(work: Work, sprout: Sprout, scratch: Scratch, at: int, columns: range) -> int:
    """As `scan`, but a column's gain is the number of rows that it sends the split's way."""
    start, stop = sprout.spans[at]["start"], sprout.spans[at]["stop"]
    size = 0
    for column in columns:
        keys, found = work.keys[column][start:stop], sprout.found[column]
        found["gain"] = 0
        if is_constant(keys):
            continue
        valued = keys[: count_valued(keys)]
        if work.is_category[column]:
            size, found["gain"] = agreeing_values(valued, work.sides, scratch.slots)
        else:
            agreeing_threshold(valued, work.sides, found)
    return size


@helper
def best_column(found: Records, rows: int) -> int:
    """The earliest column with the largest gain, or -1."""
    best = -math.inf
    for column in range(len(found)):
        best = max(best, found[column]["gain"])
    for column in range(len(found)):
        if found[column]["gain"] > best - tie_margin(best, rows):
            return column
    return -1


@helper
def _add_test(sprout: Sprout, node: Record, column: int, keys: Ints, slots: Records) -> None:
    fill, found = sprout.fill[0], sprout.found[column]
    test, gap = sprout.tests[fill["tests"]], sprout.gaps[fill["tests"]]
    fill["tests"] += 1
    node["test_count"] += 1
    test["column"], test["gain"], test["flipped"] = column, found["gain"], found["flipped"]
    test["first_value"], test["value_count"] = fill["listed"], len(slots)
    test["threshold"], gap[0], gap[1] = math.inf, -1, -1
    for at in range(len(slots)):
        entry = sprout.listed[fill["listed"] + at]
        entry["code"], entry["branch"] = slots[at]["code"], slots[at]["branch"]
    fill["listed"] += len(slots)
    valued, cut = count_valued(keys), found["cut"]
    if len(slots) == 0 and cut < valued:
        test["threshold"] = keys[cut - 1] >> RANK_SHIFT
        gap[0], gap[1] = row_of(keys[cut - 1]), row_of(keys[cut])


@helper
def _send(test: Record, listed: Records, keys: Ints, sides: Sides) -> None:
    """Let a test route the rows that are still undecided."""
    for key in keys:
        if sides[row_of(key)] == UNDECIDED:
            sides[row_of(key)] = branch_of_rank(test, listed, key >> RANK_SHIFT)


@helper
def add_split(work: Work, sprout: Sprout, at: int, column: int, slots: Records) -> None:
    """Give the node the split found for `column`; `slots` holds a category's division."""
    node, span = sprout.nodes[at], sprout.spans[at]
    keys = work.keys[column][span["start"] : span["stop"]]
    node["first_test"] = sprout.fill[0]["tests"]
    node["blank_branch"] = sprout.found[column]["blank_branch"]
    node["saw_blank"] = keys[len(keys) - 1] >> RANK_SHIFT == BLANK
    per_value = work.per_value and len(slots) > 0
    node["branch_count"] = len(slots) + (node["blank_branch"] >= 0) if per_value else 2
    _add_test(sprout, node, column, keys, slots)
    if work.surrogates:  # they are chosen by the sides that this test gives
        test = sprout.tests[node["first_test"]]
        for key in keys:
            work.sides[row_of(key)] = branch_of_rank(test, sprout.listed, key >> RANK_SHIFT)


@helper
def add_surrogates(work: Work, sprout: Sprout, scratch: Scratch, at: int) -> None:
    """Add the surrogates that do better than following the majority, which comes last."""
    node, start, stop = sprout.nodes[at], sprout.spans[at]["start"], sprout.spans[at]["stop"]
    own = sprout.tests[node["first_test"]]
    tally = scratch.order[: node["branch_count"]]
    for branch in range(len(tally)):
        tally[branch] = 0
    keys = work.keys[own["column"]][start:stop]
    for key in keys[: count_valued(keys)]:
        tally[work.sides[row_of(key)]] += 1
    majority = 0
    for branch in range(len(tally)):
        if tally[branch] > majority:
            majority, node["blank_branch"] = tally[branch], branch
    if len(tally) > 2:
        return
    minority = tally[0] + tally[1] - majority
    sprout.found[own["column"]]["gain"] = 0
    # All are chosen before any is used, as the rows that they send must not vote.
    first = node["first_test"] + 1
    for _ in range(MOST_SURROGATES):
        column = best_column(sprout.found, stop - start)
        found = sprout.found[column]
        if found["gain"] <= majority:
            break
        size = 0
        if work.is_category[column]:
            size = scan_surrogates(work, sprout, scratch, at, range(column, column + 1, 1))
        found["gain"] = own["gain"] * (found["gain"] - majority) / minority
        _add_test(sprout, node, column, work.keys[column][start:stop], scratch.slots[:size])
        found["gain"] = 0
    for test in range(first, sprout.fill[0]["tests"] if node["saw_blank"] else first):
        keys = work.keys[sprout.tests[test]["column"]][start:stop]
        _send(sprout.tests[test], sprout.listed, keys, work.sides)
