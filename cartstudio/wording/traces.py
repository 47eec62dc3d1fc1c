"""A record's way through the tree."""

import math

from cartstudio.tree.core.kernels.records import Record
from cartstudio.tree.core.kernels.routing import UNDECIDED
from cartstudio.tree.explain.trace import Trace, value_of
from cartstudio.wording import conditions as say
from cartstudio.wording.catalogue import _
from cartstudio.wording.names import ROW_WORDS, RowWords, column_name
from cartstudio.wording.outcomes import words_for
from cartstudio.wording.values import entry_text, flag_text, quantity_text


def trace_answer(trace: Trace) -> str:
    """Return the record's prediction as people read it."""
    return words_for(trace.tree).answer(trace.leaf)


def trace_step(trace: Trace, step: int, rows: RowWords = ROW_WORDS["row"]) -> str:
    """What happened at the node that is number `step` on the record's path."""
    tree = trace.tree
    node = trace.path[step]
    if node == trace.leaf:
        if tree.rows[node]:
            return words_for(tree, rows).arrival(node)
        return _(
            "Segment: none came this way, so it answers {answer} as the box above",
            answer=trace_answer(trace),
        )
    tests = tree.tests_of(node)
    decider = trace.decider(node)
    if decider == 0:
        return _passed(trace, tests[0])
    reason = _why_undecided(trace, tests[0])
    if decider != UNDECIDED:
        test = _passed(trace, tests[decider])
        # Translators: the reason is a clause such as "age is blank", and "it" is the record.
        return _("{reason}, so a stand-in decides: {test}", reason=reason, test=test)
    if tree.nodes["saw_blank"][node] and len(tests) == 1:
        return _("{reason}, so it goes with the blank rows", reason=reason)
    if tree.rows[trace.path[step + 1]] < tree.rows[tree.children(node)].max():
        return _("{reason}, so it takes the branch kept for such values", reason=reason)
    return _("{reason}, so it takes the larger branch", reason=reason)


def path_line(trace: Trace) -> str:
    """Return the whole way in one line: `B is 4.5, which is > 2.75 → … → circle`."""
    steps = [trace_step(trace, step) for step in range(len(trace.path) - 1)]
    return "  →  ".join([*steps, trace_answer(trace)])


def _passed(trace: Trace, test: Record) -> str:
    column = trace.tree.schema.columns[test["column"]]
    name = column_name(trace.tree, column.name)
    entry = trace.entries[column.name]
    written = entry_text(column, entry)
    if column.has_categories:
        return say.equals(name, written).text
    value = value_of(column, entry)
    threshold = float(test["threshold"])
    if math.isinf(threshold):
        return _("{column} is {value}, which is not blank", column=name, value=written)
    if column.is_flag and value in (0, 1):
        return say.equals(name, flag_text(bool(value))).text
    is_high = value > threshold
    # A branch's words suit only values like those of training, so others meet the threshold.
    if column.is_flag or not float(value).is_integer():
        side = say.compares(None, ">" if is_high else "≤", quantity_text(column, threshold))
    else:
        side = say.is_on_side(None, column, threshold, is_high)
    # Translators: the side is a comparison, such as "≤ 30".
    return _("{column} is {value}, which is {side}", column=name, value=written, side=side.text)


def _why_undecided(trace: Trace, test: Record) -> str:
    column = trace.tree.schema.columns[test["column"]]
    name = column_name(trace.tree, column.name)
    entry = trace.entries.get(column.name)
    if not isinstance(entry, str):
        return say.is_blank(name).text
    if math.isnan(value_of(column, entry)):
        return _("{column} is {value}, which the tree has never seen", column=name, value=entry)
    return _("{column} is {value}, which no row here had", column=name, value=entry)
