"""The legend under the tree, which is there only if the boxes do not explain themselves."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from cartstudio.diagram.legend import legend
from cartstudio.diagram.looks.base import Look
from cartstudio.diagram.painting import paint
from cartstudio.diagram.tree.tree_diagram import TreeDiagram
from cartstudio.ui.widgets.controls import tip
from cartstudio.wording.catalogue import _

_MOST_LINES = 12


class Legend(QAbstractButton):
    """It takes one line, and a click shows the rest."""

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(_("Legend"))
        self.toggled.connect(self._flow)
        self._shown: tuple[Look, tuple[str, ...]] = look, ()
        self._flow()

    def explain(self, diagram: TreeDiagram) -> None:
        self.show_look(diagram.look, diagram.notes())
        self.setVisible(diagram.needs_legend)

    def show_look(self, look: Look, notes: tuple[str, ...]) -> None:
        if (look, notes) != self._shown:
            self._shown = look, notes
            self._flow()

    def _flow(self) -> None:
        look, notes = self._shown
        lines = _MOST_LINES if self.isChecked() else 1
        self._picture = legend(
            look, self.width(), notes, lines, with_markers=False, with_scale=look.focus is None
        )
        self.setFixedHeight(round(self._picture.height))
        about = "\n".join([*look.names, *notes])
        self.setAccessibleDescription(about)
        self.setToolTip(tip(about))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._flow()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint(painter, self._picture.shapes)
