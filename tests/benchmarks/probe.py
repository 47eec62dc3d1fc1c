"""Runs the real program, works it from inside, and prints what it timed."""

import json
import os
import signal
import statistics
import sys
import threading
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from cartstudio.tree.core.settings import Settings
from cartstudio.ui import launch
from cartstudio.ui.app.window import MainWindow
from cartstudio.ui.base.jobs import Runner
from cartstudio.ui.state.node import Node
from cartstudio.ui.state.page_name import PageName
from cartstudio.ui.state.samples import PENGUINS, SAMPLES, NewDrawing
from tests.benchmarks.process import children, peak_gigabytes, status, threads

LEFT = Qt.MouseButton.LeftButton
PRESS = QEvent.Type.MouseButtonPress
MOVE = QEvent.Type.MouseMove
RELEASE = QEvent.Type.MouseButtonRelease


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

    @property
    def _tree_page(self):
        return self.window.workspace.pages.tree

    def _shows_tree(self):
        return self.window.workspace is not None and self._tree_page.isVisible()

    def _point(self, kind, across, down):
        """Use the mouse in the plot, at these fractions of its width and height."""
        surface = self._tree_page.plot_side.plot_pane.plot.viewport()
        point = QPointF(across * surface.width(), down * surface.height())
        held = Qt.MouseButton.NoButton if kind == RELEASE else LEFT
        modifier = Qt.KeyboardModifier.NoModifier
        event = QMouseEvent(kind, point, surface.mapToGlobal(point), LEFT, held, modifier)
        QApplication.sendEvent(surface, event)

    def _click(self, number):
        """Successive clicks are scattered over the plot."""
        place = 0.2 + 0.7 * (number * 0.618 % 1), 0.1 + 0.7 * (number * 0.414 % 1)
        self._point(PRESS, *place)
        self._point(RELEASE, *place)

    def sample(self):
        launched = float(os.environ["LAUNCHED"])
        self.wait(lambda: self.painted)
        self.longest_pause()
        self.window.open(PENGUINS)
        self.wait(self._shows_tree)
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

    def _get_ready(self):
        self.window.resize(1366, 768)  # with no display, the screen is smaller than anyone's
        self.wait(lambda: self.painted)
        self.wait(lambda: self.window.findChildren(Runner)[1:])
        self.wait()
        self.longest_pause()

    def asking(self, path):
        """Open a file as a user does, with no target, and then choose one."""
        self._get_ready()
        start = time.perf_counter()
        self.window.open(Path(path))
        self.wait(lambda: self.window.workspace and self.window.workspace.isVisible())
        found = {"question": time.perf_counter() - start}
        self.wait()
        start = time.perf_counter()
        self.window.workspace.question.targets.chosen.emit("y")
        self.wait(self._shows_tree)
        found["chosen"] = time.perf_counter() - start
        self.wait()
        return found | {"asking pause": self.longest_pause()}

    def drawing(self):
        self._get_ready()
        self.window.open(NewDrawing())
        self.wait(self._shows_tree)
        self.wait()

        def add_point(number):
            shape = Qt.Key.Key_1 if number % 2 else Qt.Key.Key_2
            QTest.keyClick(self._tree_page.plot_side.plot_pane.plot, shape)
            self._click(number)

        milliseconds = self.frames(add_point, 60)
        assert len(self.window.workspace.document.table.frame) > 50
        return {"drawing": milliseconds}

    def large(self, path):
        self._get_ready()
        start = time.perf_counter()
        self.window.open(Path(path), "y")
        self.wait(self._shows_tree)
        first = time.perf_counter() - start
        self.wait()
        found = {
            "first tree": first,
            "checked tree": time.perf_counter() - start,
            "memory": peak_gigabytes(),
            "opening pause": self.longest_pause(),
        }
        self.window.workspace.files.safety_copy.keep = lambda *_: None  # saving is timed below
        for measure in (self._pages, self._steps, self._clicks, self._cut_drag, self._huge_tree):
            found |= measure()
        return found | self._jobs(Path(path)) | {"number step": self._number_step()}

    def _open_page(self, name):
        self.window.workspace.pages.tabs.setCurrentIndex(name)

    def _pause_over(self, *actions):
        """The longest pause while each is done, and its work in the background ends."""
        longest = 0
        for action in actions:
            self.wait()
            self.longest_pause()
            action()
            self.wait()
            self.wait()
            pause = self.longest_pause()
            longest = max(longest, pause)
            if "VERBOSE" in os.environ:
                print(f"{pause:5.0f} ms  {action}"[:150], file=sys.stderr)
        return longest

    def _pages(self):
        def change_to(name):
            self._open_page(PageName.DATA if name is PageName.TREE else PageName.TREE)
            self.wait()
            return self.frames(lambda _: self._open_page(name), 1)

        filling = self._pause_over(*(partial(self._open_page, name) for name in PageName))
        changing = max(statistics.median(change_to(name) for _ in range(5)) for name in PageName)
        self._open_page(PageName.SEGMENTS)
        self.wait()
        document = self.window.workspace.document
        cutting = self.frames(lambda n: document.flag_share((n + 1) / 20, None), 10)
        self._open_page(PageName.TREE)
        self.wait()
        return {"first visit": filling, "page": changing, "cut-off": cutting}

    def _step(self):
        """The sizes on either side of the usual one, a step at a time."""
        slider = self._tree_page.foot.sizes.slider
        usual = slider.value()
        first = max(min(usual - 5, slider.maximum() - 10), 0)
        assert slider.maximum() >= 10
        milliseconds = self.frames(lambda n: slider.setValue(first + n), 10)
        slider.setValue(usual)
        self.wait()
        return milliseconds

    def _steps(self):
        state = self.window.workspace.state
        found = {"step": self._step()}
        state.place({})
        state.show_slice(True)
        self.wait()
        found["sliced step"] = self._step()
        state.show_slice(False)
        return found

    def _clicks(self):
        state = self.window.workspace.state
        view = self._tree_page.tree_pane.view
        pane = self._tree_page.plot_side.plot_pane

        def click_box(number):
            node = int(view.shown.nodes[number % len(view.shown.nodes)])
            point = view.mapFromScene(view.item.rect_of(node).center())
            QTest.mouseClick(view.viewport(), LEFT, pos=point)

        def drag(number):
            self._point(MOVE if number else PRESS, 0.25 + number / 80, 0.2 + number / 80)

        pane.gestures._boundary_near = lambda _: None  # it is the record that is dragged
        found = {"plot click": self.frames(self._click, 20)}
        before = state.record
        found["drag"] = self.frames(drag)
        self._point(RELEASE, 0.75, 0.7)
        assert state.trace is not None and state.record != before
        found["plot zoom"] = self.frames(lambda n: pane.plot.box.scaleBy((0.97, 0.97)))
        pane.plot.show_all()
        state.set(is_traced=False)
        found["box click"] = self.frames(click_box, 14)
        assert state.selected is not None
        state.select(None)
        return found

    def _cut_drag(self):
        """The root's cut follows a mouse that reports 125 times a second."""
        from cartstudio.tree.growing.splits import Split
        from cartstudio.ui.state.document import Drag

        document = self.window.workspace.document
        drag = Drag(document.project)
        root = Node(document.project.tree, 0)
        split = Split.at(root.tree, 0)
        start = time.perf_counter()
        shown = []

        def move():
            moved = replace(split, threshold=split.threshold + (time.perf_counter() - start) / 4)
            document.edit("Move", root, lambda editor, at: editor.use_split(at, moved), drag)

        def note():
            shown.append(time.perf_counter())

        mouse = QTimer(interval=8)
        mouse.timeout.connect(move)
        document.changed.connect(note)
        mouse.start()
        self.wait(lambda: len(shown) > 30)
        mouse.stop()
        self.wait()
        document.changed.disconnect(note)
        document.undo()
        return {"cut drag": 1000 * (shown[30] - shown[0]) / 30}

    def _huge_tree(self):
        state = self.window.workspace.state
        view = self._tree_page.tree_pane.view
        usual = state.document.project
        state.document.change_settings("Grow in full", Settings(prune="none"))
        self.wait()
        tree = state.project.tree
        sizes = state.project.growth.model.sequence
        state.unfold_all()
        view.look_at(view.item.rect_of(int(tree.leaves[tree.leaf_count // 3])).center(), 0.5)
        found = {
            "nodes": int(tree.size),
            "tree pan": self.frames(lambda n: view.pan_by(QPointF(40, -10))),
            "tree zoom": self.frames(lambda n: view.zoom_by(0.75 if n < 30 else 1.33), 60),
        }
        state.fold_to_fit()
        view.fit()
        self._tree_page.foot.sizes.slider.setValue(int((2 * sizes.leaves - 1 < 4000).sum()))
        state.unfold_all()
        found["layout"] = self.frames(lambda n: state.set(sideways=n % 2 == 0), 10)
        state.set(sideways=None)
        state.fold_to_fit()
        while state.document.project is not usual:
            state.document.undo()
        return found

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

    def _jobs(self, path):
        from cartstudio.export.formats import export
        from cartstudio.export.options import ExportOptions
        from cartstudio.export.rows.classifying import classify_file
        from cartstudio.export.rows.writing import write_rows

        space = self.window.workspace
        document, state = space.document, space.state

        state.select(Node(state.project.tree, 1))
        shallow = replace(document.recipe.settings, max_depth=9)
        editing = self._pause_over(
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

        writing = self._pause_over(*writers, partial(write, classify))
        state.select(None)  # The card's ranking is a job too, but not the one that is cancelled.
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
        return {"editing": editing, "writing": writing, "cancel": max(delays)}


def run(window, task, arguments):
    code = 1
    try:
        print(json.dumps(getattr(window.findChild(Probe), task)(*arguments)), flush=True)
        code = 0
    except Exception:
        sys.__excepthook__(*sys.exc_info())
    for child in children():  # as the window, on closing, stops compiling in the background
        os.kill(child, signal.SIGKILL)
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
