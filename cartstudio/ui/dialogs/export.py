"""One dialog for every picture, with a live preview."""

from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from cartstudio.diagram.shapes import Picture
from cartstudio.export.options import ExportOptions, PageSize, Subject
from cartstudio.export.pictures.paper import paint_page
from cartstudio.export.pictures.writing import pages_of, pictures_of, settled
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.base.style import theme
from cartstudio.ui.dialogs.dialog import Dialog, form
from cartstudio.ui.widgets.controls import Choice, icon_button, label
from cartstudio.ui.widgets.layouts import STRETCH, Grow, resize_to_fit, row, stack

_PICTURES = {"PowerPoint": ".pptx", "PNG image": ".png", "PDF": ".pdf", "SVG drawing": ".svg"}
_REPORTS = {"PDF": ".pdf", "Web page": ".html"}
_PAGES: list[tuple[str, PageSize]] = [
    ("Natural size", "natural"),
    ("16:9 slide", "slide"),
    ("A4", "a4"),
    ("Letter", "letter"),
]
_PREVIEW_PIXELS = 1600


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.setMinimumSize(420, 260)
        self.image = QImage()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme().line))
            if not self.image.isNull():
                zoom = min(
                    (self.width() - 24) / self.image.width(),
                    (self.height() - 24) / self.image.height(),
                )
                place = QRectF(0, 0, self.image.width() * zoom, self.image.height() * zoom)
                place.moveCenter(QRectF(self.rect()).center())
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(place, self.image)


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, project: Project, view: View, subject: Subject) -> None:
        super().__init__(parent, "Export")
        self._project = project
        self._view = view
        self._runner.failed.connect(self._clear_preview)
        self.page_count = 0
        self._at = 0
        self._pictures: list[Picture] | None = None
        subjects = [("The tree", "tree"), ("The plot", "plot"), ("A report", "report")]
        self.subject = Choice("What to export", subjects, least=17)
        self.subject.choose(subject)
        self.kind = Choice("Format")
        self.page = Choice("Page")
        branch = [("The selected branch", "branch")] if view.selected or view.top else []
        self.scope = Choice(
            "Part of the tree",
            [("The whole tree", "whole"), ("What is unfolded", "unfolded"), *branch],
        )
        self.scope.choose("unfolded" if project.tree.leaf_count > 300 else "whole")
        self.grey = QCheckBox("Greyscale")
        self.path = QCheckBox("Show the traced record")
        self.path.setChecked(view.is_traced)
        self.path.setEnabled(view.is_traced)
        self._form = form(
            {"What": self.subject, "Format": self.kind, "Part": self.scope, "Page": self.page}
        )
        self.preview = Preview()
        self.number = label(role="muted")
        self.back = icon_button("caret-left", "Previous page", partial(self._turn, -1))
        self.on = icon_button("caret-right", "Next page", partial(self._turn, 1))
        pager = row(STRETCH, self.back, self.number, self.on, STRETCH)
        shown = stack(Grow(self.preview), pager)
        layout = row(stack(self._form, self.grey, self.path, STRETCH, gap=10), Grow(shown), gap=18)
        self.hold(layout, {"print": "Print…", "copy": "Copy", "save": "Save…"})
        resize_to_fit(self, 1040, 600)
        self.subject.activated.connect(self._offer_formats)
        self.kind.activated.connect(self._offer_pages)
        for signal in (
            self.scope.activated,
            self.page.activated,
            self.grey.clicked,
            self.path.clicked,
        ):
            signal.connect(self._start_afresh)
        self._offer_formats()

    @property
    def options(self) -> ExportOptions:
        return ExportOptions(
            self.subject.chosen,
            self.scope.chosen,
            self.page.chosen,
            self.grey.isChecked(),
            self.path.isChecked(),
        )

    @property
    def format(self) -> dict[str, str]:
        return {self.kind.currentText(): self.kind.chosen}

    def _offer_formats(self) -> None:
        subject = self.subject.chosen
        self.kind.offer((_REPORTS if subject == "report" else _PICTURES).items())
        self._form.setRowVisible(self.scope, subject != "plot")
        self.buttons["copy"].setVisible(subject != "report")
        self._offer_pages()

    def _offer_pages(self) -> None:
        subject = self.subject.chosen
        suffix = self.kind.chosen
        self.page.offer(
            p for p in _PAGES if settled(ExportOptions(subject, page=p[1]), suffix).page == p[1]
        )
        self.page.choose(settled(ExportOptions(subject), suffix).page)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._pictures = None
        self._at = 0
        self._draw()

    def _turn(self, by: int) -> None:
        self._at = min(max(self._at + by, 0), max(self.page_count - 1, 0))
        self._draw()

    def _draw(self) -> None:
        project = self._project
        view = self._view
        options = self.options
        at = self._at
        known = self._pictures
        self.number.setText("Drawing…")

        def work(job: Job) -> tuple[list[Picture], int, QImage]:
            pictures = known or pictures_of(project, view, options, job)
            pages = pages_of(project, pictures, options, job)
            size = pictures[0]
            zoom = min(_PREVIEW_PIXELS / max(size.width, size.height), 2)
            width, height = (max(round(side * zoom), 1) for side in (size.width, size.height))
            image = QImage(width, height, QImage.Format.Format_RGB32)
            image.fill(QColor("white"))
            with QPainter(image) as painter:
                painter.scale(zoom, zoom)
                paint_page(painter, pages[at])
            return pictures, len(pages), image

        self._runner.start(work, self._show)

    def _show(self, drawn: tuple[list[Picture], int, QImage]) -> None:
        self._pictures, self.page_count, self.preview.image = drawn
        self.number.setText(f"Page {self._at + 1} of {self.page_count}")
        self.back.setEnabled(self._at > 0)
        self.on.setEnabled(self._at + 1 < self.page_count)
        self.complain()
        self.preview.update()

    def _clear_preview(self) -> None:
        self.page_count = 0
        self.preview.image = QImage()
        self.number.clear()
        self.preview.update()
