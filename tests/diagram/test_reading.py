"""A tree can be read: in large enough type, with labels that differ and shades that tell."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cartstudio.diagram.keys import share_key
from cartstudio.diagram.looks import look_of
from cartstudio.diagram.shapes import Box, Label
from cartstudio.diagram.text import SMALL
from cartstudio.diagram.theme import DARK, GREY, LIGHT
from cartstudio.diagram.tree.fitting import READABLE, Fitter
from cartstudio.diagram.tree.tree_diagram import TreeDiagram
from cartstudio.diagram.tree.wording import Wording
from tests.diagram.styles import STYLES
from tests.tables import grown, penguins

pytestmark = pytest.mark.usefixtures("qapp")
PANE = (803, 557)  # the tree's room in a window of 1366 by 768
SLIDE = (1208, 555)


QUESTION = "Thinking about the last twelve months, how satisfied were you with {}?"


def customers(seed, leaves, heading="{}"):
    """A tree of up to eight levels below its root, with names as long as real tables have."""
    rng = np.random.default_rng(seed)
    values = {
        "Contract": ["Month-to-month", "One year", "Two year"],
        "InternetService": ["Fiber optic", "DSL", "No"],
        "PaymentMethod": ["Electronic check", "Mailed check", "Bank transfer (automatic)", "Card"],
        "TechSupport": ["No", "Yes", "No internet service"],
    }
    frame = pd.DataFrame({name: rng.choice(each, 600) for name, each in values.items()})
    frame["tenure"] = rng.integers(0, 72, 600)
    frame["MonthlyCharges"] = rng.uniform(18, 120, 600).round(2)
    odds = sum(frame[name].map({v: rng.normal() for v in each}) for name, each in values.items())
    frame["y"] = np.where(odds - odds.mean() + rng.logistic(size=600) > 0, "Yes", "No")
    tree = grown(
        frame.rename(columns=lambda name: name if name == "y" else heading.format(name)),
        max_depth=8,
    )
    closed = np.ones(tree.size, dtype=bool)
    ends = [0]
    for _ in range(leaves - 1):
        opened = rng.choice([node for node in ends if not tree.is_leaf[node]])
        closed[opened] = False
        ends = [node for node in (*ends, *tree.children(opened)) if node != opened]
    return tree.collapsed(closed)


def said(wording, node, room):
    return " ".join(run.text for line in wording.condition(node, room) for run in line)


@given(
    st.integers(0, 10_000),
    st.integers(2, 16),
    st.sampled_from([None, 1]),
    st.sampled_from(["{}", QUESTION]),
)
def test_sixteen_leaves_open_whole_in_type_of_twelve_pixels(seed, leaves, focus, heading):
    tree = customers(seed, leaves, heading)
    layout = Fitter(Wording(tree, focus), PANE, READABLE).opening(0)
    assert len(layout.nodes) == tree.size
    assert layout.scale_within(*PANE) * SMALL >= 12


@pytest.mark.parametrize("focus", [None, 1])
def test_sixteen_leaves_fit_a_slide(focus):
    for seed in range(5):
        fitter = Fitter(Wording(tree := customers(seed, 16), focus), SLIDE, 1.0)
        assert tree.leaf_count == 16
        assert fitter.fits(fitter.best(range(tree.size)))


@pytest.mark.parametrize("style", STYLES)
def test_long_questions_that_start_alike_keep_their_ends(style):
    wording = Wording(tree := customers(0, 6, "As we asked last time. " * 8 + QUESTION))
    for node in range(1, tree.size):
        end = wording.name(tree.parent[node])[-7:]
        assert end in said(wording, node, style.end)


def test_a_larger_tree_runs_sideways_unless_its_direction_is_chosen():
    wording = Wording(customers(0, 9), 1)
    assert Fitter(wording, PANE, READABLE).opening(0).sideways
    assert not Fitter(wording, PANE, READABLE, sideways=False).opening(0).sideways


def test_a_small_tree_asks_questions_whose_answers_are_true_of_its_rows():
    frame = penguins().rename(columns={"species": "y"})
    wording = Wording(tree := grown(frame, max_depth=2))
    assert Fitter(wording, PANE, READABLE).opening(0).style.is_classic
    assert wording.title(0) == "Flipper length (mm) ≤ 206?"
    assert [wording.label(node) for node in tree.children(0)] == ["yes or blank", "no"]
    assert wording.tally(0) == [(0, "152"), (1, "68"), (2, "124")]
    long = tree.children(0)[1]
    assert wording.title(long) == "Island is Biscoe?"
    (yes,) = (node for node in tree.children(long) if wording.label(node) == "yes")
    assert tree.rows[yes] == ((frame.flipper_length_mm > 206) & (frame.island == "Biscoe")).sum()
    assert (wording.title(yes), wording.mark(yes)) == ("Gentoo", 2)


def test_a_question_of_a_survey_keeps_its_own_answers():
    frame = pd.DataFrame({"Do you smoke?": ["No", "Yes"] * 9, "y": ["a", "b"] * 9})
    wording = Wording(tree := grown(frame))
    assert wording.title(0) == "Do you smoke?"
    assert {wording.label(node) for node in tree.children(0)} == {"No", "Yes"}


@pytest.mark.parametrize("style", [s for s in STYLES if s.end.most_lines > 2 and s.end.width < 280])
def test_long_values_are_whole_and_counted(style):
    frame = pd.read_csv(Path(__file__).parents[1] / "faults/labels/long_labels.csv")
    wording = Wording(tree := grown(frame.rename(columns={"result": "y"})))
    assert {said(wording, node, style.end) for node in tree.children(0)} == {
        "Area Lower district of the northern province +2 more",
        "Area Coastal district of the southern province +2 more",
    }


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("pattern", ["{long} {a}{b}", "{a} {long} {b}", "{a}{b}{long}"])
def test_siblings_never_read_alike(style, pattern):
    values = [pattern.format(long="much the same " * 30, a=a, b=b) for a in "pq" for b in "rs"]
    frame = pd.DataFrame({"x": values * 3, "y": list("abcd") * 3})
    wording = Wording(tree := grown(frame, category_splits="per-value"))
    assert len({said(wording, node, style.inner) for node in tree.children(0)}) == 4


def luminance(colour):
    parts = np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / 255
    linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722] + 0.05


@pytest.mark.parametrize("theme", [LIGHT, DARK, GREY])
def test_shades_part_at_the_overall_share_and_text_can_be_read_on_all(theme):
    look = look_of(grown(pd.DataFrame({"x": range(20), "y": ["a"] * 19 + ["b"]})), theme, None, 1)
    places = look.shades(np.array([0, 0.02, 0.05, 0.1, 0.5, 1]))
    assert (np.diff(places) > 0).all()
    assert theme is GREY or look.tints[places[2]] == theme.paper
    for tint in look.tints:
        darker, lighter = sorted(map(luminance, (tint, theme.ink)))
        assert lighter / darker >= 4.5


@pytest.mark.parametrize("count", [2, 5, 9, 26])
def test_greyscale_tells_every_class_apart(count):
    frame = pd.DataFrame({"x": range(count), "y": [f"class {n}" for n in range(count)]})
    look = look_of(grown(frame), GREY)
    greys = [int(colour[1:3], 16) for colour in look.colours]
    assert len(set(greys)) == count
    for one in range(count):
        for other in range(one):
            if one == other + 1 or look.marker(one) == look.marker(other):
                assert abs(greys[one] - greys[other]) >= 20


def test_a_class_that_is_a_numeral_is_kept_apart_from_its_share():
    frame = pd.DataFrame({"x": range(40), "y": ["7"] * 20 + ["10+"] * 10 + ["none"] * 10})
    tree = grown(frame)
    figures = [" ".join(run.text for run in Wording(tree).figure(n)) for n in tree.leaves.tolist()]
    assert figures == ["7: 100% of 20", "10+: 100% of 10", "none 100% of 10"]


def test_the_key_names_both_ends_so_that_the_overall_share_is_not_taken_for_one():
    key = share_key(LIGHT, "Yes", 0.14, ["#ffffff"], 600, 220)
    labels = sorted((each.x, each.text) for each in key.shapes if isinstance(each, Label))
    assert [text for _x, text in labels] == ["Share of Yes", "0%", "100%", "14% overall"]


def test_a_tree_is_not_tucked_while_leaves_of_one_line_would_fit():
    at = np.arange(320)
    frame = pd.DataFrame({f"Rooms {bit}": at // 2**bit % 2 + 5 for bit in range(4)})
    tree = grown(frame.assign(y=at % 16 * 1000.5))
    layout = Fitter(Wording(tree), (PANE[0], PANE[1] - 24), READABLE).opening(0)
    assert (layout.is_end.sum(), layout.is_tucked) == (16, False)
    texts = TreeDiagram(layout, look_of(tree)).node(4).shapes
    condition, figure = (each for each in texts if isinstance(each, Label))
    assert any(isinstance(each, Box) and condition.x < each.x < figure.x for each in texts)


def test_the_root_says_rows_once():
    wording = Wording(grown(penguins().rename(columns={"species": "y"}), max_depth=2))
    assert (said(wording, 0, STYLES[0].inner), wording.figure(0)) == ("344 rows", ())
