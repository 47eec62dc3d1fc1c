"""The task that makes the catalogues, and the messages that it finds in the source."""

from functools import cache
from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

ROOT = Path(__file__).parents[2]

task = SimpleNamespace(**run_path(str(ROOT / "packaging" / "translations.py")))
messages = cache(task.extracted)
