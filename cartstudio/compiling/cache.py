"""Where machine code is kept between runs. Nothing that is wrong there may stop a run."""

import hashlib
import os
import secrets
import shutil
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
    own = here / "__pycache__" / name  # an installer ships its kernels here
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    with suppress(OSError):
        return str(_writable(Path(chosen, name) if chosen else own))
    with suppress(OSError):
        return str(_users_copy(own))
    return None


def _users_copy(own: Path) -> Path:
    """It starts with what was shipped, and is another folder for each release's files."""
    shipped = sorted(own.glob("*"))
    release = zlib.crc32("".join(path.name for path in shipped).encode())
    folder = _writable(Path(platformdirs.user_cache_dir("cartstudio"), f"{own.name}-{release:08x}"))
    with suppress(OSError):
        for path in shipped:
            if not (folder / path.name).exists():
                shutil.copyfile(path, folder / path.name)
    return folder


def _writable(folder: Path) -> Path:
    """On Windows, `tempfile` would try a folder that refuses it two billion times."""
    folder.mkdir(parents=True, exist_ok=True)
    probe = folder / secrets.token_hex(8)
    probe.touch(exist_ok=False)
    probe.unlink()
    return folder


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
