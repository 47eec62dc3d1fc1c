"""Tries the setup program under Wine: installs, does the main job, upgrades and uninstalls."""

import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from common import emptied, files_in, require
from setup_exe import PLACE, SETUP
from trial import Trial
from wine import USER, Wine, fresh_wine

from cartstudio import __version__

_LISTING = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\CARTStudio"
_FILE_TYPE = r"HKCU\Software\Classes\CARTStudio.Project"
_KEYS = {
    _LISTING: __version__,
    r"HKCU\Software\Classes\.cart": "CARTStudio.Project",
    _FILE_TYPE: 'cartstudio.exe" "%1"',
}
_HOLD_AND_RUN = """
import subprocess, sys
with open(sys.argv[1], "rb"):
    sys.exit(subprocess.call(sys.argv[2:]))
"""
_PATIENCE = 180  # seconds


class Check:
    def __init__(self, wine: Wine) -> None:
        self.wine = wine
        self.place = wine.home / PLACE
        self.window = self.place / "cartstudio.exe"
        self.own = wine.home / "AppData" / "Local" / "cartstudio"
        self.menu = wine.home / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs"
        self.work = emptied(wine.home / "Mes données")

    def install(self) -> None:
        self.wine.run(SETUP, "/S")
        require((self.menu / "CART Studio.lnk").exists(), "The Start menu has no entry.")
        for key, value in _KEYS.items():
            require(value in self.wine.run("reg", "query", key, "/s"), f"{key} lacks {value}.")
        notices = (self.place / "THIRD-PARTY-NOTICES.txt").read_text(encoding="utf-8")
        require("GNU LESSER GENERAL PUBLIC LICENSE" in notices, "The notices lack Qt's licence.")
        version = f"ProductVersion\0\0{__version__}".encode("utf-16-le")
        for path in (self.window, SETUP):
            found = path.read_bytes().replace(b"\0", b"")
            require(version.replace(b"\0", b"") in found, f"{path.name} has no version details.")

    def use(self) -> None:
        def start(program: str, folder: Path, arguments: list[str]) -> str:
            return self.wine.run(self.place / f"{program}.exe", *arguments, folder=folder)

        Trial(start, self.work).every_method(self.place, self.own)
        paths = (f"C:/{path.relative_to(self.wine.drive)}" for path in files_in(self.wine.home))
        longest = max(map(len, paths))
        print(f"The longest path has {longest} characters, for the user {USER}.")
        require(longest < 260, "That is too long for Windows.")

    def refuse_outputs(self) -> None:
        grow = [r"cartstudio-batch.exe", "grow", "absent.csv", "--target", "y", "-o"]
        path = {"WINEPATH": str(self.place)}
        holding = [self.place / "python.exe", "-c", _HOLD_AND_RUN, "out/rows.xlsx"]
        for command, words in (
            ([*holding, *grow, "out/rows.xlsx"], "close it and try again"),
            ([*grow, "con.txt"], "kept for a device"),
        ):
            said = self.wine.run(*command, folder=self.work, settings=path, status=1)
            require(words in said, f"It said {said!r}, and not {words!r}.")

    def fail_to_start(self) -> None:
        log = self.own / "errors.log"
        for name, words in (
            ("site/PySide6/Qt6Core.dll", "ImportError"),
            ("site/PySide6/plugins/platforms/qwindows.dll", "platform plugin"),
            ("python311.dll", "python311.dll"),
            ("entry.py", "entry.py"),
        ):
            log.unlink(missing_ok=True)
            aside = (self.place / name).rename(self.work / "aside")
            with self._showing("^CART Studio$", self.window):
                require(words in log.read_text("utf-8"), f"Without {name}, the log lacks {words}.")
            aside.rename(self.place / name)

    def upgrade(self) -> None:
        """From a copy that has been used, and is made to look older."""
        stale = self.place / "site" / "cartstudio" / "dropped.py"
        stale.touch()
        self.wine.run("reg", "add", _LISTING, "/v", "DisplayVersion", "/d", "0.1", "/f")
        # Wine 8 ignores a user's own file types.
        for key in ("CARTStudio.Project", ".cart"):
            copy = [rf"{root}\Software\Classes\{key}" for root in ("HKCU", "HKLM")]
            self.wine.run("reg", "copy", *copy, "/s", "/f")
        with self._showing("^tree.*CART Studio", "start", "/unix", self.work / "out" / "tree.cart"):
            for program in (SETUP, self.place / "uninstall.exe"):
                self.wine.run(program, "/S", "_?=C:\\", status=2)
            require(stale.exists(), "Setup went ahead while the program was open.")
        preferences = (self.own / "preferences.ini").read_bytes()
        self.install()
        require(not stale.exists(), "The upgrade left a stale file.")
        require((self.own / "preferences.ini").read_bytes() == preferences, "Preferences changed.")
        said = self.wine.run(self.window, "out/tree.cart", "--self-test", "new", folder=self.work)
        require("earlier: yes" in said, f"After the upgrade, the self-test said {said!r}.")

    def uninstall(self) -> None:
        self.wine.run(self.place / "uninstall.exe", "/S")  # it carries on as a copy of itself
        listing = _LISTING.rpartition("\\")[0]
        _wait(lambda: "CARTStudio" not in self.wine.run("reg", "query", listing), "uninstalling")
        for key in _KEYS:
            self.wine.run("reg", "query", key, status=1)
        require(not self.place.exists(), f"Uninstalling left {files_in(self.place)}.")
        require(not (self.menu / "CART Studio.lnk").exists(), "The Start menu still has its entry.")
        kept = (self.own / "preferences.ini", self.work / "out" / "tree.cart")
        require(all(map(Path.exists, kept)), "Uninstalling removed the user's own files.")

    @contextmanager
    def _showing(self, title: str, *command: object) -> Iterator[None]:
        """Starts a program, and waits for its window."""
        search = ["xdotool", "search", "--onlyvisible", "--name", title]
        with self.wine.start("wine", *command):
            try:
                _wait(lambda: subprocess.run(search, capture_output=True).stdout, title)
                yield
            finally:
                self.wine.stop()
        self.wine.boot()


def _wait(is_done: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + _PATIENCE
    while not is_done():
        require(time.monotonic() < deadline, f"Waited in vain for {what}.")
        time.sleep(0.5)


def main() -> None:
    require(SETUP.exists(), f"There is no {SETUP}; run the task windows first.")
    with fresh_wine() as wine:
        check = Check(wine)
        for step in (
            check.install,
            check.use,
            check.refuse_outputs,
            check.fail_to_start,
            check.upgrade,
            check.uninstall,
        ):
            print(f"== {step.__name__.replace('_', ' ')}", flush=True)
            step()
    print("The setup program works under Wine.")


if __name__ == "__main__":
    main()
