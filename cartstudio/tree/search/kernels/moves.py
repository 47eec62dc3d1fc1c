"""The random moves that annealing proposes.

- Insert a split above a node, sometimes with more below it.
- Retest: give a two-way split the best test on a random column.
- Rotate a child's split above its parent's.
- Drop a split, and keep one of its branches.
"""

from cartstudio.compiling.jit import helper, inlined
from cartstudio.tree.core.kernels.records import Record
from cartstudio.tree.growing.kernels.mutable_tree import list_branch
from cartstudio.tree.search.kernels.refit_targets import (
    EVEN,
    NEVER,
    RefitTargets,
    find_targets,
    screen,
    weigh,
)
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

MOST_ADDED = BINS + 4  # nodes, by one move
_P_INSERT = 0.5
_P_RETEST = 0.25  # the rest rotate or drop, as does a retest drawn for a split of many branches
_P_ROTATE = 0.8  # rather than drop, if the child is a split
_LEAF_ODDS = 0.7  # of being the place of an insertion, against 1 for a split
_EXTRA_SPLITS = (0, 0, 0, 0, 1, 2)  # below an inserted one; each entry is as likely
_MOST_BALANCING = 1.4  # an exponent: 1 makes the targets of both branches weigh the same
_STRONGEST = 16 * EVEN


@helper
def _random_node(
    state: Record, current: SearchTree, top: int, leaf_odds: float, split_odds: float
) -> int:
    """A random node of a branch. If splits have no odds, a leaf's odds are its loss."""
    chosen = top
    total = 0.0
    for at in current.queue[: list_branch(current.nodes, top, current.queue)]:
        record = current.nodes[at]
        odds = leaf_odds if split_odds else record["loss"]
        if record["branch_count"]:
            odds = split_odds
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
    state: Record,
    bitsets: BitsetData,
    current: SearchTree,
    targets: RefitTargets,
    at: int,
    column_share: float,
) -> bool:
    """A new split above a branch draws off a class that it gets wrong, to a leaf."""
    mark_branch(state, bitsets, current, at)
    errors = targets.rows[0]
    rows = current.reached[at]
    correct = current.correct[at]
    for word in range(len(rows)):
        errors[word] = rows[word] & ~correct[word]
    prediction = -1
    most = 0.0
    starts = bitsets.group_starts
    for k in range(len(bitsets.costs)):
        count = count_rows(errors[starts[k] : starts[k + 1]])
        if count:
            priority = count * bitsets.weights[starts[k]] * uniform(state) * uniform(state)
            if priority > most:
                prediction = k
                most = priority
    if prediction < 0:
        return False
    members = bitsets.of_class[prediction]
    spoilt = targets.rows[1]
    for word in range(len(rows)):
        errors[word] &= members[word]
        spoilt[word] = rows[word] & correct[word] & ~members[word]
    # Favouring the smaller side finds splits that put no row right until another follows.
    targets.strengths[0] = targets.strengths[1] = EVEN
    gained, lost = weigh(bitsets, targets, rows)
    favour = (lost / gained) ** (_MOST_BALANCING * uniform(state))
    targets.strengths[0] = max(int(min(EVEN * favour + 0.5, _STRONGEST)), 1)
    nodes = current.nodes
    record = current.nodes[at]
    first = state["node_count"]
    nodes[first] = nodes[first + 1] = record
    nodes[first]["branch_count"] = 0
    state["node_count"] = first + 2
    record["first_child"] = first
    record["branch_count"] = 2
    record["loss_at_refit"] = -1.0
    if not _random_test(state, bitsets, current, targets, at, column_share):
        nodes[at] = nodes[first + 1]
        return False
    return True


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


@helper
def _rotate(state: Record, current: SearchTree, at: int, child: int) -> None:
    """A child's split goes above its parent's, and leaves one of its branches behind."""
    nodes = current.nodes
    left_behind = nodes[child]["first_child"] + random_below(state, nodes[child]["branch_count"])
    nodes[-1] = nodes[child]
    nodes[child] = nodes[left_behind]
    nodes[left_behind] = nodes[at]
    nodes[at] = nodes[-1]


@inlined
def _add_splits(
    state: Record, bitsets: BitsetData, current: SearchTree, targets: RefitTargets, at: int
) -> None:
    column = random_below(state, len(bitsets.blanks))
    extra_splits = _EXTRA_SPLITS[random_below(state, len(_EXTRA_SPLITS))]
    where = at
    column_share = uniform(state)
    for nth in range(1 + extra_splits):
        if nth == 0 and bitsets.is_per_value[column] and bitsets.bin_counts[column]:
            _insert_per_value(state, bitsets, current, at, column)
        elif not _insert(state, bitsets, current, targets, where, column_share):
            return
        route_rows(state, bitsets, current, where)
        where = _random_node(state, current, at, leaf_odds=1.0, split_odds=0.0)
        column_share = 1.0


@inlined
def random_move(
    state: Record, bitsets: BitsetData, current: SearchTree, targets: RefitTargets
) -> int:
    """Make one move, and return the node at the top of it."""
    nodes = current.nodes
    kind = uniform(state)
    if kind < _P_INSERT or nodes[0]["branch_count"] == 0:
        at = _random_node(state, current, 0, leaf_odds=_LEAF_ODDS, split_odds=1.0)
        _add_splits(state, bitsets, current, targets, at)
        return at
    at = _random_node(state, current, 0, leaf_odds=0.0, split_odds=1.0)
    child = nodes[at]["first_child"] + random_below(state, nodes[at]["branch_count"])
    if kind < _P_INSERT + _P_RETEST and nodes[at]["branch_count"] == 2:
        mark_branch(state, bitsets, current, at)
        find_targets(state, current, targets, at)
        _random_test(state, bitsets, current, targets, at, 0.0)
    elif nodes[child]["branch_count"] and uniform(state) < _P_ROTATE:
        _rotate(state, current, at, child)
    else:  # drop the split
        nodes[at] = nodes[child]
    route_rows(state, bitsets, current, at)
    return at
