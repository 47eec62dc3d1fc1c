"""The task that makes the catalogues, and the messages that it finds in the source."""

from functools import cache
from runpy import run_path
from types import SimpleNamespace

from tests.wording.source import PACKAGE

task = SimpleNamespace(**run_path(str(PACKAGE.parent / "packaging" / "translations.py")))
messages = cache(task.extracted)
