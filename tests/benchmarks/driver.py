"""Works the real window from inside, and times its frames and pauses."""

import os
import statistics
import sys
import time

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from cartstudio.ui.base.jobs import Runner

LEFT = Qt.MouseButton.LeftButton
PRESS = QEvent.Type.MouseButtonPress
MOVE = QEvent.Type.MouseMove
RELEASE = QEvent.Type.MouseButtonRelease


class Driver(QObject):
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
    def tree_page(self):
        return self.window.workspace.pages.tree

    def shows_tree(self):
        return self.window.workspace is not None and self.tree_page.isVisible()

    def point(self, kind, across, down):
        """Use the mouse in the plot, at these fractions of its width and height."""
        surface = self.tree_page.plot_side.plot_pane.plot.viewport()
        point = QPointF(across * surface.width(), down * surface.height())
        held = Qt.MouseButton.NoButton if kind == RELEASE else LEFT
        modifier = Qt.KeyboardModifier.NoModifier
        event = QMouseEvent(kind, point, surface.mapToGlobal(point), LEFT, held, modifier)
        QApplication.sendEvent(surface, event)

    def click(self, number):
        """Successive clicks are scattered over the plot."""
        place = 0.2 + 0.7 * (number * 0.618 % 1), 0.1 + 0.7 * (number * 0.414 % 1)
        self.point(PRESS, *place)
        self.point(RELEASE, *place)

    def get_ready(self):
        self.window.resize(1366, 768)  # with no display, the screen is smaller than anyone's
        self.wait(lambda: self.painted)
        self.wait(lambda: self.window.findChildren(Runner)[1:])
        self.wait()
        self.longest_pause()

    def open_page(self, name):
        self.window.workspace.pages.tabs.setCurrentIndex(name)

    def pause_over(self, *actions):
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
