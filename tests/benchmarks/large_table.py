"""What is timed in the window while a large table is open.

Whatever loads numpy is imported late, so that the window paints first, as it does for a user.
"""

import statistics
import threading
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF, QTimer
from PySide6.QtTest import QTest

from cartstudio.ui.state.page_name import PageName
from tests.benchmarks.driver import LEFT, MOVE, PRESS, RELEASE, Driver
from tests.benchmarks.process import peak_gigabytes


class LargeTableProbe(Driver):
    def large(self, path):
        self.get_ready()
        start = time.perf_counter()
        self.window.open(Path(path), "y")
        self.wait(self.shows_tree)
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

    def _pages(self):
        def change_to(name):
            self.open_page(PageName.DATA if name is PageName.TREE else PageName.TREE)
            self.wait()
            return self.frames(lambda _: self.open_page(name), 1)

        filling = self.pause_over(*(partial(self.open_page, name) for name in PageName))
        changing = max(statistics.median(change_to(name) for _ in range(5)) for name in PageName)
        self.open_page(PageName.SEGMENTS)
        self.wait()
        document = self.window.workspace.document
        cutting = self.frames(lambda n: document.flag_share((n + 1) / 20, None), 10)
        self.open_page(PageName.TREE)
        self.wait()
        return {"first visit": filling, "page": changing, "cut-off": cutting}

    def _step(self):
        """The sizes on either side of the usual one, a step at a time."""
        slider = self.tree_page.foot.sizes.slider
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
        view = self.tree_page.tree_pane.view
        pane = self.tree_page.plot_side.plot_pane

        def click_box(number):
            node = int(view.shown.nodes[number % len(view.shown.nodes)])
            point = view.mapFromScene(view.item.rect_of(node).center())
            QTest.mouseClick(view.viewport(), LEFT, pos=point)

        def drag(number):
            self.point(MOVE if number else PRESS, 0.25 + number / 80, 0.2 + number / 80)

        pane.gestures._boundary_near = lambda _: None  # it is the record that is dragged
        found = {"plot click": self.frames(self.click, 20)}
        before = state.record
        found["drag"] = self.frames(drag)
        self.point(RELEASE, 0.75, 0.7)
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
        from cartstudio.ui.state.node import Node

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
        from cartstudio.tree.core.settings import Settings

        state = self.window.workspace.state
        view = self.tree_page.tree_pane.view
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
        self.tree_page.foot.sizes.slider.setValue(int((2 * sizes.leaves - 1 < 4000).sum()))
        state.unfold_all()
        found["layout"] = self.frames(lambda n: state.set(sideways=n % 2 == 0), 10)
        state.set(sideways=None)
        state.fold_to_fit()
        while state.document.project is not usual:
            state.document.undo()
        return found

    def _number_step(self):
        from cartstudio.tree.core.settings import Settings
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
        from cartstudio.ui.state.node import Node

        space = self.window.workspace
        document, state = space.document, space.state

        state.select(Node(state.project.tree, 1))
        shallow = replace(document.recipe.settings, max_depth=9)
        editing = self.pause_over(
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

        writing = self.pause_over(*writers, partial(write, classify))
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
