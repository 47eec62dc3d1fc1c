"""Where machine code is kept between runs. Nothing that is wrong there may stop a run."""

import hashlib
import os
import secrets
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import platformdirs


def cache_folder() -> str | None:
    """A writable folder named after every kernel's source.

    numba notices a change only in a function's own file, not in the files of those it calls.
    """
    here = Path(__file__).parent
    files = [*here.glob("*.py"), *here.parent.rglob("kernels/*.py")]
    source = b"".join(path.read_bytes() for path in sorted(files))
    name = f"kernels-{hashlib.sha256(source).hexdigest()[:16]}"
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    for parent in (chosen or here / "__pycache__", platformdirs.user_cache_dir("cartstudio")):
        folder = Path(parent, name)
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            for each in (folder, *folder.glob("*_*")):  # numba's own folders too
                _probe(each)
            return str(folder)
    return None


def _probe(folder: Path) -> None:
    """On Windows, `tempfile` would try a folder that refuses it two billion times."""
    probe = folder / secrets.token_hex(8)
    probe.touch(exist_ok=False)
    probe.unlink()


def seal(files: Iterable[Path]) -> None:
    for path in files:
        if not (mark := _seal_of(path)).exists():
            mark.touch()


def discard_if_damaged(files: list[Path]) -> None:
    """numba checks nothing, and would run damaged code. A kernel's files only hold together."""
    if not all(_seal_of(path).exists() for path in files):
        for path in files:
            path.unlink()


def _seal_of(path: Path) -> Path:
    """An empty file, named after the checksum of one that was written whole."""
    return path.with_name(f"{zlib.crc32(path.name.encode() + path.read_bytes()):08x}.seal")
