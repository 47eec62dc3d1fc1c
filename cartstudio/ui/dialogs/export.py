"""One dialog for every picture, with a live preview."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QGuiApplication, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from cartstudio.diagram.shapes import Picture
from cartstudio.export.options import RESOLUTIONS, WIDTHS, ExportOptions, PageSize, Subject
from cartstudio.export.pictures.paper import paint_page
from cartstudio.export.pictures.writing import pages_of, pictures_of, settled
from cartstudio.project.state import Project
from cartstudio.project.view import View
from cartstudio.ui.base.jobs import Job
from cartstudio.ui.base.preferences import preferences
from cartstudio.ui.base.style import theme
from cartstudio.ui.dialogs import prompts
from cartstudio.ui.dialogs.dialog import Dialog, form
from cartstudio.ui.widgets.controls import Choice, button, icon_button, label, named
from cartstudio.ui.widgets.layouts import STRETCH, Grow, resize_to_fit, row, stack
from cartstudio.wording.finding import finding
from cartstudio.wording.methods import methods_paragraph
from cartstudio.wording.nodes import tree_title

_PICTURES = {"PowerPoint": ".pptx", "PNG image": ".png", "PDF": ".pdf", "SVG drawing": ".svg"}
_FORMATS = {
    "tree": _PICTURES,
    "plot": _PICTURES,
    "deck": {"PowerPoint": ".pptx", "PDF": ".pdf"},
    "report": {"PDF": ".pdf", "Web page": ".html"},
    "figure": {"PNG image": ".png", "PDF": ".pdf", "SVG drawing": ".svg"},
}
_SUBJECTS = [
    ("The tree", "tree"),
    ("The plot", "plot"),
    ("A deck of slides", "deck"),
    ("A report", "report"),
    ("A figure for a journal", "figure"),
]
_ANOTHER = "another"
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
        self._own_title: str | None = None
        self.subject = Choice("What to export", _SUBJECTS, least=22)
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
        # A deck lights the way to the segments in its title, unless the user asks for the record.
        self.path.setChecked(view.is_traced and subject != "deck")
        self.path.setEnabled(view.is_traced)
        self.title = named(QLineEdit(placeholderText="None"), "Title")
        self.template = Choice("Template")
        remembered = Path(str(preferences().value("template", "")))
        self._template = remembered if remembered.is_file() else None
        self._offer_templates()
        self.millimetres = named(QSpinBox(suffix=" mm"), "Width")
        self.millimetres.setRange(*WIDTHS)
        self.millimetres.setValue(round(ExportOptions.width))
        self.dpi = Choice("Resolution", [(f"{dpi} dpi", dpi) for dpi in RESOLUTIONS])
        self.methods = named(QPlainTextEdit(methods_paragraph(project), readOnly=True), "Methods")
        self.methods.setMaximumWidth(300)
        self._copy_methods = button("Copy the methods paragraph", self._put_methods)
        self._form = form(
            {
                "What": self.subject,
                "Format": self.kind,
                "Title": self.title,
                "Part": self.scope,
                "Template": self.template,
                "Page": self.page,
                "Width": self.millimetres,
                "Resolution": self.dpi,
            }
        )
        self.preview = Preview()
        self.number = label(role="muted")
        self.back = icon_button("caret-left", "Previous page", partial(self._turn, -1))
        self.on = icon_button("caret-right", "Next page", partial(self._turn, 1))
        pager = row(STRETCH, self.back, self.number, self.on, STRETCH)
        shown = stack(Grow(self.preview), pager)
        choices = self._form, self.grey, self.path, self.methods, self._copy_methods
        layout = row(stack(*choices, STRETCH, gap=10), Grow(shown), gap=18)
        self.hold(layout, {"print": "Print…", "copy": "Copy", "save": "Save…"})
        resize_to_fit(self, 1040, 600)
        self.subject.activated.connect(self._offer_formats)
        self.kind.activated.connect(self._offer_pages)
        self.title.textEdited.connect(self._retitle)
        self.template.activated.connect(self._choose_template)
        for signal in (
            self.millimetres.valueChanged,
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
            self._own_title,
            self._template if self.kind.chosen == ".pptx" else None,
            self.millimetres.value(),
            self.dpi.chosen,
        )

    @property
    def format(self) -> dict[str, str]:
        return {self.kind.currentText(): self.kind.chosen}

    def _offer_formats(self) -> None:
        subject = self.subject.chosen
        self.kind.offer(_FORMATS[subject].items())
        self._form.setRowVisible(self.scope, subject != "plot")
        self._form.setRowVisible(self.millimetres, subject == "figure")
        self.path.setVisible(subject != "figure")
        self.methods.setVisible(subject == "figure")
        self._copy_methods.setVisible(subject == "figure")
        self.buttons["print"].setVisible(subject != "figure")  # a printer would not keep its width
        self.buttons["copy"].setVisible(subject not in ("deck", "report"))
        if self._own_title is None:
            usual = finding(self._project) if subject == "deck" else tree_title(self._project.tree)
            self.title.setText("" if subject == "figure" else usual)
            self.title.setCursorPosition(0)
        self._offer_pages()

    def _offer_pages(self) -> None:
        subject = self.subject.chosen
        suffix = self.kind.chosen
        self.page.offer(
            p for p in _PAGES if settled(ExportOptions(subject, page=p[1]), suffix).page == p[1]
        )
        self.page.choose(settled(ExportOptions(subject), suffix).page)
        self._form.setRowVisible(self.page, self.page.count() > 1 and not self.options.template)
        self._form.setRowVisible(self.template, suffix == ".pptx")
        self._form.setRowVisible(self.dpi, subject == "figure" and suffix == ".png")
        self._start_afresh()

    def _offer_templates(self) -> None:
        own = [(self._template.name, self._template)] if self._template else []
        self.template.offer([("Plain", None), *own, ("Your own…", _ANOTHER)])
        self.template.choose(self._template)

    def _choose_template(self) -> None:
        chosen = self.template.chosen
        if chosen == _ANOTHER:
            chosen = prompts.template_to_open(self) or self._template
        self._template = chosen
        self._offer_templates()
        self._offer_pages()

    def accept(self) -> None:
        preferences().setValue("template", str(self._template or ""))
        super().accept()

    def _retitle(self, text: str) -> None:
        self._own_title = text.strip()
        self._start_afresh()

    def _put_methods(self) -> None:
        QGuiApplication.clipboard().setText(self.methods.toPlainText())
        self.methods.selectAll()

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
                # A page may be turned before new options have given their own count of pages.
                paint_page(painter, pages[min(at, len(pages) - 1)])
            return pictures, len(pages), image

        self._runner.start(work, self._show)

    def _show(self, drawn: tuple[list[Picture], int, QImage]) -> None:
        self._pictures, self.page_count, self.preview.image = drawn
        self._at = min(self._at, self.page_count - 1)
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
