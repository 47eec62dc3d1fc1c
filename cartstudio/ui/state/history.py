"""Undo and redo: each step restores a whole earlier project."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QSignalBlocker
from PySide6.QtGui import QUndoCommand, QUndoStack

from cartstudio.project.state import Project

_MOST_STEPS = 100
# This limit is over all the steps, as each holds its own trees and folds.
_MOST_ROWS_KEPT = 60_000_000


class _UndoStep(QUndoCommand):
    def __init__(
        self,
        name: str,
        before: Project,
        after: Project,
        drag: object,
        show: Callable[[Project], None],
    ) -> None:
        super().__init__(name)
        self.before = before
        self.after = after
        self.drag = drag
        self.show = show

    def undo(self) -> None:
        self.show(self.before)

    def redo(self) -> None:
        self.show(self.after)


def _show_nothing(_project: Project) -> None:
    """QUndoStack redoes each step that is pushed, and those of a copy must not be shown."""


class History(QUndoStack):
    def __init__(self, parent: QObject, show: Callable[[Project], None]) -> None:
        super().__init__(parent)
        self._show = show

    def restart(self, rows: int) -> None:
        self.clear()
        self.setUndoLimit(max(min(_MOST_STEPS, _MOST_ROWS_KEPT // rows), 3))

    def record(self, name: str, before: Project, after: Project, drag: object = None) -> None:
        """Add a step to undo. All that happens in one drag is one step."""
        if drag is not None and self.is_in(drag):
            last = self._steps()[-1]
            last.after = after
            self._show(after)
        else:
            self.push(_UndoStep(name, before, after, drag, self._show))

    def copy(self, other: "History") -> None:
        """Take on another's steps without their names, which are in another language."""
        steps = [
            _UndoStep("", each.before, each.after, None, _show_nothing) for each in other._steps()
        ]
        self.clear()
        self.resetClean()
        with QSignalBlocker(self):
            for step in steps:
                self.push(step)
            if other.cleanIndex() >= 0:
                self.setIndex(other.cleanIndex())
                self.setClean()
            self.setIndex(other.index())
        for step in steps:
            step.show = self._show
        self.indexChanged.emit(self.index())

    def is_in(self, drag: object) -> bool:
        is_at_end = self.count() > 0 and self.index() == self.count() and not self.isClean()
        return is_at_end and self._steps()[-1].drag is drag

    def revise(self, change: Callable[[Project], Project]) -> None:
        for step in self._steps():
            step.before = change(step.before)
            step.after = change(step.after)

    def _steps(self) -> list[_UndoStep]:
        return [
            step for at in range(self.count()) if isinstance(step := self.command(at), _UndoStep)
        ]
