"""No cell of the plot contradicts the rows in it, and the rows can be read."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cartstudio import read_table
from cartstudio.diagram.looks import look_of
from cartstudio.diagram.plot.gutters import axis_labels
from cartstudio.diagram.plot.layers import labels, points
from cartstudio.diagram.plot.plot_diagram import PlotDiagram
from cartstudio.diagram.plot.scatter import Frame
from cartstudio.diagram.text import width_of
from cartstudio.progress import Progress
from cartstudio.project.growth import Recipe
from cartstudio.project.state import grow_project
from cartstudio.tree.core.settings import Settings
from cartstudio.tree.explain.column_profiles import profiles_of
from cartstudio.tree.explain.projection import best_pair
from cartstudio.tree.explain.trace import Trace, values_of
from tests.tables import fitted, mixed_tables, penguins, routing_settings, seeds

pytestmark = pytest.mark.usefixtures("qapp")


def plot_of(tree, data, columns, focus=1, is_sliced=False):
    look = look_of(tree, looking_for=focus)
    return PlotDiagram.of(tree, tuple(columns), look, {}, data, tree.route(data.values), is_sliced)


def points_in(plot, box):
    x, y = plot.scatter.x, plot.scatter.y
    return (box[0] < x) & (x <= box[1]) & (box[2] < y) & (y <= box[3])


def whole_frame(plot):
    return Frame(plot.scatter.across.span, plot.scatter.up.span, 400, 400)


def countries(rows=1500, seed=0):
    """Two common countries and many rare ones; every third cancels, as do the early bookers."""
    random = np.random.default_rng(seed)
    codes = np.where(random.random(rows) < 0.5, random.integers(0, 2, rows), np.arange(rows) % 30)
    days = random.integers(0, 10, rows)
    paid = random.integers(0, 2, rows)
    cancels = random.random(rows) < 0.5 * (codes % 3 == 0) + 0.3 * (days > 6) + 0.2 * paid
    names = [f"C{code:02}" for code in codes]
    return pd.DataFrame({"days": days, "country": names, "paid": paid, "y": cancels})


@given(
    mixed_tables | st.builds(countries, st.just(200), seeds),
    routing_settings,
    st.sampled_from(["auto", "equal"]),
    st.sampled_from([None, 0, 1]),
    seeds,
)
def test_no_cell_contradicts_the_rows_drawn_in_it(frame, routing, priors, focus, seed):
    random = np.random.default_rng(seed)
    model = fitted(frame, prune="none", priors=priors, **routing)
    tree = model.sequence.tree(-1)
    data = replace(
        model.data,
        frequencies=random.integers(1, 4, len(frame)) if seed % 2 else None,
        weights=random.uniform(0.2, 2, len(frame)) if seed % 3 == 0 else None,
    )
    columns = random.permutation(len(data.columns))[: 1 + (seed % 5 > 0)].tolist()
    plot = plot_of(tree, data, columns, focus)
    assert plot.is_hollow is None
    boxes_of_point = sum(points_in(plot, box).astype(int) for box in plot.boxes)
    assert (boxes_of_point == 1).all()
    assert len(plot.scatter.rows) == len(data.labelled)
    for cell, box in enumerate(plot.boxes):
        rows = plot.scatter.rows[points_in(plot, box)]
        if plot.cells is None:  # the plane shows the whole tree
            assert (plot.leaf_of_row[rows] == plot.regions.leaves[cell]).all()
            continue
        assert plot.cells.rows[cell] == len(rows)
        if not len(rows):
            assert plot.tints[cell] == -1 or plot.projection is None
            continue
        totals = np.bincount(data.classes[rows], data.weights_of(rows), len(plot.look.classes))
        totals = totals * tree.schema.loss.weights
        shares = totals / totals.sum()
        assert plot.cells.shares(cell) == pytest.approx(shares)
        if focus is None:
            assert shares[plot.tints[cell]] == pytest.approx(shares.max())
        else:
            low, high = plot.look.shades(shares[focus] + np.array([-1e-9, 1e-9]))
            assert low <= plot.tints[cell] <= high
        share, count = plot.look.cell_wordings(plot.cells, cell)[0]
        shown = shares.max() if focus is None else shares[focus]
        assert float(share.partition("%")[0]) == pytest.approx(100 * shown, abs=0.51)
        is_weighed = priors == "equal" or data.weights is not None
        assert count.endswith(f" {'from' if is_weighed else 'of'} {len(rows):,}")


@given(mixed_tables, routing_settings, seeds)
def test_a_click_agrees_with_its_region_wherever_any_row_could(frame, routing, seed):
    random = np.random.default_rng(seed)
    model = fitted(frame, prune="none", **routing)
    tree, data = model.sequence.tree(-1), model.data
    columns = random.permutation(len(data.columns))[:2].tolist()
    plot = plot_of(tree, data, columns, focus=None)
    view = whole_frame(plot)
    predictions = tree.class_value.prediction
    for point in random.choice(len(plot.scatter.rows), 5 if plot.projection else 0):
        place = plot.scatter.x[point], plot.scatter.y[point]
        box = plot.box_at(*place)
        plotted = plot.entries_at(*place, view)
        entries = plot.typical_of(box).entries(plotted, profiles_of(tree, data))
        leaf = Trace.of(tree, entries).leaf
        assert plotted.items() <= entries.items()

        values = [np.array(each[:], float) for each in data.values]
        for at in columns:
            values[at][:] = values_of(tree, plotted)[at]
        reached = tree.route(values)
        if (predictions[reached] == plot.tints[box]).any():
            assert predictions[leaf] == plot.tints[box]
        rows = plot.scatter.rows[points_in(plot, plot.boxes[box])]
        rivals = reached[rows][predictions[reached[rows]] == plot.tints[box]]
        sizes = np.bincount(plot.leaf_of_row[rows], minlength=tree.size)
        assert sizes[leaf] >= sizes[rivals].max(initial=0)


@pytest.mark.parametrize("size", [(300, 260), (420, 330), (640, 520)])
def test_each_region_names_its_class_clear_of_the_dots(size):
    model = fitted(penguins(), "species", leaves=4)
    tree = model.sequence.tree(model.chosen)
    plot = plot_of(tree, model.data, best_pair(tree, model.data), focus=None)
    frame = Frame(plot.scatter.across.span, plot.scatter.up.span, *size)
    x, y = frame.x(plot.scatter.x), frame.y(plot.scatter.y)
    shown = labels(plot, frame)
    assert sorted(each.text.split()[-1] for each in shown) == ["Adelie", "Chinstrap", "Gentoo"]
    for each in shown:
        right = each.x + width_of(each.text, each.size, bold=True)
        assert not ((each.x - 3 < x) & (x < right + 3) & (abs(y - each.y) < 9)).any()


@given(mixed_tables, routing_settings, st.permutations(range(5)))
def test_the_outline_of_a_node_holds_its_rows(frame, routing, order):
    model = fitted(frame, prune="none", **routing)
    tree = model.sequence.tree(-1)
    plot = plot_of(tree, model.data, order[:2])
    values = np.array([model.data.values[at][plot.scatter.rows] for at in order[:2]])
    for node in range(0, tree.size, 3):
        inside = sum((points_in(plot, box) for box in plot.boxes_of(node)), np.zeros(len(frame)))
        assert inside[plot.points_under(node) & ~np.isnan(values).any(axis=0)].all()


@pytest.mark.parametrize("is_sliced", [False, True])
def test_groups_lie_together_and_rare_values_are_pooled_on_their_own_side(is_sliced):
    model = fitted(countries(), leaves=5)
    tree = model.sequence.tree(model.chosen)
    plot = plot_of(tree, model.data, (0, 1), is_sliced=is_sliced)
    bands = plot.scatter.up.bands
    names = list(map(plot.scatter.up.band_name, range(len(bands.codes))))
    assert len(names) <= 12
    assert {"C00", "C01"} <= set(names)
    assert sum(name.endswith("others") for name in names) >= 2
    sides = tree.values_of(tree.tests_of(0)[0])["branch"]
    assert (sides == sides[list(bands.codes)][list(bands.of_code)]).all()
    assert np.count_nonzero(np.diff(sides[list(bands.codes)])) == 1


def test_a_large_tree_has_few_cells():
    model = fitted(countries().assign(noise=np.arange(1500) % 97), prune="none")
    tree = model.sequence.tree(-1)
    assert tree.leaf_count > 200
    assert 3 < len(plot_of(tree, model.data, (0, 1)).projection.cuts.leaves) <= 9


def test_rows_that_coincide_are_spread_but_not_over_a_threshold_on_their_own_value():
    model = fitted(countries()[["days", "paid", "y"]], leaves=4)
    tree = model.sequence.tree(model.chosen)
    tests = tree.tests.copy()
    tests["threshold"] = np.floor(tests["threshold"])
    plot = plot_of(replace(tree, tests=tests), model.data, (0, 1))
    scatter = plot.scatter
    assert len(set(zip(scatter.x, scatter.y, strict=True))) == 1500
    assert [plot.leaf_at(*at) for at in zip(scatter.x, scatter.y, strict=True)] == list(
        plot.leaf_of_point
    )
    ticks = [label.text for label in axis_labels(plot, whole_frame(plot))]
    assert ticks == [*map(str, range(10)), "No (0)", "Yes (1)", "Days", "Paid"]


def test_a_cloud_is_stronger_where_rows_are_and_takes_their_colour():
    random = np.random.default_rng(0)
    x, z = random.normal(size=(2, 30_000))
    model = fitted(pd.DataFrame({"x": x, "z": z, "y": x > 1.5}), leaves=2)
    plot = plot_of(model.sequence.tree(model.chosen), model.data, (0, 1))
    frame = whole_frame(plot)
    (cloud,) = points(plot, frame)

    def near(x):
        row, column = int(frame.y(0.0)), int(frame.x(x))
        pixels = cloud.pixels[row - 8 : row + 8, column - 8 : column + 8]
        return [(pixels >> shift & 255).mean() for shift in (24, 16, 0)]

    (thick, red, blue), (thin, rare_red, rare_blue) = near(0.0), near(2.5)
    assert thick > 2 * thin > 0
    assert blue > red
    assert rare_red > rare_blue
    counted = labels(plot, frame, with_counts=True)
    texts = [(each.text, each.tail.text) for each in counted if hasattr(each, "text")]
    assert ("100%", f"of {(x > 1.5).sum():,}") in texts


def test_the_best_pair_spreads_the_rows_where_that_costs_little():
    random = np.random.default_rng(0)
    a, b, c = random.random((3, 4000))
    chances = 0.32 * (a > 0.5) + 0.34 * (b > 0.5) + 0.3 * (c > 0.5)
    frame = pd.DataFrame({"a": a, "flag": b > 0.5, "c": c, "y": random.random(4000) < chances})
    model = fitted(frame, leaves=8)
    tree = model.sequence.tree(model.chosen)
    assert 1 in tree.ranked_columns[:2]
    assert set(best_pair(tree, model.data)) == {0, 2}


def test_a_rare_class_stands_out_from_a_cloud_as_dots():
    x, z = np.random.default_rng(0).normal(size=(2, 10_000))
    model = fitted(pd.DataFrame({"x": x, "z": z, "y": x > 2}), leaves=2)
    plot = plot_of(model.sequence.tree(model.chosen), model.data, (0, 1))
    _, dots = points(plot, whole_frame(plot))
    assert len(dots.x) == (x > 2).sum()


def test_names_that_would_be_cut_alike_give_their_initials():
    areas = ["East North Central", "East South Central", "West", "Pacific"]
    model = fitted(pd.DataFrame({"area": areas * 20, "y": list("aabb") * 20}))
    across = plot_of(model.sequence.tree(-1), model.data, (0,)).scatter.across
    assert {text for _, text in across.ticks(across.span, 200, True)} >= {"ENC", "ESC", "West"}
    assert {text for _, text in across.ticks(across.span, 900, True)} == set(areas)


def test_a_name_is_left_out_where_dots_would_bury_it():
    x, z = np.indices((70, 70)).reshape(2, -1) / 69
    model = fitted(pd.DataFrame({"x": x, "z": z, "y": np.where(x < 0.5, "left", "right")}))
    plot = plot_of(model.sequence.tree(-1), model.data, (0, 1), focus=None)
    assert labels(plot, Frame((0, 1), (0, 1), 400, 400)) == []
    roomy = labels(plot, Frame((0, 1), (0, 2), 400, 400))
    assert sorted(each.text for each in roomy) == ["left", "right"]


@pytest.mark.parametrize("size", [0, -1])
@pytest.mark.parametrize("kind", [{}, {"treatment": "arm", "control": "no"}, {"duration": "days"}])
def test_blanks_too_few_to_draw_count_in_their_leafs_region(kind, size, tmp_path):
    random = np.random.default_rng(0)
    x, z, luck = random.random((3, 1000))
    is_treated = random.random(1000) < 0.5
    frame = pd.DataFrame({"x": x, "z": z, "y": 1 * (luck < 0.2 + 0.7 * (x > 0.5) * is_treated)})
    frame.loc[:6, "x"] = np.nan
    if "treatment" in kind:
        frame["arm"] = np.where(is_treated, "yes", "no")
    if "duration" in kind:
        frame["days"] = random.integers(1, 90, 1000)
    frame.to_csv(tmp_path / "table.csv", index=False)
    table = read_table(tmp_path / "table.csv")
    recipe = Recipe(table, "y", Settings(prune="none", max_depth=1, **kind))
    model = grow_project(recipe, Progress()).grown.model
    tree = model.sequence.tree(size)
    plot = plot_of(tree, model.data, (0, 1), focus=None if kind else 1)
    assert plot.scatter.left_out == 7
    drawn = np.flatnonzero(~np.isnan(plot.boxes).any(axis=1))
    assert len(drawn) == tree.leaf_count
    for box in drawn:
        in_the_tree = plot.look.cell_wordings(tree.node_value, plot.regions.leaves[box])
        assert plot.look.cell_wordings(plot.cells, box) == in_the_tree
