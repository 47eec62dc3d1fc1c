"""Prediction, the trace, the regions, the rules and the what-ifs must never disagree."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cartstudio.tree.explain.column_profiles import profiles_of
from cartstudio.tree.explain.conditions import conditions_of_leaves
from cartstudio.tree.explain.counterfactuals import OTHER_VALUE, TO_BLANK, Counterfactuals
from cartstudio.tree.explain.regions import Regions
from cartstudio.tree.explain.trace import Trace, entry_of, values_of
from cartstudio.wording.branches import branch_label
from cartstudio.wording.numbers import percent
from cartstudio.wording.rules import all_rules
from cartstudio.wording.traces import trace_step
from tests.tables import (
    awkward_rows,
    fitted,
    grown,
    mixed_tables,
    other_classes,
    routing_settings,
    seeds,
)


def awkward_values(tree, seed):
    frame = awkward_rows(tree, seed)
    return frame, np.array([column.encode(frame[column.name]) for column in tree.schema.columns])


def entries_of(tree, values):
    return {c.name: entry_of(c, v) for c, v in zip(tree.schema.columns, values, strict=True)}


def inside(low, high, value):
    return np.isnan(low) if np.isnan(value) else (low < value) & (value <= high)


@given(mixed_tables, routing_settings, seeds)
def test_the_trace_ends_where_predict_does(frame, routing, seed):
    tree = grown(frame, **routing)
    rows, values = awkward_values(tree, seed)
    for answer, row in zip(tree.predict(rows)[:15], values.T, strict=False):
        trace = Trace.of(tree, entries_of(tree, row))
        assert trace.prediction == answer
        assert all(trace_step(trace, step) for step in range(len(trace.path)))


@given(mixed_tables, routing_settings, seeds, st.permutations(range(5)), st.integers(1, 2))
def test_every_point_lies_in_just_the_region_of_its_leaf(frame, routing, seed, order, count):
    tree, axes = grown(frame, **routing), order[:count]
    _, values = awkward_values(tree, seed)
    regions = Regions.of(tree, values[:, 0], axes)
    for row in values.T:
        point = values[:, 0].copy()
        point[axes] = row[axes]
        holds = np.ones(len(regions.leaves), dtype=bool)
        for place, axis in enumerate(axes):
            holds &= inside(*regions.boxes[:, 2 * place : 2 * place + 2].T, point[axis])
        assert regions.leaves[holds].tolist() == tree.route(list(point[:, None])).tolist()


@given(mixed_tables, st.sampled_from(["two-way", "per-value"]), seeds)
def test_each_row_meets_the_rule_of_its_leaf_and_no_other(frame, splits, seed):
    tree = grown(frame, category_splits=splits)
    _, values = awkward_values(tree, seed)
    rules = list(conditions_of_leaves(tree))
    for row, leaf in zip(values.T, tree.route(list(values)), strict=True):
        met = [at for at, rule in rules if all(a.holds(row[c]) for c, a in rule.items())]
        assert met == [leaf]


def candidates(tree, at, value, profile):
    """(value, size of the move) for every way that one column could matter."""
    column, tests = tree.schema.columns[at], tree.tests[tree.live_tests]
    yield value, 0.0
    if not np.isnan(value):
        yield np.nan, TO_BLANK
    if column.has_categories:
        yield from ((code, OTHER_VALUE) for code in range(len(column.categories)))
        return
    cuts = tests["threshold"][(tests["column"] == at) & np.isfinite(tests["threshold"])]
    for other in [*cuts, *np.nextafter(cuts, np.inf), profile.typical]:
        yield other, OTHER_VALUE if np.isnan(value) else abs(other - value) / profile.spread


@given(mixed_tables, routing_settings, seeds, st.sets(st.sampled_from(["whole", "colour"])))
def test_the_suggested_change_is_the_smallest(frame, routing, seed, locked):
    model = fitted(frame[["whole", "colour", "real", "y"]], prune="none", **routing)
    tree = model.sequence.tree(-1)
    profiles, start = profiles_of(tree, model.data), awkward_values(tree, seed)[1][:, 0]
    options = [
        list(candidates(tree, at, start[at], profiles[at]))[: 1 if column.name in locked else None]
        for at, column in enumerate(tree.schema.columns)
    ]
    tried = np.array(list(product(*options)))
    answers, sequence = (
        tree.class_value.prediction[tree.route(list(tried[:, :, 0].T))],
        tried[:, :, 1].sum(axis=1),
    )
    names = tree.schema.target.classes
    expected = {names[k]: sequence[answers == k].min() for k in set(answers) - {answers[0]}}

    entries = entries_of(tree, start)
    changes = Counterfactuals(tree, profiles, entries, locked).smallest(
        other_classes(tree, answers[0])
    )
    assert {
        tree.class_value.label(change.node): change.size for change in changes
    } == pytest.approx(expected)
    for change in changes:
        assert not locked & set(change.entries)
        assert Trace.of(tree, {**entries, **change.entries}).prediction == tree.class_value.label(
            change.node
        )


@given(mixed_tables, routing_settings, seeds)
def test_a_record_can_be_moved_into_any_node(frame, routing, seed):
    model = fitted(frame, prune="none", **routing)
    tree = model.sequence.tree(-1)
    entries, node = entries_of(tree, awkward_values(tree, seed)[1][:, 0]), seed % tree.size
    moved = Counterfactuals(tree, profiles_of(tree, model.data), entries).way_into(node)
    assert node in Trace.of(tree, {**entries, **moved}).path


def test_a_value_on_the_threshold_goes_left_everywhere():
    tree = grown(pd.DataFrame({"x": range(10), "y": list("aaaaabbbbb")}))
    trace = Trace.of(tree, {"x": 4.5})
    assert (trace.path, trace.prediction, branch_label(tree, 1)) == ([0, 1], "a", "≤ 4")
    assert trace_step(trace, 0) == "x is 4.5, which is ≤ 4.5"
    regions = Regions.of(tree, values_of(tree, {}), [0])
    assert regions.leaves[inside(*regions.boxes[:, :2].T, 4.5)].tolist() == [1]


@pytest.mark.parametrize(
    ("entry", "reason"), [("green", "green, which the tree has never seen"), (None, "blank")]
)
def test_the_trace_says_why_an_odd_value_went_its_way(entry, reason):
    tree = grown(pd.DataFrame({"colour": ["red", "red", "blue"], "y": list("aab")}))
    trace = Trace.of(tree, {"colour": entry})
    assert trace.prediction == "a"
    assert trace_step(trace, 0) == f"Colour is {reason}, so it takes the larger branch"


def test_conditions_on_one_column_are_merged():
    frame = pd.DataFrame({"age": [20, 25, 35, 40, 50, 55, 60, None], "y": list("aabbaaaa")})
    conditions = [rule.condition for rule in all_rules(grown(frame))]
    assert conditions == ["age ≤ 30", "31 ≤ age ≤ 45", "age ≥ 46 or blank"]


def test_a_small_share_is_never_shown_as_none_or_all():
    shares = (0, 3 / 10_000, 0.5, 9_997 / 10_000, 1)
    assert list(map(percent, shares)) == ["0%", "0.03%", "50%", "99.97%", "100%"]
