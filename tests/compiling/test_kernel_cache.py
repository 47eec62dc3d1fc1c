"""Whatever has happened to the cache of machine code, a kernel gives its answer."""

import errno
import os
import shutil
from pathlib import Path

import pytest

from cartstudio.compiling import cache, jit


def double(number):
    return 2 * number


def run():
    """As a new process would. True if the machine code came from the cache."""
    kernel = jit.kernel(double)
    assert kernel(21) == 42
    return bool(kernel.stats.cache_hits)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(jit, "CACHE_FOLDER", str(tmp_path))
    assert not run()
    assert run()
    return next(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda old: old[: len(old) // 2], lambda old: old[:99] + bytes(50) + old[149:]],
    ids=["empty", "cut", "zeroed"],
)
def test_a_damaged_file_is_compiled_afresh_and_kept_again(folder, suffix, damage):
    path = next(folder.glob(f"*.{suffix}"))
    path.write_bytes(damage(path.read_bytes()))
    assert not run()
    assert run()


def test_a_file_that_can_be_neither_read_nor_removed_is_done_without(folder):
    path = next(folder.glob("*.nbi"))
    path.unlink()
    path.mkdir()
    assert not run()


def test_a_full_disk_only_means_that_nothing_is_kept(folder, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    shutil.rmtree(folder)
    monkeypatch.setattr(os, "replace", refuse)
    assert not run()
    assert not run()


def test_a_folder_that_cannot_be_written_is_passed_over(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "first"))
    monkeypatch.setattr(cache.platformdirs, "user_cache_dir", lambda _: tmp_path / "second")
    for name in ("first", "second"):
        chosen = Path(cache.cache_folder())
        assert chosen.parent.name == name
        (chosen / "kernels_0").touch()  # where numba wants a folder
    assert cache.cache_folder() is None
