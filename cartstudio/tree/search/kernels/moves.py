"""The random changes that the search tries on a tree."""

from cartstudio.compiling.jit import helper, inlined
from cartstudio.tree.c45.kernels.mutable_tree import list_branch
from cartstudio.tree.core.kernels.records import Record
from cartstudio.tree.search.kernels.losses import SearchTree, chance, draw, mark_branch, settle
from cartstudio.tree.search.kernels.refit_targets import (
    EVEN,
    NEVER,
    RefitTargets,
    measure,
    screen,
    weigh,
)
from cartstudio.tree.search.kernels.refitting import give_test
from cartstudio.tree.search.kernels.row_sets import (
    BINS,
    BitsetData,
    bins_among,
    count_bits,
    count_rows,
)

MOST_ADDED = BINS + 4  # knots, by one move
_STRONGEST = 16 * EVEN


@helper
def _pick(state: Record, current: SearchTree, top: int, leaves: float, splits: float) -> int:
    """A knot of a branch, by these odds. If only leaves may be, those that lose most come first."""
    chosen = top
    total = 0.0
    for at in current.queue[: list_branch(current.nodes, top, current.queue)]:
        record = current.nodes[at]
        odds = splits if record["branch_count"] else leaves if splits else record["loss"]
        total += odds
        if chance(state) * total < odds:
            chosen = at
    return chosen


@inlined
def _test_by_chance(
    state: Record,
    bitsets: BitsetData,
    current: SearchTree,
    targets: RefitTargets,
    at: int,
    share: float,
) -> bool:
    """Give a split the best test on a random share of the columns, and at least one."""
    screen(state, bitsets, targets)
    kept = draw(state, len(targets.promise))
    for column in range(len(targets.promise)):
        if column != kept and chance(state) > share:
            targets.promise[column] = NEVER
    return give_test(state, bitsets, current, targets, at, NEVER)


@inlined
def _insert(
    state: Record,
    bitsets: BitsetData,
    current: SearchTree,
    targets: RefitTargets,
    at: int,
    share: float,
) -> bool:
    """A new split above a branch draws off a class that it gets wrong, to a leaf."""
    mark_branch(state, bitsets, current, at)
    errors = targets.rows[0]
    rows = current.reached[at]
    right = current.right[at]
    for word in range(len(rows)):
        errors[word] = rows[word] & ~right[word]
    prediction = -1
    most = 0.0
    starts = bitsets.group_starts
    for k in range(len(bitsets.costs)):
        count = count_rows(errors[starts[k] : starts[k + 1]])
        if count:
            urge = count * bitsets.weights[starts[k]] * chance(state) * chance(state)
            if urge > most:
                prediction = k
                most = urge
    if prediction < 0:
        return False
    members = bitsets.of_class[prediction]
    spoilt = targets.rows[1]
    for word in range(len(rows)):
        errors[word] &= members[word]
        spoilt[word] = rows[word] & right[word] & ~members[word]
    # Favouring the smaller side finds splits that put no row right until another follows.
    targets.strengths[0] = targets.strengths[1] = EVEN
    gained, lost = weigh(bitsets, targets, rows)
    favour = (lost / gained) ** (1.4 * chance(state))
    targets.strengths[0] = max(int(min(EVEN * favour + 0.5, _STRONGEST)), 1)
    nodes = current.nodes
    record = current.nodes[at]
    first = state["knots"]
    nodes[first] = nodes[first + 1] = record
    nodes[first]["branch_count"] = 0
    state["knots"] = first + 2
    record["first_child"] = first
    record["branch_count"] = 2
    record["settled"] = -1.0
    if not _test_by_chance(state, bitsets, current, targets, at, share):
        nodes[at] = nodes[first + 1]
        return False
    return True


@helper
def _fan_out(state: Record, bitsets: BitsetData, current: SearchTree, at: int, column: int) -> None:
    """A new split with a branch for each value; one of them may take over what was there."""
    nodes = current.nodes
    record = current.nodes[at]
    first = state["knots"]
    bins = bins_among(bitsets, column, current.reached[at])
    branches = count_bits(bins)
    if branches < 2:
        return
    heir = draw(state, branches + 1)
    for branch in range(branches):
        nodes[first + branch] = record
        if branch != heir:
            nodes[first + branch]["branch_count"] = 0
    state["knots"], state["serial"] = first + branches, state["serial"] + 1
    record["first_child"] = first
    record["branch_count"] = branches
    record["blank_branch"] = branches - 1
    record["column"] = column
    record["bins"] = bins
    record["serial"] = state["serial"]


@helper
def _lift(state: Record, current: SearchTree, at: int, child: int) -> None:
    """A child's split goes above its parent's, and leaves one of its branches behind."""
    nodes = current.nodes
    left_behind = nodes[child]["first_child"] + draw(state, nodes[child]["branch_count"])
    nodes[-1] = nodes[child]
    nodes[child] = nodes[left_behind]
    nodes[left_behind] = nodes[at]
    nodes[at] = nodes[-1]


@inlined
def _add_splits(
    state: Record, bitsets: BitsetData, current: SearchTree, targets: RefitTargets, at: int
) -> None:
    column = draw(state, len(bitsets.blanks))
    followers = max(draw(state, 6) - 3, 0)
    where = at
    share = chance(state)
    for step in range(1 + followers):
        if step == 0 and bitsets.is_per_value[column] and bitsets.bin_counts[column]:
            _fan_out(state, bitsets, current, at, column)
        elif not _insert(state, bitsets, current, targets, where, share):
            return
        settle(state, bitsets, current, where)
        where = _pick(state, current, at, 1.0, 0.0)
        share = 1.0


@inlined
def change(state: Record, bitsets: BitsetData, current: SearchTree, targets: RefitTargets) -> int:
    """Make one change to the tree, and return the knot at the top of it."""
    nodes = current.nodes
    kind = chance(state)
    if kind < 0.5 or nodes[0]["branch_count"] == 0:
        at = _pick(state, current, 0, 0.7, 1.0)
        _add_splits(state, bitsets, current, targets, at)
        return at
    at = _pick(state, current, 0, 0.0, 1.0)
    child = nodes[at]["first_child"] + draw(state, nodes[at]["branch_count"])
    if kind < 0.75 and nodes[at]["branch_count"] == 2:  # another test above the same branches
        mark_branch(state, bitsets, current, at)
        measure(state, current, targets, at)
        _test_by_chance(state, bitsets, current, targets, at, 0.0)
    elif nodes[child]["branch_count"] and chance(state) < 0.8:
        _lift(state, current, at, child)
    else:  # drop the split
        nodes[at] = nodes[child]
    settle(state, bitsets, current, at)
    return at
