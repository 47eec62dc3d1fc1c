import sys
from pathlib import Path

from cartstudio.compiling.cache import cache_folder
from cartstudio.ui.app import background_compile
from cartstudio.ui.app.background_compile import COMPLETE, start_compiling


def test_it_starts_each_time_until_the_cache_is_complete(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(background_compile, "_COMMAND", [sys.executable, "-c", "exit(7)"])
    assert [start_compiling().wait(60) for _ in range(2)] == [7, 7]
    Path(cache_folder(), COMPLETE).touch()
    assert start_compiling() is None


def test_the_window_does_without_it_if_it_cannot_start(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(background_compile, "_COMMAND", [str(tmp_path / "absent")])
    assert start_compiling() is None
