"""Code asks an outcome to do its part, and only a few files test which kind they have."""

import ast
import re

import pytest

from tests.wording.source import modules

# numba compiles the kernels apart for each engine, by whether the residuals are None. They are the
# two engines themselves, which every kind of outcome shares, so a new kind adds no fork to them.
KERNELS = "tree/growing/kernels/"

ALLOWED = {
    "tree/core/target.py",  # It picks the outcome,
    "wording/outcomes/__init__.py",  # this picks its words,
    "diagram/looks/__init__.py",  # and this its colours.
    "tree/growing/sorting.py",  # It makes the buffers that tell the kernels which engine to be.
    "tree/outcomes/number.py",  # It checks its own parts of a project file.
    "project/file/version_2_sizes.py",  # Version 2 had just these two kinds.
    "ui/commands/target_choice.py",  # It offers the kinds,
    "ui/pages/data/sketch.py",  # this says which one a column would be,
    "ui/state/loading.py",  # and this drops the settings that a new target cannot have.
}

_KINDS_OWN_CLASS = re.compile(
    r"\b(Class|ClassNode|Derived|Effect|Mean|Number|Ordered|Scale|Survival|Event)(Value|Score|Words|Look|Outcome)\b"
    r"|\b(Residuals|RankedRows|ScoredRows|UnseenArms|(Log|Squared)Loss)\b"
    r"|\b(Classification|Effect|Regression|Survival)Engine\b"
)
# Each of these is empty, or None, for just one kind.
_TELLING = re.compile(
    r"(data|rows|context)\.outcomes|.*\.(moments|quantiles|residuals)|.*look\.scale"
    r"|.*target\.(column|labels)|.*(target|outcome|look|value)\.classes|.*\.saved_names"
)


def forks_in(module):
    """The text of each test of the kind. An assertion forks nothing, so it does not count."""
    asserted = {
        id(each) for node in ast.walk(module) if type(node) is ast.Assert for each in ast.walk(node)
    }
    nodes = (node for node in ast.walk(module) if id(node) not in asserted)
    return [ast.unparse(node) for node in nodes if _asks(node)]


def _asks(node):
    match node:
        case ast.Attribute(attr="is_number") | ast.Call(func=ast.Name(id="is_regression")):
            return True
        case ast.Call(func=ast.Name(id="isinstance"), args=[_, kinds]):
            return bool(_KINDS_OWN_CLASS.search(ast.unparse(kinds)))
        case ast.MatchClass(cls=kind):
            return bool(_KINDS_OWN_CLASS.search(ast.unparse(kind)))
        case ast.Subscript(slice=key) | ast.Match(subject=key):
            return ast.unparse(key).endswith("outcome.kind")
        case ast.Compare(left=left, comparators=[right]):
            is_kind = "outcome.kind" in ast.unparse(node) or ast.unparse(left).endswith(".engine")
            return is_kind or (ast.unparse(right) in ("None", "0", "()") and _tells(left))
        case ast.If(test=test) | ast.IfExp(test=test) | ast.UnaryOp(op=ast.Not(), operand=test):
            return _tells(test)
        case ast.BoolOp(values=values):
            return any(map(_tells, values))
    return False


def _tells(node):
    match node:
        case ast.NamedExpr(value=inner) | ast.Call(func=ast.Name(id="len" | "bool"), args=[inner]):
            return _tells(inner)
    is_named = isinstance(node, ast.Attribute)
    return is_named and bool(
        _TELLING.fullmatch(re.sub(r"^.*\.(?=(data|rows)\.)", "", ast.unparse(node)))
    )


def test_fewer_than_ten_files_test_the_kind_of_outcome():
    asking = {
        path: found
        for path, (module, _) in modules().items()
        if not path.startswith(KERNELS) and (found := forks_in(module))
    }
    assert {path: found for path, found in asking.items() if path not in ALLOWED} == {}
    assert asking.keys() == ALLOWED
    assert len(ALLOWED) < 10


@pytest.mark.parametrize(
    "disguise",
    [
        "tree.schema.target.is_number",
        "self.data.outcomes is None",
        "isinstance(value, MeanValue)",
        "a if look.scale else b",
        "target.column or other",
        "not tree.outcome.classes",
        "len(target.classes) > 0",
        "tree.quantiles is not None",
        "tree.outcome.kind == 'number'",
        "WORDS[tree.outcome.kind]",
    ],
)
def test_a_disguised_test_is_counted(disguise):
    assert forks_in(ast.parse(disguise))
