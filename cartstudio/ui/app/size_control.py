"""The tree's size: the slider, the count of leaves, and the recommended size."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from cartstudio import words
from cartstudio.tree.evaluation.model import Model
from cartstudio.ui.app.size_slider import Mark, SizeSlider
from cartstudio.ui.state.document import Document, Drag
from cartstudio.ui.widgets.controls import Line, button, tip
from cartstudio.ui.widgets.layouts import STRETCH, row

_BY_EVIDENCE = (
    "The splits that do clearly better than luck would, in a tree small enough to read "
    "(likelihood-ratio tests)"
)
_MOST_ACCURATE = (
    "The size that is right most often on rows it had not seen (the least cross-validated error)"
)
_CLOSEST = (
    "The size that comes closest on rows it had not seen (the least cross-validated squared error)"
)
_ONE_ERROR = (
    "The smallest tree that does about as well as any on rows it had not seen (the 1-SE rule)"
)


def _rule(model: Model) -> str:
    """As `Model.recommended` goes by."""
    if model.settings.traits.prunes_itself:
        return "The size that this method prunes itself to (error-based pruning)"
    if model.is_sized_by_evidence:
        return _BY_EVIDENCE
    if model.earlier_choice is not None:
        return "The size that was recommended when this tree was grown"
    if model.settings.sizes_by_evidence:
        return "The full tree, since so few rows can only be described"
    if model.settings.prune == "best":
        return _CLOSEST if model.data.target.is_number else _MOST_ACCURATE
    return _ONE_ERROR


class SizeControl(QWidget):
    """The words beside `slider`. They take the room they are given, so it never shifts."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._drag: Drag | None = None
        self.slider = SizeSlider()
        self.slider.valueChanged.connect(self._resize)
        self.slider.sliderPressed.connect(self._begin_drag)
        self.leaves = Line(role="strong")
        self.standing = Line(role="muted")
        self.recommended = button("", self._recommend, "link")
        layout = row(self.leaves, self.standing, self.recommended, STRETCH, gap=6)
        layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        document.pending_changed.connect(self._refresh)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        project = self._document.project
        model = project.growth.model if project.growth else None
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(model.sequence.leaves) - 1 if model else 0)
            self.slider.setValue(project.size_index)
        self.slider.setEnabled(self.slider.maximum() > 0 and not self._document.is_waiting)
        self.leaves.setText(
            words.leaves(project.tree.leaf_count) + (", edited" if project.is_edited else "")
        )
        self.standing.clear()
        self.slider.marks = []
        is_elsewhere = False
        if model is not None and (size_index := model.recommended) is not None:
            hint = _rule(model)
            self.slider.marks.append(Mark.of(size_index, "triangle", hint))
            self.recommended.setText(f"recommended: {model.sequence.leaves[size_index]:,}")
            self.recommended.setToolTip(tip(hint))
            is_elsewhere = project.is_edited or project.size_index != size_index
            if not is_elsewhere:
                self.standing.setText("recommended")
                self.standing.setToolTip(tip(hint))
        self.slider.update()
        self.standing.setVisible(bool(self.standing.text()))
        # A link that finds no room still has its mark on the slider.
        needed = self.leaves.sizeHint().width() + self.recommended.sizeHint().width() + 6
        self.recommended.setVisible(is_elsewhere and self.width() >= needed)

    def _begin_drag(self) -> None:
        self._drag = Drag(self._document.project)

    def _resize(self, size_index: int) -> None:
        if self._document.project.is_edited:  # the question about the edits takes the release
            self.slider.setSliderDown(False)
        self._document.resize(size_index, self._drag if self.slider.isSliderDown() else None)

    def _recommend(self) -> None:
        if (size_index := self._document.project.grown.model.recommended) is not None:
            self._document.resize(size_index)
