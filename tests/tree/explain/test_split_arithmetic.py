"""The figures shown must give the results shown."""

import math
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cartstudio import Settings
from cartstudio.progress import Progress
from cartstudio.tree.core.dataset import Dataset
from cartstudio.tree.explain.split_arithmetic import gain_for_each_row
from cartstudio.tree.fitting import fit
from cartstudio.wording.outcomes import words_for
from tests.tables import grown, mixed_table, mixed_tables, seeds

KEYS = str.maketrans({"−": "-", "×": "*", "²": "**2", ",": None})


def on_a_calculator(text):
    assert re.fullmatch(r"[\d.,()/ln−×² ]+", text), text
    return eval(text.translate(KEYS), {"ln": math.log})


def rounds_to(value, shown):
    if "." not in shown:
        return math.isclose(value, on_a_calculator(shown), abs_tol=1e-12)
    return abs(value - float(shown)) <= 0.5001 * 10 ** -len(shown.partition(".")[2])


@given(
    mixed_tables,
    seeds,
    st.sampled_from(["gini", "entropy"]),
    st.sampled_from(["two-way", "per-value"]),
    st.sampled_from([{}, {"priors": "equal"}, {"costs": {("class 0", "class 1"): 7.3}}]),
    st.booleans(),
)
def test_every_line_works_on_a_calculator(frame, seed, criterion, splits, loss, has_weights):
    settings = Settings(prune="none", criterion=criterion, category_splits=splits, **loss)
    data = Dataset.of(frame, "y", list(frame)[:-1])
    if has_weights:
        weights = np.random.default_rng(seed).lognormal(0, 1.5, len(frame))
        data = replace(data, weights=weights / weights.mean())
    tree = fit(data, settings, Progress(), needs_score=False).sequence.tree(-1)
    for node in np.flatnonzero(~tree.is_leaf):
        sums = [
            line.split(" = ")
            for line in words_for(tree).arithmetic(node, settings)
            if " = " in line
        ]
        assert len(sums) == len(tree.children(node)) + 2
        for _, *formula, result in sums:
            assert formula or not float(result)
            assert all(rounds_to(on_a_calculator(each), result) for each in formula)
        *impurities, (_, formula, *_, gain) = sums
        assert re.findall(r"(?:^|× )([\d./]+)", formula) == [each[-1] for each in impurities]
        assert rounds_to(gain_for_each_row(tree, node, tree.tests_of(node)[0]["gain"]), gain)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_many_classes_and_branches_are_summed_up(criterion):
    frame = mixed_table(1, 900, classes=9, blanks=0)
    frame = frame[["y"]].assign(shop=[f"shop {row % 12}" for row in range(900)])
    chosen = {"criterion": criterion, "category_splits": "per-value", "many_values": "plain"}
    lines = words_for(grown(frame, **chosen)).arithmetic(0, Settings(**chosen))
    _, formula, gain = lines[-1].split(" = ")
    assert len(lines) == 9
    assert formula == f"{lines[0].split()[-1]} − {lines[-2].split()[-1]}"
    assert rounds_to(on_a_calculator(formula), gain)


def stump(left, right):
    """A split whose branches hold so many rows of the classes a and b."""
    rows = [(x, y) for x, side in enumerate((left, right)) for y in "a" * side[0] + "b" * side[1]]
    return grown(pd.DataFrame(rows, columns=["x", "y"]))


@pytest.mark.parametrize(
    ("own", "rival"),
    [
        (((3, 0), (2, 8)), ((5, 6), (0, 2))),  # Only the rival needs a fourth place.
        (((4, 0), (2, 6)), ((4, 2), (2, 4))),  # Both have simple fractions.
        (((40, 11), (20, 39)), ((41, 12), (19, 38))),  # The gains are close.
    ],
)
def test_a_split_and_its_rival_are_written_alike_and_told_apart(own, rival):
    own, rival = stump(*own), stump(*rival)
    one = words_for(own).arithmetic(0, Settings(), rival)
    other = words_for(rival).arithmetic(0, Settings(), own)
    assert one[0] == other[0]
    assert one[-1].split()[-1] != other[-1].split()[-1]
    for lines in (one, other):
        _, formula, *_, gain = lines[-1].split(" = ")
        assert rounds_to(on_a_calculator(formula), gain)


def test_the_counts_are_in_the_order_of_the_terms():
    words = words_for(stump((3, 0), (2, 8)))
    assert words.make_up(0) == "13 rows: 5 a and 8 b"
    assert "(5/13)² − (8/13)²" in words.arithmetic(0, Settings())[0]
