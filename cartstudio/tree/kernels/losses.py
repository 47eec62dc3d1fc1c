"""The tree that the search is working on, and what it loses on the training rows."""

import math
from typing import NamedTuple

import numpy as np

from cartstudio.tree.kernels.drafts import (
    Draft,
    Flow,
    add_classes,
    divide,
    fullest_child,
    list_branch,
    rows_at,
)
from cartstudio.tree.kernels.jit import helper, kernel
from cartstudio.tree.kernels.keys import CLASS_MASK, row_of
from cartstudio.tree.kernels.records import Floats, Ints, Record, Records

STATE = np.dtype(
    [
        ("effort", "i8"),  # spent so far; a unit is about one key read
        ("random", "u8"),
        ("knots", "i8"),  # how much of each of the draft's arrays is used
        ("tests", "i8"),
        ("listed", "i8"),
        ("margin", "f8"),  # a change must save more than this
        ("min_leaf", "i8"),
        ("min_split", "i8"),
        ("max_depth", "i8"),
        ("per_value", "?"),
        ("surrogates", "?"),
        ("equal_costs", "?"),
    ],
    align=True,
)


class Losses(NamedTuple):
    """A leaf loses the cost of its mistakes, and a little for its Gini impurity.

    The impurity tells apart trees that make as many mistakes, and damps the luck of a few rows.
    """

    costs: Floats  # by (truth, answer), priors included
    weights: Floats  # what a row of each class adds to the impurity
    counts: Ints  # by (knot, class)
    prices: Floats  # by (knot, class): what one more row would lose in that leaf
    of_row: Floats


@helper
def draw(state: Record, limit: int) -> int:
    """A random number from 0 up to but excluding `limit`."""
    state["random"] = state["random"] * np.uint64(6364136223846793005) + np.uint64(1)
    return int(np.int64(state["random"] >> np.uint64(33)) % limit)


@helper
def _price(state: Record, losses: Losses, at: int) -> float:
    """Fill in a knot's prices from its counts, and return its loss."""
    counts, prices, weights = losses.counts[at], losses.prices[at], losses.weights
    answer, least, weight, squares = 0, math.inf, 1e-300, 0.0
    for k in range(len(counts)):
        weight += counts[k] * weights[k]
        squares += (counts[k] * weights[k]) ** 2
        cost = 0.0
        if state["equal_costs"]:
            cost = -counts[k] * losses.costs[k, int(k == 0)]
        else:
            for truth in range(len(counts)):
                cost += counts[truth] * losses.costs[truth, k]
        if cost < least:
            answer, least = k, cost
    loss = 0.0
    for k in range(len(counts)):
        miss = 1 - 2 * counts[k] * weights[k] / weight + squares / (weight * weight)
        prices[k] = losses.costs[k, answer] + weights[k] * miss
        loss += counts[k] * prices[k]
    state["effort"] += len(counts) * (8 if state["equal_costs"] else 8 + len(counts))
    return loss


@helper
def _is_allowed(state: Record, draft: Draft, flow: Flow, at: int) -> bool:
    """Hand a split's rows to its children, and say whether it keeps the limits."""
    knot, span = draft.knots[at], flow.spans[at]
    blanks, strays = divide(draft, flow, at)
    state["effort"] += 3 * rows_at(span) + 40
    if state["per_value"] and draft.tests[knot["first_test"]]["value_count"] > 0:
        has_place_for_blanks = knot["saw_blank"] or state["surrogates"]
        if strays or (blanks and not has_place_for_blanks):
            return False
    for child in range(knot["first_child"], knot["first_child"] + knot["branch_count"]):
        if rows_at(flow.spans[child]) < state["min_leaf"]:
            return False
    return bool(rows_at(span) >= state["min_split"] and span["depth"] < state["max_depth"])


@kernel
def settle(state: Record, draft: Draft, flow: Flow, losses: Losses, top: int) -> None:
    """Send a knot's rows down its branch. A split that breaks a limit yields to a child."""
    knots, queue = draft.knots, flow.queue
    queue[0], done, count = top, 0, 1
    while done < count:
        at, done = queue[done], done + 1
        while knots[at]["branch_count"] and not _is_allowed(state, draft, flow, at):
            knots[at] = knots[fullest_child(knots, flow, at)]
        for branch in range(knots[at]["branch_count"]):
            queue[count], count = knots[at]["first_child"] + branch, count + 1
    for place in range(count - 1, -1, -1):
        at = queue[place]
        knot, counts, span = knots[at], losses.counts[at], flow.spans[at]
        for k in range(len(counts)):
            counts[k] = 0
            for branch in range(knot["branch_count"]):
                counts[k] += losses.counts[knot["first_child"] + branch, k]
        if knot["branch_count"] == 0:
            add_classes(flow.keys, span, counts)
        knot["loss"] = _price(state, losses, at)
        if knot["branch_count"] == 0:
            prices = losses.prices[at]
            for key in flow.keys[span["start"] : span["stop"]]:
                losses.of_row[np.uint64(row_of(key))] = prices[np.uint64(key & CLASS_MASK)]
    state["effort"] += 2 * rows_at(flow.spans[top])
    _add_up(state, knots, queue)


@helper
def _add_up(state: Record, knots: Records, queue: Ints) -> int:
    """Renew every knot's total and leaves. Return the weakest split that has only leaves below."""
    weakest, least, count = -1, math.inf, list_branch(knots, 0, queue)
    for place in range(count - 1, -1, -1):
        knot = knots[queue[place]]
        total, leaves = (0.0, 0) if knot["branch_count"] else (knot["loss"], 1)
        for child in range(knot["first_child"], knot["first_child"] + knot["branch_count"]):
            total, leaves = total + knots[child]["total"], leaves + knots[child]["leaves"]
        knot["total"], knot["leaves"] = total, leaves
        if leaves == knot["branch_count"] and (knot["loss"] - total) / (leaves - 1) < least:
            weakest, least = queue[place], (knot["loss"] - total) / (leaves - 1)
    state["effort"] += 8 * count
    return weakest


@kernel
def copy_tree(source: Records, copy: Records) -> int:
    """Copy the knots in use, level by level, and return how many they are."""
    copy[0], done, count = source[0], 0, 1
    while done < count:
        knot, done = copy[done], done + 1
        first, knot["first_child"] = knot["first_child"], count
        for branch in range(knot["branch_count"]):
            copy[count], count = source[first + branch], count + 1
    return count


@kernel
def trim(state: Record, knots: Records, queue: Ints, best: Records, leaves: int) -> None:
    """Cut weak splits down to so many leaves. Each size on the way may take its place in `best`."""
    while True:
        weakest, size = _add_up(state, knots, queue), knots[0]["leaves"]
        if size < len(best) and knots[0]["total"] < best[size, 0]["total"] - state["margin"]:
            copy_tree(knots, best[size])
        if size <= leaves:
            return
        knots[weakest]["branch_count"] = 0
