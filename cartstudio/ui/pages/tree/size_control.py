"""The tree's size: the slider, the count of leaves, and the sizes worth a click."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from cartstudio import words
from cartstudio.tree.core.settings import Settings
from cartstudio.ui.pages.tree.size_slider import Mark, SizeSlider
from cartstudio.ui.state.document import Document, Drag
from cartstudio.ui.widgets.controls import Line, button, tip
from cartstudio.ui.widgets.layouts import STRETCH, row
from cartstudio.wording.slide_size import slide_tradeoff

_RULES = {
    "auto": "The size whose chances hold up best on rows it had not seen, where each leaf must "
    "earn its place (the cross-validated Brier score)",
    "best": "The size that is right most often on rows it had not seen (the least "
    "cross-validated error)",
}
_RULES_FOR_NUMBERS = {
    "auto": "The size whose averages hold up best on rows it had not seen, where each leaf must "
    "earn its place (the cross-validated squared error)",
    "best": "The size that comes closest on rows it had not seen (the least cross-validated "
    "squared error)",
}
_ONE_ERROR = (
    "The smallest tree that does about as well as any on rows it had not seen (the 1-SE rule)"
)


def _rule(settings: Settings, is_number: bool) -> str:
    """As `Model.recommended` goes by."""
    if settings.traits.prunes_itself:
        return "The size that this method prunes itself to (error-based pruning)"
    return (_RULES_FOR_NUMBERS if is_number else _RULES).get(settings.prune, _ONE_ERROR)


class SizeControl(QWidget):
    """The words beside `slider`. They take the room they are given, so it never shifts."""

    def __init__(self, document: Document, tell: Callable[[str], None]) -> None:
        super().__init__()
        self._document = document
        self._tell = tell
        self._drag: Drag | None = None
        self.slider = SizeSlider()
        self.slider.valueChanged.connect(self._resize)
        self.slider.sliderPressed.connect(self._begin_drag)
        self.leaves = Line(role="strong")
        self.standing = Line(role="muted")
        self.recommended = button("", self._recommend, "link")
        self.for_slide = button("", self._fit_slide, "link")
        layout = row(self.leaves, self.standing, self.recommended, self.for_slide, STRETCH, gap=6)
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
        links = []
        if model is not None:
            now = None if project.is_edited else project.size_index
            rule = _rule(model.settings, model.data.target.is_number)
            for link, size_index, name, marker, hint in (
                (self.recommended, model.recommended, "recommended", "triangle", rule),
                (self.for_slide, model.slide_size, "fits a slide", "diamond", self._tradeoff),
            ):
                if size_index is None:
                    continue
                self.slider.marks.append(Mark.of(size_index, marker, hint))
                link.setText(f"{name}: {model.sequence.leaves[size_index]:,}")
                link.setToolTip(tip(hint))
                if size_index == now:
                    self.standing.setText(name)
                    self.standing.setToolTip(tip(hint))
                else:
                    links.append(link)
        self.slider.update()
        self.standing.setVisible(bool(self.standing.text()))
        # A link that finds no room still has its mark on the slider.
        room = self.width() - self.leaves.sizeHint().width() - self.standing.sizeHint().width()
        for link in (self.recommended, self.for_slide):
            room -= (link.sizeHint().width() + 6) * (link in links)
            link.setVisible(link in links and room >= 0)

    @property
    def _tradeoff(self) -> str:
        return f"The largest size that fits a slide: {slide_tradeoff(self._document.project)}."

    def _begin_drag(self) -> None:
        self._drag = Drag(self._document.project)

    def _resize(self, size_index: int) -> None:
        if self._document.project.is_edited:  # the question about the edits takes the release
            self.slider.setSliderDown(False)
        self._document.resize(size_index, self._drag if self.slider.isSliderDown() else None)

    def _recommend(self) -> None:
        if (size_index := self._document.project.grown.model.recommended) is not None:
            self._document.resize(size_index)

    def _fit_slide(self) -> None:
        if (size_index := self._document.project.grown.model.slide_size) is not None:
            self._document.resize(size_index)
            if self._document.project.size_index == size_index:
                self._tell(f"At this size, {slide_tradeoff(self._document.project)}.")
