"""Whatever has happened to the cache of machine code, a kernel gives its answer."""

import errno
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from numba.core.codegen import JITCodeLibrary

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
    return tmp_path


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
    folder.mkdir()
    monkeypatch.setattr(os, "replace", refuse)
    assert not run()
    assert not run()


def test_a_kernel_made_by_a_function_is_checked_too(folder):
    def triple(number):
        return 3 * number

    triple.__qualname__ = "made_to_triple"
    assert jit.kernel(triple)(2) == 6
    (path,) = folder.glob("*made_to_triple*.nbc")
    path.write_bytes(path.read_bytes() + b"damage")
    again = jit.kernel(triple)
    assert again(2) == 6
    assert not again.stats.cache_hits


def test_a_helper_gets_machine_code_only_within_its_kernel(folder, monkeypatch):
    """This fails if a new numba passes over `helper_library`, which slows compiling."""
    made = []
    finalize = JITCodeLibrary._finalize_specific

    def note(library):
        made.extend(
            each.name for each in library._final_module.functions if not each.is_declaration
        )
        finalize(library)

    @jit.helper
    def halve(number):
        return number // 2

    def quarter(number):
        return halve(halve(number))

    monkeypatch.setattr(JITCodeLibrary, "_finalize_specific", note)
    assert jit.kernel(quarter)(12) == 3
    assert any("quarter" in name for name in made)
    assert not any("halve" in name for name in made)


def test_the_cache_serves_from_another_folder(folder, tmp_path_factory, monkeypatch):
    moved = shutil.copytree(folder, tmp_path_factory.mktemp("elsewhere") / "cache")
    shutil.rmtree(folder)
    monkeypatch.setattr(jit, "CACHE_FOLDER", str(moved))
    assert run()


def test_no_folder_is_tried_through_tempfile(folder, monkeypatch):
    """On Windows it would try one that refuses it two billion times."""
    tries = []
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **where: tries.append(where))
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(folder))
    monkeypatch.setattr(jit, "CACHE_FOLDER", cache.cache_folder())
    assert not run()
    assert run()
    assert tries == []


@pytest.fixture
def refusing(tmp_path, monkeypatch):
    """The folders that cannot be written. The program's own, and the user's, are new."""
    folders = []
    probe = cache._writable

    def refuse(folder):
        if folder in folders:
            raise PermissionError
        return probe(folder)

    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "program" / "cache.py"))
    monkeypatch.setattr(cache.platformdirs, "user_cache_dir", lambda _: tmp_path / "user")
    monkeypatch.setattr(cache, "_writable", refuse)
    return folders


def test_a_folder_that_cannot_be_written_is_passed_over(refusing, tmp_path):
    for name in ("program", "user"):
        refusing.append(Path(cache.cache_folder()))
        assert refusing[-1].is_relative_to(tmp_path / name)
    assert cache.cache_folder() is None


def test_kernels_shipped_in_a_folder_that_cannot_be_written_are_used(refusing, monkeypatch):
    shipped = cache.cache_folder()
    monkeypatch.setattr(jit, "CACHE_FOLDER", shipped)
    assert not run()
    refusing.append(Path(shipped))
    monkeypatch.setattr(jit, "CACHE_FOLDER", cache.cache_folder())
    assert shipped != jit.CACHE_FOLDER
    assert run()
