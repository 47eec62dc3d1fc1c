"""Boxes and cards say a thing once, in the same words as the rest of the screen."""

import numpy as np
import pytest

from cartstudio.diagram.tree.wording import Wording
from cartstudio.tree.explain.trace import Trace
from cartstudio.wording.answer import column_bars, overall_label
from cartstudio.wording.finding import headline
from cartstudio.wording.names import row_words
from cartstudio.wording.records import record_answer, record_facts
from cartstudio.wording.scores import summary_line
from cartstudio.wording.traces import trace_step
from cartstudio.wording.values import sought_names
from tests.wording.test_finding import bills, grown

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture(scope="module")
def spending():
    at = np.arange(60)
    names = [f"C{each:05}" for each in at]
    return grown({"CustomerID": names, "x": at // 30, "y": 58 + at // 30 * 50 + at / 7}, "y")


@pytest.mark.parametrize(
    ("target", "yes", "event"), [("status", "Yes (1)", "Yes"), ("Exited", "Yes", "Exited")]
)
def test_the_code_of_a_yes_is_told_at_the_top_and_not_in_every_box(target, yes, event):
    project = bills(100, 0.25, "0", "1", target).with_looking_for("1")
    leaf = int(project.tree.leaves[-1])
    assert headline(project).startswith(f"{target.title()} is {yes} in 80%")
    assert sought_names(project.tree.schema.target)[1] == yes
    assert Wording.of(project).title(leaf) == "80% Yes"
    assert record_answer(project, leaf, None).endswith(f"80% chance of “{event}”")


def test_a_rows_true_value_has_no_long_tail(spending):
    truths = [record_facts(spending, 1, row)[0] for row in (0, 1)]
    assert truths == ["It really is 58.", "It really is about 58.1429."]


def test_boxes_and_traces_speak_of_customers_and_segments(spending):
    for project in (spending, bills(100, 0.25)):
        wording = Wording.of(project)
        trace = Trace.of(project.tree, {})
        told = [wording.footer(1), trace_step(trace, 1, row_words(project))]
        assert all("customers" in text for text in told)
        assert told[1].startswith("Segment: ")
        assert summary_line(project).startswith("2 segments")


def test_a_question_is_not_answered_by_a_double_negative():
    project = grown({"windy": ["no", "yes"] * 9, "y": ["a", "b"] * 9}, "y")
    assert Wording.of(project).title(0) == "Windy is yes?"


def test_the_bars_of_a_rare_class_differ_from_the_overall_share():
    at = np.arange(1000)
    project = grown(
        {"x": at // 500 + 5, "Churn": np.where(at % 500 < 8 + at // 500 * 4, "Yes", "No")},
        prune="none",
    )
    assert [bar.text for bar in column_bars(project)[0].bars] == ["1.6%", "2.4%"]
    assert overall_label(project.segments) == "2.0% overall"
