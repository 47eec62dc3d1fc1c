"""The parts of the window that are there before any table is."""

from dataclasses import dataclass

from PySide6.QtWidgets import QMainWindow

from cartstudio.ui.base.jobs import Runner
from cartstudio.ui.base.style import Styler
from cartstudio.ui.commands.menus import Menus
from cartstudio.ui.widgets.status import ProblemBar, Status


@dataclass(frozen=True)
class Shell:
    window: QMainWindow
    menus: Menus
    status: Status
    problem: ProblemBar
    styler: Styler
    runner: Runner  # It opens files and grows trees.
