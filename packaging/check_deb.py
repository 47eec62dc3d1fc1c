"""Tries the package as a user who cannot write to it. It is installed under a scratch root."""

import os
import re
import tempfile
from pathlib import Path

from common import emptied, files_in, own_screen, require, run
from deb import PACKAGE, PLACE
from pruning import binaries_in, libraries_needed_by
from trial import Trial, starter

_AS_NOBODY = ("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups")


def main() -> None:
    require(PACKAGE.exists(), f"There is no {PACKAGE}; run the task deb first.")
    with tempfile.TemporaryDirectory() as name, own_screen():
        scratch = Path(name)
        root, home, work = (emptied(scratch / each) for each in ("root", "home", "work"))
        dpkg = ["dpkg", f"--root={root}", f"--log={scratch}/log", "--force-depends,not-root"]
        run(*dpkg, "--install", PACKAGE)
        _check_dependencies(root / PLACE)
        run("chmod", "a+rwx", scratch, home, work)
        run("chmod", "-R", "a-w", root / PLACE)
        start = starter(root / "usr" / "bin", home, *(_AS_NOBODY if os.geteuid() == 0 else ()))
        Trial(start, work).every_method(root, home)
        run("chmod", "-R", "u+w", root / PLACE)
        run(*dpkg, "--purge", "cartstudio")
        left = [path for top in ("opt", "usr") for path in files_in(root / top)]
        require(not left, f"Removing the package left {left}.")
    print("The package works.")


def _check_dependencies(folder: Path) -> None:
    """Each library that it takes from the system must come with what the package asks for."""
    binaries = binaries_in(folder)
    optional = re.compile("wayland|wlshell|cups")  # these plugins' libraries are only recommended
    needed = {
        name
        for path in binaries
        if not optional.search(path.relative_to(folder).as_posix().lower())
        for name in libraries_needed_by(path)
    } - {path.name.lower() for path in binaries}
    depends = re.sub(r"\(.*?\)|,", "", run("dpkg-deb", "--field", PACKAGE, "Depends")).split()
    kinds = ("recommends", "suggests", "conflicts", "breaks", "replaces", "enhances")
    options = ["--recurse", "--installed", *(f"--no-{kind}" for kind in kinds)]
    packages = re.findall(r"^\w\S*", run("apt-cache", "depends", *options, *depends), re.MULTILINE)
    lists = (
        path for name in packages for path in Path("/var/lib/dpkg/info").glob(f"{name}:*.list")
    )
    provided = {Path(line).name.lower() for path in lists for line in path.read_text().splitlines()}
    require(needed <= provided, f"The package's dependencies lack {sorted(needed - provided)}.")


if __name__ == "__main__":
    main()
