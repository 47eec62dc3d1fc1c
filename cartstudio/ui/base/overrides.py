"""No exception may leave a Python method that Qt calls.

PySide rewords such an exception as if it were an object. Before Python 3.12, one that C code raised
(numpy's IndexError, say) is still only its text, so PySide reads stray memory and the process dies.
Any other is held back, and raised from whichever call into Qt returns next.
"""

import sys
from collections.abc import Callable
from functools import cache, wraps
from inspect import getattr_static
from types import FunctionType
from typing import Any

from shiboken6 import Shiboken


@cache
def guard_overrides() -> None:
    """Cover every subclass of a Qt class, pyqtgraph's too, whether it exists yet or not."""
    Shiboken.Object.__init_subclass__ = classmethod(_guard_class)  # type: ignore[assignment]
    waiting: list[type] = [Shiboken.Object]
    while waiting:
        kind = waiting.pop()
        waiting += kind.__subclasses__()
        if not _is_from_qt(kind):
            _guard_class(kind)


# Not translated: these are the names of packages.
def _is_from_qt(kind: type) -> bool:
    return kind.__module__.startswith(("PySide6", "Shiboken"))


def _guard_class(kind: type) -> None:
    bases = kind.__mro__[:-1]
    written = {name for base in bases if not _is_from_qt(base) for name in vars(base)}
    inherited = (vars(base).keys() & written for base in bases if _is_from_qt(base))
    for name in set[str]().union(*inherited):
        method = getattr_static(kind, name)
        is_override = isinstance(method, FunctionType) and not name.startswith("__")
        if is_override and not hasattr(method, "is_guarded"):
            setattr(kind, name, _guarded(method))


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return method(*arguments, **keywords)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return None  # PySide gives Qt the default of whatever type is due.

    vars(call)["is_guarded"] = True
    return call
