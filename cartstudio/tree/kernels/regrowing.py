"""New splits for the search: the usual greedy ones, from a random part of the table."""

import numpy as np

from cartstudio.tree.kernels.drafts import Draft, Flow, add_classes, list_branch, rows_at
from cartstudio.tree.kernels.growing import SCAN, advance
from cartstudio.tree.kernels.jit import helper, kernel
from cartstudio.tree.kernels.keys import row_of
from cartstudio.tree.kernels.losses import draw
from cartstudio.tree.kernels.records import Ints, Record
from cartstudio.tree.kernels.scoring import Criterion, Scratch
from cartstudio.tree.kernels.workspace import Sprout, Work

_CHANCES = 1 << 20
_CELLS_A_SPROUT = 8_000_000


@helper
def _draw_rows(state: Record, draft: Draft, flow: Flow, trial: Flow, top: int, rows: int) -> int:
    """List in `trial` the leaves under `top`, with ranges for about so many of their rows.

    A row's side becomes its leaf's place in that list; the rest get the place after the last.
    """
    count, leaves, size = list_branch(draft.knots, top, trial.queue), 0, 0
    for at in trial.queue[:count]:
        trial.queue[leaves] = at
        leaves += draft.knots[at]["branch_count"] == 0
    for row in range(len(draft.sides)):
        draft.sides[row] = leaves
    chances = rows * _CHANCES // rows_at(flow.spans[top])
    for place in range(leaves):
        span, drawn = flow.spans[trial.queue[place]], trial.spans[trial.queue[place]]
        drawn["start"] = size
        for key in flow.keys[span["start"] : span["stop"]]:
            is_drawn = draw(state, _CHANCES) < chances
            draft.sides[row_of(key)] = place if is_drawn else leaves
            trial.keys[size], size = key, size + is_drawn
        drawn["stop"] = size
    state["effort"] += 3 * rows_at(flow.spans[top])
    return leaves


@helper
def _gather(draft: Draft, trial: Flow, leaves: int, keys: Ints, gathered: Ints) -> None:
    """Copy the drawn rows' keys of one column into their leaves' ranges, still sorted."""
    sides, cursors = draft.sides, draft.spare
    if leaves == 1:
        size = np.uint64(0)
        for key in keys:
            gathered[size] = key
            size += np.uint64(sides[np.uint64(row_of(key))] == 0)
        return
    for place in range(leaves):
        span = trial.spans[trial.queue[place]]
        cursors[place], cursors[leaves] = span["start"], span["stop"]
    for key in keys:
        side = np.uint64(sides[np.uint64(row_of(key))])
        gathered[np.uint64(cursors[side])] = key
        cursors[side] += 1


@helper
def _clear(sprout: Sprout) -> None:
    fill = sprout.fill[0]
    for at in range(fill["nodes"]):
        sprout.nodes[at]["branch_count"] = sprout.nodes[at]["test_count"] = 0
        for k in range(sprout.counts.shape[1]):
            sprout.counts[at, k] = 0
    fill["nodes"], fill["tests"], fill["listed"], fill["waiting"] = 1, 0, 0, -1


@helper
def _graft(state: Record, draft: Draft, sprout: Sprout, leaf: int) -> None:
    """Put what has sprouted in a leaf's place, if there is room."""
    count, shift = sprout.fill[0]["nodes"], state["knots"] - 1
    if count + shift >= len(draft.knots) - 1:
        return
    state["knots"] += count - 1
    for at in range(count - 1, -1, -1):
        node, knot = sprout.nodes[at], draft.knots[at + shift if at else leaf]
        if at:
            parent = node["parent"] + shift if node["parent"] else leaf
            draft.knots[parent]["first_child"] = at + shift
        knot["branch_count"], knot["blank_branch"] = node["branch_count"], node["blank_branch"]
        knot["saw_blank"], knot["settled"] = node["saw_blank"], -1.0
        knot["first_test"], knot["test_count"] = state["tests"], 1
        if node["branch_count"]:
            draft.tests[state["tests"]] = sprout.tests[node["first_test"]]
            test = draft.tests[state["tests"]]
            for place in range(test["value_count"]):
                draft.listed[state["listed"] + place] = sprout.listed[test["first_value"] + place]
            test["first_value"] = state["listed"]
            state["tests"] += 1
            state["listed"] += test["value_count"]


@kernel
def extend(
    state: Record,
    draft: Draft,
    flow: Flow,
    trial: Flow,
    keys: Ints,
    work: Work,
    criterion: Criterion,
    sprout: Sprout,
    scratch: Scratch,
    top: int,
    levels: int,
    columns: int,
    rows: int,
) -> None:
    """Grow so many levels at each leaf under `top`, on so many columns and about so many rows."""
    leaves, wanted = _draw_rows(state, draft, flow, trial, top, rows), columns
    size = trial.spans[trial.queue[leaves - 1]]["stop"]
    for column in range(len(keys)):
        if draw(state, len(keys) - column) < wanted:
            wanted -= 1
            _gather(draft, trial, leaves, keys[column], work.keys[column])
        else:  # it then looks constant, so no scan reads it
            for place in range(size):
                work.keys[column, place] = 0
    state["effort"] += columns * keys.shape[1] * min(leaves, 2) + size * len(keys) // 8
    root, zero = sprout.spans[0], np.int64(0)
    for leaf in trial.queue[:leaves]:
        span, room = trial.spans[leaf], min(levels, work.max_depth - flow.spans[leaf]["depth"])
        if room < 1 or rows_at(span) < work.min_split or draft.knots[leaf]["loss"] < 1e-9:
            continue
        _clear(sprout)
        root["start"], root["stop"] = span["start"], span["stop"]
        root["depth"] = work.max_depth - room
        add_classes(trial.keys, span, sprout.counts[0])
        step, budget = np.int64(SCAN), np.int64(_CELLS_A_SPROUT)
        advance(work, criterion, sprout, scratch, zero, step, zero, zero + 1, budget)
        classes = sprout.counts.shape[1]
        for at in range(sprout.fill[0]["nodes"]):
            if sprout.nodes[at]["branch_count"]:
                each = rows_at(sprout.spans[at]) * (3 if classes == 2 else 7) + 100 + 20 * classes
                state["effort"] += each * columns + 10 * len(keys)
        _graft(state, draft, sprout, leaf)
