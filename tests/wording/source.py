"""The package's source as syntax trees, for the tests that hold all of it to the catalogue."""

import ast
from functools import cache
from pathlib import Path

import cartstudio

PACKAGE = Path(cartstudio.__file__).parent
# By each call that marks a text for translation: how many of its first arguments are texts.
CATALOGUE_CALLS = {"_": 1, "Sentence": 1, "ngettext": 2, "Plural": 2, "pgettext": 2, "npgettext": 3}


@cache
def modules():
    """Each module's syntax tree and lines, by its path within the package."""
    texts = {path: path.read_text("utf-8") for path in sorted(PACKAGE.rglob("*.py"))}
    return {
        path.relative_to(PACKAGE).as_posix(): (ast.parse(text), text.splitlines())
        for path, text in texts.items()
    }


def called(node):
    """The name of the function that a node calls, or None if it is no call."""
    if not isinstance(node, ast.Call):
        return None
    if isinstance(node.func, ast.Attribute):
        return f".{node.func.attr}"
    return getattr(node.func, "id", None)
