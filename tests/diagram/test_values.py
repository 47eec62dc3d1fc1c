"""A regression tree's boxes and cells show the means of their own rows."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cartstudio.diagram.legend import legend
from cartstudio.diagram.looks import look_of
from cartstudio.diagram.painting import render
from cartstudio.diagram.plot.layers import plot_picture
from cartstudio.diagram.plot.plot_diagram import PlotDiagram
from cartstudio.diagram.shapes import Box, Dots, Group, Label
from cartstudio.diagram.theme import DARK, GREY, LIGHT
from cartstudio.diagram.tree.fitting import CLASSIC, layout_of
from cartstudio.diagram.tree.layout import BAR
from cartstudio.diagram.tree.tree_diagram import TreeDiagram
from cartstudio.diagram.tree.wording import Wording
from cartstudio.tree.explain.projection import best_pair
from cartstudio.wording.outcomes import words_for
from tests.diagram.styles import STYLES
from tests.tables import mixed_table, routing_settings, seeds
from tests.tree.test_regression import fitted, numbers

pytestmark = pytest.mark.usefixtures("qapp")


def sized(frame, leaves=5):
    model = fitted(frame, leaves=leaves)
    return model.sequence.tree(model.chosen), model.data


def texts(shapes):
    for shape in shapes:
        if isinstance(shape, Group):
            yield from texts(shape.shapes)
        elif isinstance(shape, Label):
            yield shape.text
            yield from texts([shape.tail])


def luminance(colour):
    return (np.array(list(bytes.fromhex(colour[1:]))) / 255) ** 2.2 @ [0.2126, 0.7152, 0.0722]


@given(seeds, routing_settings, st.sampled_from([0, 1e9]))
def test_each_cell_has_the_mean_of_the_rows_drawn_in_it(seed, routing, offset):
    random = np.random.default_rng(seed)
    frame = mixed_table(seed, 60)
    frame["y"] = offset + frame["whole"].fillna(0) + random.normal(size=60).round(2)
    weights = random.uniform(0.2, 2, 60) if seed % 2 else None
    model = fitted(frame, weights, prune="none", **routing)
    tree = model.sequence.tree(-1)
    data = model.data
    columns = tuple(random.permutation(5)[: 1 + (seed % 3 > 0)].tolist())
    look = look_of(tree)
    plot = PlotDiagram.of(tree, columns, look, {}, data, tree.route(data.values), False)
    x, y = plot.scatter.x, plot.scatter.y
    for cell, box in enumerate(plot.boxes):
        rows = plot.scatter.rows[(box[0] < x) & (x <= box[1]) & (box[2] < y) & (y <= box[3])]
        assert plot.cells.rows[cell] == len(rows)
        if len(rows):
            mean = np.average(data.outcomes[rows] - offset, weights=data.weights_of(rows))
            assert plot.cells.prediction[cell] - offset == pytest.approx(mean, abs=1e-6)
            low, high = look.scale.steps(offset + mean + np.array([-1e-6, 1e-6]), len(look.tints))
            assert low <= plot.tints[cell] <= high
    assert "average y" in plot.caption()


@pytest.mark.parametrize("style", [CLASSIC, STYLES[0], STYLES[2]])
def test_a_box_has_its_mean_its_rows_and_its_spread(style):
    tree, _ = sized(numbers(600))
    diagram = TreeDiagram(layout_of(Wording(tree), np.arange(tree.size), style), look_of(tree))
    starts = []
    for node in range(tree.size):
        shapes = diagram.node(node).shapes
        said = " ".join(texts(shapes))
        assert words_for(tree).answer(node) in said
        assert (f"{tree.rows[node]} rows" in said) == (style.is_classic or tree.is_leaf[node])
        boxes = [shape for shape in shapes if isinstance(shape, Box)]
        track, _, middle = [box for box in boxes if box.height <= BAR]  # no frame or badge
        assert track.x <= middle.x < middle.x + middle.width <= track.x + track.width + 1e-9
        starts.append((middle.x - track.x) / (track.width - 2))
    assert np.corrcoef(starts, tree.mean_value.quantiles[:, 1])[0, 1] == pytest.approx(1)


@pytest.mark.parametrize("theme", [LIGHT, DARK, GREY])
def test_a_higher_value_is_further_from_the_paper_and_can_still_be_read(theme):
    look = look_of(sized(numbers(300))[0], theme)
    for colours in (look.tints, look.colours):
        apart = [abs(luminance(colour) - luminance(theme.paper)) for colour in colours]
        assert (np.diff(apart) > 0).all()
    dark, light = sorted(map(luminance, (theme.ink, look.tints[-1])))
    assert (light + 0.05) / (dark + 0.05) >= 4.5
    said = list(texts(legend(look, 800).shapes))
    assert said[0] == "Average y"
    assert look.scale.text(look.scale.high) in said[2]


def test_a_narrow_key_never_cuts_a_number():
    frame = numbers(300)
    look = look_of(sized(frame.assign(y=1e9 + frame["y"] / 100))[0])
    key = legend(look, 150, with_scale=False)
    assert key.width <= 150 and list(texts(key.shapes)) == ["low", "high"]


def test_a_number_that_is_mostly_zero_is_still_shaded():
    frame = numbers(600)
    tree, _ = sized(frame.assign(y=frame["y"].where(frame["x0"] > 1.6, 0)))
    look = look_of(tree)
    assert np.ptp(look.tint_numbers(tree, tree.leaves)) == len(look.tints) - 1


@pytest.mark.parametrize("columns", [(0,), (0, 1)])
def test_dots_go_by_value_and_a_slice_by_its_leaves(columns):
    tree, data = sized(numbers(600), 12)
    look = look_of(tree)
    plot = PlotDiagram.of(tree, columns, look, {}, data, tree.route(data.values), True)
    order = np.argsort(tree.mean_value.prediction[plot.regions.leaves])
    assert (np.diff(plot.tints[order]) >= 0).all() and np.ptp(plot.tints) > 10
    shapes = plot_picture(replace(plot, projection=None), 500, 400, None, True).shapes[0].shapes
    dots, rings = (shape for shape in shapes if isinstance(shape, Dots))
    assert np.corrcoef(dots.x, dots.style // 3)[0, 1] > 0.7
    assert len(rings.x) == 0
    without_rows = PlotDiagram.of(tree, columns, look, {}, None, None, False)
    assert not render(plot_picture(without_rows, 500, 400, None, False), 1).isNull()


def test_the_best_pair_explains_the_number():
    frame = numbers(800)
    tree, data = sized(frame.assign(y=1e9 + 2 * frame["x3"] + frame["x5"] + frame["y"] / 9), 30)
    assert set(best_pair(tree, data)) == {3, 5}
