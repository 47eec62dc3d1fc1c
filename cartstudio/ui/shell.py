"""The parts of the window that are there before any table is."""

from dataclasses import dataclass

from PySide6.QtWidgets import QMainWindow

from cartstudio.ui.jobs import Runner
from cartstudio.ui.menus import Menus
from cartstudio.ui.status import ProblemBar, StatusBar
from cartstudio.ui.style import Styler


@dataclass(frozen=True)
class Shell:
    window: QMainWindow
    menus: Menus
    status: StatusBar
    problem: ProblemBar
    styler: Styler
    runner: Runner  # opens and grows
