"""Runs the real program, works it from inside, and prints what it timed."""

import json
import os
import sys
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from cartstudio.ui import launch
from cartstudio.ui.app.window import MainWindow
from cartstudio.ui.state.samples import PENGUINS, SAMPLES, NewDrawing
from tests.benchmarks.large_table import LargeTableProbe
from tests.benchmarks.process import leave, status, threads


class Probe(LargeTableProbe):
    """Each public method is a task that can be named on the command line."""

    def sample(self):
        launched = float(os.environ["LAUNCHED"])
        self.wait(lambda: self.painted)
        self.longest_pause()
        self.window.open(PENGUINS)
        self.wait(self.shows_tree)
        return {
            "painted": self.painted - launched,
            "tree": time.time() - launched,
            "pause": self.longest_pause(),
        }

    def again(self):
        def used():
            self.wait(partial(lambda end: time.time() > end, time.time() + 1))  # for threads to end
            return status("VmRSS") / 1000, threads()

        for number in range(220):
            if number == 20:
                before = used()
            sample = SAMPLES[-3 + number % 2]
            self.window.open(sample.path, sample.target)
            self.wait()
            self.window.workspace.state.place({})
        after = used()
        return {"megabytes": after[0] - before[0], "threads": after[1] - before[1]}

    def asking(self, path):
        """Open a file as a user does, with no target, and then choose one."""
        self.get_ready()
        start = time.perf_counter()
        self.window.open(Path(path))
        self.wait(lambda: self.window.workspace and self.window.workspace.isVisible())
        found = {"question": time.perf_counter() - start}
        self.wait()
        start = time.perf_counter()
        self.window.workspace.question.targets.chosen.emit("y")
        self.wait(self.shows_tree)
        found["chosen"] = time.perf_counter() - start
        self.wait()
        return found | {"asking pause": self.longest_pause()}

    def drawing(self):
        self.get_ready()
        self.window.open(NewDrawing())
        self.wait(self.shows_tree)
        self.wait()

        def add_point(number):
            shape = Qt.Key.Key_1 if number % 2 else Qt.Key.Key_2
            QTest.keyClick(self.tree_page.plot_side.plot_pane.plot, shape)
            self.click(number)

        milliseconds = self.frames(add_point, 60)
        assert len(self.window.workspace.document.table.frame) > 50
        return {"drawing": milliseconds}


def run(window, task, arguments):
    code = 1
    try:
        print(json.dumps(getattr(window.findChild(Probe), task)(*arguments)), flush=True)
        code = 0
    except Exception:
        sys.__excepthook__(*sys.exc_info())
    leave(code)


if __name__ == "__main__":
    task, *arguments = sys.argv[1:]
    del sys.argv[1:]

    def show(window):
        Probe(window)
        super(MainWindow, window).show()
        QTimer.singleShot(0, lambda: run(window, task, arguments))

    MainWindow.show = show
    launch.main()
