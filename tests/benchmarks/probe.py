"""Runs the real program, works it from inside, and prints what it timed."""

import json
import os
import statistics
import sys
import threading
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from cartstudio.tree.core.settings import Settings
from cartstudio.ui import launch
from cartstudio.ui.app.window import MainWindow
from cartstudio.ui.base.jobs import Runner
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.samples import PENGUINS, SAMPLES
from tests.benchmarks.process import peak_gigabytes, status, threads

LEFT = Qt.MouseButton.LeftButton


class Probe(QObject):
    def __init__(self, window):
        super().__init__(window)
        self.window, self.painted = window, None
        self._pause, self._beat = 0.0, time.perf_counter()
        window.installEventFilter(self)
        heart = QTimer(self, interval=2)
        heart.timeout.connect(self._tick)
        heart.start()

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.painted = time.time()
            watched.removeEventFilter(self)
        return False

    def _tick(self):
        now = time.perf_counter()
        self._pause, self._beat = max(self._pause, now - self._beat), now

    def longest_pause(self):
        """In milliseconds, since this was last asked."""
        self._tick()
        pause, self._pause = self._pause, 0.0
        return 1000 * pause

    def wait(self, condition=None):
        condition = condition or (lambda: not any(r.job for r in self.runners))
        loop, timer = QEventLoop(), QTimer(interval=3)
        timer.timeout.connect(lambda: condition() and loop.quit())
        self.runners = self.window.findChildren(Runner)
        timer.start()
        loop.exec()
        QApplication.processEvents()

    def frames(self, act, count=40):
        """The median milliseconds to act and repaint."""
        times = []
        for number in range(count):
            start = time.perf_counter()
            act(number)
            for _ in range(3):  # a scene's change takes two rounds to become a repaint
                QApplication.processEvents()
            times.append(time.perf_counter() - start)
        return 1000 * statistics.median(times)

    def sample(self):
        launched = float(os.environ["LAUNCHED"])
        self.wait(lambda: self.painted)
        self.longest_pause()
        self.window.open(PENGUINS)
        self.wait(self.window.status.summary.text)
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
            self.window.open(SAMPLES[2 + number % 2].path)
            self.wait()
            self.window.workspace.state.place({})
        after = used()
        return {"megabytes": after[0] - before[0], "threads": after[1] - before[1]}

    def large(self, path):
        self.window.resize(1400, 900)  # with no display, the screen is smaller than anyone's
        self.wait(lambda: self.painted)
        self.wait(lambda: self.window.findChildren(Runner)[1:])
        self.wait()
        self.longest_pause()
        start = time.perf_counter()
        self.window.open(Path(path), "y")
        self.wait(self.window.status.summary.text)
        first = time.perf_counter() - start
        self.wait()
        memory = peak_gigabytes()
        opening = [first, time.perf_counter() - start, memory, self.longest_pause()]
        self.window.workspace.files.safety_copy.keep = lambda *_: None  # saving is timed below
        return [
            *opening,
            *self._steps(),
            *self._gestures(),
            *self._jobs(Path(path)),
            self._number_step(),
        ]

    def _step(self):
        """The sizes on either side of the usual one, a step at a time."""
        slider = self.window.workspace.toolbar.slider
        usual = slider.value()
        first = max(min(usual - 5, slider.maximum() - 10), 0)
        assert slider.maximum() >= 10
        milliseconds = self.frames(lambda n: slider.setValue(first + n), 10)
        slider.setValue(usual)
        self.wait()
        return milliseconds

    def _show_tab(self, name):
        tabs = self.window.workspace.tabs
        tabs.setCurrentIndex([tabs.tabText(at) for at in range(tabs.count())].index(name))
        self.wait()

    def _steps(self):
        space = self.window.workspace
        self._show_tab("Accuracy")
        accuracy = self._step()
        self._show_tab("Segments")
        segments = self._step()
        space.state.show_slice(True)
        sliced = self._step()
        space.state.show_slice(False)
        cutting = self.frames(lambda n: space.document.flag_share((n + 1) / 20, None), 10)
        return segments, accuracy, sliced, cutting

    def _number_step(self):
        from cartstudio.ui.state.loading import with_target

        document = self.window.workspace.document
        some = document.recipe.table.frame.head(5000).drop(columns="y")
        predictable = some.corr().abs().sum().idxmax()
        recipe = replace(document.recipe, settings=Settings())
        document.regrow("Predict a number", with_target(recipe, predictable))
        self.wait()
        assert document.project.tree.schema.target.is_number
        return self._step()

    def _gestures(self):
        space = self.window.workspace
        state, view, plot, slider = (
            space.state,
            space.tree_pane.view,
            space.plot_pane.plot,
            space.toolbar.slider,
        )
        usual = space.document.project
        space.document.change_settings("Grow in full", Settings(prune="none"))
        self.wait()
        sizes = state.project.growth.model.sequence
        assert state.project.tree.size > 100_000
        state.unfold_all()
        view.look_at(view.item.rect_of(int(state.project.tree.leaves[20_000])).center(), 0.5)
        panning = self.frames(lambda n: view.pan_by(QPointF(40, -10)))
        zooming = self.frames(lambda n: view.zoom_by(0.75 if n < 30 else 1.33), 60)
        state.fold_to_fit()
        view.fit()

        def drag(number):
            point, surface = QPointF(120 + 5 * number, 100 + 4 * number), plot.viewport()
            kind = QEvent.Type.MouseMove if number else QEvent.Type.MouseButtonPress
            modifier = Qt.KeyboardModifier.NoModifier
            QApplication.sendEvent(
                surface, QMouseEvent(kind, point, surface.mapToGlobal(point), LEFT, LEFT, modifier)
            )

        space.plot_pane.gestures._boundary_near = lambda _: None  # it is the record that is dragged
        dragging = self.frames(drag)
        moving = self.frames(lambda n: plot.box.scaleBy((0.97, 0.97)))
        plot.show_all()
        state.set(is_traced=False)
        upper = state.replay_order()[1:8].tolist()
        selecting = self.frames(lambda n: state.select(Node(state.project.tree, upper[n % 7])), 14)
        state.select(None)
        slider.setValue(int((2 * sizes.leaves - 1 < 4000).sum()))
        state.unfold_all()
        drawing = self.frames(lambda n: state.set(sideways=n % 2 == 0), 10)
        state.set(sideways=None)
        state.fold_to_fit()
        while space.document.project is not usual:
            space.document.undo()
        return panning, zooming, dragging, moving, selecting, drawing

    def _jobs(self, path):
        from cartstudio.export.formats import export
        from cartstudio.export.options import ExportOptions
        from cartstudio.export.rows.classifying import classify_file
        from cartstudio.export.rows.writing import write_rows

        space = self.window.workspace
        document, state = space.document, space.state

        def pause_over(*actions):
            longest = 0
            for action in actions:
                self.wait()
                self.longest_pause()
                action()
                self.wait()
                self.wait()
                longest = max(longest, pause := self.longest_pause())
                print(
                    f"{pause:5.0f} ms  {action}"[:150], file=sys.stderr
                ) if "VERBOSE" in os.environ else None
            return longest

        state.select(Node(state.project.tree, 1))
        tabs = pause_over(*(partial(space.tabs.setCurrentIndex, at) for at in (1, 2, 3, 4, 5, 0)))
        shallow = replace(document.recipe.settings, max_depth=9)
        editing = pause_over(
            space.edits.prune.trigger,
            space.edits.grow_on.trigger,
            document.undo,
            document.undo,
            partial(document.change_settings, "Regrow", shallow),
        )
        project, write = state.project, partial(space.exports.output.write, "")
        options = ExportOptions(scope="whole")
        writers = [
            partial(
                write, partial(export, project, state.view, path.with_name(f"out{suffix}"), options)
            )
            for suffix in (
                ".cart",
                ".svg",
                ".png",
                ".pdf",
                ".pptx",
                ".html",
                ".xlsx",
                ".sql",
                ".txt",
            )
        ]

        def classify(job):
            write_rows(
                classify_file(project, path, progress=job).frame, path.with_name("out.csv"), [], job
            )

        writing = pause_over(*writers, partial(write, classify))
        delays = []
        for wait in (0.1, 0.3, 0.6, 1.5, 3):
            document.change_settings(
                "Regrow", replace(shallow, max_depth=None, seed=len(delays) + 1)
            )
            self.wait(partial(lambda end: time.time() > end, time.time() + wait))
            start = time.perf_counter()
            self.window.status.cancel_work()
            self.wait(lambda: not any(thread.name == "job" for thread in threading.enumerate()))
            delays.append(1000 * (time.perf_counter() - start))
        return tabs, editing, writing, max(delays)


def run(window, task, arguments):
    code = 1
    try:
        print(json.dumps(getattr(window.findChild(Probe), task)(*arguments)), flush=True)
        code = 0
    except Exception:
        sys.__excepthook__(*sys.exc_info())
    os._exit(code)


if __name__ == "__main__":
    task, *arguments = sys.argv[1:]
    del sys.argv[1:]

    def show(window):
        Probe(window)
        super(MainWindow, window).show()
        QTimer.singleShot(0, lambda: run(window, task, arguments))

    MainWindow.show = show
    launch.main()
