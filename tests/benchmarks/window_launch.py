"""Starts the window with the command's own arguments, and prints the seconds to a painted tree.

Unlike the probe, it imports nothing ahead of the program.
"""

import os
import time

from PySide6.QtCore import QTimer

from cartstudio.ui import launch
from cartstudio.ui.app.window import MainWindow
from tests.benchmarks.process import leave


def report_once_shown(window):
    if window.workspace is not None and window.workspace.pages.tree.isVisible():
        window.repaint()
        print(time.time() - float(os.environ["LAUNCHED"]), flush=True)
        leave(0)


def show(window):
    window.resize(1366, 768)
    super(MainWindow, window).show()
    timer = QTimer(window, interval=5)
    timer.timeout.connect(lambda: report_once_shown(window))
    timer.start()


if __name__ == "__main__":
    MainWindow.show = show
    launch.main()
