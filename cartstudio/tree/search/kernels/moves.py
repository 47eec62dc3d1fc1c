"""The random moves that annealing proposes.

- Insert a split above a node.
- Retest: give a two-way split the best test on a random column.
- Drop a split, and keep one of its branches.
"""

from cartstudio.compiling.jit import helper, inlined
from cartstudio.tree.core.kernels.records import Record
from cartstudio.tree.growing.kernels.mutable_tree import list_branch
from cartstudio.tree.search.kernels.refit_targets import NEVER, RefitTargets, find_targets, screen
from cartstudio.tree.search.kernels.refitting import set_best_test
from cartstudio.tree.search.kernels.row_sets import (
    BINS,
    BitsetData,
    bins_among,
    count_bits,
    count_rows,
)
from cartstudio.tree.search.kernels.search_tree import (
    SearchTree,
    mark_branch,
    random_below,
    route_rows,
    uniform,
)

MOST_ADDED = BINS  # nodes, by one move
_P_INSERT = 0.5
_P_RETEST = 0.3  # the rest drop, as does a retest drawn for a split of many branches
_LEAF_ODDS = 0.7  # of being the place of an insertion, against 1 for a split


@helper
def _random_node(state: Record, current: SearchTree, leaf_odds: float) -> int:
    chosen = 0
    total = 0.0
    for at in current.queue[: list_branch(current.nodes, 0, current.queue)]:
        odds = 1.0 if current.nodes[at]["branch_count"] else leaf_odds
        total += odds
        if uniform(state) * total < odds:
            chosen = at
    return chosen


@inlined
def _random_test(
    state: Record,
    bitsets: BitsetData,
    current: SearchTree,
    targets: RefitTargets,
    at: int,
    column_share: float,
) -> bool:
    """Give a split the best test on a random share of the columns, and at least one."""
    screen(state, bitsets, targets)
    kept = random_below(state, len(targets.estimates))
    for column in range(len(targets.estimates)):
        if column != kept and uniform(state) > column_share:
            targets.estimates[column] = NEVER
    return set_best_test(state, bitsets, current, targets, at, NEVER)


@inlined
def _insert(
    state: Record, bitsets: BitsetData, current: SearchTree, targets: RefitTargets, at: int
) -> None:
    """A new split above a branch draws off a class that it gets wrong, to a leaf."""
    mark_branch(state, bitsets, current, at)
    errors = targets.rows[0]
    rows = current.reached[at]
    correct = current.correct[at]
    for word in range(len(rows)):
        errors[word] = rows[word] & ~correct[word]
    prediction = -1
    most = 0.0
    starts = bitsets.class_starts
    for k in range(len(bitsets.costs)):
        count = count_rows(errors[starts[k] : starts[k + 1]])
        if count:
            priority = count * bitsets.weights[starts[k]] * uniform(state) * uniform(state)
            if priority > most:
                prediction = k
                most = priority
    if prediction < 0:
        return
    members = bitsets.of_class[prediction]
    spoilt = targets.rows[1]
    for word in range(len(rows)):
        errors[word] &= members[word]
        spoilt[word] = rows[word] & correct[word] & ~members[word]
    nodes = current.nodes
    record = current.nodes[at]
    first = state["node_count"]
    nodes[first] = nodes[first + 1] = record
    nodes[first]["branch_count"] = 0
    state["node_count"] = first + 2
    record["first_child"] = first
    record["branch_count"] = 2
    record["loss_at_refit"] = -1.0
    if not _random_test(state, bitsets, current, targets, at, uniform(state)):
        nodes[at] = nodes[first + 1]


@helper
def _insert_per_value(
    state: Record, bitsets: BitsetData, current: SearchTree, at: int, column: int
) -> None:
    """A new split with a branch for each value; one of them may take over what was there."""
    nodes = current.nodes
    record = current.nodes[at]
    first = state["node_count"]
    bins = bins_among(bitsets, column, current.reached[at])
    branches = count_bits(bins)
    if branches < 2:
        return
    heir = random_below(state, branches + 1)
    for branch in range(branches):
        nodes[first + branch] = record
        if branch != heir:
            nodes[first + branch]["branch_count"] = 0
    state["node_count"] = first + branches
    state["serial"] += 1
    record["first_child"] = first
    record["branch_count"] = branches
    record["blank_branch"] = branches - 1
    record["column"] = column
    record["bins"] = bins
    record["serial"] = state["serial"]


@inlined
def random_move(
    state: Record, bitsets: BitsetData, current: SearchTree, targets: RefitTargets
) -> int:
    """Make one move, and return the node at the top of it."""
    nodes = current.nodes
    kind = uniform(state)
    is_insertion = kind < _P_INSERT or nodes[0]["branch_count"] == 0
    at = _random_node(state, current, _LEAF_ODDS if is_insertion else 0.0)
    column = random_below(state, len(bitsets.blanks))
    if is_insertion and bitsets.is_per_value[column] and bitsets.bin_counts[column]:
        _insert_per_value(state, bitsets, current, at, column)
    elif is_insertion:
        _insert(state, bitsets, current, targets, at)
    elif kind < _P_INSERT + _P_RETEST and nodes[at]["branch_count"] == 2:
        mark_branch(state, bitsets, current, at)
        find_targets(state, current, targets, at)
        _random_test(state, bitsets, current, targets, at, 0.0)
    else:  # drop the split
        nodes[at] = nodes[nodes[at]["first_child"] + random_below(state, nodes[at]["branch_count"])]
    route_rows(state, bitsets, current, at)
    return at
