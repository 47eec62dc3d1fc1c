"""Runs the tests on the Windows build under Wine. Any arguments go to pytest."""

import os
import shutil
import subprocess
import sys

from common import BUILD, RESOURCES, ROOT
from entry import PROCESSOR
from recipe import WINDOWS
from setup_exe import build
from wine import fresh_wine


def main() -> int:
    with fresh_wine() as wine:
        program, checkout = BUILD / "windows" / "for-tests", wine.drive / "checkout"
        build(program, wine, for_tests=True)
        # Some tests set Python's environment variables, which the path file would shut out.
        (program / WINDOWS.path_file).unlink()
        site = WINDOWS.site(program).rename(program / "Lib" / "site-packages")
        unwanted = shutil.ignore_patterns(".*", "__pycache__", "build", "dist", "cartstudio*")
        shutil.copytree(ROOT, checkout, ignore=unwanted)
        (checkout / "cartstudio").symlink_to(site / "cartstudio")
        settings = PROCESSOR | {"WINEQT_QPA_FONTDIR": f"Z:{RESOURCES / 'fonts'}"}
        if shared := os.environ.get("CARTSTUDIO_SHARED"):
            settings["CARTSTUDIO_SHARED"] = f"Z:{shared}"
        command = ["wine", program / "python.exe", "-u", "-m", "pytest", "--timeout=600"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with wine.start(*command, *sys.argv[1:], cwd=checkout, settings=settings, **pipes) as tests:
            for line in tests.stdout:
                print(line.decode(errors="replace").rstrip(), flush=True)
        return tests.returncode


if __name__ == "__main__":
    sys.exit(main())
