"""Step by step: its controls, and the split in hand worked out beside its rival."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QSlider

from cartstudio.project.rivals import with_rival
from cartstudio.project.state import Project
from cartstudio.ui.base.jobs import Job, Runner
from cartstudio.ui.state.view_state import ViewState
from cartstudio.ui.widgets.controls import Line, button, label, named
from cartstudio.ui.widgets.layouts import STRETCH, Grow, Scroller, divider, row, stack
from cartstudio.wording.catalogue import _
from cartstudio.wording.step_by_step import (
    Panel,
    first_step,
    last_step,
    own_split,
    rival_split,
)

_USUAL_TYPE = 14  # This is in pixels.
_LINES = 9.5  # The board keeps to the height of so much type, so that the tree keeps still.
_MOST_LINES = 14  # It grows up to this for a longer working, and then stays that tall.
_PLAY_MS = 1500
_KEYS = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_Right: 1, Qt.Key.Key_PageUp: -1, Qt.Key.Key_Left: -1}


class _Half(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.title = label(role="strong", wraps=True)
        self.remark = label(role="muted", wraps=True)
        self.working = label(wraps=True)
        self.setLayout(stack(self.title, self.remark, self.working, STRETCH, gap=3))

    def say(self, panel: Panel) -> None:
        self.title.setText(panel.title)
        self.remark.setText(panel.remark)
        self.working.setText("\n".join(panel.lines))


class StepBoard(QFrame):
    """Step 0 has no split, each later one adds a split, and the last shows the whole tree."""

    def __init__(self, state: ViewState, full_screen: QAction) -> None:
        super().__init__()
        self.setObjectName("board")
        self._state = state
        self._finder = Runner(self)
        self._pixels = _USUAL_TYPE
        self.step: int | None = None  # It is None outside Step by step.
        self.own = _Half()
        self.rival = _Half()
        self._halves = Scroller(
            row(Grow(self.own), divider(), Grow(self.rival), margins=(20, 10, 20, 0), gap=20)
        )
        self.slider = named(QSlider(Qt.Orientation.Horizontal), _("Step"))
        self.slider.setFixedWidth(160)
        self.slider.setPageStep(1)
        self.slider.valueChanged.connect(self._go_to)
        self._timer = QTimer(self, interval=_PLAY_MS)
        self._timer.timeout.connect(partial(self._move, 1))
        self._back = button(_("Back"), partial(self._move, -1), "compact", _("Page Up or ←"))
        self._next = button(_("Next"), partial(self._move, 1), "primary", _("Page Down or →"))
        self._play = button(_("Play"), self._play_or_pause, "link")
        self._place = Line(role="muted")
        larger = button(_("Full screen"), full_screen.trigger, "compact", _("F11"))
        larger.setCheckable(True)
        full_screen.toggled.connect(larger.setChecked)
        done = button(_("Done"), partial(state.replay, None), "compact", _("Esc"))
        moving = self._back, self._next, 8, self.slider, self._place, self._play
        controls = row(*moving, STRETCH, larger, done, margins=(20, 0, 20, 8))
        self.setLayout(stack(self._halves, controls, gap=4))
        for key, by in _KEYS.items():
            QShortcut(QKeySequence(key), self, partial(self._move, by))
        self.magnify(1)
        self.hide()

    def magnify(self, factor: float) -> None:
        pixels = self._pixels = round(_USUAL_TYPE * factor)
        # Not translated: this is a style sheet.
        self._halves.setStyleSheet(f"QLabel {{ font-size: {pixels}px; }}")
        self._halves.setFixedHeight(round(_LINES * pixels))
        QTimer.singleShot(0, self, self._make_room)  # The window has yet to take its new width.

    def refresh(self) -> None:
        splits = self._state.replayed
        self.setVisible(splits is not None)
        if splits is None:
            self._timer.stop()
            self._finder.cancel()
            self.step = None
            self._halves.setFixedHeight(round(_LINES * self._pixels))
        elif self.step is None:
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, len(self._state.replay_order()) + 1)
                self.slider.setValue(splits)
            self._show(splits)

    def begin_at(self, step: int) -> None:
        self._state.replay(0)
        self.slider.setValue(step)

    def _move(self, by: int) -> None:
        self.slider.setValue(self.slider.value() + by)

    def _go_to(self, step: int) -> None:
        splits = self.slider.maximum() - 1
        self._state.replay(min(step, splits))
        if step > splits:
            self._state.select(None)
            self._timer.stop()
        self._show(step)

    def _play_or_pause(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
        else:
            self._timer.start()
            self.slider.setValue((self.slider.value() + 1) % (self.slider.maximum() + 1))
        self._name_play()

    def _name_play(self) -> None:
        self._play.setText(_("Pause") if self._timer.isActive() else _("Play"))

    def _show(self, step: int) -> None:
        project = self._state.document.project
        order = self._state.replay_order()
        self.step = step
        self._finder.cancel()
        self._name_play()
        self._back.setEnabled(step > 0)
        self._next.setEnabled(step <= len(order))
        self._place.clear()
        if 0 < step <= len(order):
            self._place.setText(_("Split {number} of {count}", number=step, count=len(order)))
            self._show_split(project, int(order[step - 1]))
        else:
            self._say(last_step(project) if step else first_step(project))

    def _show_split(self, project: Project, node: int) -> None:
        self.own.say(own_split(project, None, node))
        if not project.has_rows:
            why = _("No rival can be shown, as this tree was saved without its rows.")
            self.rival.say(Panel(_("Its best rival"), why))
            return
        self.rival.say(Panel(_("Looking for its best rival…")))

        def work(job: Job) -> tuple[Panel, Panel]:
            rival = with_rival(project, node, job)
            return own_split(project, rival, node), rival_split(project, rival, node)

        self._finder.start(work, self._say, lambda error: self.rival.say(Panel(str(error))))

    def _say(self, panels: tuple[Panel, Panel]) -> None:
        self.own.say(panels[0])
        self.rival.say(panels[1])
        self._make_room()

    def _make_room(self) -> None:
        """The gain is on the last line, which an audience must see without scrolling."""
        if self.isVisible() and (content := self._halves.widget()) and (layout := content.layout()):
            layout.invalidate()
            needed = min(layout.totalHeightForWidth(self.width()), _MOST_LINES * self._pixels)
            self._halves.setFixedHeight(max(self._halves.height(), needed))
