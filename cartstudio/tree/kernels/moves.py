"""The random changes that the search tries on a tree."""

from cartstudio.tree.kernels.drafts import list_branch
from cartstudio.tree.kernels.jit import helper, inlined
from cartstudio.tree.kernels.losses import Bench, chance, draw, mark_branch, settle
from cartstudio.tree.kernels.pulls import EVEN, NEVER, Pulls, measure, screen, weigh
from cartstudio.tree.kernels.records import Record
from cartstudio.tree.kernels.refitting import give_test
from cartstudio.tree.kernels.row_sets import BINS, Board, bins_among, count_bits, count_rows

MOST_ADDED = BINS + 4  # knots, by one move
_STRONGEST = 16 * EVEN


@helper
def _pick(state: Record, bench: Bench, top: int, leaves: float, splits: float) -> int:
    """A knot of a branch, by these odds. If only leaves may be, those that lose most come first."""
    chosen, total = top, 0.0
    for at in bench.queue[: list_branch(bench.knots, top, bench.queue)]:
        knot = bench.knots[at]
        odds = splits if knot["branch_count"] else leaves if splits else knot["loss"]
        total += odds
        if chance(state) * total < odds:
            chosen = at
    return chosen


@inlined
def _test_by_chance(
    state: Record, board: Board, bench: Bench, pulls: Pulls, at: int, share: float
) -> bool:
    """Give a split the best test on a random share of the columns, and at least one."""
    screen(state, board, pulls)
    kept = draw(state, len(pulls.promise))
    for column in range(len(pulls.promise)):
        if column != kept and chance(state) > share:
            pulls.promise[column] = NEVER
    return give_test(state, board, bench, pulls, at, NEVER)


@inlined
def _insert(state: Record, board: Board, bench: Bench, pulls: Pulls, at: int, share: float) -> bool:
    """A new split above a branch draws off a class that it gets wrong, to a leaf."""
    mark_branch(state, board, bench, at)
    wrong, rows, right = pulls.rows[0], bench.reached[at], bench.right[at]
    for word in range(len(rows)):
        wrong[word] = rows[word] & ~right[word]
    answer, most, starts = -1, 0.0, board.group_starts
    for k in range(len(board.costs)):
        count = count_rows(wrong[starts[k] : starts[k + 1]])
        if count:
            urge = count * board.weights[starts[k]] * chance(state) * chance(state)
            if urge > most:
                answer, most = k, urge
    if answer < 0:
        return False
    members, spoilt = board.of_class[answer], pulls.rows[1]
    for word in range(len(rows)):
        wrong[word] &= members[word]
        spoilt[word] = rows[word] & right[word] & ~members[word]
    # Favouring the smaller side finds splits that put no row right until another follows.
    pulls.strengths[0] = pulls.strengths[1] = EVEN
    gained, lost = weigh(board, pulls, rows)
    favour = (lost / gained) ** (1.4 * chance(state))
    pulls.strengths[0] = max(int(min(EVEN * favour + 0.5, _STRONGEST)), 1)
    knots, knot, first = bench.knots, bench.knots[at], state["knots"]
    knots[first] = knots[first + 1] = knot
    knots[first]["branch_count"], state["knots"] = 0, first + 2
    knot["first_child"], knot["branch_count"], knot["settled"] = first, 2, -1.0
    if not _test_by_chance(state, board, bench, pulls, at, share):
        knots[at] = knots[first + 1]
        return False
    return True


@helper
def _fan_out(state: Record, board: Board, bench: Bench, at: int, column: int) -> None:
    """A new split with a branch for each value; one of them may take over what was there."""
    knots, knot, first = bench.knots, bench.knots[at], state["knots"]
    bins = bins_among(board, column, bench.reached[at])
    branches = count_bits(bins)
    if branches < 2:
        return
    heir = draw(state, branches + 1)
    for branch in range(branches):
        knots[first + branch] = knot
        if branch != heir:
            knots[first + branch]["branch_count"] = 0
    state["knots"], state["serial"] = first + branches, state["serial"] + 1
    knot["first_child"], knot["branch_count"], knot["blank_branch"] = first, branches, branches - 1
    knot["column"], knot["bins"], knot["serial"] = column, bins, state["serial"]


@helper
def _lift(state: Record, bench: Bench, at: int, child: int) -> None:
    """A child's split goes above its parent's, and leaves one of its branches behind."""
    knots = bench.knots
    left_behind = knots[child]["first_child"] + draw(state, knots[child]["branch_count"])
    knots[-1] = knots[child]
    knots[child] = knots[left_behind]
    knots[left_behind] = knots[at]
    knots[at] = knots[-1]


@inlined
def _add_splits(state: Record, board: Board, bench: Bench, pulls: Pulls, at: int) -> None:
    column, followers = draw(state, len(board.blanks)), max(draw(state, 6) - 3, 0)
    where, share = at, chance(state)
    for step in range(1 + followers):
        if step == 0 and board.is_per_value[column] and board.bin_counts[column]:
            _fan_out(state, board, bench, at, column)
        elif not _insert(state, board, bench, pulls, where, share):
            return
        settle(state, board, bench, where)
        where, share = _pick(state, bench, at, 1.0, 0.0), 1.0


@inlined
def change(state: Record, board: Board, bench: Bench, pulls: Pulls) -> int:
    """Make one change to the tree, and return the knot at the top of it."""
    knots, kind = bench.knots, chance(state)
    if kind < 0.5 or knots[0]["branch_count"] == 0:
        at = _pick(state, bench, 0, 0.7, 1.0)
        _add_splits(state, board, bench, pulls, at)
        return at
    at = _pick(state, bench, 0, 0.0, 1.0)
    child = knots[at]["first_child"] + draw(state, knots[at]["branch_count"])
    if kind < 0.75 and knots[at]["branch_count"] == 2:  # another test above the same branches
        mark_branch(state, board, bench, at)
        measure(state, bench, pulls, at)
        _test_by_chance(state, board, bench, pulls, at, 0.0)
    elif knots[child]["branch_count"] and chance(state) < 0.8:
        _lift(state, bench, at, child)
    else:  # drop the split
        knots[at] = knots[child]
    settle(state, board, bench, at)
    return at
