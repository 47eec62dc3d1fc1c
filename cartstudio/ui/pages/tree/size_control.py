"""The tree's size: the slider, the count of segments, and the way back to the recommended size."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from cartstudio.project.state import Project
from cartstudio.ui.base.style import theme
from cartstudio.ui.pages.tree.size_slider import SizeSlider
from cartstudio.ui.state.document import Document, Drag
from cartstudio.ui.widgets.controls import button, label, tip
from cartstudio.ui.widgets.layouts import STRETCH, row
from cartstudio.wording.catalogue import _, ngettext


def _why_recommended(project: Project) -> str:
    """Return the rule that `Model.recommended` goes by."""
    if project.settings.traits.prunes_itself:
        return _("The size that this method prunes itself to (error-based pruning)")
    model = project.grown.model
    if model.is_sized_by_evidence:
        return _(
            "The splits that do clearly better than luck would, in a tree small enough to read "
            "(likelihood-ratio tests)"
        )
    if model.earlier_choice is not None:
        return _("The size that was recommended when this tree was grown")
    is_wanted_in_full = model.settings.prune == "none" and project.tree.only_describes
    if model.settings.sizes_by_evidence or is_wanted_in_full:
        return _("The full tree, since so few rows can only be described")
    if project.settings.prune == "best":
        return _(
            "The size that does best on rows it had not seen (the least cross-validated error)"
        )
    return _(
        "The smallest tree that does about as well as any on rows it had not seen (the 1-SE rule)"
    )


class Summary(QLabel):
    """A sentence with the count of segments in bold. Without room for it all, the count shows."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("summary")
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", "strong")
        self._count = ""

    def say(self, count: str, sentence: str) -> None:
        self._count = count
        self.setText(sentence)

    def minimumSizeHint(self) -> QSize:
        return self.fontMetrics().size(0, self._count) + QSize(2, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        plain = self.font()
        plain.setWeight(QFont.Weight.Normal)
        fits = self.width() >= self.sizeHint().width()
        before, count, after = (self.text() if fits else self._count).partition(self._count or " ")
        room = self.rect()
        with QPainter(self) as painter:
            for text, is_count in ((before, False), (count, True), (after, False)):
                painter.setFont(self.font() if is_count else plain)
                painter.setPen(QColor(theme().ink if is_count else theme().muted))
                painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)
                room.adjust(painter.fontMetrics().horizontalAdvance(text), 0, 0, 0)


class SizeControl(QWidget):
    """The slider has a fixed place and width, so that it never shifts under the pointer."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._drag: Drag | None = None
        self.slider = SizeSlider()
        self.slider.valueChanged.connect(self._resize)
        self.slider.sliderPressed.connect(self._begin_drag)
        self._scale = label(_("Simpler"), "small"), self.slider, label(_("Finer"), "small")
        self.summary = Summary()
        self.recommended = button("", self._recommend, "link")
        self.setLayout(row(*self._scale, 10, self.summary, self.recommended, STRETCH, gap=5))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        document.pending_changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        project = self._document.project
        model = project.growth.model if project.growth else None
        best = model.recommended if model else None
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(model.sequence.leaves) - 1 if model else 0)
            self.slider.setValue(project.size_index)
        self.slider.setEnabled(self.slider.maximum() > 0 and not self._document.is_waiting)
        self.slider.mark(best)
        for part in self._scale:
            part.setVisible(model is not None)

        is_best = best == project.size_index and not project.is_edited
        count = ngettext("{count} segment", "{count} segments", project.tree.leaf_count)
        if project.is_edited:
            self.summary.say(count, _("{segments}, edited", segments=count))
        elif is_best:
            self.summary.say(count, _("{segments}, as recommended", segments=count))
        else:
            self.summary.say(count, count)
        self.summary.setToolTip(tip(_why_recommended(project) if is_best else ""))
        self.recommended.setVisible(best is not None and not is_best)
        if model is not None and best is not None:
            # Translators: a link that goes back to the recommended number of segments.
            to_size = _("Back to {count}", count=int(model.sequence.leaves[best]))
            self.recommended.setText(_("Drop edits") if project.is_edited else to_size)
            back = _("Back to the recommended size")
            self.recommended.setAccessibleName(back)
            self.recommended.setToolTip(tip(f"{back}\n{_why_recommended(project)}"))

    def _begin_drag(self) -> None:
        self._drag = Drag(self._document.project)

    def _resize(self, size_index: int) -> None:
        if self._document.project.is_edited:  # The question about the edits takes the release.
            self.slider.setSliderDown(False)
        self._document.resize(size_index, self._drag if self.slider.isSliderDown() else None)

    def _recommend(self) -> None:
        if (size_index := self._document.project.grown.model.recommended) is not None:
            self._document.resize(size_index)
