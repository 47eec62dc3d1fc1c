"""The note of work in progress, and the strip that says what went wrong."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from cartstudio.progress import COMPILING
from cartstudio.ui.base.jobs import Runner
from cartstudio.ui.widgets.controls import Line, button, label, named
from cartstudio.ui.widgets.layouts import Grow, framed, row
from cartstudio.wording.catalogue import _

_STEPS = 1000
_HEIGHT = 36
_MARGIN = 20
_CLEARANCE = 56  # It stays above the controls at the foot of a page.


class Status(QFrame):
    """It floats at the foot of the window, so that nothing shifts as it comes and goes."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("status")
        self._window = window
        window.installEventFilter(self)
        self.news = Line(role="muted", name="news")
        self.caution = label(role="muted")
        self.stage = label(role="muted")
        self.bar = named(QProgressBar(textVisible=False), _("Progress"))
        self.bar.setFixedWidth(140)
        self.cancel = button(_("Cancel"), self.cancel_work, "link")
        self.busy = framed(row(self.stage, self.bar, self.cancel))
        self.busy.hide()
        self.setLayout(row(self.news, self.caution, self.busy, margins=(14, 4, 10, 4)))
        self.hide()
        self._runners: list[Runner] = []
        self._poll = QTimer(self, interval=60)
        self._poll.timeout.connect(self._show_progress)
        self._fade = QTimer(self, singleShot=True, interval=8000)
        self._fade.timeout.connect(lambda: self.tell(""))

    def watch(self, runner: Runner) -> None:
        self._runners.append(runner)
        runner.busy_changed.connect(self._busy_changed)

    def tell(self, news: str) -> None:
        self.news.setText(news)
        if news:
            self._fade.start()
        self._arrange()

    def warn(self, caution: str) -> None:
        """Show a caution for as long as it is true. An empty one takes it away."""
        self.caution.setText(caution)
        self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _arrange(self) -> None:
        for part in (self.news, self.caution):
            part.setVisible(bool(part.text()))
        self.setVisible(not all(part.isHidden() for part in (self.news, self.caution, self.busy)))
        width = min(self.sizeHint().width(), self._window.width() - 2 * _MARGIN)
        left = (self._window.width() - width) // 2
        self.setGeometry(left, self._window.height() - _HEIGHT - _CLEARANCE, width, _HEIGHT)
        self.raise_()

    def cancel_work(self) -> None:
        if runner := self._foremost():
            runner.cancel()

    def _foremost(self) -> Runner | None:
        return next((runner for runner in self._runners if runner.job), None)

    def _busy_changed(self) -> None:
        if self._foremost() is None:
            self._poll.stop()
            self.busy.hide()
            self._arrange()
        elif not self._poll.isActive():
            self._poll.start()  # Work that ends before the first tick never flickers.

    def _show_progress(self) -> None:
        if (runner := self._foremost()) and (job := runner.job):
            stage, fraction = job.stage or _("Working"), job.fraction
            if COMPILING.is_set():
                stage = _("Tuning itself to this computer, just this once (up to 10 seconds)")
                fraction = None
            self.stage.setText(f"{stage}…")
            self.bar.setRange(0, 0 if fraction is None else _STEPS)
            self.bar.setValue(round((fraction or 0) * _STEPS))
            self.busy.show()
            self.busy.updateGeometry()  # Otherwise its width is that of the stage before.
        else:  # Its result may have opened a dialog.
            self.busy.hide()
        self._arrange()


class ProblemBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("problem")
        self.text = label(wraps=True)
        self.text.setAccessibleName(_("Problem"))
        self._remedy: Callable[[], object] = self.hide
        self.remedy = button("", self._apply)
        dismiss = button(_("Dismiss"), self.hide)
        self.setLayout(row(Grow(self.text), self.remedy, dismiss, margins=(14, 6, 10, 6)))
        self.hide()

    def tell(
        self, problem: str, remedy_label: str = "", remedy: Callable[[], object] | None = None
    ) -> None:
        self.text.setText(problem)
        self.remedy.setText(remedy_label)
        self.remedy.setVisible(remedy is not None)
        self._remedy = remedy or self.hide
        self.show()

    def _apply(self) -> None:
        self.hide()
        self._remedy()
