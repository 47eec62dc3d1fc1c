import numpy as np
import pytest

from cartstudio import Settings, grow
from tests.tree.drift.simulation import KINDS, RISEN, movement, subscribers


@pytest.fixture(scope="module", params=["class", "number"])
def grown(request):
    earlier = subscribers(0, request.param, count=3000)
    return request.param, grow(earlier, "y", Settings(leaves=4)), earlier


def amounts(frame):
    return frame.y if frame.y.dtype.kind == "f" else (frame.y == "yes") * 1.0


@pytest.mark.parametrize("has_rows", [True, False])
def test_the_parts_add_up_and_tell_mix_from_change_within(grown, has_rows):
    kind, tree, earlier = grown
    for change, part in (("mix", "mix"), ("even in points", "within")):
        newer = subscribers(1, kind, change, 8000)
        moved = movement(tree, earlier, newer, has_rows)
        assert moved.overall == pytest.approx(
            (amounts(earlier).mean(), amounts(newer).mean(), 3000, 8000)
        )
        assert moved.is_clear
        assert getattr(moved, part) / (moved.overall.now - moved.overall.then) > 0.7
        before = amounts(earlier).groupby(tree.route(tree.encode(earlier))).mean()
        promised = before[tree.route(tree.encode(newer))].mean()
        assert moved.mix == pytest.approx(promised - moved.overall.then)
        assert not moved.places


def test_no_change_and_even_changes_seldom_name_a_place(grown):
    kind, tree, earlier = grown
    changes = [each for each in KINDS[kind] if each not in ("five states", "a range")]
    named = [
        bool(movement(tree, earlier, subscribers([seed, at], kind, change)).places)
        for seed in range(1, 5)
        for at, change in enumerate(changes)
    ]
    assert sum(named) <= 1


@pytest.mark.parametrize("has_rows", [True, False])
def test_an_overgrown_trees_luck_in_training_is_no_place(grown, has_rows):
    kind, _, earlier = grown
    tree = grow(earlier, "y", Settings(prune="none"))
    assert tree.leaf_count > 50
    assert not movement(tree, earlier, subscribers(2, kind), has_rows).places


def test_a_change_in_a_column_that_the_tree_ignores_is_found_and_counted(grown):
    kind, tree, earlier = grown
    newer = subscribers(3, kind, "five states", 3000)
    moved = movement(tree, earlier, newer)
    (place,) = moved.places
    ((column, allowed),) = place.conditions
    assert (column.name, allowed.names(column)) == ("state", RISEN)
    for change, is_in in ((place.change, True), (moved.elsewhere, False)):
        old, new = (amounts(each)[each.state.isin(RISEN) == is_in] for each in (earlier, newer))
        assert change == pytest.approx((old.mean(), new.mean(), len(old), len(new)))

    (place,) = movement(tree, earlier, subscribers(4, kind, "a range", 3000)).places
    ((column, allowed),) = place.conditions
    assert (column.name, allowed.high) == ("age", np.inf)
    assert 57 <= allowed.low <= 63


def test_a_place_can_take_two_columns_and_changes_can_cancel():
    earlier = subscribers(0, "number", count=4000)
    tree = grow(earlier, "y", Settings(leaves=4))
    newer = subscribers(1, "number", count=4000)
    newer.loc[(newer.plan == "plus") & (newer.a > 0.5), "y"] += 120
    newer.loc[newer.plan == "family", "y"] -= 60
    moved = movement(tree, earlier, newer)
    assert not moved.is_clear
    found = {
        frozenset(each.column.name for each in place.conditions): place.change
        for place in moved.places
    }
    rise, fall = found[frozenset({"plan", "a"})], found[frozenset({"plan"})]
    assert (rise.now - rise.then, fall.now - fall.then) == pytest.approx((120, -60), abs=20)


def test_a_tree_without_rows_names_its_own_segment():
    earlier = subscribers(0, count=3000)
    tree = grow(earlier, "y", Settings(leaves=3))
    newer = subscribers(1, count=3000)
    newer.loc[(newer.use > 0.7) & (newer.a < 0.8), "y"] = "yes"
    newer.loc[(newer.use <= 0.7) & (newer.a < 0.2), "y"] = "no"
    moved = movement(tree, earlier, newer, has_rows=False)
    assert not moved.has_searched_columns
    assert moved.places[0].change.now > 0.8
    assert moved.places[0].change.rows_now + moved.elsewhere.rows_now == 3000


def test_one_persons_many_rows_are_no_place():
    def visits(seed):
        people = subscribers(seed, "number", count=150).assign(who=range(seed, seed + 150))
        rows = people.loc[people.index.repeat(10)].reset_index(drop=True)
        return rows.assign(a=np.random.default_rng(seed).random(len(rows)))

    earlier = visits(0)
    newer = visits(1000)
    newer.loc[newer.age >= 74, "y"] = 2000
    settings = Settings(groups="who", leaves=2, folds=2)
    tree = grow(earlier, "y", settings)
    assert not movement(tree, earlier, newer, settings=settings).places
    assert movement(tree, earlier, newer, settings=Settings(groups=None)).places


def test_a_rare_class_that_soars_in_a_few_states_is_found():
    earlier = subscribers(0, "rare class", count=3000)
    tree = grow(earlier, "y", Settings(leaves=2))
    (place,) = movement(tree, earlier, subscribers(1, "rare class", "five states")).places
    ((column, allowed),) = place.conditions
    assert allowed.names(column) == RISEN


def test_nothing_is_said_without_answers_that_compare():
    earlier = subscribers(0)
    newer = subscribers(1)
    tree = grow(earlier, "y", Settings(leaves=3))
    assert movement(tree, earlier, newer.drop(columns="y")) is None
    assert movement(tree, earlier, newer.assign(y="no")) is None
    assert movement(tree, earlier, newer.head(5)) is None
    assert movement(grow(earlier, "y", Settings(leaves=3, priors="equal")), earlier, newer) is None
