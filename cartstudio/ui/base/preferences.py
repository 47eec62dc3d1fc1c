"""What is remembered between runs. If it cannot be stored, the program works without it."""

from pathlib import Path

from PySide6.QtCore import QSettings

from cartstudio.ui.base.own_files import own_folder

_MOST_RECENT = 8


def preferences() -> QSettings:
    return QSettings(str(own_folder() / "preferences.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    names = preferences().value("recent", [], list)
    return [Path(str(name)) for name in names] if isinstance(names, list) else []


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    preferences().setValue("recent", [str(each) for each in paths][:_MOST_RECENT])
