"""All text for the user passes through the catalogue, whole, with the facts that it needs."""

import ast
from functools import cache
from string import Formatter

import pytest

from cartstudio.wording.sentences import TOPICS, sentences_of
from cartstudio.wording.sentences.template import Plural
from tests.wording.bypasses import bypasses
from tests.wording.source import CATALOGUE_CALLS, called, modules

LOWER_LAYERS = ("data/", "tree/", "project/")


def places_in(*texts):
    return {name for text in texts for _, name, _, _ in Formatter().parse(text) if name is not None}


def places_by_kind():
    return {
        f"{topic}.{name}": places_in(each.text, each.many if isinstance(each, Plural) else "")
        | ({"count"} if isinstance(each, Plural) else set())
        for topic in TOPICS
        for name, each in sentences_of(topic).items()
    }


@cache
def nodes():
    """The calls and constants of every module."""
    found = ((path, node) for path, (tree, _) in modules().items() for node in ast.walk(tree))
    return [(path, node) for path, node in found if isinstance(node, ast.Call | ast.Constant)]


def test_no_text_bypasses_the_catalogue():
    found = [
        f"{path}:{line}: {fault}"
        for path, module in modules().items()
        for line, fault in bypasses(*module)
    ]
    assert found == []


@pytest.mark.parametrize(
    "code",
    [
        'label = "Nothing to show"',
        'label = "Rows"',
        'label = f"{count} rows"',
        'label = name + " is blank"',
        'label = _("Rows") + _("Columns")',
        "label = f\"{_('Rows')}: {count}\"",
        'label = _(f"{count}")',
        'label = _("Kept: {what}", what="all rows")',
        'raise CartStudioError("That is wrong.")',
    ],
)
def test_a_bypass_is_noticed(code):
    assert bypasses(ast.parse(code), [code])


def test_the_lower_layers_translate_nothing_themselves():
    found = [
        f"{path}:{node.lineno}"
        for path, node in nodes()
        if path.startswith(LOWER_LAYERS) and called(node) in CATALOGUE_CALLS
    ]
    assert found == []


def test_every_place_in_a_text_is_named_and_filled():
    names = "_", "ngettext", "pgettext", "npgettext"
    calls = [(path, node) for path, node in nodes() if called(node) in names]
    assert calls
    for path, call in calls:
        texts = call.args[: CATALOGUE_CALLS[called(call)]]
        places = places_in(*(text.value for text in texts))
        given = {keyword.arg for keyword in call.keywords}
        assert all(place.isidentifier() for place in places), (path, call.lineno)
        if None not in given:
            counted = {"count"} if called(call) == "ngettext" else set()
            assert places - counted == given - counted, (path, call.lineno)


def test_every_kind_of_message_has_a_sentence_and_every_sentence_is_used():
    starts = tuple(f"{topic}." for topic in TOPICS)
    named = {
        node.value
        for _, node in nodes()
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if node.value.startswith(starts) and node.value.partition(".")[2].isidentifier()
    }
    assert named == set(places_by_kind())


def test_every_message_has_the_facts_that_its_sentence_needs():
    places = places_by_kind()
    for path, node in nodes():
        if called(node) == "message" and node.args and isinstance(node.args[0], ast.Constant):
            given = {keyword.arg for keyword in node.keywords}
            assert None in given or places[node.args[0].value] <= given, (path, node.lineno)
