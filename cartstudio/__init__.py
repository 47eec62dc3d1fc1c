"""CART Studio: classification trees you can read, trust, question and put on a slide."""

from importlib import import_module
from typing import TYPE_CHECKING

from cartstudio.errors import CartStudioError

if TYPE_CHECKING:
    from cartstudio.data.reading import read_table
    from cartstudio.tree.core.settings import Settings
    from cartstudio.tree.fitting import grow
    from cartstudio.wording.drift import check
    from cartstudio.wording.segments import segments

__version__ = "3.0.0"
# Not translated: these are Python names.
__all__ = ["CartStudioError", "Settings", "check", "grow", "read_table", "segments"]

# Loaded on first use, so that the window can paint before pandas and numba are imported.
_HOMES = {  # Not translated: these are Python names.
    "read_table": "data.reading",
    "grow": "tree.fitting",
    "Settings": "tree.core.settings",
    "check": "wording.drift",
    "segments": "wording.segments",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'cartstudio' has no attribute {name!r}")
    return getattr(import_module(f"cartstudio.{_HOMES[name]}"), name)
