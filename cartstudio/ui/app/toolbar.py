"""The row of controls along the top."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QSlider, QStyle

from cartstudio import words
from cartstudio.data.limits import FEW_VALUES
from cartstudio.diagram.painting import paint
from cartstudio.diagram.shapes import Dots, DotStyle
from cartstudio.ui.base.style import theme
from cartstudio.ui.commands.export_commands import ExportCommands
from cartstudio.ui.dialogs.ranges import RangesDialog
from cartstudio.ui.state.document import Document, Drag
from cartstudio.ui.state.loading import with_target
from cartstudio.ui.widgets.controls import Choice, Line, button, label, tip
from cartstudio.ui.widgets.layouts import STRETCH, row

_HANDLE = 16


class SizeSlider(QSlider):
    """Jumps to a click, and marks the recommended size."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName("Tree size")
        self.setPageStep(5)
        self.setFixedSize(190, 30)
        self.setToolTip(
            tip("Cost-complexity pruning. The small triangle marks the recommended size.")
        )
        self.recommended: int | None = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            place = round(event.position().x()) - _HANDLE // 2
            self.setValue(
                QStyle.sliderValueFromPosition(0, self.maximum(), place, self.width() - _HANDLE)
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.recommended is not None:
            x = QStyle.sliderPositionFromValue(
                0, self.maximum(), self.recommended, self.width() - _HANDLE
            )
            mark = DotStyle("triangle", theme().muted, theme().muted, 2.4)
            with QPainter(self) as painter:
                paint(painter, [Dots.one(x + _HANDLE / 2, self.height() - 2.5, mark)])


class Toolbar(QFrame):
    def __init__(
        self,
        document: Document,
        browse: Callable[[], None],
        save: Callable[[], None],
        exports: ExportCommands,
    ) -> None:
        super().__init__()
        self.setObjectName("toolbar")
        self._document = document
        self._drag: Drag | None = None
        self.target = Choice("Column to predict", least=14)
        self.target.activated.connect(self._choose_target)
        self.ranges = button(
            "Ranges…", self._choose_ranges, "link", "How this number is divided into classes"
        )
        self.slider = SizeSlider()
        self.slider.valueChanged.connect(self._resize)
        self.slider.sliderPressed.connect(self._begin_drag)
        self.leaves = Line(role="strong")
        hint = "The smallest tree that does about as well as any on rows it had not seen"
        self.recommended = button("", self._recommend, "link", f"{hint} (the 1-SE rule)")
        self.export = button("Export", lambda: None, "menu")
        self.export.setMenu(exports.menu)
        self.classify = button("Classify a file…", exports.classify.trigger)
        files = button("Open", browse), button("Save", save)
        target = label("Predict", "muted"), self.target, self.ranges
        size = label("Tree size", "muted"), self.slider, self.leaves, self.recommended
        outputs = self.classify, self.export
        self.setLayout(
            row(*files, 14, *target, 14, *size, STRETCH, *outputs, margins=(12, 6, 12, 6))
        )
        document.pending_changed.connect(self._refresh)

    def _refresh(self) -> None:
        project = self._document.project
        recipe = self._document.recipe if project.has_rows else None
        target = project.tree.schema.target
        name = recipe.target if recipe else target.name
        self.target.offer_names(recipe.table.frame.columns if recipe else [name], name)
        self.target.setEnabled(recipe is not None)
        has_many_numbers = len(target.labels) > FEW_VALUES and not isinstance(target.labels[0], str)
        self.ranges.setVisible(recipe is not None and (bool(target.cuts) or has_many_numbers))
        model = project.grown.model if recipe else None
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(model.sequence.leaves) - 1 if model else 0)
            self.slider.setValue(project.size_index)
        self.slider.setEnabled(self.slider.maximum() > 0 and not self._document.is_waiting)
        self.slider.recommended = best = model.recommended if model else None
        self.slider.update()
        self.leaves.setText(
            words.leaves(project.tree.leaf_count) + (", edited" if project.is_edited else "")
        )
        self.recommended.setVisible(best is not None)
        if model and best is not None:
            self.recommended.setText(f"recommended: {model.sequence.leaves[best]:,}")

    def _choose_target(self) -> None:
        recipe = self._document.recipe
        name = self.target.chosen
        if name != recipe.target:
            self._document.regrow(f"Predict {words.shorten(name, 30)}", with_target(recipe, name))

    def _choose_ranges(self) -> None:
        dialog = RangesDialog(self, self._document.recipe)
        if dialog.ask():
            self._document.change_settings("Change the ranges", dialog.settings)

    def _begin_drag(self) -> None:
        self._drag = Drag(self._document.project)

    def _resize(self, size_index: int) -> None:
        if self._document.project.is_edited:  # the question about the edits takes the release
            self.slider.setSliderDown(False)
        self._document.resize(size_index, self._drag if self.slider.isSliderDown() else None)

    def _recommend(self) -> None:
        if self.slider.recommended is not None:
            self._document.resize(self.slider.recommended)
