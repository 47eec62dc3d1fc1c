"""The time by which the boxes give their shares."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QSlider, QStyle, QWidget

from cartstudio.errors import CartStudioError
from cartstudio.ui.state.document import Document, Drag
from cartstudio.ui.widgets.controls import label, named, tip
from cartstudio.ui.widgets.layouts import row
from cartstudio.wording.catalogue import _
from cartstudio.wording.outcomes.survival.times import Times

_SLIDER_WIDTH = 130
_FIELD_WIDTH = 96
_HANDLE = 16


class JumpingSlider(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            along = round(event.position().x() - _HANDLE / 2), self.width() - _HANDLE
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), *along))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)


class HorizonControl(QWidget):
    """The slider steps through the tree's round times, and the field takes any other."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._drag: Drag | None = None
        self.slider = named(JumpingSlider(Qt.Orientation.Horizontal), _("Time"))
        self.slider.setFixedWidth(_SLIDER_WIDTH)
        self.slider.setPageStep(5)
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderPressed.connect(self._begin_drag)
        self.field = named(QLineEdit(), _("Time, typed"))
        self.field.setFixedWidth(_FIELD_WIDTH)
        self.field.editingFinished.connect(self._type)
        self.setToolTip(tip(_("The time by which the shares are given (the horizon)")))
        self.setLayout(row(label(_("Share by"), "small"), self.field, self.slider, gap=6))
        document.pending_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        target = self._document.project.tree.schema.target
        if target.horizon is None:
            return
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(target.times) - 1)
            self.slider.setValue(target.times.index(target.horizon))
        self.field.setText(Times(target).length(target.horizon))
        self.setEnabled(not self._document.is_waiting)

    def _begin_drag(self) -> None:
        self._drag = Drag(self._document.project)

    def _slide(self, at: int) -> None:
        time = self._document.project.tree.schema.target.times[at]
        self._document.move_horizon(time, self._drag if self.slider.isSliderDown() else None)

    def _type(self) -> None:
        if not self.field.isModified():
            return
        self.field.setModified(False)
        times = Times(self._document.project.tree.schema.target)
        try:
            self._document.move_horizon(times.read(self.field.text()))
        except CartStudioError as error:
            self._document.refused.emit(str(error))
        self._refresh()
