"""Finds text for the user that does not pass through the catalogue, or is built from fragments.

`python -m tests.wording.bypasses data/readers` lists what it finds in the modules under a path.
"""

import ast
import re
import sys

from tests.wording.source import CATALOGUE_CALLS, called, modules

# A comment that starts so, on or just above a statement, says why its text is not for reading.
EXCUSE = "# Not translated"
# These take text that only a programmer or a machine reads.
_NOT_SHOWN = {
    *("ValueError", "KeyError", "TypeError", "AttributeError", "RuntimeError", "Damaged"),
    *(".compile", ".fullmatch", ".search", ".match", ".sub", ".findall", ".finditer"),
    *("TypeVar", "require", "cast", ".strftime", "import_module", "getattr", "hasattr"),
}
_PROSE = re.compile(r"[A-Za-z]{2,},? [a-z]{2,}|^[A-Z][a-z]{2,}[.…:]?$|^[A-Z][a-z]+ | [a-z]{2,} ")
_SQL = re.compile(r"\b(CASE|WHEN|THEN|ELSE|SELECT|FROM|AS|AND|OR|NOT|IS NULL|IN)\b|[A-Z]{4,}\(")
_MARKUP = re.compile(r'</?[a-z]+[ :/>]|[A-Za-z]="|//p:|[a-z]: [^ ]+px')
_KEYS = (
    "not in",
    "held-out rows",
    "test file",
    "measuring half",
)  # These names of things in the code read like prose.
_WORD_BESIDE_A_VALUE = re.compile(r"^,? [a-z]{2,}|[A-Za-z]{2,}:? $")


def bypasses(tree, lines):
    """Each fault as its line number and a description."""
    found = []

    def visit(node, parent):
        if _is_exempt(node, lines):
            return
        types = getattr(node, "annotation", None), getattr(node, "returns", None)
        children = [child for child in ast.iter_child_nodes(node) if child not in types]
        if (name := called(node)) in CATALOGUE_CALLS:
            texts = node.args[: CATALOGUE_CALLS[name]]
            if isinstance(parent, ast.BinOp | ast.FormattedValue | ast.AugAssign):
                found.append((node.lineno, "a message is used as a fragment"))
            if not all(isinstance(text, ast.Constant) for text in texts):
                found.append((node.lineno, "Babel cannot see a text that is worked out"))
            children = [child for child in children if child not in texts]
        elif _is_prose(node, parent):
            found.append((node.lineno, repr(node.value[:60])))
        for child in children:
            visit(child, node)

    visit(tree, None)
    return found


def _is_exempt(node, lines):
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    is_type = isinstance(node, ast.Subscript) and getattr(node.value, "id", "") == "Literal"
    if is_docstring or is_type or isinstance(node, ast.Assert) or called(node) in _NOT_SHOWN:
        return True
    if not isinstance(node, ast.stmt):
        return False
    own = lines[node.lineno - 1]
    above = lines[node.lineno - 2].strip()
    return EXCUSE in own or above.startswith(EXCUSE)


def _is_prose(node, parent):
    if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        return False
    pieces = parent.values if isinstance(parent, ast.JoinedStr) else [node]
    if node.value in _KEYS:
        return False
    texts = [each.value for each in pieces if isinstance(each, ast.Constant)]
    if any(_SQL.search(text) or _MARKUP.search(text) for text in texts):
        return False
    is_joined = isinstance(parent, ast.JoinedStr | ast.BinOp | ast.AugAssign)
    return bool(
        _PROSE.search(node.value) or (is_joined and _WORD_BESIDE_A_VALUE.search(node.value))
    )


if __name__ == "__main__":
    for path, module in modules().items():
        if path.startswith(tuple(sys.argv[1:]) or ""):
            for line, fault in bypasses(*module):
                print(f"cartstudio/{path}:{line}: {fault}")
